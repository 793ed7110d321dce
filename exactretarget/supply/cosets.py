"""An orbit as double cosets HgK, where H holds the problem's symmetries and K fixes θ.

The points g·θ are the cosets gK, and the winner is the same at all h·g·θ. Under all of S_d, a double coset is a table
of how many of each value lie in each class of H, so neither the orbit nor θ need be listed.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar

from ..kernel import linear
from ..kernel.group import Permutation, Point, permutation
from ..kernel.limits import tick, within
from ..kernel.numbers import Number
from ..kernel.orbits import Count, portions
from ..kernel.problem import Problem
from ..kernel.score import Entry
from ..kernel.space import Runs, expand, tally
from .subgroups import Class, Subgroup, outcomes, size
from .symmetries import level_sets, stabiliser, symmetries

MAX_COSETS = 100_000
MAX_SIZE_DIGITS = 20_000
Deal = tuple[tuple[int, ...], ...]  # for each class, how many of each value it holds
Change = tuple[list[int], Hashable, Hashable]  # some outcomes, their value in θ, and their value in g·θ
T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True)
class Coset:
    representative: Callable[[], Permutation]  # made on demand, since it may move thousands of outcomes
    size: int  # in points
    winner: str
    deal: Deal = ()  # where the orbit was not listed


@dataclass(frozen=True)
class Cosets:
    """Those inside Θ."""

    point: Runs
    symmetries: Subgroup
    stabiliser: Subgroup
    values: tuple[Number, ...]  # in the order of a deal's columns
    cosets: tuple[Coset, ...]

    @property
    def count(self) -> Count:
        found: Counter[str] = Counter()
        for coset in self.cosets:
            found[coset.winner] += coset.size
        return Count.of(found)


def _moving(changes: Iterable[Change]) -> Permutation:
    """A permutation that makes just these changes, by swaps as far as they go."""
    waiting: dict[tuple[Hashable, Hashable], list[int]] = defaultdict(list)
    for places, old, new in changes:
        waiting[old, new] += places
    phi, leaving, arriving = (
        Permutation(),
        defaultdict[Hashable, list[int]](list),
        defaultdict[Hashable, list[int]](list),
    )
    for (old, new), places in waiting.items():
        partners = waiting.get((new, old), [])
        phi.update(zip(places, partners, strict=False))
        leaving[old] += places[len(partners) :]
        arriving[new] += places[len(partners) :]
    for value, places in leaving.items():
        phi.update(zip(places, arriving[value], strict=True))
    return phi


def _components(items: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> Iterator[list[T]]:
    """Each starts with its first item."""
    seen: set[T] = set()
    for item in items:
        if item not in seen:
            seen.add(item)
            found = [item]
            for known in found:
                fresh = set(neighbours(known)) - seen
                seen |= fresh
                found += fresh
            yield found


def _deals(counts: tuple[int, ...], sizes: Sequence[int], most: int) -> list[Deal]:
    found: list[tuple[Deal, tuple[int, ...]]] = [((), counts)]
    for n in sizes:
        longer: list[tuple[Deal, tuple[int, ...]]] = []
        for dealt, left in found:
            ways = portions(left, n)
            within(len(longer) + len(ways), most, "the number of double cosets")
            tick(len(ways) * (2 + len(counts) + len(dealt) // 8))
            longer += [((*dealt, way), tuple([a - b for a, b in zip(left, way, strict=True)])) for way in ways]
        found = longer
    return sorted((dealt for dealt, _ in found), reverse=True)


def _common(first: Class, second: Class) -> Class:
    spans = (range(max(a.start, b.start), min(a.stop, b.stop)) for a in first for b in second)
    return tuple(span for span in spans if span.start < span.stop)


def _reaching(held: Sequence[Sequence[Class]], deal: Deal) -> Permutation:
    """It moves as few outcomes as it can. `held` gives the outcomes of each class that hold each value in θ."""
    changes: list[Change] = []
    for places, portion in zip(held, deal, strict=True):
        spare = [size(members) - wanted for members, wanted in zip(places, portion, strict=True)]
        for old, members in enumerate(places):
            leaving = outcomes(members)
            for new in range(len(spare)):
                if (n := min(spare[old], -spare[new])) > 0:
                    spare[old], spare[new] = spare[old] - n, spare[new] + n
                    changes.append((list(itertools.islice(leaving, n)), old, new))
    return _moving(changes)


def _binomial(n: int, k: int) -> int:
    # C(n, k) ≥ (n/k)^k, which is tested before anything long is computed.
    within(k * ((n // max(k, 1)).bit_length() - 1) // 3, MAX_SIZE_DIGITS, "the number of digits in a coset's size")
    return math.comb(n, k)


def _arrangements(portion: Sequence[int], binomial: Callable[[int, int], int]) -> int:
    """The commonest value is placed first, since many portions share that long factor."""
    found, left = 1, sum(portion)
    for count in sorted(portion, reverse=True):
        found *= binomial(left, min(count, left - count))
        left -= count
    tick(found.bit_length() ** 2 // 2**19)
    return found


def _by_tables(problem: Problem, runs: Runs, H: Subgroup, values: Sequence[Number], most: int) -> Iterator[Coset]:
    counts, levels = tally(runs), level_sets(runs)
    if not problem.space.allows(counts):
        return
    held = [[_common(members, levels[value]) for value in values] for members in H.classes]
    class_at = {r.start: k for k, members in enumerate(H.classes) for r in members}
    cells = [(cell, class_at[cell.first]) for cell in problem.cells]
    moves = [[class_at[phi(members[0].start)] for members in H.classes] for phi in H.further]
    lotteries = [o for o in problem.options if len(o.vector) != 1]

    def winner(deal: Deal) -> str | None:
        """As the kernel counts: a form has one coefficient on a cell, so the cell's sum may stand at its first."""
        tick(problem.space.cost + len(cells) * len(values) + sum(len(o.vector) for o in lotteries))
        left, sums, entries = list(map(list, deal)), defaultdict[int, Number](int), []
        for cell, number in cells:
            room = cell.size
            for column, value in enumerate(values):
                if k := min(room, left[number][column]):
                    room, left[number][column] = room - k, left[number][column] - k
                    sums[cell.first] += value * k
                    entries += [Entry(u.coefficient * value, u.side, u.weight * k, u.mark) for u in cell.units]
        if not linear.holds(problem.space.where, sums):
            return None
        entries += [Entry(o.utility(sums), o.side, o.weight, o.mark) for o in lotteries]
        return problem.winner_among(entries, sums.__getitem__)

    deals = _deals(tuple(counts[x] for x in values), list(map(size, H.classes)), min(most * H.index, 5 * MAX_COSETS))
    ways = partial(_arrangements, binomial=cache(_binomial))
    for alike in _components(deals, lambda deal: (tuple(deal[k] for k in move) for move in moves)):
        if side := winner(deal := alike[0]):
            yield Coset(partial(_reaching, held, deal), len(alike) * math.prod(map(ways, deal)), side, deal)


