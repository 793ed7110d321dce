"""The numbers that a user's function is given: exact values at a point, and linear unknowns when tracing."""

import math
import numbers
import operator
from collections.abc import Callable
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from typing import Any, NoReturn

from ..kernel import linear
from ..kernel.linear import EQ, GT, LT, Atom
from ..kernel.reading import Number, ratio
from ..notation.numbers import meaning


class Untraceable(BaseException):
    """Not an Exception, so that a user's `except Exception` lets it through."""


# What becomes of a float that stands for no short number. Set for the length of each call.
on_long_float: ContextVar[Callable[[float], None]] = ContextVar("on_long_float")


def constant(value: object) -> Number | float | None:
    """A plain number as an exact one or ±inf; None for anything else."""
    if type(value) is int:
        return value
    if hasattr(value, "dtype") and getattr(value, "shape", None) == ():
        value = value.item()  # type: ignore[attr-defined]
    if isinstance(value, numbers.Rational):
        return ratio(int(value.numerator), int(value.denominator))
    if not isinstance(value, float | Decimal):
        return None
    if value != value:
        raise ValueError("nan has no place in an order")
    if value in (math.inf, -math.inf):
        return float(value)
    meant = meaning(value) if isinstance(value, float) else None
    if meant is None and isinstance(value, float):
        on_long_float.get(lambda _: None)(value)
    return ratio(Fraction(value), 1) if meant is None else meant


def _exactly(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def method(self: Fraction, other: object) -> Any:
        if (known := constant(other)) is None:
            return NotImplemented
        result = operation(known, Fraction(self)) if reflected else operation(Fraction(self), known)
        return Exact(result) if isinstance(result, Fraction) else result

    return method


class Exact(Fraction):
    """A Fraction that reads the floats it meets as the decimals that were typed, so 1/10 >= 0.1."""

    __slots__ = ()
    __hash__ = Fraction.__hash__
    __lt__, __le__, __eq__ = map(_exactly, (operator.lt, operator.le, operator.eq))
    __gt__, __ge__, __ne__ = map(_exactly, (operator.gt, operator.ge, operator.ne))
    __add__, __radd__ = _exactly(operator.add), _exactly(operator.add, True)
    __sub__, __rsub__ = _exactly(operator.sub), _exactly(operator.sub, True)
    __mul__, __rmul__ = _exactly(operator.mul), _exactly(operator.mul, True)
    __truediv__, __rtruediv__ = _exactly(operator.truediv), _exactly(operator.truediv, True)
    __floordiv__, __rfloordiv__ = _exactly(operator.floordiv), _exactly(operator.floordiv, True)
    __mod__, __rmod__ = _exactly(operator.mod), _exactly(operator.mod, True)
    __pow__, __rpow__ = _exactly(operator.pow), _exactly(operator.pow, True)

    def __neg__(self) -> "Exact":
        return Exact(-self.numerator, self.denominator)

    def __pos__(self) -> "Exact":
        return self

    def __abs__(self) -> "Exact":
        return -self if self.numerator < 0 else self

    def __round__(self, digits: int | None = None) -> Any:
        return round(Fraction(self)) if digits is None else Exact(round(Fraction(self), digits))

    def __float__(self) -> float:
        value = self.numerator / self.denominator
        on_long_float.get(lambda _: None)(value)  # whatever is computed from it may be rounded, however short it looks
        return value

    def __format__(self, specification: str) -> str:
        return format(self.numerator / self.denominator, specification) if specification else str(self)


def _refused(what: str) -> Any:
    def method(self: "Unknown", *_: object) -> NoReturn:
        self.refuse(what)

    return method


def _comparison(signs: int) -> Any:
    def method(self: "Unknown", other: object) -> Any:
        difference = self._plus(other, -1)
        if isinstance(difference, Unknown):
            return self.ask(linear.atom(difference.terms, difference.offset, signs))
        return difference if difference is NotImplemented else bool(linear.sign(difference) & signs)

    return method


class Unknown:
    """Σ coefficient·θ[i] + offset. Comparing it asks the path that is being traced."""

    def __init__(
        self,
        terms: dict[int, Number],
        offset: Number,
        ask: Callable[[Atom], bool],
        refuse: Callable[[str], NoReturn],
    ) -> None:
        self.terms, self.offset, self.ask, self.refuse = terms, offset, ask, refuse

    def _like(self, terms: dict[int, Number], offset: Number) -> "Unknown | Exact":
        terms = {i: coefficient for i, coefficient in terms.items() if coefficient}
        return Unknown(terms, offset, self.ask, self.refuse) if terms else Exact(offset)

    def _plus(self, other: object, factor: int) -> Any:
        if isinstance(other, Unknown):
            terms = dict(self.terms)
            for i, coefficient in other.terms.items():
                terms[i] = terms.get(i, 0) + factor * coefficient
            return self._like(terms, self.offset + factor * other.offset)
        if (known := constant(other)) is None:
            return NotImplemented
        return known * factor if isinstance(known, float) else self._like(self.terms, self.offset + factor * known)

    def _times(self, other: object, invert: bool = False) -> Any:
        if isinstance(other, Unknown):
            self.refuse("multiplies or divides one utility by another")
        if (known := constant(other)) is None:
            return NotImplemented
        if isinstance(known, float):
            self.refuse("scales a utility by infinity")
        factor = ratio(1, known) if invert else known
        return self._like({i: c * factor for i, c in self.terms.items()}, self.offset * factor)

    def __add__(self, other: object) -> Any:
        return self._plus(other, 1)

    def __sub__(self, other: object) -> Any:
        return self._plus(other, -1)

    def __rsub__(self, other: object) -> Any:
        return (-self)._plus(other, 1)

    def __mul__(self, other: object) -> Any:
        return self._times(other)

    def __truediv__(self, other: object) -> Any:
        return self._times(other, invert=True)

    def __neg__(self) -> Any:
        return self._times(-1)

    def __pos__(self) -> "Unknown":
        return self

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __pow__(self, exponent: object) -> "Unknown":
        return self if constant(exponent) == 1 else self.refuse("raises a utility to a power")

    def __deepcopy__(self, memo: object) -> "Unknown":
        return self

    def __repr__(self) -> str:
        return " + ".join([*(f"{c}·θ[{i}]" for i, c in self.terms.items()), str(self.offset)])

    def __format__(self, specification: str) -> str:
        return repr(self)

    def at(self, point: tuple[Number, ...]) -> Number:
        return sum(coefficient * point[i] for i, coefficient in self.terms.items()) + self.offset

    __radd__, __rmul__ = __add__, __mul__
    __lt__, __le__, __eq__ = map(_comparison, (LT, LT | EQ, EQ))
    __gt__, __ge__, __ne__ = map(_comparison, (GT, GT | EQ, LT | GT))
    __float__ = __complex__ = exp = log = sqrt = _refused("needs a utility as a float, as math.exp does")
    __int__ = __index__ = __round__ = __floor__ = __ceil__ = __trunc__ = _refused("rounds a utility")
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = _refused("rounds a utility")
    __rtruediv__ = _refused("divides by a utility")
    __rpow__ = _refused("uses a utility as an exponent")
    __hash__ = _refused("puts a utility in a set, or uses it as a key")
