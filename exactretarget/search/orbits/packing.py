"""The most images φ·X that fit inside Y without meeting: one orbit's degree."""

import itertools
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache

from ...kernel import orbits
from ...kernel.evidence.orbit import Colour, Orbit, Packing, Pick, Room, images, union
from ...kernel.group import Permutation, Point
from ...kernel.limits import TooLarge
from ...kernel.numbers import Extended
from ...notation.encoding import compress
from ...supply.orbits import anchored, labels
from .. import generic
from ..ledger import ALLOWANCE, Ledger
from ..work import counted

_NETWORKX_NODES = 100  # larger graphs are held as bits, and only the rows that are needed
_MAX_STEPS = 200_000


def select(candidates: Iterable[Permutation], X: Set[Point], Y: Set[Point], n: Extended, d: int) -> list[Permutation]:
    """Greedily, up to n candidates whose images are disjoint and inside Y."""
    family: list[Permutation] = []
    free = Y
    for phi in candidates:
        if len(family) >= n:
            break
        act = phi.action(d)
        if all(act(p) in free for p in X):
            family.append(phi)
            free = free - set(map(act, X))
    return family


def _bits(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def _by_networkx(sets: Sequence[int]) -> tuple[list[int], list[list[int]]]:
    """A largest clique of the disjointness graph, and a colouring, which may well be as small."""
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(len(sets))
    graph.add_edges_from((i, j) for i, j in itertools.combinations(graph, 2) if not sets[i] & sets[j])
    colours = nx.greedy_color(graph, "DSATUR")
    classes = [[i for i in graph if colours[i] == colour] for colour in sorted(set(colours.values()))]
    return sorted(nx.max_weight_clique(graph, weight=None)[0]), classes


def _branch_and_bound(sets: Sequence[int], best: list[int], enough: int) -> list[Pick | Colour | Room] | None:
    """Grows `best` in place. Unless it gets to `enough`, returns the steps that show it to be largest."""

    @cache
    def disjoint(i: int) -> int:
        return int("".join(["0" if sets[i] & other else "1" for other in reversed(sets)]), 2)

    def colouring(left: int, k: int) -> tuple[list[list[int]], int]:
        classes: list[list[int]] = []
        while left and len(classes) < k:
            classes.append([])
            meeting = left
            while meeting:
                classes[-1].append(i := next(_bits(meeting)))
                left &= ~(1 << i)
                meeting &= left & ~disjoint(i)
        return classes, left

    steps: list[Pick | Colour | Room] = []
    goals: list[tuple[int, list[int]]] = [((1 << len(sets)) - 1, [])]
    while goals:
        left, chosen = goals.pop()
        if left and len(chosen) == len(best):
            best[:] = [*chosen, next(_bits(left))]  # steps that closed a smaller goal still close this one
        if len(best) >= enough:
            return None
        k = len(best) - len(chosen)
        if left and union(sets[i] for i in _bits(left)).bit_count() < (k + 1) * sets[0].bit_count():
            steps.append(Room())
            continue
        classes, uncoloured = colouring(left, k)
        if not uncoloured:
            steps.append(Colour(tuple(map(tuple, classes))))
            continue
        taken = next(_bits(uncoloured))
        steps.append(Pick(taken))
        goals += [(left & ~(1 << taken), chosen), (left & disjoint(taken), [*chosen, taken])]
        if len(steps) > _MAX_STEPS:
            raise TooLarge(f"the proof that no more images fit is past the limit of {_MAX_STEPS:,} steps")
    return steps


@dataclass
class Packed:
    family: list[Permutation]
    bound: Packing | None = None  # why no more fit, where counting does not show it


def quick_pack(ledger: Ledger, X: Set[Point], Y: Set[Point], n: Extended) -> list[Permutation]:
    """From the families that worked elsewhere, and from plain swaps."""
    best: list[Permutation] = []
    for hint in [*ledger.hints[:20], ledger.words.swaps]:
        best = max(best, select(hint, X, Y, n, ledger.problem.d), key=len)
        if len(best) >= n:
            break
    return best


def pack(ledger: Ledger, X: Set[Point], Y: Set[Point], n: Extended) -> Packed:
    """A family of n, or else a largest one. X is not empty."""
    enough = int(min(n, len(Y) // len(X)))
    known = quick_pack(ledger, X, Y, enough)
    if len(known) >= enough:
        return Packed(known)
    found: list[tuple[Permutation, int]] = []
    best, taken, bound = [], 0, None
    try:
        with counted(ALLOWANCE // 2):
            alike = labels(X, ledger.problem.d)
            by_anchor = anchored(X, Y, alike)
            for phi, bits in images(ledger.problem.group, X, Y, alike, by_anchor):
                found.append((phi, bits))
                if not bits & taken:
                    best.append(len(found) - 1)
                    taken |= bits
                    if len(best) == enough:
                        break
        steps: list[Pick | Colour | Room] | None
        sets, steps = [bits for _, bits in found], None
        if len(best) < enough and 0 < len(sets) <= _NETWORKX_NODES:
            best, classes = _by_networkx(sets)
            steps = [Colour(tuple(map(tuple, classes)))] if len(classes) == len(best) < enough else None
        if len(best) < enough and steps is None:
            steps = _branch_and_bound(sets, best, enough)
        if steps is not None:
            bound = Packing(len(best), alike, by_anchor, ledger.words.family(phi for phi, _ in found), tuple(steps))
    except TooLarge as limit:
        ledger.note(f"packing an orbit: {limit}")
    family = max(known, [found[i][0] for i in best[:enough]], key=len)
    ledger.remember(family)
    return Packed(family, bound)


def offer_count(ledger: Ledger, point: Point, bound: Packing | None = None) -> None:
    """The point ends with the values of the free parameters."""
    problem = ledger.problem
    if problem.space.generic:
        near = itertools.chain([point], () if bound else generic.shaken(point, problem.d))
        point = next((p for p in near if generic.steady(problem, p)), ())
        if not point or (bound and len(set(point[: problem.d])) < problem.d):
            return
    ledger, runs = ledger.at(point[ledger.problem.d :]), compress(point[: ledger.problem.d])
    with counted(ALLOWANCE):
        count = orbits.count(ledger.problem, runs)
    if count.A:  # a guess, or a point that was moved off a tie, may have none
        ledger.offer(Orbit(runs, count, bound))


def offer_bound(ledger: Ledger, point: Point, packed: Packed) -> None:
    if packed.bound and packed.bound.n < ledger.degree.upper:
        offer_count(ledger, point, packed.bound)
