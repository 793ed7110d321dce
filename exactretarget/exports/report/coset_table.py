"""An orbit's count as a table of double cosets."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...kernel.group import Permutation, cycles
from ...kernel.limits import MAX_DIGITS, Refused, metered
from ...kernel.orbits import Count
from ...kernel.problem import Problem
from ...kernel.space import Runs, expand
from ...notation.names import Names
from ...notation.numbers import exact, short
from ...supply.cosets import Coset, Cosets, double_cosets
from ...supply.subgroups import Subgroup
from . import orbit_table
from .words import plural

MAX_ROWS = 24
_DIGITS = 15  # that a person reads
_MOVED = 8  # outcomes of a representative that a person reads
_IN_AN_EXPORT, _PATIENCE = 10_000, 5_000_000


def order(subgroup: Subgroup, digits: int = _DIGITS, times: str = " · ") -> str:
    """In digits, or if there are too many of those, as a product such as 100! · 1000000!."""
    if (found := subgroup.order(digits)) is not None:
        return exact(found)
    factorials = [f"{exact(n)}!" + f"^{k}" * (k > 1) for n, k in sorted(Counter(subgroup.sizes).items())]
    return times.join([exact(subgroup.index)] * (subgroup.index > 1) + factorials)


def amount(number: int) -> str:
    """A long number is cut to its first digits."""
    digits = exact(number)
    return digits if len(digits) <= _DIGITS else f"≈{digits[0]}.{digits[1:4]}e{len(digits) - 1}"


@dataclass(frozen=True)
class CosetTable:
    problem: Problem
    found: Cosets

    @property
    def summary(self) -> str:
        H, K = self.found.symmetries, self.found.stabiliser
        return (
            f"The symmetries H have order {order(H)}, and the stabiliser K of θ has order {order(K)}. "
            f"Inside the space the orbit is {plural(len(self.found.cosets), 'double coset')} HgK, each with one winner."
        )

    @property
    def by_class(self) -> bool:
        """Whether points are too long to show, so that a row says which values each class of outcomes holds."""
        few = 0 < len(self.found.symmetries.classes) <= orbit_table.MAX_COLUMNS // 2
        return few and self.problem.d > orbit_table.MAX_COLUMNS and any(c.deal for c in self.found.cosets)

    @property
    def headings(self) -> list[str]:
        names, middle = Names.of(self.problem), ["g·θ"]
        if self.by_class:
            classes = self.found.symmetries.classes
            listed = ([name for r in members for name in names.stretch(r.start, r.stop)] for members in classes)
            middle = [", ".join(each if len(each) <= 3 else [each[0], "…", each[-1]]) for each in listed]
        return ["g", *middle, "points", "winner"]

    def _row(self, coset: Coset) -> list[str]:
        names, phi, d = Names.of(self.problem), coset.representative(), self.problem.d
        if self.by_class:
            held = (zip(self.found.values, portion, strict=True) for portion in coset.deal)
            middle = [", ".join(f"{short(x)} × {short(k)}" for x, k in pairs if k) for pairs in held]
        elif d <= 100 * orbit_table.MAX_COLUMNS:
            middle = [orbit_table.readable(self.problem, phi.action(d)(expand(self.found.point)))]
        else:
            middle = ["…"]
        return [_abridged(names, phi, 2 if self.by_class else _MOVED), *middle, amount(coset.size), coset.winner]

    @property
    def rows(self) -> list[list[str]]:
        """A long table keeps each side's largest cosets, and adds up its others."""
        cosets = self.found.cosets
        if len(cosets) <= MAX_ROWS:
            return list(map(self._row, cosets))
        rows, blanks = list[list[str]](), [""] * (len(self.headings) - 3)
        for side in ("A", "B", "tie"):
            own = sorted((c for c in cosets if c.winner == side), key=lambda c: -c.size)
            rows += map(self._row, own[: MAX_ROWS // 4])
            if rest := own[MAX_ROWS // 4 :]:
                rows.append([f"{len(rest)} more", *blanks, amount(sum(c.size for c in rest)), side])
        return rows

    def fields(self) -> dict[str, Any]:
        """For JSON: every coset, exactly."""
        token = cache(Names.of(self.problem).token)
        return {
            "stabiliser": order(self.found.stabiliser, MAX_DIGITS, " * "),
            "symmetries": order(self.found.symmetries, MAX_DIGITS, " * "),
            "cosets": [
                {
                    "representative": _written(cycles(c.representative()), token),
                    "size": exact(c.size),
                    "winner": c.winner,
                }
                for c in self.found.cosets
            ],
        }


def _written(found: Sequence[Sequence[int]], token: Callable[[int], str]) -> str:
    return f"({')('.join([' '.join(map(token, cycle)) for cycle in found])})"


def _abridged(names: Names, phi: Permutation, most: int) -> str:
    if len(phi) <= most or names.d <= orbit_table.MAX_COLUMNS:
        return names.permutation(phi)
    first = cycles(phi)[0]
    return f"({' '.join(map(names.token, first[:3]))}{' …' * (len(first) > 3)})… moves {len(phi)}"


def build(problem: Problem, runs: Runs, count: Count) -> CosetTable | None:
    """For an export. None if it takes long to find, or the certificate says too little about the rule."""
    with metered(_PATIENCE), suppress(Refused):
        found = double_cosets(problem, runs, most=_IN_AN_EXPORT)
        return CosetTable(problem, found) if found.count == count else None
    return None
