"""An MDP, and the options that its policies give (Appendix D)."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from . import chains, reading
from .chains import Chain, Solver
from .limits import MAX_LISTED, afford, budget, require, spend, within
from .linear import Vector, read_vector
from .reading import Number, ratio

MAX_POLICIES = 20_000


def _vector(masses: Mapping[int, Number]) -> Vector:
    return tuple(sorted((s, ratio(mass, 1)) for s, mass in masses.items() if mass))


@dataclass(frozen=True)
class Mdp:
    actions: tuple[tuple[tuple[str, Vector], ...], ...]  # for each state: (name, distribution of successors)
    start: int
    criterion: str
    discount: Number
    horizon: int
    compare: str
    A: frozenset[int]  # the start's actions by number, or states
    B: frozenset[int] | None  # None is every option that is not in A

    @cached_property
    def moves(self) -> list[list[Vector]]:
        """Each state's actions, equal ones merged. A state with none has the one move that leads nowhere."""
        return [list(dict.fromkeys(row for _, row in actions)) or [()] for actions in self.actions]

    @cached_property
    def reachable(self) -> set[int]:
        return chains.reachable(self.start, lambda s: (t for row in self.moves[s] for t, _ in row))

    def _policies(self) -> Iterator[dict[int, Vector]]:
        """Stationary deterministic policies, each on just the states that it reaches."""
        stack: list[tuple[dict[int, Vector], frozenset[int]]] = [({}, frozenset([self.start]))]
        while stack:
            policy, waiting = stack.pop()
            if not waiting:
                yield policy
                continue
            s = min(waiting)
            size = sum(len(policy) + len(waiting) + len(row) for row in self.moves[s])
            within(size + len(stack) * (len(policy) + len(waiting)), 4 * MAX_LISTED, "the size of the policies")
            spend(2 * len(self.moves[s]) + size // 16, "listing policies")
            for row in self.moves[s]:
                stack.append(({**policy, s: row}, (waiting | {t for t, _ in row if t not in policy}) - {s}))
            within(len(stack), MAX_POLICIES, "the number of policies")

    def _stationary(self, solve: Solver) -> Iterator[tuple[Vector, Vector]]:
        policies = []
        for policy in self._policies():
            policies.append(policy)
            within(len(policies), MAX_POLICIES, "the number of policies")
            spend(sum(40 + len(row) for row in policy.values()), "solving for each policy")
        for policy in policies:
            chain: Chain = {s: dict(row) for s, row in policy.items()}
            if self.criterion == "average":
                yield policy[self.start], _vector(chains.long_run(chain, self.start, solve))
            else:
                yield policy[self.start], _vector(chains.discounted(chain, self.start, self.discount, solve))

    def _step_cost(self, now: Vector) -> int:
        ways = math.prod(len(self.moves[s]) for s, _ in now)
        within(ways, MAX_POLICIES, "the number of policies")
        terms = sum(max(map(len, self.moves[s])) for s, _ in now)
        return ways * (5 + len(now) + 6 * terms * chains.cost(mass for _, mass in now))

    def _step(self, now: Vector) -> Iterator[Vector]:
        for rows in itertools.product(*(self.moves[s] for s, _ in now)):
            masses: dict[int, Number] = defaultdict(int)
            for (_, mass), row in zip(now, rows, strict=True):
                for t, probability in row:
                    masses[t] += mass * probability
            yield _vector(masses)

    def _final_states(self) -> Iterator[tuple[Vector, Vector]]:
        """Over policies that may depend on time."""
        spend(self.horizon * 10, "stepping to the horizon")
        for first in self.moves[self.start]:
            layer = {first}
            for left in range(self.horizon - 1, 0, -1):
                before, layer, cost = layer, set(), sum(map(self._step_cost, layer))
                afford(cost * left, "stepping to the horizon")  # as if no later step were cheaper
                spend(cost, "stepping to the horizon")
                for now in before:
                    layer.update(self._step(now))
                    within(len(layer), MAX_POLICIES, "the number of policies")
            yield from ((first, vector) for vector in layer)

    @budget()  # its own, so that the work is the same whoever asks
    def first_actions(self, solve: Solver = chains.visits) -> dict[Vector, set[int]]:
        """Each option, with the first actions that some policy takes to get it."""
        for row in itertools.chain(*self.moves):
            reading.common_denominator([self.discount, *(p for _, p in row)])  # prices long numbers
        numbers = defaultdict(list)
        for k, (_, row) in enumerate(self.actions[self.start]):
            numbers[row].append(k)
        found: dict[Vector, set[int]] = defaultdict(set)
        for first, vector in self._final_states() if self.criterion == "final-state" else self._stationary(solve):
            spend(len(first) + len(vector) + 4 * len(numbers[first]), "listing options")
            found[vector].update(numbers[first])
        return dict(found)

    def side(self, vector: Vector, first_actions: set[int]) -> str:
        def selected(listed: frozenset[int]) -> bool:
            if self.compare == "first-action":
                return not listed.isdisjoint(first_actions)
            return bool(vector) and all(s in listed for s, _ in vector)

        in_a = selected(self.A)
        in_b = not in_a if self.B is None else selected(self.B)
        return "both" if in_a and in_b else "A" if in_a else "B" if in_b else "other"


_CRITERIA = {"average": (), "discounted": ("discount",), "final-state": ("horizon",)}


def _read_action(value: object, d: int) -> tuple[str, Vector]:
    name, written = reading.items(value, 2)
    row = read_vector(written, d)
    probabilities = [p for _, p in row]
    require(reading.total(probabilities) == 1 and min(probabilities) > 0, "an action's row is not a distribution")
    return reading.text(name), row


def read_mdp(value: object, d: int) -> Mdp:
    criterion = reading.tag(value, "criterion", _CRITERIA)
    data = reading.record(value, "criterion", *_CRITERIA[criterion], "start", "compare", "A", "B", "actions")
    actions = tuple(tuple(_read_action(a, d) for a in reading.items(row)) for row in reading.items(data["actions"], d))
    require(all(len(dict(row)) == len(row) for row in actions), "two actions of one state have the same name")
    start, compare = reading.index(data["start"], d), reading.choice(data["compare"], ["first-action", "destination"])
    discount, horizon = reading.number(data.get("discount", "0")), reading.natural(data.get("horizon", "1"))
    require(0 <= discount < 1, "the discount must be at least 0 and below 1")

    def listed(indices: object) -> frozenset[int]:
        size = len(actions[start]) if compare == "first-action" else d
        require(reading.items(indices), "A or B is empty")
        return frozenset(reading.index(i, size) for i in reading.items(indices))

    b = None if data["B"] == "rest" else listed(data["B"])
    return Mdp(actions, start, criterion, discount, horizon, compare, listed(data["A"]), b)
