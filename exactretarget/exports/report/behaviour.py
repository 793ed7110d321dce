"""An MDP's options, told by what their policies do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...kernel.limits import TooLarge, metered, tick
from ...kernel.linear import Vector
from ...kernel.mdp import Mdp, Origin, Policy, reachable
from ...kernel.options import SETS, Option
from ...kernel.policies import origins
from ...supply.policies import visits_of
from .words import listing

_PATIENCE = 3_000_000
_STATES = 6


class Behaviour(NamedTuple):
    words: str
    plain: bool  # whether the words give the vector too


def _states(mdp: Mdp, states: Sequence[int]) -> str:
    names = [mdp.states[s] for s in states]
    return ", ".join(names if len(names) <= _STATES else [*names[: _STATES - 2], "…", names[-1]])


def _walk(policy: Policy, start: int) -> list[int]:
    """The states in order, until one comes again, the episode ends, or chance decides."""
    found = {start: None}
    while len(row := policy[start]) == 1 and (start := row[0][0]) not in found:
        found[start] = None
    return list(found)


def _endings(policy: Policy) -> list[list[int]]:
    """The sets of states that the policy never leaves."""
    tick(len(policy) ** 2)
    ahead = {s: frozenset(reachable([s], lambda t: (r for r, _ in policy[t]))) for s in policy}
    return sorted(sorted(found) for found in set(ahead.values()) if all(ahead[t] == found for t in found))


def _ending(mdp: Mdp, policy: Policy, states: list[int], entry: Sequence[int]) -> str:
    if len(states) == 1:
        return f"{'stays' if policy[states[0]] else 'ends'} at {_states(mdp, states)}"
    if any(len(policy[s]) > 1 for s in states):
        return f"wanders among {_states(mdp, states)}"
    return f"cycles through {_states(mdp, _walk(policy, next(s for s in (*entry, *states) if s in states)))}"


def _stationary(mdp: Mdp, start: int, policy: Policy, action: str) -> tuple[list[str], bool]:
    endings, walk = _endings(policy), _walk(policy, start)
    passed = [s for s in walk[1:] if not any(s in states for states in endings)]
    passed = passed[1:] if passed and mdp.states[passed[0]] == action else passed  # its name has said so
    steps = [f"passes {_states(mdp, passed)}"] if passed and mdp.criterion == "discounted" else []
    ways = [_ending(mdp, policy, states, walk) for states in endings]
    steps.append(ways[0] if len(ways) == 1 else f"by chance {listing(ways[:-1], _STATES)} or {ways[-1]}")
    sure = len(endings) == 1 and len(endings[0]) <= _STATES and all(len(policy[s]) <= 1 for s in endings[0])
    return steps, sure and mdp.criterion == "average"


def _final(mdp: Mdp, visits: Vector) -> tuple[list[str], bool]:
    states, ended = [s for s, _ in visits], sum(mass for _, mass in visits) < 1
    if not states:
        return ["has ended by the last step"], True
    where = f"{'at' if len(states) == 1 else 'at one of'} {_states(mdp, states)}"
    return [f"finishes {where}{' or ends earlier' * ended}"], len(states) == 1 and not ended


def _told(mdp: Mdp, origin: Origin, policy: Policy | None) -> Behaviour:
    action = next((name for name, row in mdp.actions[origin.start] if row == origin.first), "")
    opening = [action] * (mdp.compare == "first-action")
    steps, plain = _stationary(mdp, origin.start, policy, "".join(opening)) if policy else _final(mdp, origin.visits)
    start = f"from {mdp.states[origin.start]}, " * (mdp.compare == "start")
    return Behaviour(start + ", then ".join(opening + steps), plain and mdp.features is None)


def _policies(mdp: Mdp) -> Iterator[tuple[Origin, Policy | None]]:
    for part in mdp.parts["C"]:
        if mdp.criterion == "final-state":
            yield from ((origin, None) for origin in origins(mdp, [part], ()))
            continue
        for policy in mdp.policies(part):
            yield Origin(part.start, policy[part.start], visits_of(mdp, part.start, policy).visits), policy


def behaviours(mdp: Mdp, options: Sequence[Option]) -> dict[tuple[Vector, str], Behaviour]:
    """By vector and by "A", "B" or "other", each from a policy that puts the option on that side.

    Those that would take long to find are left out.
    """
    sets = {"A": SETS["A"], "B": SETS["B"], "other": ("other",)}
    wanted = {(o.vector, name) for o in options for name, sides in sets.items() if o.side in sides}
    found: dict[tuple[Vector, str], Behaviour] = {}
    with metered(_PATIENCE), suppress(TooLarge):
        for origin, policy in _policies(mdp) if wanted else ():
            vector, side = mdp.option(origin.start, origin.visits), mdp.side([origin])
            for key in ((vector, name) for name, sides in sets.items() if side in sides):
                if key in wanted and key not in found:
                    found[key] = _told(mdp, origin, policy)
            if len(found) == len(wanted):
                break
    return found
