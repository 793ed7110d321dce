"""The rule `optimal` on an MDP with too many policies to list: exact policy iteration at one θ.

A reward is a tuple, and tuples compare lexicographically. Later entries choose among the optimal policies, which
tells whether some optimal option lies in a destination.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

from ...kernel.group import Point
from ...kernel.limits import TooLarge, tick, within
from ...kernel.mdp import Mdp
from ...kernel.numbers import Number, ratio
from ...notation.matrices import solve
from ...supply import chains

Value = tuple[Number, ...]
Row = Mapping[int, Number]
MAX_STATES = 2_000


def _expected(row: Row, values: Sequence[Value]) -> Value:
    return tuple(sum(p * values[t][k] for t, p in row.items()) for k in range(len(values[0])))


def _gain_and_bias(policy: Sequence[Row], rewards: Sequence[Value]) -> list[list[Value]]:
    """With the bias 0 at the first state of each recurrent class, which every state gets to for sure."""
    homes = {min(states) for states in chains.recurrent_classes(dict(enumerate(policy)))}
    stopped = [{} if s in homes else row for s, row in enumerate(policy)]
    zero = (0,) * len(rewards[0])
    until = solve(stopped, [(0, *zero) if s in homes else (1, *r) for s, r in enumerate(rewards)])
    at_home: list[Value] = [zero] * len(policy)
    for s in homes:
        steps, *earned = _expected(policy[s], until)
        at_home[s] = tuple(ratio(r + more, 1 + steps) for r, more in zip(rewards[s], earned, strict=True))
    gain = solve(stopped, at_home)
    excess = [tuple(r - g for r, g in zip(*pair, strict=True)) for pair in zip(rewards, gain, strict=True)]
    return [gain, solve(stopped, [zero if s in homes else x for s, x in enumerate(excess)])]


class Planner:
    def __init__(self, mdp: Mdp) -> None:
        self.mdp, self.states = mdp, sorted(mdp.reachable)
        within(len(self.states), MAX_STATES, "the number of reachable states")
        self.place = {s: i for i, s in enumerate(self.states)}
        ended = {len(self.states): 1}  # one more state, which pays nothing for ever
        self.moves = [[{self.place[t]: p for t, p in row} or ended for row in mdp.moves[s]] for s in self.states]
        self.moves.append([ended])
        self.start = self.place[mdp.start]
        self._values = cache(self._values_at)

    def _backwards(self, moves: Sequence[Sequence[Row]], rewards: Sequence[Value]) -> Value:
        tick(self.mdp.horizon * sum(len(row) for rows in moves for row in rows))
        for _ in range(self.mdp.horizon - 1):
            rewards = [max(_expected(row, rewards) for row in rows) for rows in self.moves]
        return max(_expected(row, rewards) for row in moves[self.start])

    def _iterate(self, moves: Sequence[Sequence[Row]], rewards: Sequence[Value]) -> Value:
        policy = [rows[0] for rows in moves]
        while True:
            if self.mdp.criterion == "average":
                tables = _gain_and_bias(policy, rewards)
            else:
                tables = [solve([{t: self.mdp.discount * p for t, p in row.items()} for row in policy], rewards)]
            # The bias is looked at only once no state can improve its gain. A tie keeps the current action.
            for depth in range(1, len(tables) + 1):
                worth = lambda row, depth=depth, tables=tables: [_expected(row, t) for t in tables[:depth]]  # noqa: E731
                better = [max([now, *rows], key=worth) for now, rows in zip(policy, moves, strict=True)]
                if better != policy:
                    break
            else:
                return tables[0][self.start]
            policy = better

    def best(self, *rewards: Callable[[int], Number], first: Collection[int] | None = None) -> Value:
        """The greatest utility of an option, among those whose first action is listed in `first`."""
        moves = list(self.moves)
        if first is not None:
            rows = (self.mdp.actions[self.mdp.start][k][1] for k in sorted(first))
            moves[self.start] = [{self.place[t]: p for t, p in row} for row in rows]
        table = [*(tuple(reward(s) for reward in rewards) for s in self.states), (0,) * len(rewards)]
        return (self._backwards if self.mdp.criterion == "final-state" else self._iterate)(moves, table)

    def _by_destination(self, theta: Callable[[int], Number]) -> list[int]:
        def holds_a_best(listed: Collection[int]) -> bool:
            _, outside, inside = self.best(theta, lambda s: -(s not in listed), lambda s: s in listed)
            return outside == 0 < inside

        a, b = self.mdp.A, self.mdp.B
        if b is not None:
            return [int(holds_a_best(a)), int(holds_a_best(b))]
        if not holds_a_best(a):
            return [0, 1]
        return [1, int(self.best(theta, lambda s: s not in a)[1] > 0 or self.best(theta, lambda s: -(s in a))[1] == 0)]

    def _by_first_action(self, theta: Callable[[int], Number]) -> list[int]:
        mdp, top = self.mdp, self.best(theta)
        rows = [row for _, row in mdp.actions[mdp.start]]
        rest = [k for k, row in enumerate(rows) if all(row != rows[a] for a in mdp.A)]
        found = [int(bool(first) and self.best(theta, first=first) == top) for first in (mdp.A, mdp.B or rest)]
        if mdp.B is None and found == [1, 1]:
            raise TooLarge('telling "rest" from A at a tie needs the list of policies, which is past the limit')
        return found

    def _values_at(self, rewards: Point) -> list[int]:
        decide = self._by_destination if self.mdp.compare == "destination" else self._by_first_action
        return decide(dict(zip(self.states, rewards, strict=True)).__getitem__)

    def values(self, point: Point) -> list[int]:
        """f(A) and f(B)."""
        return self._values(tuple(point[s] for s in self.states))
