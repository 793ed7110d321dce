"""What is integrated: the rule's results at θ, or the best utility from a state. And which outcomes are alike."""

import itertools
import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from ..arithmetic import Arithmetic
from ..group import Point, multinomial
from ..limits import MAX_OPTIONS, require, tick, within
from ..numbers import Number
from ..options import Option, find_cells, options_on
from ..problem import Problem
from ..rules import ByUtility, Score, Table
from ..score import UTILITY, Entry, Expression
from ..signs import GT
from ..term import Term, Value, combination, power, substitution, variable
from ..tree import Cases
from .marginals import Discrete, Marginal, Prior

CHANCES = ("B", "A", "tie")
RESULTS = (*CHANCES, "expected B", "expected A")
_COMPARED = 200  # single outcomes, which are tried against each other for symmetry


class Traced(NamedTuple):
    """What a function returns: a tree whose leaves are numbers into `values`, or else its values at listed points."""

    tree: Cases | None
    values: Sequence[tuple[Value, Value]]  # f(A) and f(B)
    points: dict[Point, int]


class Class(NamedTuple):
    """Outcomes with one marginal, among which no permutation changes the results."""

    marginal: Marginal
    ranges: tuple[range, ...]

    @property
    def size(self) -> int:
        return sum(r.stop - r.start for r in self.ranges)


