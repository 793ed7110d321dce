"""What a piece of evidence is, and what it establishes once it is accepted."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ..group import Point
from ..numbers import Extended
from ..problem import Problem
from ..sizes import Ratio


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
    growing: Ratio | None = None  # its lower bound at each size
    values: Point | None = None  # of the free parameters, where its upper bounds were found


class Evidence:
    kind: ClassVar[str]
    needs_space: ClassVar[bool] = True  # whether all of Θ's conditions must have been written out

    every_size: ClassVar[bool] = False  # whether it allows for free sizes
    generic: ClassVar[bool] = True  # whether it may be used for almost every θ

    @property
    def needs_options(self) -> bool:
        """Whether an MDP's options must have been listed."""
        return True

    def check(self, problem: Problem) -> Fact:
        raise NotImplementedError
