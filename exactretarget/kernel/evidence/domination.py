"""Domination: the one lemma behind copies, blocks of copies, subsets and loops.

ψ dominates if it keeps Θ and f(A|ψ·θ) ≤ f(B|θ) everywhere. With φ_0 the identity, let each ψ = φ_i⁻¹φ_j, for i ≠ j,
dominate. Then φ_1, ..., φ_n show n-retargetability.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..group import Permutation, permutation
from ..limits import Invalid, require
from ..linear import Vector
from ..numbers import Number
from ..options import Cell, Option, options_on, sample
from ..problem import Problem
from ..sizes import Ratio
from ..term import Term
from .comparison import Comparison, reads_only_the_best, suits_empty_sets
from .fact import Bounds, Evidence, Fact
from .known import FromPolicies, Known, Witnesses, may_stop

Mixture = tuple[tuple[Number, Vector | int], ...]  # (weight, an option or the number of a witness)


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
class Domination(Evidence):
    n: Any  # an Extended; for blocks, it may be a polynomial in the sizes
    family: tuple[Permutation, ...] | Blocks
    mixtures: tuple[tuple[Vector, Mixture], ...] = ()  # a vector, and a mixture of options that is at least as good
    witnesses: Witnesses | None = None  # with these, an MDP's list of options is not used
    kind = "domination"
    needs_space, every_size = False, True

    @property
    def needs_options(self) -> bool:
        return self.witnesses is None

    def comparison(self, problem: Problem) -> Comparison:
        known: FromPolicies | None = None
        if self.witnesses is not None:
            if problem.mdp is None:
                raise Invalid("only an MDP has policies")
            plain = all(o.weight == 1 and not o.mark for o in problem.options)
            stopping = reads_only_the_best(problem) and may_stop(problem.mdp, problem.space.signs)
            known = FromPolicies(problem.mdp, self.witnesses, plain, stopping)
            for name in "" if problem.options or suits_empty_sets(problem) else "AB":
                require(known.has_an_option(name), f"{name} is not shown to have an option")
        vectors = known.vectors if known else []
        mixtures = {x: tuple((w, vectors[y] if isinstance(y, int) else y) for w, y in ys) for x, ys in self.mixtures}
        if isinstance(self.family, Blocks):
            family, options = _two_of_each_block(problem, self.family, self.n)
        else:
            family = self.family
            require(self.n == len(family) or (self.n == math.inf and not any(family)), "n is not the family's size")
            mixed = (x for vector, mixture in mixtures.items() for x in (vector, *(option for _, option in mixture)))
            singled_out = {*itertools.chain(*family), *(i for x in mixed for i, _ in x)}
            require(not (problem.sizes and problem.sizes.outcomes & singled_out), "it names an outcome of a free block")
            options = sample(problem.options, singled_out)
        for number, phi in enumerate(family, 1):
            require(problem.space.kept_by(phi), f"permutation {number} does not evidently keep the space")
        return Comparison(problem, family, known or Known(options), mixtures)

    def check(self, problem: Problem) -> Fact:
        comparison = self.comparison(problem)
        exact, single = comparison.of_values(), problem.space.kind != "distribution"
        require(exact or (single and comparison.of_order()), "the permutations are not shown to dominate")
        if problem.sizes and isinstance(self.n, Term):
            least = math.floor(problem.sizes.least(Ratio(self.n)))
            return Fact(Bounds(least), one_family=True, distributions=exact, growing=Ratio(self.n))
        return Fact(Bounds(self.n), one_family=True, distributions=exact)


def _two_of_each_block(problem: Problem, blocks: Blocks, n: Any) -> tuple[Sequence[Permutation], list[Option]]:
    """Outcomes of one cell are alike, and so are stretches. One outcome can stand for each stretch, and two for all."""
    require(problem.symmetric, "cells are interchangeable only under all of S_d, for a rule that reads utilities")
    require(n != math.inf and problem.never_negative(n - 1), "there must be some copies, and finitely many")
    pairs = blocks.cells(problem)
    copies = 1 if n == 1 else min(2, *(b.size for _, b in pairs))
    firsts = {cell.first: list(itertools.islice(itertools.chain(*cell.ranges), 3)) for cell in problem.cells}
    for a, b in pairs:
        require(problem.never_negative(problem.size([b]) - n * problem.size([a])), "a cell has no room for the copies")
        require(a.coefficients == b.coefficients, "a lottery, a constraint or the rule tells two paired cells apart")
        firsts[a.first] = [a.first]
    swaps = [[(a.first, firsts[b.first][k]) for a, b in pairs] for k in range(copies)]
    family = [permutation(move for i, j in swap for move in ((i, j), (j, i))) for swap in swaps]
    return family, options_on(problem.options, set(itertools.chain(*firsts.values())))
