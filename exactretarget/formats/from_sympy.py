"""A sympy condition as the text of a constraint."""

import operator
from typing import Any

import sympy

from ..errors import InputError, quoted
from ..kernel.numbers import Number
from ..notation.numbers import read_number

_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
_RELATIONS["!="] = operator.ne
_EXCLUDING = {"negative": ">=", "zero": "!=", "positive": "<="}  # a sign, and what holds without it
_ARITHMETIC = {sympy.Add: " + ", sympy.Mul: " * ", sympy.Pow: " ** "}
_CALLS = {sympy.Abs: "abs", sympy.Max: "max", sympy.Min: "min"}


def _float(value: Any) -> object:
    """A double is read as Python's floats are. Any other Float must be the decimal that it prints as."""
    if value._prec == 53 and sympy.Float(float(value))._mpf_ == value._mpf_:
        return float(value)
    read_number(digits := str(value))  # which refuses a huge exponent before sympy works on it
    if sympy.Float(digits, precision=value._prec)._mpf_ != value._mpf_:
        raise InputError(f"the Float {quoted(digits)} is a rounded value. Use sympy.Rational.")
    return digits


def number(value: Any) -> Number:
    if not (value.is_Rational or value.is_Float):
        raise InputError(f"{quoted(str(value))} is not a rational number. Use sympy.Rational.")
    return read_number(_float(value) if value.is_Float else value)


def expression(value: Any) -> str:
    if value.is_Symbol:
        return repr(value.name)
    if value.is_Rational or value.is_Float:
        return f"({number(value)})"
    if type(value) in _CALLS:
        return f"{_CALLS[type(value)]}({', '.join(map(expression, value.args))})"
    if type(value) not in _ARITHMETIC:
        raise InputError(f"{quoted(str(value))} is not linear. Use sums of outcomes with rational coefficients.")
    return f"({_ARITHMETIC[type(value)].join(map(expression, value.args))})"


def joined(parts: list[str | bool], every: bool) -> str | bool:
    texts = [part for part in parts if isinstance(part, str)]
    if (not every) in parts:
        return not every
    return f"({(' and ' if every else ' or ').join(texts)})" if texts else every


def _condition(value: Any) -> str | bool:
    if value is sympy.true or value is sympy.false:
        return bool(value)
    if isinstance(value, sympy.Implies | sympy.Equivalent | sympy.Xor | sympy.ITE):
        return _condition(value.to_nnf(simplify=False))
    if isinstance(value, sympy.And | sympy.Or):
        return joined(list(map(_condition, value.args)), isinstance(value, sympy.And))
    if isinstance(value, sympy.Not):
        inner = _condition(value.args[0])
        return f"(not {inner})" if isinstance(inner, str) else not inner
    if not value.is_Relational:
        return expression(value)
    ends = [1 if side is sympy.oo else -1 if side is -sympy.oo else 0 for side in value.args]
    sides = [expression(side) for side, end in zip(value.args, ends, strict=True) if not end]
    # Every real number compares with infinity as 0 does.
    return bool(_RELATIONS[value.rel_op](*ends)) if any(ends) else f"({value.rel_op.join(sides)})"


def assumed(symbol: Any) -> str | bool:
    """Sympy drops whatever a symbol's assumptions imply, so they are part of the constraint."""
    facts = symbol.assumptions0
    excluded = [sign for sign in _EXCLUDING if facts.get(sign) is False]
    stated = sympy.Symbol("x", real=True, **dict.fromkeys(excluded, False)).assumptions0 if len(excluded) < 3 else {}
    if beyond := [fact for fact in facts if stated.get(fact) != facts[fact]]:
        given = getattr(symbol, "_assumptions_orig", facts)
        fact = next((fact for fact in given if fact in beyond), beyond[0])
        mend = "Only real, and a sign such as positive, can be assumed. For whole numbers, give the space a grid."
        raise InputError(f"the symbol {symbol.name!r} has {fact}={facts[fact]}, which no constraint can state. {mend}")
    if excluded in (["negative", "zero"], ["zero", "positive"], ["negative", "positive"]):
        (left,) = _EXCLUDING.keys() - excluded
        return f"{symbol.name!r} { {'positive': '>', 'negative': '<', 'zero': '=='}[left] } 0"
    return f"{symbol.name!r} {_EXCLUDING[excluded[0]]} 0" if excluded else True


def with_assumptions(text: str | bool, value: Any) -> str | None:
    """With those of the symbols in `value`. None where it holds everywhere."""
    symbols = sorted(value.atoms(sympy.Symbol), key=lambda symbol: symbol.name)
    found = joined([text, *map(assumed, symbols)], every=True)
    return found if isinstance(found, str) else None if found else "1 < 0"


def constraint_text(value: Any) -> str | None:
    return with_assumptions(_condition(value), value)
