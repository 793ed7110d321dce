"""One family of permutations for all real θ: guess, then prove it or learn a counterexample."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

from ..kernel import orbits, splits
from ..kernel.evidence import family as goals
from ..kernel.evidence.family import Goal
from ..kernel.group import Permutation, Point
from ..kernel.limits import TooLarge
from ..kernel.problem import Problem
from ..kernel.space import expand
from ..kernel.splits import Leaves
from ..kernel.tree import Tree
from ..notation import encoding
from ..notation.encoding import Json
from . import probes
from .groups import from_element
from .ledger import Ledger
from .prover import Aim, Prover

_STEPS_FOR_A_GUESS = 5_000
_ALL_ELEMENTS_UP_TO = 6


class Counterexample(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


class _PairAim(Aim):
    def __init__(self, goal: Goal) -> None:
        self.goal = goal

    def done(self, leaves: Leaves) -> list[Any] | None:
        return ["done", None] if self.goal.met(leaves) else None

    def visit(self, point: Point, leaves: Leaves) -> None:
        if not self.goal.met(leaves):
            raise Counterexample(point)

    def wavering(self, leaves: Leaves) -> int:
        """θ before its image: knowing that A wins at θ usually decides the image too."""
        ends = [leaves[end] for end in ("A", "B", "tie", "outside")]
        unsure = 0
        for first, second in itertools.combinations(ends, 2):
            unsure |= first & second
        return unsure & -unsure


def prove_goal(problem: Problem, tree: Tree, goal: Goal, *max_steps: int) -> Json:
    """Or raise a Counterexample."""
    prover = Prover(goals.pair(tree, goal.phi, problem.d), problem.d, *max_steps)
    return prover.prove(splits.whole_space(problem.space), _PairAim(goal))


def never_wins(ledger: Ledger) -> None:
    """When no probe has found A winning: prove that it never does, or find where it does."""
    problem = ledger.problem
    if ledger.tendency.upper < math.inf:
        return
    try:
        proof = prove_goal(problem, problem.guarded(problem.rule_tree), goals.NEVER_WINS)
    except Counterexample as found:
        ledger.samples.append(encoding.compress(found.point))
        if probes.work(ledger, ledger.samples[-1]) < 5_000_000:
            ledger.offer({"kind": "count", "point": encoding.point(found.point)})
    else:
        ledger.offer({"kind": "never-wins", "proof": proof})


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
        self.tree = self.problem.guarded(self.problem.rule_tree)
        self.points = winning_points(ledger)
        self.proofs: dict[tuple[object, frozenset[tuple[int, int]]], Json | None] = {}

    def plausible(self, goal: Goal) -> bool:
        images = map(self.tree.verdict, map(goal.phi.action(self.problem.d), reversed(self.points)))
        return all(v == "B" if goal.met is goals.retargeted else v != "A" for v in images)

    def proof(self, goal: Goal) -> Json | None:
        key = goal.met, frozenset(goal.phi.items())
        if key not in self.proofs:
            self.proofs[key] = None
            try:
                self.proofs[key] = prove_goal(self.problem, self.tree, goal, _STEPS_FOR_A_GUESS)
            except Counterexample as found:
                self.points.append(found.point)
            except TooLarge:
                pass
        return self.proofs[key]

    def joins(self, family: list[Permutation], phi: Permutation) -> bool:
        new = [
            Goal("", phi, goals.retargeted),
            *(Goal("", psi.then(phi.inverse()), goals.apart) for psi in family),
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
        proofs = list(map(guesser.proof, goals.family_goals(family)))
        ledger.offer({"kind": "family", "permutations": ledger.words.family(family), "proofs": proofs})
