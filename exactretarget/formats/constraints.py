"""Linear constraints. They are parsed with `ast` and read through a whitelist, never evaluated."""

import ast
import itertools
import math
import re
import warnings
from collections.abc import Mapping
from typing import Any

from ..errors import InputError, quoted
from ..kernel import linear
from ..kernel.limits import MAX_DIGITS, MAX_NESTING, TooLarge
from ..kernel.linear import ANY, EQ, GT, LT, Formula, Junction
from ..kernel.reading import Number, ratio
from ..notation.names import Names
from ..notation.numbers import INPUT_DIGITS, read_number
from .values import MAX_EXPANDED

Sum = dict[int, Number]  # outcome ↦ coefficient
_ONE = -1  # the key of the constant term
_SIGNS = {ast.Lt: LT, ast.LtE: LT | EQ, ast.Eq: EQ, ast.GtE: GT | EQ, ast.Gt: GT, ast.NotEq: LT | GT}
_TYPED = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "\n": " ", "\r": " ", "\xa0": " "}
_MAX_LENGTH = 100_000
_TOO_BIG = 10**MAX_DIGITS


def join(kind: str, parts: list[Formula]) -> Formula:
    flat = [q for p in parts for q in (p.parts if isinstance(p, Junction) and p.kind == kind else [p])]
    return flat[0] if len(flat) == 1 else Junction(kind, tuple(flat))


def _plus(first: Sum, second: Sum, factor: Number) -> Sum:
    result = dict(first)
    for key, coefficient in second.items():
        result[key] = read_number(result.get(key, 0) + factor * coefficient)
    return {key: coefficient for key, coefficient in result.items() if coefficient}


class _Reader:
    def __init__(self, text: str) -> None:
        self.source = text.encode()
        self.outcome: Mapping[str, int] = {}

    def text(self, node: ast.expr) -> str:
        return self.source[node.col_offset : node.end_col_offset].decode()

    def name(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.Name):
            return self.text(node)  # `node.id` has been folded to NFKC, which would merge distinct names
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None

    def formula(self, node: ast.expr, negated: bool = False, depth: int = 0) -> Formula:
        if depth >= MAX_NESTING - 2:
            raise RecursionError
        every, some = ("any", "all") if negated else ("all", "any")
        if isinstance(node, ast.BoolOp):
            parts = [self.formula(value, negated, depth + 1) for value in node.values]
            return join(every if isinstance(node.op, ast.And) else some, parts)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.formula(node.operand, not negated, depth + 1)
        if not isinstance(node, ast.Compare) or any(type(op) not in _SIGNS for op in node.ops):
            raise InputError(f"{quoted(self.text(node))} is not a comparison. Use <, <=, ==, !=, >= or >.")
        sides = [self.sum(side) for side in (node.left, *node.comparators)]
        atoms: list[Formula] = []
        for op, (left, right) in zip(node.ops, itertools.pairwise(sides), strict=True):
            terms, signs = _plus(left, right, -1), _SIGNS[type(op)]
            constant = terms.pop(_ONE, 0)
            atom = linear.atom(terms, constant, ANY & ~signs if negated else signs)
            if any(abs(value) >= _TOO_BIG for value in (atom.form.constant, *(c for _, c in atom.form.terms))):
                raise InputError(f"in whole numbers it is past the limit of {MAX_DIGITS:,} digits. Use shorter ones.")
            atoms.append(atom)
        return join(every, atoms)

    def sum(self, node: ast.expr) -> Sum:
        later: list[tuple[ast.expr, int]] = []  # a long sum is a deep tree, so it is read in a loop
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            later.append((node.right, 1 if isinstance(node.op, ast.Add) else -1))
            node = node.left
        result = self.term(node)
        for term, factor in later:
            result = _plus(result, self.sum(term), factor)
        return result

    def term(self, node: ast.expr) -> Sum:
        if (name := self.name(node)) is not None:
            return {self.outcome[name]: 1}
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            return _plus({}, {_ONE: read_number(self.text(node))}, 1)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.UAdd | ast.USub):
            return _plus({}, self.sum(node.operand), 1 if isinstance(node.op, ast.UAdd) else -1)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div | ast.Pow):
            left, right = self.sum(node.left), self.sum(node.right)
            a, b = (side.get(_ONE, 0) if set(side) <= {_ONE} else None for side in (left, right))
            if isinstance(node.op, ast.Div) and b == 0:
                raise InputError(f"{quoted(self.text(node))} divides by zero. Give another denominator.")
            if isinstance(node.op, ast.Pow):
                if a and isinstance(b, int):
                    return {_ONE: _power(a, b)}
            elif b is not None:
                return _plus({}, left, b if isinstance(node.op, ast.Mult) else ratio(1, b))
            elif a is not None and isinstance(node.op, ast.Mult):
                return _plus({}, right, a)
        raise self.not_linear(node)

    def not_linear(self, node: ast.expr) -> InputError:
        mend = "Use only outcomes, numbers, +, - and multiplication or division by a number."
        return InputError(f"{quoted(self.text(node))} is not linear. {mend}")


