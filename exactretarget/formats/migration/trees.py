"""The trees of format 1. Its proofs lean on the order in which each built-in rule compared utilities."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from ...kernel.arithmetic import AT_A_POINT, Arithmetic
from ...kernel.decode.values import index, items, record
from ...kernel.limits import Invalid, tick
from ...kernel.linear import Comparison, Form, form_of
from ...kernel.problem import Problem
from ...kernel.score import Entry
from ...kernel.signs import ANY, EQ, GT, LT, flipped, sign
from ...kernel.term import Value
from ...kernel.tree import Cases
from ...notation.encoding import Json
from ...supply.cases import levels, unfold


class _Asked(Exception):
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison


class _Path(Arithmetic):
    """It knows the answers that it was given, and nothing that follows from them."""

    def __init__(self, known: Mapping[Form, int], form: Callable[[Value, Value], tuple[Form, bool]]) -> None:
        self.known, self.form = known, form

    def given(self, comparison: Comparison, answer: bool) -> "_Path":
        signs = self.known.get(comparison.form, ANY) & (comparison.signs if answer else ~comparison.signs)
        return _Path({**self.known, comparison.form: signs}, self.form)

    def compare(self, left: Value, right: Value, signs: int) -> bool:
        form, negated = self.form(left, right)
        signs = flipped(signs) if negated else signs
        possible = self.known.get(form, ANY) if form.terms else sign(form.constant)
        if possible & signs and possible & ~signs:
            raise _Asked(Comparison(form, signs))
        return bool(possible & signs)


def _best(path: _Path, entries: Sequence[Entry], side: int, every: bool) -> list[Entry]:
    """Unless `every` tie is wanted, one best option for each side is enough."""
    best = [0]
    for k, e in enumerate(entries[1:], 1):
        if path.compare(e.utility, entries[best[0]].utility, side):
            best = [k]
        elif (every or all(entries[j].side != e.side for j in best)) and path.compare(
            e.utility, entries[best[0]].utility, EQ
        ):
            best.append(k)
    return [e._replace(utility=(k in best) * (1 if side == GT else -1)) for k, e in enumerate(entries)]


def _ranked(path: _Path, entries: Sequence[Entry], marks: Sequence[Any]) -> list[Entry]:
    ranks = {
        k: -depth for depth, level in enumerate(levels([*marks, *(e.utility for e in entries)], path)) for k in level
    }
    return [
        Entry(ranks[k], e.side, e.weight, ranks[marks.index(e.mark)] if marks else 0)
        for k, e in enumerate(entries, len(marks))
    ]


def _compared(rule: Json, path: _Path, entries: Sequence[Entry]) -> list[Entry]:
    """The options, with numbers for utilities that give the same winner as every θ on the path."""
    match rule["name"]:
        case "optimal" | "anti-optimal" | "frac-optimal" as name:
            return _best(path, entries, LT if name == "anti-optimal" else GT, name == "frac-optimal")
        case "satisfice":
            threshold = rule["threshold"]
            return [e._replace(utility=threshold - path.compare(e.utility, threshold, LT)) for e in entries]
        case "best-of-k" | "quantilizer":
            return _ranked(path, entries, [])
        case "bandit":
            return _ranked(path, entries, sorted({e.mark for e in entries}))
        case "uniform" | "stubborn":
            return [e._replace(utility=0) for e in entries]
    raise Invalid(f"the rule {rule['name']} has no decision tree")


def built_in_tree(rule: Json, problem: Problem) -> Cases:
    @cache
    def winner(entries: tuple[Entry, ...]) -> str:
        return AT_A_POINT.winner(*problem.by_utility.simplified.values(AT_A_POINT, entries, lambda _: 0))

    def step(path: _Path) -> Comparison | str:
        tick(10 + 2 * len(problem.listed))
        try:
            return winner(tuple(sorted(_compared(rule, path, problem.unknown_entries))))
        except _Asked as asked:
            return asked.comparison

    return unfold(_Path({}, cache(lambda left, right: form_of(left - right))), step)


def traced_tree(value: object) -> Json:
    """Each node with three branches becomes two questions."""
    data, questions = record(value, "forms", "nodes", "root"), list[Any]()

    def branch(written: object) -> object:
        return written if isinstance(written, str) else 2 * index(written, len(questions) // 2) + 1

    for form, *branches in (items(node, 4) for node in items(data["nodes"])):
        below, at, above = map(branch, branches)
        questions += [["=", form, at, above], ["<", form, below, len(questions)]]
    return {"nodes": [], "forms": data["forms"], "questions": questions, "root": branch(data["root"])}