class Theta:
    """θ in runs of equal values. An outcome that nothing reads may be left out."""

    def __init__(self, d: int, runs: Sequence[tuple[range, Value]]) -> None:
        tick(3 * len(runs))
        self.d, self.runs = d, sorted(runs, key=lambda run: run[0].start)
        self._starts = [outcomes.start for outcomes, _ in self.runs]
        self._entries: list[Entry] | None = None

    def __call__(self, i: int) -> Value:
        return variable(i) if i >= self.d else self.runs[bisect_right(self._starts, i) - 1][1]

    def entries(self, options: Sequence[Option]) -> list[Entry]:
        """They are worked out once, for all of an atom's cells."""
        if self._entries is None:
            self._entries = [entry for option in options for entry in self._of(option)]
        tick(len(self._entries) // 4)
        return self._entries

    def _of(self, option: Option) -> Iterator[Entry]:
        if option.span == 1:
            tick(3 * len(option.vector))
            yield Entry(
                combination((1, c * self(i)) for i, c in option.vector), option.side, option.weight, option.mark
            )
            return
        first, stop = option.start, option.start + option.span
        for outcomes, value in self.runs[bisect_right(self._starts, first) - 1 : bisect_right(self._starts, stop - 1)]:
            shared = min(outcomes.stop, stop) - max(outcomes.start, first)
            yield Entry(value, option.side, option.weight * shared, option.mark)


def dealt(alike: Class, values: Sequence[tuple[Value, int]]) -> Iterator[tuple[range, Value]]:
    """The class's outcomes in order, with each value for so many of them."""
    left = list(reversed(alike.ranges))
    for value, count in values:
        while count:
            outcomes = left.pop()
            taken = min(count, outcomes.stop - outcomes.start)
            yield outcomes[:taken], value
            left += [outcomes[taken:]] * bool(outcomes[taken:])
            count -= taken


def _counts(total: int, kinds: int) -> Iterator[tuple[int, ...]]:
    """Each way to write the total as so many summands, in lexicographic order."""
    if kinds == 1 or not total:
        yield (total,) * kinds
        return
    for first in range(total + 1):
        yield from ((first, *rest) for rest in _counts(total - first, kinds - 1))


@dataclass(frozen=True)
class Integrand:
    problem: Problem
    prior: Prior
    options: tuple[Option, ...]  # under a free discount, their coefficients are terms
    is_power: bool
    traced: Traced | None

    @property
    def names(self) -> Sequence[str]:
        return ["power"] if self.is_power else RESULTS

    def results(self, arithmetic: Arithmetic, theta: Theta) -> Sequence[Value]:
        """One for each name. A chance is the expectation of 1 or 0."""
        rule, entries = self.problem.rule, theta.entries(self.options)
        if self.is_power:
            return [arithmetic.extreme([entry.utility for entry in entries], GT)]
        if isinstance(rule, ByUtility):
            winner = arithmetic.winner(*rule.simplified.values(arithmetic, entries, theta))
            f_a, f_b = rule.values(arithmetic, entries, theta)
        else:
            f_a, f_b = self._looked_up(arithmetic, theta)
            winner = arithmetic.winner(f_a, f_b)
        return [*(int(winner == side) for side in CHANCES), f_b, f_a]

    def _looked_up(self, arithmetic: Arithmetic, theta: Theta) -> Sequence[Value]:
        rule, traced, point = self.problem.rule, self.traced, tuple(map(theta, range(self.problem.d)))
        value_of = substitution(theta, arithmetic.extreme)
        if isinstance(rule, Table):
            require(point in rule.rows, "the table has no row for a point of the prior")
            return rule.rows[point]  # type: ignore[index]
        if traced and traced.tree:
            leaf = traced.tree.follow(lambda asked: arithmetic.holds(value_of(asked.form.value), asked.signs))
            return list(map(value_of, traced.values[int(leaf)]))
        require(traced and point in traced.points, "the certificate does not say what the function does at a point")
        return traced.values[traced.points[point]]  # type: ignore[index,union-attr]

    def _swappable(self, i: int, j: int) -> bool:
        moved, swap = options_on(self.options, {i, j}), {i: j, j: i}
        tick(sum(2 + len(o.vector) for o in moved))
        before, after = (
            Counter((frozenset((name.get(k, k), c) for k, c in o.vector), o.side, o.weight, o.mark) for o in moved)
            for name in ({}, swap)
        )
        return before == after

    @cached_property
    def classes(self) -> Sequence[Class]:
        """Of the outcomes that are read, in order of first outcome."""
        rule, d, prior = self.problem.rule, self.problem.d, self.prior
        if not isinstance(rule, ByUtility):
            within(d, MAX_OPTIONS, "the number of outcomes")
            return [Class(prior.of(i), (range(i, i + 1),)) for i in range(d)]
        named = {i for i in rule.outcomes if i < d}
        plain = [o for o in self.options if not any(isinstance(c, Term) for _, c in o.vector)]
        apart = [*(((i, 1),) for i in named), *(o.vector for o in set(self.options).difference(plain))]
        found: dict[tuple[int, Marginal], list[range]] = {}
        for number, cell in enumerate(find_cells(d, plain, apart, merge=True)):
            for r in cell.ranges if cell.units or cell.coefficients else ():
                cuts = prior.starts[bisect_right(prior.starts, r.start) : bisect_right(prior.starts, r.stop - 1)]
                for start, stop in itertools.pairwise([r.start, *cuts, r.stop]):
                    found.setdefault((number, prior.of(start)), []).append(range(start, stop))
        classes: list[Class] = []
        for new in sorted((Class(m, tuple(rs)) for (_, m), rs in found.items()), key=lambda c: c.ranges[0].start):
            i, tried = new.ranges[0].start, classes if len(found) <= _COMPARED else []
            for k, old in enumerate(tried):
                j = old.ranges[0].start
                if old.marginal == new.marginal and named.isdisjoint((i, j)) and self._swappable(i, j):
                    classes[k] = Class(old.marginal, (*old.ranges, *new.ranges))
                    break
            else:
                classes.append(new)
        return classes

    @property
    def discrete(self) -> bool:
        return all(isinstance(alike.marginal, Discrete) for alike in self.classes)

    def atoms(self) -> Iterator[tuple[Number, list[tuple[range, Value]]]]:
        """Each way for the discrete classes to hold their values, with its chance."""
        discrete = [(c, c.marginal) for c in self.classes if isinstance(c.marginal, Discrete)]

        within(
            max((len(m.values) for _, m in discrete), default=0) + len(discrete),
            400,
            "the number of discrete classes and values",
        )

        @cache
        def deal(k: int, counts: tuple[int, ...]) -> tuple[Any, list[tuple[range, Value]]]:
            alike, marginal = discrete[k]
            tick(10 + 5 * len(counts) + alike.size**2 // 4096)
            chance = multinomial(counts) * math.prod(map(power, marginal.weights, counts))
            return chance, list(dealt(alike, list(zip(marginal.values, counts, strict=True))))

        def extended(
            k: int, mass: Number, runs: list[tuple[range, Value]]
        ) -> Iterator[tuple[Number, list[tuple[range, Value]]]]:
            if k == len(discrete):
                yield mass, runs
                return
            for counts in _counts(discrete[k][0].size, len(discrete[k][1].values)):
                tick(5 + len(runs) + len(counts) + discrete[k][0].size ** 2 // 4096)
                chance, more = deal(k, counts)
                yield from extended(k + 1, mass * chance, runs + more)

        return extended(0, 1, [])

    @cached_property
    def decisive_end(self) -> int:
        """1 if the results depend only on which outcome is the sole best, and each is as likely; −1 for the worst."""
        rule = self.problem.rule
        plain = all(len(o.vector) == 1 and o.vector[0][1] == 1 and o.weight for o in self.options)
        if self.is_power or not plain or not isinstance(rule, Score):
            return 0
        marginals = {alike.marginal for alike in self.classes}
        if len(marginals) != 1 or isinstance(marginals.pop(), Discrete):
            return 0
        for end, reduction in ((1, "greatest"), (-1, "least")):
            if _sees_only(rule.first, reduction) and _sees_only(rule.second, reduction):
                return end
        return 0


def _sees_only(e: Expression, reduction: str) -> bool:
    """Whether it reads θ only by comparing utilities, or such extremes of them, with this extreme of all C."""
    if e.operation == "compare" and Expression(reduction, (UTILITY,), "C") in e.operands:
        return all(x.operation == "utility" or (x.operation, x.operands) == (reduction, (UTILITY,)) for x in e.operands)
    return e.operation not in ("utility", "outcome") and all(_sees_only(x, reduction) for x in e.operands)
