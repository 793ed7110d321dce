"""What a result about a user's function rests on, in words."""

from ..kernel.problem import Problem
from ..kernel.rules import Function
from ..kernel.tree import Cases

INEXACT = "floats that the function computed are taken at their exact values"


def run_only_at(problem: Problem) -> int | None:
    """The number of points at which a function was run, if those are not all of the space."""
    seen = problem.rule.seen if isinstance(problem.rule, Function) else None
    return len(seen) if isinstance(seen, dict) and not problem.space.finite else None


def assumptions(problem: Problem) -> list[str]:
    rule = problem.rule
    if not isinstance(rule, Function) or rule.seen is None:
        return []
    seen = "the traced decision tree" if isinstance(rule.seen, Cases) else "the table of verdicts"
    if run_only_at(problem) is not None:
        seen = "the verdicts listed for the single orbits on which it was run"
    return [f"the function {rule.function} agrees with {seen}", *[INEXACT] * rule.inexact]
