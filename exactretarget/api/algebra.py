"""Groups, conditions and images as sympy objects. Importing this module imports sympy."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import sympy
from sympy.combinatorics import SymmetricGroup

from ..errors import BeyondReach, InputError, place, quoted, unknown
from ..exports.report import support
from ..formats import to_sympy, values
from ..formats.problems import Source
from ..kernel import orbits
from ..kernel.check import Checked
from ..kernel.evidence.cover import Cover
from ..kernel.group import Permutation, Point
from ..kernel.limits import MAX_COORDINATES, MAX_OPTIONS, Invalid, TooLarge, metered, within
from ..kernel.problem import Problem
from ..kernel.rules import ByUtility
from ..kernel.space import Runs
from ..notation.numbers import read_number
from ..search.arith.conditions import deciding, readable_tree
from ..search.arith.definedness import require_defined
from ..search.certify import require_rule
from ..search.mdp import listing

_MAX_FORKS = 2_000


@contextmanager
def _within_reach() -> Iterator[None]:
    try:
        yield
    except TooLarge as limit:
        raise BeyondReach(f"{limit}. Try a smaller problem.") from None


def _of_one_size(source: Source) -> Problem:
    to_sympy.require_one_size(problem := source.problem())
    return problem


def group(source: Source) -> Any:
    problem = _of_one_size(source)
    if not problem.group.full:
        return to_sympy.group_to_sympy(problem.group.generators(), problem.d)
    to_sympy.require_degree(problem.d)
    return SymmetricGroup(problem.d)


def symmetries(source: Source) -> Any:
    require_rule(source)
    problem = _of_one_size(source)
    if problem.mdp and not problem.mdp.discounts:
        with suppress(TooLarge):
            problem = listing.listed(source, problem)[1]
    with _within_reach():
        return to_sympy.symmetries_to_sympy(problem)


def stabiliser(source: Source, runs: Runs) -> Any:
    problem = source.problem()
    with _within_reach(), metered():
        return to_sympy.stabiliser_to_sympy(problem, runs)


def wins(source: Source, side: str, symbols: Mapping[str, Any]) -> Any:
    if side not in ("A", "B", "tie"):
        raise InputError(f'side: found {quoted(side)}, expected "A", "B" or "tie".')
    require_rule(source)
    problem = _of_one_size(source)
    if problem.space.kind == "distribution":
        raise InputError("space.distribution: a distribution is no point, so there is no condition on its coordinates.")
    if problem.mdp and problem.mdp.discounts:
        raise InputError("mdp.discount: it is free, so the options are not listed. Give it one value.")
    with _within_reach():
        within(problem.d, MAX_OPTIONS, "the number of outcomes")
        if problem.mdp:
            source, problem = listing.listed(source, problem)
        require_defined(problem)
        coordinates = to_sympy.coordinates_of(problem, symbols)
        if not isinstance(problem.rule, ByUtility) and problem.space.finite:
            verdict = deciding(problem, source.function)
            return to_sympy.one_of((p for p in problem.space.members() if verdict(p) == side), coordinates)
        if not source.function and not isinstance(problem.rule, ByUtility):
            raise InputError("parameters: a table has no condition while one is free. Give each a value.")
        cases = readable_tree(problem, source.function)
        within(len(cases.tree.forks), _MAX_FORKS, "the number of comparisons in the condition")
        found = to_sympy.cases_to_sympy(problem, cases, side, coordinates)
        # A function is followed only inside Θ.
        return sympy.And(found, to_sympy.space_to_sympy(problem, symbols)) if source.function else found


def _families(checked: Checked) -> Iterator[list[Permutation]]:
    yield list(support.witnesses(checked))
    for evidence in checked.evidence:
        yield from map(list, evidence.families if isinstance(evidence, Cover) else ())


def _instance(problem: Problem, parameters: Mapping[str, Any]) -> Problem:
    free = [p.name for p in problem.space.free]
    with place("parameters"):
        for name in parameters.keys() - free:
            raise unknown("free parameter", name, free)
        if missing := [name for name in free if name not in parameters]:
            raise InputError(
                f"an orbit has one value of {missing[0]}. Give it, as in parameters={{{missing[0]!r}: 1}}."
            )
        try:
            return problem.at(tuple(read_number(parameters[name]) for name in free))
        except Invalid as refusal:
            raise InputError(f"{refusal}. Choose one inside it.") from None


def _start(problem: Problem, at: Iterable[Any] | None) -> Point:
    with place("at"):
        if at is None and problem.space.kind not in ("orbit", "distribution"):
            raise InputError("no point is given. Pass one number for each outcome.")
        if at is not None and problem.space.kind == "distribution":
            raise InputError("the space is one distribution's orbit, and holds no points. Leave it out.")
        return problem.space.seed if at is None else values.point(at, problem.d)


def images(checked: Checked, at: Iterable[Any] | None, parameters: Mapping[str, Any]) -> list[Any]:
    to_sympy.require_one_size(checked.problem)
    problem, n = _instance(checked.problem, parameters), checked.degree.lower
    if problem.unlisted or problem.space.unwritten:
        raise BeyondReach("the certificate does not list the MDP's options, so it does not say where A wins.")
    with _within_reach(), metered():
        try:
            X, Y = orbits.sides(problem, _start(problem, at))
        except Invalid as refusal:
            raise InputError(f"at: {refusal}. Choose an orbit that it covers.") from None
        if n in (0, math.inf):
            return [to_sympy.points_to_sympy(problem, X)]
        within(int(n) * problem.d, MAX_COORDINATES, "the size of the permutations")
        for family in (family[: int(n)] for family in _families(checked) if len(family) >= n):
            with suppress(Invalid):
                orbits.require_retargets(family, X, Y, problem.d)
                moved = (map(phi.action(problem.d), X) for phi in [Permutation(), *family])
                return [to_sympy.points_to_sympy(problem, points) for points in moved]
    cause = ", which may be among those that `generic` leaves out" * problem.space.generic
    raise InputError(f"at: the certificate has no permutations for this orbit{cause}. Choose another point.")
