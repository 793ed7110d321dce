"""What a user's function does, as a certificate records it; and whether a function still does that."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any

from ...errors import InputError
from ...formats.problems import Source
from ...kernel.group import Point
from ...kernel.limits import TooLarge
from ...kernel.orbits import Count
from ...kernel.problem import Problem
from ...kernel.rules import Function
from ...kernel.space import Located, expand
from ...kernel.tree import Cases
from ...notation import encoding
from ...trace.caller import Caller
from ..arith.inhabitant import instances
from ..deadline import OutOfTime, run_for
from ..orbits import costs, probes
from ..symmetry.groups import Words
from .isolation import isolated
from .tracing import disagreement, trace

Rule = Callable[..., Any]
_CONFIRMED_POINTS = 5_040
_RUN_POINTS = 3_000
_TRACING = 0.75  # of the time limit


def _on_orbits(caller: Caller, seconds: float) -> list[Any]:
    """The winners on those of some small orbits that bound the most."""
    problem, words = caller.problem, Words(caller.problem.group)
    found: list[tuple[Count, dict[Point, str]]] = []

    def work() -> None:
        left, some = _RUN_POINTS, list(itertools.islice(instances(problem.space), 4))
        for runs, values in ((runs, v) for runs in probes.candidates(problem.at(some[0])) for v in some):
            with suppress(TooLarge):
                if costs.size(runs, words) <= left // 4:
                    orbit = problem.at(values).space.orbit(expand(runs))
                    seen = {p + values: caller.verdict(p + values) for p in orbit}
                    found.append((Count.of(Counter(seen.values())), seen))
                    left -= len(seen)

    with suppress(OutOfTime):
        run_for(seconds, work)
    best = sorted((pair for pair in found if pair[0].A), key=lambda pair: (pair[0].ratio, sum(pair[0])))[:3]
    winners = {point: winner for _, seen in best for point, winner in seen.items()}
    return [[encoding.point(point), winner] for point, winner in winners.items()]


def _record(problem: Problem, function: Rule, seconds: float) -> tuple[object, str]:
    """What the function does; and what stopped the trace, if only some orbits could be run."""
    caller, traced = Caller(problem, function), list[Cases]()
    if problem.space.finite:
        return caller.tabulate(), ""
    if problem.space.kind == "distribution":
        raise InputError("parameters: a function cannot be traced over a distribution. Give each a value.")
    try:
        run_for(seconds * _TRACING, lambda: traced.append(trace(caller)))
        return encoding.cases(traced[0], problem.width), ""
    except OutOfTime:
        obstacle = "its share of the time limit ran out"
    except TooLarge as limit:
        obstacle = str(limit)
    return _on_orbits(caller, seconds * (1 - _TRACING) / 2), obstacle


def _compare(problem: Problem, function: Rule) -> str | None:
    caller, seen = Caller(problem, function), problem.rule.seen if isinstance(problem.rule, Function) else None
    if isinstance(seen, Cases):
        point = disagreement(caller, seen)
    else:
        point = next((p for p, verdict in (seen or {}).items() if caller.verdict(p) != verdict), None)
    if point is None:
        return None
    return f"at {caller.theta(point)} the winner was {problem.leaf(point)}, and is now {caller.verdict(point)}"


def compare(problem: Problem, function: Rule) -> str | None:
    """Where the function departs from the record, if anywhere."""
    return isolated(function, partial(_compare, problem, function))


def observe(source: Source, function: Rule, seconds: float) -> tuple[Source, str]:
    """The problem with what its function does written into it, and what stopped the trace if anything did."""
    seen, obstacle = isolated(function, partial(_record, source.problem(), function, seconds), seconds)
    document = {**source.document, "rule": source.document["rule"] | {"seen": seen}}
    return dataclasses.replace(source, document=document), obstacle


def _rerun(problem: Problem, function: Rule, orbits: Collection[Located]) -> None:
    caller = Caller(problem, function)
    for runs, values in orbits:
        for point in itertools.islice(problem.at(values).space.orbit(expand(runs)), _CONFIRMED_POINTS):
            if caller.verdict(point + values) != problem.leaf(point + values):
                raise caller.unsteady(point + values)


def confirm(problem: Problem, function: Rule, orbits: Collection[Located], seconds: float) -> None:
    """Run a traced function for real on the orbits that are held against it."""
    if orbits and isinstance(problem.rule, Function) and isinstance(problem.rule.seen, Cases):
        isolated(function, partial(_rerun, problem, function, orbits), seconds)
