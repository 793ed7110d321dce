"""Points that code distributions, for the layers that evaluate or show them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..kernel.group import Point
from ..kernel.space import Space


def expectation(space: Space, f: Callable[[Point], Sequence[Any]], point: Point) -> list[Any]:
    """f(A) and f(B) at a point of Θ, from their values at single vectors."""
    weighted = [(weight, f(vector)) for weight, vector in space.atoms(point)]
    return [sum(weight * values[side] for weight, values in weighted) for side in (0, 1)]


def distinct(space: Space, points: Iterable[Point]) -> list[Point]:
    """Coded points that are one distribution are kept once."""
    return list({frozenset(space.atoms(point)): point for point in points}.values())
