"""Forms, which are linear in the coordinates of θ and in nodes; and conditions on their signs."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .numbers import Number, common_denominator
from .signs import flipped, sign
from .term import Node, Term, Value, as_term, coordinates_of, substitution, variable

Vector = tuple[tuple[int, Number], ...]  # (outcome, coefficient): outcomes increasing, no zeros
Coordinates = Sequence[Number] | Mapping[int, Number]


class Form(NamedTuple):
    """A term in coprime integers, of which the first is positive. Every term is a multiple of one form."""

    terms: tuple[tuple[Any, int], ...]  # (variable, coefficient)
    constant: int

    @property
    def linear(self) -> bool:
        return not self.terms or not isinstance(self.terms[-1][0], Node)

    @property
    def value(self) -> Value:
        return Term(self.terms, self.constant) if self.terms else self.constant

    def coordinates(self) -> list[int]:
        return [i for i, _ in self.terms] if self.linear else sorted(coordinates_of(self.value))

    def at(self, point: Coordinates) -> Number:
        """Of a linear form."""
        return sum(coefficient * point[i] for i, coefficient in self.terms) + self.constant

    def renamed(self, name: Callable[[int], int]) -> tuple["Form", bool]:
        """Distinct coordinates get distinct names."""
        if not self.linear:
            return form_of(substitution(lambda i: variable(name(i)))(self.value))
        terms = sorted([(name(i), coefficient) for i, coefficient in self.terms])
        if terms and terms[0][1] < 0:
            return Form(tuple([(i, -coefficient) for i, coefficient in terms]), -self.constant), True
        return Form(tuple(terms), self.constant), False


def normal(terms: Mapping[Any, Number], constant: Number) -> tuple[Form, bool]:
    """The form that is a multiple of this expression, and whether the multiple is negative."""
    variables = sorted(v for v in terms if terms[v])
    numbers = [*(terms[v] for v in variables), constant]
    scale = common_denominator(numbers)
    whole = [value.numerator * (scale // value.denominator) for value in numbers]
    divisor = (math.gcd(*whole) or 1) * (-1 if whole[0] < 0 else 1)
    *coefficients, last = (value // divisor for value in whole)
    return Form(tuple(zip(variables, coefficients, strict=True)), last), divisor < 0


def form_of(value: Value) -> tuple[Form, bool]:
    term = as_term(value)
    return normal(dict(term.terms), term.constant)


def difference(i: int, j: int) -> Form:
    """θ[i] − θ[j], for i < j."""
    return Form(((i, 1), (j, -1)), 0)


@dataclass(frozen=True)
class Comparison:
    """The form has one of these signs."""

    form: Form
    signs: int


@dataclass(frozen=True)
class Junction:
    kind: str  # "all" or "any"
    parts: tuple["Condition", ...]


Condition = Comparison | Junction
TRUE = Junction("all", ())


def comparison(terms: Mapping[Any, Number], constant: Number, signs: int) -> Comparison:
    form, negated = normal(terms, constant)
    return Comparison(form, flipped(signs) if negated else signs)


def asking(value: Value, signs: int) -> Comparison:
    term = as_term(value)
    return comparison(dict(term.terms), term.constant, signs)


def holds(condition: Condition, point: Coordinates) -> bool:
    if isinstance(condition, Comparison):
        return bool(sign(condition.form.at(point)) & condition.signs)
    return (all if condition.kind == "all" else any)(holds(part, point) for part in condition.parts)


def comparisons(condition: Condition) -> Iterator[Comparison]:
    if isinstance(condition, Comparison):
        yield condition
    else:
        for part in condition.parts:
            yield from comparisons(part)


def size(condition: Condition) -> int:
    if isinstance(condition, Comparison):
        return 2 + len(condition.form.terms)
    return 1 + sum(map(size, condition.parts))


def renamed(condition: Condition, name: Callable[[int], int]) -> Condition:
    if isinstance(condition, Comparison):
        form, negated = condition.form.renamed(name)
        return Comparison(form, flipped(condition.signs) if negated else condition.signs)
    return Junction(condition.kind, tuple(renamed(part, name) for part in condition.parts))


def substituted(condition: Condition, change: Callable[[Value], Value]) -> Condition:
    if isinstance(condition, Comparison):
        return asking(change(condition.form.value), condition.signs)
    return Junction(condition.kind, tuple(substituted(part, change) for part in condition.parts))


def unordered(condition: Condition) -> Hashable:
    """Equal for conditions that differ only in the order of their parts."""
    if isinstance(condition, Comparison):
        return condition
    return condition.kind, frozenset(map(unordered, condition.parts))
