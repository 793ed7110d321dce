"""An orbit that was bounded by Bellman's equations, and not counted."""

import math
from functools import partial

from ...kernel.check import Checked
from ...kernel.evidence.bellman import Bellman, best_value, leaf
from ...kernel.problem import Problem
from ...kernel.space import Runs, expand
from ...notation.numbers import short
from .support import value_at
from .words import plural


def winning_point(problem: Problem, evidence: Bellman) -> Runs:
    """One at which A wins. The kernel has seen that there is one."""
    instance = problem.at(evidence.values)
    for runs, tilt, solutions in evidence.points:
        if (
            instance.mdp
            and leaf(instance, expand(runs), tilt, partial(best_value, instance.mdp, iter(solutions))) == "A"
        ):
            return runs
    raise ValueError("A wins at no point of accepted evidence")


def method(problem: Problem) -> str:
    if not (problem.unlisted or problem.space.unwritten):
        return "the list of options"
    backwards = problem.mdp and problem.mdp.criterion == "final-state"
    return "backward induction" if backwards else "Bellman's equations"


def failure(checked: Checked, evidence: Bellman) -> str:
    """Why this orbit refutes the claim."""
    count, target = evidence.count, value_at(checked.problem, checked.n, evidence.values)
    n = "infinitely many" if target == math.inf else short(target)
    if checked.claim == "tendency":
        return f"Definition 3.2 fails: {short(count.B)} is less than {n} times {short(count.A)}."
    if count.B < count.A:
        item = "Item 1" if checked.problem.space.evidently_closed() else "Item 1 or 2"
        return f"{item} fails: B wins at fewer points than A, so no permutation sends all of A's points to B's."
    images = f"{n} images of {plural(count.A, 'point')} where A wins"
    return f"Item 3 fails: {images} cannot be disjoint among at most {short(count.B)} where B wins."
