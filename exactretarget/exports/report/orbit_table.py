"""A small orbit as a table of f(A) and f(B), like the paper's Table 2."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ...kernel import enclosure
from ...kernel.arithmetic import AT_A_POINT
from ...kernel.group import Point
from ...kernel.numbers import Number
from ...kernel.orbits import Count
from ...kernel.problem import Problem
from ...kernel.rules import ByUtility, Table
from ...kernel.space import Runs, expand
from ...kernel.term import Term
from ...notation import mixtures, ranges
from ...notation.encoding import compress
from ...notation.names import Names
from ...notation.numbers import short

MAX_ROWS = 24
MAX_COLUMNS = 12
_NAMED = 6
Evaluate = Callable[[Point], Sequence[Any]]


@dataclass(frozen=True)
class Row:
    point: Point
    cells: list[str]
    values: tuple[str, ...]  # f(A) and f(B), where they are known
    verdict: str

    @property
    def texts(self) -> list[str]:
        return [*self.cells, *self.values, self.verdict]


@dataclass(frozen=True)
class OrbitTable:
    outcomes: list[str]
    rows: list[Row]

    @property
    def headings(self) -> list[str]:
        return [*self.outcomes, *["f(A)", "f(B)"][: len(self.rows[0].values)], "winner"]


def rounded(value: Number, places: int = 3) -> str:
    whole, part = divmod(round(abs(Fraction(value)) * 10**places), 10**places)
    return f"{'-' * (value < 0)}{short(whole)}.{part:0{places}}"


def values(problem: Problem, point: Point, evaluate: Evaluate | None = None) -> tuple[str, ...]:
    rule = problem.rule
    if evaluate is not None:
        return tuple(map(shown, evaluate(point)))
    if isinstance(rule, ByUtility):
        found = mixtures.expectation(
            problem.space, lambda x: rule.values(AT_A_POINT, problem.entries(x), x.__getitem__), point
        )
        return tuple(map(shown, found))
    return tuple(map(shown, rule.rows[point])) if isinstance(rule, Table) else ()


def _near(value: Term) -> str:
    try:
        low = enclosure.interval(value, 40)[0]
    except ArithmeticError:
        return "?"
    return f"≈{low:.3f}" if abs(low) < 10**9 else f"≈{low:.5e}"


def shown(value: Any) -> str:
    if isinstance(value, Term):
        return _near(value)
    if isinstance(value, float):
        return str(value)
    if not isinstance(value, int | Fraction):  # a function's irrational value, which can format itself
        return f"≈{value:.6g}"
    return short(value) if value.denominator < 10**8 else f"≈{rounded(value, 6)}"


def parameter(problem: Problem, point: Point) -> str:
    """A point, or the distribution that it codes; then the values of the free parameters, if it ends with them."""
    names, point, values = Names.of(problem), point[: problem.d], point[problem.d :]
    atoms = [(weight, names.point(compress(vector))) for weight, vector in problem.space.atoms(point)]
    return " + ".join(text if weight == 1 else f"{short(weight)}·{text}" for weight, text in atoms) + ranges.at(
        problem, values
    )


def readable(problem: Problem, point: Point) -> str:
    """Without the free parameters. With many outcomes, the few that stand out are named."""
    theta, names = point[: problem.d], Names.of(problem)
    ((usual, _),) = Counter(theta).most_common(1)
    rare = [i for i, x in enumerate(theta) if x != usual]
    if problem.d <= MAX_COLUMNS or problem.space.kind == "distribution" or not 0 < len(rare) <= _NAMED:
        return parameter(problem, theta)
    return f"({', '.join(f'{names.outcome(i)}: {short(theta[i])}' for i in rare)}, elsewhere {short(usual)})"


def parameter_of_runs(problem: Problem, runs: Runs, values: Point = ()) -> str:
    coded = problem.space.kind == "distribution"
    names = Names.of(problem.at(values) if problem.sizes else problem)
    return (parameter(problem, expand(runs)) if coded else names.point(runs)) + ranges.at(problem, values)


def build(problem: Problem, runs: Runs, count: Count, evaluate: Evaluate | None = None) -> OrbitTable | None:
    if not 0 < sum(count) <= MAX_ROWS or problem.d > MAX_COLUMNS:
        return None
    space = problem.space
    rows = []
    for point in mixtures.distinct(space, sorted(space.orbit(expand(runs)), reverse=True)):
        columns = zip(*(vector for _, vector in space.atoms(point)), strict=True)
        a, b = evaluate(point) if evaluate else (0, 0)
        verdict = problem.verdict(point) if evaluate is None else "A" if a > b else "B" if b > a else "tie"
        cells = [" | ".join(map(short, column)) for column in columns]
        rows.append(Row(point, cells, values(problem, point, evaluate), verdict))
    return OrbitTable(list(Names.of(problem)), rows)
