"""MDPs: loops that are reached for sure, which need no list of policies, and that list where it is short enough."""

import itertools
from collections import defaultdict

from ...formats.mdp.options import selects_nothing, with_options
from ...formats.problems import Source
from ...kernel.decode import problem as decode
from ...kernel.evidence.domination import Domination, Witness
from ...kernel.group import Permutation, permutation
from ...kernel.limits import metered
from ...kernel.mdp import Mdp, reachable
from ...kernel.problem import Problem
from ...notation.definitions import built_in
from ..ledger import Ledger
from .policy_iteration import MAX_STATES, Planner

_TRIES = 2_000  # ways to pair A's loops with others, where the group or the space rules some out


def listed(source: Source, problem: Problem) -> tuple[Source, Problem]:
    """Or raise TooLarge."""
    source = with_options(source, problem)
    with metered():
        return source, decode.problem(source.document)


def require_selected(mdp: Mdp) -> None:
    """Under zero rewards every option is optimal, so f says whether a set has any."""
    if mdp.compare == "destination" and len(mdp.reachable) <= MAX_STATES:
        for key, value in zip("AB", Planner(mdp).values((0,) * len(mdp.actions)), strict=True):
            if not value:
                raise selects_nothing(mdp, key)


def sure_policy(mdp: Mdp, loop: int) -> Witness | None:
    """A policy that leads from the start to the loop with probability 1, if any does."""
    stay = next((k for k, (_, row) in enumerate(mdp.actions[loop]) if row == ((loop, 1),)), None)
    if stay is None:
        return None
    safe = mdp.reachable
    while True:
        entries = defaultdict(list)
        for s in sorted(safe):
            for k, (_, row) in enumerate(mdp.actions[s]):
                for t, _ in row if all(t in safe for t, _ in row) else ():
                    entries[t].append((s, k))
        policy, queue = {loop: stay}, [loop]
        for t in queue:
            for s, k in entries[t]:
                if s not in policy:
                    policy[s] = k
                    queue.append(s)
        if mdp.start not in policy:
            return None
        if len(policy) == len(safe):
            used = reachable([mdp.start], lambda s: dict(mdp.actions[s][policy[s]][1]))  # noqa: B023
            return Witness(tuple((s, policy[s]) for s in sorted(used)), ((loop, 1),), None)
        safe = set(policy)


def _obstacle(problem: Problem, mdp: Mdp) -> str | None:
    obstacles = {
        "the rule is not optimal": problem.rule != built_in("optimal"),
        "it compares average destinations": (mdp.criterion, mdp.compare) != ("average", "destination"),
        'it needs B = "rest"': mdp.B is not None,
        "the episode can end": not all(mdp.actions[s] for s in mdp.reachable),
    }
    return next((reason for reason, applies in obstacles.items() if applies), None)


def dominate(ledger: Ledger, mdp: Mdp) -> None:
    """Corollary D.12: swap A's states with loops that can be reached for sure."""
    if reason := _obstacle(ledger.problem, mdp):
        ledger.note(f"Corollary D.12 does not apply: {reason}")
        return
    policies = {s: policy for s in sorted(mdp.reachable - mdp.A) if (policy := sure_policy(mdp, s))}
    own, free, family = sorted(mdp.A), list(policies), list[Permutation]()
    while len(family) < ledger.wanted_degree:
        pairings = (zip(own, others, strict=True) for others in itertools.permutations(free, len(own)))
        swaps = (permutation(p for a, b in pairs for p in ((a, b), (b, a))) for pairs in pairings)
        allowed = (p for p in itertools.islice(swaps, _TRIES) if p in ledger.words and ledger.problem.space.kept_by(p))
        if (phi := next(allowed, None)) is None:
            break
        family.append(phi)
        free = [s for s in free if s not in phi]
    if family:
        ledger.remember(family)
        witnesses = tuple(policies[phi(s)] for phi in family for s in own)
        ledger.offer(Domination(len(family), ledger.words.family(family), (), witnesses))
