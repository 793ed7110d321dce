"""A problem whose blocks are not written out, as proofs/lean/Checker/Blocks/Decode.lean reads it.

An export fails in Lean unless the two agree.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from .literals import Json, listed, whole

MOST_OUTCOMES = 1000  # that Lean writes out
Polynomial = dict[tuple[int, ...], int]  # from the free parameters of a term, in Lean's order of terms


def _inserted(terms: list[tuple[tuple[int, ...], int]], into: Polynomial) -> Polynomial:
    into = dict(into)
    for parameters, coefficient in reversed(terms):
        into[parameters] = into.get(parameters, 0) + coefficient
        if not into[parameters]:
            del into[parameters]
    return into


def _times(p: Polynomial, q: Polynomial) -> Polynomial:
    return _inserted([(tuple(sorted(x + y)), a * b) for x, a in p.items() for y, b in q.items()], {})


def _expanded(value: Json, d: int) -> Polynomial:
    if isinstance(value, str):
        return _inserted([((), whole(value))], {})
    if value[0] == "outcome":
        return {(value[1] - d,): 1}
    p, q = (_expanded(operand, d) for operand in value[1:])
    if value[0] == "*":
        return _times(p, q)
    return _inserted([*p.items()], q) if value[0] == "+" else _inserted([*_times({(): -1}, q).items()], p)


def polynomial(value: Json, d: int) -> str:
    return listed(f"({c}, {listed(parameters)})" for parameters, c in _expanded(value, d).items())


def _index(value: Json) -> int | None:
    """The place of the coordinate in an entry of a vector, or in a score that is one outcome."""
    if not isinstance(value, list) or len(value) != 2:
        return None
    return {(int, str): 0, (str, int): 1 if value[0] == "outcome" else None}.get((type(value[0]), type(value[1])))


def _mentioned(value: Json) -> Iterator[int]:
    if (place := _index(value)) is not None:
        yield value[place]
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _mentioned(part)


def _renumbered(value: Json, new: Callable[[int], int]) -> Json:
    if (place := _index(value)) is not None:
        return [new(x) if k == place else x for k, x in enumerate(value)]
    if isinstance(value, dict):
        return {key: _renumbered(part, new) for key, part in value.items()}
    return [_renumbered(part, new) for part in value] if isinstance(value, list) else value


class Stretch(NamedTuple):
    """Outcomes that nothing in the problem tells apart."""

    name: str
    first: int
    size: str


def cut(problem: Json, d: int) -> tuple[list[Stretch], Json]:
    """The stretches, and the problem with one outcome for each."""
    named = _mentioned([problem["options"], problem["rule"], problem["space"]["where"]])
    runs = [(o["first"], o["first"] + whole(o["span"])) for o in problem["options"] if "first" in o]
    cuts = sorted({*(end for i in named for end in (i, i + 1)), *(end for run in runs for end in run)})
    found, first = [], 0
    for block in problem["outcomes"]:
        name, size = (block, "1") if isinstance(block, str) else block
        free = isinstance(size, list)
        last = first + (3 if free else whole(size))
        for a, b in pairwise([first, *(i for i in cuts if first < i < last), last]):
            part = "" if b - a == last - first else f"_{b - first}" if b == a + 1 else f"_{a - first + 1}..{b - first}"
            found.append(Stretch(name + part, a, polynomial(size if free else str(b - a), d)))
        first = last

    def new(i: int) -> int:
        return len(found) + i - d if i >= d else bisect_right(found, i, key=lambda stretch: stretch.first) - 1

    def option(o: Json) -> Json:
        if "first" not in o:
            return _renumbered(o, new)
        return o | {"first": new(o["first"]), "span": str(new(o["first"] + whole(o["span"])) - new(o["first"]))}

    changed = {key: _renumbered(problem[key], new) for key in ("rule", "space")}
    return found, problem | changed | {"options": [*map(option, problem["options"])]}
