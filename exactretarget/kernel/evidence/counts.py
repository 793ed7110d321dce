"""Counting: one orbit bounds the tendency from above, and all orbits of a finite Θ give it exactly."""

import math
from collections import Counter

from .. import orbits, reading
from ..finding import Bounds, Finding
from ..limits import afford, require
from ..problem import Problem
from ..space import read_runs


def check_count(problem: Problem, value: object) -> Finding:
    point = read_runs(reading.record(value, "kind", "point")["point"], problem.d)
    count = orbits.count(problem, point)
    require(count.A, "A wins nowhere on this orbit, so it bounds nothing")
    return Finding(tendency=Bounds(0, count.ratio), point=point, count=count)


def check_census(problem: Problem, value: object) -> Finding:
    reading.record(value, "kind")
    if not problem.symmetric:
        problem.space.afford_each_point(problem.cost)
    listed = list(problem.space.representatives())
    if problem.symmetric:
        allowed = filter(problem.space.allows, map(Counter, listed))
        shapes = Counter(tuple(sorted(values.values())) for values in allowed)
        afford(sum(n * orbits.counting_work(problem, shape) for shape, n in shapes.items()), "counting every orbit")
    points = (tuple((x, 1) for x in point) for point in listed)
    counts = ((orbits.count(problem, point), point) for point in points)
    least = min(counts, key=lambda pair: (pair[0].ratio, pair[0].A), default=None)
    if least is None or not least[0].A:
        return Finding(tendency=Bounds(math.inf))
    return Finding(tendency=Bounds(least[0].ratio, least[0].ratio), point=least[1], count=least[0])
