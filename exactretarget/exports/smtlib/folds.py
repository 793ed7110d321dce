"""Scores and terms as SMT-LIB definitions. Each is one fold, and whatever is used twice gets a name."""

import itertools
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from ...kernel.limits import within
from ...kernel.linear import Comparison, Condition
from ...kernel.numbers import Number, ratio
from ...kernel.options import SETS, Option
from ...kernel.score import REDUCTIONS, Expression
from ...kernel.term import Node, Value, Variable, as_term, nodes_of
from . import terms as smt
from .terms import Definition, call, number

MAX_CASES = 256
MAX_DEGREE = 64
MAX_POWER_BITS = 4_096
# A coordinate, an option's utility, and the utility and the mark of the option that a reduction is visiting.
_VARIABLE = re.compile(r"\b[tuxm]\d+\b")


class Real(NamedTuple):
    """A term, with all the values that it can have if they are few. Cases on those keep a product linear."""

    text: str
    values: frozenset[Number] | None = None


def _real(text: str, values: Iterable[Number] | None) -> Real:
    found = frozenset(values or ())
    if len(found) == 1:
        return Real(number(*found), found)
    return Real(text, found if 0 < len(found) <= MAX_CASES else None)


def _constant(value: Number) -> Real:
    return _real("", [value])


def _applied(text: str, operation: Callable[[Number, Number], Number], *operands: Real) -> Real:
    def step(x: Real, y: Real) -> Real:
        pairs = itertools.product(x.values or (), y.values or ())
        return _real(text, itertools.starmap(operation, pairs))

    return _real(text, reduce(step, operands).values)


def _scaled(factor: Number, x: Real) -> Real:
    return _applied(smt.times(factor, x.text), operator.mul, _constant(factor), x)


def _either(text: str, branches: Sequence[Real]) -> Real:
    known = [branch.values for branch in branches if branch.values]
    return _real(text, itertools.chain(*known) if len(known) == len(branches) else None)


