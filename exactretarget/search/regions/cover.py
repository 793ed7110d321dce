"""The exact tendency and degree over all real θ, by regions that are judged for all of G at once."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from ...kernel.evidence.cover import Cover, Regions, chosen, cone, counted_group, representatives
from ...kernel.evidence.fact import Bounds
from ...kernel.group import Permutation, Point, multinomial, swap
from ...kernel.limits import MAX_LISTED, MAX_WORK, TooLarge, metered, tick
from ...kernel.linear import comparisons
from ...kernel.numbers import Extended, common_denominator, ratio
from ...kernel.proof import Done, Step
from ...kernel.reach import Leaves, Reach, ReachByCorners
from ...notation.encoding import compress
from .. import generic
from ..arith.obligation import NO_POINT, Obligation, at_point
from ..ledger import Ledger
from ..orbits import costs
from ..orbits.packing import offer_bound, offer_count, pack, quick_pack
from ..symmetry.labels import cover_labels
from ..turns import Task
from .subdivision import Subdivision

Generators = tuple[Permutation, ...]
READABLE = 24  # elements. Up to so many, Farkas steps make a proof that a person can follow.
_FEW = 120  # elements. So few are not worth a first try with a subgroup.
_CORNER_OUTCOMES = 12
_AT_ONCE = 100_000  # of the kernel's work, for an orbit
_CHECKPOINTS = (300, 1_500, 7_500, 37_500)  # regions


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

    def __init__(
        self, ledger: Ledger, n: Extended, labels: tuple[int, ...] | None = None, subgroup: Generators | None = None
    ) -> None:
        problem = ledger.problem
        self.ledger, self.n, self.labels, self.subgroup = ledger, n, labels, subgroup
        self.worst: tuple[Extended, Point, Leaves] = math.inf, (), {}  # the least ratio that was seen, and where
        group, tree = counted_group(problem, subgroup), problem.tree(ledger.cases)
        self.elements = representatives(group, labels)
        self.start = cone(problem, group, self.elements)
        convex = problem.group.full or not problem.space.distinct
        linear = all(fork.form.linear for fork in tree.forks)
        if convex and linear and len(self.elements) > READABLE and len(_read(ledger)) <= _CORNER_OUTCOMES:
            random.Random(0).shuffle(self.elements)
            self.reach: Reach = ReachByCorners(tree, self.elements, problem.width)
        else:
            self.reach = Reach(tree, self.elements)

    def regions(self, proof: Iterable[Step]) -> Regions:
        by_corners = isinstance(self.reach, ReachByCorners)
        return Regions(self.ledger.cases, tuple(proof), self.labels, self.subgroup, by_corners)

    def _subdivide(self, reach: ReachByCorners) -> Task[Iterable[Step]]:
        parts = Subdivision(reach, self.ledger.problem.space, self.start)
        while not parts.finished:
            with metered(MAX_WORK) as meter:
                parts.step(self)
            tick(meter.spent // self.share)
            if parts.regions in _CHECKPOINTS and not parts.finished:
                self.keep(parts)
                self.offer_worst()
            yield
        return parts.proof(self.n if isinstance(self, _Counting) else None)

    @property
    def share(self) -> int:
        """How many times as much work on corners it may do as each method that it takes turns with."""
        return 1

    def keep(self, parts: Subdivision) -> None:
        """What the work so far shows."""

    def prove(self, bounds: Callable[[], Bounds]) -> Task[Regions | None]:
        """None if n comes down to a bound that is already proved. Other methods may move the bounds meanwhile."""
        if isinstance(self.reach, ReachByCorners):
            task = self._subdivide(self.reach)
        else:
            from ..arith.prover import Prover

            task = Prover(self.reach, self.ledger.problem.space).prove(self.start, self)
        try:
            while self.n > bounds().lower:
                yield next(task)
                self.n = min(self.n, bounds().upper)
        except StopIteration as end:
            self.offer_worst()
            return self.regions(end.value) if self.n > bounds().lower else None
        except TooLarge:
            self.offer_worst()
            raise
        self.offer_worst()
        return None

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
        if self.subgroup:  # its orbits bound nothing from above
            return found
        if point is None:
            self.ledger.note(f"{self.ledger.stage}: {NO_POINT}")
        elif found < min(self.worst[0], self.ledger.tendency.upper):
            self.worst, d = (found, point, leaves), self.ledger.problem.d
            cost = costs.of_orbit(self.ledger.problem.at(point[d:]), compress(point[:d]), self.ledger.words)
            if cost < _AT_ONCE or self.ledger.tendency.upper == math.inf:
                self.offer_worst()
        return found

    def offer_worst(self) -> None:
        """A large orbit waits, since it is dear to count and a worse one may soon be found."""
        found, point, leaves = self.worst
        if found < self.ledger.tendency.upper:
            offer_count(self.ledger, self.plain(point, leaves))


class _Counting(_OnOrbits):
    @property
    def share(self) -> int:
        """Its units of work are quick; and once the degree is known, no other method does what it cannot."""
        return 16 if self.ledger.degree.lower >= self.ledger.wanted_degree else 4

    def keep(self, parts: Subdivision) -> None:
        if (n := ratio(math.floor(10 * min(parts.least, self.n)), 10)) > self.ledger.tendency.lower:
            self.ledger.offer(Cover(n, (), self.regions(parts.proof(n))))

    def done(self, leaves: Leaves) -> Done | None:
        x, y = leaves["A"].bit_count(), self.reach.surely_b(leaves).bit_count()
        return Done() if not x or ratio(y, x) >= self.n else None

    def visit(self, point: Point | None, leaves: Leaves) -> None:
        self.n = min(self.n, self.count(point, leaves))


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


def _read(ledger: Ledger) -> list[int]:
    """The outcomes that the rule or a constraint names."""
    problem = ledger.problem
    asked = [question.comparison for question in problem.cases(ledger.cases).questions]
    forms = {comparison.form for comparison in (*asked, *comparisons(problem.space.where))}
    return sorted({i for form in forms for i in form.coordinates() if i < problem.d})


def _count(ledger: Ledger, labels: tuple[int, ...] | None, subgroup: Generators | None) -> Task[None]:
    obligation = _Counting(ledger, ledger.wanted_tendency, labels, subgroup)
    if regions := (yield from obligation.prove(lambda: ledger.tendency)):
        ledger.offer(Cover(obligation.n, (), regions))


def tendency(ledger: Ledger) -> Task[None]:
    """Permuting only the outcomes that are read is far quicker, and often gives as much."""
    problem = ledger.problem
    if ledger.tendency.lower < ledger.wanted_tendency and ledger.unfold():
        read, labels = _read(ledger), cover_labels(ledger)
        whole = multinomial(Counter(labels or range(problem.d)).values())
        if problem.group.full and len(read) > 1 and min(whole, MAX_LISTED) > max(math.factorial(len(read)), _FEW):
            yield from _count(ledger, None, tuple(itertools.starmap(swap, itertools.pairwise(read))))
        if ledger.tendency.lower < ledger.wanted_tendency:
            yield from _count(ledger, labels, None)


def degree(ledger: Ledger, at_most: Extended = math.inf) -> Task[None]:
    n = min(ledger.wanted_degree, at_most)
    if ledger.degree.lower < n and ledger.unfold():
        obligation = _Packing(ledger, n)
        if not (regions := (yield from obligation.prove(lambda: ledger.degree))):
            return
        if not obligation.families:  # A never wins
            yield from tendency(ledger)
            return
        families = [ledger.words.family(family[: int(obligation.n)]) for family in obligation.families]
        ledger.offer(Cover(obligation.n, tuple(families), regions))
