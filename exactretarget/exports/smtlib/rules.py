"""A rule as definitions, ending in the predicates A-wins and B-wins."""

from collections import defaultdict
from collections.abc import Sequence

from ...errors import InputError
from ...kernel.limits import within
from ...kernel.linear import Comparison
from ...kernel.problem import Problem
from ...kernel.rules import Function, Score, Table
from ...kernel.signs import EQ, LT
from ...kernel.tree import Branch, Cases, Tree
from ...notation.assumptions import assumptions, run_only_at
from ...notation.names import Names
from ...notation.numbers import short
from ...notation.scores import written
from . import terms as smt
from .folds import Writer
from .space import MAX_ROWS, atoms
from .terms import Definition, call, number

MAX_OPTIONS = 64
MAX_FORKS = 5_000
ELSEWHERE = "Export with --to latex or --to html instead"
_SETS = {"A": "in A", "B": "in B", "both": "in A and B", "other": "in neither A nor B"}


def _compared(writer: Writer, t: Sequence[str], a: str, b: str) -> None:
    writer.define("A-wins", t, "Bool", f"(> {a}\n   {b})", "The set with the strictly higher f wins.")
    writer.define("B-wins", t, "Bool", f"(> {b}\n   {a})")


def _score(writer: Writer, problem: Problem, rule: Score, t: Sequence[str]) -> None:
    within(sum(o.span for o in problem.options), MAX_OPTIONS, "the number of options")
    options, names = problem.listed, Names.of(problem)
    u = smt.numbered("u", len(options))
    for x, o in zip(u, options, strict=True):
        weight = f", with weight {short(o.weight)}" * (o.weight != 1)
        comment = f"{x} is the utility of {names.option(o)}, which is {_SETS[o.side]}{weight}."
        writer.define(f"utility-{x[1:]}", t, "Real", smt.combination(o.vector, t), comment)
    named = [t[i] for i in sorted(rule.outcomes)]
    arguments = "\n    ".join([*(call(name, t) for name in smt.numbered("utility-", len(options))), *named])
    # Dropping a common divisor keeps a softmax linear. An average over atoms needs f itself.
    quotients = rule.first.operation == rule.second.operation == "/" and problem.space.kind != "distribution"
    common = quotients and rule.first.operands[1] == rule.second.operands[1] and "X" not in rule.first.operands[1].sets
    for side, score in zip("AB", (rule.first, rule.second), strict=True):
        comment = f"f({side}) = {written(score, names)}, with X as {side}."
        if common:
            top, bottom = (writer.named(writer.score(part, options, side)).text for part in score.operands)
            body = smt.cases([(f"(> {bottom} 0)", top), (f"(< {bottom} 0)", f"(- {top})")])
            comment += " Both sides have this divisor, so only its sign is kept."
        else:
            body = writer.score(score, options, side).text
        writer.define(f"f-{side}", [*u, *named], "Real", body, comment)
        writer.define(f"f-{side}-at", t, "Real", f"(f-{side} {arguments})")
    weighted = atoms(problem.space, t)
    _compared(writer, t, *(smt.total(smt.times(w, call(f"f-{side}-at", x)) for w, x in weighted) for side in "AB"))


def _tree(writer: Writer, tree: Tree) -> str:
    """One `let` for each height, so that shared subtrees stay shared and the nesting stays shallow."""

    def name(branch: Branch) -> str:
        return f"n{branch}" if isinstance(branch, int) else branch

    within(len(tree.forks), MAX_FORKS, "the number of forks in the traced tree")
    heights: dict[Branch, int] = {}
    layers = defaultdict(list)
    for i, (form, branches) in enumerate(tree.forks):
        heights[i] = 1 + max(heights.get(branch, 0) for branch in branches)
        less, same, more = map(name, branches)
        below, on = (writer.condition(Comparison(form, sign)) for sign in (LT, EQ))
        layers[heights[i]].append(f"(n{i} (ite {below} {less} (ite {on} {same} {more})))")
    lets = ["(let (" + "\n      ".join(layers[height]) + ")" for height in sorted(layers)]
    return "\n".join([*lets, name(tree.root)]) + ")" * len(lets)


def _function(writer: Writer, problem: Problem, rule: Function, t: Sequence[str]) -> None:
    assumed = f"It is assumed that {'; and that '.join(assumptions(problem))}."
    if isinstance(rule.seen, Cases):
        comment = f"{assumed} The tree gives whichever of its first three arguments names the winner."
        body = _tree(writer, rule.seen.tree)
        writer.definitions.append(Definition("tree", t, "Bool", body, comment, flags=["A", "B", "tie"]))
        writer.define("A-wins", t, "Bool", call("tree true false false", t))
        writer.define("B-wins", t, "Bool", call("tree false true false", t))
    elif rule.seen is None:
        raise InputError(f"the certificate does not say what the function {rule.function} does. {ELSEWHERE}.")
    else:
        if run_only_at(problem) is not None:
            assumed += " It was not traced. Nothing is known of it at any other point, and no query asks about one."
        within(len(rule.seen), MAX_ROWS, "the number of rows in the function's table")
        for side in "AB":
            body = smt.some(smt.equal(t, point) for point, winner in rule.seen.items() if winner == side)
            writer.define(f"{side}-wins", t, "Bool", body, assumed * (side == "A"))


def _table(writer: Writer, rule: Table, t: Sequence[str], d: int) -> None:
    within(len(rule.rows), MAX_ROWS, "the number of rows in the table")
    for column, side in enumerate("AB"):
        body = smt.cases((smt.equal(t[:d], point), number(f[column])) for point, f in rule.rows.items())
        writer.define(f"f-{side}-at", t, "Real", body, f"The table's column {side}.")
    _compared(writer, t, call("f-A-at", t), call("f-B-at", t))


def define(writer: Writer, problem: Problem, t: Sequence[str]) -> None:
    match problem.rule:
        case Score() as score:
            _score(writer, problem, score, t)
        case Function() as function:
            _function(writer, problem, function, t)
        case Table() as table:
            _table(writer, table, t, problem.d)
        case _:
            raise InputError(f"the SMT-LIB export cannot state the rule bandit. {ELSEWHERE}.")
