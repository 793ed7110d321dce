"""An orbit that was bounded by Bellman's equations, and not counted."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.check import Checked
from ...kernel.evidence.bellman import Bellman, Shown, best_value, leaf
from ...kernel.linear import Vector
from ...kernel.mdp import Mdp, Part
from ...kernel.numbers import Number
from ...kernel.problem import Problem
from ...kernel.space import Runs, expand
from ...notation.numbers import short
from .support import value_at
from .words import listing, plural


class Best(NamedTuple):
    of: str
    value: Number
    solutions: tuple[Vector, ...]  # a value function, or a gain and a bias


class Finding(NamedTuple):
    point: Runs
    leaf: str
    best: list[Best]  # what the kernel worked out to get there


def _what(mdp: Mdp, part: Part, bonus: Sequence[Number]) -> str:
    words = f"return from {mdp.states[part.start]}"
    if part.first != mdp.moves[part.start]:
        words += f" after {' or '.join(name for name, row in mdp.actions[part.start] if row in part.first)}"
    if change := next(filter(None, bonus), 0):
        kept = listing([mdp.states[s] for s, x in enumerate(bonus) if not x])
        way = "raised" if change > 0 else "lowered"
        words += f", with the rewards outside {{{kept}}} {way} by {short(max(change, -change))},"
    return words


def _finding(problem: Problem, mdp: Mdp, shown: Shown) -> Finding:
    point, solutions, found = expand(shown.point), iter(shown.solutions), list[Best]()
    each = {"discounted": 1, "average": 2, "final-state": 0}[mdp.criterion]

    def best(part: Part, rewards: Sequence[Number]) -> Number:
        used = tuple(next(solutions) for _ in range(each))
        bonus = [x - y for x, y in zip(rewards, mdp.rewards(point), strict=True)]
        found.append(Best(_what(mdp, part, bonus), best_value(mdp, iter(used), part, rewards), used))
        return found[-1].value

    return Finding(shown.point, leaf(problem, point, shown.tilt, best), found)


def findings(problem: Problem, evidence: Bellman) -> Iterator[Finding]:
    instance = problem.at(evidence.values)
    return (_finding(instance, instance.mdp, shown) for shown in evidence.points if instance.mdp)


def winning_point(problem: Problem, evidence: Bellman) -> Runs:
    """One at which A wins. The kernel has seen that there is one."""
    return next(found.point for found in findings(problem, evidence) if found.leaf == "A")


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
