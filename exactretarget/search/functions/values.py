"""What a user's function returns, and not only who wins, wherever a prior has mass."""

import itertools
import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ...errors import InputError
from ...kernel import linear
from ...kernel.arithmetic import AT_A_POINT
from ...kernel.group import Point
from ...kernel.limits import TooLarge, within
from ...kernel.priors.integrand import Traced
from ...kernel.priors.marginals import Prior
from ...kernel.problem import Problem
from ...kernel.signs import EQ
from ...kernel.term import Term, Value, variable
from ...trace import balls
from ...trace.branches import Path
from ...trace.caller import Caller
from ..deadline import OutOfTime, run_for
from ..priors.support import narrowed
from .isolation import isolated
from .observation import Rule
from .tracing import disagreement, trace

_POINTS = 50_000
Pair = tuple[Value, Value]


class _Recorder(Caller):
    """A leaf is the number of a pair of values."""

    def __init__(self, problem: Problem, function: Rule, known: Sequence[Pair] = ()) -> None:
        super().__init__(problem, function)
        self.pairs = list(known)
        self._numbers = {pair: k for k, pair in enumerate(known)}

    def _plain_values(self, found: Sequence[Any]) -> Pair:
        if any(isinstance(x, float) for x in found):
            raise InputError("the rule returns an infinite number, which has no expectation. Return a finite one.")
        first, second = (getattr(x, "value", x) for x in found)
        return first, second

    def on_path(self, path: Path, order: int) -> str:
        pair = self._plain_values(self._exact(path, order, list(map(variable, range(self.problem.width))), path.points))
        if pair not in self._numbers:
            self._numbers[pair] = len(self.pairs)
            self.pairs.append(pair)
        return str(self._numbers[pair])

    def agree(self, path: Path, first: str, second: str) -> bool:
        gaps = (x - y for x, y in zip(self.pairs[int(first)], self.pairs[int(second)], strict=True))
        return all(path.ask(linear.asking(gap, EQ)) if isinstance(gap, Term) else not gap for gap in gaps)

    def at(self, point: Point) -> Pair:
        pair, order = self._plain_values(self._expectations(point, 0)), 1
        while order < self.orders:
            other = self._plain_values(self._expectations(point, order))
            if not all(AT_A_POINT.compare(x, y, EQ) for x, y in zip(pair, other, strict=True)):
                raise self.order_matters(point)
            order += 1
        return pair


def _stated(traced: Traced) -> Traced:
    for value in itertools.chain(*traced.values):
        if balls.unstated(value) or balls.long_float(value) is not None:
            raise TooLarge(
                f"the rule's value uses {balls.unstated(value) or 'a long float'}, which a certificate cannot state"
            )
    return traced


def _record(problem: Problem, prior: Prior, function: Rule, seconds: float) -> Traced:
    recorder = _Recorder(narrowed(problem, prior), function)
    supports = [getattr(prior.of(i), "values", ()) for i in range(problem.d)]
    if problem.space.free or not 0 < math.prod(map(len, supports)) <= _POINTS:
        return _stated(Traced(trace(recorder), recorder.pairs, {}))
    rows: dict[Point, Pair] = {}
    with suppress(OutOfTime):
        run_for(seconds, lambda: rows.update((point, recorder.at(point)) for point in itertools.product(*supports)))
    return _stated(Traced(None, list(rows.values()), {point: k for k, point in enumerate(rows)}))


def record(problem: Problem, prior: Prior, function: Rule, seconds: float) -> Traced:
    """A tree; or, for a discrete prior, the values at as many points as there is time for."""
    within(problem.d, 256, "the number of outcomes for a function")
    return isolated(function, partial(_record, problem, prior, function, 0.8 * seconds), seconds)


def _at_points(problem: Problem, function: Rule, points: Sequence[Point], seconds: float) -> list[list[float]]:
    caller, found = Caller(problem, function), []

    def work() -> None:
        for point in points:
            values = [x if isinstance(x, float) else balls.rough(getattr(x, "value", x)) for x in caller.values(point)]
            winner = caller.verdict(point)
            found.append([winner == "B", winner == "A", winner == "tie", values[1], values[0]])

    with suppress(OutOfTime):
        run_for(seconds, work)
    return found


def at_points(problem: Problem, function: Rule, points: Sequence[Point], seconds: float) -> list[list[float]]:
    """The results, roughly, at as many of the first points as there is time for."""
    return isolated(function, partial(_at_points, problem, function, points, seconds), seconds)


def _change(problem: Problem, prior: Prior, function: Rule, traced: Traced) -> str | None:
    recorder = _Recorder(narrowed(problem, prior), function, traced.values)
    if traced.tree:
        point = disagreement(recorder, traced.tree)
    else:
        point = next((p for p, k in traced.points.items() if recorder.at(p) != traced.values[k]), None)
    return None if point is None else f"at {recorder.theta(point)} it returns other values"


def change(problem: Problem, prior: Prior, function: Rule, traced: Traced) -> str | None:
    """Where the function departs from the record, if anywhere."""
    return isolated(function, partial(_change, problem, prior, function, traced))
