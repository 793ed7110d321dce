"""The operations that depend on signs: comparison, maxima, division, logarithms and powers.

A subclass says where the signs of terms come from. At a point, they come from enclosures.
"""

from collections import Counter
from collections.abc import Sequence

from . import enclosure, term
from .limits import TooLarge
from .numbers import Number, ratio
from .signs import EQ, GT, LT, sign
from .term import Term, Value, Variable, argument, as_term, combination, factors, monomial, variable


class Undefined(ArithmeticError):
    """A division by zero, or a logarithm or root that has no real value."""


def _summands(value: Term) -> list[tuple[tuple[Variable, ...], Number]]:
    """Each as its factors and its coefficient."""
    return [(factors(v), c) for v, c in value.terms] + [((), value.constant)] * bool(value.constant)


def _without_divisor(value: Term, node: Variable, divisor: Term) -> Value:
    """The value times the least power of the divisor that cancels its inverse, `node`."""
    summands = [([v for v in vs if v != node], vs.count(node), c) for vs, c in _summands(value)]
    most = max(times for _, times, _ in summands)
    return combination((c, monomial(rest) * term.power(divisor, most - times)) for rest, times, c in summands)


def shared_exponent(value: Value) -> Value:
    """The −m of exp(x − m) − exp(y − m)."""
    exponents = [[x for v in vs if (x := argument(v, "exp"))] for vs, _ in _summands(as_term(value))]
    parts = Counter(part for found in exponents for x in found for part in x.terms)
    return combination((c, variable(v)) for (v, c), times in parts.items() if times == len(exponents))


class Arithmetic:
    def decide(self, value: Term, signs: int) -> bool:
        """Whether the term has one of these signs."""
        return bool(enclosure.sign(value) & signs)

    def cleared(self, value: Value) -> Value:
        """A simpler value of the same sign."""
        while isinstance(value, Term) and not isinstance(value.terms[-1][0], int):
            inverses = ((v, argument(v, "inverse")) for product, _ in value.terms for v in factors(product))
            found = next(((v, divisor) for v, divisor in inverses if divisor and self.holds(divisor, GT)), None)
            if found is None:
                return value * term.exp(-shared_exponent(value))
            value = _without_divisor(value, *found)
        return value

    def holds(self, value: Value, signs: int) -> bool:
        value = self.cleared(value)
        return self.decide(value, signs) if isinstance(value, Term) else bool(sign(value) & signs)

    def compare(self, left: Value, right: Value, signs: int) -> bool:
        """Whether left − right has one of these signs."""
        if isinstance(left, Term) or isinstance(right, Term):
            return self.holds(left - right, signs)
        return bool((LT if left < right else GT if left > right else EQ) & signs)

    def winner(self, f_a: Value, f_b: Value) -> str:
        return "A" if self.compare(f_a, f_b, GT) else "B" if self.compare(f_a, f_b, LT) else "tie"

    def extreme(self, values: Sequence[Value], side: int) -> Value:
        """The greatest value for the side GT, and the least for LT."""
        best = values[0]
        for value in values[1:]:
            if self.compare(value, best, side):
                best = value
        return best

    def divide(self, numerator: Value, divisor: Value) -> Value:
        if divisor and not isinstance(divisor, Term) and not isinstance(numerator, Term):
            return ratio(numerator, divisor)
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
            if (base := argument(v, "log")) and base.terms and isinstance(coefficient, int) and self.holds(base, GT):
                factor *= term.power(base if coefficient > 0 else term.inverse(base), abs(coefficient))
                value -= coefficient * variable(v)
        return factor * term.exp(value)

    def power(self, base: Value, exponent: Value) -> Value:
        if not isinstance(exponent, Term) and exponent.denominator == 1:
            return term.power(base if exponent >= 0 else self.divide(1, base), abs(exponent.numerator))
        if self.holds(base, GT):
            return self.exp(exponent * term.log(base))
        if self.holds(base, LT):
            if isinstance(exponent, Term):
                raise TooLarge("a negative number has an exponent that may or may not be whole")
            raise Undefined("a root or power of a negative number")
        if self.holds(exponent, LT):
            raise Undefined("a division by zero")
        return int(self.holds(exponent, EQ))


AT_A_POINT = Arithmetic()
