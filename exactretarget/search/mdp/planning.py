"""Exact policy iteration in one part of an MDP, with sparse elimination.

A reward is a tuple, and tuples compare lexicographically, so that later entries choose among the optimal policies.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial

from ...kernel.limits import tick
from ...kernel.linear import Vector
from ...kernel.mdp import Mdp, Part, Policy, reachable
from ...kernel.numbers import Number, ratio
from ...supply import chains

Worth = tuple[Number, ...]
Table = Mapping[int, Worth]


def _expected(row: Vector, values: Table, width: int) -> Worth:
    if len(row) == 1:
        return values[row[0][0]]
    return tuple(sum(p * values[t][k] for t, p in row) for k in range(width))


def _prospects(tables: Sequence[Table], width: int, row: Vector) -> list[Worth]:
    return [_expected(row, table, width) for table in tables]


def _totals(policy: Policy, rewards: Table, factor: Number = 1) -> Table:
    """x = rewards + factor·P·x."""
    backwards: dict[int, dict[int, Number]] = {s: {} for s in policy}
    for s, row in policy.items():
        for t, p in row:
            backwards[t][s] = factor * p
    width = len(next(iter(rewards.values())))
    columns = [chains.visits(backwards, {s: r[k] for s, r in rewards.items()}) for k in range(width)]
    return {s: tuple(column[s] for column in columns) for s in policy}


def _gain_and_bias(policy: Policy, rewards: Table, width: int) -> list[Table]:
    """With the bias 0 at the first state of each recurrent class. Every state gets to one of those, or to an end."""
    homes = {min(states) for states in chains.recurrent_classes({s: dict(row) for s, row in policy.items()})}
    stopped, zero = {s: () if s in homes else row for s, row in policy.items()}, (0,) * width
    until = _totals(stopped, {s: (0, *zero) if s in homes else (1, *r) for s, r in rewards.items()})
    at_home: dict[int, Worth] = dict.fromkeys(policy, zero)
    for s in homes:
        steps, *earned = _expected(policy[s], until, width + 1)
        at_home[s] = tuple(ratio(r + more, 1 + steps) for r, more in zip(rewards[s], earned, strict=True))
    gain = _totals(stopped, at_home)
    excess = {
        s: zero if s in homes else tuple(x - g for x, g in zip(r, gain[s], strict=True)) for s, r in rewards.items()
    }
    return [gain, _totals(stopped, excess)]


def followed(policy: Policy, start: int) -> Policy:
    """Only in the states that it gets to."""
    return {s: policy[s] for s in sorted(reachable([start], lambda s: (t for t, _ in policy[s])))}


class Planner:
    def __init__(self, mdp: Mdp) -> None:
        self.mdp, self._entries = mdp, cache(self._find_entries)

    def _find_entries(self, part: Part) -> tuple[dict[int, list[tuple[int, Vector]]], dict[int, Vector]]:
        """The moves into each state, the likeliest first; and some move for each state."""
        entries, states = defaultdict(list), sorted(self.mdp.reach(part))
        for s in states:
            for row in self.mdp.moves_in(part, s):
                for t, p in row:
                    entries[t].append((-p, s, row))
        anything = {s: self.mdp.moves_in(part, s)[0] for s in states}
        return {t: [entry[1:] for entry in sorted(entries[t])] for t in states}, anything

    def toward(self, part: Part, goal: int) -> Policy:
        """A quick guess: the shortest way to the goal from anywhere, and from the goal itself."""
        entries, anything = self._entries(part)
        policy, queue = dict[int, Vector](), [goal]
        for t in queue:
            for s, row in entries[t]:
                if s not in policy:
                    policy[s] = row
                    queue.append(s)
        tick(len(anything))
        return anything | policy

    def surely_toward(self, part: Part, goal: int) -> Policy | None:
        """A policy that gets to the goal with probability 1, again and again, if any does."""
        entries, anything = self._entries(part)
        safe = set(anything)
        while True:
            policy, queue = dict[int, Vector](), [goal]
            for t in queue:
                tick(2 + 2 * len(entries[t]))
                for s, row in entries[t]:
                    if s not in policy and all(r in safe for r, _ in row):
                        policy[s] = row
                        queue.append(s)
            if part.start not in policy or goal not in policy:
                return None
            if safe <= policy.keys():
                return policy
            safe &= policy.keys()

    def _backwards(self, part: Part, rewards: Sequence[Worth]) -> Worth:
        values, width = dict(enumerate(rewards)), len(rewards[0])
        for _ in range(self.mdp.horizon - 1):
            tick(sum(map(len, self.mdp.moves)) * 5)
            values = {s: max(_expected(row, values, width) for row in rows) for s, rows in enumerate(self.mdp.moves)}
        return max(_expected(row, values, width) for row in part.first)

    def solve(self, part: Part, rewards: Sequence[Worth]) -> tuple[Policy, list[Table]]:
        """An optimal policy, with its values, or its gain and its bias."""
        mdp, width = self.mdp, len(rewards[0])
        paid = {s: rewards[s] for s in self._entries(part)[1]}
        policy = self.toward(part, max(paid, key=paid.__getitem__))
        while True:
            tables = (
                _gain_and_bias(policy, paid, width)
                if mdp.criterion == "average"
                else [_totals(policy, paid, mdp.discount)]
            )
            # The bias is looked at only once no state can improve its gain. A tie keeps the current move.
            for depth in range(1, len(tables) + 1):
                tick(sum(8 * len(row) for s in policy for row in mdp.moves_in(part, s)))
                worth = partial(_prospects, tables[:depth], width)
                better = {s: max([now, *mdp.moves_in(part, s)], key=worth) for s, now in policy.items()}
                if better != policy:
                    break
            else:
                return policy, tables
            policy = better

    def best(self, part: Part, rewards: Sequence[Worth]) -> Worth:
        if self.mdp.criterion == "final-state":
            return self._backwards(part, rewards)
        return self.solve(part, rewards)[1][0][part.start]
