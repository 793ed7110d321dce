"""The bandit as a polynomial in ε, and exact signs of polynomials on an interval."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_poly, fmpz_poly
from sympy import Dummy, Poly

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
    return fmpq(*value.as_integer_ratio())


def _first_root(p: Any, low: Fraction, high: Fraction) -> Interval | None:
    """Of a square-free p, strictly between low and high, to within the printed places."""
    # With ε = (low + high·t)/(1 + t) only positive roots matter, and sympy wastes no time on the others.
    stretched = p(fmpq_poly([_flint(low), _flint(high - low)])).numer()
    in_t = [int(c) for c in fmpz_poly(stretched.coeffs()[::-1])(fmpz_poly([1, 1])).coeffs()]
    if len({c > 0 for c in in_t if c}) < 2:
        return None
    polynomial = Poly(in_t, Dummy()).terms_gcd()[1]
    unit, isolated = Fraction(1, 10**PLACES), polynomial.intervals(inf=0, sqf=True, fast=True)[:2]
    refined = (polynomial.refine_root(*interval, eps=unit**2, fast=True) for interval in isolated)
    ends = [(low * t.q + high * t.p) / (t.q + t.p) for interval in refined for t in interval]
    if not ends:
        return None
    left, right = ends[0] // unit * unit, -(-ends[1] // unit) * unit
    return (ends[0], ends[1]) if ends[0] == ends[1] or any(end < right for end in ends[2:]) else (left, right)


def first_failure(p: Any, low: Fraction = Fraction(0), high: Fraction = Fraction(1)) -> Interval | None:
    """Where p ≥ 0 stops being true, going up from low. None if it holds all the way to high."""
    if not p:
        return None
    if next(c for c in p(fmpq_poly([_flint(low), 1])).coeffs() if c) < 0:
        return low, low
    changing = math.prod((f for f, power in p.factor_squarefree()[1] if power % 2), start=fmpq_poly(1))
    return _first_root(changing, low, high)


def positive(p: Any) -> bool:
    """Whether p > 0 for all 0 < ε ≤ 1."""
    return bool(p(1) > 0) and not _first_root(p // p.gcd(p.derivative()), Fraction(0), Fraction(1))
