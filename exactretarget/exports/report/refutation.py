"""Why one orbit stops a claim, in terms that a reader can check by hand."""

import math

from ...kernel import orbits
from ...kernel.check import Checked
from ...kernel.evidence.orbit import Orbit, images
from ...kernel.group import Point, multinomial
from ...kernel.limits import TooLarge, metered
from ...kernel.problem import Problem
from ...kernel.rules import ByUtility
from ...kernel.space import Runs, expand, tally
from ...notation import ranges
from ...notation.numbers import short
from ...supply.orbits import labels
from . import orbit_table
from .support import degree_bound, value_at
from .words import plural

_LISTED = 50_000
PATIENCE = 10_000_000  # the work that an illustration may take


def listed_sides(problem: Problem, runs: Runs) -> tuple[set[Point], set[Point]] | None:
    """X and Y, unless listing them would keep the reader waiting."""
    try:
        if problem.symmetric and multinomial(tally(runs).values()) * problem.d > 10 * _LISTED:
            return None
        with metered(PATIENCE):
            return orbits.sides(problem, expand(runs))
    except TooLarge:
        return None


def example(problem: Problem, orbit: Orbit, X: set[Point]) -> str:
    point = max(X)
    instance = orbit.instance(problem)
    values = orbit_table.values(instance, point)
    why = f": f(A) = {values[0]} and f(B) = {values[1]}".replace("= ≈", "≈ ") if values else ""
    given = f" and {ranges.chosen(problem, orbit.values)}" * bool(orbit.values)
    return f"For example, A wins at θ = {orbit_table.parameter(instance, point)}{given}{why}."


def _no_image(problem: Problem, X: set[Point] | None) -> str:
    """Not even one permutation works. Is it the rule (item 1) or the space (item 2) that stops it?"""
    first = "Item 1 fails: every permutation sends some point where A wins to one where B does not."
    either = "Item 1 or 2 fails: every permutation sends some point where A wins out of Θ, or to where B does not."
    if problem.space.evidently_closed():
        return first
    try:
        with metered(PATIENCE):
            whole = problem.group.orbit(min(X)) if X and problem.d < 8 else []
            if whole and all(point in problem.space for point in whole):
                return first
            if not X or not whole or not isinstance(problem.rule, ByUtility):
                return either
            Y = {point for point in whole if problem.verdict(point) == "B"}
            if next(images(problem.group, X, Y, labels(X, problem.d), anchored=False), None) is None:
                return first
    except TooLarge:
        return either
    return "Item 2 fails: every permutation that makes B win at all of those points sends one of them out of Θ."


def failure(checked: Checked, orbit: Orbit, X: set[Point] | None) -> str:
    """Why this orbit refutes the claim."""
    count, target = orbit.count, value_at(checked.problem, checked.n, orbit.values)
    n = "infinitely many" if target == math.inf else short(target)
    if checked.claim == "tendency":
        return f"Definition 3.2 fails: {short(count.B)} is less than {n} times {short(count.A)}."
    if degree_bound(orbit) < 1:
        return _no_image(orbit.instance(checked.problem), X)
    wanted = f"{n} images of the {plural(count.A, 'point')} where A wins"
    if target * count.A > count.B:
        return f"Item 3 fails: {wanted} cannot be disjoint among the {short(count.B)} where B wins."
    return f"Item 3 fails: although the count leaves room, among any {wanted} that meet items 1 and 2, two overlap."
