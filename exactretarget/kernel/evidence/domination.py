"""Domination: the one lemma behind copies, blocks of copies, subsets and loops.

ψ dominates if it keeps Θ and f(A|ψ·θ) ≤ f(B|θ) everywhere. With φ_0 the identity, let each ψ = φ_i⁻¹φ_j, for i ≠ j,
dominate. Then φ_1, ..., φ_n show n-retargetability.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ..group import Permutation, permutation
from ..limits import Invalid, require, tick
from ..linear import Vector
from ..mdp import as_vector
from ..numbers import Extended, Number
from ..options import SETS, Cell, Option, multiset, options_on, sample
from ..problem import Problem
from ..rules import Bandit, Score
from ..score import UTILITY, Expression
from ..shape import RISES, Change
from ..signs import EQ, GT, LT, among, flipped, multiplied, sign
from .fact import Bounds, Evidence, Fact

Mixture = tuple[tuple[Number, Vector], ...]  # (weight, option)


@dataclass(frozen=True)
class Blocks:
    """For each pair of cells (a, b), φ_i swaps all of a with the i-th stretch of as many outcomes in b."""

    pairs: tuple[tuple[int, int], ...]  # a cell is named by its first outcome

    def cells(self, problem: Problem) -> list[tuple[Cell, Cell]]:
        cells, named = {cell.first: cell for cell in problem.cells}, list(itertools.chain(*self.pairs))
        require(named and len(set(named)) == len(named), "the pairs must be some cells, each named once")
        require(all(i in cells for i in named), "a cell is named by its first outcome")
        return [(cells[i], cells[j]) for i, j in self.pairs]


@dataclass(frozen=True)
class Witness:
    """A policy of an MDP, with the option that it gives."""

    actions: tuple[tuple[int, int], ...]  # (state, the number of its action)
    option: Vector
    excess: Vector | None


@dataclass(frozen=True)
class Domination(Evidence):
    n: Extended
    family: tuple[Permutation, ...] | Blocks
    mixtures: tuple[tuple[Vector, Mixture], ...] = ()  # a vector, and a mixture of options that is at least as good
    witnesses: tuple[Witness, ...] = ()  # with these, an MDP's options are not used
    kind = "domination"

    @property
    def needs_options(self) -> bool:
        return not self.witnesses

    def comparison(self, problem: Problem) -> "_Comparison":
        if isinstance(self.family, Blocks):
            family, options = _two_of_each_block(problem, self.family, self.n)
        else:
            family = self.family
            require(self.n == len(family) or (self.n == math.inf and not any(family)), "n is not the family's size")
            mixed = (x for vector, mixture in self.mixtures for x in (vector, *(option for _, option in mixture)))
            options = sample(problem.options, {*itertools.chain(*family), *(i for x in mixed for i, _ in x)})
        for number, phi in enumerate(family, 1):
            require(problem.space.kept_by(phi), f"permutation {number} does not evidently keep the space")
        return _Comparison(problem, family, _known_options(problem, self.witnesses) or options, self.mixtures)

    def check(self, problem: Problem) -> Fact:
        comparison = self.comparison(problem)
        exact = comparison.of_values(complete=not self.witnesses)
        single = problem.space.kind != "distribution" and not self.witnesses
        require(exact or (single and comparison.of_order()), "the permutations are not shown to dominate")
        return Fact(Bounds(self.n), one_family=True, distributions=exact)


def _two_of_each_block(problem: Problem, blocks: Blocks, n: Extended) -> tuple[Sequence[Permutation], list[Option]]:
    """Outcomes of one cell are alike, and so are stretches. One outcome can stand for each stretch, and two for all."""
    require(problem.symmetric, "cells are interchangeable only under all of S_d, for a rule that reads utilities")
    pairs, copies = blocks.cells(problem), int(min(n, 2))
    firsts = {cell.first: list(itertools.islice(itertools.chain(*cell.ranges), 3)) for cell in problem.cells}
    for a, b in pairs:
        require(n != math.inf and n * a.size <= b.size, f"a cell of {b.size} outcomes has no room for the copies")
        require(a.coefficients == b.coefficients, "a lottery, a constraint or the rule tells two paired cells apart")
        firsts[a.first] = [a.first]
    swaps = [[(a.first, firsts[b.first][k]) for a, b in pairs] for k in range(copies)]
    family = [permutation(move for i, j in swap for move in ((i, j), (j, i))) for swap in swaps]
    return family, options_on(problem.options, set(itertools.chain(*firsts.values())))


def _known_options(problem: Problem, witnesses: Sequence[Witness]) -> list[Option]:
    """Without a list: some options of B, and vectors of which each option outside B is a mixture, standing for A."""
    if not witnesses:
        return []
    if (mdp := problem.mdp) is None:
        raise Invalid("only an MDP has policies")
    kind = mdp.criterion, mdp.compare, mdp.B
    require(kind == ("average", "destination", None), 'policies serve average destinations, against "rest"')
    require(all(mdp.actions[s] for s in mdp.reachable), "the episode can end")
    known = [Option(None, ((s, 1),), "A") for s in mdp.A]
    for witness in witnesses:
        policy = {s: mdp.actions[s][k][1] for s, k in witness.actions}
        successors = {mdp.start, *(t for row in policy.values() for t, _ in row)}
        require(len(policy) == len(witness.actions), "a policy acts twice in one state")
        require(successors <= policy.keys(), "a policy can get to a state where it does not say what to do")
        mdp.require_option(policy, witness.option, witness.excess)
        require(mdp.side(witness.option, set()) == "B", "a policy's option is not in B")
        known.append(Option(None, witness.option, "B"))
    return known


def images(family: Sequence[Permutation], vectors: Iterable[Vector]) -> set[Vector]:
    """ψ·x for each x, and each ψ = φ_i⁻¹φ_j with i ≠ j. Only a φ that touches a vector is applied to it."""
    forwards = [Permutation(), *family]
    backwards = [phi.inverse() for phi in forwards]
    touching = defaultdict(set)
    for i, phi in enumerate(forwards):
        for outcome in phi:
            touching[outcome].add(i)

    def moves(vector: Vector, permutations: Sequence[Permutation]) -> dict[Vector, set[int]]:
        """Each image, with the permutations that give it. Two of those that leave it alone say enough."""
        movers = set[int]().union(*(touching[outcome] for outcome, _ in vector))
        tick((2 + len(movers)) * (3 + len(vector)))
        found: dict[Vector, set[int]] = defaultdict(set)
        for i in [*movers, *itertools.islice((i for i in range(len(forwards)) if i not in movers), 2)]:
            found[permutations[i].moved(vector)].add(i)
        return found

    halfway: dict[Vector, set[int]] = defaultdict(set)
    for vector in vectors:
        for image, by in moves(vector, forwards).items():
            halfway[image] |= by
    return {image for y, js in halfway.items() for image, by in moves(y, backwards).items() if len(js | by) > 1}


def _extreme_rules(side: int) -> tuple[list[Expression], list[Expression]]:
    """The ways to write "X holds a best option", and "the weight of X's best options". LT is for the worst."""
    own, every = (Expression("greatest" if side == GT else "least", (UTILITY,), name) for name in "XC")

    def reaches(x: Expression) -> list[Expression]:
        orders = (((x, every), side), ((every, x), flipped(side)))
        return [Expression("compare", pair, signs) for pair, way in orders for signs in (EQ, EQ | way)]

    return reaches(own), [Expression("sum", (test,), "X") for test in reaches(UTILITY)]


def extreme_rule(score: Score) -> tuple[int, bool] | None:
    """For a score that reads only the best or the worst options: which, and whether it only asks if X holds one."""
    for side in (GT, LT):
        holds, weighs = _extreme_rules(side)
        if score.first == score.second and score.first in (*holds, *weighs):
            return side, score.first in holds
    return None


class _Comparison:
    """Of f(A|ψ·θ) with f(B|θ), for all the ψ at once. Their inverses are among them, so either way of moving serves."""

    def __init__(
        self,
        problem: Problem,
        family: Sequence[Permutation],
        options: Sequence[Option],
        mixtures: Iterable[tuple[Vector, Mixture]],
    ) -> None:
        self.problem, self.rule, self.family, self.options = problem, problem.by_utility, family, options
        self.mixtures: Mapping[Vector, Mixture] = dict(mixtures)
        self.inside = cache(self._inside)

    def _inside(self, part: str, whole: str) -> bool:
        """Whether each ψ moves the first set into the second, as multisets of vectors with their marks."""
        alike, target = defaultdict(list), multiset(self.options, SETS[whole])
        for (vector, mark), weight in multiset(self.options, SETS[part]).items():
            alike[mark, weight].append(vector)
        moved = ((x, mark, weight) for (mark, weight), xs in alike.items() for x in images(self.family, xs))
        return all(weight <= target.get((x, mark), 0) for x, mark, weight in moved)

    def change(self, before: Expression, after: Expression) -> int:
        """From the first at ψ·θ, with X as A, to the second at θ, with X as B."""

        def named(first: str, second: str) -> tuple[str, str]:
            return "A" if first == "X" else first, "B" if second == "X" else second

        setting = Change(
            inside=lambda first, second: self.inside(*named(first, second)),
            around=lambda first, second: self.inside(*named(first, second)[::-1]),
            keeps=lambda outcome: not any(outcome in phi for phi in self.family),
        )
        return self.problem.shape.change(before, after, setting)

    def by_shape(self, score: Score) -> bool:
        return among(self.change(score.first, score.second), RISES)

    def outdone(self, vector: Vector, options: Collection[Vector], side: int) -> bool:
        """Whether, at each θ, one of these options is at least as good as the vector; for LT, at least as bad."""
        if vector in options or vector not in self.mixtures:
            return vector in options
        mixture = self.mixtures[vector]
        tick(sum(1 + len(x) for _, x in mixture))
        lead = as_vector([*((i, w * c) for w, x in mixture for i, c in x), *((i, -c) for i, c in vector)])
        is_mixture = sum(w for w, _ in mixture) == 1 and all(w > 0 and x in options for w, x in mixture)
        return is_mixture and all(among(multiplied(sign(c), self.problem.space.signs), side | EQ) for _, c in lead)

    def _by_extremes(self, side: int, holds: bool) -> bool:
        """If A has a best option at ψ·θ, then B has one at θ that is as good."""
        a, b, c = ({x for x, _ in multiset(self.options, SETS[name])} for name in "ABC")
        a_is_matched = all(self.outdone(x, b, side) for x in images(self.family, a)) if holds else self.inside("A", "B")
        rivals = [x for x in c - a if not self.outdone(x, b, side)]
        return a_is_matched and all(self.outdone(x, c, side) for x in images(self.family, rivals))

    def of_values(self, complete: bool) -> bool:
        """The inequality for f itself, which passes to every distribution."""
        if isinstance(self.rule, Bandit):
            return complete and self.inside("A", "B") and self.inside("C", "C")
        side, holds = extreme_rule(self.rule) or (0, False)
        return (complete and self.by_shape(self.rule)) or (holds and self._by_extremes(side, holds))

    def of_order(self) -> bool:
        """The inequality for other scores, which order A and B as f does at each single θ."""
        if isinstance(self.rule, Bandit):
            return False
        score = Score(*self.problem.shape.same_order(self.rule.first, self.rule.second))
        extreme = extreme_rule(score)
        return self.by_shape(score) or (extreme is not None and self._by_extremes(*extreme))
