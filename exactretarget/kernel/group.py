"""Permutations of the outcomes, and their action (φ·θ)[φ(i)] = θ[i]."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from . import reading
from .limits import MAX_COORDINATES, MAX_DIGITS, MAX_LISTED, afford, require, spend, within
from .reading import Number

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


def permutation(pairs: Iterable[tuple[int, int]]) -> Permutation:
    return Permutation((i, j) for i, j in pairs if i != j)


def swap(i: int, j: int) -> Permutation:
    return permutation([(i, j), (j, i)])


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


def lookup_cost(counts: Mapping[Number, int], among: int) -> int:
    """The work of permuting a point that has these values, and finding it among so many of its arrangements."""
    alike = defaultdict(list)
    for value, count in counts.items():
        alike[hash(value)].append(count)
    # Values such as −1 and −2 hash alike, so a set has to compare all their arrangements one by one.
    clashes = 1
    for total, *others in alike.values():
        for count in others:
            clashes = min(among, clashes * math.comb(total + count, min(total, count, 32)))
            total += count
    fractions = sum(count for value, count in counts.items() if value.denominator > 1)
    return (1 + sum(counts.values()) // 8 + fractions // 4) * (1 + clashes // 8)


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

    def read_element(self, value: object) -> Permutation:
        """Cycles in S_d. In a subgroup, a word in the generators, so that membership needs no test."""
        if self.listed is None:
            return read_cycles(value, self.d)
        result = Permutation()
        for letter in reading.items(value):
            if type(letter) is not int or not 0 < abs(letter) <= len(self.listed):
                reading.unexpected(letter, f"a generator's number from 1 to {len(self.listed)}, or minus it")
            generator = self.listed[abs(letter) - 1]
            spend(1 + len(result) + len(generator), "multiplying out a word")
            result = result.then(generator if letter > 0 else generator.inverse())
        return result

    def read_family(self, value: object, n: int | None = None) -> tuple[Permutation, ...]:
        family = tuple(map(self.read_element, reading.items(value, n)))
        require(family, "a family needs at least one permutation")
        return family

    def orbit(self, point: Point) -> list[Point]:
        counts = Counter(point)
        if self.full:
            size = multinomial(counts.values())
            within(size, min(MAX_LISTED, MAX_COORDINATES // self.d), "the size of an orbit to list")
            afford(size * 3 * lookup_cost(counts, size), "listing an orbit")
        # Small integers stand in for the values, so that an orbit is found too large just as soon whatever they are.
        values, numbers = list(counts), {value: k for k, value in enumerate(counts)}
        found: list[Any] = self._walk(tuple(numbers[value] for value in point))
        spend(len(found) * 3 * lookup_cost(counts, len(found)), "listing an orbit")
        for k, p in enumerate(found):
            found[k] = tuple([values[i] for i in p])
        return found

    def _walk(self, start: tuple[int, ...]) -> list[tuple[int, ...]]:
        generators = self.generators()
        within(len(generators) * self.d, 4 * MAX_LISTED, "the size of the generators")
        spend(10 + (1 + len(generators)) * (2 + self.d // 2), "listing an orbit")
        actions: list[Any] = [generator.action(self.d) for generator in generators]
        found, seen, done, each = [start], {start}, 0, 1 + len(actions) * (1 + self.d // 8)
        while done < len(found):
            afford((len(found) - done) * each, "listing an orbit")
            batch = found[done : done + 1 + 20_000 // each]
            spend(len(batch) * each, "listing an orbit")
            for image in (act(known) for known in batch for act in actions):
                if image not in seen:
                    seen.add(image)
                    found.append(image)
            within(len(found), min(MAX_LISTED, MAX_COORDINATES // self.d), "the size of an orbit to list")
            done += len(batch)
        return found

    def elements(self) -> list[tuple[int, ...]]:
        """Each g in G, as the tuple p with (g·θ)[i] = θ[p[i]]. Then φ·p stands for φ∘g."""
        within(self.d, MAX_LISTED, "the number of outcomes")
        if self.full:
            within(math.factorial(min(self.d, 32)), MAX_LISTED, "the size of an orbit to list")
        return self._walk(tuple(range(self.d)))


def read_cycles(value: object, d: int) -> Permutation:
    result = Permutation()
    for written in reading.items(value):
        cycle = [reading.index(i, d) for i in reading.items(written)]
        require(len(cycle) > 1, "a cycle needs at least two outcomes")
        for i, j in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            require(i not in result, f"outcome {i} appears twice in one permutation")
            result[i] = j
    return result


def read_group(value: object, d: int) -> Group:
    if value is None:
        return Group(d)
    within(d, MAX_LISTED, "the number of outcomes under a subgroup")
    return Group(d, tuple(read_cycles(cycles, d) for cycles in reading.items(value)))
