"""One orbit on which a certificate's argument can be seen: the points where A wins, and their images."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...kernel import orbits
from ...kernel.check import Checked
from ...kernel.evidence.cover import Cover
from ...kernel.evidence.orbit import Orbit
from ...kernel.group import Permutation, Point
from ...kernel.limits import Invalid, Refused, TooLarge, metered
from ...kernel.orbits import Count
from ...kernel.problem import Problem
from ...kernel.space import Runs, expand
from ...notation.encoding import compress
from ...notation.mixtures import distinct
from . import orbit_table, refutation, support

_MOST_IMAGES = 64
_TRIED = 40


@dataclass(frozen=True)
class Argument:
    problem: Problem  # at the values, with its options listed
    point: Runs
    values: Point  # of the free parameters
    count: Count
    tight: bool  # whether an upper bound rests on this orbit; otherwise it is only an illustration
    table: orbit_table.OrbitTable | None
    X: Sequence[Point] = ()  # both are empty if the orbit is too large to list
    Y: Sequence[Point] = ()
    family: Sequence[Permutation] = ()  # retargets on this orbit


def _illustrations(problem: Problem) -> Iterator[Runs]:
    space, d = problem.space, problem.d
    if space.kind != "reals":
        yield from map(compress, itertools.islice(space.representatives(), _TRIED))
    elif d <= 5:
        yield compress(range(d - 1, -1, -1))
        yield compress(range(d, 0, -1))
        yield compress(-(10**k) for k in range(d))
    if space.kind in ("reals", "grid") and d > 1:
        yield from (((high, k), (high - 1, d - k)) for high in (1, 10) for k in (1, d - 1))


def _is_typical(problem: Problem, runs: Runs) -> bool:
    """Bounds for almost every θ need not hold on an orbit that lies on a tie."""
    try:
        if problem.space.generic:
            problem.require_steady(expand(runs))
    except Invalid:
        return False
    return True


def _illustration(checked: Checked, problem: Problem) -> tuple[Runs, Count] | None:
    """An orbit on which A wins, or failing that any that meets Θ."""
    found: list[tuple[Runs, Count]] = []
    try:
        for runs in _illustrations(problem):
            if refutation.listed_sides(problem, runs) is None and not problem.symmetric:
                break
            if not _is_typical(problem, runs):
                continue
            found.append((runs, orbits.count(problem, runs)))
            if found[-1][1].A or (any(found[-1][1]) and checked.degree.lower == float("inf")):
                return found[-1]
    except Refused:
        pass
    return next((pair for pair in found if any(pair[1])), None)


def _families(checked: Checked, values: Point, d: int) -> Iterator[Sequence[Permutation]]:
    if d <= orbit_table.MAX_COLUMNS * 100:
        yield list(itertools.islice(support.witnesses(checked, values), _MOST_IMAGES))
    for evidence in checked.evidence:
        yield from evidence.families if isinstance(evidence, Cover) else ()


def _working_family(checked: Checked, values: Point, X: set[Point], Y: set[Point]) -> Sequence[Permutation]:
    d = len(min(X))
    for family in _families(checked, values, d):
        try:
            orbits.require_retargets(family, X, Y, d)
        except Refused:
            continue
        return family
    return ()


def argument(checked: Checked) -> Argument | None:
    bounding = [orbit for orbit in support.tight(checked) if isinstance(orbit, Orbit)]
    values = bounding[0].values if bounding else checked.inhabitant.values if checked.inhabitant else ()
    space = checked.problem.space
    if (checked.problem.unlisted and not bounding) or space.unwritten or len(values) != len(space.free):
        return None
    with metered(10 * refutation.PATIENCE), suppress(TooLarge):
        problem = bounding[0].instance(checked.problem) if bounding else checked.problem.at(values)
        tight = [(orbit.point, orbit.count) for orbit in bounding]
        if (chosen := tight[0] if tight else _illustration(checked, problem)) is None:
            return None
        runs, count = chosen
        table = orbit_table.build(problem, runs, count)
        if (sides := refutation.listed_sides(problem, runs)) is None:
            return Argument(problem, runs, values, count, bool(tight), table)
        X, Y = (distinct(problem.space, sorted(side, reverse=True)) for side in sides)
        return Argument(
            problem,
            runs,
            values,
            count,
            bool(tight),
            table,
            X,
            Y,
            _working_family(checked, values, *sides) if X else (),
        )
    return None
