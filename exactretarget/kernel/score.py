"""Scores: f(X|θ) as an expression in the utilities of option sets, and its value.

An expression is one of these, where an operation that has no real value gives 0:

    number, outcome       `detail` is the number, or the index of an outcome or a free parameter
    utility, mark         of the option that a reduction is visiting; `detail` is 0 for the innermost reduction
    + - * / ** exp log max min
    compare               1 if the first operand minus the second has one of the signs `detail`, and otherwise 0
    if                    the second operand if the first is not 0, and otherwise the third
    sum, greatest, least  of the operand, over the set `detail`: X, A, B or C. A sum counts each option by its weight.
"""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from .arithmetic import Arithmetic, Undefined
from .limits import tick
from .numbers import Number
from .options import SETS
from .signs import EQ, GT, LT, flipped
from .term import Term, Value, combination

REDUCTIONS = ("sum", "greatest", "least")
EXTREMES = {"max": GT, "greatest": GT, "min": LT, "least": LT}


@dataclass(frozen=True)
class Expression:
    operation: str
    operands: tuple["Expression", ...] = ()
    detail: Any = None

    def parts(self) -> Iterator["Expression"]:
        yield self
        for operand in self.operands:
            yield from operand.parts()

    def at(self, d: int, values: Sequence[Number], place: Callable[[int], int] = int) -> "Expression":
        """With these values for the free parameters, and each outcome in its new place."""
        tick(3)
        if self.operation == "outcome":
            i = self.detail
            return Expression("number", detail=values[i - d]) if i >= d else Expression("outcome", detail=place(i))
        return Expression(self.operation, tuple(x.at(d, values, place) for x in self.operands), self.detail)

    @cached_property
    def sets(self) -> frozenset[str]:
        return frozenset(part.detail for part in self.parts() if part.operation in REDUCTIONS)

    @cached_property
    def outcomes(self) -> frozenset[int]:
        return frozenset(part.detail for part in self.parts() if part.operation == "outcome")

    @cached_property
    def visited(self) -> frozenset[int]:
        """Which of the reductions around it this expression depends on."""
        if self.operation in ("utility", "mark"):
            return frozenset([self.detail])
        inside = frozenset[int]().union(*(operand.visited for operand in self.operands))
        return frozenset(k - 1 for k in inside if k) if self.operation in REDUCTIONS else inside

    @property
    def is_a_utility(self) -> bool:
        return self.operation == "utility" or (self.operation in ("greatest", "least") and self.operands == (UTILITY,))

    @cached_property
    def ordinal(self) -> bool:
        """Whether it reads θ only by comparing utilities with each other."""
        if self.operation == "compare" and all(operand.is_a_utility for operand in self.operands):
            return True
        return self.operation not in ("utility", "outcome") and all(operand.ordinal for operand in self.operands)

    @cached_property
    def tally(self) -> tuple[int, "Expression"] | None:
        """The signs and the pivot, if this adds up the options whose utility minus a pivot has those signs."""
        if self.operation != "sum" or (body := self.operands[0]).operation != "compare":
            return None
        for signs, (own, pivot) in ((body.detail, body.operands), (flipped(body.detail), body.operands[::-1])):
            if own == UTILITY and 0 not in pivot.visited:
                return signs, pivot
        return None


UTILITY, ZERO = Expression("utility", detail=0), Expression("number", detail=0)


class Entry(NamedTuple):
    """An option as a rule sees it."""

    utility: Any
    side: str
    weight: Number
    mark: Number


Visiting = tuple[Entry, ...]  # the innermost reduction's option first


