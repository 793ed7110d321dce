"""A small orbit as a table of f(A) and f(B), like the paper's Table 2."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from ..kernel import exponentials
from ..kernel.group import Point
from ..kernel.options import A, B
from ..kernel.orbits import Count
from ..kernel.problem import Problem, Table
from ..kernel.reading import Number, ratio
from ..kernel.rules import Boltzmann, BuiltIn, Entries, mass, winner
from ..kernel.space import Runs, expand
from ..notation import mixtures
from ..notation.encoding import compress
from ..notation.names import Names
from ..notation.numbers import short

MAX_ROWS = 24
MAX_COLUMNS = 12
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


def boltzmann_shares(entries: Entries, temperature: Number) -> list[Number]:
    """For display only: close to f(A) and f(B), which are irrational."""
    top = max(e.utility for e in entries)
    digits = 20 + int(mass(entries)).bit_length() // 3
    near = [exponentials.enclosure(ratio(e.utility - top, temperature), digits)[0] for e in entries]
    weighted = [e._replace(weight=e.weight * weight) for e, weight in zip(entries, near, strict=True)]
    return [ratio(mass(weighted, sides), mass(weighted)) for sides in (A, B)]


def values(problem: Problem, point: Point, evaluate: Evaluate | None = None) -> tuple[str, ...]:
    rule = problem.rule
    if evaluate is not None:
        found = evaluate(point)
    elif isinstance(rule, Table):
        found = rule.rows[point]
    elif isinstance(rule, BuiltIn):
        meaning = (
            partial(boltzmann_shares, temperature=rule.temperature) if isinstance(rule, Boltzmann) else rule.values
        )
        found = mixtures.expectation(problem.space, lambda vector: meaning(problem.entries(vector)), point)
    else:
        return ()
    if isinstance(rule, Boltzmann):
        return tuple(f"≈{rounded(value)}" for value in found)
    return tuple(map(_shown, found))


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return str(value)
    if not isinstance(value, int | Fraction):  # a function's irrational value, which can format itself
        return f"≈{value:.6g}"
    return short(value) if value.denominator < 10**8 else f"≈{rounded(value, 6)}"


def parameter(problem: Problem, point: Point) -> str:
    """A point, or the distribution that it codes."""
    names = Names(problem.outcomes)
    atoms = [(weight, names.point(compress(vector))) for weight, vector in problem.space.atoms(point)]
    return " + ".join(text if weight == 1 else f"{short(weight)}·{text}" for weight, text in atoms)


def parameter_of_runs(problem: Problem, runs: Runs) -> str:
    coded = problem.space.kind == "distribution"
    return parameter(problem, expand(runs)) if coded else Names(problem.outcomes).point(runs)


def build(problem: Problem, runs: Runs, count: Count, evaluate: Evaluate | None = None) -> OrbitTable | None:
    if not 0 < sum(count) <= MAX_ROWS or problem.d > MAX_COLUMNS:
        return None
    space = problem.space
    rows = []
    for point in mixtures.distinct(space, sorted(space.orbit(expand(runs)), reverse=True)):
        columns = zip(*(vector for _, vector in space.atoms(point)), strict=True)
        verdict = winner(*evaluate(point)) if evaluate else problem.verdict(point)
        cells = [" | ".join(map(short, column)) for column in columns]
        rows.append(Row(point, cells, values(problem, point, evaluate), verdict))
    return OrbitTable(list(Names(problem.outcomes)), rows)
