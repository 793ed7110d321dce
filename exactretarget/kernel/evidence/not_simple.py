"""Two ways to refute Definition 3.3: Θ is not closed, or every φ fails somewhere."""

from collections import Counter

from .. import reading
from ..finding import Finding
from ..group import Point, lookup_cost
from ..limits import require, spend
from ..problem import Problem
from ..space import expand, read_points, read_runs


def check_not_closed(problem: Problem, value: object) -> Finding:
    data = reading.record(value, "kind", "point", "permutation")
    runs, phi = read_runs(data["point"], problem.d), problem.group.read_element(data["permutation"])
    point = expand(runs)
    require(point in problem.space, "the point is not in the space")
    require(phi.action(problem.d)(point) not in problem.space, "the permuted point is in the space too")
    return Finding(not_simple=True, permutations=(phi,), point=runs)


def favours(problem: Problem, point: Point, side: str) -> bool:
    spend(problem.cost + problem.space.cost + problem.d, "deciding a point")
    return point in problem.space and problem.verdict(point) == side


def check_not_simple(problem: Problem, value: object) -> Finding:
    points = read_points(reading.record(value, "kind", "points")["points"], problem.d)
    require(all(favours(problem, point, "A") for point in points), "A does not win at a listed point")
    left = problem.group.elements()
    for point in points:
        spend(len(left) * 2 * lookup_cost(Counter(point), len(left)), "permuting a point")
        images = {p: tuple([point[i] for i in p]) for p in left}
        good = {image for image in set(images.values()) if favours(problem, image, "B")}
        left = [p for p in left if images[p] in good]
    require(not left, f"{len(left)} permutations retarget every listed point")
    return Finding(not_simple=True, points=points)
