"""The ε-greedy bandit of Appendix C.1, as a Markov chain on the set of pulled arms."""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from .limits import MAX_LISTED, MAX_WORK, metered, tick, within
from .numbers import Number, ratio
from .term import Term, Value


class Arms(NamedTuple):
    """`number` arms that are alike. A state of the chain says how many of each kind have been pulled."""

    reward: Number
    initial: Number
    number: int


def _greedy(kinds: Sequence[Arms], state: Sequence[int]) -> list[tuple[int, int]]:
    """For each kind: how many pulled, and how many unpulled, arms have the best estimate."""
    held = [((k.reward, n), (k.initial, k.number - n)) for k, n in zip(kinds, state, strict=True)]
    best = max(estimate for pair in held for estimate, n in pair if n)
    return [(old[1] * (old[0] == best), new[1] * (new[0] == best)) for old, new in held]


def chain(kinds: Sequence[Arms], roam: Any, exploit: Any, trials: int, explore: str) -> list[Any]:
    """The final policy's chance for each kind, times one common factor.

    `roam` : `exploit` is ε : 1−ε. They are only added and multiplied, so they may be polynomials.
    """
    pulls = [range(min(k.number, trials) + 1) for k in kinds]
    within(math.prod(r.stop for r in pulls) * len(kinds), MAX_LISTED, "the number of moves in the bandit's chain")
    states = list(itertools.product(*pulls))
    greedy = {state: _greedy(kinds, state) for state in states}
    ties = {state: sum(map(sum, greedy[state])) for state in states}
    arms = sum(k.number for k in kinds)
    skip = explore == "others" and arms > 1  # whether exploring leaves out the arm that was drawn
    scale, targets = math.lcm(*ties.values()), arms - skip

    def moves(state: tuple[int, ...]) -> list[tuple[tuple[int, ...], Any]]:
        found = []
        for i, kind in enumerate(kinds):
            if state[i] < min(kind.number, trials):
                drawn = greedy[state][i][1] * scale // ties[state]
                weight = exploit * drawn * targets + roam * ((kind.number - state[i]) * scale - drawn * skip)
                found.append(((*state[:i], state[i] + 1, *state[i + 1 :]), weight))
        return [*found, (state, (roam + exploit) * scale * targets - sum(weight for _, weight in found))]

    table = {state: moves(state) for state in states}
    now: dict[tuple[int, ...], Any] = {states[0]: 1}
    words = 1 + (scale * targets * (roam + exploit if isinstance(roam, int) else 1)).bit_length() // 64
    for trial in range(trials):
        tick(1 + len(now) * len(kinds) * (1 + trial * words * words // 100) // 4)
        before, now = now, {}
        for state, chance in before.items():
            for successor, weight in table[state]:
                now[successor] = now.get(successor, 0) + chance * weight
    return [
        sum(chance * (sum(greedy[state][i]) * scale // ties[state]) for state, chance in now.items())
        for i in range(len(kinds))
    ]


@lru_cache(maxsize=10_000)
def _weights(kinds: tuple[Arms, ...], epsilon: Value, trials: int, explore: str) -> tuple[list[Value], int]:
    roam, whole = (epsilon, 1) if isinstance(epsilon, Term) else epsilon.as_integer_ratio()
    with metered(MAX_WORK // 8) as meter:
        weights = chain(kinds, roam, whole - roam, trials, explore)
    return [weight * ratio(1, sum(weights)) for weight in weights], meter.spent


def policy(kinds: tuple[Arms, ...], epsilon: Value, trials: int, explore: str) -> list[Value]:
    """The final policy's chance for each kind."""
    chances, work = _weights(kinds, epsilon, trials, explore)
    tick(work // 16)  # the same whether or not the cache has it
    return chances
