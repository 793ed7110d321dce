"""A point of Θ, so that no proof is vacuous."""

import itertools
from collections.abc import Iterator

from ...errors import InputError
from ...kernel import linear
from ...kernel.group import Point
from ...kernel.limits import TooLarge, within
from ...kernel.linear import Condition, Junction
from ...kernel.numbers import Number, ratio
from ...kernel.parameters import samples
from ...kernel.problem import MAX_TREE_OUTCOMES, Problem
from ...kernel.region import whole_space
from ...kernel.signs import GT, LT
from ...kernel.sizes import Sizes
from ...kernel.space import Located, Runs, Space
from ...notation.encoding import compress

_WHOLE_VALUES = 60
_FEW = 40  # up to this many outcomes, each is a variable of its own


def boundaries(space: Space) -> set[Number]:
    """The values at which a constraint on one outcome changes."""
    forms = (atom.form for formula in (space.each, space.where) for atom in linear.comparisons(formula))
    return {ratio(-form.constant, form.terms[0][1]) for form in forms if len(form.terms) == 1}


def typical(condition: Condition) -> list[Number]:
    """Values in a parameter's range: the simplest, the ends, and some that are very small or very large."""
    forms = [atom.form for atom in linear.comparisons(condition) if atom.form.terms]
    ends = {ratio(-form.constant, form.terms[0][1]) for form in forms}
    beside = (end + way * step for step in (ratio(1, 100), 100) for end in sorted(ends or [0]) for way in (1, -1))
    values = dict.fromkeys([*around(ends), *beside, *samples(condition)])
    return [x for x in values if linear.holds(condition, [x])]


def instances(space: Space, sizes: Sizes | None = None) -> Iterator[Point]:
    """Values for the free parameters, simplest first."""
    choices = [typical(parameter.range) for parameter in space.free]
    for i, least, _ in sizes.ranges if sizes else ():
        condition = space.free[i - space.group.d].range
        choices[i - space.group.d] = [x for x in range(least, least + _WHOLE_VALUES) if linear.holds(condition, [x])]
    most = max(2, round(10_000 ** (1 / max(len(choices), 1))))
    places = itertools.islice(itertools.product(*(range(min(len(values), most)) for values in choices)), 20_000)
    return (tuple(values[k] for values, k in zip(choices, ks, strict=True)) for ks in sorted(places, key=sum))


def around(anchors: set[Number]) -> list[Number]:
    """The anchors and a value on each side of each, simplest first."""
    ordered = sorted(anchors | {0})
    between = (a + 1 if b - a > 1 else ratio(a + b, 2) for a, b in itertools.pairwise(ordered))
    values = {*ordered, *between, ordered[0] - 1, ordered[-1] + 1}
    return sorted(values, key=lambda x: (x.denominator, abs(x), x < 0))


def _fill(space: Space, values: dict[int, Number], rest: Number) -> Runs:
    runs, position = [], 0
    for i in sorted(values):
        runs += [(rest, i - position), (values[i], 1)]
        position = i + 1
    return tuple(run for run in [*runs, (rest, space.group.d - position)] if run[1])


def _named(space: Space) -> list[int]:
    return sorted({i for atom in linear.comparisons(space.where) for i, _ in atom.form.terms})


def _solved(space: Space) -> Iterator[Runs]:
    """Outcomes that no constraint names share one variable, unless there are few and they must differ."""
    from .paths import explore

    d, named = space.group.d, _named(space)
    exact = space.distinct and d <= _FEW and not space.generic
    variables = {i: k for k, i in enumerate(range(d) if exact else named)}
    size = min(d, len(variables) + 1)
    within(size, MAX_TREE_OUTCOMES, "the number of outcomes in constraints")
    parts = [linear.renamed(space.each, k.__add__) for k in range(size)]
    formula = Junction("all", (linear.renamed(space.where, variables.__getitem__), *parts))
    if exact:
        start = {linear.difference(i, j): LT | GT for i, j in itertools.combinations(range(d), 2)}
    else:
        start = {
            atom.form: LT | GT
            for atom in linear.comparisons(formula)
            if (space.distinct or space.generic) and atom.form.terms
        }
    for path, inside in explore(lambda path: path.holds(formula), size, start):
        if inside and (point := path.point()):
            yield _fill(space, {i: point[k] for i, k in variables.items()}, point[-1])
    if space.distinct and not exact and not space.generic:
        mend = f"Use strict inequalities, or at most {_FEW} outcomes."
        raise InputError(f"space: it is empty, or has no point off the constraints' boundaries. {mend}")


def _on_grid(space: Space) -> Iterator[Runs]:
    d, named = space.group.d, _named(space)
    values = [x for x in space.grid if linear.holds(space.each, [x])]
    if not values or (space.distinct and len(values) < d):
        return
    if not space.distinct:
        for chosen in itertools.product(values, repeat=len(named)):
            yield _fill(space, dict(zip(named, chosen, strict=True)), values[0])
        return
    for chosen in itertools.permutations(values, len(named)):
        given, spare = dict(zip(named, chosen, strict=True)), (x for x in values if x not in chosen)
        yield compress(given[i] if i in given else next(spare) for i in range(d))


def _candidates(space: Space) -> Iterator[Runs]:
    if space.kind == "reals":
        yield from (((value, space.group.d),) for value in around(boundaries(space))[:20])
        yield from _solved(space)
    elif space.kind == "grid":
        yield from _on_grid(space)
    else:
        yield compress(space.seed)
        yield from (compress(p) for point in space.representatives() for p in space.orbit(point))


def _possible_values(space: Space, sizes: Sizes | None) -> Iterator[Point]:
    """Where `where` ties the parameters to θ, the simple values may all leave the space empty."""
    yield from itertools.islice(instances(space, sizes), 20)
    from .paths import explore

    if space.free and space.kind != "distribution" and not sizes:
        within(space.width, MAX_TREE_OUTCOMES, "the number of outcomes in constraints")
        for path, inside in explore(lambda path: path.holds(space.condition), space.width, whole_space(space)):
            if inside and (point := path.point()):
                yield point[space.group.d :]


def inhabitant(problem: Problem) -> Located:
    for values in _possible_values(problem.space, problem.sizes):
        instance = problem.at(values)
        if found := next(filter(instance.inhabited_near, _candidates(instance.space)), None):
            return Located(found, values)
    if problem.space.generic:
        cause = "the space is empty or flat: no point lies off the boundaries of its constraints"
        raise InputError(f"space.generic: {cause}. Remove it, or the constraint that flattens the space.")
    if problem.space.unwritten:
        raise TooLarge("the policies behind `optimal` are not listed, and no constant reward lies in the space")
    raise InputError("space: it is empty: no point meets all of its conditions. Loosen one of them.")
