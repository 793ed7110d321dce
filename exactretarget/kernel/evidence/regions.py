"""Lower bounds for all real θ, region by region, when different orbits need different permutations.

Group elements stand in for an orbit's points. Each point is hit equally often, so ratios and disjointness
are the same. In a region, X⁺ holds each g at which A may win, and Y⁻ each g at which B surely wins.
"""

import itertools
import math
from collections.abc import Iterator, Sequence

from .. import linear, orbits, reading, splits
from ..finding import Bounds, Finding
from ..group import Point, swap
from ..limits import require, spend
from ..linear import ANY, EQ, GT, Form
from ..problem import Problem
from ..splits import Reach


def cone(problem: Problem, elements: Sequence[Point]) -> dict[Form, int]:
    """θ_i ≥ θ_j wherever G holds the swap of i < j. Every orbit meets this, though maybe outside Θ."""
    spend(problem.d**3 // 8, "finding the swaps in the group")
    region, members = splits.whole_space(problem.space), set(elements)
    for i, j in itertools.combinations(range(problem.d), 2):
        if swap(i, j).action(problem.d)(tuple(range(problem.d))) in members:
            form = linear.difference(i, j)
            region[form] = region.get(form, ANY) & (EQ | GT)
    return region


def chosen(elements: Sequence[Point], bits: int) -> set[Point]:
    spend(len(elements) // 4, "listing a region's elements")
    return set(itertools.compress(elements, map(int, reversed(format(bits, "b")))))


def _regions(problem: Problem, value: object) -> Iterator[tuple[Sequence[Point], int, int, object]]:
    """For each region that a proof calls done: G, then X⁺ and Y⁻ as bits, then the note."""
    proof = splits.read_proof(value, problem.d)
    elements = problem.group.elements()
    reach = Reach(problem.guarded(problem.rule_tree), elements)
    for leaves, note in splits.leaves(proof, cone(problem, elements), reach):
        yield elements, leaves["A"], reach.surely_b(leaves), note


def check_region_counts(problem: Problem, value: object) -> Finding:
    data = reading.record(value, "kind", "n", "proof")
    n = reading.extended(data["n"])
    require(n > 0, "the bound must be positive")
    for _, may_a, surely_b, note in _regions(problem, data["proof"]):
        x, y = may_a.bit_count(), surely_b.bit_count()
        enough = x == 0 or (n != math.inf and y >= n * x)
        require(note is None and enough, f"a region called done counts {y} for B against {x} for A")
    return Finding(tendency=Bounds(n))


def check_region_packings(problem: Problem, value: object) -> Finding:
    data = reading.record(value, "kind", "n", "families", "proof")
    n = reading.natural(data["n"])
    families = [problem.group.read_family(family, n) for family in reading.items(data["families"])]
    require(families, "there is no family")
    for elements, may_a, surely_b, note in _regions(problem, data["proof"]):
        X, Y = chosen(elements, may_a), chosen(elements, surely_b)
        orbits.require_retargets(families[reading.index(note, len(families))], X, Y, problem.d)
    return Finding(Bounds(n), one_family=len(families) == 1, permutations=families[0])
