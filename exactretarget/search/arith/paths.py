"""Running a procedure once for each way that some θ can answer its questions."""

import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ...kernel.group import Point
from ...kernel.linear import Comparison, Condition
from ...kernel.region import form_signs
from ...kernel.signs import EQ, GT, LT, sign
from .simplex import Rows, Simplex, Solution

T = TypeVar("T")


class Diverged(BaseException):
    """The procedure asked something else when it was given the same answers again."""


class Turn(NamedTuple):
    comparison: Comparison
    answer: bool
    fork: bool  # whether the other answer is possible too


class Path:
    def __init__(self, simplex: Simplex, start: Rows, replay: Sequence[Turn]) -> None:
        self._simplex, self._replay = simplex, replay
        self._known, self._rows = dict(start), dict(start)
        self.turns: list[Turn] = []

    def _feasible(self, comparison: Comparison, signs: int) -> bool:
        strict = ({**self._rows, comparison.form: sign} for sign in (GT, LT) if sign & signs)
        if any(isinstance(self._simplex.solve(rows), Solution) for rows in strict):
            return True
        return bool(signs & EQ) and self._simplex.point({**self._rows, comparison.form: EQ}) is not None

    def ask(self, comparison: Comparison) -> bool:
        possible = form_signs(self._known, comparison.form)
        yes, no = possible & comparison.signs, possible & ~comparison.signs
        if not (yes and no):
            return bool(yes)
        if len(self.turns) < len(self._replay):
            turn = self._replay[len(self.turns)]
            if turn.comparison != comparison:
                raise Diverged
        else:
            answer = self._feasible(comparison, yes)
            turn = Turn(comparison, answer, answer and self._feasible(comparison, no))
        self.turns.append(turn)
        self._known[comparison.form] = yes if turn.answer else no
        if turn.fork:
            self._rows[comparison.form] = self._known[comparison.form]
        return turn.answer

    def holds(self, condition: Condition) -> bool:
        if isinstance(condition, Comparison):
            return self.ask(condition)
        return (all if condition.kind == "all" else any)(map(self.holds, condition.parts))

    def point(self) -> Point:
        found = self._simplex.point(self._rows)
        if found is None:
            raise RuntimeError("a path that was found feasible has no point")
        return found

    def points(self) -> list[Point]:
        """The simplex gives a corner. The others lie well inside, at other scales, where there is room."""
        corner, rng = self.point(), random.Random(len(self.turns))
        found = [corner]
        for spread in (Fraction(97, 8), Fraction(1, 64)):
            for size in (spread, spread / 2**4, spread / 2**12):
                moved = {x: x + size * rng.randint(-512, 512) / 512 for x in sorted(set(corner))}
                point = tuple(moved[x] for x in corner)
                if all(sign(form.at(point)) & signs for form, signs in self._rows.items()):
                    found.append(point)
                    break
        return found


def explore(run: Callable[[Path], T], d: int, start: Rows) -> Iterator[tuple[Path, T]]:
    """Depth first, "yes" before "no"."""
    simplex = Simplex(d)
    replay: list[Turn] = []
    while True:
        path = Path(simplex, start, replay)
        result = run(path)
        if len(path.turns) < len(replay):
            raise Diverged
        yield path, result
        replay = list(path.turns)
        while replay and not (replay[-1].fork and replay[-1].answer):
            replay.pop()
        if not replay:
            return
        replay[-1] = replay[-1]._replace(answer=False)