def _between(start: Point, end: Point) -> Permutation:
    return _moving(([i], old, new) for i, (old, new) in enumerate(zip(start, end, strict=True)) if old != new)


def _steps(problem: Problem, start: Point) -> dict[Point, tuple[Point, Permutation] | None]:
    """Each point of the orbit under a subgroup, with the last step of a shortest way to it."""
    steps: dict[Point, tuple[Point, Permutation] | None] = {start: None}
    queue, actions = [start], [(g, g.action(problem.d)) for g in problem.group.generators()]
    for point in queue:
        for g, act in actions:
            if (image := act(point)) not in steps:
                steps[image] = point, g
                queue.append(image)
    return steps


def _along(steps: dict[Point, tuple[Point, Permutation] | None], end: Point) -> Permutation:
    phi = permutation(())
    while step := steps[end]:
        end, phi = step[0], step[1].then(phi)
    return phi


def _by_listing(problem: Problem, runs: Runs, H: Subgroup, verdict: Callable[[Point], str]) -> Iterator[Coset]:
    space, start = problem.space, expand(runs)
    # Two coded points may be one distribution.
    key: Callable[[Point], Hashable] = (lambda p: frozenset(space.atoms(p))) if space.kind == "distribution" else tuple
    points = {key(point): point for point in sorted(space.orbit(start), reverse=True)}
    if key(start) in points:
        points[key(start)] = start
    actions = [phi.action(problem.d) for phi in H.generators()]
    tick(len(points) * (1 + len(actions)) * (1 + problem.d // 4))
    reach = partial(_between, start) if problem.group.full or not points else partial(_along, _steps(problem, start))
    for alike in _components(points, lambda known: (key(act(points[known])) for act in actions)):
        point = start if key(start) in alike else points[alike[0]]
        yield Coset(partial(reach, point), len(alike), verdict(point))


def double_cosets(
    problem: Problem, runs: Runs, verdict: Callable[[Point], str] | None = None, most: int = MAX_COSETS
) -> Cosets:
    """Or raise TooLarge. `verdict` decides a point, where the kernel cannot."""
    H, values = symmetries(problem), tuple(sorted(tally(runs), reverse=True))
    if problem.symmetric and H.classes:
        found = _by_tables(problem, runs, H, values, most)
    else:
        found = _by_listing(problem, runs, H, verdict or problem.verdict)
    cosets = tuple(itertools.islice(found, most + 1))
    within(len(cosets), most, "the number of double cosets")
    return Cosets(runs, H, stabiliser(problem, runs), values, cosets)
