"""A space as a sympy condition."""

from itertools import combinations
from typing import Any

import sympy

from ..errors import InputError
from ..kernel import linear
from ..kernel.linear import Comparison, Condition
from ..kernel.problem import Problem
from ..notation.names import RELATIONS, Names

_MAX_OUTCOMES = 1_000


def space_to_sympy(problem: Problem) -> Any:
    space = problem.space
    if space.kind == "distribution" or problem.d > _MAX_OUTCOMES:
        raise InputError(f"only a space of points in up to {_MAX_OUTCOMES:,} outcomes has a sympy form.")
    symbols = [sympy.Symbol(name) for name in Names(problem.outcomes)]

    def convert(formula: Condition) -> Any:
        if isinstance(formula, Comparison):
            left = sympy.Add(*(coefficient * symbols[i] for i, coefficient in formula.form.terms))
            return sympy.Rel(left, sympy.Integer(-formula.form.constant), RELATIONS[formula.signs])
        return (sympy.And if formula.kind == "all" else sympy.Or)(*map(convert, formula.parts))

    if space.kind not in ("reals", "grid"):
        return sympy.Or(*(sympy.And(*map(sympy.Eq, symbols, point)) for point in space.members()))
    parts = [
        convert(space.where),
        *(convert(linear.renamed(space.each, i.__add__)) for i in range(problem.d)),
    ]
    if space.distinct:
        parts += [sympy.Ne(x, y) for x, y in combinations(symbols, 2)]
    if space.kind == "grid":
        parts += [sympy.Or(*(sympy.Eq(x, value) for value in space.grid)) for x in symbols]
    return sympy.And(*parts)
