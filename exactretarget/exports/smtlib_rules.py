"""Each rule's definition in linear real arithmetic, ending in the predicates A-wins and B-wins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..kernel import rules
from ..kernel.limits import within
from ..kernel.linear import EQ, LT, Atom
from ..kernel.options import A, B, C, Option
from ..kernel.problem import Function, Problem, Table
from ..kernel.reading import Number, ratio
from ..kernel.tree import Branch, Tree
from ..notation.assumptions import assumptions
from ..notation.names import Names
from ..notation.numbers import short
from . import smtlib_terms as smt
from .smtlib_terms import Definition, call, number

MAX_OPTIONS = 64
MAX_CASES = 256
MAX_ROWS = 2_000
MAX_NODES = 5_000
MAX_POWER_BITS = 4_096
SIDES = {"A": A, "B": B}
ELSEWHERE = "Export with --to latex or --to html instead"
_SETS = {"A": "in A", "B": "in B", "both": "in A and B", "other": "in neither A nor B"}


def _subtotals(options: Sequence[Option]) -> list[Number]:
    """Every positive weight that a set of options can have."""
    found: set[Number] = {0}
    for o in options:
        found |= {weight + o.weight for weight in found}
        within(len(found) - 1, MAX_CASES, "the number of different weights that sets of options have")
    return sorted(found - {0})


def _per(options: Sequence[Option]) -> Definition:
    rows = ((f"(= w {number(w)})", smt.times(ratio(1, w), "x")) for w in _subtotals(options))
    comment = "x/w, or 0 if w is 0. One case for each weight w that a set of options can have keeps it linear."
    return Definition("per", ["x", "w"], "Real", smt.cases(rows), comment)


def _weight(options: Sequence[Option], conditions: Sequence[str], sides: Sequence[str] = C) -> str:
    return smt.total(smt.when(c, o.weight) for o, c in zip(options, conditions, strict=True) if o.side in sides)


def _by_choice(problem: Problem, u: Sequence[str]) -> Iterator[Definition]:
    """The rules that accept some options and spread evenly, or not at all, over those."""
    rule, options = problem.rule, problem.listed
    if isinstance(rule, rules.Uniform):
        stubborn = isinstance(rule, rules.Stubborn)
        chosen = ["true" if o.mark or not stubborn else "false" for o in options]
        what = "the choice" if stubborn else "options"
    elif isinstance(rule, rules.Satisfice):
        chosen, what = [f"(>= {x} {number(rule.threshold)})" for x in u], "options that reach the threshold"
    else:
        name, relation = ("worst", "<=") if isinstance(rule, rules.AntiOptimal) else ("best", ">=")
        body = smt.every(f"({relation} x {y})" for y in u)
        yield Definition(name, ["x", *u], "Bool", body, f"The utility x is the {name} in C.")
        chosen, what = [call(name, [x, *u]) for x in u], f"{name} options"
    exact = problem.space.kind == "distribution"
    if exact and not isinstance(rule, rules.Optimal | rules.Stubborn):
        yield _per(options)
    for label, sides in SIDES.items():
        if isinstance(rule, rules.Optimal | rules.Stubborn):
            body = smt.when(smt.some(c for o, c in zip(options, chosen, strict=True) if o.side in sides))
            comment = f"f({label}) is 1 if {label} holds {'one of the ' * what.endswith('s')}{what}, and otherwise 0."
        elif exact:
            body = f"(per {_weight(options, chosen, sides)}\n{_weight(options, chosen)})"
            comment = f"f({label}) is {label}'s share of the {what}."
        else:
            body = _weight(options, chosen, sides)
            comment = f"f({label}) is {label}'s share of the {what}. The common denominator is dropped."
        yield Definition(f"f-{label}", u, "Real", body, comment)


def _by_level(rule: rules.BestOfK | rules.Quantilizer, options: list[Option], u: list[str]) -> Iterator[Definition]:
    whole = sum(o.weight for o in options)
    if isinstance(rule, rules.BestOfK):
        within(rule.k * int(whole).bit_length(), MAX_POWER_BITS, "the number of bits in |C|^k")
        rows = ((f"(= w {number(w)})", number(whole**rule.k - (whole - w) ** rule.k)) for w in _subtotals(options))
        body, scale = smt.cases(rows), "|C|^k"
        how = f"|C|^k - (|C| - w)^k, with |C| = {short(whole)} and k = {rule.k}"
    else:
        quota = number(rule.q * whole)
        body, scale = f"(ite (< w {quota}) w {quota})", "Q"
        how = f"min(w, Q), where Q = {short(rule.q * whole)} is q times the base's total weight"
    comment = f"{scale} times the chance of ending among the best options of total weight w: {how}."
    yield Definition("top", ["w"], "Real", body, comment)
    yield _per(options)
    for name, relation, what in (("above", ">", "above"), ("level", "=", "equal to")):
        body = _weight(options, [f"({relation} {y} x)" for y in u])
        yield Definition(name, ["x", *u], "Real", body, f"The weight of the options with a utility {what} x.")
    bound = f"(let ((a {call('above', ['x', *u])}) (w {call('level', ['x', *u])}))"
    comment = "A level shares its chance by weight. This is what one unit of weight gets at the utility x."
    yield Definition("rate", ["x", *u], "Real", f"{bound}\n  (per (- (top (+ a w)) (top a)) w))", comment)
    for label, sides in SIDES.items():
        parts = (smt.times(o.weight, call("rate", [x, *u])) for o, x in zip(options, u, strict=True) if o.side in sides)
        yield Definition(f"f-{label}", u, "Real", smt.total(parts), f"{scale} times f({label}).")


def _compared(t: Sequence[str], a: str, b: str) -> Iterator[Definition]:
    yield Definition("A-wins", t, "Bool", f"(> {a}\n   {b})", "The set with the strictly higher f wins.")
    yield Definition("B-wins", t, "Bool", f"(> {b}\n   {a})")


def _built_in(problem: Problem, t: Sequence[str], atoms: Sequence[tuple[Number, list[str]]]) -> Iterator[Definition]:
    within(sum(o.span for o in problem.options), MAX_OPTIONS, "the number of options")
    rule, options, names = problem.rule, problem.listed, Names(problem.outcomes)
    u = smt.numbered("u", len(options))
    for x, o in zip(u, options, strict=True):
        weight = f", with weight {short(o.weight)}" * (o.weight != 1)
        comment = f"{x} is the utility of {names.option(o)}, which is {_SETS[o.side]}{weight}."
        yield Definition(f"utility-{x[1:]}", t, "Real", smt.combination(o.vector, t), comment)
    if isinstance(rule, rules.BestOfK | rules.Quantilizer):
        yield from _by_level(rule, options, u)
    else:
        yield from _by_choice(problem, u)
    utilities = "\n    ".join(call(name, t) for name in smt.numbered("utility-", len(options)))
    for label in SIDES:
        yield Definition(f"f-{label}-at", t, "Real", f"(f-{label} {utilities})")
    yield from _compared(t, *(smt.total(smt.times(w, call(f"f-{s}-at", x)) for w, x in atoms) for s in SIDES))


def _tree(tree: Tree, t: Sequence[str]) -> str:
    """One `let` for each height, so that shared subtrees stay shared and the nesting stays shallow."""

    def name(branch: Branch) -> str:
        return f"n{branch}" if isinstance(branch, int) else branch

    within(len(tree.nodes), MAX_NODES, "the number of nodes in the traced tree")
    heights: dict[Branch, int] = {}
    layers = defaultdict(list)
    for i, (form, branches) in enumerate(tree.nodes):
        heights[i] = 1 + max(heights.get(branch, 0) for branch in branches)
        less, same, more = map(name, branches)
        below, on = (smt.formula(Atom(form, sign), t) for sign in (LT, EQ))
        layers[heights[i]].append(f"(n{i} (ite {below} {less} (ite {on} {same} {more})))")
    lets = ["(let (" + "\n      ".join(layers[height]) + ")" for height in sorted(layers)]
    return "\n".join([*lets, name(tree.root)]) + ")" * len(lets)


def _function(problem: Problem, rule: Function, t: Sequence[str]) -> Iterator[Definition]:
    assumed = f"It is assumed that {'; and that '.join(assumptions(problem))}."
    if isinstance(rule.seen, Tree):
        comment = f"{assumed} The tree gives whichever of its first three arguments names the winner."
        yield Definition("tree", t, "Bool", _tree(rule.seen, t), comment, flags=["A", "B", "tie"])
        yield Definition("A-wins", t, "Bool", call("tree true false false", t))
        yield Definition("B-wins", t, "Bool", call("tree false true false", t))
    elif rule.seen is None:
        raise InputError(f"the certificate does not say what the function {rule.function} does. {ELSEWHERE}.")
    else:
        within(len(rule.seen), MAX_ROWS, "the number of rows in the function's table")
        for label in SIDES:
            body = smt.some(smt.equal(t, point) for point, winner in rule.seen.items() if winner == label)
            yield Definition(f"{label}-wins", t, "Bool", body, assumed * (label == "A"))


def definitions(problem: Problem, t: Sequence[str], atoms: Sequence[tuple[Number, list[str]]]) -> Iterator[Definition]:
    rule = problem.rule
    if isinstance(rule, Function):
        yield from _function(problem, rule, t)
    elif isinstance(rule, Table):
        within(len(rule.rows), MAX_ROWS, "the number of rows in the table")
        for column, label in enumerate(SIDES):
            body = smt.cases((smt.equal(t, point), number(f[column])) for point, f in rule.rows.items())
            yield Definition(f"f-{label}-at", t, "Real", body, f"The table's column {label}.")
        yield from _compared(t, call("f-A-at", t), call("f-B-at", t))
    else:
        yield from _built_in(problem, t, atoms)


def require_linear(problem: Problem) -> None:
    """A list of what is known to work, so that a new rule is refused and never taken for another."""
    known = ("optimal", "anti-optimal", "frac-optimal", "satisfice", "best-of-k", "quantilizer", "uniform", "stubborn")
    if isinstance(problem.rule, rules.BuiltIn) and problem.rule.name not in known:
        raise InputError(
            f"the SMT-LIB export cannot state the rule {problem.rule.name} in linear real arithmetic. {ELSEWHERE}."
        )
