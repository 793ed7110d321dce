"""One family of permutations for all real θ: guess, then prove it or learn a counterexample."""

import itertools
import math
from collections.abc import Iterator

from ...kernel import orbits
from ...kernel.evidence import family as goals
from ...kernel.evidence.family import Family, Goal
from ...kernel.group import Permutation, Point
from ...kernel.limits import TooLarge
from ...kernel.problem import Problem
from ...kernel.proof import Done, Proof
from ...kernel.reach import Leaves
from ...kernel.region import whole_space
from ...kernel.space import expand
from ...kernel.tree import Tree
from ...notation import encoding
from ..arith.prover import Obligation, Prover
from ..ledger import Ledger
from ..orbits import costs
from ..orbits.packing import offer_count
from ..symmetry.groups import from_element

_STEPS_FOR_A_GUESS = 5_000
_ALL_ELEMENTS_UP_TO = 6


class Fails(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


class _AtTwoPoints(Obligation):
    def __init__(self, goal: Goal) -> None:
        self.goal = goal

    def done(self, leaves: Leaves) -> Done | None:
        return Done() if self.goal.met(leaves) else None

    def visit(self, point: Point, leaves: Leaves) -> None:
        if not self.goal.met(leaves):
            raise Fails(point)

    def wavering(self, leaves: Leaves) -> int:
        """θ before its image: knowing that A wins at θ usually decides the image too."""
        ends = [leaves[end] for end in ("A", "B", "tie", "outside")]
        unsure = 0
        for first, second in itertools.combinations(ends, 2):
            unsure |= first & second
        return unsure & -unsure


def prove_goal(problem: Problem, tree: Tree, goal: Goal, *max_steps: int) -> Proof:
    """Or raise a Fails."""
    prover = Prover(goal.reach(tree, problem.d), problem.d, *max_steps)
    return prover.prove(whole_space(problem.space), _AtTwoPoints(goal))


def never_wins(ledger: Ledger) -> None:
    """When no probe has found A winning: prove that it never does, or find where it does."""
    problem = ledger.problem
    if ledger.tendency.upper < math.inf:
        return
    try:
        proof = prove_goal(problem, problem.tree(ledger.cases), Goal("", Permutation(), goals.retargeted))
    except Fails as found:
        ledger.samples.append(encoding.compress(found.point))
        if costs.of_orbit(problem, ledger.samples[-1], ledger.words) < 5_000_000:
            offer_count(ledger, found.point)
    else:
        ledger.offer(Family(math.inf, ledger.words.family([Permutation()]), ledger.cases, (proof,)))


def winning_points(ledger: Ledger) -> list[Point]:
    """Some points where A wins, which rule most guesses out at once."""
    problem, found = ledger.problem, list[Point]()
    for runs in ledger.samples:
        if len(found) < 200 and problem.d <= 7:
            found += sorted(orbits.sides(problem, expand(runs))[0])[:40]
    return found


def guesses(ledger: Ledger) -> Iterator[Permutation]:
    group = ledger.problem.group
    yield from itertools.chain(*sorted(ledger.hints, key=len, reverse=True), ledger.words.swaps)
    if group.d <= _ALL_ELEMENTS_UP_TO:
        yield from sorted(map(from_element, group.elements()), key=len)


class Guesser:
    def __init__(self, ledger: Ledger) -> None:
        self.problem = ledger.problem
        self.tree = self.problem.tree(ledger.cases)
        self.points = winning_points(ledger)
        self.proofs: dict[tuple[object, frozenset[tuple[int, int]]], Proof | None] = {}

    def _leaf(self, point: Point) -> str:
        return self.problem.verdict(point) if point in self.problem.space else "outside"

    def plausible(self, goal: Goal) -> bool:
        images = map(self._leaf, map(goal.phi.action(self.problem.d), reversed(self.points)))
        return all(v == "B" if goal.met is goals.retargeted else v != "A" for v in images)

    def proof(self, goal: Goal) -> Proof | None:
        key = goal.met, frozenset(goal.phi.items())
        if key not in self.proofs:
            self.proofs[key] = None
            try:
                self.proofs[key] = prove_goal(self.problem, self.tree, goal, _STEPS_FOR_A_GUESS)
            except Fails as found:
                self.points.append(found.point)
            except TooLarge:
                pass
        return self.proofs[key]

    def joins(self, family: list[Permutation], phi: Permutation) -> bool:
        new = [
            Goal("", phi, goals.retargeted),
            *(Goal("", psi.then(phi.inverse()), goals.disjoint) for psi in family),
        ]
        return all(map(self.plausible, new)) and all(map(self.proof, new))


def one_family(ledger: Ledger) -> None:
    if ledger.degree.lower >= ledger.wanted_degree:
        return
    guesser, family = Guesser(ledger), list[Permutation]()
    for phi in guesses(ledger):
        if phi not in family and guesser.joins(family, phi):
            family.append(phi)
            if len(family) >= ledger.wanted_degree:
                break
    ledger.remember(family)
    if len(family) > ledger.degree.lower:
        proofs = tuple(guesser.proof(goal) or () for goal in goals.family_goals(family))
        ledger.offer(Family(len(family), ledger.words.family(family), ledger.cases, proofs))
