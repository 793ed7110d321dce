"""A space as a sympy condition."""

from dataclasses import replace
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
    if space.unwritten:
        raise InputError("space.optimal: the policies behind it are not listed, so the space has no sympy form.")
    coordinates = [sympy.Symbol(Names.of(problem).outcome(i)) for i in range(problem.width)]
    symbols = coordinates[: problem.d]

    def convert(formula: Condition) -> Any:
        if isinstance(formula, Comparison):
            left = sympy.Add(*(coefficient * coordinates[i] for i, coefficient in formula.form.terms))
            return sympy.Rel(left, sympy.Integer(-formula.form.constant), RELATIONS[formula.signs])
        return (sympy.And if formula.kind == "all" else sympy.Or)(*map(convert, formula.parts))

    parts = [convert(linear.renamed(p.range, i.__add__)) for i, p in enumerate(space.free, problem.d)]
    if space.kind not in ("reals", "grid"):
        listed = replace(space, where=linear.TRUE, free=()) if space.free else space
        points = sympy.Or(*(sympy.And(*map(sympy.Eq, symbols, point)) for point in listed.members()))
        return sympy.And(*parts, convert(space.where), points) if space.free else points
    parts += [convert(space.where), *(convert(linear.renamed(space.each, i.__add__)) for i in range(problem.d))]
    if space.distinct:
        parts += [sympy.Ne(x, y) for x, y in combinations(symbols, 2)]
    if space.kind == "grid":
        parts += [sympy.Or(*(sympy.Eq(x, value) for value in space.grid)) for x in symbols]
    return sympy.And(*parts)
