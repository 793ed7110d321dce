"""The [parameters] table, and what a parameter's name stands for in the other keys."""

import keyword
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import InputError, place, quoted, suggestion
from ..kernel.limits import TooLarge, metered
from ..kernel.linear import Condition
from ..kernel.numbers import Number
from ..kernel.parameters import samples
from ..kernel.score import Expression
from ..kernel.sizes import WRITTEN, Ratio
from ..kernel.term import Value, power, variable
from ..notation import encoding
from ..notation.definitions import Setting
from ..notation.formulas import WORDS, number, read_formula
from ..notation.names import Names, composed
from ..notation.numbers import NotANumber, exact, read_number, read_whole
from . import values
from .constraints import read_constraint

_RELATION = re.compile("[<>=≤≥≠]")


@dataclass(frozen=True)
class Parameters:
    listed: Mapping[str, Number | Condition]  # a value or a range, in the order of the table

    @property
    def fixed(self) -> dict[str, Number]:
        return {name: x for name, x in self.listed.items() if not isinstance(x, Condition)}

    @property
    def free(self) -> dict[str, Condition]:
        return {name: x for name, x in self.listed.items() if isinstance(x, Condition)}

    def document(self) -> list[Any]:
        return [
            [name, encoding.condition(x) if isinstance(x, Condition) else exact(x)] for name, x in self.listed.items()
        ]

    def expressions(self, d: int) -> dict[str, Expression]:
        """What each name stands for in a score over d outcomes."""
        free = {name: Expression("outcome", detail=i) for i, name in enumerate(self.free, d)}
        return free | {name: number(value) for name, value in self.fixed.items()}

    def named(self, value: object) -> str | None:
        name = composed(value.strip()) if isinstance(value, str) else None
        return name if name in self.listed else None

    def number(self, value: object, read: Callable[[object], Number] = read_number) -> Number:
        """For a key that takes a number or a fixed parameter."""
        if (name := self.named(value)) is None:
            try:
                return read(value)
            except NotANumber as error:
                if not error.text.isidentifier():
                    raise
                mend = suggestion(value, self.listed) if self.listed else "Write a number, or add it to [parameters]."
                raise InputError(
                    f"{quoted(value)} is not a finite number, and no parameter has that name. {mend}"
                ) from None
        if name in self.free:
            raise cannot_be_free(name, "this key")
        with place(f"the parameter {name}"):
            return read(self.listed[name])

    def setting(self, value: object, setting: Setting) -> Number | str:
        """A number, or the name of a free parameter whose whole range the setting allows."""
        if (name := self.named(value)) is None or name not in self.free or not setting.may_be_free:
            return self.number(value, setting.read)
        if refused := setting.refusal(self.free[name]):
            raise InputError(
                f"the range of {name} has a value that is not allowed: {refused} Narrow parameters.{name}."
            )
        return name

    def quotient(self, text: str, d: int) -> Ratio:
        """An expression in the parameters, as a quotient of polynomials in the free ones."""

        def of(e: Expression) -> tuple[Value, Value]:
            if not e.operands:
                return (variable(e.detail), 1) if e.operation == "outcome" else e.detail.as_integer_ratio()
            whole_power = (
                e.operation == "**" and e.operands[1].operation == "number" and e.operands[1].detail in range(9)
            )
            if e.operation not in ("+", "-", "*", "/") and not whole_power:
                raise InputError(f"found {quoted(text)}, expected sums and products of parameters and whole numbers.")
            (a, b), (c, x) = map(of, e.operands)
            if whole_power:
                return power(a, e.operands[1].detail), power(b, e.operands[1].detail)
            return {"+": (a * x + c * b, b * x), "-": (a * x - c * b, b * x), "*": (a * c, b * x), "/": (a * x, b * c)}[
                e.operation
            ]

        return Ratio(*of(read_formula(text, Names([]), self.expressions(d))))

    def free_in(self, value: object) -> list[str]:
        return (
            [word for word in re.findall(r"\w+", composed(value)) if word in self.free]
            if isinstance(value, str)
            else []
        )

    def size(self, value: object) -> int:
        """A block's size, or the size with which it is written if that is free."""
        if self.free_in(value):
            return WRITTEN
        if not isinstance(value, str) or not self.listed.keys() & re.findall(r"\w+", composed(value)):
            return int(self.number(value, read_whole))
        return read_whole(self.quotient(value, 0).at(0, ()))

    def require_unlike(self, outcomes: Names, options: Collection[object]) -> None:
        taken = {composed(option) for option in options if isinstance(option, str)}
        for name in self.listed:
            if owner := "an outcome" if outcomes.find(name) is not None else "an option" * (name in taken):
                raise InputError(f"parameters.{name}: {owner} has this name already. Give the parameter another.")


def cannot_be_free(name: str, what: str) -> InputError:
    mend = f"Give it one value, in [parameters] or with --set parameters.{name}=VALUE."
    return InputError(f"the parameter {name} is free, and {what} cannot be. {mend}")


def _range(name: str, value: object) -> Condition:
    def other(word: str) -> InputError:
        mend = "Put a constraint between parameters, or on outcomes, in space.where."
        if word in ("inf", "oo", "infinity"):
            mend = f'Leave out an end that is infinite. For every number, write "{name} == {name}".'
        return InputError(f"the range mentions {quoted(word)}, and may mention only {name}. {mend}")

    found = read_constraint(value, Names([], [name]), unknown=other)
    if isinstance(value, str) and name not in re.findall(r"\w+", composed(value)):
        raise InputError(f'the range does not mention {name}. Write it like "0 < {name} <= 1".')
    try:
        with metered():
            inhabited = samples(found)
    except TooLarge as limit:
        raise InputError(f"{limit}. Simplify the range.") from None
    if not inhabited:
        raise InputError(f"the range is empty: no number meets {quoted(value)}. Widen it.")
    return found


def _parameter(name: str, value: object) -> Number | Condition:
    if not name.isidentifier():
        raise InputError(
            "a parameter's name must be one word of letters, digits and _, with no digit first. Rename it."
        )
    if name in WORDS or keyword.iskeyword(name):
        raise InputError("formulas use this word already. Give the parameter another name.")
    if (
        _RELATION.search(value)
        if isinstance(value, str)
        else getattr(value, "is_Boolean", False) or getattr(value, "is_Relational", False)
    ):
        return _range(name, value)
    mend = f'Write a number such as 0.25 or "2/3", or a range such as "0 < {name} <= 1".'
    if isinstance(value, list | tuple | Mapping):
        raise InputError(f"found {quoted(value)}, which is neither a number nor a range. {mend}")
    try:
        return read_number(value)
    except NotANumber:
        raise InputError(f"{quoted(value)} is neither a number nor a range. {mend}") from None


def read_parameters(value: object) -> Parameters:
    with place("parameters"):
        table = values.table(value)
    listed = {}
    for name, written in table.items():
        with place(f"parameters.{name}"):
            listed[name] = _parameter(name, written)
    return Parameters(listed)
