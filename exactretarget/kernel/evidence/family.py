"""Statements about θ and one permutation of it, for all θ, which proofs by splits establish.

Each goal looks at what a tree can reach at θ (bit 1) and at the permuted point (bit 2).
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..group import Permutation, cycles, swap
from ..limits import at, require, tick
from ..numbers import Extended, ratio
from ..problem import Problem
from ..proof import Proof, done_regions
from ..reach import Leaves, Reach
from ..region import whole_space
from ..tree import Cases, Tree
from .fact import Bounds, Evidence, Fact


class Goal(NamedTuple):
    name: str
    phi: Permutation
    met: Callable[[Leaves], bool]

    def reach(self, tree: Tree, d: int) -> Reach:
        return Reach(tree, [range(d), list(map(self.phi.inverse(), range(d)))])

    def up_to(self, labels: Sequence[int]) -> Hashable:
        """Equal for goals that differ only by exchanging outcomes of equal label."""
        tick(5 + len(self.phi) ** 2 // 8)
        words = ([labels[i] for i in cycle] for cycle in cycles(self.phi))
        turned = (min(tuple(word[k:] + word[:k]) for k in range(len(word))) for word in words)
        return self.met, frozenset(Counter(turned).items())


def retargeted(leaves: Leaves) -> bool:
    return not leaves["A"] & 1 or not (leaves["A"] | leaves["tie"] | leaves["outside"]) & 2


def disjoint(leaves: Leaves) -> bool:
    return leaves["A"] != 3


def stays_inside(leaves: Leaves) -> bool:
    return not leaves["tie"] & 1 or not leaves["outside"] & 2


def family_goals(family: Sequence[Permutation]) -> Iterator[Goal]:
    for i, phi in enumerate(family, 1):
        yield Goal(f"items 1 and 2 for permutation {i}", phi, retargeted)
    for (i, phi), (j, psi) in itertools.combinations(enumerate(family, 1), 2):
        # φ·θ = ψ·θ′ exactly when θ′ = ψ⁻¹φ·θ.
        yield Goal(f"item 3 for permutations {i} and {j}", phi.then(psi.inverse()), disjoint)


def rotation_goals(turn: Permutation, m: int, n: int) -> Iterator[Goal]:
    phi = Permutation()
    for k in range(1, m + n + 1):
        tick(5 + len(turn))
        phi = phi.then(turn)
        if m <= k <= n:
            yield Goal(f"{k} turns", phi, retargeted)
    require(not phi, "m + n turns are not the identity")


def unlike(goals: Iterable[Goal], labels: Sequence[int] | None) -> Iterator[Goal]:
    """The first of each kind."""
    seen: set[Hashable] = set()
    for number, goal in enumerate(goals):
        if (kind := number if labels is None else goal.up_to(labels)) not in seen:
            seen.add(kind)
            yield goal


def is_symmetry(problem: Problem, supplied: Cases | None, phi: Permutation) -> bool:
    """φ need not lie in G."""
    if problem.symmetric:
        tick(len(problem.cells))
        return any(all(any(i in stretch for stretch in cell.ranges) for i in phi) for cell in problem.cells)
    return problem.space.filtered and problem.space.kept_by(phi) and problem.cases(supplied).tree.kept_by(phi)


def require_alike(problem: Problem, supplied: Cases | None, labels: Sequence[int] | None) -> None:
    for i, label in enumerate(labels or ()):
        require(i == label or is_symmetry(problem, supplied, swap(i, label)), f"outcome {i} is not like its label")


def closure_goals(problem: Problem) -> Iterator[Goal]:
    for i, generator in enumerate(problem.group.generators(), 1):
        yield Goal(f"generator {i} keeps the space", generator, stays_inside)


def space_tree(problem: Problem) -> Tree:
    return problem.guarded(Tree((), "tie"))


def _require_goals(problem: Problem, tree: Tree, goals: Iterator[Goal], proofs: Sequence[Proof]) -> None:
    start = whole_space(problem.space)
    for goal, proof in itertools.zip_longest(goals, proofs):
        require(goal is not None and proof is not None, "there must be one proof for each goal")
        with at(goal.name):
            reach = goal.reach(tree, problem.d)
            for region, note in done_regions(proof, start):
                require(note is None and goal.met(reach(region)), "a region called done does not show it")


@dataclass(frozen=True)
class Family(Evidence):
    """The identity retargets only if A never wins, and then it can be taken any number of times."""

    n: Extended
    permutations: tuple[Permutation, ...]
    tree: Cases | None
    proofs: tuple[Proof, ...]
    labels: tuple[int, ...] | None = None  # swapping an outcome with its label changes neither Θ nor the winner
    kind = "family"

    def check(self, problem: Problem) -> Fact:
        family = self.permutations
        require(self.n == len(family) or (self.n == math.inf and not any(family)), "n is not the family's size")
        tree = problem.tree(self.tree)
        require_alike(problem, self.tree, self.labels)
        _require_goals(problem, tree, unlike(family_goals(family), self.labels), self.proofs)
        return Fact(Bounds(self.n), one_family=True)


@dataclass(frozen=True)
class Rotation(Evidence):
    """A permutation that comes round in m + n turns, of which the m-th to the n-th each meet items 1 and 2."""

    turn: Permutation
    m: int
    n: int
    tree: Cases | None
    proofs: tuple[Proof, ...]
    kind = "rotation"

    def check(self, problem: Problem) -> Fact:
        require(0 < self.m <= self.n, "m must lie between 1 and n")
        _require_goals(problem, problem.tree(self.tree), rotation_goals(self.turn, self.m, self.n), self.proofs)
        return Fact(tendency=Bounds(ratio(self.n, self.m)))


@dataclass(frozen=True)
class Closure(Evidence):
    """A finite Θ needs no proofs: its points are tried."""

    proofs: tuple[Proof, ...]
    kind = "closure"
    needs_options = False

    def check(self, problem: Problem) -> Fact:
        if not problem.space.finite:
            _require_goals(problem, space_tree(problem), closure_goals(problem), self.proofs)
        else:
            require(not self.proofs, "a finite space takes no proofs")
            members = set(problem.space.members())
            for generator in problem.group.generators():
                tick((1 + len(members)) * problem.d)
                require(members == set(map(generator.action(problem.d), members)), "a point leaves the space")
        return Fact(closed=True)
