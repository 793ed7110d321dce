"""The evidence for one integral: cells, at each value of a free parameter if there is one; or else boxes."""

import heapq
import itertools
import math
from collections.abc import Sequence

from ...kernel.limits import MAX_VALUES, within
from ...kernel.numbers import Number, ratio
from ...kernel.priors.boxes import Box, Enclosures
from ...kernel.priors.cells import Chamber, InCell
from ...kernel.priors.check import Piece, Root, require_apart
from ...kernel.priors.integrand import CHANCES, Integrand
from ...kernel.priors.pyramids import Row
from ...kernel.term import Value
from .polytopes import Cutter

Cells = list[list[list[Row]]]


class Room:
    """How many more JSON values the certificate may hold."""

    def __init__(self, used: int) -> None:
        self.used = used

    def take(self, values: int) -> None:
        within(self.used + values, MAX_VALUES * 9 // 10, "the number of values in the certificate")
        self.used += values


def find_cells(
    chamber: Chamber, found: Cells, room: Room, integrate: bool = True
) -> list[tuple[InCell, Sequence[Value]]]:
    """Each is added once the kernel has been through it, so that the check will fit into as much time and work.

    Returns the cells that are left to integrate, or else those where some result has no integral.
    """
    cutter, left = Cutter(chamber), []
    for _, runs in chamber.integrand.atoms():
        found.append([])
        for points in cutter.cells(theta := chamber.theta(runs)):
            results = (cell := InCell(chamber, points)).results(theta)
            left += [(cell, results)] * (not integrate or None in cell.integrals(results)[1])
            room.take(3 + len(points) + repr(points).count(","))
            found[-1].append(points)
    return left


def _between(low: Number, high: Number) -> Number:
    """A short number strictly between."""
    scales = (2**k for k in itertools.count())
    return next(x for scale in scales if (x := ratio(math.floor(low * scale) + 1, scale)) < high)


def _rational(x: Number) -> Root:
    return Root((-x.numerator, x.denominator), x, x)


class Walk:
    """Up a free parameter's range, one piece at a time. A piece ends at the first root of a sign that it used."""

    def __init__(self, integrand: Integrand, ends: Sequence[Number]) -> None:
        self._integrand, self._first, self._last = integrand, _rational(ends[0]), _rational(ends[1])
        self._known = {self._first.polynomial, self._last.polynomial}
        self._done: list[tuple[Number, Cells, Root]] = []  # each piece's sample, cells and upper end

    def _roots(self) -> list[Root]:
        from ...supply.roots import real_roots

        return real_roots(self._known)

    def _after(self, here: Root) -> Number:
        return _between(here.high, min((r.low for r in self._roots() if r.low > here.high), default=here.high + 1))

    def run(self, room: Room) -> None:
        from ...supply.roots import real_roots

        here, integrand, mdp = self._first, self._integrand, self._integrand.problem.mdp
        while here != self._last:
            chamber, cells = Chamber(integrand, self._after(here)), Cells()
            if mdp and mdp.discounts and not integrand.is_power:
                require_apart(chamber)
            checked = find_cells(chamber, cells, Room(room.used), integrate=False)
            own = real_roots(chamber.guards | chamber.singular | {here.polynomial, self._last.polynomial})
            self._known |= {root.polynomial for root in own}
            if (following := next(root for root in own if root.low > here.high)).low > chamber.sample:
                for cell, results in checked:
                    cell.integrals(results)
                room.take(repr(cells).count(","))
                self._done.append((chamber.sample, cells, here := following))

    def evidence(self) -> tuple[list[Root], list[Piece]]:
        """What is left of the range is one piece, with no cells."""
        roots, done = self._roots(), self._done
        if (here := done[-1][2] if done else self._first) != self._last:
            done = [*done, (self._after(here), [], self._last)]
        highs = [*(sample for sample, _, _ in done), self._after(self._last)]
        breaks: list[Root] = []
        for root, high in zip([self._first, *(end for _, _, end in done)], highs, strict=True):
            below = [*(r.high for r in roots if r.high < root.low), *(b.high for b in breaks[-1:]), root.low - 1]
            breaks.append(Root(root.polynomial, _between(max(below), root.low), high))
        return breaks, [Piece(0, cells, ()) for _, cells, _ in done]


def _doubt(enclosures: Enclosures, box: Box) -> float:
    """Chances count for far more than expectations."""
    ranges = zip(enclosures.integrand.names, enclosures.ranges(box), strict=True)
    widths = (min(high - low, 1000) if name in CHANCES else min(high - low, 1000) / 20 for name, (low, high) in ranges)
    return float(sum(widths) * enclosures.mass(box))


class Subdivision:
    """It halves the box that leaves the most in doubt, for as long as it is let."""

    def __init__(self, integrand: Integrand) -> None:
        self._integrand, self._halved = integrand, dict[tuple[int, ...], int]()  # by the way to the box
        self._begun = False

    def refine(self, room: Room) -> None:
        enclosures = Enclosures(self._integrand)
        heap: list[tuple[float, tuple[int, ...], Box]] = [(-_doubt(enclosures, enclosures.whole), (), enclosures.whole)]
        self._begun = True
        while heap and heap[0][0]:
            _, way, box = heapq.heappop(heap)
            spans = zip(box, enclosures.whole, strict=True)
            shares = [ratio(high - low, top - bottom) if low < high else 0 for (low, high), (bottom, top) in spans]
            if any(shares):
                side = shares.index(max(shares))
                for k, half in enumerate(enclosures.halves(box, side)):
                    heapq.heappush(heap, (-_doubt(enclosures, half), (*way, k), half))
                room.take(2)
                self._halved[way] = side

    def steps(self) -> list[int | None]:
        found, pending = list[int | None](), [tuple[int, ...]()] * self._begun
        while pending:
            found.append(self._halved.get(way := pending.pop()))
            pending += [(*way, 1), (*way, 0)] * (way in self._halved)
        return found
