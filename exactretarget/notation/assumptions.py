"""What a result about a user's function rests on, in words."""

from ..kernel.problem import Problem
from ..kernel.rules import Function
from ..kernel.tree import Cases

INEXACT = "floats that the function computed are taken at their exact values"


def assumptions(problem: Problem) -> list[str]:
    rule = problem.rule
    if not isinstance(rule, Function) or rule.seen is None:
        return []
    seen = "the traced decision tree" if isinstance(rule.seen, Cases) else "the table of verdicts"
    return [f"the function {rule.function} agrees with {seen}", *[INEXACT] * rule.inexact]
