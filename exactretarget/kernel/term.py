"""Terms: polynomials in the coordinates of θ and in nodes, which stand for whatever is not linear.

Every function here is an identity of real numbers, with 1/0 = 0 and log x = 0 for x ≤ 0. Results are in a normal
form, so terms that are built alike are equal, and a term with no variable is a plain number.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from .limits import tick, weigh, within
from .numbers import Number, ratio, simplest
from .signs import GT

MAX_DEGREE = 1_000
_SMALL_PRIMES = [p for p in range(2, 200) if all(p % q for q in range(2, p))]


def _inside(kind: str, arguments: tuple[Any, ...]) -> Sequence["Variable"]:
    return arguments if kind == "product" else [v for argument in arguments for v, _ in argument.terms]


class Node:
    """A "product" of variables, or the "inverse", "exp", "log" or "max" of terms. Equal nodes are one object."""

    kind: str
    arguments: tuple[Any, ...]
    constant: bool  # whether no coordinate occurs in it
    _made: ClassVar["WeakValueDictionary[object, Node]"] = WeakValueDictionary()
    _making = Lock()

    def __new__(cls, kind: str, arguments: tuple[Any, ...]) -> "Node":
        node = super().__new__(cls)
        node.kind, node.arguments = kind, arguments
        node.constant = all(isinstance(v, Node) and v.constant for v in _inside(kind, arguments))
        with cls._making:
            return cls._made.setdefault((kind, arguments), node)

    def __reduce__(self) -> tuple[Any, ...]:
        return Node, (self.kind, self.arguments)

    # Variables are ordered with the coordinates first.
    def __lt__(self, other: "Variable") -> bool:
        return isinstance(other, Node) and (self.kind, self.arguments) < (other.kind, other.arguments)

    def __gt__(self, other: "Variable") -> bool:
        return isinstance(other, int) or other < self


Variable = int | Node  # an int is a coordinate


@dataclass(frozen=True, order=True)
class Term:
    """Σ coefficient·variable + constant, with the variables in order and no coefficient zero."""

    terms: tuple[tuple[Variable, Number], ...]
    constant: Number = 0

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.terms, self.constant))

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.terms, self.constant)  # a node's hash differs from process to process

    def __add__(self, other: "Value") -> "Value":
        return combination([(1, self), (1, other)])

    def __sub__(self, other: "Value") -> "Value":
        return combination([(1, self), (-1, other)])

    def __rsub__(self, other: "Value") -> "Value":
        return combination([(-1, self), (1, other)])

    def __neg__(self) -> "Value":
        return combination([(-1, self)])

    def __mul__(self, other: "Value") -> "Value":
        if not isinstance(other, Term):
            return combination([(other, self)])
        tick(10 * (1 + len(self.terms)) * (1 + len(other.terms)))
        crossed = [(a * b, monomial([v, w])) for v, a in self.terms for w, b in other.terms]
        return combination([*crossed, (other.constant, Term(self.terms)), (self.constant, other)])

    __radd__, __rmul__ = __add__, __mul__


Value = Number | Term


def variable(v: Variable) -> Term:
    return Term(((v, 1),))


def as_term(value: Value) -> Term:
    return value if isinstance(value, Term) else Term((), value)


def is_constant(value: Value) -> bool:
    return all(isinstance(v, Node) and v.constant for v, _ in as_term(value).terms)


def combination(parts: Iterable[tuple[Number, Value]]) -> Value:
    """Σ factor·value."""
    coefficients: dict[Variable, Number] = {}
    constant: Number = 0
    for factor, value in parts:
        if isinstance(value, Term):
            for v, coefficient in value.terms:
                coefficients[v] = coefficients.get(v, 0) + factor * coefficient
            value = value.constant
        constant += factor * value
    terms = tuple(sorted([(v, simplest(c)) for v, c in coefficients.items() if c]))
    return Term(terms, simplest(constant)) if terms else simplest(constant)


def factors(v: Variable) -> tuple[Variable, ...]:
    return v.arguments if isinstance(v, Node) and v.kind == "product" else (v,)


def argument(v: Variable, kind: str) -> Term | None:
    """What v is the inverse, exp or log of, if it is one."""
    return v.arguments[0] if isinstance(v, Node) and v.kind == kind else None


def monomial(variables: Iterable[Variable]) -> Value:
    """The product of these variables, with all their exponentials merged into one."""
    every = [factor for v in variables for factor in factors(v)]
    tick(len(every))
    within(len(every), MAX_DEGREE, "the degree of a product")
    plain = [v for v in every if not argument(v, "exp")]
    merged = as_term(exp(combination((1, x) for v in every if (x := argument(v, "exp")))))
    coefficient = merged.terms[0][1] if merged.terms else merged.constant
    kept = sorted([*plain, *(v for v, _ in merged.terms)])
    return Term(((kept[0] if len(kept) == 1 else Node("product", tuple(kept)), coefficient),)) if kept else coefficient


def power(base: Value, exponent: int) -> Value:
    """To a power of at least 0."""
    if not isinstance(base, Term):
        words = exponent * (max(abs(base.numerator), base.denominator) - 1).bit_length() // 64
        tick(words * words // 16)
        return simplest(base**exponent)
    result: Value = 1
    for _ in range(exponent):
        result = base * result
    return result


def _single(term: Term, kind: str) -> Term | None:
    """The argument of the one node of which the term is a multiple."""
    return argument(term.terms[0][0], kind) if len(term.terms) == 1 and not term.constant else None


def inverse(value: Value) -> Value:
    if not isinstance(value, Term):
        return ratio(1, value) if value else 0
    scale = ratio(1, value.terms[0][1])
    if exponent := _single(value, "exp"):
        return scale * exp(-exponent)
    scale = max(scale, -scale)
    return scale * variable(Node("inverse", (scale * value,)))


def exp(value: Value) -> Value:
    """Whole multiples of a number's logarithm come out as a rational factor, so that √2·√2 is 2."""
    factor: Number = 1
    for v, coefficient in as_term(value).terms:
        base, whole = argument(v, "log"), math.floor(coefficient)
        if base and not base.terms and whole:
            factor *= power(base.constant if whole > 0 else ratio(1, base.constant), abs(whole))  # type: ignore[assignment]
            value = value - whole * variable(v)
    return factor * variable(Node("exp", (as_term(value),))) if value != 0 else factor


