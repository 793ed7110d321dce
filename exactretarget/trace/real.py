"""The number that a user's function is given in an exact run, in the place of a float."""

import itertools
import math
import numbers
import operator
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn

from ..kernel.arithmetic import Arithmetic, shared_exponent
from ..kernel.numbers import Number, ratio
from ..kernel.signs import EQ, GT, LT
from ..kernel.term import Term, Value, combination, exp, is_constant, log, maximum
from ..notation.numbers import as_typed
from . import balls

FINITE = "Give [space] a grid, orbit or points, where the rule is run at each point."


class Untraceable(BaseException):
    """What the rule does, and what to write instead. Not an Exception, so `except Exception` lets it through."""


class Numbers(Arithmetic):
    """Arithmetic on known numbers. It is in force outside a run, for a number that outlives one."""

    wants_fractions = False  # whether a number was asked for what only a Fraction has
    sorted_sizes: set[int] | None = None  # of the lists that were sorted with no fork; None if sorting is to fork

    @property
    def displaying(self) -> bool:
        """Whether text that is made now can only be shown."""
        return True

    def refuse(self, what: str, mend: str) -> NoReturn:
        raise Untraceable(what, mend)

    def aside(self) -> AbstractContextManager[None]:
        """For comparisons that a replay does not make, so that a tie in them excuses nothing."""
        return nullcontext()

    def implies(self, value: Value, signs: int) -> bool:
        """Whether the value is known to have one of these signs, without asking."""
        return is_constant(value) and self.holds(value, signs)

    def extreme(self, values: Sequence[Value], side: int) -> Value:
        """Among unknowns it is a term, so that a rule over many options does not fork at each."""
        if all(map(is_constant, values)):
            return super().extreme(values, side)
        for kept, other in itertools.permutations(values) if len(values) == 2 else ():
            if self.implies(kept - other, side | EQ):
                return kept
        return maximum(values) if side == GT else -maximum(-value for value in values)

    def divide(self, numerator: Value, divisor: Value) -> Value:
        """The shift that keeps a softmax from overflowing cancels here, and in `log`."""
        if divisor and not isinstance(divisor, Term):
            return combination([(ratio(1, divisor), numerator)])
        factor = exp(-shared_exponent(divisor))
        return super().divide(numerator * factor, divisor * factor)

    def log(self, value: Value) -> Value:
        shift = shared_exponent(value)
        return super().log(value * exp(-shift)) + shift

    def power(self, base: Value, exponent: Value) -> Value:
        """x·x^(q − 1) is 0 at x = 0, so a root does not fork there."""
        root = isinstance(exponent, Fraction) and exponent > 0 and not is_constant(base)
        if root and not self.implies(base, GT) and not self.holds(base, LT):
            return base * exp((exponent - 1) * log(base))
        return super().power(base, exponent)

    def decide(self, value: Term, signs: int) -> bool:
        found = balls.sign(value) if is_constant(value) else None
        if found is not None:
            return bool(found & signs)
        if (long := balls.long_float(value)) is not None:
            self.refuse(f"turns on the last digits of the float {long!r}", "Write that constant as a formula.")
        self.refuse("compares numbers that are too close to tell apart", "Leave θ out, or rewrite the comparison.")


arithmetic: ContextVar[Numbers] = ContextVar("arithmetic", default=Numbers())  # noqa: B039


@lru_cache(maxsize=10_000)
def _of_float(value: float) -> Value:
    meant = as_typed(value)
    return balls.near(value) if meant is None else meant


def exact(value: object) -> "Real | float | None":
    """A number of any kind as a Real, or as ±inf. None for anything else."""
    if isinstance(value, Real):
        return value
    if type(value) is int:
        return Real(value)
    if hasattr(value, "dtype") and getattr(value, "shape", None) == ():
        short = value.dtype.kind == "f" and value.dtype.itemsize < 8  # a float32 means the digits that it prints
        return exact(float(str(value)) if short else value.item())  # type: ignore[attr-defined]
    if isinstance(value, numbers.Rational):
        return Real(ratio(int(value.numerator), int(value.denominator)))
    if not isinstance(value, float | Decimal):
        return None
    if value != value:
        raise ValueError("nan has no place in an order")
    if value in (math.inf, -math.inf):
        return float(value)
    return Real(_of_float(value) if isinstance(value, float) else ratio(Fraction(value), 1))


def made(value: Value, *sources: "Real") -> "Real":
    return Real(value, any(source.from_theta for source in sources))


def _binary(operation: Callable[[Any, Any], Any], meaning: Callable[[Value, Value], Value]) -> tuple[Any, Any]:
    def apply(left: "Real | float | None", right: "Real | float | None") -> Any:
        if isinstance(left, Real) and isinstance(right, Real):
            return Real(meaning(left.value, right.value), left.from_theta or right.from_theta)
        if left is None or right is None:
            return NotImplemented
        # Beside infinity, a finite number counts at most by its sign.
        signed = operation not in (operator.add, operator.sub)
        if operation not in (operator.add, operator.sub, operator.mul, operator.truediv):
            arithmetic.get().refuse("takes a power or remainder with infinity", "Use a finite number.")
        return exact(operation(*(x if isinstance(x, float) else signed and (x > 0) - (x < 0) for x in (left, right))))

    return lambda self, other: apply(self, exact(other)), lambda self, other: apply(exact(other), self)


def _comparison(signs: int) -> Any:
    def method(self: "Real", other: object) -> Any:
        known = exact(other)
        if isinstance(known, Real):
            return arithmetic.get().holds(self.value - known.value, signs)
        return NotImplemented if known is None else bool((LT if known > 0 else GT) & signs)

    return method


