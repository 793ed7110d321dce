"""Sorting unknowns with no fork. The k-th greatest is the greatest sum of k of them, less the greatest sum of k − 1."""

import itertools
from collections.abc import Iterable
from typing import Any

from ..kernel.term import Value, combination, maximum
from .extremes import has_unknown
from .real import Real, arithmetic, exact, made

_SIZES = range(4, 9)  # fewer have few orders, and more have too many subsets


def ordered(values: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    items, sizes = list(values), arithmetic.get().sorted_sizes
    if key is not None or sizes is None or len(items) not in _SIZES or not has_unknown(items):
        return sorted(items, key=key, reverse=reverse)
    numbers = [x for x in map(exact, items) if isinstance(x, Real)]
    if len(numbers) < len(items):
        return sorted(items, reverse=reverse)

    sizes.add(len(items))

    def top(k: int) -> Value:
        return maximum(combination((1, x.value) for x in some) for some in itertools.combinations(numbers, k))

    falling = [made(more - fewer, *numbers) for fewer, more in itertools.pairwise(map(top, range(len(items) + 1)))]
    return falling if reverse else falling[::-1]
