"""A number that is drawn uniformly, and that is known only as far as it has been compared.

The draws from [0, 1] lie in cells. A cell is an interval with some draws in it, in increasing order, and it has the
chance width^k / k!. A comparison that the cells do not settle cuts a cell or merges two, in each possible way.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

from .real import Real, arithmetic, exact

ONLY_COMPARED = "Only compare it, as in `random() < p`; or pick with `choice`, or return the chance of choosing from X."
_OFF_CENTRE = Fraction(40_503, 2**16)  # so that a typical value equals no constant that a rule names


class Cell:
    def __init__(self, low: Real, high: Real, draws: "list[Draw]") -> None:
        self.low, self.high, self.draws = low, high, draws
        for draw in draws:
            draw.cell = self

    def chance(self) -> Any:
        return (self.high - self.low) ** len(self.draws) / math.factorial(len(self.draws))


class Draw:
    """From [0, 1]. `fork` picks one of so many branches, and `refuse` names the line of the draw."""

    cell: Cell

    def __init__(self, fork: Callable[[int], int], refuse: Callable[[str], NoReturn]) -> None:
        self._fork, self.refuse = fork, refuse
        Cell(Real(0), Real(1), [self])

    def typical(self) -> Any:
        """A value that agrees with every comparison so far."""
        cell = self.cell
        return cell.low + (cell.high - cell.low) * (cell.draws.index(self) + _OFF_CENTRE) / len(cell.draws)

    def below(self, bound: Real) -> bool:
        cell = self.cell
        if bound <= cell.low:
            return False
        if bound >= cell.high:
            return True
        above = self._fork(len(cell.draws) + 1)
        cut = len(cell.draws) - above
        Cell(cell.low, bound, cell.draws[:cut])
        Cell(bound, cell.high, cell.draws[cut:])
        return self in cell.draws[:cut]

    def before(self, other: "Draw") -> bool:
        if self.cell is not other.cell:
            # After these four cuts, the two intervals are the same.
            if self.below(other.cell.low) or not other.below(self.cell.high):
                return True
            if other.below(self.cell.low) or not self.below(other.cell.high):
                return False
            first, second, merged = list(self.cell.draws), list(other.cell.draws), []
            while first and second:
                merged.append((first, second)[self._fork(2)].pop(0))
            Cell(self.cell.low, self.cell.high, merged + first + second)
        return self.cell.draws.index(self) < self.cell.draws.index(other)


def _comparison(less: bool, equal: bool, greater: bool) -> Any:
    def method(self: "Uniform", other: object) -> Any:
        known = other if isinstance(other, Uniform) else exact(other)
        if known is None:
            return NotImplemented
        with arithmetic.get().aside():
            if isinstance(known, Uniform) and known.draw is self.draw:
                known, self = Real(0), self - known
                if not isinstance(self, Uniform):
                    return less if self < 0 else greater if self > 0 else equal
            if less == greater:  # a draw equals anything else with the chance 0
                return less
            return less if self.is_below(known) else greater

    return method


def _refused(what: str) -> Any:
    return lambda self, *_: self.draw.refuse(what)


class Uniform:
    """offset + scale·draw, where the scale is not 0."""

    __slots__ = ("draw", "offset", "scale")

    def __init__(self, draw: Draw, offset: Real, scale: Real) -> None:
        self.draw, self.offset, self.scale = draw, offset, scale

    def typical(self) -> Any:
        return self.offset + self.scale * self.draw.typical()

    def is_below(self, other: "Uniform | Real | float") -> bool:
        if isinstance(other, float):
            return other > 0
        if isinstance(other, Real):
            return self.draw.below((other - self.offset) / self.scale) is (self.scale > 0)
        if (self.offset.value, self.scale.value) != (other.offset.value, other.scale.value):
            self.draw.refuse("compares it with another that is shifted or scaled differently, as noise on utilities is")
        return self.draw.before(other.draw) is (self.scale > 0)

    def _with(self, offset: Any, scale: Any) -> Any:
        if not isinstance(offset, Real) or not isinstance(scale, Real):
            self.draw.refuse("combines it with infinity")
        with arithmetic.get().aside():
            return offset if scale == 0 else Uniform(self.draw, offset, scale)

    def __add__(self, other: object) -> Any:
        if isinstance(other, Uniform):
            if other.draw is not self.draw:
                self.draw.refuse("adds it to another")
            return self._with(self.offset + other.offset, self.scale + other.scale)
        return NotImplemented if (x := exact(other)) is None else self._with(self.offset + x, self.scale)

    def __mul__(self, other: object) -> Any:
        if isinstance(other, Uniform):
            self.draw.refuse("multiplies it by another")
        return NotImplemented if (x := exact(other)) is None else self._with(self.offset * x, self.scale * x)

    def __truediv__(self, other: object) -> Any:
        if isinstance(other, Uniform):
            self.draw.refuse("divides by it")
        return NotImplemented if (x := exact(other)) is None else self._with(self.offset / x, self.scale / x)

    def __neg__(self) -> "Uniform":
        return Uniform(self.draw, -self.offset, -self.scale)

    def __sub__(self, other: Any) -> Any:
        return -(-self + other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __abs__(self) -> "Uniform":
        return -self if self < 0 else self

    def __bool__(self) -> bool:
        return True

    def __floor__(self) -> int:
        with arithmetic.get().aside():
            whole: int = math.floor(self.offset if self.scale > 0 else self.offset + self.scale)
        while self > whole + 1:
            whole += 1
        return whole

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __int__(self) -> int:
        whole = math.floor(self)
        return whole + (whole < 0)

    def __round__(self, digits: int | None = None) -> Any:
        return math.floor(self + 0.5) if digits is None else round(self * Real(10) ** digits) / Real(10) ** digits

    def __format__(self, specification: str) -> str:
        return "?" if arithmetic.get().displaying else self.draw.refuse("turns it into text")

    def __repr__(self) -> str:
        return format(self)

    def _itself(self, *_: object) -> "Uniform":
        return self

    __radd__, __rmul__, __trunc__ = __add__, __mul__, __int__
    __pos__ = __copy__ = __deepcopy__ = item = _itself
    __lt__, __le__ = _comparison(True, False, False), _comparison(True, True, False)
    __gt__, __ge__ = _comparison(False, False, True), _comparison(False, True, True)
    __eq__, __ne__ = _comparison(False, True, False), _comparison(True, False, True)
    __hash__ = _refused("puts it in a set, or uses it as a key")
    __rtruediv__ = __rfloordiv__ = __rmod__ = _refused("divides by it")
    __float__ = __pow__ = __rpow__ = __floordiv__ = __mod__ = exp = log = sqrt = _refused("computes with it")
