"""Local search for the worst orbit, and for the permutations that retarget every sampled point."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from ...kernel import linear
from ...kernel.evidence.cover import representatives
from ...kernel.group import Permutation, Point, multinomial
from ...kernel.limits import tick
from ...kernel.numbers import Extended, Number, ratio
from ...kernel.problem import Problem
from ...kernel.signs import EQ, GT, LT, sign
from ..arith.inhabitant import instances
from ..symmetry.groups import from_element
from . import probes
from .rough import Array, Rough

_PATIENCE = 25  # moves with no gain, before a fresh start
_KEPT = 6  # points where A wins, from each orbit
_POINTS, _AT_ONCE = 400, 20_000
_IMAGES, _SMALL = 400, 120


@lru_cache(maxsize=256)
def _arrangements(counts: tuple[int, ...]) -> Array:
    """Each column holds k in as many rows as counts[k]."""
    found = np.zeros((counts[0], 1), dtype=np.intp)
    for k, count in enumerate(counts[1:], 1):
        d, blocks = len(found) + count, []
        for rows in itertools.combinations(range(d), count):
            blocks.append(block := np.full((d, found.shape[1]), k, dtype=np.intp))
            block[np.delete(np.arange(d), rows)] = found
        found = np.concatenate(blocks, axis=1)
    return found


class Sampler:
    def __init__(self, problem: Problem, labels: Sequence[int] | None) -> None:
        self.problem, self.labels, self.rough, self.rng = problem, labels, Rough(problem), random.Random(0)
        self._values = list(itertools.islice(instances(problem.space), 8))
        self._levels = [probes.levels(problem.at(values)) for values in self._values]
        self.winning: list[Array] = []  # points where A wins

    @cached_property
    def elements(self) -> Array:
        """A column is a tuple p, with (g·θ)[i] = θ[p[i]]."""
        group = self.problem.group
        return _arrangements((1,) * group.d) if group.full else np.array(group.elements(), dtype=np.intp).T

    @cached_property
    def _representatives(self) -> Array:
        return np.array(representatives(self.problem.group, self.labels), dtype=np.intp).T

    def size(self, point: Point) -> int:
        """At least the size of its orbit."""
        return multinomial(Counter(point[: self.problem.d]).values())

    def _with_values(self, thetas: Array, point: Point | Array) -> Array:
        values = np.array(point[self.problem.d :], dtype=float)
        return np.vstack([thetas, np.repeat(values[:, None], thetas.shape[1], axis=1)]) if len(values) else thetas

    def _orbit(self, point: Point, whole: bool) -> Array:
        """Each of its points equally often; unless `whole`, only up to the problem's symmetry."""
        problem, theta = self.problem, point[: self.problem.d]
        counts = Counter(theta).most_common()
        cosets = multinomial(Counter(self.labels).values()) if self.labels and not whole else math.inf
        if problem.group.full and self.size(point) <= cosets:
            values, places = [x for x, _ in counts], _arrangements(tuple(k for _, k in counts))
        else:
            values, places = list(theta), self._representatives if cosets < math.inf else self.elements
        return self._with_values(np.array(values, dtype=float)[places], point)

    def ratio(self, point: Point, keep: bool = False) -> Extended:
        X, Y = self.rough.sides(points := self._orbit(point, whole=False))
        if not (winners := np.flatnonzero(X)).size:
            return math.inf
        if keep:
            self.winning += [points[:, self.rng.choice(winners)].copy() for _ in range(_KEPT)]
        return ratio(int(Y.sum()), winners.size)

    def _allowed(self, point: Point, most: int) -> bool:
        space, theta = self.problem.space, set(point[: self.problem.d])
        tick(10 + 3 * len(point))
        apart = len(theta) == self.problem.d or not (space.distinct or space.generic)
        return apart and self.size(point) <= most and all(linear.holds(space.each, [x]) for x in theta)

    def _start(self, most: int) -> tuple[Point, Number] | None:
        """A point, and the size of a small step from it."""
        rng, k = self.rng, self.rng.randrange(len(self._values))
        centre, width = rng.choice(self._levels[k]), rng.choice([3, 6, 12, 48])
        unit = rng.choice([1, 1, ratio(1, width), ratio(2, width), ratio(12, width)]) * ratio(
            1, 1 + 96 * self.problem.space.generic
        )
        for levels in range(self.problem.d, 1, -1):
            pool = [centre + unit * x for x in rng.sample(range(-width - levels, width + levels), 2 * levels)]
            pool = [x for x in pool if linear.holds(self.problem.space.each, [x])][:levels] or [centre]
            theta = [*pool, *(rng.choice([pool[0], rng.choice(pool)]) for _ in range(self.problem.d - len(pool)))]
            if self._allowed(point := (*theta, *self._values[k]), most):
                return point, unit
        return None

    def _moved(self, point: Point, unit: Number) -> Point:
        rng, theta = self.rng, list(point[: self.problem.d])
        kind, i = rng.random(), rng.randrange(len(theta))
        pivot, step = theta[i], rng.choice([-1, 1]) * unit * rng.choice([1, 1, 2, 3, 5, 8, 20])
        if kind < 0.3:
            theta[i] = rng.choice(theta)
        elif kind < 0.5:
            theta[i] += step
        else:
            signs = EQ if kind < 0.8 else rng.choice([LT | EQ, EQ | GT])
            theta = [x + step if sign(x - pivot) & signs else x for x in theta]
        return (*theta, *point[self.problem.d :])

    def descents(self, most: int, patient: bool) -> Iterator[tuple[Point, Extended]]:
        """The start and the end of one descent among orbits of at most this size. Smaller ones win ties."""
        if (start := self._start(most)) is None:
            return
        point, unit = start
        yield point, (least := self.ratio(point, keep=True))
        stale = 0
        while (stale := stale + 1) < _PATIENCE * patient:
            if (moved := self._moved(point, unit)) != point and self._allowed(moved, most):
                found = self.ratio(moved)
                if (found, self.size(moved)) <= (least, self.size(point)) or (found == least == math.inf):
                    stale *= found == least
                    point, least = moved, found
        yield point, self.ratio(point, keep=True)

    def winning_starts(self, most: int, number: int) -> Iterator[Point]:
        starts = (start[0] for _ in range(3 * number) if (start := self._start(most)))
        return itertools.islice((point for point in starts if self.ratio(point, keep=True) < math.inf), number)

    def _surviving(self, candidates: Array, points: Array, retargeting: bool) -> Array:
        """The elements after which B wins at each point; or else, after which A wins at none."""
        free = range(self.problem.d, self.problem.width)
        while len(points) and candidates.shape[1]:
            some, points = np.split(points, [max(1, _AT_ONCE // candidates.shape[1])])
            moved = some[:, np.vstack([candidates, *(np.full(candidates.shape[1], i) for i in free)])]
            X, Y = self.rough.sides(moved.transpose(1, 0, 2).reshape(self.problem.width, -1))
            candidates = candidates[:, (Y if retargeting else ~X).reshape(len(some), -1).all(axis=0)]
        return candidates

    def packing(self, point: Point) -> Extended:
        """How many disjoint images of X are easily found inside Y; inf if they are too many to be sure."""
        d, points = self.problem.d, self._orbit(point, whole=True)
        X, Y = self.rough.sides(points)
        ranks = np.searchsorted(np.unique(points[:d, 0]), points[:d])
        weights = (ranks.max() + 1) ** np.arange(d)
        inside, winners, candidates = np.sort(weights @ ranks[:, Y]), ranks[:, X], self.elements
        if not winners.size or not inside.size:
            return 0 if winners.size else math.inf
        for k in self.rng.sample(range(winners.shape[1]), min(winners.shape[1], 60)):
            candidates = candidates[:, _among(weights @ winners[:, k][candidates], inside)]
        marks = np.unique(self._marks(winners, candidates), return_index=True)[1]
        if len(marks) > _IMAGES:
            return math.inf
        codes = (weights @ winners[candidates[:, k]] for k in marks)
        images = [_bits(inside.searchsorted(image), len(inside)) for image in codes if _among(image, inside).all()]
        return max(_disjoint(self.rng.sample(images, len(images))) for _ in range(20))

    def _marks(self, winners: Array, candidates: Array) -> Array:
        """For each element, a number that depends only on its image of X: a random form in X's second moments."""
        d, squares = self.problem.d, winners * winners
        moments = squares @ winners.T
        weights = np.random.default_rng(0).integers(1, 10**6, (d, d))
        tick(candidates.size * d // 100 + winners.size // 20)
        return np.einsum("ijk,ij->k", moments[candidates[:, None], candidates[None, :]], weights)

    def merged(self, point: Point, measure: Callable[[Point], Extended]) -> Point:
        """With neighbouring values made equal wherever that does no harm, so that the orbit is smaller."""
        d, least = self.problem.d, measure(point)
        while self.size(point) > _SMALL:
            pairs = [
                pair for low, high in itertools.pairwise(sorted(set(point[:d]))) for pair in ((low, high), (high, low))
            ]
            moves = ((*(new if x == old else x for x in point[:d]), *point[d:]) for old, new in pairs)
            ordered = sorted((p for p in moves if self._allowed(p, self.size(point))), key=self.size)
            if (smaller := next((p for p in ordered if measure(p) <= least), None)) is None:
                break
            point = smaller
        return point

    def family(self, most: Extended) -> list[Permutation]:
        """Permutations that meet items 1 to 3 at every sampled point."""
        d, points = self.problem.d, np.array(self.winning[: -_POINTS - 1 : -1])
        good = self._surviving(self.elements, points, True)
        good = good[:, np.argsort((good != np.arange(d)[:, None]).sum(axis=0), kind="stable")]  # simple ones first
        weights, best = d ** np.arange(d), list[Array]()
        if not good.size or most <= 1:
            return [from_element(p.tolist()) for p in good.T[:1]]
        apart = np.sort(weights @ self._surviving(self.elements, points, False))
        for attempt in range(min(good.shape[1], 30)):
            left, chosen = good, list[Array]()
            while left.shape[1] and len(chosen) < most:
                chosen.append(p := left[:, self.rng.randrange(left.shape[1]) if attempt and not chosen else 0])
                tick(30 + left.size // 50)
                left = left[:, _among(weights @ left[np.argsort(p)], apart)]
            best = max(best, chosen, key=len)
        return [from_element(p.tolist()) for p in best]


def _among(codes: Array, ordered: Array) -> Array:
    """`numpy.isin` would sort or hash the second array on every call."""
    tick(10 + codes.size // 20)
    return ordered[np.minimum(ordered.searchsorted(codes), len(ordered) - 1)] == codes


def _bits(places: Array, size: int) -> int:
    marked = np.zeros(size, dtype=bool)
    marked[places] = True
    return int.from_bytes(np.packbits(marked).tobytes())


def _disjoint(sets: Sequence[int]) -> int:
    taken = found = 0
    for bits in sets:
        taken, found = (taken, found) if bits & taken else (taken | bits, found + 1)
    return found
