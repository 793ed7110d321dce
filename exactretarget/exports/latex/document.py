"""A proposition and its proof, ready to paste into an appendix."""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from ...errors import InputError
from ...kernel.check import Checked
from ...kernel.evidence.bellman import Bellman
from ...kernel.evidence.counterexample import Counterexample
from ...kernel.evidence.domination import Domination
from ...kernel.group import Point
from ...kernel.linear import TRUE
from ...kernel.options import OTHER, A, B, C
from ...kernel.problem import Problem
from ...kernel.rules import Bandit, Function, Score
from ...kernel.space import expand
from ...kernel.tree import Cases
from ...notation import ranges, trees
from ...notation.assumptions import assumptions, run_only_at
from ...notation.encoding import compress
from ...notation.names import Names
from ..report import bellman, coset_table, hyperplanes, orbit_table, refutation, statement, support
from ..report import mdp as mdp_words
from ..report.argument import argument
from ..report.explain import MOST_LINES
from ..templating import fill
from . import domination, folds, tex

_MOST_OPTIONS = 200
_MOST_ROWS = 24
_LEAVES = {"A": "$A$ scores higher", "B": "$B$ scores higher", "tie": "they tie"}


def _at(problem: Problem, values: Point) -> str:
    return rf"\text{{ at }} {ranges.chosen(problem, values, tex.SPELLING)}" if values else ""


def _parameter(problem: Problem, point: Point) -> str:
    """The point may end with the values of the free parameters."""
    atoms = [(weight, tex.point(compress(vector))) for weight, vector in problem.space.atoms(point[: problem.d])]
    theta = atoms[0][1] if len(atoms) == 1 else "+".join(rf"{tex.number(w)}\delta_{{{p}}}" for w, p in atoms)
    return theta + _at(problem, point[problem.d :])


def _stretch(names: Names, start: int, stop: int) -> list[str]:
    return [name for piece in names.pieces(start, stop) for name in _piece(names, *piece)]


def _piece(names: Names, start: int, stop: int) -> list[str]:
    if start in names.sizes:
        block = tex.name(names.outcomes[names.block(start)][0])
        return [rf"{block}_1,\dots,{block}_{{{tex.amount(names, names.sizes[start])}}}"]
    ends = [tex.name(names.outcome(i)) for i in (range(start, stop) if stop - start < 7 else (start, stop - 1))]
    return ends if stop - start < 7 else [ends[0], r"\dots", ends[1]]


def _scores(problem: Problem, rule: Score) -> dict[str, Any]:
    sides = {"S": rule.first} if rule.first == rule.second else {"A": rule.first, "B": rule.second}
    return {
        "sides": {side: folds.score(score, Names.of(problem), side) for side, score in sides.items()},
        "operations": {part.operation for score in sides.values() for part in score.parts()},
        "name": statement.built_in(problem) and statement.rule(problem),
    }


def _tree(terms: folds.Terms, cases: Cases) -> dict[str, Any]:
    """The questions are numbered from the last, so that each leads to later ones."""
    count = len(cases.questions)

    def step(branch: int | str) -> str:
        return f"go to {count - branch}" if isinstance(branch, int) else _LEAVES[branch]

    listed = reversed(cases.questions) if count + len(trees.nodes(cases)) <= MOST_LINES else ()
    questions = [(terms.condition(comparison), step(yes), step(no)) for comparison, yes, no in listed]
    return {"count": count, "start": step(cases.root), "questions": questions}


def _setting(problem: Problem) -> dict[str, Any]:
    names, rule = Names.of(problem), problem.rule
    terms = folds.Terms(names)

    def members(sides: Sequence[str], options: Any = problem.options) -> str:
        chosen = [o for o in options if o.side in sides]
        lists = (
            [tex.name(o.name)] if o.name is not None else _stretch(names, o.start, o.start + o.span) for o in chosen
        )
        return tex.listing(itertools.chain(*lists), 3 * _MOST_OPTIONS)

    blocks = itertools.pairwise(names.starts)
    mdp = problem.mdp
    states = mdp_words.states(mdp) if mdp else names
    rows = enumerate(mdp.actions if mdp and states.d <= _MOST_ROWS else ())
    where = mdp_words.own_where(problem)
    return {
        "conventions": [pair for pair in mdp_words.conventions(problem, mdp) if pair[1]] if mdp else [],
        "transitions": [
            (tex.name(states.outcome(s)), [(tex.name(action), tex.vector(states, row)) for action, row in actions])
            for s, actions in rows
        ],
        "outcomes": tex.listing(itertools.chain(*(_stretch(names, *block) for block in blocks)), 40),
        "sets": {label: members(sides) for label, sides in (("A", A), ("B", B), ("other", OTHER))},
        "vectors": [(tex.name(o.name), tex.vector(names, o.vector)) for o in problem.options if o.name is not None],
        "weights": [(members(C, [o]), o.weight) for o in problem.options if o.weight != 1],
        "marks": [(members(C, [o]), o.mark) for o in problem.options if o.mark],
        "free": [tex.name(parameter.name) for parameter in problem.space.free],
        "every": ranges.every(problem, tex.SPELLING, "${}$"),
        "scope": ranges.scope(problem, tex.SPELLING, "${}$", r"$\theta$"),
        "d": tex.amount(names, statement.dimension(problem)),
        "epsilon": terms.term(rule.epsilon) if isinstance(rule, Bandit) else "",
        "run_only_at": run_only_at(problem),
        "rule": type(rule).__name__.lower(),
        "scores": _scores(problem, rule) if isinstance(rule, Score) else None,
        "tree": _tree(terms, rule.seen) if isinstance(rule, Function) and isinstance(rule.seen, Cases) else None,
        "each": problem.space.each != TRUE and terms.condition(problem.space.each, "x"),
        "where": where != TRUE and terms.condition(where),
        "optimal": mdp_words.optimal_actions(problem),
        "nodes": terms.definitions,
    }


