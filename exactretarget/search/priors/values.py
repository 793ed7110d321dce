"""An MDP's best values under many rewards at once, in floats. A column is a sample."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...kernel.linear import Vector
from ...kernel.mdp import Mdp, Part
from ..mdp.planning import Planner
from ..orbits.rough import Array

ERROR = 1e-5  # of POWER, as a share of the largest reward, where value iteration stops
_TIES = 1e-14  # the same for values that are compared with each other


def _expectations(rows: Sequence[Vector], size: int) -> Callable[[Array], Array]:
    """The product with a sparse matrix. Rows are padded with the index `size`, where the values hold a 0."""
    longest = max(1, *map(len, rows))
    padded = [[*row, *[(size, 0)] * (longest - len(row))] for row in rows]
    targets, chances = (
        np.array([[t for t, _ in row] for row in padded]).T,
        np.array([[p for _, p in row] for row in padded], float).T,
    )
    if all(len(row) < 2 and all(p == 1 for _, p in row) for row in rows):
        return lambda values: values[targets[0]]
    return lambda values: sum(values[t] * p[:, None] for t, p in zip(targets, chances, strict=True))


def _padded(values: Array) -> Array:
    return np.concatenate([values, np.zeros((1, values.shape[1]))])


def _rewards(mdp: Mdp, points: Array) -> Array:
    return points if mdp.features is None else _expectations(mdp.features, len(points))(_padded(points))


def _prospects(mdp: Mdp, moves: Sequence[Sequence[Vector]], rewards: Array, error: float, end: float) -> Array:
    """The best expected value of each state's successor, by value iteration. None at all if the time runs out."""
    steps = [
        _expectations([own[min(k, len(own) - 1)] for own in moves], len(moves)) for k in range(max(map(len, moves)))
    ]
    final, discount = mdp.criterion == "final-state", float(mdp.discount)
    values = _padded(rewards if final else rewards / (1 - discount))
    limit, done = error * max(abs(rewards).max(), 1e-300), 0
    while time.monotonic() < end:
        best, done = steps[0](values), done + 1
        for step in steps[1:]:
            np.maximum(best, step(values), out=best)
        following = best if final else rewards + discount * best
        # The values are within change/(1 − γ) of their limit, and POWER is (1 − γ) times a value.
        change = np.inf if final or done % 8 else abs(following - values[:-1]).max()
        if done == mdp.horizon if final else change <= max(limit, 4e-16 * abs(following).max() * (change < np.inf)):
            return best
        values[:-1] = following
    return rewards[:, :0]


def _gains(mdp: Mdp, parts: Sequence[Part], rewards: Array, end: float, shared: bool) -> Array:
    """By policy iteration at each sample, since value iteration cannot tell when an average has settled."""
    planner, found = Planner(mdp), []
    for column in rewards.T:
        if time.monotonic() > end:
            break
        paid, gains, own = [(Fraction(x).limit_denominator(2**30),) for x in column.tolist()], dict[int, float](), []
        for part in parts:
            if part.start not in gains or not shared:
                gains |= {s: float(gain[0]) for s, gain in planner.solve(part, paid)[1][0].items()}
            own.append(gains[part.start])
        found.append(own)
    return np.array(found).reshape(len(found), len(parts)).T


def powers(mdp: Mdp, states: Sequence[int], points: Array, end: float) -> Array:
    rewards = _rewards(mdp, points)
    if mdp.criterion == "average":
        return _gains(mdp, list(map(mdp.part, states)), rewards, end, shared=True)
    return (1 - float(mdp.discount)) * _prospects(mdp, mdp.moves, rewards, ERROR, end)[list(states)]


def best_values(mdp: Mdp, parts: Sequence[Part], points: Array, end: float) -> Array:
    """The best utility in each part."""
    rewards, found = _rewards(mdp, points), []
    if mdp.criterion == "average":
        return _gains(mdp, parts, rewards, end, shared=False)
    for part in parts:
        moves = [mdp.moves_in(part, s) for s in range(len(mdp.states))]
        if mdp.criterion == "final-state":  # a policy may depend on time, so only its first step is bound
            later = (
                _prospects(replace(mdp, horizon=mdp.horizon - 1), mdp.moves, rewards, 0, end)
                if mdp.horizon > 1
                else rewards
            )
            found.append(_expectations(part.first, len(moves))(_padded(later)).max(0))
        elif (best := _prospects(mdp, moves, rewards, _TIES, end)[part.start]).size:
            found.append(
                (1 - float(mdp.discount)) * best if mdp.power else rewards[part.start] + float(mdp.discount) * best
            )
    return np.array(found) if len(found) == len(parts) and all(x.size for x in found) else rewards[:0, :0]
