"""A problem, with all that makes it well formed."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from ..group import Group, Permutation, Point
from ..limits import MAX_COORDINATES, MAX_LISTED, Oversized, at, within
from ..linear import comparisons
from ..numbers import Extended, Number, common_denominator, total
from ..options import A, B, C, Option
from ..parameters import Parameter, samples
from ..policies import require_derived
from ..problem import Problem
from ..rules import Bandit, Function, Rule, Score, Table
from ..sizes import WRITTEN, Sizes, whole_values
from ..space import Located, Runs, Space, expand
from ..term import Term, Value, coordinates_of, variable
from ..tree import VERDICTS, Cases
from . import terms
from .mdp import visits, with_mdp
from .values import choice, expect, flag, index, items, natural, number, positive, record, tag, text

LETTERS = {"A": "A", "B": "B", "=": "tie"}
_MEMBER = re.compile(r"(.*)_([1-9][0-9]{0,1999})", re.DOTALL)
_SPACES = {
    "reals": (),
    "generic": (),
    "orbit": ("points",),
    "grid": ("values",),
    "points": ("points",),
    "distribution": ("points", "weights"),
}


def runs(value: object, d: int) -> Runs:
    pairs = (items(run, 2) if isinstance(run, list) else (run, "1") for run in items(value))
    found = tuple((number(level), natural(length)) for level, length in pairs)
    expect(sum(length for _, length in found) == d, f"a point must have {d} coordinates")
    common_denominator(level for level, _ in found)
    return found


def located(value: object, problem: Problem) -> Located:
    """The values of the free parameters come last."""
    cut = max(len(items(value)) - len(problem.space.free), 0)
    values = tuple(map(number, items(value)[cut:]))
    return Located(runs(items(value)[:cut], problem.at(values).d if problem.sizes else problem.d), values)


def points(value: object, d: int) -> tuple[Point, ...]:
    within(len(items(value)) * d, MAX_COORDINATES, "the number of listed coordinates", Oversized)
    return tuple(expand(runs(point, d)) for point in items(value))


def cycles(value: object, d: int) -> Permutation:
    result = Permutation()
    for cycle in ([index(i, d) for i in items(written)] for written in items(value)):
        expect(len(cycle) > 1, "a cycle needs at least two outcomes")
        for i, j in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            expect(i not in result, f"outcome {i} appears twice in one permutation")
            result[i] = j
    return result


def _group(value: object, d: int) -> Group:
    if value is None:
        return Group(d)
    within(d, MAX_LISTED, "the number of outcomes under a subgroup", Oversized)
    return Group(d, tuple(cycles(generator, d) for generator in items(value)))


def _parameters(value: object) -> tuple[tuple[Parameter, ...], tuple[tuple[str, Number], ...]]:
    """The free ones and the fixed ones."""
    listed = [(text(name), body) for name, body in (items(pair, 2) for pair in items(value))]
    expect(len(dict(listed)) == len(listed), "two parameters have one name")
    free = tuple(Parameter(name, terms.condition(body, 1)) for name, body in listed if isinstance(body, list))
    return free, tuple((name, number(body)) for name, body in listed if not isinstance(body, list))


def _space(value: object, group: Group, free: tuple[Parameter, ...]) -> Space:
    kind = tag(value, "kind", _SPACES)
    generic = kind == "generic"
    data = record(value, "kind", "each", "where", "distinct", *_SPACES[kind])
    kind = "reals" if generic else kind
    grid, listed = tuple(map(number, items(data.get("values", [])))), points(data.get("points", []), group.d)
    weights = tuple(map(positive, items(data.get("weights", []))))
    common_denominator(grid)
    expect(kind == "reals" or grid or listed, "the space is empty")
    expect(all(x != y for found in (grid, listed) for x, y in pairwise(sorted(found))), "the space lists a point twice")
    expect(kind != "orbit" or len(listed) == 1, "an orbit is given by one point")
    if kind == "distribution":
        expect(len(weights) == len(listed), "a distribution needs one weight for each point")
        expect(total(weights) == 1, "a distribution's weights must sum to 1")
    each, where = terms.condition(data["each"], 1), terms.condition(data["where"], group.d + len(free))
    return Space(group, kind, each, where, flag(data["distinct"]), grid, listed, weights, free, generic)


def _option(value: object, d: int) -> Option:
    named = isinstance(value, dict) and "name" in value
    data = record(value, *(("name", "vector") if named else ("first", "span")), "side", "weight", "mark")
    labels = choice(data["side"], C), number(data["weight"]), number(data["mark"])
    if named:
        return Option(text(data["name"]), terms.vector(data["vector"], d), *labels)
    return Option(None, ((index(data["first"], d), 1),), *labels, natural(data["span"]))


def options(value: object, d: int) -> tuple[Option, ...]:
    found = tuple(_option(option, d) for option in items(value))
    spans = sorted((o.start, o.start + o.span) for o in found if o.name is None)
    expect(all(a[1] <= b[0] for a, b in pairwise([*spans, (d, d)])), "runs of outcomes overlap or overrun")
    return found


def _function(value: object, space: Space) -> Function:
    data = record(value, "kind", "function", "seen", "inexact")
    seen: Cases | dict[Point, str] | None = None
    if isinstance(data["seen"], dict) and not space.finite:
        expect(space.kind != "distribution", "a tree says nothing of a distribution")
        seen = terms.cases(data["seen"], space.width)
    elif data["seen"] is not None and not space.finite:
        expect(space.kind != "distribution", "listed points say nothing of a distribution")
        pairs = [items(pair, 2) for pair in items(data["seen"])]
        listed = points([point for point, _ in pairs], space.width)
        seen = {point: choice(winner, VERDICTS) for point, (_, winner) in zip(listed, pairs, strict=True)}
        expect(len(seen) == len(pairs), "a point is listed twice")
    elif data["seen"] is not None:
        members, letters = space.members(), text(data["seen"])
        expect(len(letters) == len(members), f"found {len(letters)} verdicts for {len(members)} points")
        seen = {p: LETTERS[choice(letter, LETTERS)] for p, letter in zip(members, letters, strict=True)}
        meant = {(frozenset(space.atoms(p)), verdict) for p, verdict in seen.items()}
        expect(len(meant) == len(dict(meant)), "one distribution is given two verdicts")
    return Function(text(data["function"]), seen, flag(data["inexact"]))


def _chance(value: object, space: Space) -> Value:
    """A number, or the index of a free parameter."""
    found = number(value) if isinstance(value, str) else variable(space.group.d + index(value, len(space.free)))
    values = samples(space.free[value].range, 1) if isinstance(value, int) else [number(value)]
    expect(all(0 <= x <= 1 for x in values), "epsilon must lie between 0 and 1")
    return found


def _rule(value: object, space: Space) -> Rule:
    kind = tag(value, "kind", ["score", "bandit", "table", "function"])
    if kind == "score":
        data = record(value, "kind", "A", "B")
        first, second = (terms.expression(data[side], space.width) for side in "AB")
        return Score(first, first if first == second else second)
    if kind == "bandit":
        data = record(value, "kind", "epsilon", "trials", "explore")
        explore = choice(data["explore"], ["others", "all"])
        return Bandit(_chance(data["epsilon"], space), natural(data["trials"]), explore)
    if kind == "table":
        expect(space.kind == "points", "a table needs a space of listed points")
        rows = (items(row, 2) for row in items(record(value, "kind", "values")["values"], len(space.points)))
        return Table({point: (number(a), number(b)) for point, (a, b) in zip(space.points, rows, strict=True)})
    return _function(value, space)


def _outcome(value: object) -> tuple[str, int | None]:
    if isinstance(value, list):
        name, size = items(value, 2)
        return text(name), WRITTEN if isinstance(size, list) else natural(size)
    return text(value), None


def _is_free(outcome: object) -> bool:
    return isinstance(outcome, list) and isinstance(outcome[1], list)


def _expect_distinct_names(outcomes: Sequence[tuple[str, Extended | None]], listed: Sequence[Option]) -> None:
    """Names decide nothing, but a report that used one name for two things could mislead."""
    names, sizes = [*(name for name, _ in outcomes), *(o.name for o in listed if o.name is not None)], dict(outcomes)
    expect(len(set(names)) == len(names), "one name is used twice")
    for match in filter(None, map(_MEMBER.fullmatch, names)):
        expect(int(match[2]) > (sizes.get(match[1]) or 0), "a name is also that of a block's outcome")


def _expect_suited(rule: Rule, listed: Sequence[Option]) -> None:
    expect(not isinstance(rule, Table), "a table takes no options")
    expect(all(any(o.side in sides for o in listed) for sides in (A, B)), "A or B is empty")
    weights = [o.weight for o in listed]
    if not isinstance(rule, Score):
        expect(set(weights) == {1}, "only a score takes weights")
        expect(isinstance(rule, Bandit) or not any(o.mark for o in listed), "a function takes no marks")
        return
    expect(min(weights) >= 0 and total(weights) > 0, "a weight is negative, or all are 0")
    ranges = any(e.operation in ("greatest", "least") for side in (rule.first, rule.second) for e in side.parts())
    expect(all(weights) or not ranges, "a greatest or least needs every option to have weight")


def _sizes(written: list[Any], problem: Problem) -> Sizes | None:
    starts = accumulate((size or 1 for _, size in problem.outcomes), initial=0)
    free = [(i, x[1]) for i, x in zip(starts, written, strict=False) if _is_free(x)]
    if not free:
        return None
    blocks = tuple((first, terms.polynomial(size, problem.d, problem.width)) for first, size in free)
    expect(all(isinstance(size, Term) for _, size in blocks), "a free size must depend on a parameter")
    used = sorted(set[int]().union(*(coordinates_of(size) for _, size in blocks)))
    sizes = Sizes(blocks, tuple((i, *whole_values(problem.space.free[i - problem.d].range)) for i in used))
    expect(all(sizes.never_negative(size - 1) for _, size in blocks), "a size may be less than 1")
    plain = problem.symmetric and problem.mdp is None and problem.space.kind in ("reals", "grid")
    expect(plain, "free sizes need a score or the bandit, all of S_d, and the reals or a grid")
    vectors = [o.vector for o in problem.options if o.name is not None]
    vectors += [comparison.form.terms for comparison in comparisons(problem.space.where)]
    cuts = {i for o in problem.options if o.name is None for i in (o.start, o.start + o.span)} - dict(blocks).keys()
    named = {*cuts, *problem.by_utility.outcomes, *(i for vector in vectors for i, _ in vector)}
    expect(named.isdisjoint(sizes.outcomes), "something singles out an outcome of a block whose size is free")
    return sizes


def problem(value: object) -> Problem:
    data = record(value, "title", "outcomes", "parameters", "options", "rule", "space", "group", "mdp", "policies")
    outcomes = tuple(map(_outcome, items(data["outcomes"])))
    expect(outcomes, "there are no outcomes")
    d = sum(size or 1 for _, size in outcomes)
    free, fixed = _parameters(data["parameters"])
    space = _space(data["space"], _group(data["group"], d), free)
    model, space = (None, space) if data["mdp"] is None else with_mdp(data["mdp"], outcomes, space)
    listed, rule = options(data["options"], d), _rule(data["rule"], space)
    expect(model is None or not isinstance(rule, Table), "a table takes no MDP")
    largest = [
        (name, math.inf if _is_free(x) else size) for (name, size), x in zip(outcomes, data["outcomes"], strict=True)
    ]
    _expect_distinct_names(largest, () if model else listed)  # an MDP's option may be named after a state
    expect(not any(name in dict(outcomes) for name, _ in (*free, *fixed)), "a parameter has an outcome's name")
    if listed or not (model or isinstance(rule, Table)):
        _expect_suited(rule, listed)
    if model and listed:
        with at("policies"):
            require_derived(model, listed, visits(data["policies"], model, listed))
    else:
        items(data["policies"], 0)
    found = Problem(text(data["title"]), outcomes, listed, rule, space, model, fixed)
    return replace(found, sizes=_sizes(data["outcomes"], found))
