"""A traced decision tree in plain text."""

from collections import Counter
from collections.abc import Iterator

from ..kernel.term import Node, Value, Variable, as_term, nodes_of
from ..kernel.tree import Branch, Cases
from .names import RELATIONS, Names
from .numbers import short

_LEAVES = {"A": "A wins", "B": "B wins", "tie": "they tie"}


def nodes(cases: Cases) -> list[Node]:
    return nodes_of(question.comparison.form.value for question in cases.questions)


def step(cases: Cases, branch: Branch) -> str:
    """The questions are numbered from the last, so that each leads to later ones."""
    return f"go to {len(cases.questions) - branch}" if isinstance(branch, int) else _LEAVES[branch]


def lines(cases: Cases, names: Names) -> Iterator[str]:
    """A letter for each node, so that what is shared stays shared; then the questions."""
    stem, found = "v", nodes(cases)
    while any(names.coordinates(f"{stem}{k + 1}") is not None for k in range(len(found))):
        stem += "v"
    letters = {node: f"{stem}{k}" for k, node in enumerate(found, 1)}

    def symbol(v: Variable) -> str:
        return letters[v] if isinstance(v, Node) else names.combination(((v, 1),))

    def term(value: Value) -> str:
        summands = [(c, symbol(v)) for v, c in as_term(value).terms]
        summands += [(c, "") for c in [as_term(value).constant] if c]
        text = ""
        for c, name in summands:
            size = name if name and c in (1, -1) else short(max(c, -c)) + f"*{name}" * bool(name)
            text += f" {'-' if c < 0 else '+'} {size}" if text else "-" * (c < 0) + size
        return text or "0"

    for node in found:
        if node.kind == "product":
            body = " * ".join(x + f"**{k}" * (k > 1) for x, k in Counter(map(symbol, node.arguments)).items())
        else:
            body = f"{'1 / ' if node.kind == 'inverse' else node.kind}({', '.join(map(term, node.arguments))})"
        yield f"{letters[node]} = {body}"
    for number, (comparison, yes, no) in enumerate(reversed(cases.questions), 1):
        form = comparison.form
        asked = f"{term(form.value - form.constant)} {RELATIONS[comparison.signs]} {short(-form.constant)}"
        yield f"{number}. If {asked}, {step(cases, yes)}; otherwise {step(cases, no)}."
