"""A result about a traced function, in the shape that the Lean theory takes: no maxima, and a proof for every goal."""

from dataclasses import replace

from ..kernel.answers import require_equal
from ..kernel.check import Checked, establish
from ..kernel.evidence.family import Family, family_goals
from ..kernel.limits import TooLarge, metered
from ..kernel.problem import Problem
from ..kernel.rules import Function
from ..kernel.tree import Cases
from ..notation import trees
from ..search.arith.unfolding import unfolded
from ..search.regions.family import prove_goal
from ..search.turns import finished

_MOST_PATHS = 2_000
_ALLOWANCE = 50_000_000


def _spelled_out(problem: Problem, family: Family) -> Family:
    proofs = (finished(prove_goal(problem, problem.tree(None), goal)) for goal in family_goals(family.permutations))
    return replace(family, tree=None, proofs=tuple(proofs), labels=None)


def spelled_out(checked: Checked) -> Checked:
    """The kernel confirms the new tree and proofs. What is too large stays as it is, for the export to refuse."""
    problem, rule = checked.problem, checked.problem.rule
    if (
        not isinstance(rule, Function)
        or not isinstance(rule.seen, Cases)
        or problem.space.free
        or problem.space.generic
    ):
        return checked
    kinds = {node.kind for node in trees.nodes(rule.seen)}
    if kinds - {"max"}:
        return checked
    try:
        with metered(_ALLOWANCE):
            if kinds:
                cases = unfolded(problem, _MOST_PATHS)
                require_equal(cases, problem.no_answers, problem.winner_on_unknowns)
                problem = replace(problem, rule=replace(rule, seen=cases))
            pieces = list(zip(checked.evidence, checked.facts, strict=True))
            for k, (evidence, _) in enumerate(pieces):
                if isinstance(evidence, Family) and (kinds or evidence.labels):
                    family = _spelled_out(problem, evidence)
                    pieces[k] = family, establish(problem, family)
    except TooLarge:
        return checked
    return replace(checked, problem=problem, evidence=tuple(e for e, _ in pieces), facts=tuple(f for _, f in pieces))
