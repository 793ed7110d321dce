"""Evidence that follows from the sizes of cells alone, however many outcomes they hold."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from ...kernel.evidence.best_case import BestCase
from ...kernel.evidence.domination import Blocks, Domination
from ...kernel.evidence.fractional import Fractional, contested
from ...kernel.group import Permutation, swap
from ...kernel.numbers import Number
from ...kernel.options import A, B, Cell
from ...notation.blocks import block_swaps
from ..ledger import Ledger
from .domination import kept_sides, offer_family

_MAX_PAIRS = 100_000
_SPELLED_OUT = 64  # up to this many swaps, a reader is better served by the involutions themselves


def never_wins(ledger: Ledger) -> None:
    offer_family(ledger, [Permutation()], math.inf)
    ledger.attempt(BestCase())


def fractional_copies(ledger: Ledger) -> None:
    problem = ledger.problem
    if any(len(o.vector) != 1 for o in problem.options if o.side != "other"):
        return
    first, *rest = contested(problem)
    swaps = [swap(first.first, cell.first) for cell in rest]
    if len(swaps) < 1000 and all(phi in ledger.words for phi in swaps):
        ledger.attempt(Fractional(ledger.words.family(swaps)))


def _units(cell: Cell, sides: Sequence[str]) -> Counter[tuple[Number, Number]]:
    found: Counter[tuple[Number, Number]] = Counter()
    for unit in cell.units:
        if unit.side in sides:
            found[unit.coefficient, unit.mark] += unit.weight  # type: ignore[assignment]
    return found


def fitting(cells: Sequence[Cell], kept: Sequence[str]) -> tuple[list[Cell], list[tuple[Cell, Cell]]]:
    """The cells of A that must move, and the pairs of one of those with a cell of B that could take its copies."""
    sources = [cell for cell in cells if not _units(cell, A) <= _units(cell, B)]
    targets = [cell for cell in cells if cell.units and not any(u.side in A for u in cell.units)]
    if len(sources) * len(targets) > _MAX_PAIRS or len(sources) > 500:
        return [], []
    alike = ((a, b) for a in sources for b in targets if a.coefficients == b.coefficients)
    return sources, [(a, b) for a, b in alike if _units(a, A) <= _units(b, B) and _units(a, kept) == _units(b, kept)]


def _match(cells: Sequence[Cell], kept: Sequence[str]) -> tuple[int, list[tuple[Cell, Cell]]]:
    """A cell of B for each cell of A, so that the tightest pair has room for the most copies."""
    sources, pairs = fitting(cells, kept)
    room = {(a.first, b.first): b.size // a.size for a, b in pairs}

    def matching(n: int) -> dict[int, int] | None:
        edges = [edge for edge in room if room[edge] >= n]
        if len(sources) == 1:  # the usual case, which need not wait for networkx to load
            return dict(edges[:1])
        import networkx as nx

        graph: nx.Graph[int] = nx.Graph(edges)
        graph.add_nodes_from(a.first for a in sources)
        found = nx.bipartite.hopcroft_karp_matching(graph, [a.first for a in sources])
        return dict(found) if len(found) == 2 * len(sources) else None

    sizes = sorted(set(room.values()) - {0})
    possible = bisect_left(sizes, True, key=lambda n: matching(n) is None)
    best = matching(sizes[possible - 1]) if possible else None
    by_first = {cell.first: cell for cell in cells}
    return (sizes[possible - 1], [(a, by_first[best[a.first]]) for a in sources]) if best else (0, [])


def block_copies(ledger: Ledger) -> None:
    problem = ledger.problem
    if not problem.symmetric:
        return
    for kept in kept_sides(problem):
        n, pairs = _match(problem.cells, kept)
        if n <= ledger.degree.lower:
            continue
        if n * sum(a.size for a, _ in pairs) <= _SPELLED_OUT:
            family = list(block_swaps(pairs, n))
            ledger.remember(family)
            offer_family(ledger, family)
        else:
            ledger.attempt(Domination(n, Blocks(tuple((a.first, b.first) for a, b in pairs))))
