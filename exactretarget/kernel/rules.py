"""The four kinds of rule: a score, the bandit, a table, and what a user's function was seen to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, cmp_to_key

from . import bandit
from .arithmetic import Arithmetic
from .group import Point
from .limits import tick
from .linear import asking
from .numbers import Number, ratio
from .options import A, B
from .parameters import fixing
from .score import Entry, Evaluation, Expression
from .shape import Shape
from .signs import EQ, GT, LT
from .term import Value, substitution
from .tree import Cases

Values = tuple[Value, Value]  # f(A) and f(B)
Coordinate = Callable[[int], Value]


@dataclass(frozen=True)
class Score:
    """f(A) is the first expression with X as A, and f(B) the second with X as B."""

    first: Expression
    second: Expression

    def at(self, d: int, values: Sequence[Number]) -> "Score":
        """With these values for the free parameters."""
        return Score(self.first.at(d, values), self.second.at(d, values))

    @cached_property
    def outcomes(self) -> frozenset[int]:
        """Those that it names, and the free parameters that it does."""
        return self.first.outcomes | self.second.outcomes

    @cached_property
    def simplified(self) -> "Score":
        """It has the same winner at each single θ, and is quicker to evaluate."""
        return Score(*Shape().same_order(self.first, self.second))

    @cached_property
    def ordinal(self) -> bool:
        return self.simplified.first.ordinal and self.simplified.second.ordinal

    def values(self, arithmetic: Arithmetic, entries: Sequence[Entry], coordinate: Coordinate) -> Values:
        evaluation = Evaluation(arithmetic, entries, coordinate)
        return evaluation.of(self.first, "A"), evaluation.of(self.second, "B")


@dataclass(frozen=True)
class Bandit:
    """Like a score that grows with X, and reads only the utilities and marks of X and C. A mark is an initial value."""

    epsilon: Value  # a number, or a free parameter
    trials: int
    explore: str
    outcomes, ordinal = frozenset[int](), False

    def at(self, d: int, values: Sequence[Number]) -> "Bandit":
        return replace(self, epsilon=fixing(d, values)(self.epsilon))

    @property
    def simplified(self) -> "Bandit":
        return self

    def values(self, arithmetic: Arithmetic, entries: Sequence[Entry], coordinate: Coordinate) -> Values:
        def order(x: Value, y: Value) -> int:
            return 1 if arithmetic.compare(x, y, GT) else -arithmetic.compare(x, y, LT)

        estimates = sorted(dict.fromkeys(x for e in entries for x in (e.mark, e.utility)), key=cmp_to_key(order))
        ranks = {estimates[0]: 0}
        for below, x in zip(estimates, estimates[1:], strict=False):  # noqa: RUF007
            ranks[x] = ranks[below] + (not arithmetic.compare(x, below, EQ))
        arms: dict[tuple[Number, Number], list[Entry]] = {}
        for e in sorted(entries, key=lambda e: (ranks[e.utility], ranks[e.mark])):
            arms.setdefault((ranks[e.utility], ranks[e.mark]), []).append(e)
        kinds = tuple(bandit.Arms(*kind, int(sum(e.weight for e in alike))) for kind, alike in arms.items())
        chances = bandit.policy(kinds, substitution(coordinate)(self.epsilon), self.trials, self.explore)
        each = (chance * ratio(1, kind.number) for kind, chance in zip(kinds, chances, strict=True))
        shares = [(e, share) for alike, share in zip(arms.values(), each, strict=True) for e in alike]
        f_a, f_b = (sum(e.weight * share for e, share in shares if e.side in sides) for sides in (A, B))
        return f_a, f_b


@dataclass(frozen=True)
class Table:
    """f(A) and f(B) for each listed point."""

    rows: dict[Point, tuple[Number, Number]]

    def at(self, d: int, values: Sequence[Number]) -> "Table":
        return self


@dataclass(frozen=True)
class Function:
    """What a user's function was seen to do. That it does so is an assumption: the kernel runs no code."""

    function: str
    seen: Cases | dict[Point, str] | None  # on all of Θ, or at some points
    inexact: bool  # whether floats were taken at their exact values

    def at(self, d: int, values: Sequence[Number]) -> "Function":
        if not isinstance(self.seen, Cases):
            tick(len(self.seen or ()))
            seen = self.seen and {p[:d]: winner for p, winner in self.seen.items() if p[d:] == tuple(values)}
            return replace(self, seen=seen)
        fixed = fixing(d, values)
        tick(sum(10 * len(question.comparison.form.terms) for question in self.seen.questions))
        asked = {c: asking(fixed(c.form.value), c.signs) for c in {q.comparison for q in self.seen.questions}}
        questions = tuple(q._replace(comparison=asked[q.comparison]) for q in self.seen.questions)
        return replace(self, seen=Cases(questions, self.seen.root))


ByUtility = Score | Bandit  # the rules that see options only through their utilities, weights and marks
Rule = Score | Bandit | Table | Function
