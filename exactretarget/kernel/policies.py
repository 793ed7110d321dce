"""The options that an MDP's policies give. A certificate supplies each policy's visits, and an equation checks them."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from . import linear
from .limits import require, tick, weigh, within
from .linear import Condition, Junction, Vector
from .mdp import Mdp, Origin, Part, Policy, as_vector, minus, reachable
from .numbers import Number
from .options import Option
from .signs import EQ, GT
from .term import as_term

MAX_POLICIES = 20_000
MAX_COMPARISONS = 2_000  # in the condition that an action is optimal


class Visits(NamedTuple):
    visits: Vector
    excess: Vector | None  # it shows how an average policy divides between several ways to end up


def _step(now: Vector, policy: Policy, factor: Number = 1) -> list[tuple[int, Number]]:
    """factor·now·P, not yet added up."""
    require(all(s in policy for s, _ in now), "an option lies on a state that its policy does not get to")
    tick(sum((4 + 4 * len(policy[s])) * (1 + len(as_term(mass).terms)) for s, mass in now))
    return [(t, factor * mass * p) for s, mass in now for t, p in policy[s]]


def _all_lead_to(policy: Policy, ends: Iterable[int]) -> bool:
    before = defaultdict(list)
    for s, row in policy.items():
        tick(1 + len(row))
        for t, _ in row:
            before[t].append(s)
    return len(reachable(ends, before.__getitem__)) == len(policy)


def origin(mdp: Mdp, start: int, policy: Policy, given: Visits) -> Origin:
    """Requires that this stationary policy has the visits v. Each equation has one solution (docs/theory.md)."""
    (v, excess), e = given, (start, 1)
    if mdp.criterion == "discounted":
        require(excess is None, "a discounted option takes no excess")
        residual = minus([e, *_step(v, policy, mdp.discount)], v)
        require(all(mdp.signs(c) == EQ for _, c in residual), "v is not e + γ·v·P")
        return Origin(start, policy[start], v)
    require(mdp.criterion == "average" and v == as_vector(_step(v, policy)), "v is not v·P")
    if excess is not None:
        require(as_vector([*v, *excess, *_step(excess, policy, -1)]) == (e,), "e is not v + w − w·P, for the excess w")
    elif v:
        require(sum(mass for _, mass in v) == 1 and _all_lead_to(policy, [v[0][0]]), "the policy may end up outside v")
    else:
        require(_all_lead_to(policy, (s for s, row in policy.items() if not row)), "the episode may go on for ever")
    return Origin(start, policy[start], v)


def _final_states(mdp: Mdp, part: Part) -> Iterator[Origin]:
    """Each distribution at the horizon, over policies that may depend on time."""
    for first in part.first:
        layer = {first}
        for _ in range(mdp.horizon - 1):
            before, layer = layer, set()
            for now in before:
                weigh(max((mass.denominator.bit_length() for _, mass in now), default=0) // 2)
                for rows in itertools.product(*(mdp.moves[s] for s, _ in now)):
                    tick(10)
                    layer.add(as_vector(_step(now, {s: row for (s, _), row in zip(now, rows, strict=True)})))
                    within(len(layer), MAX_POLICIES, "the number of policies")
        yield from (Origin(part.start, first, vector) for vector in layer)


def origins(mdp: Mdp, parts: Sequence[Part], given: Sequence[Visits]) -> Iterator[Origin]:
    """Of every policy in these parts."""
    if mdp.criterion == "final-state":
        require(not given, "final states are derived with no list of policies")
        yield from (found for part in parts for found in _final_states(mdp, part))
        return
    policies = ((part.start, policy) for part in parts for policy in mdp.policies(part))
    for pair, visits in itertools.zip_longest(policies, given):
        require(pair is not None and visits is not None, "there must be one entry for each policy")
        yield origin(mdp, pair[0], pair[1], visits)


def by_option(mdp: Mdp, found: Iterable[Origin]) -> dict[Vector, list[Origin]]:
    options = defaultdict(list)
    for each in found:
        tick(5 + len(each.first) + len(each.visits) + len(mdp.moves[each.start]))
        options[mdp.option(each.start, each.visits)].append(each)
    return dict(options)


def require_derived(mdp: Mdp, listed: Sequence[Option], given: Sequence[Visits]) -> None:
    require(mdp.discounts is None, "options cannot be listed under a free discount")
    found = by_option(mdp, origins(mdp, mdp.parts["C"], given))
    require(len(listed) == len(found), f"found {len(listed)} options, but the MDP has {len(found)}")
    derived = {vector: mdp.side(giving) for vector, giving in found.items()}
    require(derived == {o.vector: o.side for o in listed}, "the options, or their sides, are not the MDP's")
    require(len({o.name for o in listed} - {None}) == len(listed), "each of an MDP's options needs its own name")


def optimality(mdp: Mdp, state: int, action: int, given: Sequence[Visits]) -> Condition:
    """That some policy which starts in the state with this action is at least as good as each that does not."""
    require(mdp.discounts is None, "policies cannot be listed under a free discount")
    found, row = list(origins(mdp, [mdp.part(state)], given)), mdp.actions[state][action][1]
    own, others = ({mdp.featured(o.visits) for o in found if (o.first == row) == wanted} for wanted in (True, False))
    within(len(own) * len(others), MAX_COMPARISONS, "the number of comparisons that make an action optimal")

    def best(x: Vector) -> Condition:
        tick(sum(10 + 2 * len(x) + 2 * len(y) for y in others))
        return Junction("all", tuple(linear.comparison(dict(minus(x, y)), 0, EQ | GT) for y in sorted(others)))

    return Junction("any", tuple(map(best, sorted(own))))
