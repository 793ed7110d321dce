"""Exact numbers."""

import math
from collections.abc import Collection, Iterable
from fractions import Fraction

from .limits import MAX_DIGITS, weigh, within

Number = int | Fraction
Extended = int | Fraction | float  # the only float is math.inf


def simplest(value: Number) -> Number:
    """Whole numbers are ints, which hash and add far faster than fractions."""
    return value.numerator if value.denominator == 1 else value


def ratio(numerator: Number, denominator: Number) -> Number:
    if type(numerator) is type(denominator) is int and not numerator % denominator:
        return numerator // denominator
    return simplest(Fraction(numerator, denominator))


def plus(x: Number, y: Number) -> Number:
    """One step of a sum whose denominator may grow without bound."""
    result = x + y
    if isinstance(result, Fraction):
        within(result.denominator.bit_length() // 4, 4 * MAX_DIGITS, "the number of digits in a sum")
        weigh(result.denominator.bit_length() // 2)
    return result


def common_denominator(values: Iterable[Number]) -> int:
    result = 1
    for value in values:
        result = math.lcm(result, value.denominator)
        within(result.bit_length() // 4, MAX_DIGITS, "the number of digits in a common denominator")
    weigh(result.bit_length())
    return result


def total(values: Collection[Number]) -> Number:
    scale = common_denominator(values)
    return ratio(sum(value.numerator * (scale // value.denominator) for value in values), scale)
