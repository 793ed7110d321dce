"""Lower bounds for all real θ, region by region, when different orbits need different permutations.

Group elements stand in for an orbit's points. Each point is hit equally often, so ratios and disjointness
are the same. In a region, X⁺ holds each g at which A may win, and Y⁻ each g at which B surely wins.
"""

import itertools
import math
from collections.abc import Sequence

from .. import linear, orbits, reading, splits
from ..finding import Bounds, Finding
from ..group import Point, swap
from ..limits import require, spend
from ..linear import ANY, EQ, GT, Form
from ..problem import Problem
from ..splits import Reach


def cone(problem: Problem, elements: Sequence[Point]) -> dict[Form, int]:
    """θ_i ≥ θ_j wherever G holds the swap of i < j. Every orbit meets this, though maybe outside Θ."""
    region, members = splits.whole_space(problem.space), set(elements)
    for i, j in itertools.combinations(range(problem.d), 2):
        if swap(i, j).action(problem.d)(tuple(range(problem.d))) in members:
            form = linear.difference(i, j)
            region[form] = region.get(form, ANY) & (EQ | GT)
    return region


def chosen(elements: Sequence[Point], bits: int) -> set[Point]:
    spend(len(elements) // 4, "listing a region's elements")
    return set(itertools.compress(elements, map(int, reversed(format(bits, "b")))))


def check_region_counts(problem: Problem, value: object) -> Finding:
    data = reading.record(value, "kind", "n", "proof")
    n = reading.extended(data["n"])
    require(n > 0, "the bound must be positive")
    tree, elements = problem.guarded(problem.rule_tree), problem.group.elements()
    reach = Reach(tree, elements)
    for region, note in splits.leaves(data["proof"], problem.d, cone(problem, elements)):
        leaves = reach(region)
        x, y = leaves["A"].bit_count(), reach.surely_b(leaves).bit_count()
        enough = x == 0 or (n != math.inf and y >= n * x)
        require(note is None and enough, f"a region called done counts {y} for B against {x} for A")
    return Finding(tendency=Bounds(n))


def check_region_packings(problem: Problem, value: object) -> Finding:
    data = reading.record(value, "kind", "n", "families", "proof")
    n = reading.natural(data["n"])
    families = [problem.group.read_family(family, n) for family in reading.items(data["families"])]
    require(families, "there is no family")
    tree, elements = problem.guarded(problem.rule_tree), problem.group.elements()
    reach = Reach(tree, elements)
    for region, note in splits.leaves(data["proof"], problem.d, cone(problem, elements)):
        leaves = reach(region)
        X, Y = chosen(elements, leaves["A"]), chosen(elements, reach.surely_b(leaves))
        orbits.require_retargets(families[reading.index(note, len(families))], X, Y, problem.d)
    return Finding(Bounds(n), one_family=len(families) == 1, permutations=families[0])
