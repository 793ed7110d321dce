"""Sets of signs, and what arithmetic does to them. A set is a sum of the bits LT, EQ and GT."""

from collections.abc import Callable
from functools import cache

from .numbers import Number

LT, EQ, GT = SIGNS = 1, 2, 4
ANY = LT | EQ | GT
SIGN_SETS = {"<": LT, "=": EQ, ">": GT, "<=": LT | EQ, "=>": EQ | GT, "<>": LT | GT}
_SAMPLES = {LT: (-2, -1), EQ: (0,), GT: (1, 2)}  # enough to bring out each sign that a result can have


def sign(value: Number) -> int:
    return LT if value < 0 else GT if value > 0 else EQ


def flipped(signs: int) -> int:
    return (GT if signs & LT else 0) | signs & EQ | (LT if signs & GT else 0)


def among(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def _lifted(operation: Callable[[int, int], int]) -> Callable[[int, int], int]:
    @cache
    def on_signs(first: int, second: int) -> int:
        xs, ys = ([x for s in SIGNS if s & signs for x in _SAMPLES[s]] for signs in (first, second))
        return sum({sign(operation(x, y)) for x in xs for y in ys})

    return on_signs


added, multiplied, greater, lesser = _lifted(int.__add__), _lifted(int.__mul__), _lifted(max), _lifted(min)
