"""The exact tendency and degree over all real θ, by regions that are judged for all of G at once."""

import itertools
import math
from collections.abc import Callable, Iterator

from ...kernel.evidence.cover import Cover, Regions, chosen, cone, representatives
from ...kernel.evidence.fact import Bounds
from ...kernel.group import Permutation, Point
from ...kernel.limits import TooLarge
from ...kernel.numbers import Extended, common_denominator, ratio
from ...kernel.proof import Done, Proof
from ...kernel.reach import Leaves, Reach
from .. import generic
from ..arith.prover import NO_POINT, Obligation, Prover, at_point
from ..ledger import Ledger
from ..orbits.packing import offer_bound, offer_count, pack, quick_pack
from ..symmetry.labels import cover_labels
from ..turns import Task


class _Met(Exception):
    """The upper bound has come down to a lower bound that is already proved."""


def _plainer(point: Point) -> Iterator[Point]:
    """Points that may behave as this one does, and are easier to check by hand."""
    levels = sorted(set(point))
    yield tuple(map(levels.index, point))
    for scale in (1, 2, 3, common_denominator(point)):
        yield tuple(round((x - levels[0]) * scale) for x in point)
        yield tuple(round(x * scale) for x in point)
    for digits in range(1, 16):
        yield tuple(ratio(round(x * 10**digits), 10**digits) for x in point)


class _OnOrbits(Obligation):
    prune = True

    def __init__(self, ledger: Ledger, n: Extended, labels: tuple[int, ...] | None = None) -> None:
        problem = ledger.problem
        self.ledger, self.n = ledger, n
        self.elements = representatives(problem, labels)
        self.reach = Reach(problem.tree(ledger.cases), self.elements)

    def prove(self, bounds: Callable[[], Bounds]) -> Task[Proof]:
        """Other methods may move the bounds meanwhile."""
        problem = self.ledger.problem
        task = Prover(self.reach, problem.space).prove(cone(problem, self.elements), self)
        while True:
            try:
                yield next(task)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            self.n = min(self.n, bounds().upper)
            if self.n <= bounds().lower:
                raise _Met

    def wavering(self, leaves: Leaves) -> int:
        others = leaves["tie"] | leaves["outside"]
        return leaves["A"] & (leaves["B"] | others) | leaves["B"] & others

    def plain(self, point: Point, leaves: Leaves) -> Point:
        def alike(candidate: Point) -> bool:
            if self.ledger.problem.space.distinct and len(set(candidate[:d])) < d:
                return False
            try:
                found = at_point(self.reach, candidate)
            except TooLarge:
                return False
            return (found["A"], found["B"]) == (leaves["A"], leaves["B"])

        problem = self.ledger.problem
        d = problem.d
        candidates = (plainer + point[d:] for plainer in _plainer(point[:d]))
        if problem.space.generic:
            distinct = (p for p in itertools.chain(candidates, generic.shaken(point, d)) if len(set(p[:d])) == d)
            return next((p for p in distinct if alike(p) and generic.steady(problem, p)), point)
        return next(filter(alike, candidates), point)

    def count(self, point: Point | None, leaves: Leaves) -> Extended:
        found = ratio(leaves["B"].bit_count(), leaves["A"].bit_count()) if leaves["A"] else math.inf
        if point is None:
            self.ledger.note(f"{self.ledger.stage}: {NO_POINT}")
        elif found < self.ledger.tendency.upper:
            offer_count(self.ledger, self.plain(point, leaves))
        return found


class _Counting(_OnOrbits):
    def done(self, leaves: Leaves) -> Done | None:
        x, y = leaves["A"].bit_count(), self.reach.surely_b(leaves).bit_count()
        return Done() if not x or ratio(y, x) >= self.n else None

    def visit(self, point: Point | None, leaves: Leaves) -> None:
        self.n = min(self.n, self.count(point, leaves))
        if self.n <= self.ledger.tendency.lower:
            raise _Met


class _Packing(_OnOrbits):
    def __init__(self, ledger: Ledger, n: Extended) -> None:
        super().__init__(ledger, n)
        self.families: list[list[Permutation]] = []

    def _family(self, leaves: Leaves) -> list[Permutation] | None:
        x, y = leaves["A"], self.reach.surely_b(leaves)
        if ratio(y.bit_count(), x.bit_count()) < self.n:
            return None
        family = quick_pack(self.ledger, chosen(self.elements, x), chosen(self.elements, y), self.n)
        return family if len(family) >= self.n else None

    def done(self, leaves: Leaves) -> Done | None:
        if not leaves["A"]:
            return Done(0)
        if (family := self._family(leaves)) is None:
            return None
        self.ledger.remember(family)
        if family not in self.families:
            self.families.append(family)
        return Done(self.families.index(family))

    def visit(self, point: Point | None, leaves: Leaves) -> None:
        self.count(point, leaves)
        if not leaves["A"]:
            return
        family = self._family(leaves)
        if family is None:
            values = self.plain(point, leaves) if point else self.elements[0]
            sides = (chosen(self.elements, leaves[side]) for side in "AB")
            X, Y = ({tuple([values[int(i)] for i in p]) for p in side} for side in sides)
            packing = pack(self.ledger, X, Y, self.n)
            if point:
                offer_bound(self.ledger, values, packing)
            family = packing.family
        self.ledger.remember(family)
        self.n = min(self.n, len(family))
        if self.n <= self.ledger.degree.lower:
            raise _Met


def tendency(ledger: Ledger) -> Task[None]:
    if ledger.tendency.lower < ledger.wanted_tendency and ledger.unfold():
        obligation = _Counting(ledger, ledger.wanted_tendency, labels := cover_labels(ledger))
        try:
            proof = yield from obligation.prove(lambda: ledger.tendency)
        except _Met:
            return
        ledger.offer(Cover(obligation.n, (), Regions(ledger.cases, proof, labels)))


def degree(ledger: Ledger, at_most: Extended = math.inf) -> Task[None]:
    n = min(ledger.wanted_degree, at_most)
    if ledger.degree.lower < n and ledger.unfold():
        obligation = _Packing(ledger, n)
        try:
            proof = yield from obligation.prove(lambda: ledger.degree)
        except _Met:
            return
        if not obligation.families:  # A never wins
            yield from tendency(ledger)
            return
        families = [ledger.words.family(family[: int(obligation.n)]) for family in obligation.families]
        ledger.offer(Cover(obligation.n, tuple(families), Regions(ledger.cases, proof)))
