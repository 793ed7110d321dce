"""Stand-ins, in real arithmetic, for the float functions of Python, `math` and `statistics`."""

import math
import statistics
import sys
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..kernel.signs import GT, LT
from ..kernel.term import Term, is_constant
from . import balls
from .extremes import builtin, extreme
from .real import FINITE, Real, arithmetic, exact, made
from .sorting import ordered
from .uniform import Uniform

_PI = Real(4 * balls.opaque("atan", 1))
CONSTANTS = {math.pi: _PI, math.tau: Real(2 * _PI.value), math.e: Real(1).exp()}
# Known only through enclosures, apart from their value at 0.
_OPAQUE = {"sin": 0, "cos": 1, "tan": 0, "asin": 0, "acos": None, "atan": 0, "erf": 0, "erfc": 1}
_OPAQUE |= {"gamma": None, "lgamma": None}


def number(value: object) -> Any:
    if (found := exact(value)) is None:
        if isinstance(value, Uniform):
            value.draw.refuse("computes with it")
        raise TypeError(f"must be real number, not {type(value).__name__}")
    return found


def _unary(at_infinity: Callable[[float], Any], meaning: Callable[[Any], Any]) -> Callable[[object], Any]:
    def function(value: object) -> Any:
        x = number(value)
        return meaning(x) if isinstance(x, Real) else number(at_infinity(x))

    return function


def _opaque(name: str, at_zero: int | None) -> Callable[[Real], Real]:
    def function(x: Real) -> Real:
        if not is_constant(x.value):
            arithmetic.get().refuse(f"takes {name} of a utility", FINITE)
        getattr(math, name)(balls.rough(x.value))  # raises outside the domain
        if at_zero is None or x.value != 0:
            mirrored = name in ("sin", "cos", "tan", "asin", "atan", "erf") and x < 0
            value = balls.opaque(name, -x.value if mirrored else x.value)
            return made(-value if mirrored and name != "cos" else value, x)
        return made(at_zero, x)

    return function


exp, log = _unary(math.exp, Real.exp), _unary(math.log, Real.log)
_MEANINGS: dict[str, Callable[[Any], Any]] = {
    "exp": Real.exp,
    "exp2": lambda x: 2**x,
    "expm1": lambda x: x.exp() - 1,
    "log1p": lambda x: log(1 + x),
    "log2": lambda x: log(x) / log(2),
    "log10": lambda x: log(x) / log(10),
    "sqrt": Real.sqrt,
    "cbrt": lambda x: -((-x) ** Fraction(1, 3)) if x < 0 else x ** Fraction(1, 3),
    "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": lambda x: 1 - 2 / ((2 * x).exp() + 1),
    "asinh": lambda x: log(x + (x * x + 1).sqrt()),
    "acosh": lambda x: log(x + (x * x - 1).sqrt()),
    "atanh": lambda x: log((1 + x) / (1 - x)) / 2,
    "degrees": lambda x: x * 180 / _PI,
    "radians": lambda x: x * _PI / 180,
    "fabs": abs,
    "isfinite": lambda x: True,
    "isinf": lambda x: False,
    "isnan": lambda x: False,
    **{name: _opaque(name, at_zero) for name, at_zero in _OPAQUE.items()},
}


def _classify(name: str) -> Callable[[object], bool]:
    return lambda x: _MEANINGS[name](x) if isinstance(x, Real) else getattr(math, name)(x)


def _isclose(a: object, b: object, *, rel_tol: Any = Fraction(1, 10**9), abs_tol: Any = 0) -> bool:
    x, y = number(a), number(b)
    if isinstance(x, float) or isinstance(y, float):
        return bool(x == y)
    return bool(abs(x - y) <= extreme([rel_tol * extreme([abs(x), abs(y)], GT), abs_tol], GT))


def _total(values: Iterable[object]) -> Any:
    return sum(map(number, values), Real(0))


def _mean(data: Iterable[object], weights: Iterable[Any] | None = None) -> Any:
    values = list(map(number, data))
    if not values:
        raise statistics.StatisticsError("mean requires at least one data point")
    shares = [1] * len(values) if weights is None else list(weights)
    return _total(x * share for x, share in zip(values, shares, strict=True)) / _total(shares)


