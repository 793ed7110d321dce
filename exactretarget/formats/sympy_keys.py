"""A problem's keys with sympy's symbols, expressions and sets put as a file would put them."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy

from ..errors import InputError, place, quoted
from ..kernel.numbers import Number
from .from_sympy import assumed, number
from .values import sequence


def _is_expression(value: object) -> bool:
    return isinstance(value, sympy.Expr) and not value.is_Matrix


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable | sympy.MatrixBase) and not isinstance(value, str | bytes | Mapping)


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, sympy.MatrixBase) else sequence(value)


class _Translation:
    def __init__(self) -> None:
        self.symbols: dict[Any, None] = {}  # in the order met
        self.unnamed: dict[str, dict[str, Number]] = {}

    def name(self, value: Any) -> Any:
        if not isinstance(value, sympy.Symbol):
            return value
        self.symbols[value] = None
        return value.name

    def keyed(self, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return self.name(value)
        found = {self.name(key): item for key, item in value.items()}
        if len(found) < len(value):
            raise InputError("two keys have one name. Keep one.")
        return found

    def vector(self, value: Any) -> Any:
        if not _is_expression(value):
            return self.keyed(value)
        mend = "Use a sum of outcomes with rational coefficients."
        refusal = InputError(f"{quoted(str(value))} is not linear. {mend}")
        plain = sympy.Add | sympy.Mul | sympy.Symbol | sympy.Rational | sympy.Float
        if not all(isinstance(part, plain) for part in sympy.preorder_traversal(value)):
            raise refusal
        exact = value.xreplace({x: sympy.Rational(*number(x).as_integer_ratio()) for x in value.atoms(sympy.Float)})
        found: dict[str, Number] = {}
        for term in filter(None, sympy.Add.make_args(exact.expand())):
            coefficient, symbol = term.as_coeff_Mul()
            if symbol == 1:
                raise InputError(f"{quoted(str(value))} has a constant term, which an option cannot have. {mend}")
            if not isinstance(symbol, sympy.Symbol):
                raise refusal
            found[symbol.name] = found.get(self.name(symbol), 0) + number(coefficient)
        return found

    def option(self, value: Any) -> Any:
        """An expression is an option whose name is the way it prints."""
        if isinstance(value, sympy.Symbol) or not _is_expression(value):
            return self.name(value)
        vector = self.vector(value)
        if self.unnamed.setdefault(str(value), vector) != vector:
            raise InputError(f"two options print as {quoted(str(value))}. Name them in options.")
        return str(value)

    def options(self, value: Any) -> Any:
        if _is_list(value) and (listed := _items(value)) and all(map(_is_expression, listed)):
            for option in listed:
                self.option(option)
            value = {}
        if not isinstance(value, Mapping):
            return value
        found = {}
        for name, written in self.keyed(value).items():
            with place(name):
                found[name] = self.vector(written)
        for name, vector in self.unnamed.items():
            if found.setdefault(name, vector) != vector:
                raise InputError(f"{quoted(name)} is the name of one option and the expression of another. Rename it.")
        return found


def plain_keys(written: Mapping[str, Any]) -> tuple[dict[str, Any], list[str], dict[str, Any]]:
    """The keys; the constraints that the symbols' assumptions make; and the symbols, by name."""
    data, translation = dict(written), _Translation()
    for key in ("outcomes", "A", "B", "other", "multiplicity"):
        with place(key):
            if isinstance(data.get(key), Mapping):
                data[key] = translation.keyed(data[key])
            elif _is_list(data.get(key)):
                data[key] = list(map(translation.name if key == "outcomes" else translation.option, _items(data[key])))
    if "options" in data or translation.unnamed:
        with place("options"):
            data["options"] = translation.options(data.get("options", {}))
    if isinstance(rule := data.get("rule"), Mapping):
        with place("rule"):
            data["rule"] = {
                k: translation.keyed(x) if k in ("choice", "base", "initial") else x for k, x in rule.items()
            }
    signs = [text for text in map(assumed, translation.symbols) if isinstance(text, str)]
    return data, signs, {symbol.name: symbol for symbol in reversed(translation.symbols)}
