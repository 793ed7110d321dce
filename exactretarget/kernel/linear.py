"""Linear forms in θ, their signs, and Boolean formulas over those signs."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from . import reading
from .limits import MAX_NESTING, require, within
from .reading import Number

# A set of signs is a sum of these bits.
LT, EQ, GT = SIGNS = 1, 2, 4
ANY = LT | EQ | GT
SIGN_SETS = {"<": LT, "=": EQ, ">": GT, "<=": LT | EQ, "=>": EQ | GT, "<>": LT | GT}

Vector = tuple[tuple[int, Number], ...]  # (outcome, coefficient): outcomes increasing, no zeros
Coordinates = Sequence[Number] | Mapping[int, Number]


def sign(value: Number) -> int:
    return LT if value < 0 else GT if value > 0 else EQ


def flipped(signs: int) -> int:
    return (GT if signs & LT else 0) | signs & EQ | (LT if signs & GT else 0)


class Form(NamedTuple):
    """Σ coefficient·θ[outcome] + constant, in coprime integers of which the first is positive."""

    terms: tuple[tuple[int, int], ...]
    constant: int

    def at(self, point: Coordinates) -> Number:
        return sum(coefficient * point[i] for i, coefficient in self.terms) + self.constant

    def renamed(self, name: Callable[[int], int]) -> tuple["Form", bool]:
        return normal({name(i): coefficient for i, coefficient in self.terms}, self.constant)


def normal(terms: Mapping[int, Number], constant: Number) -> tuple[Form, bool]:
    """The Form that is a multiple of this expression, and whether the multiple is negative."""
    outcomes = sorted(i for i in terms if terms[i])
    numbers = [*(terms[i] for i in outcomes), constant]
    scale = reading.common_denominator(numbers)
    whole = [value.numerator * (scale // value.denominator) for value in numbers]
    divisor = (math.gcd(*whole) or 1) * (-1 if whole[0] < 0 else 1)
    *coefficients, last = (value // divisor for value in whole)
    return Form(tuple(zip(outcomes, coefficients, strict=True)), last), divisor < 0


def difference(i: int, j: int) -> Form:
    """θ[i] − θ[j], for i < j."""
    return Form(((i, 1), (j, -1)), 0)


@dataclass(frozen=True)
class Atom:
    form: Form
    signs: int


@dataclass(frozen=True)
class Junction:
    kind: str  # "all" or "any"
    parts: tuple["Formula", ...]


Formula = Atom | Junction
TRUE = Junction("all", ())


def atom(terms: Mapping[int, Number], constant: Number, signs: int) -> Atom:
    form, negated = normal(terms, constant)
    return Atom(form, flipped(signs) if negated else signs)


def holds(formula: Formula, point: Coordinates) -> bool:
    if isinstance(formula, Atom):
        return bool(sign(formula.form.at(point)) & formula.signs)
    return (all if formula.kind == "all" else any)(holds(part, point) for part in formula.parts)


def atoms(formula: Formula) -> Iterator[Atom]:
    if isinstance(formula, Atom):
        yield formula
    else:
        for part in formula.parts:
            yield from atoms(part)


def size(formula: Formula) -> int:
    """The work of evaluating it."""
    return 2 + len(formula.form.terms) if isinstance(formula, Atom) else 1 + sum(map(size, formula.parts))


def renamed(formula: Formula, name: Callable[[int], int]) -> Formula:
    if isinstance(formula, Atom):
        return atom({name(i): c for i, c in formula.form.terms}, formula.form.constant, formula.signs)
    return Junction(formula.kind, tuple(renamed(part, name) for part in formula.parts))


def unordered(formula: Formula) -> Hashable:
    """Equal for formulas that differ only in the order of their parts."""
    if isinstance(formula, Atom):
        return formula
    return formula.kind, frozenset(map(unordered, formula.parts))


def read_vector(value: object, d: int) -> Vector:
    pairs = (reading.items(pair, 2) for pair in reading.items(value))
    vector = tuple((reading.index(i, d), reading.number(coefficient)) for i, coefficient in pairs)
    canonical = tuple(sorted((i, c) for i, c in dict(vector).items() if c))
    require(vector == canonical, "a vector must list its outcomes in increasing order, with no zeros")
    return vector


def read_form(value: object, d: int) -> Form:
    terms, constant = reading.items(value, 2)
    written = read_vector(terms, d), reading.integer(constant)
    require(all(c.denominator == 1 for _, c in written[0]), "a form's coefficients must be whole")
    form, _ = normal(dict(written[0]), written[1])
    require(form == written, "a form must be in coprime integers, of which the first is positive")
    return form


def read_formula(value: object, d: int, depth: int = 0) -> Formula:
    within(depth, MAX_NESTING, "the nesting of a formula")
    head, body = reading.items(value, 2)
    if reading.choice(head, ["all", "any", *SIGN_SETS]) in SIGN_SETS:
        return Atom(read_form(body, d), SIGN_SETS[head])
    return Junction(head, tuple(read_formula(part, d, depth + 1) for part in reading.items(body)))
