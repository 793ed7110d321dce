"""What a user's function does, as a certificate records it; and whether a function still does that."""

import dataclasses
import itertools
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from ...formats.problems import Source
from ...kernel.problem import Problem
from ...kernel.rules import Function
from ...kernel.space import Runs, expand
from ...kernel.tree import Cases
from ...notation import encoding
from ...notation.encoding import Json
from ...trace.caller import Caller
from .isolation import isolated
from .tracing import disagreement, trace

Rule = Callable[..., Any]
_CONFIRMED_POINTS = 5_040


def _record(problem: Problem, function: Rule) -> Json:
    caller = Caller(problem, function)
    seen = encoding.cases(trace(caller), problem.d) if problem.space.kind == "reals" else caller.tabulate()
    return {"seen": seen}


def _compare(problem: Problem, function: Rule) -> str | None:
    caller, seen = Caller(problem, function), problem.rule.seen if isinstance(problem.rule, Function) else None
    if isinstance(seen, Cases):
        point = disagreement(caller, seen)
    else:
        point = next((p for p, verdict in (seen or {}).items() if caller.verdict(p) != verdict), None)
    if point is None:
        return None
    return f"at {caller.theta(point)} the winner was {problem.verdict(point)}, and is now {caller.verdict(point)}"


def compare(problem: Problem, function: Rule) -> str | None:
    """Where the function departs from the record, if anywhere."""
    return isolated(function, partial(_compare, problem, function))


def observe(source: Source, function: Rule, seconds: float) -> Source:
    """The problem with what its function does written into it."""
    rule = source.document["rule"] | isolated(function, partial(_record, source.problem(), function), seconds)
    return dataclasses.replace(source, document={**source.document, "rule": rule})


def _rerun(problem: Problem, function: Rule, orbits: Collection[Runs]) -> None:
    caller = Caller(problem, function)
    for runs in orbits:
        for point in itertools.islice(problem.space.orbit(expand(runs)), _CONFIRMED_POINTS):
            if caller.verdict(point) != problem.verdict(point):
                raise caller.unsteady(point)


def confirm(problem: Problem, function: Rule, orbits: Collection[Runs], seconds: float) -> None:
    """Run a traced function for real on the orbits that are held against it."""
    if orbits and problem.space.kind == "reals":
        isolated(function, partial(_rerun, problem, function, orbits), seconds)
