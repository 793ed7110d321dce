"""A constant term's sign, or any term's range on a box, by intervals of decimals that are rounded outwards."""

import itertools
from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal, InvalidOperation, Overflow
from functools import lru_cache, reduce

from .limits import TooLarge, tick
from .numbers import Number
from .signs import GT, LT
from .term import Term, Variable, argument, as_term, exp

Interval = tuple[Decimal, Decimal]
Box = tuple[Interval, ...]  # for each coordinate
_DIGITS = (20, 80, 320)
# A sum of exponentials of different rationals is never zero (Lindemann–Weierstrass), so more digits will tell.
_MORE_DIGITS = (640, 1280, 2560, 5120)


@lru_cache
def _rounding(digits: int) -> tuple[Context, Context]:
    down, up = (
        Context(digits, way, MIN_EMIN, MAX_EMAX, traps=[InvalidOperation, Overflow])
        for way in (ROUND_FLOOR, ROUND_CEILING)
    )
    return down, up


def _of_number(number: Number, digits: int) -> Interval:
    down, up = _rounding(digits)
    return down.divide(number.numerator, number.denominator), up.divide(number.numerator, number.denominator)


def box(sides: Iterable[tuple[Number, Number]], digits: int) -> Box:
    return tuple((_of_number(low, digits)[0], _of_number(high, digits)[1]) for low, high in sides)


def _times(first: Interval, second: Interval, digits: int) -> Interval:
    down, up = _rounding(digits)
    corners = list(itertools.product(first, second))
    return min(down.multiply(*corner) for corner in corners), max(up.multiply(*corner) for corner in corners)


@lru_cache(maxsize=10_000)
def _of_node(node: Variable, digits: int, box: Box) -> Interval:
    if isinstance(node, int):
        return box[node]
    down, up = _rounding(digits)
    if node.kind == "product":
        return reduce(lambda x, y: _times(x, y, digits), (_of_node(factor, digits, box) for factor in node.arguments))
    lows, highs = zip(*(interval(term, digits, box) for term in node.arguments), strict=True)
    low, high = max(lows), max(highs)
    if node.kind == "max":
        return low, high
    if node.kind == "inverse" and (low > 0 or high < 0):
        return down.divide(1, high), up.divide(1, low)
    # These two round correctly, to nearest, so the true value lies within one step of the result.
    if node.kind == "exp":
        return max(down.next_minus(down.exp(low)), Decimal(0)), up.next_plus(up.exp(high))
    if node.kind == "log" and low > 0:
        return down.next_minus(down.ln(low)), up.next_plus(up.ln(high))
    raise ArithmeticError


def interval(term: Term, digits: int, box: Box = ()) -> Interval:
    """Raises ArithmeticError if this many digits give no bounds."""
    down, up = _rounding(digits)
    tick(len(term.terms) * (10 + digits**3 // 100_000))
    low, high = _of_number(term.constant, digits)
    for node, coefficient in term.terms:
        least, most = _times(_of_number(coefficient, digits), _of_node(node, digits, box), digits)
        low, high = down.add(low, least), up.add(high, most)
    return low, high


def sign(term: Term) -> int:
    exponents = [x.constant for v, _ in term.terms if (x := argument(v, "exp")) and not x.terms]
    precisions: tuple[int, ...] = _DIGITS
    if len(exponents) == len(term.terms):
        precisions += _MORE_DIGITS
        top = max([*exponents, *[0] * bool(term.constant)])
        term = as_term(term * exp(-top)) if max(top, -top) > 10**6 else term  # so that nothing overflows
    for digits in precisions:
        try:
            low, high = interval(term, digits)
        except ArithmeticError:
            continue
        if low > 0 or high < 0:
            return GT if low > 0 else LT
    raise TooLarge(f"a number that may be 0 is past the limit of {precisions[-1]:,} digits")
