"""A sympy set as the keys of [space], or as the text of a constraint."""

from collections.abc import Sequence
from typing import Any

import sympy

from ..errors import InputError, quoted
from ..kernel.numbers import Number
from .from_sympy import expression, joined, number, with_assumptions
from .values import MAX_EXPANDED

_COMBINED = sympy.Union | sympy.Intersection | sympy.Complement


def _refusal(value: Any) -> InputError:
    mend = (
        "Use Interval, FiniteSet, a finite Range or Reals, and their products, unions, intersections and complements."
    )
    return InputError(f"the {type(value).__name__} set {quoted(str(value))} cannot be stated as a space. {mend}")


def _flat(element: Any) -> list[Any]:
    return [x for part in element for x in _flat(part)] if isinstance(element, sympy.Tuple) else [element]


def _elements(value: Any) -> list[list[Any]] | None:
    """The points of a set that lists them."""
    if isinstance(value, sympy.Range) and not value.free_symbols and value.size.is_finite:
        if value.size > MAX_EXPANDED:
            raise InputError(f"{value} is past the limit of {MAX_EXPANDED:,} values. Use an Interval.")
        return [[x] for x in value]
    return list(map(_flat, value.args)) if isinstance(value, sympy.FiniteSet) else None


def _dimension(value: Any) -> int:
    if value is sympy.EmptySet:
        raise InputError("the set is empty, and so is the space. Widen it.")
    if isinstance(value, sympy.Interval):
        return 1
    if isinstance(value, sympy.ProductSet):
        return sum(map(_dimension, value.args))
    if isinstance(value, _COMBINED):
        found = set(map(_dimension, value.args))
    elif elements := _elements(value):
        found = set(map(len, elements))
    else:
        raise _refusal(value)
    if len(found) > 1:
        raise InputError(
            f"{quoted(str(value))} mixes points of {min(found)} and {max(found)} coordinates. Use one size."
        )
    return found.pop()


def _require_dimension(value: Any, d: int) -> None:
    if (found := _dimension(value)) != d:
        mend = f"Give one factor for each outcome, as in Interval(0, 1)**{d}." if d > 1 else "Use a set of numbers."
        raise InputError(f"the set has dimension {found}, expected {d}. {mend}")


def _membership(value: Any, names: Sequence[str]) -> str | bool:
    if isinstance(value, sympy.Interval):
        ends = (value.start, ">", value.left_open), (value.end, "<", value.right_open)
        bounds = [(end, relation + "=" * (not strict)) for end, relation, strict in ends if not end.is_infinite]
        return joined([f"{names[0]!r} {relation} {expression(end)}" for end, relation in bounds], every=True)
    if isinstance(value, sympy.ProductSet):
        parts, start = [], 0
        for factor in value.args:
            stop = start + _dimension(factor)
            parts.append(_membership(factor, names[start:stop]))
            start = stop
        return joined(parts, every=True)
    if isinstance(value, _COMBINED):
        parts = [_membership(part, names) for part in value.args]
        if isinstance(value, sympy.Complement):
            parts[1] = f"(not {parts[1]})" if isinstance(parts[1], str) else not parts[1]
        return joined(parts, every=not isinstance(value, sympy.Union))
    points = (zip(names, point, strict=True) for point in _elements(value) or ())
    return joined(
        [joined([f"{n!r} == {expression(x)}" for n, x in point], every=True) for point in points], every=False
    )


def _values(value: Any) -> set[Number] | None:
    """Finitely many numbers among which every coordinate lies, if there evidently are such."""
    if (elements := _elements(value)) is not None:
        return {number(x) for point in elements for x in point}
    if isinstance(value, sympy.Interval):
        return None
    parts = list(map(_values, value.args[:1] if isinstance(value, sympy.Complement) else value.args))
    known = [part for part in parts if part is not None]
    if isinstance(value, sympy.Intersection):
        return min(known, key=len, default=None)
    return set().union(*known) if len(known) == len(parts) else None


def _factors(value: Any) -> list[Any]:
    return [x for part in value.args for x in _factors(part)] if isinstance(value, sympy.ProductSet) else [value]


def set_text(value: Any, names: Sequence[str]) -> str | None:
    """The constraint that these coordinates lie in the set. None where it holds everywhere."""
    _require_dimension(value, len(names))
    return with_assumptions(_membership(value, names), value)


def set_keys(value: Any, d: int) -> dict[str, Any]:
    """The keys that a file would use. Those of `each` and `where` are still sets."""
    _require_dimension(value, d)
    if value.free_symbols:
        return {"where": [value]}
    first, *others = _factors(value)
    power = len(others) == d - 1 and all(factor == first for factor in others)
    if isinstance(value, sympy.FiniteSet) and not power:
        return {"points": [list(map(number, _flat(point))) for point in value.args]}
    values = _values(first if power else value)
    keys: dict[str, Any] = {} if values is None else {"grid": sorted(values)}
    if not power:
        return keys | {"where": [value]}
    return keys if _elements(first) else keys | {"each": [first]}
