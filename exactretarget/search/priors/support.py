"""That the prior puts no mass outside the space."""

import itertools
from collections import Counter
from dataclasses import replace
from typing import NoReturn

from ...errors import InputError
from ...kernel import linear
from ...kernel.linear import TRUE, Comparison, Condition, Junction
from ...kernel.numbers import ratio
from ...kernel.parameters import samples
from ...kernel.priors.marginals import Continuous, Discrete, Marginal, Prior
from ...kernel.problem import Problem
from ...kernel.signs import ANY, EQ, GT, LT
from ...notation.encoding import compress
from ...notation.names import Names
from ...notation.numbers import short
from ..arith.inhabitant import boundaries
from ..arith.paths import explore

_MEND = "Narrow the prior, or widen the space."


def _inside(marginal: Marginal, i: int) -> Condition:
    """For a continuous one, without the ends, which have no mass."""
    if isinstance(marginal, Discrete):
        return Junction("any", tuple(linear.comparison({i: 1}, -x, EQ) for x in marginal.values))
    return Junction(
        "all", tuple(linear.comparison({i: 1}, -x, side) for x, side in zip(marginal.support, (GT, LT), strict=True))
    )


def narrowed(problem: Problem, prior: Prior) -> Problem:
    """With the prior's support as its space."""
    each, where = _inside(prior.of(0), 0), TRUE
    if len(prior.runs) > 1:
        each = Junction("any", tuple(_inside(marginal, 0) for marginal in dict(prior.runs)))
        where = Junction("all", tuple(_inside(prior.of(i), i) for i in range(problem.d * (problem.d <= 256))))
    space = replace(
        problem.space, kind="reals", each=each, where=where, distinct=False, generic=False, grid=(), points=()
    )
    return replace(problem, space=space)


def _fails(condition: Condition, prior: Prior, d: int) -> Condition:
    """Its negation, without the boundaries that have no mass."""
    if isinstance(condition, Comparison):
        spread = any(i < d and isinstance(prior.of(i), Continuous) for i, _ in condition.form.terms)
        return Comparison(condition.form, ANY & ~condition.signs & ~(EQ * spread))
    return Junction(
        "any" if condition.kind == "all" else "all", tuple(_fails(part, prior, d) for part in condition.parts)
    )


def _outside(key: str, where: str) -> NoReturn:
    raise InputError(f"prior: it puts mass outside space.{key}, {where}. {_MEND}")


def _require_where(problem: Problem, prior: Prior, names: Names) -> None:
    space = problem.space
    named = sorted(
        {i for comparison in linear.comparisons(space.where) for i, _ in comparison.form.terms if i < problem.d}
    )
    places = {i: k for k, i in enumerate([*named, *range(problem.d, problem.width)])}
    ranges = (linear.renamed(p.range, i.__add__) for i, p in enumerate(space.free, problem.d))
    parts = (*ranges, _fails(space.where, prior, problem.d), *(_inside(prior.of(i), i) for i in named))
    bad = linear.renamed(Junction("all", parts), places.__getitem__)
    for _, point in explore(lambda path: [path.point()] if path.holds(bad) else None, len(places), {}):
        if point:
            at = ", ".join(f"{names.outcome(i)} = {short(x)}" for i, x in zip(places, point[0] or (), strict=False))
            _outside("where", f"as near {at}" if at else "which is empty")


def require_inside(problem: Problem, prior: Prior) -> None:
    space, names = problem.space, Names.of(problem)
    if space.kind == "distribution":
        raise InputError(
            "space.distribution: a prior is over single points, not over distributions. Remove one of them."
        )
    if space.unwritten:
        raise InputError("space.optimal: the prior is not known to make these actions optimal. Remove this key.")
    for start, (marginal, _) in zip(prior.starts, prior.runs, strict=False):
        if isinstance(marginal, Discrete):
            tried = list(marginal.values)
        elif space.kind != "reals":
            _outside(space.kind, f"which is finite, while {names.outcome(start)} is continuous")
        else:
            (low, high), ends = marginal.support, boundaries(space)
            cuts = sorted({low, high, *(x for x in (*ends, *samples(space.each)) if low < x < high)})
            tried = [ratio(x + y, 2) for x, y in itertools.pairwise(cuts)]
        for x in tried:
            if not linear.holds(space.each, [x]) or (space.grid and x not in space.grid):
                _outside(
                    "grid" if linear.holds(space.each, [x]) else "each", f"as at {names.outcome(start)} = {short(x)}"
                )
    held: Counter[object] = Counter()
    for marginal, length in prior.runs:
        held.update(dict.fromkeys(getattr(marginal, "values", ()), length))
    if space.distinct and max(held.values(), default=0) > 1:
        _outside("distinct", "since two outcomes may take one value")
    if space.kind in ("points", "orbit"):
        listed = set(space.points if space.kind == "points" else problem.group.orbit(space.seed))
        for point in itertools.product(*(getattr(prior.of(i), "values", ()) for i in range(problem.d))):
            if point not in listed:
                _outside(space.kind, f"as at {names.point(compress(point))}")
    if space.where != TRUE:
        _require_where(problem, prior, names)
