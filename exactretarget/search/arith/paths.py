"""Running a procedure once for each way that some θ can answer its questions."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ...kernel.group import Point
from ...kernel.linear import Comparison, Condition, Form
from ...kernel.region import Region, form_signs
from .points import meets
from .solver import Refutation, Solver

T = TypeVar("T")


class Diverged(BaseException):
    """The procedure asked something else when it was given the same answers again."""


class Impossible(BaseException):
    """A closer look shows that no θ takes this path."""


class Turn(NamedTuple):
    comparison: Comparison
    answer: bool
    fork: bool  # whether the other answer is possible too


class Path:
    """A branch is left out only if it is refuted. So beyond piecewise-linear questions, a path may have no point."""

    def __init__(self, solver: Solver, start: Region, replay: Sequence[Turn]) -> None:
        self._solver, self._replay = solver, replay
        self._known, self._rows = dict(start), dict(start)
        self.turns: list[Turn] = []

    def _feasible(self, form: Form, signs: int) -> bool:
        found = self._solver.solve({**self._known, form: signs}, {**self._rows, form: signs})
        return not isinstance(found, Refutation)

    def _turn(self, comparison: Comparison, take: Callable[[], Turn]) -> Turn:
        turn = self._replay[len(self.turns)] if len(self.turns) < len(self._replay) else take()
        if turn.comparison != comparison:
            raise Diverged
        self.turns.append(turn)
        return turn

    def ask(self, comparison: Comparison) -> bool:
        form = comparison.form
        possible = form_signs(self._known, form)
        yes, no = possible & comparison.signs, possible & ~comparison.signs
        if not (yes and no):
            return bool(yes)

        def take() -> Turn:
            answer = self._feasible(form, yes)
            return Turn(comparison, answer, answer and self._feasible(form, no))

        turn = self._turn(comparison, take)
        self._known[form] = yes if turn.answer else no
        if turn.fork or not form.linear:
            self._rows[form] = self._known[form]
        return turn.answer

    def implies(self, comparison: Comparison) -> bool:
        """Whether the answers so far show it. This never forks."""
        form = comparison.form
        no = form_signs(self._known, form) & ~comparison.signs
        if not no or not self._rows:
            return not no
        return self._turn(comparison, lambda: Turn(comparison, not self._feasible(form, no), False)).answer

    def holds(self, condition: Condition) -> bool:
        if isinstance(condition, Comparison):
            return self.ask(condition)
        return (all if condition.kind == "all" else any)(map(self.holds, condition.parts))

    def point(self) -> Point | None:
        """One that takes this path. None if the solver finds none."""
        found = self._solver.solve(self._known, self._rows, thorough=True)
        if isinstance(found, Refutation):
            raise Impossible
        return found.point

    def points(self) -> list[Point]:
        """The solver tends to give a corner. The others lie well inside, at other scales, where there is room."""
        corner, rng = self.point(), random.Random(len(self.turns))
        if corner is None:
            return []
        found = [corner]
        for spread in (Fraction(97, 8), Fraction(1, 64)):
            for size in (spread, spread / 2**4, spread / 2**12):
                moved = {x: x + size * rng.randint(-512, 512) / 512 for x in sorted(set(corner))}
                if meets(point := tuple(moved[x] for x in corner), self._rows):
                    found.append(point)
                    break
        return found


def explore(run: Callable[[Path], T], width: int, start: Region) -> Iterator[tuple[Path, T | None]]:
    """Depth first, "yes" before "no". A path that turns out to be impossible has no result."""
    solver = Solver(width)
    replay: list[Turn] = []
    while True:
        path, result = Path(solver, start, replay), None
        with suppress(Impossible):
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
