"""Blocks whose sizes are polynomials in free parameters, which are then whole numbers.

Such a problem is written with three outcomes in each of those blocks. Nothing may tell a block's outcomes apart.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from . import linear
from .limits import require, tick, weigh
from .linear import Condition
from .numbers import Number, ratio
from .term import Term, Value, as_term, coordinates_of, factors, substitution, variable

WRITTEN = 3
_FEW = 32  # a parameter with no more values than this is tried at each


def _with(value: Value, parameter: Callable[[int], Value]) -> Term:
    """The polynomial with something in the place of each parameter. Its long numbers are paid for in advance."""
    for v, _ in as_term(value).terms:
        weigh(sum(int(as_term(parameter(i)).constant).bit_length() for i in factors(v) if isinstance(i, int)))
        tick(20)
    return as_term(substitution(parameter)(value))


class Ratio(NamedTuple):
    """Of polynomials in the sizes' parameters. The second is positive."""

    above: Value
    below: Value = 1

    def at(self, d: int, values: Sequence[Number]) -> Number:
        return ratio(*(_with(part, lambda i: values[i - d]).constant for part in self))


def whole_values(condition: Condition) -> tuple[int, int | None]:
    """The least whole number in a range, and the greatest if there is one."""
    forms = [comparison.form for comparison in linear.comparisons(condition) if comparison.form.terms]
    ends = (math.floor(ratio(-form.constant, form.terms[0][1])) for form in forms)
    near = sorted({0, *(end + step for end in ends for step in (-1, 0, 1))})
    tick(len(near) * linear.size(condition))
    inside = [x for x in near if linear.holds(condition, [x])]
    require(inside and not linear.holds(condition, [near[0] - 1]), "a size's parameter has no least whole value")
    return inside[0], None if linear.holds(condition, [near[-1] + 1]) else inside[-1]


@dataclass(frozen=True)
class Sizes:
    blocks: tuple[tuple[int, Value], ...]  # (its first outcome as written, its size)
    ranges: tuple[tuple[int, int, int | None], ...]  # (a parameter's coordinate, its least and greatest value)

    @property
    def outcomes(self) -> set[int]:
        return {first + k for first, _ in self.blocks for k in range(WRITTEN)}

    def of(self, stretches: Iterable[range]) -> Value:
        """The true number of these outcomes. They hold each block whole, or not at all."""
        found: Value = 0
        for outcomes in stretches:
            tick(len(self.blocks))
            more = (size - WRITTEN for first, size in self.blocks if first in outcomes)
            found = sum(more, found + outcomes.stop - outcomes.start)
        return found

    def never_negative(self, value: Value) -> bool:
        """True only if it is so at every size: counting each parameter from its least value, no coefficient is."""
        used, choices = coordinates_of(value), list[list[tuple[int, Value]]]()
        tick(len(self.ranges) + 20 * len(used))
        for i, least, greatest in (found for found in self.ranges if found[0] in used):
            few = greatest is not None and greatest - least < _FEW
            choices.append([(i, x) for x in range(least, (greatest or 0) + 1)] if few else [(i, variable(i) + least)])
        if len(choices) < len(used):
            return False
        for chosen in itertools.product(*choices):
            tick(20 + len(chosen))
            moved = _with(value, dict(chosen).__getitem__)
            if moved.constant < 0 or any(c < 0 for _, c in moved.terms):
                return False
        return True

    def at_least(self, first: Ratio, second: Ratio) -> bool:
        return self.never_negative(first.above * second.below - second.above * first.below)

    def least(self, bound: Ratio) -> Number:
        """A number that it is never below: its value at the least sizes, or else 1, or 0."""
        corner = {i: least for i, least, _ in self.ranges}
        candidates = ratio(*(_with(part, corner.__getitem__).constant for part in bound)), 1
        return next((x for x in candidates if self.at_least(bound, Ratio(x))), 0)
