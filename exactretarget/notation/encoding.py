"""The kernel's values as the JSON that the kernel reads."""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from ..kernel.finding import Bounds
from ..kernel.linear import SIGN_SETS, Atom, Form, Formula, Vector
from ..kernel.options import Option
from ..kernel.reading import Number
from ..kernel.space import Runs
from ..kernel.tree import Tree
from .numbers import exact

Json = dict[str, Any]
_SIGNS = {signs: text for text, signs in SIGN_SETS.items()}


def vector(terms: Vector) -> list[Any]:
    return [[i, exact(coefficient)] for i, coefficient in terms]


def form(value: Form) -> list[Any]:
    return [vector(value.terms), exact(value.constant)]


def formula(value: Formula) -> list[Any]:
    if isinstance(value, Atom):
        return [_SIGNS[value.signs], form(value.form)]
    return [value.kind, [formula(part) for part in value.parts]]


def compress(point: Iterable[Number]) -> Runs:
    return tuple((value, len(list(run))) for value, run in groupby(point))


def runs(value: Runs) -> list[Any]:
    """Short runs are written out, so that a small point reads as a plain list."""
    found: list[Any] = []
    for level, length in value:
        found += [exact(level)] * length if length < 5 else [[exact(level), exact(length)]]
    return found


def point(value: Iterable[Number]) -> list[Any]:
    return runs(compress(value))


def option(o: Option) -> Json:
    labels = {"side": o.side, "weight": exact(o.weight), "mark": exact(o.mark)}
    if o.name is None:
        return {"first": o.start, "span": exact(o.span), **labels}
    return {"name": o.name, "vector": vector(o.vector), **labels}


def tree(value: Tree) -> Json:
    numbers: dict[Form, int] = {}
    nodes = [[numbers.setdefault(node.form, len(numbers)), *node.branches] for node in value.nodes]
    return {"forms": list(map(form, numbers)), "nodes": nodes, "root": value.root}


def bounds(value: Bounds) -> Json:
    return {"lower": exact(value.lower), "upper": exact(value.upper)}


def certificate(document: Json) -> bytes:
    """One line for each key, each part of the problem and each piece of evidence: short, yet readable."""

    def line(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def entry(key: str, value: Any) -> str:
        if key == "problem":
            return "{\n" + ",\n".join(f"  {line(k)}: {line(v)}" for k, v in value.items()) + "\n }"
        if key == "evidence" and value:
            return "[\n" + ",\n".join(f"  {line(piece)}" for piece in value) + "\n ]"
        return line(value)

    return ("{\n" + ",\n".join(f" {line(k)}: {entry(k, v)}" for k, v in document.items()) + "\n}\n").encode()
