"""Each bounding orbit is traded for one with smaller numbers and the same bounds, which a reader can check."""

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ...kernel import orbits
from ...kernel.check import combine, establish
from ...kernel.evidence.fact import Fact
from ...kernel.evidence.orbit import Orbit
from ...kernel.group import Point
from ...kernel.limits import Refused, TooLarge, metered, tick
from ...kernel.numbers import Extended, Number, simplest
from ...kernel.rules import Function
from ...kernel.space import expand, tally
from ...notation.encoding import compress
from .. import generic
from ..ledger import Ledger
from . import costs, probes
from .packing import pack

_EFFORT, _RECOUNT = 500_000, 3_000_000  # of the kernel's work: for the search, and for the orbit that it ends at
_EXACT, _GUESSED = 8_000, 50_000  # the cost up to which candidates are counted exactly; the largest orbit otherwise
_CHEAP = 3_000  # the cost up to which an orbit that is already plain is made plainer still
_PLAIN = 3  # whole numbers up to this are left as they are
_SCALES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 50, 100, 1000)


class Bound(NamedTuple):
    """The most that an orbit may allow."""

    degree: Extended
    tendency: Extended


def _height(x: Number) -> int:
    return max(x.numerator, 1 - 2 * x.numerator if x else 0) + 2 * (x.denominator - 1)


def _weight(point: Point) -> tuple[int, int]:
    return sum(map(_height, set(point))), sum(map(_height, point))


def _neighbours(point: Point) -> list[Point]:
    """Plainer points, the plainest first: all values rescaled, one changed, or those on one side of a gap moved."""
    levels = sorted(set(point))
    low, high = levels[0], levels[-1]
    changes: list[dict[Number, Number]] = [{x: k for k, x in enumerate(levels)}]
    for scale, origin in itertools.product(_SCALES, {0, low}):
        unit = Fraction(max(high - origin, origin - low) or 1, scale)
        changes.append({x: round((x - origin) / unit) for x in levels})
    for k, x in enumerate(levels):
        near = {0, 1, -1, int(x), math.ceil(x), int(Fraction(x, 2)), x - 1, x + 1, *levels[max(k - 1, 0) : k + 2]}
        changes += [{x: y} for y in near]
        changes += [{x: simplest(Fraction(x).limit_denominator(most))} for most in (2, 4, 10, 100)]
        changes += [{z: z + y - x for z in side} for y in near for side in (levels[k:], levels[: k + 1])]
    tick(len(changes) * len(point) // 2)
    found = {tuple(change.get(x, x) for x in point) for change in changes}
    return sorted((p for p in found if _weight(p) < _weight(point)), key=lambda p: (_weight(p), p))


def _shrinking(point: Point, serves: Callable[[Point], bool]) -> Iterator[Point]:
    serves = cache(serves)
    while plainer := next(filter(serves, _neighbours(point)), None):
        yield (point := plainer)


def _at(ledger: Ledger, orbit: Orbit, point: Point, goal: Bound) -> Orbit | None:
    """Like evidence for another point, if its count or its packing bounds tightly enough."""
    problem, packing = ledger.problem, None
    count = orbits.count(problem, compress(point))
    if not count.A or count.ratio > goal.tendency:
        return None
    if count.ratio >= goal.degree + 1:
        packing = orbit.packing and pack(ledger, *orbits.sides(problem, point), goal.degree + 1).bound
        if packing is None:
            return None
    return replace(orbit, point=compress(point), count=count, packing=packing)


def _judge(whole: Ledger, ledger: Ledger, orbit: Orbit, goal: Bound) -> Callable[[Point], bool] | None:
    """Whether a point seems to serve. Large orbits are guessed at in floats, since the kernel has the last word."""
    from .descent import applies

    if costs.of_orbit(ledger.problem, orbit.point, ledger.words) <= _EXACT or not applies(ledger):
        return lambda point: _at(ledger, orbit, point, goal) is not None
    if costs.size(orbit.point, ledger.words) > _GUESSED:
        return None
    from ..symmetry.labels import cover_labels
    from .sampling import Sampler

    sampler = Sampler(ledger.problem, None if orbit.listing else cover_labels(whole))

    def seems(point: Point) -> bool:
        ratio = sampler.ratio(point)
        if ratio > goal.tendency or ratio == math.inf:
            return False
        return ratio < goal.degree + 1 or bool(orbit.packing and sampler.packing(point) <= goal.degree)

    return seems


def _plainer(whole: Ledger, orbit: Orbit, goal: Bound) -> tuple[Orbit, Fact] | None:
    ledger = whole.listed_at(orbit.values, orbit.listing) if orbit.listing else whole.at(orbit.values)
    problem, found = ledger.problem, list[Point]()
    if problem.d > probes.LISTED_OUTCOMES or (cost := costs.of_orbit(problem, orbit.point, ledger.words)) > _RECOUNT:
        return None
    if (judge := _judge(whole, ledger, orbit, goal)) is None:
        return None

    def serves(point: Point) -> bool:
        allowed = problem.space.allows(tally(compress(point)))
        return allowed and judge(point) and (not problem.space.generic or generic.steady(problem, point))

    with metered(_EFFORT), suppress(TooLarge):
        for point in _shrinking(expand(orbit.point), serves):
            found.append(point)
            if cost > _CHEAP and max(map(_height, point)) <= _PLAIN:
                break
    with metered(4 * _RECOUNT), suppress(Refused):
        for point in found[::-1][:2]:
            if better := _at(ledger, orbit, tuple(sorted(point, reverse=True)) if problem.group.full else point, goal):
                return better, establish(whole.problem, better)
    return None


def _tallest(orbit: Orbit) -> int:
    return max(_height(x) for x, _ in orbit.point)


def make_plain(ledger: Ledger) -> None:
    """Where the tendency's bound needs large numbers and the degree's does not, that gets an orbit of its own."""
    problem = ledger.problem
    if problem.space.kind != "reals" or (isinstance(problem.rule, Function) and isinstance(problem.rule.seen, dict)):
        return
    for orbit, fact in ledger.needed():
        if not isinstance(orbit, Orbit) or _tallest(orbit) <= _PLAIN:
            continue
        goal = Bound(*(bounds.upper for bounds in combine([fact])))
        if better := _plainer(ledger, orbit, goal):
            ledger.accepted[ledger.accepted.index((orbit, fact))], orbit = better, better[0]
        if _tallest(orbit) > 3 * _PLAIN and goal.degree == ledger.degree.upper and ledger.question.claim != "tendency":
            better = _plainer(ledger, orbit, Bound(goal.degree, math.inf))
            ledger.examples += [better] if better and 2 * _tallest(better[0]) <= _tallest(orbit) else []
