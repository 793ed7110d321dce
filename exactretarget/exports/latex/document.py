"""A proposition and its proof, ready to paste into an appendix."""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from ...errors import InputError
from ...kernel.arithmetic import AT_A_POINT
from ...kernel.check import Checked
from ...kernel.evidence.counterexample import Counterexample
from ...kernel.evidence.domination import Domination
from ...kernel.evidence.family import Closure
from ...kernel.linear import TRUE
from ...kernel.options import OTHER, A, B, C, Option
from ...kernel.problem import Problem
from ...kernel.rules import Bandit, Function, Score
from ...kernel.score import Entry
from ...kernel.tree import Cases
from ...notation import ranges
from ...notation.assumptions import assumptions, run_only_at
from ...notation.names import Names
from ..report import hyperplanes, orbit_table, statement, support
from ..report import mdp as mdp_words
from ..report.behaviour import behaviours
from ..templating import fill
from . import domination, folds, orbits, splits, tex

_MOST_OPTIONS = 200
_MOST_ROWS = 40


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


def _vectors(problem: Problem) -> list[tuple[str, str, str]]:
    """Each named option, with what its policy does."""
    names, named = Names.of(problem), [o for o in problem.options if o.name is not None]
    told = behaviours(problem.mdp, named) if problem.mdp else {}

    def words(option: Option) -> str:
        found = (told.get((option.vector, side)) for side in ("A", "B", "other"))
        return "; or ".join(dict.fromkeys(behaviour.words for behaviour in found if behaviour))

    return [(tex.name(o.name or ""), tex.vector(names, o.vector), words(o)) for o in named]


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
        "vectors": _vectors(problem),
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
        "tree": terms.tree(rule.seen) if isinstance(rule, Function) and isinstance(rule.seen, Cases) else None,
        "each": problem.space.each != TRUE and terms.condition(problem.space.each, "x"),
        "where": where != TRUE and terms.condition(where),
        "optimal": mdp_words.optimal_actions(problem),
        "nodes": terms.definitions,
    }


def _argued(problem: Problem, found: support.Support | None, terms: folds.Terms) -> dict[str, Any] | None:
    """The support, with its argument written out if that is short."""
    if found is None:
        return None
    fields = ("evidence", "fact", "method", "permutations", "subgroup", "alike", "bound")
    return {field: getattr(found, field) for field in fields} | {
        "written": splits.written(problem, found.evidence, terms),
        "tables": orbits.finite_space(problem, found.evidence),
    }


def _best_case(problem: Problem) -> dict[str, Any]:
    rule, ranks = problem.by_utility, {"A": 1, "B": -1}
    entries = [Entry(ranks.get(o.side, 0), o.side, o.weight * o.span, o.mark) for o in problem.options]
    parts = (*rule.first.parts(), *rule.second.parts()) if isinstance(rule, Score) else ()
    return {
        "ranked": any(part.operation == "utility" for part in parts),
        "scores": list(map(orbit_table.shown, rule.values(AT_A_POINT, entries, lambda _: 0))),
    }


def render(checked: Checked) -> str:
    problem, names = checked.problem, Names.of(checked.problem)
    if len(problem.options) > _MOST_OPTIONS:
        raise InputError(
            f"LaTeX export is limited to {_MOST_OPTIONS} named options or runs. Use blocks, or export to HTML."
        )
    lower, reasons = support.lower_degree(checked), None
    if lower and isinstance(lower.evidence, Domination):
        reasons = domination.reasons(problem, lower.evidence, lower.fact.distributions)
    terms = folds.Terms(names, letter="w", inline=True)
    degree, tendency = (_argued(problem, found, terms) for found in (lower, support.lower_tendency(checked)))
    closure = next((evidence for evidence in checked.evidence if isinstance(evidence, Closure)), None)
    tables = [found["tables"]["orbits"] for found in (degree, tendency) if found and found["tables"]]
    filters: dict[str, Any] = {
        "text": tex.text,
        "name": tex.name,
        "number": tex.number,
        "amount": partial(tex.amount, names),
        "size": lambda cell: tex.amount(names, problem.size([cell])),
        "listing": tex.listing,
        "point": tex.point,
        "permutation": partial(tex.permutation, names),
        "parameter": partial(orbits.parameter, problem),
        "cell": lambda cell: tex.listing(itertools.chain(*(_stretch(names, r.start, r.stop) for r in cell.ranges))),
        "vector": partial(tex.vector, names),
        "outcome": lambda i: tex.name(names.outcome(i)),
    }
    return fill(
        "latex/proposition.tex.j2",
        filters,
        assumptions=assumptions(problem),
        checked=checked,
        problem=problem,
        setting=_setting(problem),
        inf=math.inf,
        lower=degree,
        domination=reasons,
        best_case=lower and lower.method == "best-case" and _best_case(problem),
        counterexamples=[(x, orbits.stoppers(problem, x)) for x in checked.evidence if isinstance(x, Counterexample)],
        closure=closure and splits.written(problem, closure, terms),
        tendency=tendency,
        others=support.lower_bounds(checked)[bool(degree) + bool(tendency) :],
        hyperplanes=list(map(folds.Terms(names).condition, hyperplanes.left_out(checked))),
        uppers=orbits.upper_bounds(checked),
        tabled=[orbit["table"] for orbit in itertools.chain(*tables)],
        failing=orbits.at(problem, orbit.values) if (orbit := support.refuting(checked)) else "",
    )
