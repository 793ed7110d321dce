"""Whether the winner is the same at all points near one, so that an upper bound holds on an open set of θ."""

from collections.abc import Sequence

from . import term
from .arithmetic import AT_A_POINT, Arithmetic
from .group import Point
from .limits import require
from .signs import EQ, LT
from .term import Term, Value, nodes_of, substitution


class Nearby(Arithmetic):
    """On unknowns that lie close to a point. A term that is continuous and not 0 there keeps its sign."""

    def __init__(self, point: Point) -> None:
        self._at = substitution(point.__getitem__, AT_A_POINT.extreme)

    def _is_zero(self, value: Value) -> bool:
        return AT_A_POINT.holds(self._at(value), EQ)

    def _require_continuous(self, values: Sequence[Value]) -> None:
        poles = (node.arguments[0] for node in nodes_of(values) if node.kind in ("inverse", "log"))
        require(not any(map(self._is_zero, poles)), "the orbit lies where a term may jump")

    def decide(self, value: Term, signs: int) -> bool:
        self._require_continuous([value])
        require(not self._is_zero(value), "the orbit lies on a tie, and so bounds nothing for almost every θ")
        return AT_A_POINT.holds(self._at(value), signs)

    def extreme(self, values: Sequence[Value], side: int) -> Value:
        """Only the values that are extreme at the point can be so near it."""
        self._require_continuous(values)
        there = list(map(self._at, values))
        best = AT_A_POINT.extreme(there, side)
        kept = [value for value, x in zip(values, there, strict=True) if AT_A_POINT.compare(x, best, EQ)]
        return -term.maximum(-value for value in kept) if side == LT else term.maximum(kept)
