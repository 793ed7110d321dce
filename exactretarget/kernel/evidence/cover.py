"""A lower bound that is shown piece by piece: on each orbit of a finite Θ, or on each region of R^d.

With families it bounds the degree, and without them the tendency. In a region, group elements stand in for an orbit's
points: X holds each g at which A may win, and Y each g at which B surely does.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from .. import orbits
from ..group import Group, Permutation, Point, swap
from ..limits import require, tick
from ..linear import Form, difference
from ..numbers import Extended
from ..problem import Problem
from ..proof import Proof, done_regions
from ..reach import Reach, ReachByCorners
from ..region import whole_space
from ..signs import ANY, EQ, GT
from ..tree import Cases
from .fact import Bounds, Evidence, Fact
from .family import require_alike


@dataclass(frozen=True)
class Orbits:
    """An orbit on which A wins at a listed point uses that point's family. Every other orbit uses the first."""

    uses: tuple[tuple[Point, int], ...] = ()


@dataclass(frozen=True)
class Regions:
    """The note of a region that is done is the number of its family."""

    tree: Cases | None
    proof: Proof
    labels: tuple[int, ...] | None = None  # swapping an outcome with its label changes neither Θ nor the winner
    subgroup: tuple[Permutation, ...] | None = None  # its generators. Each orbit is a union of its orbits.
    corners: bool = False  # whether the signs in a region are read off its corners


def representatives(group: Group, labels: Sequence[int] | None) -> list[tuple[int, ...]]:
    """All of the group; or one element for each way to deal θ's coordinates among the labels."""
    if labels is None:
        return group.elements()
    require(group.full, "labels need all of S_d")
    outcomes, found = range(group.d), []
    places = {i: k for k, i in enumerate(sorted(outcomes, key=labels.__getitem__))}
    for dealt in group.orbit(tuple(labels)):
        coordinates = sorted(outcomes, key=dealt.__getitem__)
        found.append(tuple([coordinates[places[i]] for i in outcomes]))
    return found


def counted_group(problem: Problem, subgroup: tuple[Permutation, ...] | None) -> Group:
    return problem.group if subgroup is None else Group(problem.d, subgroup)


def cone(problem: Problem, group: Group, elements: Sequence[Point]) -> dict[Form, int]:
    """θ_i ≥ θ_j wherever the group holds the swap of i < j. Every orbit meets this, though maybe outside Θ."""
    tick(problem.d**3 // 8)
    region, members = whole_space(problem.space), set(elements)
    for i, j in itertools.combinations(range(problem.d), 2):
        if group.full or swap(i, j).action(problem.d)(tuple(range(problem.d))) in members:
            region[difference(i, j)] = region.get(difference(i, j), ANY) & (EQ | GT)
    return region


def chosen(elements: Sequence[Point], bits: int) -> set[Point]:
    tick(len(elements) // 4)
    return set(itertools.compress(elements, map(int, reversed(format(bits, "b")))))


@dataclass(frozen=True)
class Cover(Evidence):
    n: Extended
    families: tuple[tuple[Permutation, ...], ...]
    pieces: Orbits | Regions
    kind = "cover"

    def check(self, problem: Problem) -> Fact:
        require(self.n >= 0 and all(len(family) == self.n for family in self.families), "n is not the families' size")
        if isinstance(self.pieces, Orbits):
            self._on_orbits(problem, dict(self.pieces.uses))
        else:
            self._on_regions(problem, self.pieces)
        if self.families:
            return Fact(degree=Bounds(self.n), one_family=len(self.families) == 1)
        return Fact(tendency=Bounds(self.n))

    def _family(self, number: int | None) -> Sequence[Permutation]:
        require(number is not None and number < len(self.families), "a piece names no family")
        return self.families[number or 0]

    def _require_ratio(self, for_b: int, for_a: int) -> None:
        enough = for_a == 0 or (self.n != math.inf and for_b >= self.n * for_a)
        require(enough, "a piece has too few points for B")

    def _on_orbits(self, problem: Problem, uses: dict[Point, int]) -> None:
        require(all(number < len(self.families) for number in uses.values()), "a point names no family")
        for point in problem.space.representatives():
            if self.families:
                X, Y = orbits.sides(problem, point)
                family = self._family(min((uses[p] for p in X if p in uses), default=0))
                orbits.require_retargets(family, X, Y, problem.d)
            else:
                self._require_ratio(*orbits.count(problem, tuple((x, 1) for x in point))[:2])

    def _on_regions(self, problem: Problem, regions: Regions) -> None:
        whole = regions.labels is None and regions.subgroup is None
        require(whole or not self.families, "families need every element of G")
        group = counted_group(problem, regions.subgroup)
        tree, elements = problem.tree(regions.tree), representatives(group, regions.labels)
        require_alike(problem, regions.tree, regions.labels)
        reach = ReachByCorners(tree, elements, problem.width) if regions.corners else Reach(tree, elements)
        for region, note in done_regions(regions.proof, cone(problem, group, elements)):
            leaves = reach(region)
            X, Y = leaves["A"], reach.surely_b(leaves)
            if self.families:
                orbits.require_retargets(self._family(note), chosen(elements, X), chosen(elements, Y), problem.d)
            else:
                require(note is None, "a piece names a family, and there is none")
                self._require_ratio(Y.bit_count(), X.bit_count())
