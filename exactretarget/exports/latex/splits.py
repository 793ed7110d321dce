"""What each proof by splits shows, for a family, a rotation, closure or a cover by regions."""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from ...kernel.evidence import cover, family
from ...kernel.evidence.cover import Cover, Regions
from ...kernel.evidence.fact import Evidence
from ...kernel.evidence.family import Closure, Family, Goal, Rotation
from ...kernel.group import Point
from ...kernel.limits import Invalid
from ...kernel.linear import Comparison
from ...kernel.orbits import require_retargets
from ...kernel.problem import Problem
from ...kernel.proof import Proof
from ...kernel.reach import Reach
from ...kernel.region import Region, whole_space
from ...kernel.tree import Cases
from ...notation.names import Names
from . import tex
from .cases import MOST_STEPS, Writer
from .folds import Terms

_MOST_GOALS, _MOST_QUESTIONS, _MOST_ELEMENTS = 15, 40, 24


def _is_short(tree: Cases | None, proofs: Sequence[Proof]) -> bool:
    lengths = list(map(len, proofs))
    few = 0 < len(lengths) <= _MOST_GOALS and max(lengths) <= MOST_STEPS and sum(lengths) <= 3 * MOST_STEPS
    return few and (tree is None or len(tree.questions) <= _MOST_QUESTIONS)


def _closing(goal: Goal, reach: Reach, region: Region, note: int | None) -> str | None:
    if not goal.met(leaves := reach(region)):
        return None
    places = {"A": "X", "B": "Y"}

    def where(point: str, bit: int) -> str:
        possible = {leaf for leaf in ("A", "B", "tie", "outside") if leaves[leaf] & bit}
        if possible == {"outside"}:
            return rf"${point} \notin \Theta$"
        if goal.met is family.stays_inside:
            return rf"${point} \in \Theta$"
        return rf"${point} \in {places[min(possible)]}$" if possible == {"B"} else rf"${point} \notin X$"

    settled = not leaves["tie" if goal.met is family.stays_inside else "A"] & 1
    return where(r"\theta", 1) if settled else where(r"\theta'", 2)


def _goals(problem: Problem, evidence: Family | Rotation | Closure) -> list[tuple[Goal, str, str]]:
    """Each with its heading, and the permutation that gives θ′."""
    if isinstance(evidence, Rotation):
        goals = family.rotation_goals(evidence.turn, evidence.m, evidence.n)
        return [(goal, f"$j = {j}$", rf"\varphi^{{{j}}}") for j, goal in enumerate(goals, evidence.m)]
    if isinstance(evidence, Closure):
        return [(goal, f"Generator {i}", r"\sigma") for i, goal in enumerate(family.closure_goals(problem), 1)]
    numbers = range(1, len(evidence.permutations) + 1)
    names = itertools.chain(
        ((rf"Items 1 and 2 for $\varphi_{{{i}}}$", rf"\varphi_{{{i}}}") for i in numbers),
        (
            (rf"Item 3 for $\varphi_{{{i}}}$ and $\varphi_{{{j}}}$", rf"\varphi_{{{j}}}^{{-1}}\varphi_{{{i}}}")
            for i, j in itertools.combinations(numbers, 2)
        ),
    )
    every = list(family.family_goals(evidence.permutations))
    named = {goal.name: words for goal, words in zip(every, names, strict=True)}
    return [(goal, *named[goal.name]) for goal in family.unlike(every, evidence.labels)]


def _moved(names: Names, element: Sequence[int]) -> str:
    return f"({tex.listing((tex.coordinate(names, i) for i in element), 256)})"


def _by_goals(problem: Problem, evidence: Family | Rotation | Closure, terms: Terms) -> dict[str, Any] | None:
    supplied = None if isinstance(evidence, Closure) else evidence.tree
    if not _is_short(None if isinstance(evidence, Closure) else problem.cases(supplied), evidence.proofs):
        return None
    tree = family.space_tree(problem) if isinstance(evidence, Closure) else problem.tree(supplied)
    found: dict[str, Any] = {"tree": supplied and terms.tree(supplied), "goals": []}
    for (goal, heading, phi), proof in zip(_goals(problem, evidence), evidence.proofs, strict=True):
        writer = Writer(terms, partial(_closing, goal, goal.reach(tree, problem.d)))
        moved = _moved(terms.names, goal.phi.action(problem.d)(tuple(range(problem.d))))  # type: ignore[arg-type]
        lines = writer.lines(proof, whole_space(problem.space))
        found["goals"].append({"heading": heading, "phi": phi, "moved": moved, "lines": lines})
    return found


def _by_regions(problem: Problem, evidence: Cover, regions: Regions, terms: Terms) -> dict[str, Any] | None:
    if regions.corners or not _is_short(problem.cases(regions.tree), [regions.proof]):
        return None
    group = cover.counted_group(problem, regions.subgroup)
    if len(elements := cover.representatives(group, regions.labels)) > _MOST_ELEMENTS:
        return None
    reach = Reach(problem.tree(regions.tree), elements)
    numbers: dict[Point, int] = {p: k for k, p in enumerate(elements, 1)}

    def listed(points: Sequence[Point]) -> str:
        return tex.listing((f"q_{{{numbers[p]}}}" for p in points), _MOST_ELEMENTS)

    def closing(region: Region, note: int | None) -> str | None:
        leaves = reach(region)
        X, Y = (
            sorted(cover.chosen(elements, bits), key=numbers.__getitem__)
            for bits in (leaves["A"], reach.surely_b(leaves))
        )
        if not X:
            return "no $q_k$ lies in $X$"
        sides = f"at most ${listed(X)}$ {'lie' if X[1:] else 'lies'} in $X$, and $Y$ holds ${listed(Y)}$"
        if not evidence.families:
            return sides if evidence.n != math.inf and len(Y) >= evidence.n * len(X) else None
        try:
            require_retargets(chosen := evidence.families[note or 0], set(X), set(Y), problem.d)
        except Invalid:
            return None
        images = (
            f"${tex.permutation(terms.names, phi)}$ to ${listed(list(map(phi.action(problem.d), X)))}$"
            for phi in chosen
        )
        return f"{sides}. The former {'are' if X[1:] else 'is'} sent by {', and by '.join(images)}"

    start = cover.cone(problem, group, elements)
    return {
        "tree": regions.tree and terms.tree(regions.tree),
        "points": [_moved(terms.names, p) for p in elements],
        "sorted": [terms.balanced(Comparison(*pair)) for pair in start.items()],
        "lines": Writer(terms, closing).lines(regions.proof, start),
    }


def written(problem: Problem, evidence: Evidence, terms: Terms) -> dict[str, Any] | None:
    """None if the evidence has no such proof, or one too long to read."""
    known = len(terms.definitions)
    if isinstance(evidence, Family | Rotation | Closure):
        found = _by_goals(problem, evidence, terms)
    elif isinstance(evidence, Cover) and isinstance(evidence.pieces, Regions):
        found = _by_regions(problem, evidence, evidence.pieces, terms)
    else:
        return None
    return found and found | {"letters": terms.definitions[known:], "distinct": problem.space.distinct}
