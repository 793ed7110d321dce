"""Points that refute Definition 3.3: one that a permutation sends out of Θ, or some that no one φ retargets."""

from dataclasses import dataclass

from ..group import Permutation, Point
from ..limits import require, tick
from ..problem import Problem
from .fact import Evidence, Fact


@dataclass(frozen=True)
class Counterexample(Evidence):
    points: tuple[Point, ...]  # each ends with its values of the free parameters
    leaving: Permutation | None = None  # sends the one point out of Θ
    kind = "counterexample"
    generic = False

    @property
    def needs_options(self) -> bool:
        return self.leaving is None

    def check(self, problem: Problem) -> Fact:
        d = problem.d
        if self.leaving is not None:
            require(len(self.points) == 1, "there must be one point")
            theta, space = self.points[0][:d], problem.at(self.points[0][d:]).space
            require(theta in space, "the point is not in the space")
            require(self.leaving.action(d)(theta) not in space, "the point stays in the space")
            return Fact(not_simple=True)
        require(all(problem.leaf(point) == "A" for point in self.points), "A does not win at a listed point")
        left = problem.group.elements()
        for point in self.points:
            tick(len(left) * (2 + d // 4))
            images = {p: tuple([point[i] for i in p]) + point[d:] for p in left}
            good = {image for image in set(images.values()) if problem.leaf(image) == "B"}
            left = [p for p in left if images[p] in good]
        require(not left, f"{len(left)} permutations retarget every listed point")
        return Fact(not_simple=True)
