"""One orbit inside Θ: its sets X and Y, its count, and Definition 3.5 on it."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from functools import lru_cache
from typing import Any, NamedTuple

from . import linear
from .group import Permutation, Point, lookup_cost, multinomial
from .limits import MAX_LISTED, require, tick, within
from .numbers import Extended, Number, common_denominator, ratio, simplest
from .problem import Problem
from .score import Entry
from .space import Runs, expand, tally
from .term import substitution, variable


class Count(NamedTuple):
    B: int
    A: int
    tie: int

    @staticmethod
    def of(verdicts: Counter[Any]) -> "Count":
        return Count(verdicts["B"], verdicts["A"], verdicts["tie"])

    @property
    def ratio(self) -> Extended:
        return ratio(self.B, self.A) if self.A else math.inf


def verdicts(problem: Problem, point: Point) -> dict[Point, str]:
    """Who wins at each point of the orbit inside Θ."""
    points = problem.space.orbit(point)
    if not problem.symmetric or len(problem.cells) == problem.d:
        return {p: problem.verdict(p) for p in points}
    tick(len(points) * (2 + problem.d))
    cells = [[i for r in cell.ranges for i in r] for cell in problem.cells]
    keys = {p: tuple([value for cell in cells for value in sorted([p[i] for i in cell])]) for p in points}
    alike = {key: p for p, key in keys.items()}
    decided = {key: problem.verdict(p) for key, p in alike.items()}
    return {p: decided[key] for p, key in keys.items()}


def sides(problem: Problem, point: Point) -> tuple[set[Point], set[Point]]:
    """X, where A wins, and Y, where B wins."""
    decided = verdicts(problem, point)
    return {p for p in decided if decided[p] == "A"}, {p for p in decided if decided[p] == "B"}


def require_retargets(family: Sequence[Permutation], X: Collection[Point], Y: Set[Point], d: int) -> None:
    """Items 1 to 3 of Definition 3.5."""
    each = lookup_cost(next(iter(X), ()), len(Y))
    tick(len(family) * (len(X) * each + 5 + d // 2))
    taken: set[Point] = set()
    for number, phi in enumerate(family, 1):
        image = set(map(phi.action(d), X))
        require(image <= Y, f"permutation {number} sends a point where A wins to one where B does not")
        require(taken.isdisjoint(image), f"the image of permutation {number} meets an earlier one")
        taken |= image


@lru_cache(maxsize=1024)
def portions(counts: tuple[int, ...], size: int) -> list[tuple[int, ...]]:
    """Each way to take `size` things from a multiset."""
    found = []
    stack: list[tuple[tuple[int, ...], int, int]] = [((), size, sum(counts))]
    while stack:
        taken, need, left = stack.pop()
        if need in (0, left):
            found.append(taken + tuple(count if need else 0 for count in counts[len(taken) :]))
            continue
        count = counts[len(taken)]
        choices = range(max(0, need - left + count), min(count, need) + 1)
        within(len(found) + len(stack) + choices.stop - choices.start, 4 * MAX_LISTED, "the number of ways to deal")
        stack += [((*taken, k), need - k, left - count) for k in choices]
    return found


def _deals(counts: tuple[int, ...], sizes: Sequence[int]) -> Iterator[tuple[tuple[tuple[int, ...], ...], int]]:
    """Each way to deal a multiset into cells of these sizes, with the number of points that it stands for."""
    stack: list[tuple[tuple[tuple[int, ...], ...], tuple[int, ...], int]] = [((), counts, 1)]
    while stack:
        dealt, left, ways = stack.pop()
        if len(dealt) == len(sizes):
            yield dealt, ways
            continue
        size = sizes[len(dealt)]
        tick(len(portions(left, size)) * (2 + len(left) // 2))
        for portion in portions(left, size):
            rest = tuple([have - k for have, k in zip(left, portion, strict=True)])
            stack.append(((*dealt, portion), rest, ways * multinomial(portion) if size > 1 else ways))


def _count_by_cells(problem: Problem, counts: Counter[Number]) -> Counter[str]:
    """Points that give each cell the same values have the same verdict, so only one of them is decided."""
    found: Counter[str] = Counter()
    if not problem.space.allows(counts):
        return found
    lotteries = [o for o in problem.options if len(o.vector) != 1]
    values, where = list(counts), problem.space.where
    if problem.by_utility.ordinal:  # a scale changes no order, and whole numbers are far quicker
        scale = common_denominator(values) * common_denominator(c for o in problem.options for _, c in o.vector)
        values = [simplest(value * scale) for value in values]
        where = linear.substituted(where, substitution(lambda i: variable(i) * ratio(1, scale)))
    for dealt, ways in _deals(tuple(counts.values()), [cell.size for cell in problem.cells]):
        tick(problem.space.cost + len(dealt) * len(counts) + ways.bit_length() ** 2 // 4096)
        # A form has one coefficient on a whole cell, so the cell's sum may stand at its first outcome.
        sums: Counter[int] = Counter()
        entries = []
        for cell, portion in zip(problem.cells, dealt, strict=True):
            for value, k in zip(values, portion, strict=True):
                if k:
                    sums[cell.first] += value * k  # type: ignore[assignment]
                    entries += [Entry(u.coefficient * value, u.side, u.weight * k, u.mark) for u in cell.units]
        if linear.holds(where, sums):
            tick(len(entries) + sum(1 + len(o.vector) // 4 for o in lotteries))
            entries += [Entry(o.utility(sums), o.side, o.weight, o.mark) for o in lotteries]
            found[problem.winner_among(entries, sums.__getitem__)] += ways
    return found


def count(problem: Problem, runs: Runs) -> Count:
    if runs in problem._counts:
        return Count.of(problem._counts[runs])
    if problem.symmetric:
        found = _count_by_cells(problem, tally(runs))
    else:
        decided = verdicts(problem, expand(runs))
        # Two coded points may be one distribution, with its atoms in another order.
        found = Counter({frozenset(problem.space.atoms(p)): v for p, v in decided.items()}.values())
    problem._counts.clear()  # only the latest is kept, for evidence that is checked as soon as it is found
    problem._counts[runs] = found
    return Count.of(found)
