"""Stand-ins for numpy and scipy.special. An array of floats becomes an array of exact numbers.

numpy already sums, sorts, selects and multiplies arrays of objects through their own operators. Only the functions
that insist on floats are written here.
"""

import functools
import math
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from ..kernel.signs import GT, LT
from .extremes import extreme, has_unknown, position
from .real import Real, exact
from .scalars import FUNCTIONS, Conversion, exp, number
from .sorting import ordered

_exact = np.frompyfunc(lambda x: x if x != x else exact(x), 1, 1)


def exact_array(values: Any) -> Any:
    array = np.asarray(values)
    if array.dtype.kind == "f" and array.dtype.itemsize < 8:
        array = array.astype(str).astype(float)  # a float32 means the digits that it prints
    return array if array.dtype == object else np.asarray(_exact(array), dtype=object)


def _elementwise(function: Callable[..., Any], arity: int = 1, kind: type = object) -> Callable[..., Any]:
    each = np.frompyfunc(function, arity, 1)

    def apply(*arguments: Any, **options: Any) -> Any:
        found = each(*arguments, **options)
        return (
            found.astype(kind, copy=False)
            if isinstance(found, np.ndarray)
            else np.bool_(found)
            if kind is bool
            else found
        )

    vars(apply).update(reduce=each.reduce, accumulate=each.accumulate, outer=each.outer)
    return apply


def _log(x: Any) -> Any:
    return -math.inf if x == 0 else FUNCTIONS["log"](x)


def _close(a: Any, b: Any, rtol: Any, atol: Any) -> bool:
    x, y = number(a), number(b)
    if isinstance(x, float) or isinstance(y, float):
        return bool(x == y)
    return bool(abs(x - y) <= atol + rtol * abs(y))


def _isclose(a: Any, b: Any, rtol: Any = Fraction(1, 10**5), atol: Any = Fraction(1, 10**8), equal_nan: Any = 0) -> Any:
    return _elementwise(_close, 4, bool)(a, b, rtol, atol)