def _power(base: Number, exponent: int) -> Number:
    if abs(exponent) * max(abs(base.numerator), base.denominator).bit_length() > 8 * INPUT_DIGITS:
        raise InputError(f"a power is past the limit of {INPUT_DIGITS:,} digits. Use a shorter number.")
    return read_number(base**exponent if exponent >= 0 else ratio(1, base**-exponent))


def _read(text: str, names: Names) -> Formula:
    reader = _Reader(text)
    with warnings.catch_warnings(action="ignore"):
        root = ast.parse(text, mode="eval").body
    used: dict[str, range] = {}
    for node in ast.walk(root):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
            raise InputError(f"{quoted(text)} has & or |. Join comparisons with the words `and` and `or`.")
        if isinstance(node, ast.Call) and reader.name(node.func) == "sum":
            raise InputError(f"{quoted(reader.text(node))} is a call. Write the sum out, as in x + y + z.")
        if isinstance(node, ast.Call | ast.Attribute | ast.Subscript | ast.JoinedStr):
            raise reader.not_linear(node)
        if (name := reader.name(node)) is not None:
            used[name] = names.require(name)
    if math.prod(block.stop - block.start for block in used.values()) * len(text) > 20 * MAX_EXPANDED:
        raise InputError("its blocks are past the limit for one constraint. Use `each` for all outcomes.")
    parts = []
    for choice in itertools.product(*used.values()):  # a block's name stands for each of its outcomes
        reader.outcome = dict(zip(used, choice, strict=True))
        parts.append(reader.formula(root))
    return join("all", parts)


def read_constraint(value: object, names: Names) -> Formula:
    text = value if isinstance(value, str) else _from_sympy(value)
    if len(text) > _MAX_LENGTH:
        raise InputError(f"the constraint is past the limit of {_MAX_LENGTH:,} characters. Split it.")
    # Quoted names are matched first, so that they stay as they are.
    text = re.sub(rf""""[^"]*"|'[^']*'|[{"".join(_TYPED)}]""", lambda m: _TYPED.get(m[0], m[0]), text).strip()
    try:
        if len(text.splitlines()) > 1:
            raise SyntaxError("a quoted name holds a line break")
        return _read(text, names)
    except InputError:
        raise
    except (RecursionError, MemoryError, TooLarge):
        raise InputError("the constraint's nesting or digits are past the limit. Simplify it.") from None
    except (SyntaxError, ValueError) as error:
        mend = "Write it like \"0 <= x - 2*y < 1\", with == for equality and quotes around an 'unusual name'."
        raise InputError(f"cannot read {quoted(text)}: {getattr(error, 'msg', error)}. {mend}") from None


def _from_sympy(value: Any) -> str:
    """The same constraint as text. Sympy is only looked at: none of its functions sees a string."""
    if value is True or value is False or type(value).__name__ in ("BooleanTrue", "BooleanFalse"):
        return "0 < 1" if value else "1 < 0"
    if not hasattr(value, "free_symbols"):
        raise InputError(f'found {quoted(value)}, expected a constraint such as "x <= 1".')
    if value.is_Symbol:
        return repr(value.name)
    if value.is_Number:
        return f"({read_number(float(value) if value.is_Float else value)})"
    kind = type(value).__name__
    if kind in ("Implies", "Equivalent", "Xor", "ITE"):
        return _from_sympy(value.to_nnf(simplify=False))
    signs = {"And": " and ", "Or": " or ", "Add": " + ", "Mul": " * ", "Pow": " ** "}
    parts = [_from_sympy(argument) for argument in value.args]
    if kind == "Not":
        return f"(not {parts[0]})"
    if value.is_Relational or kind in signs:
        return f"({(value.rel_op if value.is_Relational else signs[kind]).join(parts)})"
    raise InputError(f"{quoted(str(value))} is not linear. Use sums of outcomes with rational coefficients.")
