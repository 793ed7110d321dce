"""A convex region by its corners, from which the signs of linear forms can be read with no Farkas step.

A vector has one more coordinate than θ, t > 0, which multiplies a form's constant. docs/theory.md has the proof.
"""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import NamedTuple

from .limits import tick, within
from .linear import Form
from .signs import EQ, GT, LT

Row = tuple[int, ...]
MAX_RAYS = 10_000
MAX_COLUMN_BYTES = 50_000_000


class Ray(NamedTuple):
    vector: Row
    tight: int  # as bits, the conditions whose form is 0 on it


def row(form: Form, width: int, factor: int = 1) -> Row:
    coefficients = dict(form.terms)
    return *(factor * coefficients.get(i, 0) for i in range(width)), factor * form.constant


def _dot(x: Row, y: Sequence[int]) -> int:
    return sum(map(operator.mul, x, y))


def _onto(h: Row, vector: Row, along: Row) -> Row:
    """The vector, moved onto the hyperplane h = 0 along a direction on which h is positive."""
    a, b = _dot(h, along), _dot(h, vector)
    moved = [a * x - b * y for x, y in zip(vector, along, strict=True)]
    divisor = math.gcd(*moved) or 1
    return tuple([x // divisor for x in moved])


@dataclass(frozen=True, eq=False)
class Corners:
    """Each point of the region is a combination of the lines, plus one of the rays with no negative weight."""

    width: int
    lines: Sequence[Row]
    rays: Sequence[Ray]
    conditions: int  # how many there are
    strict: tuple[int, ...]  # the bit of each one whose form is not 0 anywhere in the region

    @staticmethod
    def of_everything(width: int) -> "Corners":
        *lines, t = (tuple(int(i == j) for j in range(width + 1)) for i in range(width + 1))
        return Corners(width, lines, [Ray(t, 0)], 1, (1,))

    def cut(self, form: Form, signs: int) -> "Corners":
        """The part where the form has these signs; or the whole, if that is not a polyhedron."""
        if not form.linear or (signs & LT and signs & GT):
            return self
        h, bit = row(form, self.width, -1 if signs & LT else 1), 1 << self.conditions
        tick((2 + len(self.lines) + len(self.rays)) * (3 + len(h) + self.conditions // 64))
        if line := next((line for line in self.lines if _dot(h, line)), None):
            up = line if _dot(h, line) > 0 else tuple(-x for x in line)
            lines: Sequence[Row] = [_onto(h, other, up) for other in self.lines if other is not line]
            on, above = [Ray(_onto(h, vector, up), tight | bit) for vector, tight in self.rays], [Ray(up, bit - 1)]
        else:
            lines, (on, above) = self.lines, self._sides(h, bit)
        strict = self.strict if signs & EQ else (*self.strict, bit)
        return Corners(self.width, lines, on if signs == EQ else on + above, self.conditions + 1, strict)

    def _sides(self, h: Row, bit: int) -> tuple[list[Ray], list[Ray]]:
        """The rays of the section by h = 0, and those above it. One that is tight where another is adds nothing."""
        values = [(_dot(h, ray.vector), ray) for ray in self.rays]
        on = [Ray(ray.vector, ray.tight | bit) for value, ray in values if value == 0]
        above, below = [ray for value, ray in values if value > 0], [ray for value, ray in values if value < 0]
        within(len(above) * len(below), 100 * MAX_RAYS, "the number of pairs of corners")
        tick(len(above) * len(below))
        crossing = {p.tight & n.tight | bit: (n.vector, p.vector) for p in above for n in below}
        for tight in sorted(crossing, reverse=True):  # so supersets come first
            tick(1 + len(on) // 8)
            if all(tight & ~kept.tight for kept in on):
                on.append(Ray(_onto(h, *crossing[tight]), tight))
        within(len(on) + len(above), MAX_RAYS, "the number of corners of a region")
        return on, above


class Signs:
    """Of many rows at once. A long integer holds one value for each row, or one byte with its set of signs."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows, self._largest = rows, max((sum(map(abs, row)) for row in rows), default=0)
        self.ones = int.from_bytes(b"\1" * len(rows))
        self._columns = lru_cache(2)(self._packed)
        self.at = lru_cache(1 + MAX_COLUMN_BYTES // (1000 + len(rows)))(self._at)

    def _packed(self, size: int) -> tuple[list[int], int]:
        """Each column, with `size` bytes for each row; and the top bit of each of those places."""
        total, half = sum(map(len, self._rows)) * size, 1 << 8 * size - 1
        within(total, MAX_COLUMN_BYTES, "the number of bytes for a tree's forms")
        tick(total // 8)
        tops = int.from_bytes(half.to_bytes(size) * len(self._rows))
        columns = zip(*self._rows, strict=True)
        return [int.from_bytes(b"".join([(half + x).to_bytes(size) for x in xs])) - tops for xs in columns], tops

    def _at(self, vector: Row) -> int:
        # No value fills its place, so none carries into the next, and adding `tops` sets the top bit iff it is ≥ 0.
        size = 4 + (self._largest * max(1, *map(abs, vector))).bit_length() // 32 * 4
        columns, tops = self._columns(size)
        tick(5 + len(self._rows) * len(vector) * size**2 // 2000)
        values = _dot(vector, columns)
        up, down = (
            int.from_bytes((tops + x).to_bytes(size * len(self._rows))[::size]) >> 7 & self.ones
            for x in (values, -values)
        )
        return (self.ones ^ up) * LT | (up & down) * EQ | (self.ones ^ down) * GT

    def on(self, corners: Corners) -> int:
        tick((1 + len(corners.lines) + len(corners.rays)) * (2 + len(corners.strict)) * (1 + len(self._rows) // 4000))
        at_rays = [(self.at(vector), tight) for vector, tight in corners.rays]
        found = reduce(operator.or_, [signs for signs, _ in at_rays], 0)
        along = reduce(operator.or_, map(self.at, corners.lines), 0)
        turning = (along | along >> 2 | found & found >> 2) & self.ones  # it has both < and >
        # A form of one sign is 0 only on the face of the rays where it is, and a strict condition may rule that out.
        zero = self.ones * EQ
        for bit in corners.strict:
            zero &= reduce(operator.or_, [signs for signs, tight in at_rays if not tight & bit], 0)
        return found & self.ones * (LT | GT) | zero | turning * (LT | EQ | GT)
