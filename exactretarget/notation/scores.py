"""A score as a formula that a person reads, and that reads back as the same function."""

from ..kernel.numbers import ratio
from ..kernel.score import REDUCTIONS, UTILITY, ZERO, Expression
from .names import RELATIONS, Names
from .numbers import exact

_IF, _COMPARE, _SUM, _PRODUCT, _POWER, _ATOM = range(6)  # how tightly each kind of expression binds
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "**": _POWER}
_CALLS = {"sum": "sum", "greatest": "max", "least": "min"}


def letter(depth: int, names: Names) -> str:
    """The name of the option that a reduction visits, inside so many others."""
    name = "uvw"[depth] if depth < 3 else f"u{depth}"
    while names.find(name) is not None or name in names.free:
        name += "_"
    return name


def written(score: Expression, names: Names, depth: int = 0) -> str:
    def part(expression: Expression, depth: int, at_least: int = _IF) -> str:
        text, binding = whole(expression, depth)
        return text if binding >= at_least else f"({text})"

    def whole(expression: Expression, depth: int) -> tuple[str, int]:
        operation, operands, detail = expression.operation, expression.operands, expression.detail
        if operation == "number":
            return exact(detail), _SUM if detail < 0 else _ATOM if detail.denominator == 1 else _PRODUCT
        if operation == "outcome":
            name = names.outcome(detail)
            return name if name.isidentifier() else repr(name), _ATOM
        if operation in ("utility", "mark"):
            name = letter(depth - 1 - detail, names)
            return name if operation == "utility" else f"mark({name})", _ATOM
        if operation in REDUCTIONS:
            if (operation, operands[0].operation, operands[0].detail) == ("sum", "number", 1):
                return f"len({detail})", _ATOM
            each = f"{part(operands[0], depth + 1)} for {letter(depth, names)} in " * (operands[0] != UTILITY)
            return f"{_CALLS[operation]}({each}{detail})", _ATOM
        if operation == "if":
            test, yes, no = (part(operand, depth, _COMPARE) for operand in operands)
            return f"{yes} if {test} else {no}", _IF
        if operation == "compare":
            return f" {RELATIONS[detail]} ".join(part(operand, depth, _SUM) for operand in operands), _COMPARE
        if operation == "-" and operands[0] == ZERO:
            return f"-{part(operands[1], depth, _POWER)}", _SUM
        if operation == "max" and operands[1:] == (Expression("-", (ZERO, operands[0])),):
            return f"abs({part(operands[0], depth)})", _ATOM
        if operation == "**" and operands[1] == Expression("number", detail=ratio(1, 2)):
            return f"sqrt({part(operands[0], depth)})", _ATOM
        if binding := _BINDING.get(operation):
            left = part(operands[0], depth, _ATOM if operation == "**" else binding)
            return f"{left} {operation} {part(operands[1], depth, binding + 1)}", binding
        return f"{operation}({', '.join(part(operand, depth) for operand in operands)})", _ATOM

    return part(score, depth)
