"""Upper bounds and families from local search, for as long as the search lets it run."""

import math
from collections.abc import Iterator
from contextlib import suppress

from ...kernel import orbits
from ...kernel.group import Point, multinomial
from ...kernel.limits import TooLarge
from ...kernel.linear import comparisons
from ...kernel.numbers import Extended, common_denominator
from ...kernel.rules import ByUtility, Score
from ...notation.encoding import compress
from ..ledger import ALLOWANCE, Ledger
from ..regions.family import Guesser, offer_proved
from ..symmetry.domination import offer_family
from ..symmetry.labels import cover_labels
from ..work import counted
from . import costs
from .packing import offer_bound, offer_count, pack

_LISTED = 50_000  # group elements
_OUTCOMES, _BY_HAND = 24, 500
_SMALL, _STARTS = 3_400, 100  # more points to pack, and the size of their orbits
_ROUNDS = ((200, 6), (1_700, 8), (_LISTED, 3), (5_040, 12), (_LISTED, 10), (_LISTED, 40))  # largest orbit, descents


def applies(ledger: Ledger) -> bool:
    from .rough import can_guess

    problem = ledger.problem
    small = problem.d <= _OUTCOMES and (problem.group.full or ledger.words.order <= _LISTED)
    return small and problem.space.kind == "reals" and len(problem.listed) <= 4 * _OUTCOMES and can_guess(problem)


class Descent:
    def __init__(self, ledger: Ledger) -> None:
        from .sampling import Sampler

        self.ledger, self.problem = ledger, ledger.problem
        self.sampler = Sampler(ledger.problem, cover_labels(ledger))
        self.listable = not self.problem.group.full or math.factorial(self.problem.d) <= _LISTED

    def _cost(self, point: Point) -> Extended:
        d = self.problem.d
        return costs.of_orbit(self.problem.at(point[d:]), compress(point[:d]), self.ledger.words)

    def _whole(self, point: Point) -> Point:
        """In whole numbers, which count far faster, if scaling seems to change nothing."""
        d = self.problem.d
        scale = common_denominator(point[:d]) * common_denominator(c for o in self.problem.options for _, c in o.vector)
        scaled = (*(int(x * scale) for x in point[:d]), *point[d:])
        ordinal = isinstance(self.problem.rule, Score) and self.problem.rule.simplified.ordinal
        bounds = any(c.form.constant for c in comparisons(self.problem.space.condition))
        return scaled if ordinal and not bounds and self.sampler.size(point) > _BY_HAND else point

    def _bound_tendency(self, found: dict[Point, Extended]) -> None:
        best = sorted((p for p in found if self._cost(p) < ALLOWANCE // 2), key=lambda p: (found[p], self._cost(p)))
        for point in best[:2]:
            if found[point] < self.ledger.tendency.upper:
                offer_count(self.ledger, self._whole(self.sampler.merged(point, self.sampler.ratio)))

    def _bound_degree(self, found: dict[Point, Extended], most: int) -> Iterator[None]:
        ledger, packed = self.ledger, dict[Point, Extended]()
        more = self.sampler.winning_starts(min(most, _SMALL), _STARTS // (1 + self.sampler.elements.shape[1] // 4_000))
        for point in [*sorted((p for p in found if found[p] < math.inf), key=self.sampler.size), *more]:
            if min([ledger.wanted_degree, *packed.values()]) <= ledger.degree.lower:
                break
            packed[point] = self.sampler.packing(point)
            yield
        for point in sorted(packed, key=packed.__getitem__)[:2]:
            if packed[point] < ledger.wanted_degree > ledger.degree.lower:
                d, point = self.problem.d, self._whole(self.sampler.merged(point, self.sampler.packing))
                yield
                with counted(ALLOWANCE):
                    X, Y = orbits.sides(self.problem.at(point[d:]), point[:d])
                if X:
                    offer_bound(ledger, point, pack(ledger, X, Y, ledger.wanted_degree))

    def _prove_families(self) -> Iterator[None]:
        """Each guess that fails adds the point where it does."""
        import numpy as np

        ledger = self.ledger
        for _ in range(6):
            family = self.sampler.family(min(ledger.wanted_degree, _OUTCOMES)) if self.sampler.winning else []
            if len(family) <= ledger.degree.lower:
                return
            ledger.remember(family)
            if isinstance(self.problem.rule, ByUtility) and offer_family(ledger, family):
                return
            yield
            if not ledger.unfold():
                return
            guesser = Guesser(ledger, [])
            yield from offer_proved(ledger, guesser, family)
            if guesser.setbacks or not guesser.points:
                return
            self.sampler.winning += [np.array(point, dtype=float) for point in guesser.points]

    def run(self) -> Iterator[None]:
        ledger, space = self.ledger, self.problem.space
        packs = self.listable and ledger.question.claim != "tendency"
        least = multinomial([1] * self.problem.d) if space.distinct or space.generic else 0
        for most, descents in ((max(most, least), k) for most, k in _ROUNDS if least <= _LISTED):
            found: dict[Point, Extended] = {}
            for _ in range(descents):
                found |= self.sampler.descents(most, patient=most <= 5_040 or descents > 3)
                yield
            with suppress(TooLarge):
                if ledger.tendency.upper == math.inf:
                    self._bound_tendency({p: x for p, x in found.items() if self.sampler.size(p) <= 1_000})
                if packs and ledger.degree.lower < ledger.wanted_degree:
                    yield from self._prove_families()
                if packs:
                    yield from self._bound_degree(found, most)
                self._bound_tendency(found)


def descend(ledger: Ledger) -> Iterator[None]:
    if applies(ledger):
        yield from Descent(ledger).run()
