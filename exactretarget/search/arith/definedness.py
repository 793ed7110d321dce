"""A formula must have a value everywhere in the space. The kernel would take a missing value as 0."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from ...errors import InputError
from ...kernel import linear
from ...kernel.arithmetic import AT_A_POINT, Arithmetic, Undefined
from ...kernel.group import Point
from ...kernel.limits import MAX_OPTIONS, TooLarge, metered, within
from ...kernel.problem import MAX_TREE_OUTCOMES, Problem
from ...kernel.rules import Score
from ...kernel.score import REDUCTIONS, Entry, Evaluation, Expression
from ...kernel.signs import ANY, EQ, GT, LT, added, among, sign
from ...kernel.space import Runs, expand
from ...kernel.term import Term, Value, variable
from ...notation.encoding import compress
from ...notation.formulas import NOTHING
from ...notation.names import Names
from ...notation.numbers import short
from ...notation.scores import written
from .inhabitant import instances

_PROBES = 60


def _learned(test: Expression, outcome: bool) -> dict[Expression, int]:
    """The signs that expressions have in one branch of an `if`."""
    found = {test: LT | GT if outcome else EQ}
    if test.operation == "compare" and test.operands[1].operation == "number":
        signs = test.detail if outcome else ANY & ~test.detail
        found[test.operands[0]] = added(signs, sign(test.operands[1].detail))
    return found


def _doubtful(expression: Expression, problem: Problem, known: Mapping[Expression, int]) -> Iterator[Expression]:
    """The operations whose shape, with the tests around them, does not show that they have a value."""
    operation, operands = expression.operation, expression.operands
    signs = [problem.shape.signs(operand) & known.get(operand, ANY) for operand in operands]
    if operation == "if":
        yield from _doubtful(operands[0], problem, known)
        for branch, outcome in zip(operands[1:], (True, False), strict=True):
            if signs[0] & (LT | GT if outcome else EQ):
                yield from _doubtful(branch, problem, {**known, **_learned(operands[0], outcome)})
        return
    inside = {e: s for e, s in known.items() if not e.visited} if operation in REDUCTIONS else known
    yield from (found for operand in operands for found in _doubtful(operand, problem, inside))
    allowed = {"/": LT | GT, "log": GT}.get(operation, ANY)
    if operation == "**":
        whole = operands[1].operation == "number" and operands[1].detail.denominator == 1
        allowed = GT | LT * whole | EQ * (not signs[1] & LT)
    if operands and not among(signs[operation == "/"], allowed):
        yield expression


class _Missing(Exception):
    def __init__(self, expression: Expression, cause: Undefined) -> None:
        self.expression, self.cause = expression, cause


class _Strict(Evaluation):
    def undefined(self, expression: Expression, error: Undefined) -> Value:
        raise _Missing(expression, error)


def _depth(score: Expression, wanted: Expression) -> int | None:
    """How many reductions stand around a part."""
    inside = (_depth(operand, wanted) for operand in score.operands)
    found = 0 if score is wanted else next((depth for depth in inside if depth is not None), None)
    return found if found is None or score is wanted else found + (score.operation in REDUCTIONS)


def _shown(problem: Problem, rule: Score, part: Expression) -> str:
    depth = _depth(rule.first, part) or _depth(rule.second, part) or 0
    return f"`{written(part, Names.of(problem), depth)}`"


def _evaluate(rule: Score, arithmetic: Arithmetic, entries: list[Entry], coordinate: object) -> None:
    evaluation = _Strict(arithmetic, entries, coordinate)  # type: ignore[arg-type]
    evaluation.of(rule.first, "A")
    evaluation.of(rule.second, "B")


def _require_at(problem: Problem, points: Iterable[Point]) -> None:
    rule = cast(Score, problem.rule)
    for vector in (vector for point in points for _, vector in problem.space.atoms(point)):
        try:
            _evaluate(rule, AT_A_POINT, problem.entries(vector), vector.__getitem__)
        except _Missing as missing:
            what = f"{missing.cause} in {_shown(problem, rule, missing.expression)}"
            what = "a max or min of no options" if missing.expression == NOTHING else what
            at = Names.of(problem).point(compress(vector)) + "".join(f", {k} = {short(x)}" for k, x in problem.fixed)
            mend = "Guard it, as in `a / b if b != 0 else 0`, or leave θ out of the space."
            raise InputError(f"rule.formula: it has {what}, at θ = {at}. {mend}") from None


def _suspects(problem: Problem, rule: Score) -> Iterator[Point | None]:
    """A point of each path on which a value may be missing, where one is found."""
    from ...kernel.region import whole_space
    from .paths import Path, explore

    class OnPath(Arithmetic):
        def __init__(self, path: Path) -> None:
            self.path = path

        def decide(self, value: Term, signs: int) -> bool:
            return self.path.ask(linear.asking(value, signs))

    def run(path: Path) -> list[Point | None]:
        try:
            if path.holds(problem.space.condition):
                _evaluate(rule, OnPath(path), problem.unknown_entries, variable)
        except _Missing:
            return [path.point()]
        return []

    within(problem.d, MAX_TREE_OUTCOMES, "the number of outcomes")
    return (point for _, found in explore(run, problem.width, whole_space(problem.space)) for point in found or ())


def require_defined(problem: Problem, orbit: Runs | None = None) -> None:
    """On the whole space, or on one orbit. Raises TooLarge if that cannot be shown."""
    from ..orbits.probes import candidates

    rule, space = problem.rule, problem.space
    if not isinstance(rule, Score):
        return
    doubtful = [part for side in (rule.first, rule.second) for part in _doubtful(side, problem, {})]
    if not doubtful:
        return
    try:
        if problem.unlisted:
            raise TooLarge("the MDP's options are not listed")
        within(problem.d, MAX_OPTIONS, "the number of outcomes")
        with metered():
            if orbit or space.finite:
                return _require_at(problem, space.orbit(expand(orbit)) if orbit else space.members())
            for instance in map(problem.at, itertools.islice(instances(space, problem.sizes), 6)):
                probes = map(expand, itertools.islice(candidates(instance), _PROBES))
                _require_at(instance, (p for point in probes for p in (point, point[::-1]) if p in instance.space))
            if problem.sizes:
                raise TooLarge("the sizes are free")
            suspects = list(itertools.islice(_suspects(problem, rule), _PROBES))
            for point in filter(None, suspects):
                _require_at(problem.at(point[problem.d :]), [point[: problem.d]])
    except TooLarge as limit:
        raise TooLarge(f"{_shown(problem, rule, doubtful[0])} may have none, and {limit}") from None
    if suspects:
        raise TooLarge(f"{_shown(problem, rule, doubtful[0])} may have none; guard it with `if`")