def _divide(numerator: Value, divisor: Value) -> Value:
    if arithmetic.get().holds(divisor, EQ):
        raise ZeroDivisionError("division by zero")
    return arithmetic.get().divide(numerator, divisor)


def _floor(value: Value) -> int:
    numbers = arithmetic.get()
    if not is_constant(value):
        numbers.refuse("rounds a utility", FINITE)
    if not isinstance(value, Term):
        numbers.holds(value - round(value), EQ)  # a plain run may round the other way here
        return math.floor(value)
    guess = round(balls.rough(value))
    if not (numbers.holds(value - guess + 1, GT) and numbers.holds(value - guess - 1, LT)):
        numbers.refuse("rounds a number that is too large", "Leave the rounding out.")
    return guess - numbers.holds(value - guess, LT)


class Real:
    """An exact real number, or an unknown. What it cannot do exactly ends the run."""

    __slots__ = ("from_theta", "value")

    def __init__(self, value: Value, from_theta: bool = False) -> None:
        self.value, self.from_theta = value, from_theta

    __add__, __radd__ = _binary(operator.add, operator.add)
    __sub__, __rsub__ = _binary(operator.sub, operator.sub)
    __mul__, __rmul__ = _binary(operator.mul, operator.mul)
    __truediv__, __rtruediv__ = _binary(operator.truediv, _divide)
    __pow__, __rpow__ = _binary(operator.pow, lambda x, y: arithmetic.get().power(x, y))
    __floordiv__, __rfloordiv__ = _binary(operator.floordiv, lambda x, y: _floor(_divide(x, y)))
    __mod__, __rmod__ = _binary(operator.mod, lambda x, y: x - y * _floor(_divide(x, y)))
    __lt__, __le__, __eq__ = map(_comparison, (LT, LT | EQ, EQ))
    __gt__, __ge__, __ne__ = map(_comparison, (GT, GT | EQ, LT | GT))

    def __divmod__(self, other: object) -> tuple[Any, Any]:
        return self // other, self % other

    def __neg__(self) -> "Real":
        return Real(-self.value, self.from_theta)

    def __abs__(self) -> "Real":
        return made(arithmetic.get().extreme([self.value, -self.value], GT), self)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __floor__(self) -> int:
        return _floor(self.value)

    def __ceil__(self) -> int:
        return -_floor(-self.value)

    def __int__(self) -> int:
        return math.ceil(self) if is_constant(self.value) and self < 0 else math.floor(self)

    def __round__(self, digits: int | None = None) -> Any:
        scale = Fraction(10) ** (digits or 0)
        raised = self * scale + Fraction(1, 2)
        whole = math.floor(raised)
        whole -= whole % 2 and raised == whole  # a half goes to the even side
        return whole if digits is None else made(ratio(whole, scale), self)

    def rint(self) -> Any:
        return round(self, 0)

    def astype(self, kind: Callable[["Real"], Any]) -> Any:
        return kind(self)

    def is_integer(self) -> bool:
        return bool(self == math.floor(self))

    def _rational(self, use: str, mend: str = FINITE) -> Number:
        if isinstance(self.value, Term):
            known = is_constant(self.value)
            what = use.replace("a utility", "an irrational number") if known else use
            arithmetic.get().refuse(what, "Compare the numbers instead." if known else mend)
        return self.value

    def __hash__(self) -> int:
        return hash(self._rational("puts a utility in a set, or uses it as a key"))

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._rational("takes a utility apart as a fraction").as_integer_ratio()

    def _fraction(self) -> Fraction:
        arithmetic.get().wants_fractions = True
        return Fraction(*self.as_integer_ratio())

    def limit_denominator(self, most: int = 10**6) -> "Real":
        return made(Fraction(*self.as_integer_ratio()).limit_denominator(most), self)

    def __float__(self) -> float:
        if self.from_theta:
            mend = "Use the functions of math, numpy and scipy.special that the manual lists."
            arithmetic.get().refuse("hands a utility to code that computes in floats", mend)
        return balls.rough(self.value)

    def __format__(self, specification: str) -> str:
        numbers, rough = arithmetic.get(), balls.rough(self.value) if is_constant(self.value) else None
        if rough is None and numbers.displaying:
            return "?"
        if rough is not None:
            texts = {format(rough * (1 + error), specification) for error in (-1e-13, 0, 1e-13)}
            if numbers.displaying or not self.from_theta or ("." in specification and len(texts) == 1):
                return format(rough, specification)
        numbers.refuse("turns a utility into text", "Compare the numbers, and format them only inside print(...).")

    def __repr__(self) -> str:
        return format(self)

    def _itself(self, *_: object) -> "Real":
        return self

    __trunc__ = __int__
    __pos__ = __copy__ = __deepcopy__ = conjugate = item = sum = mean = max = min = _itself
    real, imag = property(_itself), 0
    numerator = property(lambda self: self._fraction().numerator)
    denominator = property(lambda self: self._fraction().denominator)

    # numpy calls these on the elements of an array.
    def exp(self) -> "Real":
        return made(arithmetic.get().exp(self.value), self)

    def log(self) -> "Real":
        if self <= 0:
            raise ValueError("math domain error")
        return made(arithmetic.get().log(self.value), self)

    def sqrt(self) -> Any:
        if self < 0:
            raise ValueError("math domain error")
        return self ** Fraction(1, 2)


numbers.Real.register(Real)
