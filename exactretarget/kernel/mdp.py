"""An MDP, and the options that its policies give (Appendix D). A certificate supplies each; an equation checks it."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from .limits import MAX_LISTED, require, tick, weigh, within
from .linear import Vector
from .numbers import Number, simplest

MAX_POLICIES = 20_000
Policy = Mapping[int, Vector]  # each state that it gets to ↦ the successors there; none where the episode ends


def as_vector(masses: Iterable[tuple[int, Number]]) -> Vector:
    found: dict[int, Number] = defaultdict(int)
    for s, mass in masses:
        found[s] += mass
    return tuple(sorted((s, simplest(mass)) for s, mass in found.items() if mass))


def reachable(starts: Iterable[int], successors: Callable[[int], Iterable[int]]) -> set[int]:
    found = set(starts)
    queue = list(found)
    while queue:
        fresh = set(successors(queue.pop())) - found
        found |= fresh
        queue += fresh
    return found


def _step(now: Vector, policy: Policy, factor: Number = 1) -> list[tuple[int, Number]]:
    """factor·now·P, not yet added up."""
    require(all(s in policy for s, _ in now), "an option lies on a state that its policy does not get to")
    tick(sum(4 + 4 * len(policy[s]) for s, _ in now))
    return [(t, factor * mass * p) for s, mass in now for t, p in policy[s]]


def _all_lead_to(policy: Policy, ends: Iterable[int]) -> bool:
    before = defaultdict(list)
    for s, row in policy.items():
        tick(1 + len(row))
        for t, _ in row:
            before[t].append(s)
    return len(reachable(ends, before.__getitem__)) == len(policy)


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
        return reachable([self.start], lambda s: (t for row in self.moves[s] for t, _ in row))

    def policies(self) -> Iterator[Policy]:
        """The stationary deterministic ones, by trying each move in the least state that has none yet."""
        stack: list[tuple[dict[int, Vector], frozenset[int]]] = [({}, frozenset([self.start]))]
        while stack:
            policy, waiting = stack.pop()
            if not waiting:
                yield policy
                continue
            s = min(waiting)
            size = sum(len(policy) + len(waiting) + len(row) for row in self.moves[s])
            within(size + len(stack) * (len(policy) + len(waiting)), 4 * MAX_LISTED, "the size of the policies")
            tick(2 * len(self.moves[s]) + size // 16)
            for row in reversed(self.moves[s]):
                stack.append(({**policy, s: row}, (waiting | {t for t, _ in row if t not in policy}) - {s}))

    def require_option(self, policy: Policy, option: Vector, excess: Vector | None) -> None:
        """That this stationary policy gives the option v. Each equation has one solution (docs/theory.md)."""
        start = (self.start, 1)
        if self.criterion == "discounted":
            require(excess is None, "a discounted option takes no excess")
            require(option == as_vector([start, *_step(option, policy, self.discount)]), "v is not e + γ·v·P")
            return
        require(self.criterion == "average" and option == as_vector(_step(option, policy)), "v is not v·P")
        if excess is not None:
            right = as_vector([*option, *excess, *_step(excess, policy, -1)])
            require(right == (start,), "e is not v + w − w·P, for the excess w")
        elif option:
            whole = sum(mass for _, mass in option) == 1
            require(whole and _all_lead_to(policy, [option[0][0]]), "the policy may end up outside v")
        else:
            require(_all_lead_to(policy, (s for s, row in policy.items() if not row)), "the episode may go on for ever")

    def final_states(self) -> Iterator[tuple[Vector, Vector]]:
        """Each first move, with each distribution at the horizon, over policies that may depend on time."""
        for first in self.moves[self.start]:
            layer = {first}
            for _ in range(self.horizon - 1):
                before, layer = layer, set()
                for now in before:
                    weigh(max((mass.denominator.bit_length() for _, mass in now), default=0) // 2)
                    for rows in itertools.product(*(self.moves[s] for s, _ in now)):
                        tick(10)
                        layer.add(as_vector(_step(now, {s: row for (s, _), row in zip(now, rows, strict=True)})))
                        within(len(layer), MAX_POLICIES, "the number of policies")
            yield from ((first, vector) for vector in layer)

    def first_actions(self, results: Iterable[tuple[Vector, Vector]]) -> dict[Vector, set[int]]:
        """Each option, with the start's actions that can give it. `results` pairs first moves with options."""
        numbers = defaultdict(list)
        for k, (_, row) in enumerate(self.actions[self.start]):
            numbers[row].append(k)
        found: dict[Vector, set[int]] = defaultdict(set)
        for first, option in results:
            tick(len(first) + len(option) + 4 * len(numbers[first]))
            found[option].update(numbers[first])
        return dict(found)

    def stationary(self, given: Sequence[tuple[Vector, Vector | None]]) -> Iterator[tuple[Vector, Vector]]:
        """Each policy's first move and option, from the option and the excess that are given for it."""
        for policy, result in itertools.zip_longest(self.policies(), given):
            require(policy is not None and result is not None, "there must be one entry for each policy")
            self.require_option(policy, *result)
            yield policy[self.start], result[0]

    def side(self, vector: Vector, first_actions: set[int]) -> str:
        def selected(listed: frozenset[int]) -> bool:
            if self.compare == "first-action":
                return not listed.isdisjoint(first_actions)
            return bool(vector) and all(s in listed for s, _ in vector)

        in_a = selected(self.A)
        in_b = not in_a if self.B is None else selected(self.B)
        return "both" if in_a and in_b else "A" if in_a else "B" if in_b else "other"
