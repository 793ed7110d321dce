"""Whether a valid certificate is about the problem, and the function, that the user has in hand."""

from collections.abc import Callable, Sequence
from typing import Any

from ..errors import InvalidCertificate
from ..formats.problems import Source
from ..kernel.decode import problem as decode
from ..kernel.options import Option
from ..kernel.problem import Problem
from ..kernel.rules import Function


def _options(source: Source, expected: Problem, found: Problem) -> Sequence[Option]:
    """An MDP's are derived only if the certificate lists them, for the sake of their weights and marks."""
    if found.mdp is None or found.unlisted or found.mdp != expected.mdp:
        return expected.options
    from ..formats.mdp.options import with_options

    return decode.options(with_options(source, expected).document["options"], expected.d)


def require_same_problem(found: Problem, source: Source) -> None:
    """Titles and a function's name may differ."""
    expected = source.problem()
    functions = isinstance(found.rule, Function) and isinstance(expected.rule, Function)
    listing = tuple if functions else frozenset  # only a function can see the order
    parts = {
        "outcomes differ": found.outcomes == expected.outcomes,
        "parameters differ": (found.space.free, dict(found.fixed)) == (expected.space.free, dict(expected.fixed)),
        "rule differs": functions or found.rule == expected.rule,
        "MDP differs": found.mdp == expected.mdp,
        "options differ": listing(found.options) == listing(_options(source, expected, found)),
        "group differs": found.group == expected.group,
        "space differs": found.space == expected.space,
    }
    for difference, same in parts.items():
        if not same:
            raise InvalidCertificate(f"the certificate is about another problem: its {difference}")


def require_same_function(problem: Problem, function: Callable[..., Any]) -> list[str]:
    """Returns the assumptions that remain once the function has been run again."""
    from ..search.functions.observation import compare

    if not isinstance(problem.rule, Function):
        raise InvalidCertificate("the certificate is about a built-in rule, not about a function")
    change = None if problem.rule.seen is None else compare(problem, function)
    if change:
        raise InvalidCertificate(f"the function has changed: {change}")
    return []
