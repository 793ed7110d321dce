"""An MDP in words: its conventions, and the policies and embeddings behind a bound."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.evidence.known import Embedding, FromPolicies, Witness, Witnesses
from ...kernel.group import Permutation
from ...kernel.linear import Condition, Junction
from ...kernel.mdp import Mdp
from ...kernel.problem import Problem
from ...notation import ranges
from ...notation.names import Names
from ...notation.numbers import short
from .words import listing, plural


def states(mdp: Mdp) -> Names:
    return Names([(state, None) for state in mdp.states])


def _training(mdp: Mdp) -> set[int]:
    return mdp.reach(*(mdp.part(s) for s, _ in mdp.optimal))


def own_where(problem: Problem) -> Condition:
    """Without the conditions into which `optimal` was expanded."""
    mdp, where = problem.mdp, problem.space.where
    expanded = mdp and not problem.space.unwritten and mdp.outcomes(_training(mdp))
    return where.parts[0] if expanded and isinstance(where, Junction) else where


def optimal_actions(problem: Problem) -> list[str]:
    if (mdp := problem.mdp) is None:
        return []
    return [f"the action {mdp.actions[s][k][0]} is optimal in {mdp.states[s]}" for s, k in mdp.optimal]


def _criterion(problem: Problem, mdp: Mdp) -> str:
    if mdp.criterion == "average":
        return "average: an option is a stationary policy's long-run distribution over states"
    if mdp.criterion == "final-state":
        return (
            f"final-state: an option is a distribution of the state at step {short(mdp.horizon)}, "
            "under a policy that may depend on time"
        )
    if mdp.discounts:
        free = problem.space.free[mdp.discount.terms[0][0] - problem.d]
        by = f"{free.name}, with {ranges.written(*free)}"
    else:
        by = short(mdp.discount)
    if mdp.compare == "start":
        return (
            f"discounted by γ = {by}: an option is a stationary policy's visits from step 1, times (1 - γ)/γ, "
            "so the best utility from a state is its POWER"
        )
    return f"discounted by {by}: an option is a stationary policy's visits, from step 0"


def _chosen(mdp: Mdp, listed: frozenset[int] | None) -> str:
    if listed is None:
        return "every other option"
    if mdp.compare == "first-action":
        return f"the options that begin with {{{listing([mdp.actions[mdp.start][k][0] for k in sorted(listed)])}}}"
    way = "lie wholly in" if mdp.compare == "destination" else "start in"
    return f"the options that {way} {{{listing([mdp.states[s] for s in sorted(listed)])}}}"


def _features(problem: Problem, mdp: Mdp) -> str:
    if mdp.features is None:
        return ""
    names, paid = Names.of(problem), [s for s, x in enumerate(mdp.features) if x]
    each = [
        f"{mdp.states[s]} pays {names.combination(x[:12])}{' + …' * (len(x) > 12)}"
        for s in paid
        for x in [mdp.feature(s)]
    ]
    rest = ["every other state pays 0" if paid else "every state pays 0"] * (len(paid) < len(mdp.states))
    return f"θ weighs the outcomes, which are features: {'; '.join(filter(None, [listing(each), *rest]))}"


def conventions(problem: Problem, mdp: Mdp) -> list[tuple[str, str]]:
    """Each of these choices can change a verdict."""
    relevant = sorted(mdp.reachable | _training(mdp))
    once = [mdp.states[s] for s in relevant if not mdp.actions[s]]
    ever = [mdp.states[s] for s in relevant if mdp.moves[s] == (((s, 1),),)]
    ending = {
        "discounted": "",
        "average": ", so that this reward adds nothing to the average",
        "final-state": ", so that this reward counts only on arriving at the last step",
    }[mdp.criterion]
    starts = listing([mdp.states[part.start] for part in mdp.parts["C"]])
    options = "its options are not listed" if problem.unlisted else plural(len(problem.options), "option")
    power = "; the best utility from a state is its POWER" * ((mdp.compare, mdp.criterion) == ("start", "average"))
    return [
        ("MDP", f"starts at {starts}; {plural(len(mdp.reachable), 'reachable state')}; {options}"),
        ("Features", _features(problem, mdp)),
        ("Criterion", _criterion(problem, mdp) + power),
        ("Compare", f"{mdp.compare}: A is {_chosen(mdp, mdp.A)}, and B is {_chosen(mdp, mdp.B)}"),
        (
            "Paid once",
            f"{listing(once)}, after which the episode ends{ending}" if once else "no state: the episode cannot end",
        ),
        ("Paid for ever", f"{listing(ever)}, where the agent must stay and the episode goes on" * bool(ever)),
    ]


class Witnessed(NamedTuple):
    policies: list[str]  # the first few
    embeddings: list[str]
    stops: bool  # whether some policy leaves off early


def _stops(mdp: Mdp, witness: Witness) -> bool:
    acts = dict(witness.actions)
    return any(t not in acts and mdp.actions[t] for s, k in witness.actions for t, _ in mdp.actions[s][k][1])


def _policy(mdp: Mdp, witness: Witness, most: int) -> str:
    """Its choices, in the order in which it meets them. A state with one action leaves none."""
    acts, order = dict(witness.actions), [witness.start]
    seen = set(order)
    for s in order:
        fresh = [t for t, _ in mdp.actions[s][acts[s]][1] if t not in seen] if s in acts else []
        seen.update(fresh)
        order += fresh
    steps = [f"{mdp.actions[s][acts[s]][0]} in {mdp.states[s]}" for s in order if s in acts and len(mdp.actions[s]) > 1]
    steps = steps if len(steps) <= most else [*steps[: most - 3], "…", *steps[-2:]]
    takes = f"takes {', '.join(steps)}" if steps else "has no choice"
    return f"from {mdp.states[witness.start]}, {takes}{'; it is cut short' * _stops(mdp, witness)}"


def _embedding(mdp: Mdp, embedding: Embedding, most: int) -> Iterator[str]:
    """The kernel checks an embedding only if it needs it, so a certificate may list false ones."""
    known = FromPolicies(mdp, Witnesses((), (embedding,)), plain=True, stopping=False)
    for part in mdp.by_first_move("C") if mdp.compare != "destination" else ():
        if part.start == embedding.source and known.imitated(part, "C", [Permutation()], lambda _: True):
            action = next((f" after {name}" for name, row in mdp.actions[part.start] if row in part.first), "")
            pairs = [f"{mdp.states[s]} → {mdp.states[t]}" for s, t in embedding.states if s in mdp.entered(part)]
            source, target = mdp.states[part.start], mdp.states[embedding.target]
            by = listing(pairs, most) or "ending"
            yield f"what can be done from {source}{action} is imitated from {target}, by {by}"


def witnessed(mdp: Mdp, witnesses: Witnesses, shown: int = 6, steps: int = 8) -> Witnessed:
    """Up to `shown` policies and embeddings, each with up to `steps` states."""
    policies = [f"Policy {k}: {_policy(mdp, w, steps)}" for k, w in enumerate(witnesses.policies[:shown], 1)]
    if (more := len(witnesses.policies) - shown) > 0:
        policies.append(f"and {more:,} more {'policy' if more == 1 else 'policies'}")
    maps = [f"Embedding: {text}" for found in witnesses.embeddings[:shown] for text in _embedding(mdp, found, steps)]
    if (more := len(witnesses.embeddings) - shown) > 0:
        maps.append(f"and {plural(more, 'more embedding')}")
    return Witnessed(policies, maps, any(_stops(mdp, w) for w in witnesses.policies))
