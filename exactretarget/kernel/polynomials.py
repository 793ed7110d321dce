"""The signs of a quotient of polynomials in one free parameter, over a range inside [0, 1]."""

import itertools
from functools import lru_cache

from . import linear
from .arithmetic import Arithmetic
from .limits import tick
from .linear import Condition, form_of
from .numbers import Number, ratio
from .signs import ANY, GT, LT, among, flipped, sign
from .term import Term, Value, as_term, factors

_HALVINGS = 16


def _at(coefficients: tuple[int, ...], x: Number) -> int:
    tick(len(coefficients) * (3 + len(coefficients) * x.denominator.bit_length() // 64))
    return sign(sum(c * x**k for k, c in enumerate(coefficients) if c))


def _times(polynomial: list[int], constant: int, slope: int) -> list[int]:
    return [constant * x + slope * y for x, y in zip([*polynomial, 0], [0, *polynomial], strict=True)]


def _between(coefficients: tuple[int, ...], low: Number, high: Number, halvings: int) -> int:
    """Put x = (low + high·t)/(1 + t). If the coefficients in t have one sign, so has the value for each t > 0."""
    scale = low.denominator * high.denominator
    tick(len(coefficients) ** 3 * (1 + scale.bit_length() // 64) ** 2 // 64 + len(coefficients) ** 2 // 2 + 10)
    moved, power = [coefficients[-1]], [1]
    for c in reversed(coefficients[:-1]):
        power = _times(power, scale, scale)
        moved = [x + c * y for x, y in zip(_times(moved, int(low * scale), int(high * scale)), power, strict=True)]
    if (signs := sum({sign(c) for c in moved if c})) != LT | GT:
        return signs
    middle = ratio(low + high, 2)
    if not halvings or (left := _between(coefficients, low, middle, halvings - 1)) == ANY:
        return ANY
    return left | _at(coefficients, middle) | _between(coefficients, middle, high, halvings - 1)


class OnRange(Arithmetic):
    """It decides that a term has some signs only if it has them on the whole range."""

    def __init__(self, coordinate: int, condition: Condition) -> None:
        forms = [comparison.form for comparison in linear.comparisons(condition) if comparison.form.terms]
        ends = sorted({ratio(-form.constant, form.terms[0][1]) for form in forms})
        self._coordinate, self._ends = coordinate, [x for x in ends if linear.holds(condition, [x])]
        self._stretches = [(x, y) for x, y in itertools.pairwise(ends) if linear.holds(condition, [ratio(x + y, 2)])]
        self._of_polynomial = lru_cache(maxsize=10_000)(self._signs_of_polynomial)

    def _signs_of_polynomial(self, coefficients: tuple[int, ...]) -> int:
        found = sum({_at(coefficients, x) for x in self._ends})
        without_powers = tuple(itertools.dropwhile(lambda c: not c, coefficients))  # inside a stretch, x > 0
        for low, high in self._stretches:
            found |= _between(without_powers, low, high, _HALVINGS)
        return found

    def signs(self, value: Value) -> int:
        """All those that it has, and perhaps more."""
        tick(10 + 5 * len(as_term(value).terms))
        if not isinstance(value := self.cleared(value), Term):
            return sign(value)
        form, negated = form_of(value)
        if any(factor != self._coordinate for v, _ in form.terms for factor in factors(v)):
            return ANY
        powers = {0: form.constant} | {len(factors(v)): c for v, c in form.terms}
        found = self._of_polynomial(tuple(powers.get(k, 0) for k in range(max(powers) + 1)))
        return flipped(found) if negated else found

    def decide(self, value: Term, signs: int) -> bool:
        return among(self.signs(value), signs)
