"""What a user's function does, as a certificate records it; and whether a function still does that."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from ..errors import InputError
from ..formats.problems import Source
from ..kernel.problem import Function, Problem
from ..kernel.space import Runs, expand
from ..kernel.tree import Tree
from ..notation import encoding
from ..notation.encoding import Json
from .functions import Caller
from .isolation import apart
from .rule_file import RuleFile
from .tracing import disagreement, trace

Rule = Callable[..., Any]
_CONFIRMED_POINTS = 5_040
_OTHER_SEEDS = range(1, 6)


def _record(problem: Problem, function: Rule) -> Json:
    caller = Caller(problem, function)
    seen = encoding.tree(trace(caller)) if problem.space.kind == "reals" else caller.tabulate()
    return {"seen": seen, "inexact": caller.inexact}


def _compare(problem: Problem, function: Rule) -> tuple[str | None, bool]:
    caller, seen = Caller(problem, function), problem.rule.seen if isinstance(problem.rule, Function) else None
    if isinstance(seen, Tree):
        point = disagreement(caller, seen)
    else:
        point = next((p for p, verdict in (seen or {}).items() if caller.verdict(p) != verdict), None)
    if point is None:
        return None, caller.inexact
    return (
        f"at {caller.theta(point)} the winner was {problem.verdict(point)}, and is now {caller.verdict(point)}",
        False,
    )


def compare(problem: Problem, function: Rule, seconds: float = math.inf, seed: int = 0) -> tuple[str | None, bool]:
    """Where the function departs from the record, if anywhere; and whether it relied on floats."""
    return apart(function, partial(_compare, problem, function), seconds, seed)


def observe(source: Source, function: Rule, seconds: float) -> Source:
    """The problem with what its function does written into it."""
    rule = source.document["rule"] | apart(function, partial(_record, source.problem(), function), seconds)
    observed = dataclasses.replace(source, document={**source.document, "rule": rule})
    if isinstance(function, RuleFile) and function.makes_sets():
        for seed in _OTHER_SEEDS:
            if change := compare(observed.problem(), function, seconds, seed)[0]:
                cause = f"the rule depends on the order of a set, which Python changes from run to run: {change}"
                raise InputError(f"{function.path}: {cause}. Use a list, or sorted().")
    return observed


def _rerun(problem: Problem, function: Rule, orbits: Collection[Runs]) -> None:
    caller = Caller(problem, function)
    for runs in orbits:
        for point in itertools.islice(problem.space.orbit(expand(runs)), _CONFIRMED_POINTS):
            if caller.verdict(point) != problem.verdict(point):
                raise caller.unsteady(point)


def confirm(problem: Problem, function: Rule, orbits: Collection[Runs], seconds: float) -> None:
    """Run a traced function for real on the orbits that are held against it."""
    if orbits and problem.space.kind == "reals":
        apart(function, partial(_rerun, problem, function, orbits), seconds)