class Evaluation:
    """At one θ, whose coordinates are numbers or unknowns."""

    def __init__(self, arithmetic: Arithmetic, entries: Sequence[Entry], coordinate: Callable[[int], Value]) -> None:
        self.arithmetic, self.coordinate = arithmetic, coordinate
        self._sets = {name: [e for e in entries if e.weight and e.side in sides] for name, sides in SETS.items()}
        self._ranked: dict[str, tuple[list[Number], list[Number]] | None] = {}
        self._known: dict[tuple[int, str], Value] = {}
        self._x = "A"

    def of(self, score: Expression, side: str) -> Value:
        """With X as A or as B."""
        self._x = side
        return self._value(score, ())

    def undefined(self, expression: Expression, error: Undefined) -> Value:
        return 0

    def _value(self, expression: Expression, visiting: Visiting) -> Value:
        operation, detail = expression.operation, expression.detail
        if not expression.operands:
            if operation in ("utility", "mark"):
                return getattr(visiting[detail], operation)  # type: ignore[no-any-return]
            return detail if operation == "number" else self.coordinate(detail)
        if expression.visited:
            return self._computed(expression, visiting)
        key = id(expression), self._x if "X" in expression.sets else ""
        if key not in self._known:
            self._known[key] = self._computed(expression, visiting)
        return self._known[key]

    def _computed(self, expression: Expression, visiting: Visiting) -> Value:
        operation, arithmetic = expression.operation, self.arithmetic
        tick(3)
        if operation in REDUCTIONS:
            return self._reduced(expression, visiting)
        if operation == "if":
            test, yes, no = expression.operands
            return self._value(no if arithmetic.compare(self._value(test, visiting), 0, EQ) else yes, visiting)
        operands = [self._value(operand, visiting) for operand in expression.operands]
        if operation == "compare":
            return int(arithmetic.compare(operands[0], operands[1], expression.detail))
        if operation in EXTREMES:
            return arithmetic.extreme(operands, EXTREMES[operation])
        try:
            return _OPERATIONS[operation](arithmetic, *operands)
        except Undefined as error:
            return self.undefined(expression, error)

    def _reduced(self, expression: Expression, visiting: Visiting) -> Value:
        name = self._x if expression.detail == "X" else expression.detail
        members, (body,) = self._sets[name], expression.operands
        if expression.tally and members:
            signs, pivot = expression.tally
            return self._tally(name, signs, self._value(pivot, (members[0], *visiting)))
        tick(len(members))
        if body.operation == "utility" and body.detail == 0:
            values = [entry.utility for entry in members]
        else:
            values = [self._value(body, (entry, *visiting)) for entry in members]
        if expression.operation == "sum":
            return combination(zip([entry.weight for entry in members], values, strict=True))
        return self.arithmetic.extreme(values, EXTREMES[expression.operation])

    def _tally(self, name: str, signs: int, pivot: Value) -> Number:
        """Numbers are sorted once, so that a rule which ranks the options does not take quadratic time."""
        members = self._sets[name]
        if name not in self._ranked:
            tick(2 * len(members))
            known = not any(isinstance(entry.utility, Term) for entry in members)
            utilities, _, weights, _ = zip(*(sorted(members) if known else members), strict=True)
            self._ranked[name] = (list(utilities), [0, *itertools.accumulate(weights)]) if known else None
        if isinstance(pivot, Term) or (ranked := self._ranked[name]) is None:
            tick(len(members))
            return sum(entry.weight for entry in members if self.arithmetic.compare(entry.utility, pivot, signs))
        ordered, below = ranked
        less, up_to = below[bisect_left(ordered, pivot)], below[bisect_right(ordered, pivot)]
        return less * bool(signs & LT) + (up_to - less) * bool(signs & EQ) + (below[-1] - up_to) * bool(signs & GT)


_OPERATIONS: dict[str, Callable[..., Value]] = {
    "+": lambda _, x, y: x + y,
    "-": lambda _, x, y: x - y,
    "*": lambda _, x, y: x * y,
    "/": lambda arithmetic, x, y: arithmetic.divide(x, y),
    "**": lambda arithmetic, x, y: arithmetic.power(x, y),
    "exp": lambda arithmetic, x: arithmetic.exp(x),
    "log": lambda arithmetic, x: arithmetic.log(x),
}
