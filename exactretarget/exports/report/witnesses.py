"""What became of the permutations that the user proposed, in words."""

import math

from ...kernel.check import Checked
from ...kernel.limits import Refused, metered
from ...kernel.problem import Problem
from ...notation import ranges
from ...notation.names import Names
from ...notation.witnesses import Failure, Trial, shows
from .orbit_table import readable
from .refutation import PATIENCE


def _counts(problem: Problem, failure: Failure) -> bool:
    """For almost every θ, a failure counts only if it is one at all points nearby too."""
    if not problem.space.generic:
        return True
    theta, values = failure.points[0][: problem.d], failure.points[0][problem.d :]
    if problem.unlisted or problem.space.unwritten or (failure.item == 3 and len(set(theta)) < problem.d):
        return False
    try:
        with metered(PATIENCE):
            problem.at(values).require_steady(theta)
    except Refused:
        return False
    return True


def hold(checked: Checked, trial: Trial) -> bool | None:
    if trial.failure and _counts(checked.problem, trial.failure):
        return False
    return checked.degree.lower == math.inf or any(shows(found, trial.family) for found in checked.evidence) or None


def _failure(problem: Problem, trial: Trial, failure: Failure) -> list[str]:
    family, first = [trial.family[k - 1] for k in failure.numbers], failure.points[0]
    named = [f"φ{k} = {Names.of(problem).permutation(phi)}" for k, phi in zip(failure.numbers, family, strict=True)]
    theta, image = readable(problem, first), readable(problem, family[0].action(problem.width)(first))
    opening = f"They fail item {failure.item} of Definition 3.5{ranges.at(problem, first[problem.d :])}."
    if failure.item < 3:
        end = "where B does not win" if failure.item == 1 else "which is outside Θ"
        return [opening, f"A wins at θ = {theta}, but {named[0]} sends it to {image}, {end}."]
    if first == failure.points[1]:
        return [opening, f"A wins at θ = {theta}, and {named[0]} and {named[1]} both send it to {image}."]
    return [
        opening,
        f"A wins at θ = {theta} and at θ′ = {readable(problem, failure.points[1])}.",
        f"{named[0]} sends θ to {image}, and {named[1]} sends θ′ there too.",
    ]


def sentences(checked: Checked, trial: Trial) -> list[str]:
    if trial.failure and hold(checked, trial) is not True:
        doubt = "That θ may lie on a tie, so this does not show that they fail for almost every θ."
        return _failure(checked.problem, trial, trial.failure) + [doubt] * (hold(checked, trial) is None)
    if checked.degree.lower == math.inf:
        return [f"They hold vacuously, because A {'almost ' * checked.problem.space.generic}never wins."]
    if hold(checked, trial):
        every = f" {ranges.scope(checked.problem)}".rstrip()
        return [f"They hold: they meet items 1 to 3 of Definition 3.5 on every orbit{every}, as the certificate shows."]
    return [f"They were neither shown to hold nor to fail{': ' * bool(trial.obstacles)}{'; '.join(trial.obstacles)}."]
