"""Definition 3.5 on every orbit of a finite Θ."""

from .. import orbits, reading
from ..finding import Bounds, Finding
from ..limits import require
from ..problem import Problem
from ..space import read_points


def check_packings(problem: Problem, value: object) -> Finding:
    """An orbit that holds a listed point uses that point's family. Every other orbit uses the first."""
    data = reading.record(value, "kind", "n", "families", "points", "uses")
    n = reading.natural(data["n"])
    families = [problem.group.read_family(family, n) for family in reading.items(data["families"])]
    require(families, "there is no family")
    points = read_points(data["points"], problem.d)
    uses = [reading.index(i, len(families)) for i in reading.items(data["uses"], len(points))]
    chosen = dict(zip(points, uses, strict=True))
    problem.space.afford_each_point(3 + problem.d // 4)
    for point in problem.space.representatives():
        X, Y = orbits.sides(problem, point)
        family = families[min((chosen[p] for p in X if p in chosen), default=0)]
        orbits.require_retargets(family, X, Y, problem.d)
    return Finding(Bounds(n), one_family=len(families) == 1, permutations=families[0])
