"""The kernel's values as the JSON that the kernel reads."""

import hashlib
import json
from collections.abc import Iterable
from functools import reduce
from itertools import groupby
from typing import Any, cast

from ..kernel.evidence.fact import Bounds
from ..kernel.linear import Comparison, Condition, Form, Vector
from ..kernel.numbers import Extended, Number
from ..kernel.options import Option
from ..kernel.policies import Visits
from ..kernel.proof import Absurd, Axiom, Generic, Proof, Split, Step
from ..kernel.rules import Score
from ..kernel.score import Expression
from ..kernel.signs import SIGN_SETS
from ..kernel.sizes import Ratio
from ..kernel.space import Runs
from ..kernel.term import Node, Term, Value, as_term, factors, nodes_of, variable
from ..kernel.tree import Cases
from .numbers import exact

Json = dict[str, Any]
_SIGNS = {signs: text for text, signs in SIGN_SETS.items()}


def vector(terms: Vector) -> list[Any]:
    return [[i, exact(coefficient)] for i, coefficient in terms]


def form(value: Form) -> list[Any]:
    return [vector(value.terms), exact(value.constant)]


def condition(value: Condition) -> list[Any]:
    if isinstance(value, Comparison):
        return [_SIGNS[value.signs], form(value.form)]
    return [value.kind, [condition(part) for part in value.parts]]


def compress(point: Iterable[Number]) -> Runs:
    return tuple((value, len(list(run))) for value, run in groupby(point))


def runs(value: Runs) -> list[Any]:
    """Short runs are written out, so that a small point reads as a plain list."""
    found: list[Any] = []
    for level, length in value:
        found += [exact(level)] * length if length < 5 else [[exact(level), exact(length)]]
    return found


def located(value: Runs, parameters: Iterable[Number]) -> list[Any]:
    return [*runs(value), *map(exact, parameters)]


def point(value: Iterable[Number]) -> list[Any]:
    return runs(compress(value))


def option(o: Option) -> Json:
    labels = {"side": o.side, "weight": exact(o.weight), "mark": exact(o.mark)}
    if o.name is None:
        return {"first": o.start, "span": exact(o.span), **labels}
    return {"name": o.name, "vector": vector(o.vector), **labels}


def visits(given: Iterable[Visits], options: Iterable[Option] = ()) -> list[Any]:
    numbers = {o.vector: k for k, o in enumerate(options)}
    return [[numbers[v] if v in numbers else vector(v), None if w is None else vector(w)] for v, w in given]


def expression(value: Expression) -> object:
    if value.operation == "number":
        return exact(value.detail)
    operands = list(map(expression, value.operands))
    if value.operation == "compare":
        return [_SIGNS[value.detail], *operands]
    return [value.operation, *[value.detail] * (value.detail is not None), *operands]


def polynomial(value: Value) -> object:
    term = as_term(value)
    parts = (reduce(lambda x, i: ["*", x, ["outcome", i]], factors(v), cast(object, exact(c))) for v, c in term.terms)
    return reduce(lambda x, y: ["+", x, y], parts, cast(object, exact(term.constant)))


def target(n: Extended | Ratio) -> object:
    return list(map(polynomial, n)) if isinstance(n, Ratio) else exact(n)


def score(value: Score) -> Json:
    return {"kind": "score", "A": expression(value.first), "B": expression(value.second)}


class Tables:
    """The nodes and forms that a tree or a proof names by number."""

    def __init__(self, d: int) -> None:
        self.d, self.nodes, self.forms = d, list[Any](), list[Any]()
        self._numbers: dict[Node | Form, int] = {}

    def term(self, value: Value) -> list[Any]:
        for node in nodes_of([value]):
            if node not in self._numbers:
                arguments = map(variable, node.arguments) if node.kind == "product" else node.arguments
                self.nodes.append([node.kind, list(map(self._numbered, arguments))])
                self._numbers[node] = self.d + len(self.nodes) - 1
        return self._numbered(as_term(value))

    def masses(self, value: Iterable[tuple[int, Value]]) -> list[Any]:
        return [[i, self.term(c) if isinstance(c, Term) else exact(c)] for i, c in value]

    def _numbered(self, term: Term) -> list[Any]:
        terms = sorted((v if isinstance(v, int) else self._numbers[v], c) for v, c in term.terms)
        return [vector(tuple(terms)), exact(term.constant)]

    def form(self, value: Form) -> int:
        if value not in self._numbers:
            self._numbers[value] = len(self.forms)
            self.forms.append(self.term(value.value))
        return self._numbers[value]


def cases(value: Cases, d: int) -> Json:
    tables = Tables(d)
    questions = [[_SIGNS[asked.signs], tables.form(asked.form), yes, no] for asked, yes, no in value.questions]
    return {"nodes": tables.nodes, "forms": tables.forms, "questions": questions, "root": value.root}


def proof(value: Proof, d: int) -> Json:
    tables = Tables(d)

    def written(step: Step) -> list[Any]:
        if isinstance(step, Split):
            return [step.parts, tables.form(step.form)]
        if isinstance(step, Axiom):
            return [step.name, list(map(tables.term, step.terms))]
        if isinstance(step, Generic):
            return ["generic", tables.form(step.form)]
        if isinstance(step, Absurd):
            return ["absurd", [[tables.form(known), exact(multiplier)] for known, multiplier in step.multiples]]
        return ["done", step.note]

    steps = list(map(written, value))
    return {"nodes": tables.nodes, "forms": tables.forms, "steps": steps}


def bounds(value: Bounds) -> Json:
    return {"lower": exact(value.lower), "upper": exact(value.upper)}


def sealed(document: Json) -> bytes:
    """With a last key that holds a checksum of the rest, by which an untouched file is known."""
    rest = {key: value for key, value in document.items() if key != "checksum"}
    return certificate({**rest, "checksum": hashlib.sha256(certificate(rest)).hexdigest()[:16]})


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
