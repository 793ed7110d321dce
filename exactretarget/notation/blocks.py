"""The involutions that block copies stand for."""

from collections.abc import Iterator, Sequence
from itertools import chain

from ..kernel.group import Permutation
from ..kernel.options import Cell


def block_swaps(pairs: Sequence[tuple[Cell, Cell]], n: int) -> Iterator[Permutation]:
    partners = [chain(*b.ranges) for _, b in pairs]
    for _ in range(n):
        phi = Permutation()
        for (a, _b), unused in zip(pairs, partners, strict=True):
            for i in chain(*a.ranges):
                j = next(unused)
                phi[i], phi[j] = j, i
        yield phi
