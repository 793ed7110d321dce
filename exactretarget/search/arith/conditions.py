"""A rule as a tree for a person to read: maxima stay whole, where a tree for proofs would split them."""

from collections.abc import Callable
from typing import Any

from ...kernel.answers import Answers, Unanswered
from ...kernel.group import Point
from ...kernel.limits import metered, within
from ...kernel.linear import Comparison, asking
from ...kernel.numbers import ratio
from ...kernel.parameters import samples, signs_of
from ...kernel.problem import MAX_TREE_OUTCOMES, Problem
from ...kernel.signs import EQ, GT, LT
from ...kernel.term import Node, candidates, maximum, variable
from ...kernel.tree import Cases, Question
from ...supply.cases import unfold
from ...trace.caller import Caller
from ..functions.tracing import trace

_ALLOWANCE = 10_000_000


def deciding(problem: Problem, function: Callable[..., Any] | None) -> Callable[[Point], str]:
    return Caller(problem, function).verdict if function else problem.verdict


def _against_the_rest(comparison: Comparison) -> Comparison:
    """x < max(x, y, z) is x < max(y, z), and x = max(x, y, z) is x ≥ max(y, z)."""
    value = comparison.form.value
    for v, factor in comparison.form.terms:
        if isinstance(v, Node) and v.kind == "max":
            part = variable(v) - value * ratio(1, factor)
            if (inner := set(candidates(part))) < set(v.arguments):
                below, level = (comparison.signs & s for s in (GT if factor > 0 else LT, EQ))
                signs = LT * bool(below) | (EQ | GT) * bool(level)
                return asking(part - maximum(x for x in v.arguments if x not in inner), signs)
    return comparison


def readable_tree(problem: Problem, function: Callable[..., Any] | None) -> Cases:
    if function:
        return trace(Caller(problem, function))
    within(max(problem.d, len(problem.listed)), MAX_TREE_OUTCOMES, "the number of outcomes or options for a condition")

    def step(answers: Answers) -> Comparison | str:
        try:
            return problem.winner_on_unknowns(answers)
        except Unanswered as stuck:
            return asking(stuck.value, stuck.signs)

    with metered(_ALLOWANCE):
        known = problem.no_answers
        for i, parameter in enumerate(problem.space.free, problem.d):
            known = known.given(asking(variable(i), signs_of(samples(parameter.range))), True) or known
        cases = unfold(known, step)
    return Cases(tuple(Question(_against_the_rest(asked), yes, no) for asked, yes, no in cases.questions), cases.root)
