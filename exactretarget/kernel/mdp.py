"""An MDP (Appendix D), and the parts into which A and B divide its policies.

Under a free discount, the coefficients of visits and options are terms in it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from .limits import MAX_LISTED, tick, within
from .linear import Condition, Coordinates, Vector
from .numbers import Number, plus, simplest
from .polynomials import OnRange
from .signs import ANY, GT, sign
from .term import Term, Value, inverse

Policy = Mapping[int, Vector]  # each state that it gets to ↦ the successors there; none where the episode ends


def as_vector(masses: Iterable[tuple[int, Any]]) -> Vector:
    found: dict[int, Any] = {}
    for s, mass in masses:
        found[s] = mass = plus(found[s], mass) if s in found else mass
        if isinstance(mass, Term):
            tick(3 * len(mass.terms))
    return tuple(sorted((s, simplest(x) if isinstance(x, Fraction) else x) for s, x in found.items() if x))


def minus(first: Iterable[tuple[int, Number]], second: Vector) -> Vector:
    return as_vector([*first, *((i, -c) for i, c in second)])


def dot(vector: Vector, values: Coordinates) -> Number:
    tick(2 + 3 * len(vector))
    result: Number = 0
    for i, c in vector:
        result = plus(result, c * values[i])
    return result


def reachable(starts: Iterable[int], successors: Callable[[int], Iterable[int]]) -> set[int]:
    found = set(starts)
    queue = list(found)
    while queue:
        fresh = set(successors(queue.pop())) - found
        found |= fresh
        queue += fresh
    return found


class Part(NamedTuple):
    """The policies that start in a state, and make one of these moves there."""

    start: int
    first: tuple[Vector, ...]


class Origin(NamedTuple):
    """All that matters of a policy."""

    start: int
    first: Vector
    visits: Vector


@dataclass(frozen=True)
class Mdp:
    states: tuple[str, ...]
    actions: tuple[tuple[tuple[str, Vector], ...], ...]  # for each state: (name, distribution of successors)
    features: tuple[Vector, ...] | None  # for each state; None if the states are the outcomes
    start: int  # the least of them, if starts are compared
    criterion: str
    discount: Any  # a number, or a free parameter
    discounts: Condition | None  # the range of a free one
    horizon: int
    compare: str
    A: frozenset[int]  # the start's actions by number, or states
    B: frozenset[int] | None  # None is every option that is not in A
    optimal: tuple[tuple[int, int], ...]  # (state, action) that each θ in Θ makes optimal
    _entered: dict[Part, set[int]] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def moves(self) -> list[tuple[Vector, ...]]:
        """Each state's actions, equal ones merged. A state with none has the one move that leads nowhere."""
        return [tuple(dict.fromkeys(row for _, row in actions)) or ((),) for actions in self.actions]

    def part(self, start: int, actions: Iterable[int] | None = None) -> Part:
        if actions is None:
            return Part(start, self.moves[start])
        return Part(start, tuple(dict.fromkeys(self.actions[start][k][1] for k in sorted(actions))))

    @cached_property
    def parts(self) -> dict[str, list[Part]]:
        """Those of C; and, unless destinations are compared, of A, B and "other". "rest" may be less than its part."""
        if self.compare == "start":
            sets = {"A": self.A, "B": self.B or (), "C": {*self.A, *(self.B or ())}, "other": ()}
            return {name: list(map(self.part, sorted(starts))) for name, starts in sets.items()}
        whole = self.part(self.start)
        if self.compare == "destination":
            return {"C": [whole]}
        a = set(self.part(self.start, self.A).first)
        b = set(whole.first) - a if self.B is None else set(self.part(self.start, self.B).first)
        moves = {"A": a, "B": b, "C": set(whole.first), "other": set(whole.first) - a - b}
        return {
            name: [Part(self.start, tuple(filter(rows.__contains__, whole.first)))] * bool(rows)
            for name, rows in moves.items()
        }

    def by_first_move(self, name: str) -> list[Part]:
        return [Part(part.start, (row,)) for part in self.parts[name] for row in part.first]

    def moves_in(self, part: Part, s: int) -> Sequence[Vector]:
        return part.first if s == part.start else self.moves[s]

    def entered(self, part: Part) -> set[int]:
        """The states that its policies can get to in one step or more."""

        def successors(s: int) -> list[int]:
            tick(1 + sum(map(len, self.moves_in(part, s))))
            return [t for row in self.moves_in(part, s) for t, _ in row]

        tick(sum(map(len, part.first)))
        if part not in self._entered:
            self._entered[part] = reachable(successors(part.start), successors)
        return self._entered[part]

    def reach(self, *parts: Part) -> set[int]:
        found = {part.start for part in parts}
        for entered in map(self.entered, parts):
            tick(1 + len(entered) // 16)
            found |= entered
        return found

    @cached_property
    def reachable(self) -> set[int]:
        tick(sum(len(row) for rows in self.moves for row in rows) // 4)
        return reachable(
            (part.start for part in self.parts["C"]), lambda s: (t for row in self.moves[s] for t, _ in row)
        )

    def policies(self, part: Part) -> Iterator[Policy]:
        """The stationary deterministic ones, by trying each move in the least state that has none yet."""
        policy, waiting = dict[int, Vector](), frozenset([part.start])
        stack: list[tuple[int, Iterator[Vector], frozenset[int]]] = []
        while True:
            tick(3 + len(waiting or policy) // 4)
            if waiting:
                within(len(stack) * len(waiting), 4 * MAX_LISTED, "the size of the policies")
                stack.append((min(waiting), iter(self.moves_in(part, min(waiting))), waiting - {min(waiting)}))
            else:
                yield dict(policy)
            while (row := next(stack[-1][1], None)) is None:
                del policy[stack.pop()[0]]
                if not stack:
                    return
            s, _, rest = stack[-1]
            policy[s] = row
            waiting = rest | {t for t, _ in row if t not in policy}

    def feature(self, s: int) -> Vector:
        return ((s, 1),) if self.features is None else self.features[s]

    def outcomes(self, states: Iterable[int]) -> set[int]:
        """Those on which the rewards of these states depend."""
        features = list(map(self.feature, states))
        tick(sum(map(len, features)) // 4)
        return {i for feature in features for i, _ in feature}

    def rewards(self, theta: Coordinates) -> list[Number]:
        tick(len(self.states))
        return (
            [theta[s] for s in range(len(self.states))]
            if self.features is None
            else [dot(x, theta) for x in self.features]
        )

    @cached_property
    def power(self) -> Any:
        """The factor of POWER, which leaves out the visit at step 0; or 0 if that visit counts."""
        return (self.compare, self.criterion) == ("start", "discounted") and (1 - self.discount) * inverse(
            self.discount
        )

    def featured(self, visits: Vector) -> Vector:
        if self.features is None:
            return visits
        tick(sum(3 * len(self.features[s]) for s, _ in visits))
        return as_vector((i, mass * c) for s, mass in visits for i, c in self.features[s])

    def option(self, start: int, visits: Vector) -> Vector:
        if self.power:
            visits = as_vector((s, self.power * mass) for s, mass in minus(visits, ((start, 1),)))
        return self.featured(visits)

    def side(self, origins: Sequence[Origin]) -> str:
        """Of the option that these policies give."""

        def selects(name: str, listed: frozenset[int], origin: Origin) -> bool:
            if self.compare == "destination":
                return bool(origin.visits) and all(s in listed for s, _ in origin.visits)
            return origin.start in listed if self.compare == "start" else origin.first in self.parts[name][0].first

        in_a = any(selects("A", self.A, origin) for origin in origins)
        in_b = not in_a if self.B is None else any(selects("B", self.B, origin) for origin in origins)
        return "both" if in_a and in_b else "A" if in_a else "B" if in_b else "other"

    @cached_property
    def _on_range(self) -> OnRange | None:
        return OnRange(self.discount.terms[0][0], self.discounts) if self.discounts else None

    def signs(self, value: Value) -> int:
        """Those that a coefficient may have."""
        return sign(value) if not isinstance(value, Term) else self._on_range.signs(value) if self._on_range else ANY

    @cached_property
    def b_is_its_parts(self) -> bool:
        """For "rest", each first move on one side must lead to a state that the other side cannot get to."""
        if self.compare == "destination" or self.B is not None:
            return self.compare != "destination"
        if self.criterion != "discounted" or self.features or self.signs(self.discount) != GT or not self.parts["B"]:
            return False
        (a,), (b,) = self.parts["A"], self.parts["B"]
        reaches = ((own, self.reach(other)) for own, other in ((a, b), (b, a)))
        return any(all(any(t not in theirs for t, _ in row) for row in own.first) for own, theirs in reaches)
