"""What a piece of evidence is, and what it establishes once it is accepted."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ..numbers import Extended
from ..problem import Problem


class Bounds(NamedTuple):
    lower: Extended = 0
    upper: Extended = math.inf


UNKNOWN = Bounds()


@dataclass(frozen=True)
class Fact:
    degree: Bounds = UNKNOWN
    tendency: Bounds = UNKNOWN
    one_family: bool = False  # the same permutations serve every orbit
    distributions: bool = False  # the lower bounds hold for every distribution over Θ as well
    closed: bool = False  # Θ is closed under G
    not_simple: bool = False


class Evidence:
    kind: ClassVar[str]
    needs_space: ClassVar[bool] = True  # whether all of Θ's conditions must have been written out

    @property
    def needs_options(self) -> bool:
        """Whether an MDP's options must have been listed."""
        return True

    def check(self, problem: Problem) -> Fact:
        raise NotImplementedError