def _log_of_whole(number: int) -> Value:
    """Split over the small primes, so that log 6 is log 2 + log 3."""
    parts: list[int] = []
    for prime in _SMALL_PRIMES:
        while number % prime == 0:
            number //= prime
            parts.append(prime)
    return combination((1, variable(Node("log", (Term((), part),)))) for part in [*parts, number] if part > 1)


def log(value: Value) -> Value:
    if not isinstance(value, Term):
        return _log_of_whole(value.numerator) - _log_of_whole(value.denominator) if value > 0 else 0
    exponent, coefficient = _single(value, "exp"), value.terms[0][1]
    if exponent and coefficient > 0:
        return exponent + log(coefficient)
    return variable(Node("log", (value,)))


def candidates(value: Value) -> tuple[Term, ...]:
    """The terms of which this is the greatest: just itself, unless it is a maximum."""
    term = as_term(value)
    v, coefficient = term.terms[0] if len(term.terms) == 1 and not term.constant else (0, 0)
    return v.arguments if isinstance(v, Node) and v.kind == "max" and coefficient == 1 else (term,)


def maximum(values: Iterable[Value]) -> Value:
    """Of one value or more."""
    greatest = {term.terms: term for term in sorted(term for value in values for term in candidates(value))}
    kept = tuple(greatest.values())
    return combination([(1, kept[0])]) if len(kept) == 1 else variable(Node("max", kept))


def nodes_of(values: Iterable[Value]) -> list[Node]:
    """All that occur, each after those inside it."""
    found: dict[Node, None] = {}

    def visit(v: Variable) -> None:
        if isinstance(v, Node) and v not in found:
            for inner in _inside(v.kind, v.arguments):
                visit(inner)
            found[v] = None

    for value in values:
        for v, _ in as_term(value).terms:
            visit(v)
    return list(found)


def coordinates_of(value: Value) -> set[int]:
    inside = (v for node in nodes_of([value]) for v in _inside(node.kind, node.arguments))
    return {v for v in (*inside, *(v for v, _ in as_term(value).terms)) if isinstance(v, int)}


def substitution(
    coordinate: Callable[[int], Value],
    extreme: Callable[[Sequence[Value], int], Value] = lambda values, _: maximum(values),
) -> Callable[[Value], Value]:
    """The map that puts a value in the place of each coordinate. `extreme` may know more about maxima."""
    done: dict[Node, Value] = {}

    def of_variable(v: Variable) -> Value:
        if isinstance(v, int):
            return coordinate(v)
        if v not in done:
            tick(10 + 3 * len(v.arguments))
            parts = [of_variable(x) if v.kind == "product" else of_value(x) for x in v.arguments]
            plain = v.kind in OPERATIONS and v.kind != "max"
            done[v] = OPERATIONS[v.kind](parts) if plain else extreme(parts, GT) if v.kind == "max" else variable(v)
            constant = as_term(done[v]).constant
            weigh(constant.numerator.bit_length() + constant.denominator.bit_length())
            tick(1)
        return done[v]

    def of_value(value: Value) -> Value:
        term = as_term(value)
        return combination([*((c, of_variable(v)) for v, c in term.terms), (1, term.constant)])

    return of_value


OPERATIONS: dict[str, Callable[[list[Any]], Value]] = {
    "product": math.prod,
    "max": maximum,
    "inverse": lambda arguments: inverse(*arguments),
    "exp": lambda arguments: exp(*arguments),
    "log": lambda arguments: log(*arguments),
}
