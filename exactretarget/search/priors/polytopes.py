"""The cells of a rule, by cutting the prior's support wherever a comparison has both answers (double description)."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...kernel.limits import tick, within
from ...kernel.priors.cells import Chamber, InCell, NotLinear
from ...kernel.priors.integrand import Theta
from ...kernel.priors.pyramids import Row, applied
from ...kernel.priors.quotients import sign_after, whole
from ...kernel.signs import EQ, GT, LT
from ...kernel.term import Value

MAX_VERTICES = 20_000


class Polytope(NamedTuple):
    vertices: dict[Row, int]  # each with the constraints that it lies on, as bits
    constraints: int


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


class Cutter:
    def __init__(self, chamber: Chamber) -> None:
        self.chamber, self.sample = chamber, chamber.sample
        within(
            math.prod(alike.size + 1 for alike, _ in chamber.classes),
            MAX_VERTICES,
            "the number of corners of the prior's support",
        )
        simplices = (
            [[m.support[1]] * k + [m.support[0]] * (alike.size - k) for k in range(alike.size + 1)]
            for alike, m in chamber.classes
        )
        corners = [whole([1, *itertools.chain(*sides)], self.sample)[0] for sides in itertools.product(*simplices)]
        tick(len(corners) * len(chamber.walls) * (1 + len(corners[0]) // 8))
        on = {
            corner: sum(1 << k for k, wall in enumerate(chamber.walls) if not applied(wall, corner))
            for corner in corners
        }
        self.support = Polytope(on, len(chamber.walls))
        self._best: dict[tuple[tuple[Value, ...], int], dict[Row, int]] = {}

    def halves(self, polytope: Polytope, row: Row) -> dict[int, Polytope]:
        """Where the form is at least 0, under GT, and at most 0, under LT. A side with no interior is left out."""
        vertices, bit = list(polytope.vertices.items()), 1 << polytope.constraints
        tick(len(vertices) * (2 + len(row) // 8))
        values = [applied(row, vertex) for vertex, _ in vertices]
        sides: dict[int, list[int]] = {LT: [], EQ: [], GT: []}
        for k, value in enumerate(values):
            sides[sign_after(value, self.sample)].append(k)
        if not (sides[LT] and sides[GT]):
            return {LT if sides[LT] else GT: polytope}
        holders = [0] * polytope.constraints
        for k, (_, on) in enumerate(vertices):
            for constraint in _bits(on):
                holders[constraint] |= 1 << k
        fresh = {vertices[k][0]: vertices[k][1] | bit for k in sides[EQ]}
        for i in sides[GT]:
            tick(len(sides[LT]) // 8)
            (u, on), least = vertices[i], len(row) - 2
            for j in [j for j in sides[LT] if (on & vertices[j][1]).bit_count() >= least]:
                shared, face = on & vertices[j][1], (1 << len(vertices)) - 1
                for constraint in _bits(shared):
                    face &= holders[constraint]
                if face.bit_count() == 2:  # an edge
                    between = [values[i] * y - values[j] * x for x, y in zip(u, vertices[j][0], strict=True)]
                    fresh[whole(between, self.sample)[0]] = shared | bit
            within(len(fresh), MAX_VERTICES, "the number of a cell's vertices")
        return {
            side: Polytope(dict(map(vertices.__getitem__, sides[side])) | fresh, polytope.constraints + 1)
            for side in (GT, LT)
        }

    def by_best(self, polytope: Polytope, values: tuple[Value, ...], side: int) -> list[Polytope]:
        """A part for each value that is best somewhere. Only those that beat it at a vertex ever cut."""
        rows, winners = self.chamber.rows(values, side), self._best.setdefault((values, side), {})

        def best(point: Row) -> int:
            if point not in winners:
                tick(len(rows) * (1 + len(point) // 8))
                heights, top = [applied(row, point) for row in rows], 0
                for k, height in enumerate(heights):
                    top = k if sign_after(height - heights[top], self.sample) == GT else top
                winners[point] = top
            return winners[point]

        parts, candidates = [], [best(tuple(map(sum, zip(*polytope.vertices, strict=True))))]
        for own in candidates:
            part: Polytope | None = polytope
            while (
                part
                and (
                    rival := next(
                        (best(v) for v in part.vertices if applied(rows[best(v)], v) != applied(rows[own], v)), None
                    )
                )
                is not None
            ):
                candidates += [rival] * (rival not in candidates)
                part = self.halves(part, tuple(x - y for x, y in zip(rows[own], rows[rival], strict=True))).get(GT)
            parts += [part] if part else []
        return parts

    def cells(self, theta: Theta) -> Iterator[list[Row]]:
        pending = [self.support]
        while pending:
            cell = _Cutting(self, pending)
            self.chamber.integrand.results(cell, theta)
            # Pyramids from a vertex that lies on many facets are few.
            yield sorted(cell.polytope.vertices, key=lambda vertex: -cell.polytope.vertices[vertex].bit_count())


class _Cutting(InCell):
    """It goes on in one part of its polytope, and leaves the others for later."""

    def __init__(self, cutter: Cutter, pending: list[Polytope]) -> None:
        self.cutter, self.pending, self.polytope = cutter, pending, pending.pop()
        super().__init__(cutter.chamber, list(self.polytope.vertices))

    def _keep(self, parts: Sequence[Polytope]) -> None:
        self.polytope, self.points = parts[0], list(parts[0].vertices)
        self.pending += parts[1:]

    def _require(self, row: Row) -> None:
        """The cuts have seen to it."""

    def _sign(self, row: Row) -> int:
        self._keep(list(self.cutter.halves(self.polytope, row).values()))
        return super()._sign(row)

    def extreme(self, values: Sequence[Value], side: int) -> Value:
        with suppress(NotLinear):
            self._keep(self.cutter.by_best(self.polytope, tuple(values), side))
        return super().extreme(values, side)
