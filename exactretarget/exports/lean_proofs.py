"""The ways in which a certificate's evidence becomes a Lean proof of a statement."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from ..errors import BeyondReach
from ..kernel import orbits, rules
from ..kernel.check import Checked, establish
from ..kernel.evidence.copies import inside, multiset
from ..kernel.finding import Finding
from ..kernel.group import Point
from ..kernel.limits import Refused
from ..kernel.options import A, B
from ..kernel.problem import Function
from ..kernel.reading import Extended
from ..kernel.space import expand, read_points
from ..notation.blocks import block_swaps
from ..notation.names import cycles
from ..notation.numbers import short
from . import lean_terms as terms
from .lean_costs import CLAIM, FILE, Costs
from .lean_terms import listed, number

DECIDE = "(by decide +kernel)"
OVER = "(problem.over K)"
_FAMILIES = {"copies": "involutions", "family": "permutations"}


@dataclass(frozen=True)
class Theorem:
    name: str
    meaning: str
    statement: str
    proof: str
    file: str = "Problem"  # the part of the theory that it needs
    data: tuple[str, ...] = ()  # definitions that go before it
    cost: float = 0


class Proof(NamedTuple):
    """A term, and the one lemma in which the kernel does the work."""

    lemma: Theorem
    term: str
    cost: float = 0  # of the term itself


Way = Callable[[], Proof]  # raises BeyondReach with the reason why it fails


class Piece(NamedTuple):
    place: int
    kind: str
    finding: Finding
    written: Any


def _using(lemma: Callable[[], Theorem], term: str, cost: Callable[[], float] = float) -> Way:
    """In the term, `@` stands for the lemma."""

    def way() -> Proof:
        found = lemma()
        return Proof(found, term.replace("@", f"({found.name} K)"), cost())

    return way


def _then(ways: Iterator[Way], term: str) -> Iterator[Way]:
    """In the term, `@` stands for the earlier proof."""

    def extended(way: Way) -> Proof:
        proof = way()
        return proof._replace(term=term.replace("@", proof.term))

    return (partial(extended, way) for way in ways)


class Prover:
    """Each public method yields the ways to prove one statement that the certificate establishes."""

    def __init__(self, checked: Checked) -> None:
        self.problem, self.costs = checked.problem, Costs(checked.problem)
        self.finite = checked.problem.space.kind != "reals"
        self.never_wins = checked.degree.lower == math.inf or self._constant
        pairs = zip(checked.findings, checked.evidence, strict=True)
        self.pieces = [self._as_copies(Piece(i, *found, written)) for i, (found, written) in enumerate(pairs, 1)]

    def _as_copies(self, piece: Piece) -> Piece:
        """Where an MDP's options are listed, the swaps of its loops are usually plain copies."""
        if piece.kind != "loops":
            return piece
        written = {"kind": "copies", "involutions": piece.written["swaps"]}
        try:
            return Piece(piece.place, *establish(self.problem, written), written)
        except Refused:
            return piece

    def retargetable(self, n: Extended) -> Iterator[Way]:
        if self.never_wins:
            yield from self._by_never(f"Setting.retargetable_of_never @{f' {n}' * (n != math.inf)}")
        for piece in self._reaching(n):
            yield _using(partial(self._family, piece, int(n)), f"@.retargetable.of_le (m := {n}) {DECIDE}")
            if self.finite:
                yield _using(partial(self._orbits, piece), f"@.of_le (m := {n}) {DECIDE}")

    def tendency(self, n: Extended) -> Iterator[Way]:
        if self.never_wins:
            yield from self._by_never(f"Setting.tendency_of_never @{f' {number(n)}' * (n != math.inf)}")
            return
        yield from _then(self.retargetable(math.ceil(n)), f"(@).tendency.of_le {DECIDE}")
        for piece in self.pieces:
            if piece.finding.tendency.lower >= n:
                yield _using(partial(self._counts, piece), f"@.of_le {DECIDE}")

    def tendency_at_most(self, ratio: Extended) -> Iterator[Way]:
        for piece in self.pieces:
            if piece.finding.tendency.upper == ratio:
                yield _using(partial(self._count, piece), "@")

    def not_tendency(self, n: Extended) -> Iterator[Way]:
        for piece in self.pieces:
            ratio = piece.finding.tendency.upper
            if ratio < n:
                every = f"fun every => @ {number(ratio + 1)} {DECIDE} (every _)"
                yield _using(partial(self._count, piece), every if n == math.inf else f"@ {number(n)} {DECIDE}")

    def not_retargetable(self, n: Extended) -> Iterator[Way]:
        for piece in self.pieces:
            degree, ratio = piece.finding.degree.upper, piece.finding.tendency.upper
            if ratio < n:
                held = f"(h {math.floor(ratio) + 1})" if n == math.inf else "h"
                yield _using(partial(self._count, piece), f"fun h => absurd {held}.tendency (@ _ {DECIDE})")
            elif degree < n:
                yield _using(partial(self._no_packing, piece), f"fun h => @ (h.of_le {DECIDE})")

    def simple(self) -> Iterator[Way]:
        families = [piece for piece in self._reaching(1) if piece.finding.one_family]
        closed = f"(problem.closed {DECIDE})"
        if self.never_wins:
            term = f"Setting.UniformlyRetargetable.simply (Setting.retargets_empty @ (0 + 1)) {closed}"
            yield from self._by_never(term, self._closure)
        for piece in families:
            yield _using(partial(self._family, piece, 1), f"@.simply {closed}", self._closure)
        if self.finite:
            yield _using(partial(self._simple, self._written(families[0])[0] if families else []), "@")

    def not_simple(self) -> Iterator[Way]:
        yield from _then(self.not_retargetable(1), f"fun s => (show ¬ {OVER}.Retargetable 1 from @) s.retargetable")
        for piece in self.pieces:
            if piece.finding.not_simple:
                yield _using(partial(self._not_simple, piece), "@")

    def _reaching(self, n: Extended) -> list[Piece]:
        return [piece for piece in self.pieces if n <= piece.finding.degree.lower < math.inf]

    def _by_never(self, term: str, cost: Callable[[], float] = float) -> Iterator[Way]:
        yield _using(self._never, term, cost)
        if self.finite:
            yield _using(self._never_on_points, term, cost)

    def _unchecked(self, piece: Piece) -> BeyondReach:
        rule = self.problem.rule
        subject = "a function" if isinstance(rule, Function) else f"the rule {getattr(rule, 'name', 'table')}"
        return BeyondReach(f"the Lean theory has no checker for evidence of the kind {piece.kind} under {subject}")

    def _closure(self) -> float:
        space = self.problem.space
        if space.kind == "points" or not space.evidently_closed():
            raise BeyondReach("Lean cannot see from the form of the space that it is closed (evidence `closed`)")
        return self.costs.closure()

    # Lemmas that hold for all θ.

    @cached_property
    def _constant(self) -> bool:
        """The rule ignores θ, and does not favour A."""
        return isinstance(self.problem.rule, rules.Uniform) and self.problem.verdict((0,) * self.problem.d) != "A"

    def _never(self) -> Theorem:
        problem = self.problem
        lemma = partial(Theorem, "never_wins", "A never wins.", f"∀ θ, ¬ {OVER}.AWins θ")
        if self._constant:
            return lemma(f"problem.never_of_{problem.built_in.name} rfl {DECIDE}", "Copies")
        if isinstance(problem.rule, rules.BuiltIn) and inside(*(multiset(problem.listed, side) for side in (A, B))):
            return lemma(f"problem.never_of_included rfl {DECIDE}", "Copies", cost=self.costs.options())
        endless = [p for p in self.pieces if math.inf in (p.finding.degree.lower, p.finding.tendency.lower)]
        for piece in endless:
            if piece.kind == "never-wins" and isinstance(problem.rule, Function):
                proof = piece.written["proof"]
                cost = _affordable(self.costs.splits(len(proof["steps"])), f"a proof of {len(proof['steps']):,} steps")
                data = (terms.steps("steps", proof, problem.d),)
                return lemma(f"problem.never_of_tree rfl steps {DECIDE}", "Family", data, cost)
        raise self._unchecked(endless[0])

    def _written(self, piece: Piece) -> Sequence[Any]:
        """The piece's first family, as a certificate writes one."""
        if piece.kind == "block-copies":
            return list(map(cycles, block_swaps(piece.finding.pairs, int(piece.finding.degree.lower))))
        if piece.kind in _FAMILIES:
            return list(piece.written[_FAMILIES[piece.kind]])
        if piece.kind != "packings":
            raise self._unchecked(piece)
        return list(piece.written["families"][0])

    def _elements(self, family: Sequence[Any]) -> list[str]:
        return [terms.element(self.problem.group, written) for written in family]

    def _family(self, piece: Piece, n: int) -> Theorem:
        """All of the family if that is cheap, since the bounds need it; otherwise its first n members."""
        if piece.kind in ("copies", "block-copies") and self.problem.space.kind != "points" and not self._constant:
            build = self._copies
        elif piece.kind == "family" and isinstance(self.problem.rule, Function):
            build = self._splits
        else:
            raise self._unchecked(piece)
        try:
            whole = build(piece, self._written(piece))
            if whole.cost <= FILE:
                return whole
        except BeyondReach:
            pass
        return build(piece, self._written(piece)[:n])

    def _uniform(self, name: str, family: Sequence[Any], call: str, file: str, cost: float, *data: str) -> Theorem:
        witness = terms.definition(f"{name}_witness", "List Element", (f"{e}," for e in self._elements(family)))
        meaning = "These permutations retarget the rule on every orbit."
        statement, proof = f"{OVER}.UniformlyRetargetable {len(family)}", f"{call} {len(family)} {DECIDE}"
        return Theorem(name, meaning, statement, proof, file, (witness, *data), cost)

    def _copies(self, piece: Piece, family: Sequence[Any]) -> Theorem:
        cost = self.costs.copies(list(map(self.problem.group.read_element, family)))
        _affordable(cost, f"{len(family)} copies among {self.problem.d} outcomes")
        name = f"copies{piece.place}_{len(family)}"
        return self._uniform(name, family, f"problem.copies rfl {name}_witness", "Copies", cost)

    def _splits(self, piece: Piece, family: Sequence[Any]) -> Theorem:
        members = range(len(piece.finding.permutations))
        latest = [*members, *(j for _, j in itertools.combinations(members, 2))]
        proofs = [proof for last, proof in zip(latest, piece.written["proofs"], strict=True) if last < len(family)]
        steps = sum(len(proof["steps"]) for proof in proofs)
        cost = _affordable(self.costs.splits(steps), f"a family whose proofs have {steps:,} steps")
        name = f"family{piece.place}_{len(family)}"
        data = {f"{name}_steps{i}": proof for i, proof in enumerate(proofs, 1)}
        call = f"problem.family rfl {name}_witness {listed(data)}"
        return self._uniform(
            name, family, call, "Family", cost, *(terms.steps(*p, self.problem.d) for p in data.items())
        )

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

    def _orbits(self, piece: Piece) -> Theorem:
        n, name = int(piece.finding.degree.lower), f"orbits{piece.place}"
        cost = self._listing(len(self._contested), 2 * n * sum(map(len, self._contested)))
        families, chosen = [self._written(piece)], {}
        if piece.kind == "packings":
            families = piece.written["families"]
            chosen = dict(zip(read_points(piece.written["points"], self.problem.d), piece.written["uses"], strict=True))
        used = ((min(X), families[min((chosen[p] for p in X if p in chosen), default=0)]) for X in self._contested)
        lines = (f"({listed(point)}, {listed(self._elements(family))})," for point, family in used)
        witness = terms.definition(f"{name}_witness", "List (List Rat × List Element)", lines)
        meaning = "Each orbit on which A ever wins is listed with permutations that retarget it."
        proof = f"problem.retargetable_of_orbits {name}_witness {n} {DECIDE}"
        return Theorem(name, meaning, f"{OVER}.Retargetable {n}", proof, "Finite", (witness,), cost)

    def _counts(self, piece: Piece) -> Theorem:
        if not self.finite:
            raise self._unchecked(piece)
        ratio, name = number(piece.finding.tendency.lower), f"counts{piece.place}"
        cost = self._listing(len(self._contested))
        seeds = terms.definition(f"{name}_seeds", "List (List Rat)", (f"{listed(min(X))}," for X in self._contested))
        meaning = "Each orbit on which A ever wins is listed and counted."
        proof = f"problem.tendency_of_counts {name}_seeds {ratio} {DECIDE}"
        return Theorem(name, meaning, f"{OVER}.Tendency {ratio}", proof, "Finite", (seeds,), cost)

    def _simple(self, written: Any) -> Theorem:
        space = self.problem.space
        self._listing(0)
        evident = space.kind != "points" and space.evidently_closed()
        cost = self._listing(1, 0 if evident else self._size * self.costs.order) + self.costs.closure()
        proof = f"problem.simple_of_points ({terms.element(self.problem.group, written)}) {DECIDE}"
        return Theorem(
            "one_permutation", "Every point is tried.", f"{OVER}.SimplyRetargetable", proof, "Finite", (), cost
        )

    # Lemmas that refute, on any Θ.

    def _orbit(self, piece: Piece) -> tuple[set[Point], float]:
        """X on the piece's orbit, and the cost of finding it. The piece's own point need not lie in Θ."""
        point = expand(piece.finding.point or ())
        cost = self.costs.orbits(1 + (self.problem.space.kind == "orbit"), len(self.costs.orbit(point)))
        return orbits.sides(self.problem, point)[0], cost

    def _count(self, piece: Piece) -> Theorem:
        (X, cost), ratio = self._orbit(piece), number(piece.finding.tendency.upper)
        meaning = f"On this orbit the wins of B and of A are in the ratio {piece.finding.tendency.upper}."
        statement = f"∀ n : Rat, {ratio} < n → ¬ {OVER}.Tendency n"
        proof = f"problem.not_tendency {listed(min(X))} {ratio} {DECIDE}"
        return Theorem(f"count{piece.place}", meaning, statement, proof, "Finite", (), cost)

    def _no_packing(self, piece: Piece) -> Theorem:
        (X, cost), n = self._orbit(piece), int(piece.finding.degree.upper) + 1
        cost = _affordable(cost + self.costs.packing(piece.finding.permutations, X, n), f"the search for {n} images")
        meaning = f"On this orbit the points where A wins have fewer than {n} disjoint images where B wins."
        proof = f"problem.not_retargetable_of_packing {listed(min(X))} {n} {DECIDE}"
        return Theorem(f"no_packing{piece.place}", meaning, f"¬ {OVER}.Retargetable {n}", proof, "Finite", (), cost)

    def _not_simple(self, piece: Piece) -> Theorem:
        points = piece.finding.points or (expand(piece.finding.point or ()),)
        cost = self.costs.orbits(len(points), 2 * self.costs.order)
        meaning = (
            "The orbit of this point leaves Θ." if piece.kind == "not-closed" else "No permutation serves them all."
        )
        proof = f"problem.not_simple {listed(map(listed, points))} {DECIDE}"
        return Theorem(f"not_simple{piece.place}", meaning, f"¬ {OVER}.SimplyRetargetable", proof, "Finite", (), cost)


def _affordable(cost: float, what: str) -> float:
    if cost > CLAIM:
        raise BeyondReach(f"{what} would take Lean's kernel too much time and memory")
    return cost
