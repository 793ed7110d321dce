"""An MDP's options are listed at once if they are few or must be named, and otherwise only as a last resort."""

from contextlib import suppress

from ...formats.mdp.options import with_options
from ...formats.problems import Source
from ...kernel.decode import problem as decode
from ...kernel.evidence.comparison import reads_only_the_best
from ...kernel.limits import TooLarge, metered
from ...kernel.policies import MAX_POLICIES
from ...kernel.problem import Problem
from ...kernel.rules import ByUtility

FEW = 500


def listed(source: Source, problem: Problem, most: int = MAX_POLICIES) -> tuple[Source, Problem]:
    """Or raise TooLarge."""
    source = with_options(source, problem, most)
    with metered():
        return source, decode.problem(source.document)


def needs_list(source: Source, problem: Problem) -> bool:
    """Whether the rule reads options by name."""
    return not isinstance(problem.rule, ByUtility) or (source.names_options and not reads_only_the_best(problem))


def listed_if_few(source: Source, problem: Problem) -> tuple[Source, Problem]:
    if needs_list(source, problem):
        return listed(source, problem)
    with suppress(TooLarge):
        return listed(source, problem, MAX_POLICIES if source.names_options else FEW)
    return source, problem
