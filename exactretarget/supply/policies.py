"""The visits of an MDP's policies, and the options that they give."""

import itertools
from collections.abc import Sequence
from typing import Any

from ..kernel.limits import within
from ..kernel.linear import Vector
from ..kernel.mdp import Mdp, Origin, Part, Policy, as_vector
from ..kernel.policies import MAX_POLICIES, Visits, by_option, origins
from . import chains


def for_any_discount(start: int, policy: Policy) -> dict[int, Any]:
    from .quotients import DISCOUNT

    return chains.discounted({s: dict(row) for s, row in policy.items()}, start, DISCOUNT)


def visits_of(mdp: Mdp, start: int, policy: Policy) -> Visits:
    chain = {s: dict(row) for s, row in policy.items()}
    if mdp.discounts:
        found, coordinate = for_any_discount(start, policy), mdp.discount.terms[0][0]
        return Visits(as_vector((s, x.term(coordinate) if hasattr(x, "term") else x) for s, x in found.items()), None)
    if mdp.criterion == "discounted":
        return Visits(as_vector(chains.discounted(chain, start, mdp.discount).items()), None)
    option, excess = chains.long_run(chain, start)
    return Visits(as_vector(option.items()), None if excess is None else as_vector(excess.items()))


def every(mdp: Mdp, parts: Sequence[Part], most: int = MAX_POLICIES) -> list[tuple[int, Policy]]:
    """Each with its start."""
    found = list(itertools.islice(((part.start, p) for part in parts for p in mdp.policies(part)), most + 1))
    within(len(found), most, "the number of policies")
    return found


def derive(
    mdp: Mdp, parts: Sequence[Part], most: int = MAX_POLICIES
) -> tuple[dict[Vector, list[Origin]], list[Visits]]:
    """Each option with the policies that give it, and the visits of each stationary policy."""
    if mdp.criterion == "final-state":
        return by_option(mdp, origins(mdp, parts, ())), []
    policies = every(mdp, parts, most)
    given = [visits_of(mdp, *pair) for pair in policies]
    found = (Origin(start, policy[start], v) for (start, policy), (v, _) in zip(policies, given, strict=True))
    return by_option(mdp, found), given
