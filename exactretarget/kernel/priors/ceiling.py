"""An upper bound on POWER that needs no policy: at each step, the best reward that could be had by then."""

import math
from bisect import bisect_right
from collections import Counter
from functools import cache

from ..limits import tick, weigh
from ..mdp import Mdp
from ..numbers import Number, plus, ratio
from .marginals import Prior

_STEPS = 128  # of a lower sum for the integral of a distribution function
_UNIT = 2**40  # chances and weights are whole numbers of its inverse, so that they stay short
_STATES, _RUNS = 100, 16  # past so many states the best is taken at its greatest; past so many runs, at once


class Ceiling:
    """All rewards lie from `low` to `high`. If an episode may end, 0 is among them."""

    def __init__(self, mdp: Mdp, prior: Prior, low: Number, high: Number) -> None:
        self._mdp, self._prior, self._high = mdp, prior, high
        self._low = low if all(mdp.actions) else 0
        self._below, self._best = cache(self._chance_below), cache(self._expected_best)

    def _chance_below(self, run: int, x: Number) -> int:
        """The chance that an outcome of this run is at most x, rounded down."""
        marginal, x = self._prior.runs[run][0], ratio(math.floor(x * _UNIT), _UNIT)
        least, most = marginal.support
        weigh(max(end.denominator.bit_length() + abs(end.numerator).bit_length() for end in (least, most, x)))
        return math.floor(marginal.mass((least, min(x, most))) * _UNIT) if least <= x else 0

    def _expected_best(self, counts: frozenset[tuple[int, int]]) -> Number:
        """E max(low, rewards) is high less the integral of their joint distribution function, which rises."""
        width, size = ratio(self._high - self._low, _STEPS), sum(k for _, k in counts)
        tick(_STEPS * (20 * len(counts) + size))
        joint = (math.prod(self._below(run, self._low + j * width) ** k for run, k in counts) for j in range(_STEPS))
        return self._high - width * ratio(sum(joint) * _UNIT // _UNIT**size, _UNIT)

    def at(self, state: int) -> Number:
        """Its weights are rounded towards later steps, at which no less can be had."""
        mdp, entered, fresh = self._mdp, set[int](), {state}
        if mdp.features is not None or mdp.discounts or len(self._prior.runs) > _RUNS:
            return self._high
        discount, left = mdp.discount if mdp.criterion == "discounted" else 1, _UNIT
        total: Number = 0
        while fresh and len(entered) <= _STATES:
            tick(30 + len(entered) + sum(len(row) for s in fresh for row in mdp.moves[s]))
            fresh = {t for s in fresh for row in mdp.moves[s] for t, _ in row} - entered
            entered |= fresh
            runs = Counter(bisect_right(self._prior.starts, s) - 1 for s in entered)
            best = self._high if len(entered) > _STATES else self._best(frozenset(runs.items()))
            later = math.ceil(left * discount)
            total, left = plus(total, (left - later) * best), later
        return ratio(total + left * best, _UNIT)
