"""The ways in which a certificate's evidence becomes a Lean proof of a statement."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from ...errors import BeyondReach
from ...kernel import orbits
from ...kernel.check import Checked
from ...kernel.evidence.counterexample import Counterexample
from ...kernel.evidence.cover import Cover, Orbits
from ...kernel.evidence.domination import Domination
from ...kernel.evidence.family import Family, family_goals, unlike
from ...kernel.evidence.orbit import Orbit, Packing
from ...kernel.group import Permutation, Point
from ...kernel.numbers import Extended
from ...kernel.options import OTHER, A, B, C, multiset
from ...kernel.space import expand
from ...notation.numbers import short
from ..report.statement import built_in
from ..report.support import Support, supports
from . import terms
from .costs import CLAIM, FILE, Costs
from .terms import listed, number

DECIDE = "(by decide +kernel)"
OVER = "(problem.over K)"


@dataclass(frozen=True)
class Theorem:
    name: str
    meaning: str
    statement: str
    proof: str
    file: str = "Problem"  # the part of the theory that it needs
    data: tuple[str, ...] = ()  # definitions that go before it
    cost: float = 0


class Derivation(NamedTuple):
    """A term, and the one lemma in which the kernel does the work."""

    lemma: Theorem
    term: str
    cost: float = 0  # of the term itself


Way = Callable[[], Derivation]  # raises BeyondReach with the reason why it fails


def _using(lemma: Callable[[], Theorem], term: str, cost: Callable[[], float] = float) -> Way:
    """In the term, `@` stands for the lemma."""

    def way() -> Derivation:
        found = lemma()
        return Derivation(found, term.replace("@", f"({found.name} K)"), cost())

    return way


def _then(ways: Iterator[Way], term: str) -> Iterator[Way]:
    """In the term, `@` stands for the earlier proof."""

    def extended(way: Way) -> Derivation:
        proof = way()
        return proof._replace(term=term.replace("@", proof.term))

    return (partial(extended, way) for way in ways)


class Ways:
    """Each public method yields the ways to prove one statement that the certificate establishes."""

    def __init__(self, checked: Checked) -> None:
        self.problem, self.costs = checked.problem, Costs(checked.problem)
        self.finite = checked.problem.space.kind != "reals"
        self.rule_name = (built_in(checked.problem) or ("",))[0]
        self.never_wins = checked.degree.lower == math.inf or self._constant
        self.supports = supports(checked)
        self.orbits = [evidence for evidence in checked.evidence if isinstance(evidence, Orbit)]

    def _place(self, evidence: object) -> int:
        """It tells apart the names of lemmas."""
        return next(i for i, support in enumerate(self.supports, 1) if support.evidence is evidence)

    def retargetable(self, n: Extended) -> Iterator[Way]:
        if self.never_wins:
            yield from self._by_never(f"Setting.retargetable_of_never @{f' {n}' * (n != math.inf)}")
        for support in self._reaching(n):
            yield _using(partial(self._family, support, int(n)), f"@.retargetable.of_le (m := {n}) {DECIDE}")
            if self.finite:
                yield _using(partial(self._orbits, support), f"@.of_le (m := {n}) {DECIDE}")

    def tendency(self, n: Extended) -> Iterator[Way]:
        if self.never_wins:
            yield from self._by_never(f"Setting.tendency_of_never @{f' {number(n)}' * (n != math.inf)}")
            return
        yield from _then(self.retargetable(math.ceil(n)), f"(@).tendency.of_le {DECIDE}")
        for support in self.supports:
            if support.fact.tendency.lower >= n:
                yield _using(partial(self._counts, support), f"@.of_le {DECIDE}")

    def tendency_at_most(self, ratio: Extended) -> Iterator[Way]:
        for orbit in self.orbits:
            if orbit.count.ratio == ratio:
                yield _using(partial(self._count, orbit), "@")

    def not_tendency(self, n: Extended) -> Iterator[Way]:
        for orbit in self.orbits:
            if (ratio := orbit.count.ratio) < n:
                every = f"fun every => @ {number(ratio + 1)} {DECIDE} (every _)"
                yield _using(partial(self._count, orbit), every if n == math.inf else f"@ {number(n)} {DECIDE}")

    def not_retargetable(self, n: Extended) -> Iterator[Way]:
        for orbit in self.orbits:
            if (ratio := orbit.count.ratio) < n:
                held = f"(h {math.floor(ratio) + 1})" if n == math.inf else "h"
                yield _using(partial(self._count, orbit), f"fun h => absurd {held}.tendency (@ _ {DECIDE})")
            elif orbit.packing and orbit.packing.n < n:
                yield _using(partial(self._no_packing, orbit, orbit.packing), f"fun h => @ (h.of_le {DECIDE})")

    def simple(self) -> Iterator[Way]:
        families = [support for support in self._reaching(1) if support.fact.one_family]
        closed = f"(problem.closed {DECIDE})"
        if self.never_wins:
            term = f"Setting.UniformlyRetargetable.simply (Setting.retargets_empty @ (0 + 1)) {closed}"
            yield from self._by_never(term, self._closure)
        for support in families:
            yield _using(partial(self._family, support, 1), f"@.simply {closed}", self._closure)
        if self.finite:
            yield _using(
                partial(self._simple, next(families[0].family(self.problem)) if families else Permutation()), "@"
            )

    def not_simple(self) -> Iterator[Way]:
        yield from _then(self.not_retargetable(1), f"fun s => (show ¬ {OVER}.Retargetable 1 from @) s.retargetable")
        for evidence, _ in self.supports:
            if isinstance(evidence, Counterexample):
                yield _using(partial(self._not_simple, evidence), "@")

    def _reaching(self, n: Extended) -> list[Support]:
        return [support for support in self.supports if n <= support.fact.degree.lower < math.inf]

    def _by_never(self, term: str, cost: Callable[[], float] = float) -> Iterator[Way]:
        yield _using(self._never, term, cost)
        if self.finite:
            yield _using(self._never_on_points, term, cost)

    def _unchecked(self, support: Support) -> BeyondReach:
        subject = f"the rule {self.rule_name}" if self.rule_name else "a function or a table"
        kind = support.evidence.kind
        return BeyondReach(f"the Lean theory has no checker for this evidence of the kind {kind} under {subject}")

    def _closure(self) -> float:
        space = self.problem.space
        if space.kind == "points" or not space.evidently_closed():
            raise BeyondReach("Lean cannot see from the form of the space that it is closed (evidence `closure`)")
        return self.costs.closure()

    # Lemmas that hold for all θ.

    @cached_property
    def _constant(self) -> bool:
        """The rule ignores θ, and does not favour A."""
        return self.rule_name in ("uniform", "stubborn") and self.problem.verdict((0,) * self.problem.d) != "A"

    def _never(self) -> Theorem:
        lemma = partial(Theorem, "never_wins", "A never wins.", f"∀ θ, ¬ {OVER}.AWins θ")
        if self._constant:
            return lemma(f"problem.never_of_{self.rule_name} rfl {DECIDE}", "Copies")
        if self.rule_name and self._inside(Permutation(), A, B):
            return lemma(f"problem.never_of_included rfl {DECIDE}", "Copies", cost=self.costs.options())
        endless = [s for s in self.supports if math.inf in (s.fact.degree.lower, s.fact.tendency.lower)]
        for evidence, _ in endless:
            if isinstance(evidence, Family) and evidence.tree is None:
                proof = evidence.proofs[0]
                cost = _affordable(self.costs.splits(len(proof)), f"a proof of {len(proof):,} steps")
                data = (terms.steps("steps", proof),)
                return lemma(f"problem.never_of_tree rfl steps {DECIDE}", "Family", data, cost)
        raise self._unchecked(endless[0])

    def _inside(self, phi: Permutation, part: Sequence[str], whole: Sequence[str]) -> bool:
        """Whether φ moves the options of some sides into those of others."""
        moved, target = (multiset(self.problem.listed, sides) for sides in (part, whole))
        return all(weight <= target.get((phi.moved(x), mark), 0) for (x, mark), weight in moved.items())

    def _are_copies(self, family: Sequence[Permutation]) -> bool:
        """What `checkCopies` will ask. Domination is more general, and Lean must not be handed what it refuses."""
        by_extremes = self.rule_name in ("optimal", "anti-optimal", "frac-optimal")
        kept = [()] if self.rule_name == "satisfice" else [C, OTHER] if by_extremes else [C]
        products = (phi.then(psi) for phi, psi in itertools.permutations(family, 2))
        return (
            not any(phi.then(phi) for phi in family)
            and all(self._inside(phi, A, B) for phi in itertools.chain(family, products))
            and any(all(self._inside(phi, sides, sides) for phi in family) for sides in kept)
        )

    def _elements(self, family: Sequence[Permutation]) -> list[str]:
        return [terms.element(self.problem.group, phi) for phi in family]

    def _family(self, support: Support, n: int) -> Theorem:
        """All of the family if that is cheap, since the bounds need it; otherwise its first n members."""
        evidence = support.evidence
        if isinstance(evidence, Domination) and self.problem.space.kind != "points" and not self._constant:
            build = partial(self._copies, support)
        elif isinstance(evidence, Family) and evidence.tree is None:
            build = partial(self._splits, evidence)
        else:
            raise self._unchecked(support)
        family = list(support.family(self.problem))
        with suppress(BeyondReach):
            if (whole := build(family)).cost <= FILE:
                return whole
        return build(family[:n])

    def _uniform(
        self, name: str, family: Sequence[Permutation], call: str, file: str, cost: float, *data: str
    ) -> Theorem:
        witness = terms.definition(f"{name}_witness", "List Element", (f"{e}," for e in self._elements(family)))
        meaning = "These permutations retarget the rule on every orbit."
        statement, proof = f"{OVER}.UniformlyRetargetable {len(family)}", f"{call} {len(family)} {DECIDE}"
        return Theorem(name, meaning, statement, proof, file, (witness, *data), cost)

    def _copies(self, support: Support, family: Sequence[Permutation]) -> Theorem:
        cost = self.costs.copies(family)
        _affordable(cost, f"{len(family)} copies among {self.problem.d} outcomes")
        if not self._are_copies(family):
            raise BeyondReach("the Lean theory has domination only for copies of A inside B, by involutions")
        name = f"copies{self._place(support.evidence)}_{len(family)}"
        return self._uniform(name, family, f"problem.copies rfl {name}_witness", "Copies", cost)

    def _splits(self, evidence: Family, family: Sequence[Permutation]) -> Theorem:
        proved = zip(unlike(family_goals(evidence.permutations), evidence.labels), evidence.proofs, strict=True)
        known = {(goal.met, frozenset(goal.phi.items())): proof for goal, proof in proved}
        wanted = [(goal.met, frozenset(goal.phi.items())) for goal in family_goals(family)]
        if not known.keys() >= set(wanted):
            raise BeyondReach("the Lean theory cannot let one proof stand for cases that differ by like outcomes")
        proofs = [known[goal] for goal in wanted]
        steps = sum(map(len, proofs))
        cost = _affordable(self.costs.splits(steps), f"a family whose proofs have {steps:,} steps")
        name = f"family{self._place(evidence)}_{len(family)}"
        data = {f"{name}_steps{i}": proof for i, proof in enumerate(proofs, 1)}
        call = f"problem.family rfl {name}_witness {listed(data)}"
        return self._uniform(name, family, call, "Family", cost, *(terms.steps(*p) for p in data.items()))

    # Lemmas that list a finite Θ.

    @cached_property
    def _size(self) -> int:
        """The number of points that Θ is cut from."""
        space = self.problem.space
        if space.kind == "orbit":
            return len(self.costs.orbit(space.seed))
        return int(len(space.grid) ** self.problem.d) if space.kind == "grid" else len(space.points)

    def _listing(self, orbits: int, moves: int = 0) -> float:
        cost = self.costs.orbits(orbits, self._size) + self.costs.moves(moves)
        return _affordable(cost, f"a space cut from {short(self._size)} points")

    @cached_property
    def _contested(self) -> list[set[Point]]:
        """X, for each orbit on which A ever wins."""
        self._listing(0)  # refuse before listing a large space here
        sides = (orbits.sides(self.problem, point) for point in self.problem.space.representatives())
        return [X for X, _ in sides if X]

    def _never_on_points(self) -> Theorem:
        proof = f"problem.never_of_points {DECIDE}"
        return Theorem(
            "never_on_points", "A never wins.", f"∀ θ, ¬ {OVER}.AWins θ", proof, "Finite", (), self._listing(1)
        )

    def _orbits(self, support: Support) -> Theorem:
        n, name = int(support.fact.degree.lower), f"orbits{self._place(support.evidence)}"
        cost = self._listing(len(self._contested), 2 * n * sum(map(len, self._contested)))
        families, chosen = [tuple(support.family(self.problem))], {}
        if isinstance(cover := support.evidence, Cover) and isinstance(cover.pieces, Orbits):
            families, chosen = list(cover.families), dict(cover.pieces.uses)
        used = ((min(X), families[min((chosen[p] for p in X if p in chosen), default=0)]) for X in self._contested)
        lines = (f"({listed(point)}, {listed(self._elements(family))})," for point, family in used)
        witness = terms.definition(f"{name}_witness", "List (List Rat × List Element)", lines)
        meaning = "Each orbit on which A ever wins is listed with permutations that retarget it."
        proof = f"problem.retargetable_of_orbits {name}_witness {n} {DECIDE}"
        return Theorem(name, meaning, f"{OVER}.Retargetable {n}", proof, "Finite", (witness,), cost)

    def _counts(self, support: Support) -> Theorem:
        if not self.finite:
            raise self._unchecked(support)
        ratio, name = number(support.fact.tendency.lower), f"counts{self._place(support.evidence)}"
        cost = self._listing(len(self._contested))
        seeds = terms.definition(f"{name}_seeds", "List (List Rat)", (f"{listed(min(X))}," for X in self._contested))
        meaning = "Each orbit on which A ever wins is listed and counted."
        proof = f"problem.tendency_of_counts {name}_seeds {ratio} {DECIDE}"
        return Theorem(name, meaning, f"{OVER}.Tendency {ratio}", proof, "Finite", (seeds,), cost)

    def _simple(self, phi: Permutation) -> Theorem:
        space = self.problem.space
        self._listing(0)
        evident = space.kind != "points" and space.evidently_closed()
        cost = self._listing(1, 0 if evident else self._size * self.costs.order) + self.costs.closure()
        proof = f"problem.simple_of_points ({terms.element(self.problem.group, phi)}) {DECIDE}"
        return Theorem(
            "one_permutation", "Every point is tried.", f"{OVER}.SimplyRetargetable", proof, "Finite", (), cost
        )

    # Lemmas that refute, on any Θ.

    def _orbit(self, orbit: Orbit) -> tuple[set[Point], float]:
        """X on the evidence's orbit, and the cost of finding it. The evidence's own point need not lie in Θ."""
        point = expand(orbit.point)
        cost = self.costs.orbits(1 + (self.problem.space.kind == "orbit"), len(self.costs.orbit(point)))
        return orbits.sides(self.problem, point)[0], cost

    def _count(self, orbit: Orbit) -> Theorem:
        (X, cost), ratio = self._orbit(orbit), number(orbit.count.ratio)
        meaning = f"On this orbit the wins of B and of A are in the ratio {orbit.count.ratio}."
        statement = f"∀ n : Rat, {ratio} < n → ¬ {OVER}.Tendency n"
        proof = f"problem.not_tendency {listed(min(X))} {ratio} {DECIDE}"
        return Theorem(f"count{self._place(orbit)}", meaning, statement, proof, "Finite", (), cost)

    def _no_packing(self, orbit: Orbit, packing: Packing) -> Theorem:
        (X, cost), n = self._orbit(orbit), packing.n + 1
        cost = _affordable(cost + self.costs.packing(packing.images, X, n), f"the search for {n} images")
        meaning = f"On this orbit the points where A wins have fewer than {n} disjoint images where B wins."
        proof = f"problem.not_retargetable_of_packing {listed(min(X))} {n} {DECIDE}"
        return Theorem(
            f"no_packing{self._place(orbit)}", meaning, f"¬ {OVER}.Retargetable {n}", proof, "Finite", (), cost
        )

    def _not_simple(self, evidence: Counterexample) -> Theorem:
        points = evidence.points
        cost = self.costs.orbits(len(points), 2 * self.costs.order)
        meaning = "The orbit of this point leaves Θ." if evidence.leaving else "No permutation serves them all."
        proof = f"problem.not_simple {listed(map(listed, points))} {DECIDE}"
        name = f"not_simple{self._place(evidence)}"
        return Theorem(name, meaning, f"¬ {OVER}.SimplyRetargetable", proof, "Finite", (), cost)


def _affordable(cost: float, what: str) -> float:
    if cost > CLAIM:
        raise BeyondReach(f"{what} would take Lean's kernel too much time and memory")
    return cost
