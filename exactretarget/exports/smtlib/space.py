"""The space Θ as the predicate in-Theta."""

from collections import Counter
from collections.abc import Sequence

from ...kernel.group import Group, Point
from ...kernel.limits import within
from ...kernel.numbers import Number, ratio
from ...kernel.space import Located, Space, expand
from ..report.statement import filters
from . import terms as smt
from .folds import Writer
from .terms import call

MAX_ROWS = 2_000


def orbit(group: Group, point: Point, limit: int, what: str) -> list[Point]:
    """As `Group.orbit`, but giving up early: the kernel's own limit takes seconds to reach."""
    actions = [generator.action(len(point)) for generator in group.generators()]
    found, seen = [point], {point}
    for known in found:
        for image in (act(known) for act in actions):
            if image not in seen:
                seen.add(image)
                found.append(image)
        within(len(found), limit, what)
    return sorted(found)


def atoms(space: Space, t: Sequence[str]) -> list[tuple[Number, list[str]]]:
    """The weighted vectors that a parameter stands for."""
    if space.kind != "distribution":
        return [(1, list(t))]
    d = space.group.d
    return [(weight, [*(f"(atom-{k} {x})" for x in t[:d]), *t[d:]]) for k, weight in enumerate(space.weights)]


def _candidate(space: Space, t: Sequence[str]) -> tuple[str, str]:
    if space.kind == "reals":
        return "true", "Any real vector"
    if space.kind == "grid":
        within(len(space.grid), MAX_ROWS, "the number of values in the grid")
        body = smt.every(smt.some(smt.equal([x], [value]) for value in space.grid) for x in t)
        return body, "Each coordinate is a value of the grid"
    if space.kind != "points" and space.group.full:
        counts = Counter(space.seed).items()
        body = smt.every(f"(= {smt.how_many(smt.equal([x], [value]) for x in t)} {n})" for value, n in counts)
        return body, "Each value occurs as often as in the point that gives the orbit"
    what = "the number of listed points of the space"
    points = space.points if space.kind == "points" else orbit(space.group, space.seed, MAX_ROWS, what)
    within(len(points), MAX_ROWS, what)
    return smt.some(smt.equal(t, point) for point in points), "One of these points"


def define(writer: Writer, space: Space, t: Sequence[str]) -> None:
    for k, vector in enumerate(space.points if space.kind == "distribution" else ()):
        body = smt.cases((f"(= c {c})", smt.number(value)) for c, value in enumerate(vector))
        comment = "A coordinate of θ is the number c of a column of the atoms, so a permutation moves them all at once."
        writer.define(f"atom-{k}", ["c"], "Real", body, comment * (k == 0))
    theta = t[: space.group.d]
    body, comment = _candidate(space, theta)
    writer.define("candidate", t, "Bool", body, f"{comment}.")
    cuts = [writer.condition(filters(space)), *[call("distinct", theta)] * (space.distinct and len(theta) > 1)]
    comment = f"The filters each, where and distinct{', and the ranges of the free parameters' * bool(space.free)}."
    writer.define("passes", t, "Bool", smt.every(cuts), comment)
    body = smt.every([call("candidate", t), *(call("passes", vector) for _, vector in atoms(space, t))])
    writer.define("in-Theta", t, "Bool", body)


def member(space: Space, inhabitant: Located) -> Point:
    """Under `distinct`, a certificate's inhabitant may only be near Θ: then a small enough step leads into it."""
    point = start = expand(inhabitant.runs)
    space = space.at(inhabitant.values)
    scale = 1
    while point not in space:
        point, scale = tuple(x + ratio(i, scale) for i, x in enumerate(start)), 10 * scale
    return point + inhabitant.values
