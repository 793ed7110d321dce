"""The option that each of an MDP's policies gives."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from ..kernel.limits import within
from ..kernel.linear import Vector
from ..kernel.mdp import MAX_POLICIES, Mdp, Policy, as_vector
from ..notation import encoding
from . import chains

Result = tuple[Vector, Vector | None]  # an option, and its excess


def option_of(mdp: Mdp, policy: Policy) -> Result:
    chain = {s: dict(row) for s, row in policy.items()}
    if mdp.criterion == "discounted":
        return as_vector(chains.discounted(chain, mdp.start, mdp.discount).items()), None
    option, excess = chains.long_run(chain, mdp.start)
    return as_vector(option.items()), None if excess is None else as_vector(excess.items())


def derive(mdp: Mdp) -> tuple[dict[Vector, set[int]], list[Result]]:
    """Each option with its first actions, and what each stationary policy gives."""
    if mdp.criterion == "final-state":
        return mdp.first_actions(mdp.final_states()), []
    policies = list(itertools.islice(mdp.policies(), MAX_POLICIES + 1))
    within(len(policies), MAX_POLICIES, "the number of policies")
    results = [option_of(mdp, policy) for policy in policies]
    return mdp.first_actions((p[mdp.start], option) for p, (option, _) in zip(policies, results, strict=True)), results


def written(results: Sequence[Result], numbers: Mapping[Vector, int]) -> list[Any]:
    """A problem's key `policies`, given the number of each option."""
    return [[numbers.get(option), None if excess is None else encoding.vector(excess)] for option, excess in results]
