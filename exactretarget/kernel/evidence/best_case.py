"""A never wins, because it does not win even when the options only in A are best and those only in B worst."""

import math
from dataclasses import dataclass

from ..arithmetic import AT_A_POINT
from ..limits import require
from ..problem import Problem
from ..rules import Score
from ..score import Entry, Expression
from ..shape import RISES, Shape
from ..signs import EQ, LT, among
from .fact import Bounds, Evidence, Fact

_RANK = {"A": 1, "both": 0, "other": 0, "B": -1}


def _reads_theta(expression: Expression) -> bool:
    return any(part.operation in ("utility", "outcome") for part in expression.parts())


def _is_level(expression: Expression, signs: int) -> bool:
    """Whether it is the weight of the options of C that compare so with the option that is being visited."""
    return expression.detail == "C" and expression.tally == (signs, Expression("utility", detail=1))


def _convex(upper: Expression, lower: Expression, shape: Shape) -> bool:
    """Whether these are L(the weight up to and with this option) and L(the weight below it), for a convex L."""
    if upper == lower:
        return not (_reads_theta(upper) or upper.visited or "X" in upper.sets)
    if _is_level(upper, LT | EQ) and _is_level(lower, LT):
        return True
    if (upper.operation, len(upper.operands)) != (lower.operation, len(lower.operands)):
        return False
    if not all(_convex(x, y, shape) for x, y in zip(upper.operands, lower.operands, strict=True)):
        return False
    if upper.operation not in ("-", "*", "/", "**") or upper.operands[1] != lower.operands[1]:
        return upper.operation in ("+", "max")
    varying, constant = upper.operands
    if upper.operation == "**":
        return constant.operation == "number" and constant.detail >= 1 and among(shape.signs(varying), RISES)
    return upper.operation == "-" or among(shape.signs(constant), RISES)


def _by_rank(score: Expression, shape: Shape) -> bool:
    """Whether each level gets L(weight up to and with it) − L(weight below it), and shares that by weight."""
    if (score.operation, score.detail) != ("sum", "X") or (rate := score.operands[0]).operation != "/":
        return False
    chance, level = rate.operands
    return chance.operation == "-" and _is_level(level, EQ) and _convex(chance.operands[0], chance.operands[1], shape)


@dataclass(frozen=True)
class BestCase(Evidence):
    kind = "best-case"

    def check(self, problem: Problem) -> Fact:
        rule = problem.by_utility
        known = isinstance(rule, Score) and (
            not (_reads_theta(rule.first) or _reads_theta(rule.second))
            or (rule.first == rule.second and _by_rank(rule.first, Shape()))
        )
        require(known, "no best case is known for this rule")
        entries = [Entry(_RANK[o.side], o.side, o.weight * o.span, o.mark) for o in problem.options]
        require(AT_A_POINT.winner(*rule.values(AT_A_POINT, entries, lambda _: 0)) != "A", "A wins in its best case")
        return Fact(Bounds(math.inf), one_family=True)
