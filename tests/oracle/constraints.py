"""Numbers and constraints, as a problem file writes them."""

import ast
import functools
import operator
from fractions import Fraction

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def number(value):
    return Fraction(repr(value)) if isinstance(value, float) else Fraction(value)


@functools.cache
def _parse(text):
    return ast.parse(text, mode="eval").body


def holds(text, variables, every=all, some=any, negate=operator.not_, constant=number):
    """The constraint's truth. Other connectives and constants make it a formula instead."""

    def value(node):
        match node:
            case ast.Constant():
                return constant(node.value)
            case ast.Name():
                return variables[node.id]
            case ast.UnaryOp(op=ast.Not()):
                return negate(value(node.operand))
            case ast.UnaryOp():
                return _OPERATORS[type(node.op)](value(node.operand))
            case ast.BinOp():
                return _OPERATORS[type(node.op)](value(node.left), value(node.right))
            case ast.BoolOp():
                return (every if isinstance(node.op, ast.And) else some)([value(part) for part in node.values])
            case ast.Compare():
                sides = [value(side) for side in (node.left, *node.comparators)]
                return every([_OPERATORS[type(op)](*sides[i : i + 2]) for i, op in enumerate(node.ops)])
        raise ValueError(f"cannot read {text!r}")

    return value(_parse(text))
