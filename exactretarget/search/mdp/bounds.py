"""Upper bounds for an MDP, from the points of an orbit that count against B."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...kernel import linear
from ...kernel.evidence.bellman import Bellman, Shown, leaf
from ...kernel.group import Point, multinomial
from ...kernel.limits import Invalid, TooLarge, metered
from ...kernel.linear import Vector
from ...kernel.mdp import Mdp, Part, as_vector
from ...kernel.numbers import Number, ratio
from ...kernel.orbits import Count
from ...kernel.problem import Problem
from ...kernel.space import Runs, expand, tally
from ...notation.encoding import compress
from ...supply.policies import visits_of
from ..arith.inhabitant import instances
from ..ledger import Ledger
from ..orbits import costs, probes
from .planning import Planner, followed
from .pool import length

_EFFORT = 12_000_000  # for all orbits; each may take half of what is left
_ORBITS, _POINTS, _LENGTH = 12, 2_000, 3_000_000
_TILTS = (ratio(1, 100), ratio(1, 10**12))


class _Orbit:
    def __init__(self, problem: Problem, mdp: Mdp, planner: Planner) -> None:
        self.problem, self.mdp, self.planner = problem, mdp, planner
        self.shown: list[Shown] = []
        self.found: Counter[str] = Counter()

    def points(self, runs: Runs) -> tuple[int, Iterator[Point]]:
        """The orbit's size, and its points: first those that pay most where A leads."""
        mdp, space, counts = self.mdp, self.problem.space, tally(runs)
        own = mdp.outcomes(mdp.A if mdp.compare == "destination" else mdp.reach(*mdp.parts["A"]))
        if space.group.full and space.filtered and space.where == linear.TRUE and sorted(counts.values())[:-1] == [1]:
            (usual, _), (rare, _) = counts.most_common()
            places = sorted(range(space.group.d), key=lambda i: (i in own) != (rare > usual))
            return len(places), ((usual,) * i + (rare,) + (usual,) * (len(places) - 1 - i) for i in places)
        orbit = space.orbit(expand(runs))
        return len(orbit), iter(sorted(orbit, key=lambda point: -sum(point[i] for i in own)))

    def _plainly_b(self, point: Point) -> bool:
        """A guess, which may only cost a tighter bound: one quick policy of B beats every other."""
        mdp = self.mdp
        if (mdp.compare, mdp.criterion) != ("first-action", "discounted") or self.problem.space.unwritten:
            return False
        rewards, (part,) = mdp.rewards(point), mdp.parts["B"]
        goal = max(mdp.entered(part), key=rewards.__getitem__)
        if rewards[goal] <= min(rewards):
            return False
        policy = followed(self.planner.toward(part, goal), part.start)
        value = sum(mass * rewards[s] for s, mass in visits_of(mdp, part.start, policy).visits)
        rivals = (*mdp.parts["A"], *mdp.parts["other"])
        return all(self.planner.best(rival, [(r,) for r in rewards])[0] < value for rival in rivals)

    def _solved(self, point: Point, tilt: Number) -> tuple[str, Shown]:
        solutions: list[Vector] = []

        def best(part: Part, rewards: Sequence[Number]) -> Number:
            if self.mdp.criterion == "final-state":
                return self.planner.best(part, [(r,) for r in rewards])[0]
            tables = self.planner.solve(part, [(r,) for r in rewards])[1]
            solutions.extend(as_vector((s, x) for s, (x,) in table.items()) for table in tables)
            return tables[0][part.start][0]

        return leaf(self.problem, point, tilt, best), Shown(compress(point), tilt, tuple(solutions))

    def judge(self, point: Point) -> None:
        if self.problem.unlisted and self._plainly_b(point):
            return
        for tilt in _TILTS if self.mdp.compare == "destination" else [0]:
            winner, shown = self._solved(point, tilt)
            if winner != "tie":
                break
        if winner != "B":
            self.shown.append(shown)
            self.found[winner] += 1

    def count(self, size: int) -> Count:
        return Count(size - len(self.shown), self.found["A"], self.found["tie"])


def _candidates(ledger: Ledger, problem: Problem) -> Iterator[Runs]:
    space = problem.space
    every = probes.candidates(problem) if space.kind in ("reals", "grid") else map(compress, space.representatives())
    for runs in itertools.islice(every, 200):
        with suppress(TooLarge):
            small = multinomial(tally(runs).values()) <= problem.d or costs.size(runs, ledger.words) <= _POINTS
            if small and space.allows(tally(runs)):
                yield runs


def orbits(ledger: Ledger) -> None:
    left, some = _EFFORT, list(itertools.islice(instances(ledger.problem.space), 3))
    lists = (
        [(values, runs) for runs in itertools.islice(_candidates(ledger, ledger.problem.at(values)), _ORBITS)]
        for values in some
    )
    for values, runs in filter(None, itertools.chain(*itertools.zip_longest(*lists))):
        problem = ledger.problem.at(values)
        if problem.mdp is None or problem.space.kind == "distribution":
            return
        orbit, size, written = _Orbit(problem, problem.mdp, Planner(problem.mdp)), 0, 0
        with metered(left // 2) as meter, suppress(TooLarge):
            size, points = orbit.points(runs)
            for point in points:
                before = len(orbit.shown)
                try:
                    orbit.judge(point)
                except Invalid as obstacle:
                    return ledger.note(f"{ledger.stage}: {obstacle}")
                written += sum(problem.d // 100 + sum(map(length, shown.solutions)) for shown in orbit.shown[before:])
                if orbit.count(size).ratio <= ledger.tendency.lower or written > _LENGTH:
                    break
        left -= min(meter.spent, left // 2)
        if orbit.count(size).ratio < ledger.tendency.upper:
            ledger.offer(Bellman(tuple(orbit.shown), orbit.count(size), values))
    return None
