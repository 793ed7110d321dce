"""What evidence about orbits states: the worst orbit of a finite Θ, and the symmetries of X."""

import math
from collections import Counter
from collections.abc import Set

from ..kernel import orbits
from ..kernel.evidence.cover import Cover, Orbits
from ..kernel.evidence.fact import Evidence
from ..kernel.evidence.orbit import Orbit
from ..kernel.group import Point, multinomial, swap
from ..kernel.limits import tick
from ..kernel.problem import Problem


def census(problem: Problem) -> list[Evidence]:
    """The exact tendency on a finite Θ: the orbit with the least ratio, and that none has less."""
    points = (tuple((x, 1) for x in point) for point in problem.space.representatives())
    counted = (Orbit(point, orbits.count(problem, point)) for point in points)
    worst = min(counted, key=lambda orbit: (orbit.count.ratio, orbit.count.A), default=None)
    if worst is None or not worst.count.A:
        return [Cover(math.inf, (), Orbits())]
    return [worst, *[Cover(worst.count.ratio, (), Orbits())] * bool(worst.count.B)]


def labels(X: Set[Point], d: int) -> tuple[int, ...]:
    """For each outcome, the first whose swap with it keeps X."""
    found: list[int] = []
    for i in range(d):
        tick((1 + len(set(found))) * (3 + d // 2) + len(X))
        alike = (j for j in sorted(set(found)) if all(p in X for p in map(swap(i, j).action(d), X)))
        found.append(next(alike, i))
    return tuple(found)


def anchored(X: Set[Point], Y: Set[Point], labelled: tuple[int, ...]) -> bool:
    """Whether there are fewer ways to send one point of X into Y than to arrange the labels."""
    anchor, pairs = min(X), Counter(zip(min(X), labelled, strict=True))
    ways = (multinomial(n for (x, _), n in pairs.items() if x == value) for value in set(anchor))
    return len(Y) * math.prod(ways) <= multinomial(Counter(labelled).values())
