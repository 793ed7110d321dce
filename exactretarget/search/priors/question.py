"""What `chance` or `power` is asked, as the problem that its certificate holds."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...errors import InputError, place, unknown
from ...formats.mdp.keys import require_comparable
from ...formats.problems import Source
from ...kernel.priors import decode
from ...kernel.priors.check import span
from ...kernel.priors.marginals import Prior
from ...kernel.problem import Problem
from ...kernel.rules import Score
from ...kernel.score import UTILITY, Expression
from ...notation import encoding
from ...notation.names import composed
from ..certify import require_rule
from .support import require_inside

_BEST = Expression("greatest", (UTILITY,), "X")


@dataclass(frozen=True)
class Question:
    source: Source
    states: Sequence[int] | None  # for POWER

    @cached_property
    def problem(self) -> Problem:
        return self.source.problem()

    @cached_property
    def prior(self) -> Prior:
        return decode.prior(self.source.prior, self.problem.d)


def _require_prior(source: Source) -> Problem:
    if source.prior is None:
        raise InputError("prior: there is none. Add [prior] with each = { uniform = [0, 1] }.")
    problem = source.problem()
    names = [parameter.name for parameter in problem.space.free]
    mend = f"with --set parameters.{names[-1] if names else ''}=VALUE."
    if problem.sizes:
        raise InputError(f"outcomes: a size is free, and a prior needs one size. Give each size a value, {mend}")
    if len(names) > 1:
        raise InputError(
            f"parameters: {' and '.join(names)} are free, and only one may be. Give the others values, {mend}"
        )
    if names and len(span(problem.space.free[0].range)) != 2:
        raise InputError(
            f'parameters.{names[0]}: its range needs two ends, as in "0 < {names[0]} < 1". Or give it a value, {mend}'
        )
    require_inside(problem, decode.prior(source.prior, problem.d))
    return problem


def about_chance(source: Source) -> Question:
    require_rule(source)
    if (mdp := _require_prior(source).mdp) and mdp.discounts and mdp.compare == "destination":
        raise InputError('mdp.compare: destinations take no free discount. Give it a value, or use "first-action".')
    return Question(source, None)


def about_power(source: Source, wanted: Sequence[str] | None) -> Question:
    """Each state is a start, and the rule is the best utility, whatever else the file says."""
    if source.document["mdp"] is None:
        raise InputError("mdp: there is none, and POWER is about the states of one. Add [mdp].")
    problem = _require_prior(source)
    numbers = {name: s for s, name in enumerate(problem.mdp.states if problem.mdp else ())}
    with place("state"):
        for name in wanted or ():
            if composed(name) not in numbers:
                raise unknown("state", name, numbers)
    every = list(numbers.values())
    mdp = {**source.document["mdp"], "compare": "start", "start": 0, "A": every, "B": every, "optimal": []}
    require_comparable(mdp, [parameter.range for parameter in problem.space.free])
    document = {**source.document, "mdp": mdp, "rule": encoding.score(Score(_BEST, _BEST))}
    states = list(dict.fromkeys(numbers[composed(name)] for name in wanted)) if wanted else every
    return Question(dataclasses.replace(source, document=document, function=None), states)
