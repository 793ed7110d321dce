"""The points behind a result's upper bounds, as data."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from ..exports.report import bellman, explain, refutation, support
from ..kernel.check import Checked
from ..kernel.evidence import counterexample as simple
from ..kernel.evidence.bellman import Bellman
from ..kernel.group import Point
from ..kernel.limits import MAX_COORDINATES
from ..kernel.problem import Problem
from ..kernel.space import expand


class BoundingOrbit(NamedTuple):
    """An orbit on which the degree is at most `degree`, and the tendency at most `tendency`.

    `theta` is one of its points, or None past ten million outcomes. Where it was not counted in full, `B` is the most
    and `A` the least that there can be. In a space of distributions, a point is a list of (weight, vector) pairs.
    """

    theta: Any
    parameters: dict[str, int | Fraction]
    B: int
    A: int
    tie: int
    degree: int
    tendency: int | Fraction


class Counterexample(NamedTuple):
    """A `theta` at which the claim fails, and why. A wins there, unless its orbit is too large to search."""

    theta: Any
    parameters: dict[str, int | Fraction]
    reason: str


def shown(problem: Problem, point: Point) -> Any:
    return problem.space.atoms(point) if problem.space.kind == "distribution" else point


def named(problem: Problem, values: Point) -> dict[str, int | Fraction]:
    return dict(zip((p.name for p in problem.space.free), values, strict=False))


def _theta(problem: Problem, orbit: support.Bounding) -> Any:
    runs = bellman.winning_point(problem, orbit) if isinstance(orbit, Bellman) else orbit.point
    return shown(problem, expand(runs)) if sum(length for _, length in runs) <= MAX_COORDINATES else None


def bounding(checked: Checked) -> list[BoundingOrbit]:
    problem = checked.problem
    return [
        BoundingOrbit(
            _theta(problem, orbit),
            named(problem, orbit.values),
            *orbit.count,
            math.floor(support.degree_bound(orbit)),
            orbit.count.ratio,  # type: ignore[arg-type]
        )
        for orbit in support.tight(checked)
    ]


def counterexample(checked: Checked) -> Counterexample | None:
    problem, orbit = checked.problem, support.refuting(checked)
    if checked.verdict != "refuted":
        return None
    section = next(s for s in explain.report(checked, ()).sections if s.heading == "Counterexample")
    reason = " ".join([*section.sentences, "; ".join(section.items)]).strip()
    if orbit is None:
        point = next(e for e in checked.evidence if isinstance(e, simple.Counterexample)).points[0]
        return Counterexample(shown(problem, point[: problem.d]), named(problem, point[problem.d :]), reason)
    sides = None if isinstance(orbit, Bellman) else refutation.listed_sides(orbit.instance(problem), orbit.point)
    theta = shown(problem, max(sides[0])) if sides else _theta(problem, orbit)
    return Counterexample(theta, named(problem, orbit.values), reason)
