"""The operations that depend on signs: comparison, division, logarithms and powers.

A subclass says where signs come from: one point, a region, or a path that is being explored.
"""

from collections import Counter

from . import term
from .linear import EQ, GT, LT, sign
from .reading import Number
from .term import Term, Value, Variable, argument, as_term, combination, factors, monomial, variable


class Undefined(ArithmeticError):
    """A division by zero, or a logarithm or root that has no real value."""


def _monomials(value: Term) -> list[tuple[list[Variable], Number]]:
    """Each summand, as its factors and its coefficient."""
    return [(list(factors(v)), c) for v, c in value.terms] + [([], value.constant)] * bool(value.constant)


def _without_divisor(value: Term, node: Variable, divisor: Term) -> Value:
    """The value times the least power of the divisor that cancels its inverse, `node`."""
    summands = [([v for v in vs if v != node], vs.count(node), c) for vs, c in _monomials(value)]
    most = max(times for _, times, _ in summands)
    return combination((1, c * monomial(rest) * term.power(divisor, most - times)) for rest, times, c in summands)


def _without_shared_exponent(value: Term) -> Value:
    """exp(x − m) − exp(y − m) has the sign of exp(x) − exp(y)."""
    exponents = [[x for v in vs if (x := argument(v, "exp"))] for vs, _ in _monomials(value)]
    parts = Counter(part for found in exponents for x in found for part in x.terms)
    shared = [(-c, variable(v)) for (v, c), times in parts.items() if times == len(exponents)]
    return value * term.exp(combination(shared)) if shared else value


def cleared(value: Value) -> Value:
    """A simpler value of the same sign, given that every divisor in it is positive."""
    while isinstance(value, Term) and not isinstance(value.terms[-1][0], int):
        inverses = [v for product, _ in value.terms for v in factors(product) if argument(v, "inverse")]
        if not inverses:
            return _without_shared_exponent(value)
        value = _without_divisor(value, inverses[0], inverses[0].arguments[0])  # type: ignore[union-attr]
    return value


class Arithmetic:
    """It takes the inverse or the logarithm only of what it knows to be positive, which `cleared` relies on."""

    def decide(self, value: Term, signs: int) -> bool:
        """Whether a cleared term has one of these signs."""
        raise NotImplementedError

    def holds(self, value: Value, signs: int) -> bool:
        value = cleared(value)
        return self.decide(value, signs) if isinstance(value, Term) else bool(sign(value) & signs)

    def divide(self, numerator: Value, divisor: Value) -> Value:
        if self.holds(divisor, GT):
            return numerator * term.inverse(divisor)
        if self.holds(divisor, LT):
            return -numerator * term.inverse(-divisor)
        raise Undefined("a division by zero")

    def log(self, value: Value) -> Value:
        if not self.holds(value, GT):
            raise Undefined("the logarithm of a number that is not positive")
        return term.log(value)

    def exp(self, value: Value) -> Value:
        """exp(x − log s) is exp(x)/s."""
        factor: Value = 1
        for v, coefficient in as_term(value).terms:
            if (base := argument(v, "log")) and base.terms and isinstance(coefficient, int):
                factor *= term.power(base if coefficient > 0 else term.inverse(base), abs(coefficient))
                value -= coefficient * variable(v)
        return factor * term.exp(value)

    def power(self, base: Value, exponent: Value) -> Value:
        if not isinstance(exponent, Term) and exponent.denominator == 1:
            return term.power(base if exponent >= 0 else self.divide(1, base), abs(exponent.numerator))
        if self.holds(base, GT):
            return self.exp(exponent * term.log(base))
        if self.holds(base, LT):
            raise Undefined("a root or power of a negative number")
        if self.holds(exponent, LT):
            raise Undefined("a division by zero")
        return int(self.holds(exponent, EQ))
