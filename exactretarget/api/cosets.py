"""An orbit's stabiliser and double cosets, which are found only when they are asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..errors import BeyondReach
from ..formats.problems import Source
from ..kernel.group import Permutation
from ..kernel.limits import TooLarge
from ..kernel.space import Runs
from ..notation.numbers import exact

if TYPE_CHECKING:
    from ..exports.report.coset_table import CosetTable


class Coset:
    """A double coset HgK: the `size` points h·g·θ, at each of which `winner` is "A", "B" or "tie"."""

    def __init__(self, representative: Callable[[], Permutation], d: int, size: int, winner: str) -> None:
        self._representative, self._d = representative, d
        self.size, self.winner = size, winner

    @cached_property
    def representative(self) -> Any:
        """g, as a sympy `Permutation` of the outcomes' positions."""
        from ..formats.to_sympy import permutation_to_sympy

        return permutation_to_sympy(self._representative(), self._d)

    def __repr__(self) -> str:
        return f"<Coset size={exact(self.size)} winner={self.winner}>"


@dataclass(frozen=True)
class Decomposition:
    source: Source
    runs: Runs

    @cached_property
    def table(self) -> "CosetTable":
        from ..exports.report.coset_table import CosetTable
        from ..search.orbits.counting import OrbitCounter

        try:
            counter = OrbitCounter.prepare(self.source)
            return CosetTable(counter.problem, counter.cosets(self.runs))
        except TooLarge as limit:
            raise BeyondReach(f"{limit}. Try a point with more equal coordinates, or the count alone.") from None

    @cached_property
    def cosets(self) -> list[Coset]:
        return [Coset(c.representative, self.table.problem.d, c.size, c.winner) for c in self.table.found.cosets]

    @cached_property
    def stabiliser(self) -> Any:
        from . import algebra

        return algebra.stabiliser(self.source, self.runs)
