"""Definition 3.3: is Θ closed under G, and does one permutation serve every orbit?"""

import itertools
from collections.abc import Callable, Iterable

from ...kernel.evidence import family as goals
from ...kernel.evidence.counterexample import Counterexample
from ...kernel.evidence.family import Closure, Family
from ...kernel.group import Permutation, Point
from ...kernel.limits import TooLarge
from ...kernel.proof import Proof
from ..ledger import Ledger
from ..orbits.finite import offer_packings
from ..symmetry.groups import from_element
from ..turns import finished
from .family import Fails, guesses, prove_goal, winning_points


def closure(ledger: Ledger) -> None:
    problem, space = ledger.problem, ledger.problem.space
    if ledger.verdict() != "undecided" or space.evidently_closed():
        return
    proofs: list[Proof] = []
    for goal in goals.closure_goals(problem):
        try:
            if not space.finite:
                proofs.append(finished(prove_goal(problem, goals.space_tree(problem), goal)))
                continue
            act = goal.phi.action(problem.d)
            for point in (p for known in space.representatives() for p in space.orbit(known)):
                if act(point) not in space:
                    raise Fails(point)
        except Fails as found:
            ledger.offer(Counterexample((found.point,), ledger.words.element(goal.phi)))
            return
    ledger.offer(Closure(tuple(proofs)))


def _refine(ledger: Ledger, points: list[Point], prove: Callable[[Permutation], None]) -> None:
    """Try each permutation that retargets every point so far. Each failure adds a point."""
    problem, used = ledger.problem, dict[Point, None]()

    def everything() -> Iterable[Permutation]:
        yield from map(from_element, problem.group.elements())

    for phi in itertools.chain(guesses(ledger), everything()):
        act = phi.action(problem.width)
        failing = (p for p in itertools.chain(used, points) if problem.leaf(act(p)) != "B")
        try:
            if (point := next(failing, None)) is None:
                prove(phi)
                return
        except Fails as found:
            point = found.point
        used[point] = None
    ledger.offer(Counterexample(tuple(used)))


def one_permutation(ledger: Ledger) -> None:
    problem = ledger.problem
    if ledger.verdict() != "undecided" or any(fact.one_family for fact in ledger.facts):
        return
    if problem.space.finite:
        points = [p for p in problem.space.members() if problem.verdict(p) == "A"]
        _refine(ledger, points, lambda phi: offer_packings(ledger, [((), [phi])]))
        return

    def prove(phi: Permutation) -> None:
        if problem.space.kind == "distribution" or not ledger.unfold():
            raise TooLarge("the probes leave a permutation standing, and the rule has no tree to prove it on")
        proof = finished(prove_goal(problem, problem.tree(ledger.cases), next(goals.family_goals([phi]))))
        ledger.offer(Family(1, ledger.words.family([phi]), ledger.cases, (proof,)))

    _refine(ledger, winning_points(ledger), prove)
