"""Quotients of polynomials in a free discount, which is what a policy's visits are."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq, fmpq_poly

from ..kernel.limits import tick
from ..kernel.numbers import Number, ratio
from ..kernel.term import Value, combination, inverse, monomial


def _of(value: "Quotient | Number") -> "Quotient":
    return value if isinstance(value, Quotient) else Quotient(fmpq_poly([fmpq(value.numerator, value.denominator)]))


def _both_ways(operation: Callable[[Any, Any, Any, Any], tuple[Any, Any]]) -> tuple[Any, Any]:
    def apply(x: "Quotient", y: "Quotient") -> "Quotient":
        return Quotient(*operation(x.above, x.below, y.above, y.below))

    return lambda self, other: apply(self, _of(other)), lambda self, other: apply(_of(other), self)


@lru_cache(maxsize=4096)
def _power(coordinate: int, k: int) -> Value:
    return monomial([coordinate] * k)


def number(value: Any) -> Number:
    return ratio(int(value.p), int(value.q))


class Quotient:
    """In lowest terms, with a divisor that is 1 at 0."""

    def __init__(self, above: Any, below: Any = 1) -> None:
        shared = above.gcd(below := fmpq_poly(below))
        tick(10 + above.degree() + below.degree() ** 2 // 8)
        shared *= (below // shared)[0]
        self.above, self.below = above // shared, below // shared

    __add__, __radd__ = _both_ways(lambda a, b, c, d: (a * d + c * b, b * d))
    __sub__, __rsub__ = _both_ways(lambda a, b, c, d: (a * d - c * b, b * d))
    __mul__, __rmul__ = _both_ways(lambda a, b, c, d: (a * c, b * d))
    __truediv__, __rtruediv__ = _both_ways(lambda a, b, c, d: (a * d, b * c))

    def __bool__(self) -> bool:
        return bool(self.above)

    def term(self, coordinate: int) -> Value:
        above, below = (
            combination((number(c), _power(coordinate, k)) for k, c in enumerate(p.coeffs()) if c)
            for p in (self.above, self.below)
        )
        return above * inverse(below)


DISCOUNT: Any = Quotient(fmpq_poly([0, 1]))


def shared_roots(values: list["Quotient | Number"]) -> list[Number]:
    """The rational discounts at which all of these are 0, unless that is every discount."""
    shared = fmpq_poly([])
    for value in values:
        shared = shared.gcd(_of(value).above)
    return [Fraction(number(root)) for root, _ in shared.roots()] if shared else []
