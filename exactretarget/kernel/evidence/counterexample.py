"""Points that refute Definition 3.3: one that a permutation sends out of Θ, or some that no one φ retargets."""

from dataclasses import dataclass

from ..group import Permutation, Point
from ..limits import require, tick
from ..problem import Problem
from .fact import Evidence, Fact


def favours(problem: Problem, point: Point, side: str) -> bool:
    return point in problem.space and problem.verdict(point) == side


@dataclass(frozen=True)
class Counterexample(Evidence):
    points: tuple[Point, ...]
    leaving: Permutation | None = None  # sends the one point out of Θ
    kind = "counterexample"

    @property
    def needs_options(self) -> bool:
        return self.leaving is None

    def check(self, problem: Problem) -> Fact:
        if self.leaving is not None:
            require(len(self.points) == 1 and self.points[0] in problem.space, "the point is not in the space")
            require(self.leaving.action(problem.d)(self.points[0]) not in problem.space, "the point stays in the space")
            return Fact(not_simple=True)
        require(all(favours(problem, point, "A") for point in self.points), "A does not win at a listed point")
        left = problem.group.elements()
        for point in self.points:
            tick(len(left) * (2 + problem.d // 4))
            images = {p: tuple([point[i] for i in p]) for p in left}
            good = {image for image in set(images.values()) if favours(problem, image, "B")}
            left = [p for p in left if images[p] in good]
        require(not left, f"{len(left)} permutations retarget every listed point")
        return Fact(not_simple=True)
