"""Membership in G, and its elements as the certificate writes them."""

import itertools
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from ...kernel.group import Element, Group, Permutation, permutation, swap
from ...kernel.limits import TooLarge

_SHORT_WORDS = 20_000  # up to this order, a breadth-first walk finds each element's shortest word
_SWAP_OUTCOMES = 60


def _key(phi: Permutation) -> frozenset[tuple[int, int]]:
    return frozenset(phi.items())


def from_element(p: Iterable[int]) -> Permutation:
    """φ from the kernel's tuple, in which (φ·θ)[i] = θ[p[i]]."""
    return permutation((j, i) for i, j in enumerate(p))


class Words:
    def __init__(self, group: Group) -> None:
        self.group = group
        self._generators = group.listed or ()
        self._support = {i: k for k, i in enumerate(sorted({i for g in self._generators for i in g}))}

    def _to_sympy(self, phi: Permutation) -> Any:
        from sympy.combinatorics import Permutation as SympyPermutation

        return SympyPermutation([self._support[phi(i)] for i in self._support] or [0])

    @cached_property
    def _sympy(self) -> Any:
        from sympy.combinatorics import PermutationGroup

        return PermutationGroup([self._to_sympy(g) for g in (*self._generators, Permutation())])

    @cached_property
    def order(self) -> int:
        """Of a subgroup."""
        return int(self._sympy.order())

    @cached_property
    def _short(self) -> dict[frozenset[tuple[int, int]], list[int]]:
        """Short words for all of a small group. For a large one, for the conjugates of the generators."""
        small, letters = self.order <= _SHORT_WORDS, list(enumerate(self._generators, 1))
        queue = [Permutation(), *self._generators]
        words = {_key(phi): [letter] if letter else [] for letter, phi in reversed(list(enumerate(queue)))}
        for phi in queue:
            for letter, g in letters if len(words) < _SHORT_WORDS else ():
                found = phi.then(g) if small else g.inverse().then(phi).then(g)
                if _key(found) not in words:
                    words[_key(found)] = [*[-letter] * (not small), *words[_key(phi)], letter]
                    queue.append(found)
        return words

    def __contains__(self, phi: Permutation) -> bool:
        if self.group.full:
            return True
        if self.order <= _SHORT_WORDS:
            return _key(phi) in self._short
        return set(phi) <= set(self._support) and bool(self._sympy.contains(self._to_sympy(phi)))

    def element(self, phi: Permutation) -> Permutation:
        """In a subgroup, with its word."""
        if self.group.full:
            return phi
        if _key(phi) in self._short:
            return Element(phi, tuple(self._short[_key(phi)]))
        letters = {}
        for letter, generator in enumerate(self._generators, 1):
            letters[~self._to_sympy(generator)], letters[self._to_sympy(generator)] = -letter, letter
        factors = self._sympy.generator_product(self._to_sympy(phi), original=True)
        if len(factors) > 1_000_000:
            raise TooLarge("the length of a word in the group's generators is past the limit")
        return Element(phi, tuple(letters[factor] for factor in reversed(factors) if not factor.is_Identity))

    def family(self, family: Iterable[Permutation]) -> tuple[Permutation, ...]:
        return tuple(map(self.element, family))

    def listed(self) -> list[Permutation] | None:
        """A small subgroup's elements."""
        if self.group.full or self.order > _SHORT_WORDS:
            return None
        return [Permutation(sorted(pairs)) for pairs in self._short]

    @cached_property
    def swaps(self) -> list[Permutation]:
        """The transpositions in G, which make the most readable witnesses."""
        pairs = itertools.combinations(range(self.group.d if self.group.d <= _SWAP_OUTCOMES else 0), 2)
        return [phi for phi in itertools.starmap(swap, pairs) if phi in self]
