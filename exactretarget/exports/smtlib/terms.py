"""SMT-LIB terms as text, and the parts that an export is made of. No user's name ever enters a term."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...kernel.linear import Vector
from ...kernel.numbers import Number
from ...kernel.signs import EQ, GT, LT
from ...notation.numbers import exact

RELATIONS = {LT: "<", EQ: "=", GT: ">", LT | EQ: "<=", EQ | GT: ">=", LT | GT: "distinct"}
_WIDTH = 100


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: Sequence[str]
    sort: str
    body: str
    comment: str = ""
    flags: Sequence[str] = ()  # Boolean parameters, which come before the real ones

    @property
    def signature(self) -> str:
        return " ".join([*(f"({p} Bool)" for p in self.flags), *(f"({p} Real)" for p in self.parameters)])


@dataclass(frozen=True)
class Query:
    """The solver is given the premises and the negation of the claim."""

    comment: str
    claim: str
    premises: Sequence[str] = ()
    definitions: Sequence[Definition] = ()
    unknowns: Sequence[str] = ()  # Boolean
    points: int = 2  # how often the solver must spell out the rule and the space


@dataclass(frozen=True)
class Section:
    heading: str
    queries: list[Query]
    remarks: list[str] = field(default_factory=list)


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{i}" for i in range(count)]


def number(value: Number) -> str:
    top = exact(abs(value.numerator))
    top = f"(- {top})" if value < 0 else top
    return top if value.denominator == 1 else f"(/ {top} {exact(value.denominator)})"


def numbers(point: Iterable[Number]) -> list[str]:
    return list(map(number, point))


def call(name: str, arguments: Iterable[str]) -> str:
    written = " ".join(arguments)
    return f"({name} {written})" if written else name


def _joined(operator: str, parts: Iterable[str], neutral: str) -> str:
    """The standard wants at least two operands."""
    kept = [part for part in parts if part != neutral]
    if len(kept) < 2:
        return kept[0] if kept else neutral
    if sum(map(len, kept)) <= _WIDTH or max(map(len, kept)) < 16:
        return call(operator, kept)
    return f"({operator}\n" + "\n".join("  " + part.replace("\n", "\n  ") for part in kept) + ")"


def every(parts: Iterable[str]) -> str:
    return _joined("and", parts, "true")


def some(parts: Iterable[str]) -> str:
    return _joined("or", parts, "false")


def total(parts: Iterable[str]) -> str:
    return _joined("+", parts, "0")


def times(factor: Number, term: str) -> str:
    return term if factor == 1 else f"(* {number(factor)} {term})" if factor else "0"


def when(condition: str, amount: Number = 1) -> str:
    return f"(ite {condition} {number(amount)} 0)" if amount else "0"


def how_many(conditions: Iterable[str]) -> str:
    return total(map(when, conditions))


def cases(rows: Iterable[tuple[str, str]], otherwise: str = "0") -> str:
    lines = [f"(ite {condition} {value}" for condition, value in rows]
    return "\n".join([*lines, otherwise]) + ")" * len(lines)


def combination(vector: Vector, variables: Sequence[str]) -> str:
    return total(times(coefficient, variables[i]) for i, coefficient in vector)


def equal(variables: Sequence[str], point: Iterable[Number]) -> str:
    return every(f"(= {x} {value})" for x, value in zip(variables, numbers(point), strict=True))
