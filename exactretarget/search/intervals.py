"""Cutting a parameter's range wherever results at single values differ. It decides nothing: each piece is certified."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..kernel import linear
from ..kernel.linear import Condition
from ..kernel.numbers import Extended, Number, ratio, simplest
from ..notation.ranges import Interval

_NEAR = ratio(1, 10**9)  # a change that is this close to a simple number is put there
_SLIVER = ratio(1, 10**6)  # one that is near no simple number is left between two ends this close
_FIRST = 8  # each stretch is first cut into so many parts
_FAR = (1, 2, 10, 100, 10_000)


def simplest_in(low: Number, high: Number) -> Number:
    """The number with the least denominator from low to high, by continued fractions."""
    if low <= 0 <= high:
        return 0
    if high < 0:
        return -simplest_in(-high, -low)
    if (whole := math.ceil(low)) <= high:
        return whole
    return simplest(whole - 1 + ratio(1, simplest_in(ratio(1, high - whole + 1), ratio(1, low - whole + 1))))


def _middle(low: Number, high: Number) -> Number:
    return simplest_in(ratio(2 * low + high, 3), ratio(low + 2 * high, 3))


def stretches(condition: Condition) -> list[Interval]:
    """The range, as intervals that do not touch."""
    forms = [comparison.form for comparison in linear.comparisons(condition) if comparison.form.terms]
    ends: list[Extended] = [-math.inf, *sorted({ratio(-f.constant, f.terms[0][1]) for f in forms}), math.inf]
    parts = [Interval(x, y, False, False) for x, y in itertools.pairwise(ends)]
    parts = sorted(parts + [Interval(x, x, True, True) for x in ends[1:-1]], key=lambda part: part[:2])
    runs = (list(run) for met, run in itertools.groupby(parts, lambda p: linear.holds(condition, [_inside(p)])) if met)
    return [Interval(run[0].low, run[-1].high, run[0].has_low, run[-1].has_high) for run in runs]


def _finite(interval: Interval) -> list[Number]:
    return [x for x in interval[:2] if not isinstance(x, float)]


def _inside(interval: Interval) -> Number:
    ends = _finite(interval) or [0]
    return ratio(sum(ends), len(ends)) + (interval.high == math.inf) - (interval.low == -math.inf)


def first_values(interval: Interval) -> list[Number]:
    """Its ends or values close to them, 0, and simple numbers that are spread over it."""
    ends = _finite(interval)
    if len(ends) == 2:
        step = ratio(ends[1] - ends[0], _FIRST)
        spread = [_middle(ends[0] + (k - 1) * step, ends[0] + (k + 1) * step) for k in range(1, _FIRST)]
    else:
        step = 1
        spread = [(ends or [0])[0] + way * x for far in _FAR for x in (far, ratio(1, far)) for way in (1, -1)]
    inwards = (
        (interval.low, interval.has_low, ratio(step, 100)),
        (interval.high, interval.has_high, -ratio(step, 100)),
    )
    open_ends = [_middle(*sorted((x, x + way))) for x, has, way in inwards if not (has or isinstance(x, float))]
    return sorted({x for x in (0, *ends, *spread, *open_ends) if x in interval})


class Piece(NamedTuple):
    interval: Interval
    result: Hashable  # at each value that was tried in it
    sliver: bool = False  # the result changes somewhere inside, and no value there was tried


class Cutter:
    """`test` gives the result at each of some values that it can settle. Equal results are taken to hold between."""

    def __init__(self, whole: Interval, test: Callable[[Sequence[Number]], Mapping[Number, Hashable]]) -> None:
        self._whole, self._test = whole, test
        scale = Fraction(min(1, whole.high - whole.low))
        self._near, self._sliver = scale * _NEAR, scale * _SLIVER
        self.tried: dict[Number, Hashable] = {}
        self._asked: set[Number] = set()

    def add(self, values: Iterable[Number]) -> bool:
        """Whether any of them is new."""
        new = sorted({x for x in values if x in self._whole} - self._asked)
        self._asked.update(new)
        self.tried.update(self._test(new))
        return bool(new)

    def _changes(self) -> Iterator[tuple[Number, Number]]:
        return ((x, y) for x, y in itertools.pairwise(sorted(self.tried)) if self.tried[x] != self.tried[y])

    def narrow(self) -> bool:
        """One step towards each change. It is False once none can be placed better."""
        values: list[Number] = []
        for low, high in self._changes():
            if high - low > self._near:
                guess = simplest_in(low, high)
                beside = (x for x in (guess - self._near, guess, guess + self._near) if low < x < high)
                likely = guess.denominator**2 * (high - low) <= 1 and guess.denominator**2 * self._sliver <= 1
                values += [*(beside if likely else ()), *[_middle(low, high)] * (high - low > self._sliver)]
        return self.add(values)

    def _rounded(self, x: Number, y: Number, start: Extended) -> tuple[Number, Number]:
        """A sliver's ends as short decimals, where that takes in no other change."""
        unit = ratio(1, 10 ** len(str(math.floor(ratio(1, max(y - x, 2 * self._sliver))))))
        before, after = simplest(x // unit * unit), simplest(-(-y // unit) * unit)
        last = next((low for low, _ in self._changes() if low >= y), max(self.tried))
        return before if before > start else x, after if after < last else y

    def pieces(self) -> Iterator[Piece]:
        """In rising order. Together they are the whole interval."""
        low, has_low = self._whole.low, self._whole.has_low
        for x, y in self._changes():
            if y - x > self._near:
                before, after = self._rounded(x, y, low)
                yield Piece(Interval(low, before, has_low, True), self.tried[x])
                yield Piece(Interval(before, after, False, False), None, sliver=True)
                low, has_low = after, True
            else:
                end = min(x, y, key=lambda value: value.denominator)
                yield Piece(Interval(low, end, has_low, end == x), self.tried[x])
                low, has_low = end, end != x
        last = self.tried[max(self.tried)] if self.tried else None
        yield Piece(Interval(low, self._whole.high, has_low, self._whole.has_high), last)
