"""Fractional copies: m outcomes against n ≥ m interchangeable others have tendency at least n/m."""

from .. import reading
from ..finding import Bounds, Finding
from ..group import swap
from ..limits import afford, require
from ..options import A, B, C, Cell
from ..problem import Problem
from .copies import moved, moving_cost, multiset, touched


def contested(problem: Problem) -> list[Cell]:
    """The cells that hold the options of A and B."""
    return [cell for cell in problem.cells if any(u.side != "other" for u in cell.units)]


def check_fractional(problem: Problem, value: object) -> Finding:
    written = reading.record(value, "kind", "swaps")["swaps"]
    require(problem.built_in, "the lemma needs a built-in rule")
    require(all(len(o.vector) == 1 for o in problem.options if o.side != "other"), "A or B holds a lottery")
    cells = contested(problem)
    units = [[u for u in cell.units if u.side != "other"] for cell in cells]
    require(all(len(us) == 1 and us[0].side != "both" for us in units), "an outcome is listed twice")
    require(len({us[0]._replace(side="") for us in units}) == 1, "the options of A and B are not all alike")
    m, n = (sum(c.size for c, us in zip(cells, units, strict=True) if us[0].side in s) for s in (A, B))
    require(m <= n, f"A has {m} outcomes, but B only {n}")
    # With the permutations inside each cell, these swaps generate every permutation of the m + n.
    swaps = problem.group.read_family(written, len(cells) - 1)
    everything = multiset(touched(problem, (cell.first for cell in cells)), C)
    afford(len(swaps) * (moving_cost(everything) + problem.space.cost * 20), "permuting options")
    for phi, cell in zip(swaps, cells[1:], strict=True):
        name = f"the swap of outcomes {cells[0].first} and {cell.first}"
        require(phi == swap(cells[0].first, cell.first), f"found another permutation, expected {name}")
        require(moved(phi, everything) == everything, f"{name} changes C")
        require(problem.space.kept_by(phi), f"{name} does not evidently keep the space")
    return Finding(tendency=Bounds(reading.ratio(n, m)))
