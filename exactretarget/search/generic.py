"""Almost every θ: orbits that lie on no tie, and whether ties alone refute a claim."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..errors import InputError
from ..kernel.evidence.orbit import Orbit
from ..kernel.group import Point
from ..kernel.limits import Invalid, Refused, TooLarge, metered
from ..kernel.numbers import common_denominator, ratio
from ..kernel.problem import Problem
from ..kernel.rules import Function
from ..kernel.space import expand
from ..notation.remarks import TIES
from .deadline import OutOfTime, run_for
from .ledger import Ledger, Question, Settled

_WORK = 10_000_000
SHAKEN_OUTCOMES = 7


def steady(problem: Problem, point: Point) -> bool:
    """The point ends with the values of the free parameters."""
    try:
        with metered(_WORK):
            problem.at(point[problem.d :]).require_steady(point[: problem.d])
    except (Invalid, TooLarge):
        return False
    return True


def shaken(point: Point, d: int) -> Iterator[Point]:
    """Points with distinct coordinates, ever closer to this one."""
    rng, unit = random.Random(0), common_denominator(point)
    for digits in (2, 3, 5, 9, 20):
        steps = rng.sample(range(1, 10 ** (digits // 2) + 4 * d), d)
        yield (*(x + ratio(step, unit * 10**digits) for x, step in zip(point, steps, strict=False)), *point[d:])


def blame_ties(ledger: Ledger, seconds: float) -> None:
    from .arith.inhabitant import inhabitant
    from .strategy import search

    problem, question = ledger.problem, ledger.question
    untraced = isinstance(problem.rule, Function) and isinstance(problem.rule.seen, dict)
    if (
        problem.space.kind != "reals"
        or problem.space.generic
        or problem.unlisted
        or untraced
        or question.claim == "simple"
    ):
        return
    orbits = [
        found for found, fact in ledger.accepted if isinstance(found, Orbit) and ledger.verdict([fact]) == "refuted"
    ]
    generic = replace(problem, space=replace(problem.space, generic=True))
    nearly = Ledger(generic, Question(question.claim, question.n, False, growing=question.growing))

    def work() -> None:
        if not any(steady(problem.at(orbit.values), expand(orbit.point)) for orbit in orbits):
            inhabitant(generic)
            search(nearly)

    with suppress(Settled, OutOfTime, Refused, InputError):
        run_for(seconds, work)
    if nearly.verdict() == "proved":
        ledger.note(f"{TIES}it holds for almost every θ. Add generic = true under [space].")
