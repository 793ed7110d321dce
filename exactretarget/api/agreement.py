"""Whether a valid certificate is about the problem, and the function, that the user has in hand."""

from collections.abc import Callable, Sequence
from typing import Any

from ..errors import InvalidCertificate
from ..formats.problems import Source
from ..kernel.decode import problem as decode
from ..kernel.evidence.comparison import reads_only_the_best
from ..kernel.limits import TooLarge
from ..kernel.options import Option
from ..kernel.problem import Problem
from ..kernel.rules import Function


def _options(source: Source, expected: Problem, found: Problem, used: bool) -> Sequence[Option]:
    """An MDP's are derived only for the sake of their weights and marks, which are 1 and 0 where there is no list."""
    weighted = source.names_options and not reads_only_the_best(expected)
    if found.mdp is None or (found.unlisted and not (weighted and used)) or found.mdp != expected.mdp:
        return expected.options
    from ..formats.mdp.options import with_options

    try:
        return decode.options(with_options(source, expected).document["options"], expected.d)
    except TooLarge as limit:
        raise InvalidCertificate(f"the certificate is not shown to be about this problem's options: {limit}") from None


def require_same_problem(found: Problem, source: Source, used: bool) -> None:
    """Titles and a function's name may differ. `used` says whether any evidence rests on the options."""
    expected = source.problem()
    functions = isinstance(found.rule, Function) and isinstance(expected.rule, Function)
    listing = tuple if functions else frozenset  # only a function can see the order
    parts = {
        "outcomes differ": found.outcomes == expected.outcomes,
        "sizes differ": found.sizes == expected.sizes,
        "parameters differ": (found.space.free, dict(found.fixed)) == (expected.space.free, dict(expected.fixed)),
        "rule differs": functions or found.rule == expected.rule,
        "MDP differs": found.mdp == expected.mdp,
        "options differ": listing(found.options) == listing(_options(source, expected, found, used)),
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
