"""Who wins at many points at once, in floats. It only guides the search: the kernel recounts whatever is kept."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ...kernel.limits import tick
from ...kernel.linear import Comparison, Condition
from ...kernel.options import SETS
from ...kernel.problem import Problem
from ...kernel.rules import Function, Score
from ...kernel.score import REDUCTIONS, Expression
from ...kernel.signs import EQ, GT, LT
from ...kernel.term import Term, Variable
from ...kernel.tree import Branch, Cases

Array = Any  # a column of `points` is a point, with the free parameters last

_TIE = 1e-13
_OPERATIONS: dict[str, Callable[..., Array]] = {
    **dict.fromkeys(["+", "sum"], np.add),
    **dict.fromkeys(["*", "product"], np.multiply),
    **dict.fromkeys(["max", "greatest"], np.maximum),
    **dict.fromkeys(["min", "least"], np.minimum),
    "-": np.subtract,
    "/": lambda x, y: np.divide(x, y) if np.all(y) else np.where(y == 0, 0, np.divide(x, y)),
    "**": np.power,
}
_UNARY: dict[str, Callable[[Array], Array]] = {
    "exp": np.exp,
    "log": lambda x: np.where(x > 0, np.log(x), 0),
    "inverse": lambda x: np.where(x == 0, 0, np.divide(1, x)),
}


def _has(difference: Array, size: Array, signs: int) -> Array:
    """Whether it has one of the signs, where what is small beside `size` counts as 0."""
    margin = _TIE * size
    if signs in (GT, LT | EQ):
        return difference > margin if signs == GT else difference <= margin
    if signs in (LT, GT | EQ):
        return difference < -margin if signs == LT else difference >= -margin
    return (abs(difference) <= margin) == (signs == EQ)


def can_guess(problem: Problem) -> bool:
    rule = problem.rule
    return isinstance(rule, Score) or (isinstance(rule, Function) and isinstance(rule.seen, Cases))


class Evaluation:
    def __init__(self, problem: Problem, vectors: list[list[tuple[int, float]]], points: Array) -> None:
        self.problem, self.points = problem, points
        self.utilities = [functools.reduce(np.add, [points[i] * c for i, c in x] or [0.0]) for x in vectors]
        self.size, self.known = 4 * abs(points[:, :1]).max() + 1e-3, dict[object, Array]()
        self._cost = 2 + points.shape[1] // 1000

    def variable(self, v: Variable) -> Array:
        if isinstance(v, int):
            return self.points[v]
        if v not in self.known:
            parts = [self.variable(x) if v.kind == "product" else self.term(x)[0] for x in v.arguments]
            self.known[v] = _UNARY[v.kind](*parts) if v.kind in _UNARY else functools.reduce(_OPERATIONS[v.kind], parts)
        return self.known[v]

    def term(self, term: Term) -> tuple[Array, Array]:
        tick(self._cost * 3 * len(term.terms))
        parts = [float(c) * self.variable(v) for v, c in term.terms]
        return sum(parts, float(term.constant)), sum(map(abs, parts), abs(float(term.constant)))

    def holds(self, condition: Condition) -> Array:
        if isinstance(condition, Comparison):
            if condition not in self.known:
                self.known[condition] = _has(*self.term(Term(*condition.form)), condition.signs)
            return self.known[condition]
        join = np.logical_and if condition.kind == "all" else np.logical_or
        return functools.reduce(join, map(self.holds, condition.parts), condition.kind == "all")

    def score(self, e: Expression, side: str, visiting: tuple[int, ...] = ()) -> Array:
        operation, options = e.operation, self.problem.listed
        if operation in ("number", "outcome"):
            return float(e.detail) if operation == "number" else self.points[e.detail]
        if not e.operands:
            option = visiting[e.detail]
            return self.utilities[option] if operation == "utility" else float(options[option].mark)
        key = id(e), side if "X" in e.sets else "", tuple(visiting[k] for k in sorted(e.visited))
        if key not in self.known:
            self.known[key] = self._computed(e, side, visiting)
        return self.known[key]

    def _computed(self, e: Expression, side: str, visiting: tuple[int, ...]) -> Array:
        tick(3 * self._cost)
        if e.operation in REDUCTIONS:
            sides = SETS[side if e.detail == "X" else e.detail]
            members = [(k, o.weight) for k, o in enumerate(self.problem.listed) if o.side in sides]
            values = ((self.score(e.operands[0], side, (k, *visiting)), weight) for k, weight in members)
            weighted = (x if weight == 1 or e.operation != "sum" else x * float(weight) for x, weight in values)
            return functools.reduce(_OPERATIONS[e.operation], weighted)
        operands = [self.score(x, side, visiting) for x in e.operands]
        if e.operation == "compare":
            return _has(operands[0] - operands[1], self.size, e.detail) * 1.0
        if e.operation == "if":
            return np.where(operands[0] != 0, *operands[1:])
        return (
            _UNARY[e.operation](*operands)
            if e.operation in _UNARY
            else functools.reduce(_OPERATIONS[e.operation], operands)
        )

    def winners(self) -> tuple[Array, Array]:
        if isinstance(rule := self.problem.rule, Score):
            a, b = self.score(rule.simplified.first, "A"), self.score(rule.simplified.second, "B")
            size = abs(a) + abs(b)
            return _has(a - b, size, GT), _has(a - b, size, LT)
        cases = self.problem.cases(None)
        reached: dict[Branch, Array] = {cases.root: True}
        for number, (comparison, *branches) in reversed(list(enumerate(cases.questions))):
            if np.any(here := reached.pop(number, False)):
                tick(4 * self._cost)
                yes = self.holds(comparison)
                for branch, taken in zip(branches, (yes, np.logical_not(yes)), strict=True):
                    reached[branch] = reached.get(branch, False) | (here & taken)
        return reached.get("A", False), reached.get("B", False)


class Rough:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._vectors = [[(i, float(c)) for i, c in o.vector] for o in problem.listed]

    def sides(self, points: Array) -> tuple[Array, Array]:
        """Where A wins inside Θ, and where B does. `distinct` is left to the caller."""
        tick(30 + points.size // 200)
        with np.errstate(all="ignore"):
            evaluation = Evaluation(self.problem, self._vectors, points)
            inside = np.broadcast_to(evaluation.holds(self.problem.space.condition), points.shape[1])
            a, b = evaluation.winners()
        return inside & a, inside & b
