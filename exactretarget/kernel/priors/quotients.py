"""Numbers that depend on one free parameter: quotients of polynomials, and their signs and roots."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..limits import tick
from ..numbers import Number, ratio
from ..signs import EQ, GT, flipped, sign

Polynomial = tuple[int, ...]  # the constant first, and no 0 last
Scalar = Any  # a Number, or a Quotient that is not constant


def trimmed(coefficients: Sequence[int]) -> Polynomial:
    return tuple(itertools.dropwhile(lambda c: not c, reversed(coefficients)))[::-1]


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    tick(2 + len(p) * len(q) * (1 + max(map(int.bit_length, (*p, *q, 0))) // 256) ** 2 // 8)
    found = [0] * (len(p) + len(q) - 1) * bool(p and q)
    for i, a in enumerate(p):
        for j, b in enumerate(q, i):
            found[j] += a * b
    return tuple(found)


def _divided(p: Polynomial, q: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder, where every step of the long division is whole."""
    tick(2 + len(p) * len(q) * (1 + max(map(int.bit_length, (*p, *q))) // 256) ** 2 // 8)
    rest, found = list(p), []
    while len(rest) >= len(q):
        found.append(factor := rest.pop() // q[-1])
        for k, c in enumerate(q[:-1], len(rest) + 1 - len(q)):
            rest[k] -= factor * c
    return tuple(reversed(found)), trimmed(rest)


def _primitive(p: Polynomial) -> Polynomial:
    content = math.gcd(*p)
    return tuple(c // content for c in p)


def _remainders(p: Polynomial, q: Polynomial) -> list[Polynomial]:
    """p, q, and then a positive multiple of each remainder, negated. The last is their greatest common divisor."""
    found = [_primitive(p)]
    while q:
        found.append(q := _primitive(q))
        scale = -(abs(q[-1]) ** max(len(found[-2]) - len(q) + 1, 0))
        q = _divided(tuple(c * scale for c in found[-2]), q)[1]
    return found


def common_factor(p: Polynomial, q: Polynomial) -> Polynomial:
    return (1,) if len(p) == 1 or len(q) == 1 else _remainders(p, q)[-1]


def _derivative(p: Polynomial) -> Polynomial:
    return tuple(k * c for k, c in enumerate(p))[1:]


def sign_at(p: Polynomial, x: Number) -> int:
    tick(2 + len(p) * (1 + len(p) * (x.numerator * x.denominator).bit_length() // 512) ** 2)
    return sign(sum(c * x.numerator**k * x.denominator ** (len(p) - k) for k, c in enumerate(p)))


def _sign_after(p: Polynomial, x: Number) -> int:
    while p and sign_at(p, x) == EQ:
        p = _derivative(p)
    return sign_at(p, x)


def roots(p: Polynomial, low: Number, high: Number) -> int:
    """How many distinct ones lie above `low` and at most at `high`, by Sturm's theorem. p is not 0."""
    chain = _remainders(p, _derivative(p))
    before, after = (sum(a != b for a, b in itertools.pairwise(_sign_after(q, x) for q in chain)) for x in (low, high))
    return before - after


def parts(x: Scalar) -> tuple[Polynomial, Polynomial]:
    return (x.above, x.below) if isinstance(x, Quotient) else ((x.numerator,) * bool(x), (x.denominator,))


def quotient(above: Polynomial, below: Polynomial = (1,)) -> Scalar:
    """In lowest terms, so that equal functions are equal."""
    if len(shared := common_factor(above, below)) > 1:
        above, below = _divided(above, shared)[0], _divided(below, shared)[0]
    if len(above) < 2 and len(below) < 2:
        return ratio(sum(above), below[0])
    content = math.gcd(*above, *below) * (1 if below[-1] > 0 else -1)
    return Quotient(tuple(c // content for c in above), tuple(c // content for c in below))


@dataclass(frozen=True)
class Quotient:
    above: Polynomial
    below: Polynomial

    def __add__(self, other: Scalar) -> Scalar:
        if not other:
            return self
        (a, b), (c, d) = parts(self), parts(other)
        if b != d:
            a, b, c = times(a, d), times(b, d), times(c, b)
        return quotient(trimmed([x + y for x, y in itertools.zip_longest(a, c, fillvalue=0)]), b)

    def __mul__(self, other: Scalar) -> Scalar:
        if other in (0, 1):
            return self if other else 0
        above, below = parts(other)
        return quotient(times(self.above, above), times(self.below, below))

    def __neg__(self) -> Scalar:
        return Quotient(tuple(-c for c in self.above), self.below)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


PARAMETER = Quotient((0, 1), (1,))


def over(x: Scalar, y: Scalar) -> Scalar:
    if isinstance(x, Quotient) or isinstance(y, Quotient):
        return x * quotient(*parts(y)[::-1])
    return ratio(x, y)


def sign_after(x: Scalar, sample: Number) -> int:
    """Its sign just above this value of the parameter. That orders the quotients as a field."""
    if not isinstance(x, Quotient):
        return sign(x)
    above = _sign_after(x.above, sample)
    return above if len(x.below) == 1 or _sign_after(x.below, sample) == GT else flipped(above)


def whole(row: Sequence[Scalar], sample: Number) -> tuple[tuple[Scalar, ...], Scalar]:
    """The row in coprime integers or polynomials, and the positive factor that made it so."""
    if all(type(x) is int for x in row):
        content = math.gcd(*row) or 1
        return tuple(x // content for x in row), ratio(1, content)
    factor: Scalar = 1
    if any(isinstance(x, Quotient) for x in row):
        shared: Polynomial = ()
        for x in row:
            factor *= quotient(parts(x * factor)[1])
        for x in filter(None, row):
            shared = common_factor(shared, parts(x * factor)[0])
        factor = over(factor, quotient(shared))
        factor *= 1 if sign_after(factor, sample) == GT else -1
        row = [x * factor for x in row]
    split = list(map(parts, row))
    scale = math.lcm(*(below[0] for _, below in split))
    scale = ratio(scale, math.gcd(*(c * scale // below[0] for above, below in split for c in above)) or 1)  # type: ignore[assignment]
    return tuple(over(x * scale, 1) for x in row), factor * scale
