"""Which evidence supports each bound of a checked certificate."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...kernel.check import Checked, decide
from ...kernel.evidence.bellman import Bellman
from ...kernel.evidence.cover import Cover, Orbits, Regions
from ...kernel.evidence.domination import Blocks, Domination
from ...kernel.evidence.fact import Evidence, Fact
from ...kernel.evidence.family import Family
from ...kernel.evidence.orbit import Orbit
from ...kernel.group import Permutation, Point, permutation
from ...kernel.numbers import Extended
from ...kernel.options import Cell
from ...kernel.problem import Problem
from ...kernel.sizes import Ratio
from ...notation.blocks import block_swaps
from ...notation.names import Names

Bounding = Orbit | Bellman


class Support(NamedTuple):
    evidence: Evidence
    fact: Fact

    @property
    def method(self) -> str:
        """The kind of evidence, divided as far as a reader would tell arguments apart."""
        match self.evidence:
            case Domination(family=Blocks()):
                return "blocks"
            case Domination(n=n):
                return "outdone" if n == math.inf else "domination"
            case Family(n=math.inf):
                return "never-wins"
            case Cover(families=families, pieces=pieces):
                return f"{'orbit' if isinstance(pieces, Orbits) else 'region'}-{'packings' if families else 'counts'}"
        return self.evidence.kind

    @property
    def permutations(self) -> tuple[Permutation, ...]:
        """The first family that it writes out."""
        match self.evidence:
            case Domination(n=n, family=tuple(family)) | Family(n=n, permutations=family) if n != math.inf:
                return family
            case Cover(families=(first, *_)):
                return first
        return ()

    @property
    def subgroup(self) -> tuple[Permutation, ...]:
        """The generators of the subgroup whose orbits were counted, if it is not G."""
        pieces = self.evidence.pieces if isinstance(self.evidence, Cover) else None
        return (pieces.subgroup or ()) if isinstance(pieces, Regions) else ()

    @property
    def alike(self) -> list[list[int]]:
        """The classes of outcomes whose exchange was shown to change nothing, so that like cases have one proof."""
        classes: dict[int, list[int]] = {}
        labelled = self.evidence.pieces if isinstance(self.evidence, Cover) else self.evidence
        for i, label in enumerate((labelled.labels or ()) if isinstance(labelled, Family | Regions) else ()):
            classes.setdefault(label, []).append(i)
        return [members for members in classes.values() if len(members) > 1]

    @property
    def bound(self) -> Extended | Ratio:
        """The lower bound that it gives, at each size if that varies."""
        growing = self.fact.growing
        varies = growing and not all(isinstance(part, int) for part in growing)
        return growing if growing and varies else max(self.fact.degree.lower, self.fact.tendency.lower)

    def family(self, problem: Problem, values: Point = ()) -> Iterator[Permutation]:
        """The first family, blocks included. Those may have far too many members to list. Free sizes need `values`."""
        written, true = Names.of(problem), Names.of(problem.at(values) if problem.sizes else problem)

        def place(i: int) -> int:
            return i + true.starts[written.block(i)] - written.starts[written.block(i)]

        def resized(cell: Cell) -> Cell:
            return replace(cell, ranges=tuple(range(place(r.start), place(r.stop)) for r in cell.ranges))

        for phi in self.permutations:
            yield permutation((place(i), place(j)) for i, j in phi.items()) if problem.sizes else phi
        if isinstance(self.evidence, Domination) and isinstance(blocks := self.evidence.family, Blocks):
            pairs = [(resized(a), resized(b)) for a, b in blocks.cells(problem)]
            yield from block_swaps(pairs, int(value_at(problem, self.bound, values)))


def value_at(problem: Problem, n: Extended | Ratio, values: Point) -> Extended:
    return n.at(problem.d, values) if isinstance(n, Ratio) else n


def supports(checked: Checked) -> list[Support]:
    return list(map(Support, checked.evidence, checked.facts))


def _proving(checked: Checked) -> Support | None:
    """The evidence that proves a claim whose n depends on the sizes."""
    found = supports(checked) if isinstance(checked.n, Ratio) else []
    return next((s for s in found if decide(checked.problem, checked.claim, checked.n, [s.fact]) == "proved"), None)


def lower_degree(checked: Checked) -> Support | None:
    if (proving := _proving(checked)) and proving.fact.degree.lower:
        return proving
    found = [s for s in supports(checked) if s.fact.degree.lower == checked.degree.lower > 0]
    return max(found, key=lambda support: support.fact.distributions, default=None)


def lower_tendency(checked: Checked) -> Support | None:
    """The evidence for the tendency, where it does not just follow from the degree's."""
    if (proving := _proving(checked)) and proving.fact.tendency.lower:
        return proving
    implied = checked.degree.lower if lower_degree(checked) else 0
    return next((s for s in supports(checked) if s.fact.tendency.lower == checked.tendency.lower > implied), None)


def lower_bounds(checked: Checked) -> list[Support]:
    """Those two; and, where one was chosen for its bound at each size, whatever else gives the least over all."""
    found = [s for s in (lower_degree(checked), lower_tendency(checked)) if s]
    plain = replace(checked, n=1)
    return found + [s for s in (lower_degree(plain), lower_tendency(plain)) if s and s not in found]


def witnesses(checked: Checked, values: Point = ()) -> Iterator[Permutation]:
    if found := lower_degree(checked):
        yield from found.family(checked.problem, values)


def degree_bound(orbit: Bounding) -> Extended:
    return min(orbit.count.ratio, orbit.packing.n if isinstance(orbit, Orbit) and orbit.packing else math.inf)


def refuting(checked: Checked) -> Bounding | None:
    """The orbit that refutes the claim, if one does."""
    return next((orbit for orbit in tight(checked)[:1] if _refutes(checked, orbit)), None)


def _refutes(checked: Checked, orbit: Bounding) -> bool:
    n = value_at(checked.problem, checked.n, orbit.values)
    if checked.claim == "tendency":
        return orbit.count.ratio < n
    return degree_bound(orbit) < n


def tight(checked: Checked) -> list[Bounding]:
    """The orbits behind the upper bounds; first the one that bears on the claim."""
    counted = [evidence for evidence in checked.evidence if isinstance(evidence, Orbit | Bellman)]
    by_degree = sorted(counted, key=lambda orbit: math.floor(degree_bound(orbit)))[:1]
    by_ratio = sorted(by_degree + counted, key=lambda orbit: orbit.count.ratio)[:1]
    ordered = by_ratio + by_degree if checked.claim == "tendency" else by_degree + by_ratio
    ordered = ordered[:1] if ordered and ordered[0] is ordered[1] else ordered
    if not isinstance(checked.n, Ratio):
        return ordered
    refuters = (orbit for orbit in counted if _refutes(checked, orbit))
    smallest = sorted(refuters, key=lambda orbit: checked.problem.at(orbit.values).d)[:1]
    return smallest + [orbit for orbit in ordered if orbit not in smallest]
