"""Counting a huge orbit with no symmetry, by meeting in the middle.

For each way to give half of the values to the first half of the outcomes, a form is a left part plus a right part.
Sorting the right parts makes "where is the sum negative?" a prefix of that order, so one row of bits answers it for
a left arrangement against every right one. The decision tree then runs on whole matrices of bits.
"""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from ...kernel.group import Group, multinomial
from ...kernel.linear import Form
from ...kernel.numbers import Number, common_denominator
from ...kernel.orbits import portions
from ...kernel.tree import Branch, Tree

Portion = tuple[int, ...]  # how many of each value the left half takes
_MAX_HALF = 10_000  # arrangements of one half
_MAX_PORTIONS = 100_000
_MAX_BYTES = 300_000_000


@cache
def _arrangements(counts: tuple[int, ...]) -> Any:
    seed = tuple(k for k, count in enumerate(counts) for _ in range(count))
    return np.array(Group(len(seed)).orbit(seed), dtype=np.intp)


@dataclass(frozen=True)
class Halves:
    tree: Tree
    values: tuple[Number, ...]
    counts: tuple[int, ...]

    @cached_property
    def _forms(self) -> dict[Form, int]:
        return {form: k for k, form in enumerate(dict.fromkeys(node.form for node in self.tree.forks))}

    @cached_property
    def _whole(self) -> tuple[list[int], list[int]]:
        """The values and the forms' constants, over one denominator."""
        scale = common_denominator(self.values)
        return [int(value * scale) for value in self.values], [form.constant * scale for form in self._forms]

    @cached_property
    def dtype(self) -> type:
        """Machine integers only if no value, coefficient or partial sum of any form can leave their range."""
        values, constants = self._whole
        largest = max(1, *map(abs, values))
        sums = (sum(abs(c) for _, c in f.terms) * largest + abs(k) for f, k in zip(self._forms, constants, strict=True))
        return np.int64 if max([largest, *sums]) < 2**63 else object

    def portions(self) -> list[Portion] | None:
        """The independent parts of the count; None if this method does not suit the orbit."""
        d = sum(self.counts)
        if not 2 <= d <= 64 or np.prod([count + 1 for count in self.counts], dtype=object) > 10 * _MAX_PORTIONS:
            return None
        found = portions(self.counts, d // 2)
        widest = max(multinomial(self._rest(portion)) for portion in found)
        memory = widest * (widest // 8 + 8) * (4 * len(self._forms) + len(self.tree.forks) // 4)
        return found if len(found) <= _MAX_PORTIONS and widest <= _MAX_HALF and memory <= _MAX_BYTES else None

    def _rest(self, portion: Portion) -> Portion:
        return tuple(count - taken for count, taken in zip(self.counts, portion, strict=True))

    def _sums(self, portion: Portion, matrix: Any) -> Any:
        """For each form, its part at each arrangement of these values."""
        values: Any = np.array(list(itertools.compress(self._whole[0], portion)), dtype=self.dtype)
        return matrix @ values[_arrangements(tuple(filter(None, portion)))].T

    def _count_one(self, left: Any, right: Any) -> dict[Branch, Any]:
        """The leaves' matrices. A row is a right arrangement, and a bit in it a left one."""
        width = left.shape[1]
        order = np.argsort(left, axis=1)
        prefixes = np.zeros((len(self._forms), width + 1, (width + 63) // 64), dtype=np.uint64)
        cells = np.arange(len(self._forms))[:, None], np.arange(1, width + 1), order >> 6
        prefixes[cells] = np.uint64(1) << (order & 63).astype(np.uint64)
        np.bitwise_or.accumulate(prefixes, axis=1, out=prefixes)

        ordered = np.take_along_axis(left, order, axis=1)

        @cache
        def places(k: int) -> dict[str, Any]:
            """Few sums are zero, so only those are looked for twice."""
            below = ordered[k].searchsorted(wanted := -right[k])
            up_to, tied = below.copy(), np.flatnonzero(ordered[k].take(below, mode="clip") == wanted)
            up_to[tied] = ordered[k].searchsorted(wanted[tied], "right")
            return {"left": below, "right": up_to}

        @cache
        def under(k: int, side: str) -> Any:
            """Where form k is negative ("left"), or at most zero ("right")."""
            return prefixes[k].take(places(k)[side], axis=0)

        reached: dict[Branch, Any] = {self.tree.root: np.tile(prefixes[0, -1], (right.shape[1], 1))}

        def send(bits: Any, branch: Branch) -> None:
            reached[branch] = reached[branch] | bits if branch in reached else bits

        for number in reversed(range(len(self.tree.forks))):
            form, (below, at, above) = self.tree.forks[number]
            here = reached.pop(number)
            for side, branch, following in (("left", below, at), ("right", at, above)):
                if branch != following:  # most nodes tell only two signs apart, and need one search
                    send(taken := here & under(self._forms[form], side), branch)
                    here = here ^ taken
            send(here, above)
        return reached

    def count(self, part: Sequence[Portion]) -> Counter[Branch]:
        found: Counter[Branch] = Counter()
        d = sum(self.counts)
        rows = [[dict(form.terms).get(i, 0) for i in range(d)] for form in self._forms]
        matrix: Any = np.array(rows, dtype=self.dtype).reshape(len(rows), d)
        constants: Any = np.array(self._whole[1], dtype=self.dtype)[:, None]
        for portion in part:
            rest = self._rest(portion)
            if not self.tree.forks:
                found[self.tree.root] += multinomial(portion) * multinomial(rest)
                continue
            left, right = self._sums(portion, matrix[:, : d // 2]), self._sums(rest, matrix[:, d // 2 :])
            for leaf, bits in self._count_one(left + constants, right).items():
                found[leaf] += int(np.bitwise_count(bits).sum())
        return found
