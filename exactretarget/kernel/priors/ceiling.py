"""An upper bound on POWER that needs no policy: at each step, the best reward that could be had by then."""

import math
from collections import Counter
from functools import cache

from ..limits import tick
from ..mdp import Mdp
from ..numbers import Number, ratio
from .marginals import Marginal, Prior

_STEPS = 128  # of a lower sum for the integral of a distribution function
_STATES, _RUNS = 100, 16  # past so many states the best is taken at its greatest; past so many runs, at once


class Ceiling:
    """All rewards lie from `low` to `high`. If an episode may end, 0 is among them."""

    def __init__(self, mdp: Mdp, prior: Prior, low: Number, high: Number) -> None:
        self._mdp, self._prior, self._high = mdp, prior, high
        self._low = low if all(mdp.actions) else 0
        self._best = cache(self._expected_best)

    def _expected_best(self, counts: frozenset[tuple[Marginal, int]]) -> Number:
        """E max(low, rewards) is high less the integral of their joint distribution function, which rises."""
        width = ratio(self._high - self._low, _STEPS)

        def below(x: Number) -> Number:
            tick(sum(20 + k for _, k in counts))
            sides = ((m, k, *m.support) for m, k in counts)
            return math.prod(m.mass((least, min(x, most))) ** k if least <= x else 0 for m, k, least, most in sides)

        return self._high - width * sum(below(self._low + j * width) for j in range(_STEPS))

    def at(self, state: int) -> Number:
        mdp, entered, fresh = self._mdp, set[int](), {state}
        if mdp.features is not None or mdp.discounts or len(self._prior.runs) > _RUNS:
            return self._high
        discount, left = mdp.discount if mdp.criterion == "discounted" else 1, 1
        total: Number = 0
        while fresh and len(entered) <= _STATES:
            tick(20 + len(entered) + sum(len(row) for s in fresh for row in mdp.moves[s]))
            fresh = {t for s in fresh for row in mdp.moves[s] for t, _ in row} - entered
            entered |= fresh
            many = len(entered) > _STATES
            best = self._high if many else self._best(frozenset(Counter(map(self._prior.of, entered)).items()))
            total, left = total + left * (1 - discount) * best, left * discount
        return total + left * best
