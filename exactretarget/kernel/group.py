"""Permutations of the outcomes, and their action (φ·θ)[φ(i)] = θ[i]."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from .limits import MAX_COORDINATES, MAX_DIGITS, MAX_LISTED, tick, within
from .linear import Vector
from .numbers import Number

Point = tuple[Number, ...]


class Permutation(dict[int, int]):
    """i ↦ φ(i). Only moved outcomes are stored, so that d may be astronomically large."""

    def __call__(self, i: int) -> int:
        return self.get(i, i)

    def then(self, second: "Permutation") -> "Permutation":
        return permutation((i, second(self(i))) for i in (*self, *second))

    def inverse(self) -> "Permutation":
        return Permutation({j: i for i, j in self.items()})

    def action(self, d: int) -> Callable[[Point], Point]:
        """θ ↦ φ·θ."""
        return itemgetter(*map(self.inverse(), range(d))) if self else tuple

    def moved(self, vector: Vector) -> Vector:
        return tuple(sorted([(self.get(i, i), coefficient) for i, coefficient in vector]))


class Element(Permutation):
    """A member of a subgroup, with its word: k for the k-th generator, and −k for its inverse."""

    def __init__(self, images: Mapping[int, int], word: tuple[int, ...]) -> None:
        super().__init__(images)
        self.word = word


def permutation(pairs: Iterable[tuple[int, int]]) -> Permutation:
    return Permutation((i, j) for i, j in pairs if i != j)


def swap(i: int, j: int) -> Permutation:
    return permutation([(i, j), (j, i)])


def cycles(phi: Permutation) -> list[list[int]]:
    found, left = [], dict(phi)
    for start in sorted(phi):
        if start in left:
            cycle = [start]
            while (following := left.pop(cycle[-1])) != start:
                cycle.append(following)
            found.append(cycle)
    return found


def multinomial(counts: Iterable[int]) -> int:
    """The number of distinct arrangements of a multiset with these counts."""
    *smaller, total = sorted(counts)
    result = 1
    for count in smaller:
        total += count
        # C(total, count) ≥ (total/count)^count, which is tested before anything long is computed.
        least_bits = count * ((total // max(count, 1)).bit_length() - 1)
        within((result.bit_length() + least_bits) // 4, MAX_DIGITS, "the number of digits in a count")
        result *= math.comb(total, count)
    return result


def lookup_cost(point: Point, among: int) -> int:
    """The work of finding an arrangement of these values in a set of so many.

    Values such as −1 and −2 hash alike, and a set has to compare their arrangements one by one.
    """
    counts, hashes = Counter(point), Counter(map(hash, point))
    clashes = multinomial(counts.values()) // multinomial(hashes.values()) if len(hashes) < len(counts) else 1
    return (1 + len(point) // 8) * (1 + min(clashes, among) // 8)


@dataclass(frozen=True)
class Group:
    d: int
    listed: tuple[Permutation, ...] | None = None  # the generators; None is all of S_d

    @property
    def full(self) -> bool:
        return self.listed is None

    def generators(self) -> Sequence[Permutation]:
        if self.listed is not None:
            return self.listed
        within(self.d, MAX_LISTED, "the number of outcomes")
        return [swap(0, 1 % self.d), permutation((i, (i + 1) % self.d) for i in range(self.d))]

    def orbit(self, point: Point) -> list[Point]:
        counts = Counter(point)
        if self.full:
            within(multinomial(counts.values()), self._most, "the size of an orbit to list")
        # Small integers stand in for the values, since they hash and compare far faster.
        values, numbers = list(counts), {value: k for k, value in enumerate(counts)}
        found: list[Any] = self._walk(tuple(numbers[value] for value in point))
        tick(len(found) * lookup_cost(point, len(found)))
        for k, p in enumerate(found):
            found[k] = tuple([values[i] for i in p])
        return found

    @property
    def _most(self) -> int:
        return min(MAX_LISTED, MAX_COORDINATES // self.d)

    def _walk(self, start: tuple[int, ...]) -> list[tuple[int, ...]]:
        generators = self.generators()
        within(len(generators) * self.d, 4 * MAX_LISTED, "the size of the generators")
        actions: list[Any] = [generator.action(self.d) for generator in generators]
        found, seen, most, cost = [start], {start}, self._most, 1 + len(actions) * (1 + self.d // 8)
        tick(10 + 4 * cost)
        for known in found:
            tick(cost)
            for act in actions:
                if (image := act(known)) not in seen:
                    seen.add(image)
                    found.append(image)
            within(len(found), most, "the size of an orbit to list")
        return found

    def elements(self) -> list[tuple[int, ...]]:
        """Each g in G, as the tuple p with (g·θ)[i] = θ[p[i]]. Then φ·p stands for φ∘g."""
        within(self.d, MAX_LISTED, "the number of outcomes")
        if self.full:
            within(math.factorial(min(self.d, 32)), MAX_LISTED, "the size of an orbit to list")
        return self._walk(tuple(range(self.d)))