def _by_bellman(checked: Checked, evidence: Bellman) -> dict[str, Any]:
    problem = checked.problem
    return {
        "by": bellman.method(problem),
        "count": evidence.count,
        "point": tex.point(bellman.winning_point(problem, evidence)) + _at(problem, evidence.values),
        "table": None,
        "cosets": None,
        "failure": bellman.failure(checked, evidence) if evidence is support.refuting(checked) else "",
    }


def _upper_bounds(checked: Checked) -> list[dict[str, Any]]:
    found = []
    for orbit in support.tight(checked):
        if isinstance(orbit, Bellman):
            found.append(_by_bellman(checked, orbit))
            continue
        problem = orbit.instance(checked.problem)
        coded = problem.space.kind == "distribution"
        entry: dict[str, Any] = {"count": orbit.count, "packing": orbit.packing, "failure": "", "by": ""}
        entry["point"] = _parameter(problem, expand(orbit.point)) if coded else tex.point(orbit.point)
        entry["point"] += _at(checked.problem, orbit.values)
        entry["table"] = orbit_table.build(problem, orbit.point, orbit.count)
        entry["cosets"] = coset_table.build(problem, orbit.point, orbit.count)
        if orbit is support.refuting(checked):
            X = (refutation.listed_sides(problem, orbit.point) or (None,))[0]
            entry["failure"] = refutation.failure(checked, orbit, X)
        found.append(entry)
    return found


def render(checked: Checked) -> str:
    problem, names = checked.problem, Names.of(checked.problem)
    if len(problem.options) > _MOST_OPTIONS:
        raise InputError(
            f"LaTeX export is limited to {_MOST_OPTIONS} named options or runs. Use blocks, or export to HTML."
        )
    lower, shown = support.lower_degree(checked), argument(checked)
    images, reasons = [], None
    if lower and isinstance(lower.evidence, Domination):
        reasons = domination.reasons(problem, lower.evidence, lower.fact.distributions)
    if lower and lower.method.endswith("packings") and shown and shown.family and len(shown.X) <= _MOST_ROWS:
        images = [[point, *(phi.action(problem.d)(point) for phi in shown.family)] for point in shown.X]
    filters: dict[str, Any] = {
        "text": tex.text,
        "name": tex.name,
        "number": tex.number,
        "amount": partial(tex.amount, names),
        "size": lambda cell: tex.amount(names, problem.size([cell])),
        "listing": tex.listing,
        "point": tex.point,
        "permutation": partial(tex.permutation, names),
        "parameter": partial(_parameter, problem),
        "cell": lambda cell: tex.listing(itertools.chain(*(_stretch(names, r.start, r.stop) for r in cell.ranges))),
        "vector": partial(tex.vector, names),
        "outcome": lambda i: tex.name(names.outcome(i)),
        "expand": expand,
    }
    return fill(
        "latex/proposition.tex.j2",
        filters,
        assumptions=assumptions(problem),
        checked=checked,
        problem=problem,
        setting=_setting(problem),
        inf=math.inf,
        lower=lower,
        domination=reasons,
        counterexamples=[evidence for evidence in checked.evidence if isinstance(evidence, Counterexample)],
        tendency=support.lower_tendency(checked),
        others=support.lower_bounds(checked)[bool(lower) + bool(support.lower_tendency(checked)) :],
        hyperplanes=list(map(folds.Terms(names).condition, hyperplanes.left_out(checked))),
        uppers=_upper_bounds(checked),
        shown=shown,
        failing=_at(problem, orbit.values) if (orbit := support.refuting(checked)) else "",
        images=images if images and len(images[0]) * problem.d <= 24 else [],
    )
