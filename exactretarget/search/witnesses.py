"""A user's own permutations: evidence with exactly that family, or a point at which they fail."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..errors import InputError
from ..kernel.evidence.cover import Cover, Orbits
from ..kernel.evidence.family import Family, family_goals, unlike
from ..kernel.group import Permutation
from ..kernel.limits import TooLarge, metered
from ..kernel.rules import ByUtility, Function, Table
from ..notation.names import Names
from ..notation.witnesses import Trial, shows
from .deadline import OutOfTime, run_for
from .failures import Examiner, Failed
from .ledger import ALLOWANCE, Ledger
from .symmetry import lemmas
from .symmetry.domination import offer_family

_FIRST_PROBES, _PLANNED_PROBES, _LAST_PROBES = 300_000, 20_000_000, 5_000_000


def require_in_group(ledger: Ledger) -> None:
    for phi in ledger.trial.family if ledger.trial else ():
        if phi not in ledger.words:
            written = Names.of(ledger.problem).permutation(phi)
            raise InputError(f"witnesses: {written} is not in the group. Remove it, or add it to group.generators.")


def is_open(ledger: Ledger) -> bool:
    if ledger.trial is None or ledger.trial.failure or ledger.degree.lower == math.inf:
        return False
    return not any(shows(evidence, ledger.trial.family) for evidence, _ in ledger.accepted)


def _by_domination(ledger: Ledger, examiner: Examiner) -> None:
    problem, family, mdp = ledger.problem, examiner.family, ledger.problem.mdp
    if not problem.unlisted:
        if offer_family(ledger, family):
            return
        lemmas.never_wins(ledger)
    if mdp and (mdp.criterion == "average" or (mdp.criterion == "discounted" and mdp.compare != "destination")):
        from .mdp.swaps import Swaps

        swaps = Swaps(ledger, mdp)
        if not (swaps.offer(family, len(family)) or swaps.offer([Permutation()], math.inf)):
            examiner.order.sort(key=lambda i: swaps.pool.witnesses_for([family[i]], swaps.rivals) is not None)


def _by_probes(examiner: Examiner, effort: int) -> None:
    with metered(effort), suppress(TooLarge):
        examiner.probe()


def _on_every_orbit(ledger: Ledger, examiner: Examiner) -> None:
    with metered(ALLOWANCE // 2):
        examiner.every_orbit()
    ledger.attempt(Cover(len(examiner.family), (ledger.words.family(examiner.family),), Orbits()))


def _on_the_tree(ledger: Ledger, examiner: Examiner) -> None:
    from .arith.unfolding import supplied_tree
    from .regions.family import Fails, prove_goal
    from .symmetry.labels import labels
    from .turns import finished

    problem, family = ledger.problem, examiner.family
    supplied = supplied_tree(problem)
    tree, alike = problem.tree(supplied), labels(problem, supplied)
    proofs, obstacle = [], None
    for goal in unlike(family_goals(family), alike):
        try:
            proofs.append(finished(prove_goal(problem, tree, goal)))
        except Fails as found:
            examiner.examine(found.point)
            examiner.examine(goal.phi.action(problem.width)(found.point))
            obstacle = TooLarge(f"{goal.name} could not be settled at a point")
        except TooLarge as limit:  # a later goal may still fail
            obstacle = limit
    if obstacle:
        raise obstacle
    ledger.offer(Family(len(family), ledger.words.family(family), supplied, tuple(proofs), alike))


def _methods(ledger: Ledger, examiner: Examiner) -> Iterator[Callable[[], None]]:
    problem, rule, space = ledger.problem, ledger.problem.rule, ledger.problem.space
    if isinstance(rule, ByUtility):
        yield partial(_by_domination, ledger, examiner)
    if problem.unlisted or space.unwritten:
        yield partial(_by_probes, examiner, _PLANNED_PROBES)
        return
    yield partial(_by_probes, examiner, _FIRST_PROBES)
    if space.finite:
        yield partial(_on_every_orbit, ledger, examiner)
    only_points = isinstance(rule, Table) or (isinstance(rule, Function) and isinstance(rule.seen, dict))
    if not only_points and space.kind != "distribution":
        yield partial(_on_the_tree, ledger, examiner)
    yield partial(_by_probes, examiner, _LAST_PROBES)


def try_witnesses(ledger: Ledger, seconds: float) -> None:
    """Raises Settled if they answer the question too."""
    if (trial := ledger.trial) is None or not is_open(ledger):
        return
    ledger.begin("trying the given witnesses")
    examiner, obstacles = Examiner(ledger.problem, trial.family, ledger.words), list[str]()

    def work() -> None:
        for method in _methods(ledger, examiner):
            try:
                method()
            except TooLarge as limit:
                obstacles.append(str(limit))
            if not is_open(ledger):
                return

    try:
        run_for(seconds, work)
    except Failed as failed:
        ledger.trial = Trial(trial.family, failed.failure)
        return
    except OutOfTime:
        obstacles.append("their share of the time limit ran out")
    if ledger.problem.unlisted or ledger.problem.space.unwritten:
        obstacles.append("with the policies not listed, only domination can show that they hold")
    ledger.trial = replace(trial, obstacles=tuple(dict.fromkeys(obstacles)))
