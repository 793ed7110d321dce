"""What one accepted piece of evidence establishes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .group import Permutation, Point
from .options import Cell
from .orbits import Count
from .reading import Extended
from .space import Runs


class Bounds(NamedTuple):
    lower: Extended = 0
    upper: Extended = math.inf


UNKNOWN = Bounds()


@dataclass(frozen=True)
class Finding:
    degree: Bounds = UNKNOWN
    tendency: Bounds = UNKNOWN
    one_family: bool = False  # the same permutations serve every orbit
    distributions: bool = False  # the lower bounds hold for every distribution over Θ as well
    closed: bool = False  # Θ is closed under G
    not_simple: bool = False
    # What the kernel read or computed on the way, for reports.
    permutations: tuple[Permutation, ...] = ()
    pairs: tuple[tuple[Cell, Cell], ...] = ()
    points: tuple[Point, ...] = ()
    point: Runs | None = None
    count: Count | None = None
