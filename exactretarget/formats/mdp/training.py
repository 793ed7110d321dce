"""`optimal` in [space]. With the policies from those states listed, it is an ordinary condition on θ."""

from typing import Any

from ...kernel.limits import TooLarge, metered
from ...kernel.policies import optimality
from ...kernel.problem import Problem
from ...notation import encoding
from ...supply import policies

_POLICIES, _WORK = 200, 3_000_000


def with_policies(problem: Problem) -> list[Any]:
    """Each state and action, with its list, or with none if some list would be long."""
    if (mdp := problem.mdp) is None:
        return []
    lists: list[Any] = []
    try:
        with metered(_WORK):
            for state, action in () if mdp.discounts else mdp.optimal:
                given = policies.derive(mdp, [mdp.part(state)], _POLICIES)[1]
                optimality(mdp, state, action, given)
                lists.append(encoding.visits(given))
    except TooLarge:
        lists.clear()
    return [[*pair, given] for pair, given in zip(mdp.optimal, lists or [None] * len(mdp.optimal), strict=True)]
