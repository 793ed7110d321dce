"""Parameters as a person reads them: a range, and the values at which a point is taken."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..kernel import linear
from ..kernel.group import Point
from ..kernel.linear import Comparison, Condition
from ..kernel.numbers import Extended, Number, ratio
from ..kernel.problem import Problem
from ..kernel.signs import EQ, GT, LT, flipped
from .names import RELATIONS
from .numbers import short


class Spelling(NamedTuple):
    name: Callable[[str], str] = str
    number: Callable[[Extended], str] = short
    relations: Mapping[int, str] = RELATIONS
    words: Callable[[str], str] = str  # how to write "and", "or", "True" and "False"


PLAIN = Spelling()


def _end(comparison: Comparison) -> Number:
    return ratio(-comparison.form.constant, comparison.form.terms[0][1])


def written(name: str, condition: Condition, spelling: Spelling = PLAIN) -> str:
    """A condition in one variable, such as 9/10 <= gamma < 1."""
    relations, number = spelling.relations, spelling.number
    if not any(comparison.form.terms for comparison in linear.comparisons(condition)):
        return spelling.words(str(linear.holds(condition, ())))
    if isinstance(condition, Comparison):
        return f"{spelling.name(name)} {relations[condition.signs]} {number(_end(condition))}"
    ends = {p.signs & ~EQ: p for p in condition.parts if isinstance(p, Comparison) and p.form.terms}
    if condition.kind == "all" and len(condition.parts) == 2 and ends.keys() == {LT, GT}:
        return f"{number(_end(ends[GT]))} {relations[flipped(ends[GT].signs)]} {written(name, ends[LT], spelling)}"
    parts = (written(name, p, spelling).join(("", "") if isinstance(p, Comparison) else "()") for p in condition.parts)
    return spelling.words(" and " if condition.kind == "all" else " or ").join(parts)


def every(problem: Problem, spelling: Spelling = PLAIN, mathematics: str = "{}") -> str:
    """Such as "for every T > 0". It is empty if no parameter is free."""
    parts, whole = [], {i for i, _, _ in problem.sizes.ranges} if problem.sizes else ()
    for i, (name, condition) in enumerate(problem.space.free, problem.d):
        plain = isinstance(condition, Comparison) and condition.form.terms
        subject = "" if plain else f"{mathematics.format(spelling.name(name))} with "
        parts.append(
            f"every {'whole ' * (i in whole)}{subject}{mathematics.format(written(name, condition, spelling))}"
        )
    return f"for {' and '.join(parts)}" if parts else ""


def scope(problem: Problem, spelling: Spelling = PLAIN, mathematics: str = "{}", theta: str = "θ") -> str:
    """What follows a claim in a sentence: `every`, and whether it is about almost every θ."""
    parts = [every(problem, spelling, mathematics), f"for almost every {theta}" * problem.space.generic]
    return ", ".join(filter(None, parts))


def chosen(problem: Problem, values: Point, spelling: Spelling = PLAIN) -> str:
    """Such as "T = 1", for one value of each free parameter."""
    pairs = zip(problem.space.free, values, strict=True)
    return ", ".join(f"{spelling.name(parameter.name)} = {spelling.number(value)}" for parameter, value in pairs)


def at(problem: Problem, values: Point) -> str:
    """What follows a point or an orbit in a sentence."""
    return f" at {chosen(problem, values)}" if values else ""


class Interval(NamedTuple):
    low: Extended
    high: Extended
    has_low: bool
    has_high: bool

    def __contains__(self, x: Any) -> bool:
        return bool(self.low < x < self.high or (x == self.low and self.has_low) or (x == self.high and self.has_high))

    def written(self, name: str, spelling: Spelling = PLAIN) -> str:
        """Such as 0 < gamma <= 1/2."""
        name, relations, number = spelling.name(name), spelling.relations, spelling.number
        if self.low == self.high:
            return f"{name} = {number(self.low)}"
        low = "" if isinstance(self.low, float) else f"{number(self.low)} {relations[LT | EQ * self.has_low]} "
        high = "" if isinstance(self.high, float) else f" {relations[LT | EQ * self.has_high]} {number(self.high)}"
        if not high:
            return f"{name} {relations[GT | EQ * self.has_low]} {number(self.low)}" if low else f"{name} = {name}"
        return low + name + high
