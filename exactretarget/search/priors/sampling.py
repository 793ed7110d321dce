"""Estimates from seeded samples, in floats. Nothing here decides anything, or enters a certificate."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np

from ...errors import BeyondReach, InputError
from ...kernel.answers import Unanswered
from ...kernel.arithmetic import AT_A_POINT
from ...kernel.evidence.comparison import reads_only_the_best
from ...kernel.limits import MAX_OPTIONS, TooLarge, within
from ...kernel.linear import asking
from ...kernel.options import Option
from ...kernel.priors.boxes import Enclosures
from ...kernel.priors.integrand import CHANCES, RESULTS, Integrand, Theta, Traced
from ...kernel.priors.marginals import Discrete, Prior
from ...kernel.problem import Problem
from ...kernel.rules import Score, Table
from ...kernel.term import as_term
from ...notation.estimates import CONFIDENCE, Estimate
from ...trace import balls
from ..arith.definedness import require_defined
from ..deadline import OutOfTime, run_for
from ..mdp import listing
from ..orbits.rough import Array, Evaluation
from .question import Question
from .support import narrowed
from .values import ERROR, best_values, powers

_NUMBERS = 2_000_000  # in one batch of samples
Results = Callable[[Array], Array]  # from a column for each sample to a column for each of the first so many


def _draw(prior: Prior, count: int, rng: np.random.Generator) -> Array:
    rows = []
    for marginal, length in prior.runs:
        if isinstance(marginal, Discrete):
            rows.append(
                rng.choice(np.array(marginal.values, float), (length, count), p=np.array(marginal.weights, float))
            )
        else:
            low, high = map(float, marginal.support)
            rows.append(low + (high - low) * rng.beta(marginal.a, marginal.b, (length, count)))
    return np.concatenate(rows)


def _exactly(prior: Prior, column: Array) -> tuple[Any, ...]:
    supports = (getattr(prior.of(i), "values", None) for i in range(len(column)))
    return tuple(
        min(s, key=lambda v: abs(v - x)) if s else Fraction(x) for s, x in zip(supports, column.tolist(), strict=True)
    )


def _one_by_one(question: Question, end: float) -> Results:
    """In exact arithmetic, for a rule that cannot be run on arrays, or that overflows there."""
    problem, prior, function = question.problem, question.prior, question.source.function

    def results(points: Array) -> Array:
        exact = [_exactly(prior, column) for column in points.T]
        distinct = list(dict.fromkeys(exact))
        if function:
            from ..functions.values import at_points

            rows = at_points(problem, function, distinct, end - time.monotonic())
        else:
            integrand, rows = Integrand(problem, prior, problem.options, False, None), []
            for point in (p for k, p in enumerate(distinct) if k < 2 or time.monotonic() < end):
                theta = Theta(problem.d, [(range(i, i + 1), x) for i, x in enumerate(point)])
                rows.append(list(map(balls.rough, integrand.results(AT_A_POINT, theta))))
        known = dict(zip(distinct, rows, strict=False))
        count = next((k for k, point in enumerate(exact) if point not in known), len(exact))
        return np.array([known[point] for point in exact[:count]], float).reshape(count, len(RESULTS)).T

    return results


def _by_score(problem: Problem, rule: Score, points: Array) -> Array:
    evaluation = Evaluation(problem, [[(i, float(c)) for i, c in o.vector] for o in problem.listed], points)
    a, b = evaluation.winners()
    columns = b, a, np.logical_not(a | b), evaluation.score(rule.second, "B"), evaluation.score(rule.first, "A")
    return np.array([np.broadcast_to(column, points.shape[1]) for column in columns], float)


def _by_paths(question: Question, traced: Traced | None) -> Results:
    """The rule is run on unknowns, once for each path that some sample takes."""
    problem = question.problem
    paths = Enclosures(Integrand(problem, question.prior, problem.options, False, traced))

    def results(points: Array) -> Array:
        found, pending = np.empty((len(RESULTS), points.shape[1])), [(tuple[bool, ...](), np.arange(points.shape[1]))]
        while pending:
            path, taken = pending.pop()
            evaluation = Evaluation(problem, [], points[paths.outcomes][:, taken])
            if isinstance(step := paths.step(path), Unanswered):
                yes = np.broadcast_to(evaluation.holds(asking(step.value, step.signs)), taken.shape)
                pending += [
                    ((*path, answer), taken[yes == answer]) for answer in (True, False) if (yes == answer).any()
                ]
            elif step is None:
                raise FloatingPointError
            else:
                found[:, taken] = [np.broadcast_to(evaluation.term(as_term(x))[0], taken.shape) for x in step]
        return found

    return results


def _of_unlisted(problem: Problem, end: float) -> Results:
    """One option for each part of the policies, with the part's best value."""
    mdp, rule = problem.mdp, problem.rule
    if not (
        mdp
        and isinstance(rule, Score)
        and reads_only_the_best(problem)
        and mdp.compare != "destination"
        and not rule.outcomes
    ):
        what = "only `optimal`, or a formula in max(X), can be sampled, and not for destinations"
        raise BeyondReach(f"the MDP has too many policies to list. Then {what}.")
    if not mdp.b_is_its_parts:
        raise BeyondReach(
            'B: the MDP has too many policies to tell which options "rest" holds. List its first actions.'
        )
    parts = [(side, part) for side in ("A", "B", "other") for part in mdp.parts[side]]
    stand_in = replace(problem, options=tuple(Option("", ((k, 1),), side) for k, (side, _) in enumerate(parts)))

    def results(points: Array) -> Array:
        values = best_values(mdp, [part for _, part in parts], points, end)
        return _by_score(stand_in, rule, values) if values.size else np.empty((len(RESULTS), 0))

    return results


