"""One family of permutations for all real θ: guess, then prove it or learn a counterexample."""

import itertools
import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from ...kernel import orbits
from ...kernel.evidence import family as goals
from ...kernel.evidence.family import Family, Goal, Rotation
from ...kernel.group import Permutation, Point, permutation
from ...kernel.limits import TooLarge
from ...kernel.numbers import ratio
from ...kernel.problem import Problem
from ...kernel.proof import Done, Proof
from ...kernel.reach import Leaves
from ...kernel.region import whole_space
from ...kernel.space import expand
from ...kernel.tree import Tree
from ...notation import encoding
from ..arith.obligation import NO_POINT, Obligation
from ..ledger import Ledger
from ..orbits import costs
from ..orbits.packing import offer_count
from ..symmetry.groups import from_element
from ..symmetry.labels import labels
from ..turns import Task

_STEPS_FOR_A_GUESS = 5_000
_SETBACKS = 2
_ALL_ELEMENTS_UP_TO = 6


class Fails(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


class _AtTwoPoints(Obligation):
    def __init__(self, goal: Goal) -> None:
        self.goal = goal

    def done(self, leaves: Leaves) -> Done | None:
        return Done() if self.goal.met(leaves) else None

    def visit(self, point: Point | None, leaves: Leaves) -> None:
        if point is None:
            raise TooLarge(NO_POINT)
        if not self.goal.met(leaves):
            raise Fails(point)

    def wavering(self, leaves: Leaves) -> int:
        """θ before its image: knowing that A wins at θ usually decides the image too."""
        ends = [leaves[end] for end in ("A", "B", "tie", "outside")]
        unsure = 0
        for first, second in itertools.combinations(ends, 2):
            unsure |= first & second
        return unsure & -unsure


def prove_goal(problem: Problem, tree: Tree, goal: Goal, *max_steps: int) -> Task[Proof]:
    """Or raise a Fails."""
    from ..arith.prover import Prover

    prover = Prover(goal.reach(tree, problem.d), problem.space, *max_steps)
    return prover.prove(whole_space(problem.space), _AtTwoPoints(goal))


def never_wins(ledger: Ledger) -> Task[None]:
    """When no probe has found A winning: prove that it never does, or find where it does."""
    problem = ledger.problem
    if ledger.tendency.upper < math.inf or not ledger.unfold():
        return
    try:
        proof = yield from prove_goal(problem, problem.tree(ledger.cases), Goal("", Permutation(), goals.retargeted))
    except Fails as found:
        instance, runs = ledger.at(found.point[problem.d :]), encoding.compress(found.point[: problem.d])
        instance.samples += [runs] * (not problem.space.generic)
        if costs.of_orbit(instance.problem, runs, ledger.words) < 1_000_000:
            offer_count(ledger, found.point)
    else:
        ledger.offer(Family(math.inf, ledger.words.family([Permutation()]), ledger.cases, (proof,)))


def winning_points(ledger: Ledger) -> list[Point]:
    """Some points where A wins, which rule most guesses out at once."""
    found: list[Point] = []
    for values, instance in ledger.instances.items() if ledger.problem.d <= 7 else ():
        for runs in instance.samples:
            if len(found) < 200:
                found += [p + values for p in sorted(orbits.sides(instance.problem, expand(runs))[0])[:40]]
    return found


def guesses(ledger: Ledger) -> Iterator[Permutation]:
    group = ledger.problem.group
    yield from itertools.chain(*sorted(ledger.hints, key=len, reverse=True), ledger.words.swaps)
    if group.d <= _ALL_ELEMENTS_UP_TO:
        yield from sorted(map(from_element, group.elements()), key=len)


class Guesser:
    def __init__(self, ledger: Ledger, points: list[Point] | None = None) -> None:
        self.ledger, self.problem = ledger, ledger.problem
        self.tree = self.problem.tree(ledger.cases)
        self.points = winning_points(ledger) if points is None else points
        self.proofs: dict[Hashable, tuple[Goal, Proof | None]] = {}
        self.setbacks = 0  # guesses that were neither proved nor refuted

    @cached_property
    def labels(self) -> tuple[int, ...]:
        return labels(self.problem, self.ledger.cases)

    def plausible(self, goal: Goal) -> bool:
        images = map(self.problem.leaf, map(goal.phi.action(self.problem.width), reversed(self.points)))
        with suppress(TooLarge):
            return all(v == "B" if goal.met is goals.retargeted else v != "A" for v in images)
        return True

    def _proof(self, goal: Goal) -> Task[Proof | None]:
        try:
            return (yield from prove_goal(self.problem, self.tree, goal, _STEPS_FOR_A_GUESS))
        except Fails as found:
            self.points += [found.point] * (not self.problem.space.generic)  # it may lie on a tie
        except TooLarge as limit:
            self.ledger.note(f"{self.ledger.stage}: {limit}")
            self.setbacks += 1
        return None

    def hold(self, wanted: Sequence[Goal]) -> Task[bool]:
        """Each, or a goal that is like it."""
        yield
        if not all(map(self.plausible, wanted)):
            return False
        for goal in wanted:
            if (kind := goal.up_to(self.labels)) not in self.proofs:
                self.proofs[kind] = goal, (yield from self._proof(goal))
            if self.proofs[kind][1] is None:
                return False
        return True

    def proofs_of(self, wanted: Iterable[Goal]) -> Task[tuple[Proof, ...]]:
        found = []
        for goal in wanted:
            like, proof = self.proofs.get(goal.up_to(self.labels), (None, None))
            same = proof and like and like.phi == goal.phi
            found.append(proof if proof and same else (yield from prove_goal(self.problem, self.tree, goal)))
        return tuple(found)


def offer_proved(ledger: Ledger, guesser: Guesser, candidates: Iterable[Permutation]) -> Task[None]:
    """The family of those candidates that can be proved to join it."""
    family: list[Permutation] = []
    for phi in candidates:
        apart = (Goal("", psi.then(phi.inverse()), goals.disjoint) for psi in family)
        if phi not in family and (yield from guesser.hold([Goal("", phi, goals.retargeted), *apart])):
            family.append(phi)
        if max(len(family), ledger.degree.lower) >= ledger.wanted_degree or guesser.setbacks >= _SETBACKS:
            break
    ledger.remember(family)
    if len(family) > ledger.degree.lower:
        proofs = yield from guesser.proofs_of(goals.unlike(goals.family_goals(family), guesser.labels))
        ledger.offer(Family(len(family), ledger.words.family(family), ledger.cases, proofs, guesser.labels))


def one_family(ledger: Ledger, hinted: bool = False) -> Task[None]:
    """`hinted` tries only the family that worked last."""
    if ledger.degree.lower < ledger.wanted_degree and ledger.unfold():
        yield from offer_proved(
            ledger, Guesser(ledger), itertools.chain(*ledger.hints[:1]) if hinted else guesses(ledger)
        )


def rotation(ledger: Ledger) -> Task[None]:
    """Turn the options of A and B round in a circle, if they are alike and share no outcome."""
    problem = ledger.problem
    a, b = ([o for o in problem.listed if o.side == side] for side in "AB")
    if not 0 < len(a) <= len(b) or not ledger.tendency.lower < min(ratio(len(b), len(a)), ledger.wanted_tendency):
        return
    columns = [[i for i, _ in sorted(o.vector, key=lambda term: term[1])] for o in a + b]
    outcomes = list(itertools.chain(*columns))
    if ratio(len(b), len(a)) > ledger.tendency.upper or len(set(outcomes)) != len(columns) * max(map(len, columns)):
        return
    turn = permutation(zip(outcomes, outcomes[len(columns[0]) :] + columns[0], strict=True))
    if turn not in ledger.words or not ledger.unfold():
        return
    guesser, wanted = Guesser(ledger), list(goals.rotation_goals(turn, len(a), len(b)))
    if (yield from guesser.hold(wanted)):
        proofs = yield from guesser.proofs_of(wanted)
        ledger.offer(Rotation(ledger.words.element(turn), len(a), len(b), ledger.cases, proofs))
