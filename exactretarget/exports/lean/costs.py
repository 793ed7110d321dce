"""What Lean's kernel can afford. A unit is roughly a second; the divisors are fitted to measured runs."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from ...errors import BeyondReach
from ...kernel import linear
from ...kernel.group import Permutation, Point
from ...kernel.linear import Comparison, Condition
from ...kernel.options import A
from ...kernel.problem import Problem
from ...kernel.rules import Function, Table
from ...kernel.tree import Branch, Cases, Tree
from ..report.statement import built_in

CLAIM = 60  # for the claim alone
FILE = 45  # bounds are added while the whole file stays below this
SLIGHT = 1  # a bound that costs no more than this is always added
MAX_GROUP = 120
_MAX_SEARCH = 50_000


def _paths(formula: Condition) -> tuple[int, int]:
    """In how many ways a formula, read from left to right, can turn out true, and false."""
    if isinstance(formula, Comparison):
        return 1, 1
    order = 1 if formula.kind == "all" else -1
    going, stopped = 1, 0
    for part in formula.parts:
        on, stop = _paths(part)[::order]
        going, stopped = min(going * on, 10**9), stopped + going * stop
    return (going, stopped) if order == 1 else (stopped, going)


def _search(sets: Sequence[frozenset[Point]], n: int, left: int) -> int:
    """What is left of a budget of steps after Lean's search for n disjoint sets, when there are none."""
    for place, taken in enumerate(sets[: max(len(sets) - n + 1, 0)] if n > 1 else ()):
        if left < 0:
            break
        rest = sets[place + 1 :]
        left = _search([other for other in rest if taken.isdisjoint(other)], n - 1, left - len(rest))
    return left


class Costs:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.d = problem, problem.d

    @cached_property
    def _elements(self) -> set[tuple[int, ...]]:
        """The group, which every argument about orbits lists."""
        group = self.problem.group
        actions = [generator.action(self.d) for generator in group.generators()]
        found: set[Any] = {tuple(range(self.d))}
        while fresh := {act(p) for p in found for act in actions} - found:
            found |= fresh
            if len(found) > MAX_GROUP:
                limit = (
                    f"to d = 5, and here d = {self.d}" if group.full else f"to {MAX_GROUP} elements, and it has more"
                )
                raise BeyondReach(f"Lean must list the group, which it does {limit}")
        return found

    @property
    def order(self) -> int:
        return len(self._elements)

    def orbit(self, point: Point) -> set[Point]:
        return {tuple(point[i] for i in p) for p in self._elements}

    @cached_property
    def _tree(self) -> Tree:
        return self.problem.tree(None)

    @cached_property
    def _depth(self) -> int:
        heights: dict[Branch, int] = {}
        for i, fork in enumerate(self._tree.forks):
            heights[i] = 1 + max(heights.get(branch, 0) for branch in fork.branches)
        return heights.get(self._tree.root, 0)

    @cached_property
    def _atoms(self) -> int:
        space = self.problem.space
        return len(list(linear.comparisons(space.each))) * self.d + len(list(linear.comparisons(space.where)))

    @cached_property
    def _verdict(self) -> float:
        """Deciding who wins at one point."""
        rule, space = self.problem.rule, self.problem.space
        inside = (self.d + self._atoms) / 500 + len(space.points) / 2000
        if isinstance(rule, Table):
            return inside + len(rule.rows) / 2000
        if isinstance(rule, Function):
            return inside + (self._depth / 200 if isinstance(rule.seen, Cases) else len(rule.seen or ()) / 2000)
        options = self.problem.listed
        name, settings = built_in(self.problem) or ("", {})
        levels = 1.5 if name in ("best-of-k", "quantilizer") else 1
        powers = 1 + int(min(settings.get("k", 0), 10**9)) / 100
        return inside + (len(options) ** 2 * levels * powers + sum(len(o.vector) for o in options)) / 330

    def orbits(self, orbits: int, points: int) -> float:
        """Listing the group and some orbits, and deciding some points."""
        listing = self.order**2 * len(self.problem.group.listed or ()) * self.d / 3000
        return listing + orbits * self.order * self.d / 350 + min(points, 10**9) * self._verdict

    def moves(self, count: int) -> float:
        """Permuting points and looking up their images."""
        return count * self.d / 1000

    def packing(self, family: Sequence[Permutation], X: Collection[Point], n: int) -> float:
        left = _search([frozenset(map(phi.action(self.d), X)) for phi in family], n, _MAX_SEARCH)
        return self.moves(self.order * len(X)) + (_MAX_SEARCH - left) * CLAIM / _MAX_SEARCH

    def options(self) -> float:
        """Comparing the options of A with those of B."""
        return max(self.d, len(self.problem.listed)) ** 2 / 5000

    def copies(self, family: Sequence[Permutation]) -> float:
        options, n = self.problem.listed, len(family)
        terms = max(self.d, len(options), sum(len(o.vector) for o in options))
        in_a = sum(len(o.vector) for o in options if o.side in A)
        swaps = max(map(len, family)) // 2
        each = (terms + self._atoms**2) / 1000 + (in_a * len(options) + terms * swaps) / 3000
        return self.options() + n * each + n * n * (10 + in_a * swaps) / 3000

    def closure(self) -> float:
        group = self.problem.group
        if self.problem.space.where == linear.TRUE:
            return 0
        return (self.order if group.full else 2 * len(group.generators())) * (self._atoms + self.d) ** 2 / 2000

    def splits(self, steps: int) -> float:
        """Proofs by splits, and the test that the tree guards the space."""
        space = self.problem.space
        each = _paths(linear.Junction("all", (*[space.each] * self.d, space.where)))
        known = self.d**2 if space.distinct else 0
        return (steps + sum(each)) * (100 + len(self._tree.forks) + known) / 40_000