class Writer:
    """Collects definitions, each after those that it uses."""

    def __init__(self) -> None:
        self.definitions: list[Definition] = []
        self.nonlinear = False
        self.uninterpreted: set[str] = set()
        self._calls: dict[str, str] = {}
        self._nodes: dict[Node, str] = {}

    def define(self, name: str, parameters: Sequence[str], sort: str, body: str, comment: str = "") -> None:
        self.definitions.append(Definition(name, parameters, sort, body, comment))

    def named(self, x: Real, stem: str = "part") -> Real:
        """As a call of a definition, which takes just the variables that it reads."""
        if not x.text.startswith("(") or len(x.values or ()) == 1:
            return x
        if x.text not in self._calls:
            name = f"{stem}-{len(self.definitions)}"
            parameters = sorted(set(_VARIABLE.findall(x.text)), key=lambda v: (v[0], int(v[1:])))
            self.define(name, parameters, "Real", x.text)
            self._calls[x.text] = self._calls[call(name, parameters)] = call(name, parameters)
        return Real(self._calls[x.text], x.values)

    def by_cases(self, x: Real, result: Callable[[Number], Real]) -> Real:
        values, name = sorted(x.values or ()), self.named(x).text
        results = list(map(result, values))
        rows = [(f"(= {name} {number(value)})", found.text) for value, found in zip(values, results, strict=True)]
        return _either(smt.cases(rows[:-1], results[-1].text), results)

    def product(self, x: Real, y: Real) -> Real:
        few, other = sorted((x, y), key=lambda z: len(z.values or ()) or MAX_CASES + 1)
        if few.values:
            shared = self.named(other) if len(few.values) > 1 else other
            return self.by_cases(few, lambda value: _scaled(value, shared))
        self.nonlinear = True
        return Real(call("*", [x.text, y.text]))

    def quotient(self, x: Real, y: Real) -> Real:
        if y.values:
            shared = self.named(x) if len(y.values) > 1 else x
            return self.by_cases(y, lambda value: _scaled(ratio(1, value), shared) if value else _constant(0))
        self.nonlinear = True
        divisor = self.named(y).text
        return Real(f"(ite (= {divisor} 0) 0 (/ {x.text} {divisor}))")  # SMT-LIB leaves x/0 open

    def transcendental(self, name: str, *operands: Real) -> Real:
        self.uninterpreted.add(name)
        return Real(call(f"real-{name}", (x.text for x in operands)))

    def power(self, x: Real, y: Real) -> Real:
        def positive(exponent: Real, otherwise: str) -> Real:
            value = self.transcendental("exp", self.product(exponent, self.transcendental("log", x)))
            return Real(f"(ite (> {x.text} 0) {value.text} {otherwise})")

        def of_number(base: Number, times: int) -> Real:
            bits = (max(abs(base.numerator), base.denominator) - 1).bit_length()
            within(times * bits, MAX_POWER_BITS, "the number of bits in a power")
            return _constant(base**times)

        def to(exponent: Number) -> Real:
            if exponent.denominator != 1:
                return positive(_constant(exponent), "0")
            if exponent <= 0:
                return self.quotient(_constant(1), to(-exponent)) if exponent else _constant(1)
            if x.values:
                return self.by_cases(x, lambda base: of_number(base, int(exponent)))
            within(int(exponent), MAX_DEGREE, "the exponent of an unknown")
            return reduce(self.product, [x] * int(exponent))

        x, y = self.named(x), self.named(y)
        return self.by_cases(y, to) if y.values else positive(y, self.transcendental("power", x, y).text)

    def extreme(self, name: str, operands: Sequence[Real]) -> Real:
        """`name` is max or min. Pairs of pairs keep the nesting shallow."""
        if len(operands) == 1:
            return operands[0]
        if not any(definition.name == f"real-{name}" for definition in self.definitions):
            self.define(f"real-{name}", ["a", "b"], "Real", f"(ite ({'>=' if name == 'max' else '<='} a b) a b)")
        halves = [self.extreme(name, half) for half in (operands[: len(operands) // 2], operands[len(operands) // 2 :])]
        return _applied(call(f"real-{name}", (x.text for x in halves)), max if name == "max" else min, *halves)

    def score(self, expression: Expression, options: Sequence[Option], side: str, depth: int = 0) -> Real:
        """With X as the set `side`, inside `depth` reductions. The k-th option has the utility uk."""
        operation, detail = expression.operation, expression.detail
        parts = [self.score(part, options, side, depth + (operation in REDUCTIONS)) for part in expression.operands]
        texts = [part.text for part in parts]
        match operation:
            case "number":
                return _constant(detail)
            case "outcome":
                return Real(f"t{detail}")
            case "utility":
                return Real(f"x{depth - 1 - detail}")
            case "mark":
                return _real(f"m{depth - 1 - detail}", (o.mark for o in options))
            case "+" | "-":
                return _applied(call(operation, texts), operator.add if operation == "+" else operator.sub, *parts)
            case "*":
                return self.product(*parts)
            case "/":
                return self.quotient(*parts)
            case "**":
                return self.power(*parts)
            case "exp" | "log":
                return self.transcendental(operation, *parts)
            case "max" | "min":
                return self.extreme(operation, parts)
            case "compare":
                return _real(smt.when(call(smt.RELATIONS[detail], texts)), [0, 1])
            case "if":
                return _either(f"(ite (distinct {texts[0]} 0) {texts[1]} {texts[2]})", parts[1:])
        over = side if detail == "X" else detail
        members = {k: o for k, o in enumerate(options) if o.side in SETS[over] and o.weight}
        return self.named(self._reduced(operation, parts[0], members, depth), f"{operation}-{over}")

    def _reduced(self, operation: str, body: Real, members: dict[int, Option], depth: int) -> Real:
        shared = self.named(body) if len(body.text) > 40 else body

        def at(k: int) -> Real:
            visited = {f"x{depth}": f"u{k}", f"m{depth}": number(members[k].mark)}
            return Real(_VARIABLE.sub(lambda v: visited.get(v[0], v[0]), shared.text), shared.values)

        if operation != "sum":
            return self.extreme("max" if operation == "greatest" else "min", list(map(at, members)))
        summands = [_scaled(o.weight, at(k)) for k, o in members.items()]
        return _applied(smt.total(x.text for x in summands), operator.add, _constant(0), *summands)

    def _variable(self, v: Variable) -> str:
        return self._nodes[v] if isinstance(v, Node) else f"t{v}"

    def _sum(self, value: Value) -> Real:
        term = as_term(value)
        summands = [*(smt.times(c, self._variable(v)) for v, c in term.terms), number(term.constant)]
        return Real(smt.total(summands)) if term.terms else _constant(term.constant)

    def _node(self, node: Node) -> Real:
        if node.kind == "product":
            return reduce(self.product, (Real(self._variable(v)) for v in node.arguments))
        parts = list(map(self._sum, node.arguments))
        if node.kind == "max":
            return self.extreme("max", parts)
        if node.kind == "inverse":
            return self.quotient(_constant(1), *parts)
        return self.transcendental(node.kind, *parts)

    def term(self, value: Value) -> str:
        for node in nodes_of([value]):
            if node not in self._nodes:
                self._nodes[node] = self.named(self._node(node), node.kind).text
        return self._sum(value).text

    def condition(self, given: Condition) -> str:
        if isinstance(given, Comparison):
            form = given.form
            return call(smt.RELATIONS[given.signs], [self.term(form.value - form.constant), number(-form.constant)])
        return (smt.every if given.kind == "all" else smt.some)(map(self.condition, given.parts))

    @property
    def logic(self) -> str:
        return f"{'UF' if self.uninterpreted else 'QF_'}{'NRA' if self.nonlinear else 'LRA'}"
