"""A prior: independent coordinates, each with a polynomial density or with finitely many values."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

from ..limits import tick
from ..numbers import Number, ratio

Side = tuple[Number, Number]  # the least and the greatest value of a part of the support


@dataclass(frozen=True)
class Continuous:
    """The beta distribution on [0, 1]; or, with a = b = 1, the uniform one on any range."""

    support: Side
    a: int = 1
    b: int = 1

    @cached_property
    def density(self) -> dict[int, Number]:
        """Each power's coefficient."""
        a, b, (low, high) = self.a, self.b, self.support
        scale = ratio(a * math.comb(a + b - 1, a), high - low)
        return {a - 1 + k: scale * (-1) ** k * math.comb(b - 1, k) for k in range(b)}

    def mass(self, side: Side) -> Number:
        tick(10 * self.b * self.a)
        return sum(ratio(c * (side[1] ** (k + 1) - side[0] ** (k + 1)), k + 1) for k, c in self.density.items())

    def halves(self, side: Side) -> list[Side]:
        middle = ratio(sum(side), 2)
        return [(side[0], middle), (middle, side[1])]


@dataclass(frozen=True)
class Discrete:
    values: tuple[Number, ...]  # increasing
    weights: tuple[Number, ...]  # positive

    @property
    def support(self) -> Side:
        return self.values[0], self.values[-1]

    def _within(self, side: Side) -> slice:
        tick(len(self.values))
        return slice(bisect_left(self.values, side[0]), bisect_right(self.values, side[1]))

    def mass(self, side: Side) -> Number:
        return sum(self.weights[self._within(side)])

    def halves(self, side: Side) -> list[Side]:
        """A single value stays whole."""
        values = self.values[self._within(side)]
        return [(half[0], half[-1]) for half in (values[: len(values) // 2], values[len(values) // 2 :]) if half]


Marginal = Continuous | Discrete


@dataclass(frozen=True)
class Prior:
    runs: tuple[tuple[Marginal, int], ...]  # each for so many outcomes in a row

    @cached_property
    def starts(self) -> list[int]:
        found = [0]
        for _, length in self.runs:
            found.append(found[-1] + length)
        return found

    def of(self, outcome: int) -> Marginal:
        return self.runs[bisect_right(self.starts, outcome) - 1][0]

    @property
    def discrete(self) -> bool:
        return all(isinstance(marginal, Discrete) for marginal, _ in self.runs)