def _on_exact(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that would make floats of whole numbers."""
    return lambda values, *arguments, **options: function(exact_array(values), *arguments, **options)


def _skipping_nan(function: Callable[..., Any], neutral: float) -> Callable[..., Any]:
    def apply(values: Any, axis: int | None = None, **options: Any) -> Any:
        array = exact_array(values)
        missing = array != array
        # Where only nan is left, or it would tie with a true infinity, numpy's answer is not the neutral one.
        if neutral and missing.any() and np.any(np.all(missing | (array == neutral), axis=axis)):
            raise ValueError("nan has no place in an order")
        return function(np.where(missing, neutral, array), axis=axis, **options)

    return apply


def _along(function: Callable[..., Any], pick: Callable[[Any, int], Any], side: int) -> Callable[..., Any]:
    """A reduction that takes a whole row at once."""

    def apply(values: Any, axis: Any = None, *arguments: Any, keepdims: bool = False, **options: Any) -> Any:
        array = np.asarray(values) if type(values) in (list, tuple, np.ndarray) else None
        if array is None or arguments or options or isinstance(axis, tuple) or not has_unknown(list(array.flat)):
            return function(values, axis, *arguments, **options, **({"keepdims": True} if keepdims else {}))
        rows = array.reshape(-1) if axis is None else np.moveaxis(array, axis, -1)
        picked = [pick(list(row), side) for row in rows.reshape(-1, rows.shape[-1])]
        found = np.array(picked, dtype=np.intp if pick is position else object).reshape(rows.shape[:-1])
        return np.expand_dims(found, tuple(range(array.ndim)) if axis is None else axis) if keepdims else found[()]

    return apply


def _pairwise(function: Any, side: int) -> Callable[..., Any]:
    each = np.frompyfunc(lambda x, y: extreme([x, y], side), 2, 1)

    def apply(x: Any, y: Any, *arguments: Any, **options: Any) -> Any:
        exactly = np.asarray(x).dtype == object or np.asarray(y).dtype == object
        return (each if exactly else function)(x, y, *arguments, **options)

    vars(apply).update(reduce=function.reduce, accumulate=function.accumulate, outer=function.outer, at=function.at)
    return apply


def _sort(a: Any, *arguments: Any, **options: Any) -> Any:
    plain = type(a) in (list, tuple, np.ndarray) and not arguments and not options and has_unknown(list(a))
    return np.array(ordered(a), dtype=object) if plain else np.sort(a, *arguments, **options)


def _clip(a: Any, a_min: Any = None, a_max: Any = None, **options: Any) -> Any:
    low, high = options.pop("min", a_min), options.pop("max", a_max)
    raised = a if low is None else _EXTREMES["maximum"](a, low, **options)
    return raised if high is None else _EXTREMES["minimum"](raised, high, **options)


_EXTREMES: dict[str, Callable[..., Any]] = {"clip": _clip}
for _name, _side in (("max", GT), ("min", LT)):
    _EXTREMES[_name] = _EXTREMES[f"a{_name}"] = _along(getattr(np, _name), extreme, _side)
    _EXTREMES[f"arg{_name}"] = _along(getattr(np, f"arg{_name}"), position, _side)
    _EXTREMES[f"{_name}imum"] = _pairwise(getattr(np, f"{_name}imum"), _side)


def method(bound: Any) -> Any:
    """What stands for a method of an array."""
    name, array = bound.__name__, bound.__self__
    return functools.partial(_EXTREMES[name], array) if name in _EXTREMES and array.dtype == object else bound


_exps, _logs = _elementwise(exp), _elementwise(_log)


def _softmax(x: Any, axis: int | None = None) -> Any:
    weights = _exps(x)
    return weights / np.sum(weights, axis=axis, keepdims=True)


def _logsumexp(a: Any, axis: int | None = None, b: Any = None, keepdims: bool = False) -> Any:
    return _logs(np.sum(_exps(a) * (1 if b is None else np.asarray(b)), axis=axis, keepdims=keepdims))


def _norm(x: Any, ord: Any = None, axis: int | None = None, keepdims: bool = False) -> Any:
    sizes, p = np.abs(exact_array(x)), number(2 if ord is None else ord)
    if sizes.ndim > 1 and axis is None and ord is not None:
        raise TypeError("the norm of a matrix")
    if p == math.inf:
        return np.max(sizes, axis=axis, keepdims=keepdims)
    return np.sum(sizes**p, axis=axis, keepdims=keepdims) ** (1 / p)


_SAME = "exp exp2 expm1 log1p log2 log10 sqrt cbrt sinh cosh tanh sin cos tan fabs"
_NUMPY: dict[Any, Any] = {
    **{getattr(np, name): _elementwise(FUNCTIONS[name]) for name in _SAME.split()},
    **{
        getattr(np, f"arc{name}"): _elementwise(FUNCTIONS[f"a{name}"]) for name in ("sin", "cos", "tan", "sinh", "tanh")
    },
    **{getattr(np, name): _elementwise(FUNCTIONS[name], kind=bool) for name in ("isfinite", "isinf", "isnan")},
    **{getattr(np, name): _on_exact(getattr(np, name)) for name in ("mean", "var", "std", "average", "divide")},
    **{getattr(np, f"nan{name}"): _skipping_nan(getattr(np, name), -math.inf) for name in ("max", "argmax")},
    **{getattr(np, f"nan{name}"): _skipping_nan(getattr(np, name), math.inf) for name in ("min", "argmin")},
    **{getattr(np, name): function for name, function in _EXTREMES.items()},
    np.nansum: _skipping_nan(np.sum, 0),
    **{kind: Conversion(kind) for kind in (np.float16, np.float32, np.float64, np.longdouble)},
    np.log: _logs,
    np.power: _elementwise(lambda x, y: x**y if isinstance(y, int) and y >= 0 else number(x) ** y, 2),
    np.float_power: _elementwise(FUNCTIONS["pow"], 2),
    np.hypot: _elementwise(FUNCTIONS["hypot"], 2),
    np.logaddexp: _elementwise(lambda x, y: _log(exp(x) + exp(y)), 2),
    np.round: lambda a, decimals=0: _elementwise(lambda x: round(x, decimals))(a),
    np.isclose: _isclose,
    np.sort: _sort,
    np.allclose: lambda *arguments, **options: bool(np.all(_isclose(*arguments, **options))),
    np.nan_to_num: lambda x, **_: _elementwise(lambda value: value + Real(0) * value)(x),
    np.linalg.norm: _norm,
}
_NUMPY[np.around] = _NUMPY[np.round]
_SPECIAL: dict[str, Callable[..., Any]] = {
    "softmax": _softmax,
    "log_softmax": lambda x, axis=None: np.asarray(x) - _logsumexp(x, axis, keepdims=True),
    "logsumexp": _logsumexp,
    "expit": _elementwise(lambda x: 1 / (1 + exp(-x))),
    "logit": _elementwise(lambda x: _log(number(x) / (1 - x))),
    "erf": _elementwise(FUNCTIONS["erf"]),
}


@functools.cache
def _with_scipy(special: Any) -> dict[Any, Any]:
    return _NUMPY | {getattr(special, name): function for name, function in _SPECIAL.items()}


def stand_ins() -> dict[Any, Any]:
    special = sys.modules.get("scipy.special")
    return _with_scipy(special) if special else _NUMPY
