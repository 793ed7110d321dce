"""What the permutations ψ = φ_i⁻¹φ_j of a family, with φ_0 the identity and i ≠ j, do to vectors."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..group import Permutation, permutation
from ..limits import tick
from ..linear import Vector


def images(family: Sequence[Permutation], vectors: Iterable[Vector]) -> set[Vector]:
    """ψ·x for each x, and each ψ = φ_i⁻¹φ_j with i ≠ j. Only a φ that touches a vector is applied to it."""
    forwards = [Permutation(), *family]
    backwards = [phi.inverse() for phi in forwards]
    touching = defaultdict(set)
    tick(sum(2 + len(phi) for phi in family))
    for i, phi in enumerate(forwards):
        for outcome in phi:
            touching[outcome].add(i)

    def moves(vector: Vector, permutations: Sequence[Permutation]) -> dict[Vector, set[int]]:
        """Each image, with the permutations that give it. Two of those that leave it alone say enough."""
        movers = set[int]().union(*(touching[outcome] for outcome, _ in vector))
        tick((2 + len(movers)) * (3 + len(vector)))
        found: dict[Vector, set[int]] = defaultdict(set)
        for i in [*movers, *itertools.islice((i for i in range(len(forwards)) if i not in movers), 2)]:
            found[permutations[i].moved(vector)].add(i)
        return found

    halfway: dict[Vector, set[int]] = defaultdict(set)
    for vector in vectors:
        for image, by in moves(vector, forwards).items():
            halfway[image] |= by
    return {image for y, js in halfway.items() for image, by in moves(y, backwards).items() if len(js | by) > 1}


def restrictions(family: Sequence[Permutation], outcomes: Iterable[int]) -> Iterator[Permutation]:
    """Each different way in which a ψ moves these outcomes. A result may be applied to them alone."""
    listed = sorted(outcomes)
    for image in images(family, [tuple((i, k + 1) for k, i in enumerate(listed))]):
        yield permutation((listed[int(label) - 1], j) for j, label in image)
