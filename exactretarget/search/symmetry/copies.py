"""Copies of A inside B, for lotteries, constraints and subgroups."""

import itertools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

from ...kernel import linear
from ...kernel.group import Permutation
from ...kernel.linear import Vector
from ...kernel.numbers import Number
from ...kernel.options import A, B, Option, multiset
from ...kernel.rules import ByUtility, Function
from ...kernel.signs import flipped
from ..ledger import Ledger
from .domination import kept_sides, offer_family
from .involutions import Backtracker, demands

_MAX_OPTIONS = 5_000
_STEPS = 20_000
_CANDIDATES = 120  # the largest clique among more would take too long


Multiset = Mapping[tuple[Vector, Number], Number]


def moved(phi: Permutation, vectors: Multiset) -> Multiset:
    return {(phi.moved(vector), mark): weight for (vector, mark), weight in vectors.items()}


def inside(part: Multiset, whole: Multiset) -> bool:
    return all(weight <= whole.get(key, 0) for key, weight in part.items())


def _negated(vector: Vector) -> Vector:
    return tuple((i, -c) for i, c in vector)


class _Finder:
    def __init__(self, ledger: Ledger, options: Sequence[Option], kept: Sequence[str]) -> None:
        self.ledger, self.space = ledger, ledger.problem.space
        self.a, self.b, self.kept = (multiset(options, sides) for sides in (A, B, kept))
        self.named = ledger.problem.rule.outcomes if isinstance(ledger.problem.rule, ByUtility) else frozenset()

    def valid(self, phi: Permutation) -> bool:
        return (
            phi == phi.inverse()
            and self.named.isdisjoint(phi)
            and inside(moved(phi, self.a), self.b)
            and moved(phi, self.kept) == self.kept
            and self.space.kept_by(phi)
            and phi in self.ledger.words
        )

    def backtracker(self) -> Backtracker:
        constraints: dict[tuple[Vector, Hashable], Number] = {}
        for atom in linear.comparisons(self.space.where):
            d = self.space.group.d
            terms = tuple(term for term in atom.form.terms if term[0] < d)
            constant, free = atom.form.constant, atom.form.terms[len(terms) :]
            constraints[terms, (constant, free, atom.signs)] = 1
            constraints[_negated(terms), (-constant, _negated(free), flipped(atom.signs))] = 1
        found = Backtracker(demands(self.a, self.b), _STEPS + 50 * len(self.b))  # type: ignore[arg-type]
        found.add(demands(self.kept, self.kept) + demands(constraints, constraints))  # type: ignore[arg-type]
        return found

    def greedy(self) -> list[Permutation]:
        search, family = self.backtracker(), list[Permutation]()
        used: set[int] = set()
        while len(family) < self.ledger.wanted_degree:
            for phi in filter(self.valid, search.search(used)):
                copy = moved(phi, self.a)
                if phi not in family and all(moved(psi, copy) == copy for psi in family):
                    break
            else:
                break
            family.append(phi)
            used.update(phi)
            search.add(demands(copy, copy))  # type: ignore[arg-type]
        return family

    def clique(self, candidates: Iterable[Permutation]) -> list[Permutation]:
        chosen = list(itertools.islice(filter(self.valid, candidates), _CANDIDATES))
        if len(chosen) < 2:
            return chosen
        import networkx as nx

        copies: list[Multiset] = [moved(phi, self.a) for phi in chosen]
        graph: nx.Graph[int] = nx.empty_graph(len(chosen))
        graph.add_edges_from(
            (i, j)
            for i, j in itertools.combinations(graph, 2)
            if moved(chosen[i], copies[j]) == copies[j] and moved(chosen[j], copies[i]) == copies[i]
        )
        return [chosen[i] for i in sorted(nx.max_weight_clique(graph, weight=None)[0])]

    def best(self) -> list[Permutation]:
        family = self.greedy()
        if len(family) < self.ledger.wanted_degree:
            listed = self.ledger.words.listed()
            family = max(family, self.clique(listed or self.backtracker().search()), key=len)
        return family


def copies(ledger: Ledger) -> None:
    """For a user's function the lemma does not apply, but copies are still the best guess at a family."""
    problem = ledger.problem
    if not problem.options or sum(o.span for o in problem.options) > _MAX_OPTIONS:
        return
    for kept in kept_sides(problem):
        if ledger.degree.lower < ledger.wanted_degree:
            family = _Finder(ledger, problem.listed, kept).best()
            ledger.remember(family)
            if isinstance(problem.rule, ByUtility) and len(family) > ledger.degree.lower:
                offer_family(ledger, family)
    if isinstance(problem.rule, Function) and not ledger.hints:  # it may read only which outcomes an option has
        supports = [replace(o, vector=tuple((i, 1) for i, _ in o.vector)) for o in problem.listed]
        ledger.remember(_Finder(ledger, supports, ()).best())
