"""An upper bound from an orbit of an MDP with no list of policies. Bellman's equations certify the best values.

Only the points that count against B are shown. At any other point, B may win.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from .. import linear
from ..arithmetic import AT_A_POINT
from ..group import Point, multinomial
from ..limits import Invalid, require, tick
from ..linear import Vector
from ..mdp import Mdp, Part, dot
from ..numbers import Number
from ..orbits import Count
from ..problem import Problem
from ..rules import Score
from ..score import Entry
from ..signs import GT
from ..space import Runs, expand
from .comparison import extreme_rule, reads_only_the_best
from .fact import Bounds, Evidence, Fact

Best = Callable[[Part, Sequence[Number]], Number]  # the greatest value of a policy of the part, for these rewards


class Shown(NamedTuple):
    point: Runs
    tilt: Number  # a bonus for leaving A's states, so small that it changes no policy that is not optimal
    solutions: tuple[Vector, ...]  # in the order in which they are needed


def best_value(mdp: Mdp, solutions: Iterator[Vector], part: Part, rewards: Sequence[Number]) -> Number:
    """It takes a value function, or a gain and a bias; a final state needs none."""

    def solution() -> Mapping[int, Number]:
        if (found := next(solutions, None)) is None:
            raise Invalid("a solution is missing")
        return defaultdict(int, found)

    if mdp.criterion == "final-state":
        tick(len(rewards) // 8)
        values: Mapping[int, Number] = dict(enumerate(rewards))
        for _ in range(mdp.horizon - 1):
            values = {s: max(dot(row, values) for row in rows) for s, rows in enumerate(mdp.moves)}
        return max(dot(row, values) for row in part.first)
    values, bias = solution(), solution() if mdp.criterion == "average" else None
    for s in mdp.reach(part):
        worth = [(dot(row, values), dot(row, bias) if bias is not None else 0) for row in mdp.moves_in(part, s)]
        if bias is None:
            require(values[s] == rewards[s] + mdp.discount * max(worth)[0], f"Bellman's equation fails at state {s}")
        else:
            require(max(worth) == (values[s], values[s] + bias[s] - rewards[s]), f"the gain or bias fails at state {s}")
    return values[part.start]


def best_entries(mdp: Mdp, rewards: Sequence[Number], best: Best) -> list[Entry]:
    """The best option of each part."""
    require(mdp.parts["B"], "B is empty")
    found = [(best(part, rewards), part, side) for side in ("A", "B", "other") for part in mdp.parts[side]]
    return [Entry(mdp.power * (x - rewards[part.start]) if mdp.power else x, side, 1, 0) for x, part, side in found]


def _by_destination(mdp: Mdp, rewards: Sequence[Number], tilt: Number, best: Best) -> str:
    def with_bonus(listed: frozenset[int], outside: Number) -> Number:
        return best(mdp.part(mdp.start), [r + outside * (s not in listed) for s, r in enumerate(rewards)])

    endless = mdp.criterion == "average" and all(mdp.actions[s] for s in mdp.reachable)
    require(endless and tilt > 0, "destinations need the average criterion, an episode with no end, and a tilt")
    top = with_bonus(mdp.A, 0)
    f_a = with_bonus(mdp.A, -1) == top
    f_b = (not f_a or with_bonus(mdp.A, tilt) > top) if mdp.B is None else with_bonus(mdp.B, -1) == top
    return AT_A_POINT.winner(f_a, f_b)


def leaf(problem: Problem, point: Point, tilt: Number, best: Best) -> str:
    """Who wins, or "outside". Against "rest", a "tie" may be a win for A."""
    if (mdp := problem.mdp) is None:
        raise Invalid("only an MDP has policies")
    tick(2 * len(mdp.states))
    rewards = mdp.rewards(point)
    for s, k in mdp.optimal if problem.space.unwritten else ():
        if best(mdp.part(s, [k]), rewards) < best(mdp.part(s), rewards):
            return "outside"
    if not problem.unlisted:
        return problem.verdict(point)
    require(reads_only_the_best(problem), "the rule reads more than each set's best option")
    optimal = isinstance(problem.rule, Score) and extreme_rule(problem.rule) == (GT, True)
    require(optimal or mdp.b_is_its_parts, "B's best option is not that of its policies")
    if mdp.compare == "destination":
        require(mdp.features is None, "with features, a destination does not tell which options are in A")
        return _by_destination(mdp, rewards, tilt, best)
    return problem.winner_among(best_entries(mdp, rewards, best), point.__getitem__)


@dataclass(frozen=True)
class Bellman(Evidence):
    points: tuple[Shown, ...]
    count: Count  # at most this many for B, and at least this many for A
    values: Point = ()  # of the free parameters
    kind = "bellman"
    needs_options = needs_space = generic = False

    def counted(self, problem: Problem) -> Count:
        problem, points = problem.at(self.values), [expand(shown.point) for shown in self.points]
        space, mdp = problem.space, problem.mdp
        if mdp is None or space.kind == "distribution" or not points:
            raise Invalid("it needs an MDP, a space of single parameters, and a point")
        tick(len(points) * (space.cost + 2 * problem.d))
        require(len(set(points)) == len(points), "a point is listed twice")
        if space.group.full and space.filtered and space.where == linear.TRUE:
            size, inside = multinomial((counts := Counter(points[0])).values()), space.allows(counts)
            inside = inside and all(Counter(point) == counts for point in points)
        else:
            size, inside = len(orbit := space.orbit(points[0])), set(points) <= set(orbit)
        require(inside, "the points do not lie on one orbit in the space")
        found: Counter[str] = Counter()
        for point, (_, tilt, given) in zip(points, self.points, strict=True):
            found[leaf(problem, point, tilt, partial(best_value, mdp, solutions := iter(given)))] += 1
            require(next(solutions, None) is None, "a solution is left over")
        return Count(size - found["A"] - found["tie"] - found["outside"], found["A"], found["tie"])

    def check(self, problem: Problem) -> Fact:
        count = self.counted(problem)
        require(count == self.count and count.A, "the points give another count, or A wins at none")
        return Fact(tendency=Bounds(0, count.ratio))
