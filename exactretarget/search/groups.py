"""Membership in G, and its elements as the certificate writes them."""

import itertools
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from ..kernel.group import Group, Permutation, permutation, swap
from ..kernel.limits import TooLarge
from ..notation.names import cycles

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
    def _shortest(self) -> dict[frozenset[tuple[int, int]], list[int]] | None:
        if self._sympy.order() > _SHORT_WORDS:
            return None
        words: dict[frozenset[tuple[int, int]], list[int]] = {frozenset(): []}
        queue = [Permutation()]
        for phi in queue:
            for letter, generator in enumerate(self._generators, 1):
                if _key(product := phi.then(generator)) not in words:
                    words[_key(product)] = [*words[_key(phi)], letter]
                    queue.append(product)
        return words

    def __contains__(self, phi: Permutation) -> bool:
        if self.group.full:
            return True
        if self._shortest is not None:
            return _key(phi) in self._shortest
        return set(phi) <= set(self._support) and bool(self._sympy.contains(self._to_sympy(phi)))

    def write(self, phi: Permutation) -> list[Any]:
        if self.group.full:
            return cycles(phi)
        if self._shortest is not None:
            return self._shortest[_key(phi)]
        letters = {}
        for letter, generator in enumerate(self._generators, 1):
            letters[~self._to_sympy(generator)], letters[self._to_sympy(generator)] = -letter, letter
        factors = self._sympy.generator_product(self._to_sympy(phi), original=True)
        if len(factors) > 1_000_000:
            raise TooLarge("the length of a word in the group's generators is past the limit")
        return [letters[factor] for factor in reversed(factors) if not factor.is_Identity]

    def family(self, family: Iterable[Permutation]) -> list[list[Any]]:
        return list(map(self.write, family))

    def listed(self) -> list[Permutation] | None:
        """A small subgroup's elements."""
        return None if self.group.full or not self._shortest else list(map(Permutation, map(sorted, self._shortest)))

    @cached_property
    def swaps(self) -> list[Permutation]:
        """The transpositions in G, which make the most readable witnesses."""
        pairs = itertools.combinations(range(self.group.d if self.group.d <= _SWAP_OUTCOMES else 0), 2)
        return [phi for phi in itertools.starmap(swap, pairs) if phi in self]
