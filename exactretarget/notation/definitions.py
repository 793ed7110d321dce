"""The built-in rules, each defined once, as a formula. A certificate holds the score, and never the name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..errors import InputError
from ..kernel.linear import Condition
from ..kernel.numbers import Number
from ..kernel.options import Option
from ..kernel.parameters import samples
from ..kernel.problem import Problem
from ..kernel.rules import Score
from ..kernel.score import Expression
from .formulas import number, read_formula
from .names import Names
from .numbers import read_number, read_positive, read_whole


class Setting(NamedTuple):
    read: Callable[[object], Number]  # refuses a value that is not allowed
    example: str
    may_be_free: bool = True

    def refusal(self, condition: Condition) -> str | None:
        """Why some value of a range is not allowed. What a setting allows can change only at 0 and at 1."""
        try:
            for value in reversed(samples(condition, 1)):
                self.read(value)
        except InputError as error:
            return str(error)
        return None


def chance(read: Callable[[object], Number]) -> Callable[[object], Number]:
    def checked(value: object) -> Number:
        if not 0 <= (found := read(value)) <= 1:
            raise InputError(f"found {found}, expected a number between 0 and 1.")
        return found

    return checked


@dataclass(frozen=True)
class Definition:
    formula: str
    settings: Mapping[str, Setting] = field(default_factory=dict)
    extra: str | None = None  # a key that names options: "base" gives them weights, and "choice" marks one

    @cached_property
    def template(self) -> Expression:
        holes = {name: Expression("setting", detail=name) for name in self.settings}
        return read_formula(self.formula, Names([]), holes, marks=True)

    def score(self, settings: Mapping[str, Expression]) -> Score:
        def filled(e: Expression) -> Expression:
            if e.operation == "setting":
                return settings[e.detail]
            return Expression(e.operation, tuple(map(filled, e.operands)), e.detail)

        expression = filled(self.template)
        return Score(expression, expression)

    def suits(self, options: Sequence[Option]) -> bool:
        """Whether the weights and marks are what this rule takes them for."""
        whole = self.extra == "base" or all(isinstance(o.weight, int) and o.weight > 0 for o in options)
        marked = [(o.mark, o.span) for o in options if o.mark]
        return whole and marked == [(1, 1)] * (self.extra == "choice" and bool(options))


def _by_rank(cumulative: str) -> str:
    """`cumulative` is the chance of ending among the worst fraction P of C. A level shares its chance by weight."""
    upper, lower = (cumulative.replace("P", f"(sum(v {sign} u for v in C) / len(C))") for sign in ("<=", "<"))
    return f"sum(({upper} - {lower}) / sum(v == u for v in C) for u in X)"


RULES = {
    "optimal": Definition("max(X) >= max(C)"),
    "anti-optimal": Definition("min(X) <= min(C)"),
    "frac-optimal": Definition("sum(u == max(C) for u in X) / sum(u == max(C) for u in C)"),
    "boltzmann": Definition(
        "sum(exp(u / temperature) for u in X) / sum(exp(u / temperature) for u in C)",
        {"temperature": Setting(read_positive, "1")},
    ),
    "satisfice": Definition(
        "sum(u >= threshold for u in X) / max(1, sum(u >= threshold for u in C))",
        {"threshold": Setting(read_number, "3")},
    ),
    "best-of-k": Definition(_by_rank("P ** k"), {"k": Setting(read_whole, "2", may_be_free=False)}),
    "quantilizer": Definition(
        _by_rank("max(P - (1 - q), 0) / q"), {"q": Setting(chance(read_positive), '"1/2"')}, "base"
    ),
    "uniform": Definition("len(X) / len(C)"),
    "stubborn": Definition("max(mark(u) for u in X)", extra="choice"),
}


def built_in(name: str, **settings: Number) -> Score:
    return RULES[name].score({key: number(value) for key, value in settings.items()})


def _fillings(template: Expression, expression: Expression) -> dict[str, Expression]:
    """What stands in the place of each setting, as far as the two are alike."""
    if template.operation == "setting":
        return {template.detail: expression}
    pairs = zip(template.operands, expression.operands, strict=False)
    return {name: found for pair in pairs for name, found in _fillings(*pair).items()}


def _setting(setting: Setting, expression: Expression, problem: Problem) -> Number | str | None:
    """A number or a free parameter's name, if the setting allows it."""
    if expression.operation == "outcome" and expression.detail >= problem.d and setting.may_be_free:
        parameter = problem.space.free[expression.detail - problem.d]
        return None if setting.refusal(parameter.range) else parameter.name
    try:
        return setting.read(expression.detail) if expression.operation == "number" else None
    except InputError:
        return None


def recognised(problem: Problem) -> tuple[str, dict[str, Number | str]] | None:
    """The built-in score that the rule is, with its settings. Text is the name of a free parameter."""
    if not isinstance(score := problem.rule, Score):
        return None
    for name, definition in RULES.items():
        found = _fillings(definition.template, score.first)
        read = {key: _setting(definition.settings[key], e, problem) for key, e in found.items()}
        settings = {key: value for key, value in read.items() if value is not None}
        if (
            len(settings) == len(definition.settings)
            and definition.score(found) == score
            and definition.suits(problem.options)
        ):
            return name, settings
    return None
