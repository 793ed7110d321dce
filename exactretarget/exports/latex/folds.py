"""Scores and terms as LaTeX mathematics, each by one fold. Nothing is boxed, so a long one can break across lines."""

import textwrap
from collections import Counter

from ...kernel.linear import Comparison, Condition
from ...kernel.numbers import ratio
from ...kernel.score import REDUCTIONS, ZERO, Expression
from ...kernel.term import Node, Value, Variable, as_term, nodes_of
from ...notation.names import Names
from . import tex

_REDUCTION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)  # how tightly each kind of expression binds
_OPERATORS = {"+": ("+", _SUM), "-": ("-", _SUM), "*": (r"\cdot", _PRODUCT), "/": (r"\mathbin{/}", _PRODUCT)}
_REDUCTIONS = {"sum": r"\sum", "greatest": r"\max", "least": r"\min"}
_COMMA = r",\allowbreak "


def _lines(text: str) -> str:
    """TeX reads a line at a time, into a buffer of fixed size."""
    return textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False)


def score(expression: Expression, names: Names, scored: str, theta: str = r"\theta") -> str:
    """With `scored` for the set X, since the proof has another use for that letter."""

    def option(depth: int) -> str:
        return "xyz"[depth] if depth < 3 else f"x_{{{depth}}}"

    def part(e: Expression, depth: int, at_least: int = _REDUCTION) -> str:
        text, binding = whole(e, depth)
        return text if binding >= at_least else rf"\bigl({text}\bigr)"

    def whole(e: Expression, depth: int) -> tuple[str, int]:
        operation, operands, detail = e.operation, e.operands, e.detail
        match operation:
            case "number":
                text = tex.number(detail)
                return text, _SUM if detail < 0 else _ATOM if text.isdigit() else _PRODUCT
            case "outcome":
                return tex.coordinate(names, detail, theta), _POWER
            case "utility":
                return rf"{option(depth - 1 - detail)}^\top{theta}", _POWER
            case "mark":
                return f"m({option(depth - 1 - detail)})", _ATOM
            case _ if operation in REDUCTIONS:
                over = scored if detail == "X" else detail
                if operation == "sum" and operands[0] == Expression("number", detail=1):
                    return f"|{over}|", _ATOM
                body = part(operands[0], depth + 1, _PRODUCT)
                return rf"{_REDUCTIONS[operation]}_{{{option(depth)} \in {over}}} {body}", _REDUCTION
            case "compare":
                return rf"\bigl[{f' {tex.RELATIONS[detail]} '.join(part(x, depth) for x in operands)}\bigr]", _ATOM
            case "if":
                test, yes, no = (part(x, depth) for x in operands)
                return rf"\bigl({yes} \text{{ if }} {test} \ne 0, \allowbreak \text{{ else }} {no}\bigr)", _ATOM
            case "**":
                base, exponent = operands
                if exponent == Expression("number", detail=ratio(1, 2)):
                    return rf"\sqrt{{{part(base, depth)}}}", _POWER
                return f"{part(base, depth, _ATOM)}^{{{part(exponent, depth)}}}", _POWER
            case "-" if operands[0] == ZERO:
                return f"-{part(operands[1], depth, _PRODUCT)}", _SUM
            case _ if operation in _OPERATORS:
                sign, binding = _OPERATORS[operation]
                return f"{part(operands[0], depth, binding)} {sign} {part(operands[1], depth, binding + 1)}", binding
        return rf"\{operation}\bigl({_COMMA.join(part(x, depth) for x in operands)}\bigr)", _POWER

    return _lines(part(expression, 0))


class Terms:
    """Each node is defined once, as a letter, so that what a term shares stays shared."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.definitions: list[str] = []
        self._letters: dict[Node, str] = {}

    def _variable(self, v: Variable, coordinate: str = "") -> str:
        if isinstance(v, Node):
            return self._letters[v]
        return coordinate or tex.coordinate(self.names, v)

    def _sum(self, value: Value, coordinate: str) -> str:
        term = as_term(value)
        if not term.terms:
            return tex.number(term.constant)
        text = tex.combination((self._variable(v, coordinate), c) for v, c in term.terms)
        return text + f"{'+' * (term.constant > 0)}{tex.number(term.constant)}" * bool(term.constant)

    def _node(self, node: Node, coordinate: str) -> str:
        if node.kind == "product":
            powers = Counter(self._variable(v, coordinate) for v in node.arguments).items()
            return " ".join(base + f"^{{{times}}}" * (times > 1) for base, times in powers)
        arguments = _COMMA.join(self._sum(x, coordinate) for x in node.arguments)
        return f"1/({arguments})" if node.kind == "inverse" else rf"\{node.kind}({arguments})"

    def term(self, value: Value, coordinate: str = "") -> str:
        """`coordinate` is the letter for a term's only coordinate, where that stands for any."""
        for node in nodes_of([value]):
            if node not in self._letters:
                self._letters[node] = f"v_{{{len(self._letters) + 1}}}"
                self.definitions.append(_lines(f"{self._letters[node]} = {self._node(node, coordinate)}"))
        return self._sum(value, coordinate)

    def condition(self, given: Condition, coordinate: str = "") -> str:
        if isinstance(given, Comparison):
            form = given.form
            left = self.term(form.value - form.constant, coordinate)
            return f"{left} {tex.RELATIONS[given.signs]} {tex.number(-form.constant)}"
        parts = (
            self.condition(part, coordinate).join(("", "") if isinstance(part, Comparison) else "()")
            for part in given.parts
        )
        joint, empty = (r" \wedge ", r"\top") if given.kind == "all" else (r" \vee ", r"\bot")
        return joint.join(parts) or empty
