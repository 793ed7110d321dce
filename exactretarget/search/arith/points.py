"""Real points that meet conditions on terms. Floats guide the search, and exact arithmetic confirms what it finds."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ...kernel.arithmetic import AT_A_POINT
from ...kernel.group import Point
from ...kernel.limits import OutOfWork, TooLarge
from ...kernel.linear import Form
from ...kernel.numbers import Number, common_denominator, ratio, simplest
from ...kernel.region import Region
from ...kernel.signs import EQ, GT, LT, sign
from ...kernel.term import Term, Variable, argument, nodes_of, substitution

_TIE = 1e-11  # relative to the size of the summands
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "max": max,
    "exp": math.exp,
    "log": lambda x: math.log(x) if x > 0 else 0.0,
    "inverse": lambda x: 1 / x if x else 0.0,
}


def signs_at(point: Point) -> Callable[[Form], int]:
    """It raises TooLarge for a number that cannot be told from 0."""
    value_of = substitution(point.__getitem__, AT_A_POINT.extreme)

    def of(form: Form) -> int:
        if form.linear:
            return sign(form.at(point))
        value = value_of(form.value)
        return GT if AT_A_POINT.holds(value, GT) else LT if AT_A_POINT.holds(value, LT) else EQ

    return of


def meets(point: Point, rows: Region) -> bool:
    of = signs_at(point)
    try:
        return all(of(form) & signs for form, signs in rows.items())
    except OutOfWork:
        raise
    except TooLarge:
        return False


def _rough(term: Term | Form) -> tuple[list[tuple[Variable, float]], float]:
    return [(v, float(c)) for v, c in term.terms], float(term.constant)


class Landscape:
    """How far a point is from meeting some rows, in floats."""

    def __init__(self, rows: Region, width: int) -> None:
        self.rows, self.width = rows, width
        self._nodes = nodes_of(form.value for form in rows)
        self._random = random.Random(len(rows))
        self._arguments: dict[Any, Any] = {}

    def _sum(self, term: Term | Form, values: Mapping[Variable, float]) -> list[float]:
        if term not in self._arguments:
            self._arguments[term] = _rough(term)
        parts, constant = self._arguments[term]
        return [constant, *[c * values[v] for v, c in parts]]

    def distance(self, point: Point) -> float:
        try:
            values: dict[Variable, float] = dict(enumerate(map(float, point)))
            for node in self._nodes:
                if node.kind == "product":
                    values[node] = math.prod([values[v] for v in node.arguments])
                else:
                    found = [sum(self._sum(x, values)) for x in node.arguments]
                    values[node] = _FUNCTIONS[node.kind](*found)
            total = 0.0
            for form, signs in self.rows.items():
                parts = self._sum(form, values)
                lead = sum(parts) / (sum(map(abs, parts)) or 1)
                total += 0 if signs & (GT if lead > _TIE else LT if lead < -_TIE else EQ) else 0.2 + abs(lead)
        except OverflowError:
            return math.inf
        return total

    def holds(self, point: Point) -> bool:
        return not self.distance(point) and meets(point, self.rows)

    def untied(self, point: Point) -> Point | None:
        """One that meets the rows, very near this one, with no two coordinates equal."""
        unit = ratio(1, common_denominator(point) * 10 ** (2 + len(str(self.width))))
        for _ in range(3):
            steps = self._random.sample(range(self.width), self.width)
            if self.holds(moved := tuple(simplest(x + unit * k) for x, k in zip(point, steps, strict=True))):
                return moved
        return None

    def through_logarithms(self, values: Mapping[Variable, Number]) -> Point:
        """The point at which the exponentials of single coordinates are near the values that a model gives them."""
        point = [values.get(i, 0) for i in range(self.width)]
        for node in self._nodes:
            x, height = argument(node, "exp"), values.get(node, 0)
            if x and len(x.terms) == 1 and isinstance(x.terms[0][0], int) and height > 0:
                exponent = ratio(round(1000 * (math.log(height.numerator) - math.log(height.denominator))), 1000)
                point[x.terms[0][0]] = ratio(exponent - x.constant, x.terms[0][1])
        return tuple(point)

    def _directions(self) -> list[Sequence[int]]:
        """They span the moves that keep every linear equation."""
        from flint import fmpz_mat

        equations = [dict(form.terms) for form, signs in self.rows.items() if form.linear and signs == EQ] or [{}]
        basis, rank = fmpz_mat([[row.get(i, 0) for i in range(self.width)] for row in equations]).nullspace()
        columns = [list(map(int, column)) for column in basis.transpose().tolist()[:rank]]
        return [[x // math.gcd(*column) for x in column] for column in columns]

    def _moved(self, point: Point, directions: Sequence[Sequence[int]]) -> Point:
        rng = self._random
        direction, kind = rng.choice(directions), rng.random()
        if kind < 0.1:
            factor = Fraction(2) ** rng.choice([1, -1])
            return tuple(simplest(x * factor) for x in point)
        i = rng.choice([i for i, x in enumerate(direction) if x])
        step = rng.choice([-1, 1]) * Fraction(2) ** round(rng.gauss(-1, 3))
        if kind < 0.4:  # to a tie, since an equation between like terms needs one
            step = Fraction(rng.choice([*point, 0]) - point[i], direction[i])
        return tuple(simplest(x + step * k) if k else x for x, k in zip(point, direction, strict=True))

    def descend(self, starts: Sequence[Point], moves: int) -> Point | None:
        point, directions = min(starts, key=self.distance), self._directions()
        distance = self.distance(point)
        for _ in range(moves if directions else 0):
            if (found := self.distance(moved := self._moved(point, directions))) <= distance:
                if not found and meets(moved, self.rows):
                    return moved
                point, distance = moved, found or 0.1
        return None
