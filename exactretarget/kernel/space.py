"""The parameter space Θ.

A distribution is coded as a point too: coordinate i is the number of the column of the listed atoms that
stands at outcome i. Permuting that point moves every atom.
"""

import itertools
import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from . import linear
from .group import Group, Permutation, Point
from .limits import MAX_COORDINATES, MAX_LISTED, require, tick, within
from .linear import Comparison, Condition, Junction
from .numbers import Number
from .parameters import Parameter, fixing, samples, signs_of
from .signs import EQ

Runs = tuple[tuple[Number, int], ...]  # a point as (value, how many outcomes in a row hold it)


class Located(NamedTuple):
    """A point, with the values of the free parameters."""

    runs: Runs
    values: Point = ()


def expand(runs: Runs) -> Point:
    within(sum(length for _, length in runs), MAX_LISTED, "the number of outcomes in a listed point")
    return tuple(value for value, length in runs for _ in range(length))


def tally(runs: Runs) -> Counter[Number]:
    counts: Counter[Number] = Counter()
    for value, length in runs:
        counts[value] += length
    return counts


def _equal(i: int, value: Number) -> Comparison:
    return linear.comparison({i: 1}, -value, EQ)


@dataclass(frozen=True)
class Space:
    group: Group
    kind: str
    each: Condition  # in the one variable 0
    where: Condition
    distinct: bool
    grid: tuple[Number, ...] = ()
    points: tuple[Point, ...] = ()  # an orbit's seed, the listed points, or a distribution's atoms
    weights: tuple[Number, ...] = ()
    free: tuple[Parameter, ...] = ()  # `where` may read these. Whatever looks at single points needs `at` first.
    generic: bool = False  # whether bounds are about almost every θ
    unwritten: frozenset[int] = frozenset()  # Θ has a further condition on these outcomes, which its MDP states

    @property
    def width(self) -> int:
        """The number of coordinates, with the free parameters."""
        return self.group.d + len(self.free)

    def at(self, values: Sequence[Number]) -> "Space":
        require(len(values) == len(self.free), "there must be one value for each free parameter")
        allowed = (linear.holds(p.range, [value]) for p, value in zip(self.free, values, strict=True))
        require(all(allowed), "a value lies outside its parameter's range")
        tick(10 * self.cost + len(self.grid) + self._each_cost + sum(linear.size(p.range) for p in self.free))
        return replace(self, where=linear.substituted(self.where, fixing(self.group.d, values)), free=())

    @property
    def finite(self) -> bool:
        return self.kind != "reals" and not self.free

    @cached_property
    def cost(self) -> int:
        """The work of applying `where` to one point."""
        return linear.size(self.where)

    @cached_property
    def _each_cost(self) -> int:
        return linear.size(self.each)

    @cached_property
    def _values(self) -> frozenset[Number]:
        return frozenset(self.grid)

    def _candidates(self) -> Collection[Point]:
        return self.points if self.kind == "points" else self.group.orbit(self.seed)

    @cached_property
    def condition(self) -> Condition:
        """All that puts a point in Θ, but for `distinct`."""
        require(self.kind != "distribution", "a distribution is no point of R^d")
        d, listed = self.group.d, list[Condition]()
        if self.kind == "grid":
            tick(10 * d * len(self.grid))
            listed = [Junction("any", tuple(_equal(i, x) for x in self.grid)) for i in range(d)]
        elif self.kind != "reals":
            tick(10 * d * len(points := self._candidates()))
            listed = [Junction("any", tuple(Junction("all", tuple(map(_equal, range(d), p))) for p in sorted(points)))]
        within(d * self._each_cost, 2 * MAX_LISTED, "the size of `each` over all outcomes")
        tick(d * self._each_cost)
        each = (linear.renamed(self.each, i.__add__) for i in range(d))
        ranges = (linear.renamed(p.range, i.__add__) for i, p in enumerate(self.free, d))
        return Junction("all", (*ranges, *listed, *each, self.where))

    @cached_property
    def signs(self) -> int:
        """Those that an outcome's coordinate can have."""
        values = {*self.grid, *itertools.chain(*self.points)}
        tick(len(values) * self._each_cost)
        return signs_of([x for x in values if linear.holds(self.each, [x])] if values else samples(self.each))

    @cached_property
    def seed(self) -> Point:
        if self.kind != "distribution":
            return self.points[0]
        first: dict[Point, int] = {}
        return tuple(first.setdefault(c, i) for i, c in enumerate(zip(*self.points, strict=True)))

    def atoms(self, point: Point) -> list[tuple[Number, Point]]:
        """The (weight, vector) pairs that a point stands for."""
        if self.kind != "distribution":
            return [(1, point)]
        moved = [tuple(vector[int(column)] for column in point) for vector in self.points]
        return list(zip(self.weights, moved, strict=True))

    def allows(self, counts: Counter[Number]) -> bool:
        """The conditions that depend only on which values occur, and how often."""
        tick(2 + len(counts) * self._each_cost + len(self.seed if self.kind == "orbit" else ()) // 8)
        return (
            (not self.distinct or max(counts.values()) == 1)
            and (self.kind != "grid" or counts.keys() <= self._values)
            and (self.kind != "orbit" or counts == Counter(self.seed))
            and all(linear.holds(self.each, [value]) for value in counts)
        )

    def _passes(self, vector: Point) -> bool:
        return self.allows(Counter(vector)) and linear.holds(self.where, vector)

    @cached_property
    def _listed(self) -> dict[Point, None]:
        """Θ, where it is neither cut from R^d nor a grid."""
        found = self._candidates()
        tick(len(found) * (5 + self.cost + self.group.d // 2) * (len(self.weights) or 1))
        return {p: None for p in found if all(self._passes(vector) for _, vector in self.atoms(p))}

    @cached_property
    def _by_values(self) -> dict[Point, list[Point]]:
        found = defaultdict(list)
        for point in self._listed:
            found[tuple(sorted(point))].append(point)
        return dict(found)

    @property
    def filtered(self) -> bool:
        """Whether `allows` and `where` alone say what lies in Θ."""
        return self.kind in ("reals", "grid") or (self.kind == "orbit" and self.group.full)

    def __contains__(self, point: Point) -> bool:
        return self._passes(point) if self.filtered else point in self._listed

    def inhabited_near(self, runs: Runs) -> bool:
        """Whether this point shows that Θ is not empty."""
        if not self.filtered:
            return expand(runs) in self
        ends = list(itertools.accumulate(length for _, length in runs))
        forms = [a.form for a in linear.comparisons(self.where)]
        point = {i: runs[bisect_right(ends, i)][0] for form in forms for i, _ in form.terms}
        counts = tally(runs)
        tick(len(counts) * self._each_cost + 2 * self.cost)
        # Off every boundary, all nearby points pass too, and some of those have distinct coordinates.
        interior = all(form.at(point) for form in forms if form.terms) and all(
            a.form.at([value]) for a in linear.comparisons(self.each) if a.form.terms for value in counts
        )
        if self.kind == "reals" and interior:
            counts = Counter(set(counts))
        return (interior or not self.generic) and self.allows(counts) and linear.holds(self.where, point)

    def kept_by(self, phi: Permutation) -> bool:
        """True only if φ, an element of G, maps Θ into Θ. False may just mean that it is not evident."""
        tick(self.cost * 20)
        if not self.unwritten.isdisjoint(phi):
            return False
        if self.kind == "points":
            tick(len(self.points) * self.group.d)
            listed = set(self.points) if self.free else self._listed
            kept = all(image in listed for image in map(phi.action(self.group.d), listed))
            if not (kept and self.free):
                return kept
        return linear.unordered(linear.renamed(self.where, phi)) == linear.unordered(self.where)

    def evidently_closed(self) -> bool:
        if self.where == linear.TRUE and self.kind != "points" and not self.unwritten:
            return True
        if self.group.d > MAX_LISTED:
            return False
        return all(map(self.kept_by, self.group.generators()))

    def orbit(self, point: Point) -> Collection[Point]:
        """The orbit inside Θ (Definition 3.1)."""
        if not self.filtered:
            if self.group.full:
                return self._by_values.get(tuple(sorted(point)), [])
            return [p for p in self.group.orbit(point) if p in self._listed]
        if not self.allows(Counter(point)):
            return []
        found = self.group.orbit(point)
        tick(len(found) * self.cost)
        return found if self.where == linear.TRUE else [p for p in found if linear.holds(self.where, p)]

    def representatives(self) -> Iterator[Point]:
        """One point of each orbit that meets a finite Θ, and perhaps of others."""
        require(self.finite, "the space is not finite")
        d, values = self.group.d, len(self.grid)
        within(d, MAX_LISTED, "the number of outcomes")
        limit = min(MAX_LISTED, MAX_COORDINATES // d)
        if self.kind in ("orbit", "distribution"):
            yield self.seed
        elif self.kind == "points" and self.group.full:
            yield from (points[0] for points in self._by_values.values())
        elif self.group.full:
            # Capping both arguments at 32 keeps the binomial short, and still above any limit.
            size = math.comb(d + values - 1, min(d, values - 1, 32))
            within(size, limit, "the number of orbits in the grid")
            tick(size * (30 + 2 * d))
            yield from itertools.combinations_with_replacement(self.grid, d)
        else:
            within(values ** min(d, 32), limit, "the size of the grid")
            seen: set[Point] = set()
            for point in itertools.product(self.grid, repeat=d) if self.kind == "grid" else self._listed:
                if point not in seen:
                    seen.update(self.group.orbit(point))
                    within(len(seen), limit, "the size of the orbits to list")
                    yield point

    def members(self) -> list[Point]:
        """All of a finite Θ, in lexicographic order."""
        found: list[Point] = []
        for point in self.representatives():
            found += self.orbit(point)
            within(len(found), min(MAX_LISTED, MAX_COORDINATES // self.group.d), "the size of the space")
        tick(len(found) * (5 + self.group.d // 2))
        return sorted(found)
