"""Each kind of bound as queries about X, where A wins inside Θ, and Y, where B does."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from ...kernel.group import Permutation, Point, permutation, swap
from ...kernel.limits import TooLarge, within
from ...kernel.numbers import Number, ratio
from ...kernel.orbits import Count
from ...kernel.problem import Problem
from ...notation import ranges
from ...notation.encoding import compress
from ...notation.names import Names
from ...notation.numbers import short
from ..report.orbit_table import parameter
from . import enclosures
from . import terms as smt
from .space import orbit
from .terms import Definition, Query, Section, call, number

MAX_FAMILY = 32
MAX_CIRCLE = 12  # places, for the solver to confirm the count too
MAX_POINTS = 720
MAX_COSETS = 120
MAX_GROUP = 5_040
MAX_TERMS = 50_000
Family = Sequence[Permutation]


def moved(g: Point, point: Point) -> Point:
    return tuple(point[int(i)] for i in g) + point[len(g) :]


class Claims:
    """An element g of G is the tuple p with (g·θ)[i] = θ[p[i]]. A point ends with the free parameters' values.

    H is the permutations inside cells. They keep X and Y, so one element of each coset Hg stands for it.
    """

    def __init__(self, problem: Problem, transcendental: bool) -> None:
        self.transcendental = transcendental
        self.problem, self.d, self.names = problem, problem.d, Names.of(problem)
        self.theta = smt.numbered("theta", problem.width)
        self.cells = [[i for r in cell.ranges for i in r] for cell in problem.cells]
        self.identity: Point = tuple(range(self.d))

    def at(self, predicate: str, g: Point, point: Sequence[str] = ()) -> str:
        point = point or self.theta
        return call(predicate, [*(point[int(i)] for i in g), *point[self.d :]])

    def values_at(self, points: Iterable[Point]) -> list[str]:
        return enclosures.at(self.problem, points) if self.transcendental else []

    @cached_property
    def values(self) -> list[str]:
        """For a claim about all of a small finite Θ. On any other, the laws must do."""
        space = self.problem.space
        with suppress(TooLarge):
            if self.transcendental and space.finite and len(members := space.members()) <= MAX_GROUP:
                return self.values_at(members)
        return []

    def element(self, phi: Permutation) -> Point:
        return phi.action(self.d)(self.identity)

    def coset(self, g: Point) -> Hashable:
        return tuple(frozenset(g[i] for i in cell) for cell in self.cells)

    def cosets(self, limit: int) -> list[Point]:
        what = "the number of group elements that differ by more than alike outcomes"
        if len(self.cells) == self.d:
            return orbit(self.problem.group, self.identity, limit, what)
        labels = {i: label for label, cell in enumerate(self.cells) for i in cell}
        places = [i for cell in self.cells for i in cell]
        deals = orbit(self.problem.group, tuple(labels[i] for i in range(self.d)), limit, what)
        sources = (sorted(range(self.d), key=deal.__getitem__) for deal in deals)
        return [tuple(j for _, j in sorted(zip(places, source, strict=True))) for source in sources]

    @cached_property
    def symmetry(self) -> list[Query]:
        """What allows cosets to stand for elements. A swap and a cycle generate a cell's permutations."""
        found = []
        for cell in (cell for cell in self.cells if len(cell) > 1):
            turn = permutation(zip(cell, cell[1:] + cell[:1], strict=True))
            for h in [swap(*cell[:2]), turn][: len(cell) - 1]:
                sets = ("X", "Y", "in-Theta")
                claim = smt.every(f"(= {call(s, self.theta)} {self.at(s, self.element(h))})" for s in sets)
                found.append(Query(f"{self.names.permutation(h)}, a generator of H, keeps X, Y and Θ.", claim))
        return found

    def by_cosets(self, heading: str, queries: list[Query], remarks: list[str]) -> Section:
        if self.symmetry:
            remarks = [*remarks, "H permutes alike outcomes and changes nothing, so one g stands for each coset Hg."]
        return Section(heading, self.symmetry + queries, remarks)

    def any_orbit(self) -> tuple[Sequence[str], list[str], str]:
        """A θ that meets every orbit, the premises on it, and why that is enough."""
        space = self.problem.space
        if space.kind in ("orbit", "distribution"):
            return [*smt.numbers(space.seed), *self.theta[self.d :]], self.values, "Θ lies in the orbit of one point θ."
        if space.group.full:
            order = [call(">=", self.theta[: self.d])] * (self.d > 1)
            return self.theta, order + self.values, "Every orbit has a θ in decreasing order, though perhaps outside Θ."
        return self.theta, self.values, "θ is any point, perhaps outside Θ."

    def inhabited(self, point: Point) -> Section:
        comment = f"θ = {self.shown(point)} lies in Θ, so no claim below holds for want of a point."
        return Section("Θ is not empty", [Query(comment, call("in-Theta", smt.numbers(point)))])

    def shown(self, point: Point) -> str:
        if self.d <= 12:
            return parameter(self.problem, point)
        return self.names.point(compress(point[: self.d])) + ranges.at(self.problem, point[self.d :])

    def never_wins(self) -> Section:
        query = Query("X is empty.", f"(not {call('X', self.theta)})", self.values)
        return Section("A never wins, so every n works", [query])

    def one_family(self, family: Family) -> Section:
        within(len(family), MAX_FAMILY, "the number of permutations in a family")
        premise, queries = [call("X", self.theta), *self.values], []
        for i, phi in enumerate(family, 1):
            comment = f"Items 1 and 2: if θ is in X, then φ{i}·θ is in Y."
            queries.append(Query(comment, self.at("Y", self.element(phi)), premise))
        for (i, phi), (j, psi) in itertools.combinations(enumerate(family, 1), 2):
            comment = f"Item 3: if θ is in X, then the θ′ with φ{i}·θ = φ{j}·θ′ is not."
            queries.append(Query(comment, f"(not {self.at('X', self.element(phi.then(psi.inverse())))})", premise))
        remarks = [f"φ{i} = {self.names.permutation(phi)}" for i, phi in enumerate(family, 1)]
        return Section(f"The degree is at least {len(family)}, by one family for all θ", queries, remarks)

    def families(self, families: Sequence[Family]) -> Section:
        elements = orbit(self.problem.group, self.identity, MAX_GROUP, "the order of the group")
        n, cosets = len(families[0]), self.cosets(MAX_COSETS)
        within(len(families) * len(elements) * math.comb(n + 1, 2), MAX_TERMS, "the number of conditions on families")
        numbers = {self.coset(g): k for k, g in enumerate(cosets)}
        index = {g: numbers[self.coset(g)] for g in elements}
        theta, premises, why = self.any_orbit()
        named = [
            Definition(f"{s}{k}", [], "Bool", self.at(s, g, theta)) for k, g in enumerate(cosets) for s in ("X", "Y")
        ]

        def moves(phi: Permutation) -> list[tuple[int, int]]:
            act = phi.action(self.d)
            return sorted({(index[g], index[act(g)]) for g in elements})

        for k, family in enumerate(families, 1):
            items = [f"(=> X{a} Y{b})" for phi in family for a, b in moves(phi)]
            for phi, psi in itertools.combinations(family, 2):
                items += [f"(not (and X{a} X{b}))" for a, b in moves(phi.then(psi.inverse()))]
            comment = f"Items 1 to 3 for {', '.join(map(self.names.permutation, family))}."
            named.append(Definition(f"family-{k}", [], "Bool", smt.every(items), comment))
        claim = smt.some(f"family-{k + 1}" for k in range(len(families)))
        query = Query("Some listed family works on θ's orbit.", claim, premises, named, points=2 * len(cosets))
        remarks = [why, "Xk and Yk say that the k-th g has g·θ in X and in Y."]
        return self.by_cosets(f"The degree is at least {n}, by a family for each orbit", [query], remarks)

    def tendency(self, n: Number) -> Section:
        cosets = self.cosets(MAX_POINTS if self.problem.space.kind in ("orbit", "distribution") else MAX_COSETS)
        theta, premises, why = self.any_orbit()
        sizes = [Definition(f"size-{s}", [], "Real", smt.how_many(self.at(s, g, theta) for g in cosets)) for s in "YX"]
        claim = f"(>= size-Y {smt.times(n, 'size-X')})"
        query = Query(f"|Y| ≥ {short(n)}·|X| on θ's orbit.", claim, premises, sizes, points=2 * len(cosets))
        remarks = [why, "As g runs through G, g·θ hits each point equally often, so counting the g keeps the ratio."]
        return self.by_cosets(f"The tendency is at least {short(n)}", [query], remarks)

    def rotation(self, turn: Permutation, m: int, n: int) -> Section:
        within(n - m + 1, MAX_FAMILY, "the number of turns to confirm")
        within(m + n, MAX_POINTS, "the number of places on a circle")
        powers = [Permutation(), *itertools.accumulate([turn] * (m + n), Permutation.then)]
        premise = [call("X", self.theta), *self.values]
        queries = [
            Query(f"If θ is in X, then φ^{k}·θ is in Y.", self.at("Y", self.element(powers[k])), premise)
            for k in range(m, n + 1)
        ]
        back = (f"(= {self.theta[i]} {self.theta[int(j)]})" for i, j in enumerate(self.element(powers[-1])))
        queries.append(Query(f"φ^{m + n}·θ is θ.", smt.every(back), points=0))
        remarks = [
            f"φ = {self.names.permutation(turn)}",
            f"The circles θ, φ·θ, φ^2·θ, … of {m + n} places divide an orbit between them, and each holds its "
            f"points equally often. If k ≥ 1 places are in X, then at least k + {n - m} are in Y. So k ≤ {m}, "
            "and the ratio follows.",
        ]
        if m + n <= MAX_CIRCLE:
            x, y = smt.numbered("in-X", m + n), smt.numbered("in-Y", m + n)
            known = [f"(=> {x[j]} {y[(j + k) % (m + n)]})" for j in range(m + n) for k in range(m, n + 1)]
            known += [f"(not (and {a} {b}))" for a, b in zip(x, y, strict=True)]
            claim = f"(>= {smt.times(m, smt.how_many(y))} {smt.times(n, smt.how_many(x))})"
            queries.append(Query("On any such circle, the ratio holds.", claim, known, unknowns=x + y, points=0))
        return Section(f"The tendency is at least {short(ratio(n, m))}, by turning", queries, remarks)

    def meaning(self, point: Point) -> Hashable:
        """Two codes may stand for one distribution."""
        return frozenset(self.problem.space.atoms(point[: self.d]))

    def points(self, point: Point) -> list[Point]:
        found = orbit(self.problem.group, point, MAX_POINTS, "the number of points in the orbit")
        return list({self.meaning(p): p for p in found}.values())

    def count(self, point: Point, count: Count) -> Section:
        heading = f"The tendency is at most {short(count.ratio)}, and the degree at most {count.B // count.A}"
        repeats = math.prod(map(math.factorial, Counter(point[: self.d]).values()))
        dealt = bool(self.symmetry) and math.factorial(self.d) > MAX_POINTS * repeats
        if dealt:
            points = [moved(g, point) for g in self.cosets(MAX_POINTS)]
            order = math.prod(math.factorial(len(cell)) for cell in self.cells)
        else:
            points, order, repeats = self.points(point), 1, 1
        sizes, claims = [], []
        for name, size in (("Y", count.B), ("X", count.A), ("in-Theta", sum(count))):
            body = smt.how_many(call(name, smt.numbers(p)) for p in points)
            sizes.append(Definition(f"size-{name}", [], "Real", body))
            claims.append(f"(= {smt.times(order, f'size-{name}')} {smt.times(repeats, number(size))})")
        comment = f"The orbit of {self.shown(point)} counts (B, A, tie) = ({', '.join(map(short, count))})."
        query = Query(comment, smt.every(claims), self.values_at(points), sizes, points=2 * len(points))
        remarks = ["Both are minima over orbits, and the degree is at most the tendency (Theorem 3.6)."]
        if not dealt:
            return Section(heading, [query], remarks)
        remarks.append(f"A coset has {short(order)} elements, and {short(repeats)} elements of G give each point.")
        return self.by_cosets(heading, [query], remarks)

    def clique(self, point: Point, n: int) -> Section:
        points, cosets = self.points(point), self.cosets(MAX_POINTS)
        within(len(points) * len(cosets), MAX_TERMS, "the number of points times group elements")
        index = {self.meaning(p): k for k, p in enumerate(points)}
        named = [
            Definition(f"{s}{k}", [], "Bool", call(s, smt.numbers(p))) for k, p in enumerate(points) for s in ("X", "Y")
        ]
        picks, premises = smt.numbered("pick", len(cosets)), self.values_at(points)
        for k, p in enumerate(points):
            sources = (index[self.meaning(moved(g, p))] for g in cosets)
            covers = smt.how_many(f"(and {pick} X{source})" for pick, source in zip(picks, sources, strict=True))
            premises.append(f"(<= {covers} {smt.when(f'Y{k}')})")
        inhabited = smt.some(smt.numbered("X", len(points)))
        claim = smt.every([inhabited, f"(<= {smt.how_many(picks)} {n})"])
        comment = f"X is not empty, and no {n + 1} of the elements of G meet items 1 to 3."
        remarks = [
            f"Xk and Yk say that the k-th point of the orbit of {self.shown(point)} is in X and in Y.",
            "The solver picks elements φ = g⁻¹. A point p is in φ·X when g·p is in X. Items 1 to 3 say that "
            "a point of Y is in at most one picked image, and any other point in none.",
        ]
        query = Query(comment, claim, premises, named, picks, 2 * len(points))
        return self.by_cosets(f"The degree is at most {n}", [query], remarks)

    def closed(self) -> Section:
        queries = [
            Query(
                f"The generator {self.names.permutation(g)} maps Θ into itself.",
                self.at("in-Theta", self.element(g)),
                [call("in-Theta", self.theta)],
            )
            for g in self.problem.group.generators()
        ]
        return Section("Θ is closed under the group", queries)

    def not_closed(self, point: Point, phi: Permutation) -> Section:
        before, after = (self.at("in-Theta", g, smt.numbers(point)) for g in (self.identity, self.element(phi)))
        comment = f"{self.names.permutation(phi)} sends θ = {self.shown(point)} out of Θ."
        return Section("Θ is not closed under the group", [Query(comment, f"(and {before} (not {after}))")])

    def not_simple(self, points: Sequence[Point]) -> Section:
        cosets, written = self.cosets(MAX_POINTS), list(map(smt.numbers, points))
        within(len(points) * len(cosets), MAX_TERMS, "the number of points times group elements")
        works = smt.some(smt.every(self.at("Y", g, p) for p in written) for g in cosets)
        values = self.values_at([*points, *(moved(g, p) for g in cosets for p in points)])
        in_x = smt.every(call("X", p) for p in written)
        queries = [
            Query("Each of these points is in X.", in_x, values, points=len(points)),
            Query("No g in G sends them all into Y.", f"(not {works})", values, points=len(points) * len(cosets)),
        ]
        return self.by_cosets(
            "No one permutation serves every orbit", queries, [f"θ = {self.shown(p)}" for p in points]
        )
