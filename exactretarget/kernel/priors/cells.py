"""Cells: polytopes, given by points, on each of which every comparison of the rule has one answer."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property

from ..arithmetic import Arithmetic
from ..limits import TooLarge, require, tick, within
from ..numbers import Number
from ..signs import EQ, GT, LT
from ..term import Term, Value, Variable, as_term, is_constant, variable
from .integrand import Integrand, Theta
from .marginals import Continuous
from .pyramids import Powers, Row, applied, moments
from .quotients import PARAMETER, Polynomial, Quotient, Scalar, over, sign_after, whole

MAX_DIMENSION = 200
MAX_POWERS = 20_000


class NotLinear(TooLarge):
    """A comparison that cuts no polytope."""


class Chamber:
    """The part of the continuous coordinates' support where each class is in falling order, near one value of the
    free parameter. It notes each polynomial in that parameter whose sign was used."""

    def __init__(self, integrand: Integrand, sample: Number) -> None:
        self.integrand, self.sample = integrand, sample
        self.classes = [(c, c.marginal) for c in integrand.classes if isinstance(c.marginal, Continuous)]
        within(sum(c.size for c, _ in self.classes), MAX_DIMENSION, "the number of continuous outcomes")
        self.outcomes = [i for c, _ in self.classes for i in itertools.chain(*c.ranges)]
        self.guards: set[Polynomial] = set()
        self.singular: set[Polynomial] = set()  # at their roots the results may jump
        self._rows: dict[Value, Row] = {}
        self._scaled: dict[tuple[tuple[Value, ...], int], list[Row]] = {}

    def theta(self, runs: Sequence[tuple[range, Value]]) -> Theta:
        return Theta(self.integrand.problem.d, [*runs, *((range(i, i + 1), variable(i)) for i in self.outcomes)])

    @cached_property
    def walls(self) -> list[Row]:
        chains = ([m.support[1], *map(variable, itertools.chain(*c.ranges)), m.support[0]] for c, m in self.classes)
        return [self.constraint(self.row(x - y)) for chain in chains for x, y in itertools.pairwise(chain)]

    def _note_zeros(self, x: Scalar) -> None:
        if isinstance(x, Quotient):
            self.singular |= {x.above, x.below}

    def _factor(self, v: Variable) -> tuple[int, Scalar]:
        """A variable as a scalar times the coordinate at this place of a row, or times 1 at place 0."""
        if isinstance(v, int):
            return (0, PARAMETER) if v >= self.integrand.problem.d else (1 + self.outcomes.index(v), 1)
        if v.kind == "product":
            places, scalars = zip(*map(self._factor, v.arguments), strict=True)
            if sum(map(bool, places)) < 2:
                return max(places), math.prod(scalars)
        elif v.kind == "inverse" and not any((divisor := self.row(v.arguments[0]))[1:]):
            self._note_zeros(divisor[0])
            return 0, divisor[0] and over(1, divisor[0])
        raise NotLinear("the rule is not piecewise linear")

    def row(self, value: Value) -> Row:
        if value not in self._rows:
            term = as_term(value)
            tick(len(self.outcomes) + 10 * len(term.terms))
            found: list[Scalar] = [term.constant] + [0] * len(self.outcomes)
            for v, coefficient in term.terms:
                place, scalar = self._factor(v)
                found[place] += coefficient * scalar
            self._rows[value] = tuple(found)
        return self._rows[value]

    def rows(self, values: tuple[Value, ...], side: int) -> list[Row]:
        """All times one factor that makes them whole, and that has the sign `side`."""
        if (values, side) not in self._scaled:
            flat = self.constraint([x if side == GT else -x for value in values for x in self.row(value)])
            width = 1 + len(self.outcomes)
            self._scaled[values, side] = [flat[k : k + width] for k in range(0, len(flat), width)]
        return self._scaled[values, side]

    def constraint(self, row: Sequence[Scalar]) -> Row:
        tick(5 * len(row))
        found, factor = whole(row, self.sample)
        self._note_zeros(factor)
        return found

    def signs(self, row: Row, points: Sequence[Row]) -> list[int]:
        tick(len(points) * (1 + len(row) // 8))
        values = [applied(row, point) for point in points]
        signs = {x: sign_after(x, self.sample) for x in set(values)}
        self.guards.update(p for x in signs if isinstance(x, Quotient) for p in (x.above, x.below))
        return list(map(signs.__getitem__, values))

    @cached_property
    def density(self) -> tuple[list[Row], dict[Powers, Number]]:
        """As a polynomial in some coordinates, with a factor for the other orders of each class."""
        marginals = [marginal for alike, marginal in self.classes for _ in range(alike.size)]
        curved = [(i, m) for i, m in zip(self.outcomes, marginals, strict=True) if m.a + m.b > 2]
        within(math.prod(m.a + m.b - 1 for _, m in curved), MAX_POWERS, "the number of terms in the prior's density")
        scale = math.prod(m.density.get(0, 1) if m.a + m.b == 2 else 1 for m in marginals)
        scale *= math.prod(math.factorial(alike.size) for alike, _ in self.classes)
        terms = itertools.product(*(m.density.items() for _, m in curved))
        found = {tuple(k for k, _ in term): scale * math.prod(c for _, c in term) for term in terms}
        return [self.row(variable(i)) for i, _ in curved], found


class InCell(Arithmetic):
    """Its answers hold everywhere inside the hull of the points. Cells whose answers differ share no interior."""

    def __init__(self, chamber: Chamber, points: Sequence[Row]) -> None:
        self.chamber, self.points = chamber, points
        self.answers: list[int] = []
        self.constraints: dict[Row, int] = {}  # each with the points that lie on it, as bits
        self._signs: dict[Term, int] = {}

    def _require(self, row: Row) -> None:
        if row not in self.constraints:
            signs = self.chamber.signs(row, self.points)
            require(LT not in signs, "a cell lies on both sides of a comparison, or outside the prior's support")
            self.constraints[row] = sum(1 << k for k, sign in enumerate(signs) if sign == EQ)

    def _centre(self) -> Row:
        tick(len(self.points) * len(self.points[0]) // 8)
        return tuple(map(sum, zip(*self.points, strict=True)))

    def cleared(self, value: Value) -> Value:
        try:
            self.chamber.row(value)
        except NotLinear:
            return super().cleared(value)
        return value

    def decide(self, value: Term, signs: int) -> bool:
        if is_constant(value):
            return super().decide(value, signs)
        if value not in self._signs:
            self._signs[value] = self._sign(self.chamber.constraint(self.chamber.row(value)))
        return bool(self._signs[value] & signs)

    def _sign(self, row: Row) -> int:
        self.answers.append(found := sign_after(applied(row, self._centre()), self.chamber.sample))
        self._require(tuple(-x for x in row) if found == LT else row)
        return found

    def extreme(self, values: Sequence[Value], side: int) -> Value:
        """The first of the best, so that one cell serves however the others are ordered."""
        try:
            rows = self.chamber.rows(tuple(values), side)
        except NotLinear:
            return super().extreme(values, side)
        centre, best = self._centre(), 0
        tick(len(rows) * len(centre))
        heights = [applied(row, centre) for row in rows]
        for k, height in enumerate(heights):
            best = k if sign_after(height - heights[best], self.chamber.sample) == GT else best
        self.answers.append(best)
        for row in rows:
            self._require(self.chamber.constraint([x - y for x, y in zip(rows[best], row, strict=True)]))
        return values[best]

    def results(self, theta: Theta) -> Sequence[Value]:
        require(
            self.points and EQ not in self.chamber.signs(self.chamber.row(1), self.points), "a point has no denominator"
        )
        for wall in [self.chamber.row(1), *self.chamber.walls]:
            self._require(wall)
        return self.chamber.integrand.results(self, theta)

    def integrals(self, results: Sequence[Value]) -> tuple[Scalar, list[Scalar | Term | None]]:
        """The chance of what the pyramids cover, and each result's integral there if it is linear or constant."""
        chamber, rows = self.chamber, dict[Value, Row]()
        for value in results:
            try:
                rows[value] = chamber.row(value)
            except NotLinear:
                continue
        coordinates, density = chamber.density
        sloped = list(dict.fromkeys(row for row in rows.values() if any(row[1:])))
        ends = {row: tuple(int(row == other) for other in sloped) for row in [(), *sloped]}
        powers = itertools.product(*(range(max(column) + 1) for column in zip(*density, strict=True)))
        table = tuple((*p, *end) for p in powers for end in ends.values())
        tick(len(table) * (5 + len(coordinates) + len(sloped)))
        facets = tuple((on, row) for row, on in self.constraints.items() if on)
        found = moments(tuple(self.points), facets, (*coordinates, *sloped), table, chamber.sample)
        means = {row: sum(c * found[(*p, *end)] for p, c in density.items()) for row, end in ends.items()}
        mass = means[()]

        def integral(value: Value) -> Scalar | Term | None:
            if value in rows:
                return means[rows[value]] if rows[value] in means else mass * rows[value][0]
            return value * mass if is_constant(value) and not isinstance(mass, Quotient) else None

        return mass, list(map(integral, results))
