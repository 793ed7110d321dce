"""Spaces, decision trees and groups as sympy objects."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import sympy
from sympy import combinatorics

from ..errors import InputError
from ..kernel import linear
from ..kernel.group import Permutation, Point
from ..kernel.linear import Comparison, Condition, Form
from ..kernel.parameters import samples, signs_of
from ..kernel.problem import Problem
from ..kernel.signs import ANY, GT, SIGNS
from ..kernel.space import Runs
from ..kernel.term import Term, Variable, argument
from ..kernel.tree import Branch, Cases
from ..notation.names import RELATIONS, Names
from ..supply.subgroups import Subgroup
from ..supply.symmetries import stabiliser, symmetries

_MAX_OUTCOMES = 1_000
_MAX_DEGREE = 2_000_000  # sympy writes out every image of a permutation
_KNOWN_ORDER = 20_000  # up to this degree, an order is quick to multiply out


def coordinates_of(problem: Problem, given: Mapping[str, Any]) -> list[Any]:
    """A symbol for each outcome and free parameter: the user's own, where there is one."""
    names = map(Names.of(problem).outcome, range(problem.width))
    return [given[name] if name in given else sympy.Symbol(name) for name in names]


def require_one_size(problem: Problem) -> None:
    if problem.sizes:
        raise InputError("outcomes: a size is free, and a sympy object has one size. Give its parameters values.")


def require_degree(d: int) -> None:
    if d > _MAX_DEGREE:
        raise InputError(f"only a permutation of up to {_MAX_DEGREE:,} outcomes has a sympy form.")


def permutation_to_sympy(phi: Permutation, d: int) -> Any:
    require_degree(d)
    return combinatorics.Permutation([phi.get(i, i) for i in range(d)])


def group_to_sympy(generators: Iterable[Permutation], d: int) -> Any:
    identity = permutation_to_sympy(Permutation(), d)
    return combinatorics.PermutationGroup([permutation_to_sympy(phi, d) for phi in generators] or [identity])


def symmetries_to_sympy(problem: Problem) -> Any:
    return _subgroup(symmetries(problem), problem.d)


def stabiliser_to_sympy(problem: Problem, runs: Runs) -> Any:
    return _subgroup(stabiliser(problem, runs), problem.d)


def _subgroup(subgroup: Subgroup, d: int) -> Any:
    found = group_to_sympy(subgroup.generators(), d)
    if d <= _KNOWN_ORDER:  # sympy would take minutes to find that of S_100 from its generators
        found._order = sympy.Integer(subgroup.index * math.prod(map(math.factorial, subgroup.sizes)))
    return found


def points_to_sympy(problem: Problem, points: Iterable[Point]) -> Any:
    """A distribution is the set of its (weight, vector) pairs."""

    def element(point: Point) -> Any:
        atoms = [sympy.Tuple(weight, sympy.Tuple(*vector)) for weight, vector in problem.space.atoms(point)]
        return sympy.FiniteSet(*atoms) if problem.space.kind == "distribution" else atoms[0][1]

    return sympy.FiniteSet(*map(element, points))


def one_of(points: Iterable[Point], symbols: Sequence[Any]) -> Any:
    return sympy.Or(*(sympy.And(*map(sympy.Eq, symbols, point)) for point in points))


def cases_to_sympy(problem: Problem, cases: Cases, leaf: str, coordinates: Sequence[Any]) -> Any:
    """The condition under which a tree ends in this leaf."""
    positive = {i for i, p in enumerate(problem.space.free, problem.d) if signs_of(samples(p.range)) == GT}

    def of_term(term: Term) -> Any:
        return sympy.Add(*(c * of_variable(v) for v, c in term.terms), term.constant)

    def of_variable(v: Variable) -> Any:
        if isinstance(v, int):
            return coordinates[v]
        if v.kind == "product":
            return sympy.Mul(*map(of_variable, v.arguments))
        x, *others = map(of_term, v.arguments)
        if v.kind in ("max", "exp"):
            return sympy.Max(x, *others, evaluate=False) if others else sympy.exp(x)
        value, inner = 1 / x if v.kind == "inverse" else sympy.log(x), v.arguments[0]
        if inner.constant >= 0 and all(c > 0 and (w in positive or argument(w, "exp")) for w, c in inner.terms):
            return value
        # Sympy evaluates every branch of a condition, so the value must be real on the others too.
        return sympy.Piecewise((value, sympy.Ne(x, 0) if v.kind == "inverse" else x > 0), (0, True))

    def relation(form: Form, signs: int) -> Any:
        terms, constant = form
        left = Term(tuple((v, c) for v, c in terms if c > 0), max(constant, 0))
        right = Term(tuple((v, -c) for v, c in terms if c < 0), max(-constant, 0))
        return sympy.Rel(of_term(left), of_term(right), RELATIONS[signs])

    built: dict[Branch, Any] = {end: sympy.true if end == leaf else sympy.false for end in ("A", "B", "tie")}
    for number, (form, branches) in enumerate(cases.tree.forks):
        leading: dict[Any, int] = {}
        for signs, branch in zip(SIGNS, branches, strict=True):
            leading[built[branch]] = leading.get(built[branch], 0) | signs
        built[number] = sympy.Or(
            *(rest if signs == ANY else sympy.And(relation(form, signs), rest) for rest, signs in leading.items())
        )
    return built[cases.tree.root]


def space_to_sympy(problem: Problem, given: Mapping[str, Any]) -> Any:
    require_one_size(problem)
    space = problem.space
    if space.kind == "distribution" or problem.d > _MAX_OUTCOMES:
        raise InputError(f"only a space of points in up to {_MAX_OUTCOMES:,} outcomes has a sympy form.")
    if space.unwritten:
        raise InputError("space.optimal: the policies behind it are not listed, so the space has no sympy form.")
    coordinates = coordinates_of(problem, given)
    symbols = coordinates[: problem.d]

    def convert(formula: Condition) -> Any:
        if isinstance(formula, Comparison):
            left = sympy.Add(*(coefficient * coordinates[i] for i, coefficient in formula.form.terms))
            return sympy.Rel(left, sympy.Integer(-formula.form.constant), RELATIONS[formula.signs])
        return (sympy.And if formula.kind == "all" else sympy.Or)(*map(convert, formula.parts))

    parts = [convert(linear.renamed(p.range, i.__add__)) for i, p in enumerate(space.free, problem.d)]
    if space.kind not in ("reals", "grid"):
        listed = replace(space, where=linear.TRUE, free=()) if space.free else space
        points = one_of(listed.members(), symbols)
        return sympy.And(*parts, convert(space.where), points) if space.free else points
    parts += [convert(space.where), *(convert(linear.renamed(space.each, i.__add__)) for i in range(problem.d))]
    if space.distinct:
        parts += [sympy.Ne(x, y) for x, y in combinations(symbols, 2)]
    if space.kind == "grid":
        parts += [sympy.Or(*(sympy.Eq(x, value) for value in space.grid)) for x in symbols]
    return sympy.And(*parts)
