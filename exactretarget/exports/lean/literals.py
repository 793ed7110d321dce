"""A certificate's JSON values as Lean terms, in the words of proofs/lean/Checker/Literals.lean."""

import textwrap
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

Json = Any  # already checked by the kernel
SIGNS = {"<": "lt", "<=": "le", "=": "eq", "=>": "ge", ">": "gt", "<>": "ne"}
_OPERATIONS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "**": "pow", "if": "ite", "exp": "exp", "log": "log"}


def wrapped(code: str, indent: int = 2) -> str:
    """Every line is indented, so none can begin a new command."""
    pad = " " * indent
    lines = textwrap.wrap(code, 120 - indent, break_long_words=False, break_on_hyphens=False)
    return f"\n{pad}".join(lines)


def listed(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def optional(text: object | None) -> str:
    return "none" if text is None else f"(some ({text}))"


def flag(value: object) -> str:
    return "true" if value else "false"


def number(value: object) -> str:
    """As an argument."""
    text = str(value).replace("/", " / ")
    return text if text.isdigit() else f"({text})"


def whole(value: str) -> int:
    return int(Fraction(value))


def spelled(point: Json) -> list[str]:
    return [x for run in point for x in ([run[0]] * whole(run[1]) if isinstance(run, list) else [run])]


def point(value: Json) -> str:
    return f"point {listed(spelled(value))}"


def entries(vector: Json) -> str:
    return listed(f"({i}, {x})" for i, x in vector)


def condition(value: Json) -> str:
    kind, body = value
    if kind in ("all", "any"):
        return f"{kind}Of {listed(map(condition, body))}"
    return f".sign {SIGNS[kind]} (vector {entries(body[0])}) {number(body[1])}"


def score(value: Json) -> str:
    if isinstance(value, str):
        return f".number {number(value)}"
    operation, *operands = value
    if operation in ("outcome", "utility", "mark"):
        return f".{operation} {operands[0]}"
    if operation in ("sum", "greatest", "least"):
        return f".{operation} .{operands[0]} ({score(operands[1])})"
    first, *others = map(score, operands)
    if operation in ("max", "min"):
        return f".{operation} (" * len(others) + first + "".join(f") ({other})" for other in others)
    head = f".compare {SIGNS[operation]}" if operation in SIGNS else f".{_OPERATIONS[operation]}"
    return " ".join([head, *(f"({operand})" for operand in (first, *others))])
