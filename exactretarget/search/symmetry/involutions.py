"""Backtracking for involutions that send given vectors onto given vectors."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from typing import NamedTuple

from ...kernel.group import Permutation, permutation
from ...kernel.linear import Vector
from ...kernel.numbers import Number

Weighted = Mapping[tuple[Vector, Hashable], Number]  # (vector, colour) ↦ weight


class Demand(NamedTuple):
    """This vector must land on one of those, which are filed under each (outcome, coefficient)."""

    vector: dict[int, Number]
    weight: Number
    targets: Mapping[tuple[int, Number], list[tuple[dict[int, Number], Number]]]

    def fits(self, phi: Mapping[int, int], i: int, j: int) -> bool:
        """Whether some target agrees with φ so far, given that φ(i) = j."""
        placed = [(phi[k], c) for k, c in self.vector.items() if k in phi]
        return any(
            self.weight <= weight and all(target.get(k) == c for k, c in placed)
            for target, weight in self.targets.get((j, self.vector[i]), ())
        )


def demands(sources: Weighted, targets: Weighted) -> list[Demand]:
    def shape(vector: Vector, colour: Hashable) -> Hashable:
        return tuple(sorted(c for _, c in vector)), colour

    filed: dict[Hashable, dict[tuple[int, Number], list[tuple[dict[int, Number], Number]]]] = defaultdict(dict)
    for (vector, colour), weight in targets.items():
        target = dict(vector), weight
        by_term = filed[shape(vector, colour)]
        for term in vector:
            by_term.setdefault(term, []).append(target)
    return [Demand(dict(v), weight, filed[shape(v, colour)]) for (v, colour), weight in sources.items()]


class Backtracker:
    def __init__(self, moving: Iterable[Demand], steps: int) -> None:
        self.steps = steps  # what is left of the effort, over all calls
        self.by_outcome: dict[int, list[Demand]] = defaultdict(list)
        self.add(moving)
        self.required = sorted(self.by_outcome)

    def add(self, more: Iterable[Demand]) -> None:
        """Demands that leaving their outcomes alone would meet."""
        for demand in more:
            for i in demand.vector:
                self.by_outcome[i].append(demand)

    def _next(self, phi: Mapping[int, int]) -> int | None:
        touched = (k for i in phi if phi[i] != i for demand in self.by_outcome[i] for k in demand.vector)
        return next((i for source in (self.required, touched) for i in source if i not in phi), None)

    def _extensions(self, phi: dict[int, int], i: int, used: Set[int]) -> Iterator[dict[int, int]]:
        demand = self.by_outcome[i][0]
        images = [j for j, c in demand.targets if c == demand.vector[i] and j not in phi]
        for j in sorted(images, key=lambda j: (j != i, j in used, j)):
            self.steps -= 1
            wider = {**phi, i: j, j: i}
            if all(d.fits(wider, k, wider[k]) for k in (i, j) for d in self.by_outcome[k]):
                yield wider

    def search(self, used: Set[int] = frozenset()) -> Iterator[Permutation]:
        """Involutions that move as little as they can, and avoid the outcomes in `used` where they can."""
        stack: list[Iterator[dict[int, int]]] = [iter([{}])]
        while stack and self.steps > 0:
            phi = next(stack[-1], None)
            if phi is None:
                stack.pop()
            elif (i := self._next(phi)) is None:
                yield permutation(phi.items())
            else:
                stack.append(self._extensions(phi, i, used))
