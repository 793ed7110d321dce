"""f(A) and f(B) at one θ, for a rule that reads only the best options of an MDP that is not listed."""

from collections.abc import Collection, Sequence
from typing import Any

from ...formats.mdp.options import selects_nothing
from ...kernel.arithmetic import AT_A_POINT
from ...kernel.evidence.bellman import best_entries
from ...kernel.evidence.comparison import reads_only_the_best
from ...kernel.group import Point
from ...kernel.limits import TooLarge
from ...kernel.mdp import Mdp
from ...kernel.numbers import Number
from ...kernel.problem import Problem
from ...notation.definitions import built_in
from .planning import Planner


def _by_destination(planner: Planner, rewards: Sequence[Number]) -> list[int]:
    """Under `optimal`. Later rewards tell whether some optimal option lies in a destination."""
    mdp = planner.mdp

    def best(listed: Collection[int], inside: tuple[int, ...], outside: tuple[int, ...]) -> Sequence[Number]:
        table = [(r, *(inside if s in listed else outside)) for s, r in enumerate(rewards)]
        return planner.best(mdp.part(mdp.start), table)[1:]

    def holds_a_best(listed: Collection[int]) -> bool:
        outside, inside = best(listed, (0, 1), (-1, 0))
        return outside == 0 < inside

    if mdp.B is not None:
        return [int(holds_a_best(mdp.A)), int(holds_a_best(mdp.B))]
    if not holds_a_best(mdp.A):
        return [0, 1]
    return [1, int(best(mdp.A, (0,), (1,))[0] > 0 or best(mdp.A, (-1,), (0,))[0] == 0)]


def require_selected(mdp: Mdp) -> None:
    """Under zero rewards every option is optimal, so f says whether a set has any."""
    destination = mdp.compare == "destination"
    found = _by_destination(Planner(mdp), [0] * len(mdp.states)) if destination else [mdp.parts[key] for key in "AB"]
    for key, some in zip("AB", found, strict=True):
        if not some:
            raise selects_nothing(mdp, key)


def can_plan(problem: Problem, mdp: Mdp) -> bool:
    if problem.rule == built_in("optimal"):
        return mdp.compare != "destination" or mdp.features is None
    return reads_only_the_best(problem) and mdp.b_is_its_parts


def values(problem: Problem, planner: Planner, point: Point) -> list[Any]:
    mdp = planner.mdp
    rewards = mdp.rewards(point)
    if mdp.compare == "destination":
        return _by_destination(planner, rewards)
    entries = best_entries(mdp, rewards, lambda part, paid: planner.best(part, [(r,) for r in paid])[0])
    found = list(problem.by_utility.values(AT_A_POINT, entries, point.__getitem__))
    if not mdp.b_is_its_parts and found == [1, 1]:
        raise TooLarge('telling "rest" from A at a tie needs the list of policies, which is past the limit')
    return found
