"""A proposition and its proof, ready to paste into an appendix."""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from ..errors import InputError
from ..kernel.check import Checked
from ..kernel.group import Point
from ..kernel.linear import TRUE
from ..kernel.options import OTHER, A, B, C
from ..kernel.problem import Function, Problem, Table
from ..kernel.space import expand
from ..notation.assumptions import assumptions
from ..notation.encoding import compress
from ..notation.names import Names
from . import explain, orbit_table, refutation, statement, tex
from .argument import argument
from .templating import fill

_MOST_OPTIONS = 200
_MOST_ROWS = 24


def _parameter(problem: Problem, point: Point) -> str:
    atoms = [(weight, tex.point(compress(vector))) for weight, vector in problem.space.atoms(point)]
    return atoms[0][1] if len(atoms) == 1 else "+".join(rf"{tex.number(w)}\delta_{{{p}}}" for w, p in atoms)


def _stretch(names: Names, start: int, stop: int) -> list[str]:
    ends = [tex.name(names.outcome(i)) for i in (range(start, stop) if stop - start < 7 else (start, stop - 1))]
    return ends if stop - start < 7 else [ends[0], r"\dots", ends[1]]


def _setting(problem: Problem) -> dict[str, Any]:
    names, rule = Names(problem.outcomes), problem.rule

    def members(sides: Sequence[str], options: Any = problem.options) -> str:
        chosen = [o for o in options if o.side in sides]
        lists = (
            [tex.name(o.name)] if o.name is not None else _stretch(names, o.start, o.start + o.span) for o in chosen
        )
        return tex.listing(itertools.chain(*lists), 3 * _MOST_OPTIONS)

    blocks = itertools.pairwise(names.starts)
    mdp = problem.mdp
    states = enumerate(mdp.actions if mdp and problem.d <= _MOST_ROWS else ())
    return {
        "conventions": [pair for pair in statement.conventions(problem, mdp) if pair[1]] if mdp else [],
        "transitions": [
            (tex.name(names.outcome(s)), [(tex.name(action), tex.vector(names, row)) for action, row in actions])
            for s, actions in states
        ],
        "outcomes": tex.listing(itertools.chain(*(_stretch(names, *block) for block in blocks)), 40),
        "sets": {label: members(sides) for label, sides in (("A", A), ("B", B), ("other", OTHER))},
        "vectors": [(tex.name(o.name), tex.vector(names, o.vector)) for o in problem.options if o.name is not None],
        "weights": [(members(C, [o]), o.weight) for o in problem.options if o.weight != 1],
        "marks": [(members(C, [o]), o.mark) for o in problem.options if o.mark],
        "rule": "table" if isinstance(rule, Table) else "function" if isinstance(rule, Function) else rule.name,
        "each": problem.space.each != TRUE and tex.formula(names, problem.space.each, "x"),
        "where": problem.space.where != TRUE and tex.formula(names, problem.space.where),
    }


def _upper_bounds(checked: Checked) -> list[dict[str, Any]]:
    problem, found = checked.problem, []
    bounds = checked.tendency if checked.claim == "tendency" else checked.degree
    for position, (kind, finding) in enumerate(explain.tight(checked)):
        if finding.point is None or finding.count is None:
            continue
        coded = problem.space.kind == "distribution"
        entry = {"kind": kind, "finding": finding, "failure": ""}
        entry["point"] = _parameter(problem, expand(finding.point)) if coded else tex.point(finding.point)
        entry["table"] = orbit_table.build(problem, finding.point, finding.count)
        if position == 0 and bounds.upper < checked.n:
            X = (refutation.listed_sides(problem, finding.point) or (None,))[0]
            entry["failure"] = refutation.failure(checked, finding, finding.count, X)
        found.append(entry)
    return found


def render(checked: Checked) -> str:
    problem, names = checked.problem, Names(checked.problem.outcomes)
    if len(problem.options) > _MOST_OPTIONS:
        raise InputError(
            f"LaTeX export is limited to {_MOST_OPTIONS} named options or runs. Use blocks, or export to HTML."
        )
    lower, shown = explain.lower_degree(checked), argument(checked)
    images = []
    if lower and lower[0].endswith("packings") and shown and shown.family and len(shown.X) <= _MOST_ROWS:
        images = [[point, *(phi.action(problem.d)(point) for phi in shown.family)] for point in shown.X]
    filters: dict[str, Any] = {
        "text": tex.text,
        "name": tex.name,
        "number": tex.number,
        "listing": tex.listing,
        "point": tex.point,
        "permutation": partial(tex.permutation, names),
        "parameter": partial(_parameter, problem),
        "cell": lambda cell: tex.listing(itertools.chain(*(_stretch(names, r.start, r.stop) for r in cell.ranges))),
        "expand": expand,
    }
    return fill(
        "proposition.tex.j2",
        filters,
        assumptions=assumptions(problem),
        checked=checked,
        problem=problem,
        setting=_setting(problem),
        inf=math.inf,
        lower=lower,
        tendency=explain.lower_tendency(checked),
        uppers=_upper_bounds(checked),
        shown=shown,
        images=images if images and len(images[0]) * problem.d <= 24 else [],
    )
