"""For three outcomes: the plane through an orbit, on which θ's sum is constant, coloured by who wins.

Who wins is decided exactly. Floats appear only as positions on the page.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ...kernel import linear
from ...kernel.arithmetic import Arithmetic
from ...kernel.group import Point
from ...kernel.limits import Refused, TooLarge, metered, tick
from ...kernel.linear import Comparison, Condition, Form, form_of
from ...kernel.problem import Problem
from ...kernel.rules import Function, Table
from ...kernel.signs import flipped, sign
from ...kernel.term import Term, variable
from ...kernel.tree import Cases
from ..report.statement import filters

RADIUS = 150  # in the picture's units
_ACROSS, _UP = (0, 1, -1), (2, -1, -1)  # at right angles in the plane, of lengths √2 and √6
_PIXELS = 45
_PATIENCE = 5_000_000  # the work that either way of colouring may take
Polygon = list[Point]


def _clip(polygon: Polygon, form: Form, side: int) -> Polygon:
    """The part where side·form ≥ 0."""
    kept: Polygon = []
    for p, q in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        a, b = side * form.at(p), side * form.at(q)
        kept += [p] * (a >= 0)
        if a * b < 0:
            kept.append(tuple(x + (y - x) * Fraction(a, a - b) for x, y in zip(p, q, strict=True)))
    return kept


class _Crosses(Exception):
    def __init__(self, form: Form) -> None:
        self.form = form


@dataclass
class _Inside(Arithmetic):
    """Signs all over the interior of a convex polygon."""

    polygon: Polygon

    def decide(self, value: Term, signs: int) -> bool:
        form, negated = form_of(value)
        if not form.linear:
            raise TooLarge("the rule is not piecewise linear")
        tick(30 * len(self.polygon))
        values = list(map(form.at, self.polygon))
        if min(values) < 0 < max(values):
            raise _Crosses(form)
        return bool(sign(sum(values)) & (flipped(signs) if negated else signs))

    def meets(self, condition: Condition) -> bool:
        if isinstance(condition, Comparison):
            return self.holds(condition.form.value, condition.signs)
        return (all if condition.kind == "all" else any)(map(self.meets, condition.parts))


def _cut(problem: Problem, window: Polygon) -> Iterator[tuple[str, Polygon]]:
    """Run the rule on a polygon, and cut that in two wherever a comparison changes inside it."""
    stack = [window]
    while stack:
        inside = _Inside(polygon := stack.pop())
        try:
            within = inside.meets(filters(problem.space))
            yield problem.winner(inside, problem.unknown_entries, variable) if within else "outside", polygon
        except _Crosses as line:
            stack += [_clip(polygon, line.form, side) for side in (-1, 1)]


@dataclass(frozen=True)
class Plane:
    problem: Problem
    through: Point

    @property
    def _centre(self) -> Fraction:
        return Fraction(sum(self.through), 3)

    @property
    def _reach(self) -> Fraction:
        """Half the window's width, wide enough for the whole orbit."""
        return Fraction(max(self.through) - min(self.through) or 1) * Fraction(5, 4)

    def _at(self, x: Fraction, y: Fraction) -> Point:
        """The parameter at (x, y), each from −1 to 1. The factors are close to 1/√2 and 1/√6."""
        a, b = x * self._reach * Fraction(29, 41), y * self._reach * Fraction(20, 49)
        return tuple(self._centre + a * u + b * v for u, v in zip(_ACROSS, _UP, strict=True))

    def position(self, point: Sequence[int | Fraction]) -> tuple[float, float]:
        x, y = (sum(t * k for t, k in zip(point, axis, strict=True)) / self._reach for axis in (_ACROSS, _UP))
        return round(RADIUS * float(x) / math.sqrt(2), 1), round(-RADIUS * float(y) / math.sqrt(6), 1)

    def _box(self, left: Fraction, right: Fraction, bottom: Fraction, top: Fraction) -> Polygon:
        return [self._at(x, y) for x, y in ((left, bottom), (right, bottom), (right, top), (left, top))]

    def _sampled(self) -> Iterator[tuple[str, Polygon]]:
        """Where cutting fails: the winner at the middle of each small square."""
        space, step = self.problem.space, Fraction(2, _PIXELS)

        def verdict(point: Point) -> str:
            inside = linear.holds(space.where, point) and all(linear.holds(space.each, [x]) for x in point)
            return self.problem.verdict(point) if inside else "outside"

        edges = [k * step - 1 for k in range(_PIXELS)]
        for y in edges:
            for name, run in itertools.groupby(edges, lambda x, y=y: verdict(self._at(x + step / 2, y + step / 2))):  # type: ignore[misc]
                xs = list(run)
                yield name, self._box(xs[0], xs[-1] + step, y, y + step)

    def regions(self) -> dict[str, str]:
        """An SVG path for each verdict. There are none for a rule that is known only at listed points."""
        one, pieces = Fraction(1), []
        rule = self.problem.rule
        listed = isinstance(rule, Table) or (isinstance(rule, Function) and not isinstance(rule.seen, Cases))
        for way in () if listed else (_cut(self.problem, self._box(-one, one, -one, one)), self._sampled()):
            with metered(_PATIENCE), suppress(Refused):
                pieces = list(way)
                break
        paths: dict[str, str] = {}
        for name, polygon in pieces:
            corners = " ".join(f"{x},{y}" for x, y in map(self.position, polygon))
            paths[name] = f"{paths.get(name, '')}M{corners}Z"
        return paths

    def axes(self) -> list[tuple[float, float]]:
        """Where each outcome's direction leaves the middle of the picture."""
        return [self.position([self._reach * (i == k) for i in range(3)]) for k in range(3)]
