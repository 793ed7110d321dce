"""The exact sign of Σ c·exp(x), for rational c and x."""

from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from functools import lru_cache

from .limits import spend
from .reading import Number

Sum = dict[Number, Number]  # exponent ↦ coefficient, never zero


def add(terms: Iterable[tuple[Number, Number]]) -> Sum:
    result: Sum = {}
    for exponent, coefficient in terms:
        result[exponent] = result.get(exponent, 0) + coefficient
    return {exponent: coefficient for exponent, coefficient in result.items() if coefficient}


def times(first: Sum, second: Sum) -> Sum:
    spend(len(first) * len(second) * 50, "multiplying sums of exponentials")
    return add((x + y, a * b) for x, a in first.items() for y, b in second.items())


@lru_cache(maxsize=10_000)
def enclosure(exponent: Number, digits: int) -> tuple[Fraction, Fraction]:
    """Bounds on exp(x), for x ≤ 0."""
    if exponent < -3 * digits:
        return Fraction(0), Fraction(1, 10**digits)  # exp(3) > 10
    down, up = (Context(digits, way, Emin=-999_999, traps=[]) for way in (ROUND_FLOOR, ROUND_CEILING))
    low, high = (context.divide(exponent.numerator, exponent.denominator) for context in (down, up))
    # `exp` rounds correctly, to nearest, so the true value lies within one step of its result.
    return Fraction(down.next_minus(down.exp(low))), Fraction(up.next_plus(up.exp(high)))


def sign(terms: Sum) -> int:
    """By Lindemann–Weierstrass a sum with any term is not zero, so refining the enclosure ends."""
    if not terms:
        return 0
    top, digits = max(terms), 20
    while True:
        low = high = Fraction(0)
        spend(len(terms) * (digits**2 // 1_000), "comparing exponentials")
        for exponent, coefficient in terms.items():
            spend(digits**3 // 10_000 + 50, "comparing exponentials", once=(exponent - top, digits))
            ends = [coefficient * end for end in enclosure(exponent - top, digits)]
            low, high = low + min(ends), high + max(ends)
        if low > 0 or high < 0:
            return 1 if low > 0 else -1
        digits *= 2
