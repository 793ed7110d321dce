"""Fractional copies: m outcomes against n ≥ m interchangeable others have tendency at least n/m."""

from dataclasses import dataclass

from ..group import Permutation, swap
from ..limits import require, tick
from ..options import A, B, C, Cell, multiset, sample
from ..problem import Problem
from ..rules import Bandit
from ..shape import GROWTH, RISES
from ..signs import among
from ..sizes import Ratio
from .fact import Bounds, Evidence, Fact


def contested(problem: Problem) -> list[Cell]:
    """The cells that hold the options of A and B."""
    return [cell for cell in problem.cells if any(u.side != "other" for u in cell.units)]


def _grows_with_its_set(problem: Problem) -> bool:
    """Whether one f scores every set of options, and grows with it."""
    rule = problem.by_utility
    if isinstance(rule, Bandit):
        return True
    alike = rule.first == rule.second and rule.first.sets <= {"X", "C"}
    return alike and among(problem.shape.change(rule.first, rule.first, GROWTH), RISES)


@dataclass(frozen=True)
class Fractional(Evidence):
    swaps: tuple[Permutation, ...]
    kind = "fractional"
    every_size = True

    def check(self, problem: Problem) -> Fact:
        require(_grows_with_its_set(problem), "the rule is not shown to grow with its set")
        require(all(len(o.vector) == 1 for o in problem.options if o.side != "other"), "A or B holds a lottery")
        cells = contested(problem)
        units = [[u for u in cell.units if u.side != "other"] for cell in cells]
        require(all(len(us) == 1 and us[0].side != "both" for us in units), "an outcome is listed twice")
        require(len({us[0]._replace(side="") for us in units}) == 1, "the options of A and B are not all alike")
        m, n = (problem.size(c for c, us in zip(cells, units, strict=True) if us[0].side in s) for s in (A, B))
        require(problem.never_negative(n - m), "A may have more outcomes than B")
        # With the permutations inside each cell, these swaps generate every permutation of the m + n.
        expected = tuple(swap(cells[0].first, cell.first) for cell in cells[1:])
        require(self.swaps == expected, "the swaps must join the first cell to each other one")
        everything = multiset(sample(problem.options, {cell.first for cell in cells}), C)
        for number, phi in enumerate(self.swaps, 1):
            tick(sum(3 + len(vector) for vector, _ in everything))
            moved = {(phi.moved(vector), mark): weight for (vector, mark), weight in everything.items()}
            require(moved == everything, f"swap {number} changes C")
            require(problem.by_utility.outcomes.isdisjoint(phi), f"swap {number} moves an outcome that the rule names")
            require(problem.space.kept_by(phi), f"swap {number} does not evidently keep the space")
        growing = Ratio(n, m)
        least = problem.sizes.least(growing) if problem.sizes else growing.at(problem.d, ())
        return Fact(tendency=Bounds(least), growing=growing)