def _variance(lost: int, root: bool) -> Callable[..., Any]:
    def function(data: Iterable[Any], centre: Any = None) -> Any:
        values = list(data)
        if len(values) <= lost:
            raise statistics.StatisticsError("variance requires more data points")
        middle = _mean(values) if centre is None else centre
        found = _total((x - middle) ** 2 for x in values) / (len(values) - lost)
        return found.sqrt() if root else found

    return function


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _unary(getattr(math, name), meaning) for name, meaning in _MEANINGS.items()},
    **{name: _classify(name) for name in ("isfinite", "isinf", "isnan")},
    "log": lambda x, base=None: log(x) if base is None else log(x) / log(base),
    "pow": lambda x, y: number(x) ** number(y),
    "hypot": lambda *xs: _total(x * x for x in xs).sqrt(),
    "dist": lambda p, q: _total((number(x) - y) ** 2 for x, y in zip(p, q, strict=True)).sqrt(),
    "copysign": lambda x, y: -abs(number(x)) if y < 0 else abs(number(x)),
    "fsum": _total,
    "isclose": _isclose,
}


class Conversion:
    """Stands for a type such as float, whose call would round."""

    def __init__(self, kind: type) -> None:
        self.kind = kind

    @property
    def dtype(self) -> Any:
        """numpy reads this from `dtype=float`, and then keeps the numbers as they are."""
        return sys.modules["numpy"].dtype(object)

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) != 1 or isinstance(arguments[0], str):
            return self.kind(*arguments)
        x = exact(arguments[0])
        if isinstance(arguments[0], Uniform):
            return arguments[0]
        if isinstance(x, Real) and (x.from_theta or isinstance(x.value, Term) or self.kind is float):
            return x
        return self.kind(x.value if isinstance(x, Real) and self.kind is Fraction else arguments[0])

    def __getattr__(self, name: str) -> Any:
        return getattr(self.kind, name)

    def __or__(self, other: Any) -> Any:
        return self.kind | other

    def __ror__(self, other: Any) -> Any:
        return other | self.kind


def _types(kinds: Any) -> Any:
    if isinstance(kinds, tuple):
        return tuple(map(_types, kinds))
    return kinds.kind if isinstance(kinds, Conversion) else kinds


def _isinstance(value: object, kinds: Any) -> bool:
    kinds = _types(kinds)
    if not isinstance(value, Real):
        return isinstance(value, kinds)
    if value.from_theta and isinstance(0.5, kinds) != isinstance(Fraction(1, 2), kinds):
        arithmetic.get().refuse("tests whether a utility is a float or a fraction", "Test for numbers.Real.")
    return isinstance(0.5, kinds)


def class_for_pattern(kind: Any, subject: object) -> Any:
    """`case kind():` is a test with `isinstance`, and needs a true class."""
    if isinstance(subject, Real):
        _isinstance(subject, kind)
    return _types(kind)


def _sum(values: Iterable[Any], /, start: Any = 0) -> Any:
    """A list that was made outside the run still holds floats."""
    terms: Iterable[Any] = (exact(x) if isinstance(x, float) and x == x else x for x in values)
    return sum(terms, start)


STAND_INS: dict[Any, Any] = {
    **{getattr(math, name): function for name, function in FUNCTIONS.items()},
    **{kind: Conversion(kind) for kind in (float, Fraction, Decimal)},
    isinstance: _isinstance,
    sum: _sum,
    sorted: ordered,
    statistics.median: lambda data: _mean((items := ordered(data))[(len(items) - 1) // 2 : len(items) // 2 + 1]),
    max: builtin(max, GT),
    min: builtin(min, LT),
    pow: lambda x, y, modulus=None: pow(x, y, modulus) if modulus or isinstance(y, int) and y >= 0 else number(x) ** y,  # noqa: RUF021
    statistics.mean: _mean,
    statistics.fmean: _mean,
    statistics.geometric_mean: lambda data: exp(_mean(map(log, data))),
    statistics.harmonic_mean: lambda data: 1 / _mean(1 / number(x) for x in data),
    statistics.pvariance: _variance(0, root=False),
    statistics.variance: _variance(1, root=False),
    statistics.pstdev: _variance(0, root=True),
    statistics.stdev: _variance(1, root=True),
}
