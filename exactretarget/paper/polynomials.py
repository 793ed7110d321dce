"""The bandit as a polynomial in ε, and exact signs of polynomials on an interval."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_poly, fmpz_poly

from ..kernel.bandit import Arms, chain

EPSILON = fmpq_poly([0, 1])
PLACES = 6
Interval = tuple[Fraction, Fraction]  # open, and holding one root; or both ends at the root


def chance(arms: Sequence[tuple[int, int]], trials: int, explore: str) -> Any:
    """That the final policy picks the first arm, as a polynomial in ε. An arm is (reward, initial value)."""
    kinds = [Arms(*arms[0], 1), *(Arms(*arm, number) for arm, number in Counter(arms[1:]).items())]
    weights = chain(kinds, fmpz_poly([0, 1]), fmpz_poly([1, -1]), trials, explore)
    return fmpq_poly(weights[0]) / sum(weight[0] for weight in weights)


def _flint(value: Fraction) -> Any:
    return fmpq(value.numerator, value.denominator)


def _variations(p: Any, low: Fraction, high: Fraction) -> int:
    """Descartes' bound on the roots strictly between low and high. It is exact when it is 0 or 1."""
    stretched = p(fmpq_poly([_flint(low), _flint(high - low)])).numer()
    signs = [c > 0 for c in fmpz_poly(stretched.coeffs()[::-1])(fmpz_poly([1, 1])).coeffs() if c]
    return sum(a != b for a, b in itertools.pairwise(signs))


def _roots(p: Any, low: Fraction, high: Fraction) -> Iterator[Interval]:
    """Of a square-free p, strictly between low and high, in order, each to within the printed places."""
    variations, unit = _variations(p, low, high), Fraction(1, 10**PLACES)
    if variations == 1 and high - low <= unit:
        yield low, high
    elif variations:
        middle = (low + high) / 2
        middle = on_grid if (on_grid := math.floor(middle / unit) * unit) > low else middle
        yield from _roots(p, low, middle)
        if not p(_flint(middle)):
            yield middle, middle
        yield from _roots(p, middle, high)


def first_failure(p: Any, low: Fraction = Fraction(0), high: Fraction = Fraction(1)) -> Interval | None:
    """Where p ≥ 0 stops being true, going up from low. None if it holds all the way to high."""
    if not p:
        return None
    if next(c for c in p(fmpq_poly([_flint(low), 1])).coeffs() if c) < 0:
        return low, low
    changing = math.prod((f for f, power in p.factor_squarefree()[1] if power % 2), start=fmpq_poly(1))
    return next(_roots(changing, low, high), None)


def positive(p: Any) -> bool:
    """Whether p > 0 for all 0 < ε ≤ 1."""
    return bool(p(1) > 0) and next(_roots(p // p.gcd(p.derivative()), Fraction(0), Fraction(1)), None) is None
