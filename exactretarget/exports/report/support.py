"""Which evidence supports each bound of a checked certificate."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.check import Checked
from ...kernel.evidence.bellman import Bellman
from ...kernel.evidence.cover import Cover, Orbits
from ...kernel.evidence.domination import Blocks, Domination
from ...kernel.evidence.fact import Evidence, Fact
from ...kernel.evidence.family import Family
from ...kernel.evidence.orbit import Orbit
from ...kernel.group import Permutation
from ...kernel.numbers import Extended
from ...kernel.problem import Problem
from ...notation.blocks import block_swaps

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
    def alike(self) -> list[list[int]]:
        """The classes of outcomes whose exchange was shown to change nothing, so that like cases have one proof."""
        classes: dict[int, list[int]] = {}
        for i, label in enumerate((self.evidence.labels or ()) if isinstance(self.evidence, Family) else ()):
            classes.setdefault(label, []).append(i)
        return [members for members in classes.values() if len(members) > 1]

    def family(self, problem: Problem) -> Iterator[Permutation]:
        """The first family, blocks included. Those may have far too many members to list."""
        yield from self.permutations
        if isinstance(self.evidence, Domination) and isinstance(blocks := self.evidence.family, Blocks):
            yield from block_swaps(blocks.cells(problem), int(self.evidence.n))


def supports(checked: Checked) -> list[Support]:
    return list(map(Support, checked.evidence, checked.facts))


def lower_degree(checked: Checked) -> Support | None:
    found = [s for s in supports(checked) if s.fact.degree.lower == checked.degree.lower > 0]
    return max(found, key=lambda support: support.fact.distributions, default=None)


def lower_tendency(checked: Checked) -> Support | None:
    """The evidence for the tendency, where it does not just follow from the degree's."""
    implied = checked.degree.lower if lower_degree(checked) else 0
    return next((s for s in supports(checked) if s.fact.tendency.lower == checked.tendency.lower > implied), None)


def witnesses(checked: Checked) -> Iterator[Permutation]:
    if found := lower_degree(checked):
        yield from found.family(checked.problem)


def degree_bound(orbit: Bounding) -> Extended:
    return min(orbit.count.ratio, orbit.packing.n if isinstance(orbit, Orbit) and orbit.packing else math.inf)


def refuting(checked: Checked) -> Bounding | None:
    """The orbit that refutes the claim, if one does."""
    bounds = checked.tendency if checked.claim == "tendency" else checked.degree
    return tight(checked)[0] if bounds.upper < checked.n else None


def tight(checked: Checked) -> list[Bounding]:
    """The orbits behind the upper bounds; first the one that bears on the claim."""
    counted = [evidence for evidence in checked.evidence if isinstance(evidence, Orbit | Bellman)]
    by_degree = sorted(counted, key=degree_bound)[:1]
    by_ratio = sorted(by_degree + counted, key=lambda orbit: orbit.count.ratio)[:1]
    ordered = by_ratio + by_degree if checked.claim == "tendency" else by_degree + by_ratio
    return ordered[:1] if ordered and ordered[0] is ordered[1] else ordered
