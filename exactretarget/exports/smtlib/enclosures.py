"""Bounds on exp and log where a query about given points needs their values. The laws alone are too coarse."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from ...kernel import enclosure, term
from ...kernel.arithmetic import Arithmetic
from ...kernel.group import Point
from ...kernel.limits import within
from ...kernel.numbers import Number
from ...kernel.problem import Problem
from ...kernel.rules import Function, Score
from ...kernel.term import Term, Value
from ...kernel.tree import Cases
from .terms import number

MAX_BOUNDS = 200
_DIGITS = 20
_MAX_EXPONENT = 1_000  # past this, a bound on exp has too many digits to write out


class _Watching(Arithmetic):
    """Keeps the arguments of exp and log."""

    def __init__(self) -> None:
        self.asked: dict[tuple[str, Value], None] = {}

    def exp(self, value: Value) -> Value:
        self.asked["exp", value] = None
        return super().exp(value)

    def log(self, value: Value) -> Value:
        self.asked["log", value] = None
        return super().log(value)

    def power(self, base: Value, exponent: Value) -> Value:
        if isinstance(exponent, Term) or exponent.denominator != 1:
            self.asked["log", base] = None
        return super().power(base, exponent)


def _arguments(problem: Problem, vectors: Iterable[Point]) -> Iterable[tuple[str, Value]]:
    rule, watching = problem.rule, _Watching()
    questions = rule.seen.questions if isinstance(rule, Function) and isinstance(rule.seen, Cases) else ()
    nodes = [n for n in term.nodes_of(q.comparison.form.value for q in questions) if n.kind in ("exp", "log")]
    for vector in vectors:
        if isinstance(rule, Score):
            rule.values(watching, problem.entries(vector), vector.__getitem__)
        value_of = term.substitution(vector.__getitem__, watching.extreme)
        watching.asked |= {(node.kind, value_of(*node.arguments)): None for node in nodes}
    return watching.asked


def _ends(value: Value) -> list[Number]:
    return list(map(Fraction, enclosure.interval(value, _DIGITS))) if isinstance(value, Term) else [value]


def _bounds(name: str, argument: Value) -> Iterator[str]:
    """An irrational argument lies between two rational ones, and both functions rise."""
    with suppress(ArithmeticError):
        for x in _ends(argument):
            if x > 0 if name == "log" else -_MAX_EXPONENT <= x <= _MAX_EXPONENT:
                ends = _ends(term.OPERATIONS[name]([x]))
                yield f"(<= {number(ends[0])} (real-{name} {number(x)}) {number(ends[-1])})"


def at(problem: Problem, points: Iterable[Point]) -> list[str]:
    d = problem.d
    vectors = (vector + point[d:] for point in points for _, vector in problem.space.atoms(point[:d]))
    arguments = list(_arguments(problem, vectors))
    within(len(arguments), MAX_BOUNDS, "the number of values of exp and log")
    return [bound for name, argument in arguments for bound in _bounds(name, argument)]
