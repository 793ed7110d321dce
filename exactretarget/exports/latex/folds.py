"""Scores and terms as LaTeX mathematics, each by one fold. Nothing is boxed, so a long one can break across lines."""

import textwrap
from collections import Counter
from typing import Any

from ...kernel.linear import Comparison, Condition, Vector
from ...kernel.numbers import ratio
from ...kernel.score import REDUCTIONS, ZERO, Expression
from ...kernel.term import Node, Term, Value, Variable, as_term, combination, nodes_of, variable
from ...kernel.tree import Cases
from ...notation import trees
from ...notation.names import Names
from ..report.explain import MOST_LINES
from . import tex

_REDUCTION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)  # how tightly each kind of expression binds
_OPERATORS = {"+": ("+", _SUM), "-": ("-", _SUM), "*": (r"\cdot", _PRODUCT), "/": (r"\mathbin{/}", _PRODUCT)}
_REDUCTIONS = {"sum": r"\sum", "greatest": r"\max", "least": r"\min"}
_LEAVES = {"A": "$A$ scores higher", "B": "$B$ scores higher", "tie": "they tie"}
_INLINE = 5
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
    """Each node is defined once, as a letter, so that what a term shares stays shared. A short one may be `inline`."""

    def __init__(self, names: Names, letter: str = "v", inline: bool = False) -> None:
        self.names, self.letter, self.inline = names, letter, inline
        self.definitions: list[str] = []
        self._letters: dict[Node, str] = {}
        self._sizes: dict[Variable, int] = {}  # how many symbols a node that is written in place has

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
        if node.kind == "inverse":
            return rf"\tfrac{{1}}{{{arguments}}}" if node in self._sizes else f"1/({arguments})"
        return rf"\{node.kind}({arguments})"

    def _name(self, node: Node, coordinate: str) -> None:
        inside = node.arguments if node.kind == "product" else [v for x in node.arguments for v, _ in as_term(x).terms]
        if self.inline and (size := 1 + sum(self._sizes.get(v, 1) for v in inside)) <= _INLINE:
            self._sizes[node] = size
            self._letters[node] = self._node(node, coordinate)
        else:
            self._letters[node] = f"{self.letter}_{{{len(self.definitions) + 1}}}"
            self.definitions.append(_lines(f"{self._letters[node]} = {self._node(node, coordinate)}"))

    def term(self, value: Value, coordinate: str = "") -> str:
        """`coordinate` is the letter for a term's only coordinate, where that stands for any."""
        for node in nodes_of([value]):
            if node not in self._letters:
                self._name(node, coordinate)
        return self._sum(value, coordinate)

    def sides(self, value: Value) -> tuple[str, str]:
        """Two sums with no minus sign, whose difference is this."""
        term = as_term(value)
        left = combination((c, variable(v)) for v, c in term.terms if c > 0) + max(term.constant, 0)
        return self.term(left), self.term(left - value)

    def balanced(self, given: Comparison) -> str:
        return f" {tex.RELATIONS[given.signs]} ".join(self.sides(given.form.value))

    def tree(self, cases: Cases) -> dict[str, Any]:
        """The questions are numbered from the last, so that each leads to later ones."""
        count, write = len(cases.questions), self.balanced if self.inline else self.condition

        def step(branch: int | str) -> str:
            return f"go to {count - branch}" if isinstance(branch, int) else _LEAVES[branch]

        listed = reversed(cases.questions) if count + len(trees.nodes(cases)) <= MOST_LINES else ()
        questions = [(write(comparison), step(yes), step(no)) for comparison, yes, no in listed]
        return {"count": count, "start": step(cases.root), "questions": questions}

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


def visits(names: Names, vector: Vector) -> str:
    """A vector whose coefficients may be quotients in a free discount."""
    if not any(isinstance(c, Term) for _, c in vector):
        return tex.vector(names, vector)
    import sympy

    def converted(value: Value) -> Any:
        term = as_term(value)
        return sum((sympy.Rational(c) * of_variable(v) for v, c in term.terms), sympy.Rational(term.constant))

    def of_variable(v: Variable) -> Any:
        if isinstance(v, int):
            symbols[symbol := sympy.Symbol(f"x{v}")] = tex.name(names.outcome(v))
            return symbol
        return sympy.prod(map(of_variable, v.arguments)) if v.kind == "product" else 1 / converted(*v.arguments)

    def coefficient(value: Value) -> str:
        above, below = sympy.fraction(sympy.factor(converted(value)))
        if below.subs(dict.fromkeys(symbols, 0)) < 0:
            above, below = -above, -below
        top, bottom = (sympy.latex(x, symbol_names=symbols, order="rev-lex") for x in (above, below))
        return rf"\tfrac{{{top}}}{{{bottom}}}" if below != 1 else f"({top})" if above.is_Add else top * (above != 1)

    symbols: dict[Any, str] = {}
    terms = (rf"{coefficient(c)}\,e_{{{tex.name(names.outcome(i))}}}".removeprefix(r"\,") for i, c in vector)
    return "+".join(terms).replace("+-", "-")
