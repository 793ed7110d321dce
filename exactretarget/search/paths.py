"""Running a procedure once for each way that some θ can answer its questions."""

import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ..kernel import linear
from ..kernel.group import Point
from ..kernel.linear import ANY, EQ, GT, LT, Atom, Formula
from .simplex import Rows, Simplex, Solution

T = TypeVar("T")


class Diverged(BaseException):
    """The procedure asked something else when it was given the same answers again."""


class Step(NamedTuple):
    atom: Atom
    answer: bool
    fork: bool  # whether the other answer is possible too


class Path:
    def __init__(self, simplex: Simplex, start: Rows, replay: Sequence[Step]) -> None:
        self._simplex, self._replay = simplex, replay
        self._known, self._rows = dict(start), dict(start)
        self.steps: list[Step] = []

    def _feasible(self, atom: Atom, signs: int) -> bool:
        strict = ({**self._rows, atom.form: sign} for sign in (GT, LT) if sign & signs)
        if any(isinstance(self._simplex.solve(rows), Solution) for rows in strict):
            return True
        return bool(signs & EQ) and self._simplex.point({**self._rows, atom.form: EQ}) is not None

    def ask(self, atom: Atom) -> bool:
        possible = self._known.get(atom.form, ANY) if atom.form.terms else linear.sign(atom.form.constant)
        yes, no = possible & atom.signs, possible & ~atom.signs
        if not (yes and no):
            return bool(yes)
        if len(self.steps) < len(self._replay):
            step = self._replay[len(self.steps)]
            if step.atom != atom:
                raise Diverged
        else:
            answer = self._feasible(atom, yes)
            step = Step(atom, answer, answer and self._feasible(atom, no))
        self.steps.append(step)
        self._known[atom.form] = yes if step.answer else no
        if step.fork:
            self._rows[atom.form] = self._known[atom.form]
        return step.answer

    def holds(self, formula: Formula) -> bool:
        if isinstance(formula, Atom):
            return self.ask(formula)
        return (all if formula.kind == "all" else any)(map(self.holds, formula.parts))

    def point(self) -> Point:
        found = self._simplex.point(self._rows)
        if found is None:
            raise RuntimeError("a path that was found feasible has no point")
        return found

    def points(self) -> list[Point]:
        """The simplex gives a corner. The others lie well inside, at other scales, where there is room."""
        corner, rng = self.point(), random.Random(len(self.steps))
        found = [corner]
        for spread in (Fraction(97, 8), Fraction(1, 64)):
            for size in (spread, spread / 2**4, spread / 2**12):
                moved = {x: x + size * rng.randint(-512, 512) / 512 for x in sorted(set(corner))}
                point = tuple(moved[x] for x in corner)
                if all(linear.sign(form.at(point)) & signs for form, signs in self._rows.items()):
                    found.append(point)
                    break
        return found


def explore(run: Callable[[Path], T], d: int, start: Rows) -> Iterator[tuple[Path, T]]:
    """Depth first, "yes" before "no"."""
    simplex = Simplex(d)
    replay: list[Step] = []
    while True:
        path = Path(simplex, start, replay)
        result = run(path)
        if len(path.steps) < len(replay):
            raise Diverged
        yield path, result
        replay = list(path.steps)
        while replay and not (replay[-1].fork and replay[-1].answer):
            replay.pop()
        if not replay:
            return
        replay[-1] = replay[-1]._replace(answer=False)
