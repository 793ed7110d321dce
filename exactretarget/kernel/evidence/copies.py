"""The copies lemma (A.7, B.9, A.13): B holds n copies of A, so the rule is n-retargetable."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from .. import reading
from ..finding import Bounds, Finding
from ..group import Permutation, permutation
from ..limits import MAX_LISTED, afford, require, spend, within
from ..linear import Vector
from ..options import A, B, C, Option
from ..problem import Problem
from ..reading import Number

Multiset = Mapping[tuple[Vector, Number], Number]  # (vector, mark) ↦ weight; names play no part


def multiset(options: Iterable[Option], sides: Sequence[str]) -> Multiset:
    found: dict[tuple[Vector, Number], Number] = defaultdict(int)
    for o in options:
        if o.side in sides and o.weight:
            found[o.vector, o.mark] += o.weight
    return dict(found)


def moving_cost(vectors: Multiset) -> int:
    return 3 + sum(1 + len(vector) for vector, _ in vectors)


def moved(phi: Permutation, vectors: Multiset) -> Multiset:
    spend(moving_cost(vectors), "permuting options")
    return {(tuple(sorted((phi(i), c) for i, c in v)), mark): w for (v, mark), w in vectors.items()}


def inside(part: Multiset, whole: Multiset) -> bool:
    return all(weight <= whole.get(key, 0) for key, weight in part.items())


def touched(problem: Problem, outcomes: Iterable[int]) -> list[Option]:
    """Every named option, and the plain options of these outcomes and of those that a named one repeats.

    A permutation of these outcomes fixes each remaining option, and no listed option equals one.
    """
    found = [o for o in problem.options if o.name is not None]
    wanted = sorted({*outcomes, *(o.start for o in found if len(o.vector) == 1)})
    spend(len(problem.options) + 5 * len(wanted), "listing options")
    for o in problem.options:
        if o.name is None:
            low, high = bisect_left(wanted, o.start), bisect_left(wanted, o.start + o.span)
            found += map(o.member, wanted[low:high])
    return found


def by_cell(problem: Problem) -> list[Option]:
    """The options, with the first outcome of each cell standing for the whole cell."""
    spend(sum(10 + 20 * len(cell.units) for cell in problem.cells), "listing options")
    firsts = {cell.first for cell in problem.cells}
    units = [
        Option(None, ((cell.first, u.coefficient),), u.side, u.weight, u.mark)
        for cell in problem.cells
        for u in cell.units
    ]
    # The term at −1 keeps a lottery that lies in one cell apart from that cell's units.
    return units + [
        Option(o.name, ((-1, 1), *((i, c) for i, c in o.vector if i in firsts)), o.side, o.weight, o.mark)
        for o in problem.options
        if len(o.vector) != 1
    ]


def kept_sides(problem: Problem) -> Sequence[str]:
    """The options that the involutions must map onto themselves, unless they all do so with the whole of C."""
    return C if problem.space.kind == "distribution" else problem.built_in.keeps


def _require_copies(problem: Problem, options: Sequence[Option], family: Sequence[Permutation]) -> bool:
    """The lemma's hypotheses on the options. Returns whether the involutions also keep all of C."""
    require(problem.built_in, "the lemma needs a built-in rule")
    a, b, c, kept = (multiset(options, sides) for sides in (A, B, C, kept_sides(problem)))
    afford(len(family) * (len(family) * moving_cost(a) + problem.space.cost * 20), "comparing copies")
    within(len(family) * moving_cost(a), 4 * MAX_LISTED, "the size of the copies")
    copies = [moved(phi, a) for phi in family]
    keeps_c = all(moved(phi, c) == c for phi in family)
    for i, phi in enumerate(family):
        name = f"permutation {i + 1}"
        require(phi == phi.inverse(), f"{name} is not an involution")
        require(inside(copies[i], b), f"{name} does not send A into B")
        require(keeps_c or moved(phi, kept) == kept, f"{name} changes options that this rule needs kept")
        require(problem.space.kept_by(phi), f"{name} does not evidently keep the space")
        for j, copy in enumerate(copies):
            require(i == j or moved(phi, copy) == copy, f"{name} moves copy {j + 1}")
    return keeps_c


def check_copies(problem: Problem, value: object) -> Finding:
    family = problem.group.read_family(reading.record(value, "kind", "involutions")["involutions"])
    options = touched(problem, (i for phi in family for i in phi))
    only_a = [sum(o.span for o in some if o.side == "A" and o.weight) for some in (options, problem.options)]
    require(only_a[0] == only_a[1], "an outcome of A that B lacks is never moved")
    keeps_c = _require_copies(problem, options, family)
    return Finding(Bounds(len(family)), one_family=True, distributions=keeps_c, permutations=family)


def check_block_copies(problem: Problem, value: object) -> Finding:
    """For each pair of cells (a, b), φ_i swaps all of a with the i-th stretch of as many outcomes in b."""
    data = reading.record(value, "kind", "n", "pairs")
    require(problem.symmetric, "cells are interchangeable only for a built-in rule under all of S_d")
    n, cells = reading.natural(data["n"]), {cell.first: cell for cell in problem.cells}
    pairs = [[reading.index(i, problem.d) for i in reading.items(p, 2)] for p in reading.items(data["pairs"])]
    named = [i for pair in pairs for i in pair]
    require(named and len(set(named)) == len(named), "the pairs must be some cells, each named once")
    require(all(i in cells for i in named), "a cell is named by its first outcome")
    matched = tuple((cells[i], cells[j]) for i, j in pairs)
    for a, b in matched:
        require(n * a.size <= b.size, f"a cell of {b.size} outcomes has no room for {n} times {a.size}")
        require(a.coefficients == b.coefficients, "a lottery or constraint tells two paired cells apart")
        # Then copy j has no unit on the cell a or on stretch i, so φ_i fixes it.
        require(not any(u.side in A for u in b.units), "a cell that receives copies has an option of A")
    phi = permutation(pair for i, j in pairs for pair in ((i, j), (j, i)))
    keeps_c = _require_copies(problem, by_cell(problem), [phi])
    return Finding(Bounds(n), one_family=True, distributions=keeps_c, pairs=matched)


def check_subset(problem: Problem, value: object) -> Finding:
    """A ⊆ B, so A never wins: the identity gives any number of copies."""
    reading.record(value, "kind")
    keeps_c = _require_copies(problem, by_cell(problem), [Permutation()])
    return Finding(Bounds(math.inf), one_family=True, distributions=keeps_c)
