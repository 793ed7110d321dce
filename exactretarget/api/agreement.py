"""Whether a valid certificate is about the problem, and the function, that the user has in hand."""

from collections.abc import Callable
from typing import Any

from ..errors import InvalidCertificate
from ..kernel.problem import Function, Problem
from ..kernel.tree import Tree


def require_same_problem(found: Problem, expected: Problem) -> None:
    """Titles and a function's name may differ."""
    functions = isinstance(found.rule, Function) and isinstance(expected.rule, Function)
    parts = {
        "outcomes differ": found.outcomes == expected.outcomes,
        "rule differs": functions or found.rule == expected.rule,
        "options differ": found.options == expected.options,
        "group differs": found.group == expected.group,
        "space differs": found.space == expected.space,
    }
    for difference, same in parts.items():
        if not same:
            raise InvalidCertificate(f"the certificate is about another problem: its {difference}")


def require_same_function(problem: Problem, function: Callable[..., Any]) -> list[str]:
    """Returns the assumptions that remain once the function has been run again."""
    from ..search.functions import Caller
    from ..search.tracing import disagreement

    if not isinstance(problem.rule, Function):
        raise InvalidCertificate("the certificate is about a built-in rule, not about a function")
    caller, seen = Caller(problem, function), problem.rule.seen
    if isinstance(seen, Tree):
        point = disagreement(caller, seen)
    else:
        point = next((p for p, verdict in (seen or {}).items() if caller.verdict(p) != verdict), None)
    if point is not None:
        raise InvalidCertificate(
            f"the function has changed: at {caller.theta(point)} the certificate's winner is "
            f"{problem.verdict(point)}, and the function's is {caller.verdict(point)}"
        )
    return [Function.INEXACT] if caller.inexact else []