def _of_chance(question: Question, end: float) -> Results:
    if question.problem.mdp:
        with suppress(TooLarge):
            question = Question(listing.listed(question.source, question.problem)[0], None)
    problem, function = question.problem, question.source.function
    if problem.unlisted:
        return _of_unlisted(problem, end)
    slowly, traced = _one_by_one(question, end), list[Traced]()
    if function and not question.prior.discrete:
        from ..functions.values import record

        with suppress(OutOfTime, TooLarge):
            run_for(
                seconds := (end - time.monotonic()) / 2,
                lambda: traced.append(record(problem, question.prior, function, seconds)),
            )
    elif not function:
        with suppress(OutOfTime, TooLarge):
            run_for((end - time.monotonic()) / 5, lambda: require_defined(narrowed(problem, question.prior)))
    if isinstance(problem.rule, Table) or (function and not traced):
        return slowly
    rule = problem.rule
    quickly = (
        partial(_by_score, problem, rule) if isinstance(rule, Score) else _by_paths(question, next(iter(traced), None))
    )

    def results(points: Array) -> Array:
        with suppress(FloatingPointError, OverflowError), np.errstate(all="ignore", over="raise", under="raise"):
            if np.isfinite(found := quickly(points)).all():
                return found
        return slowly(points)

    return results


def _interval(name: str, count: int, total: float, squares: float, slack: float) -> Estimate:
    """Wilson's for a chance, and otherwise the normal approximation."""
    z, mean = NormalDist().inv_cdf((1 + CONFIDENCE) / 2), total / count
    if name in CHANCES:
        centre = (total + z * z / 2) / (count + z * z)
        radius = z * math.sqrt(count * mean * (1 - mean) + z * z / 4) / (count + z * z)
        return Estimate(mean, max(min(centre - radius, mean), 0), min(max(centre + radius, mean), 1), count)
    radius = z * math.sqrt(max(squares - total * mean, 0) / (count - 1) / count) + slack
    return Estimate(mean, mean - radius, mean + radius, count)


def estimate(question: Question, samples: int, timeout: float) -> list[Estimate]:
    """One for each result, or for each state. It uses as many of the samples as there is time for."""
    problem, end, rng = question.problem, time.monotonic() + timeout, np.random.default_rng(0)
    if problem.space.free:
        name = problem.space.free[0].name
        raise InputError(
            f"parameters.{name}: it is free, and samples need one value. Use --set parameters.{name}=VALUE."
        )
    try:
        within(problem.d, MAX_OPTIONS, "the number of outcomes to sample")
        names: Sequence[str] = RESULTS if question.states is None else ["power"] * len(question.states)
        mdp, states = problem.mdp, question.states
        results = _of_chance(question, end) if states is None or mdp is None else lambda x: powers(mdp, states, x, end)
        width = problem.d + len(problem.options) ** 2 // 4 + (sum(map(len, mdp.moves)) * 4 if mdp else 0)
        count, sums, squares, size = 0, np.zeros(len(names)), np.zeros(len(names)), 32
        while count < samples and (not count or time.monotonic() < end):
            found = results(_draw(question.prior, min(size, samples - count), rng))
            count, sums, squares = count + found.shape[1], sums + found.sum(1), squares + (found**2).sum(1)
            size = max(min(4 * size, _NUMBERS // width), 32)
            if not found.size:
                break
    except TooLarge as limit:
        raise BeyondReach(f"{limit}. Simplify the problem.") from None
    if count < 2:
        raise BeyondReach(f"the time limit of {timeout:g} s ran out before two samples were done. Raise --timeout.")
    scale = max(abs(float(x)) for marginal, _ in question.prior.runs for x in marginal.support)
    slack = ERROR * scale * (states is not None)
    return [_interval(name, count, float(s), float(q), slack) for name, s, q in zip(names, sums, squares, strict=True)]
