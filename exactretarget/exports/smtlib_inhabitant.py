"""Some point of Θ, for the guard against vacuity. The solver confirms it, so nothing here is trusted."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..kernel import linear
from ..kernel.group import Point
from ..kernel.limits import within
from ..kernel.linear import EQ, GT, LT, Atom, Formula, Junction
from ..kernel.reading import Number
from ..kernel.space import Space

MAX_STEPS = 30_000
Row = tuple[tuple[Fraction, ...], bool]  # coefficients and then a constant; the sum is > 0 if strict, else ≥ 0


def _rows(atom: Atom, d: int) -> set[Row]:
    terms = dict(atom.form.terms)
    row = (*(Fraction(terms.get(i, 0)) for i in range(d)), Fraction(atom.form.constant))
    sides = ((LT, row), (GT, tuple(-c for c in row)))
    return {(side, not atom.signs & EQ) for excluded, side in sides if not atom.signs & excluded}


def _between(lows: Sequence[Fraction], highs: Sequence[Fraction], used: Sequence[Number]) -> Fraction:
    """Off the bounds and new where there is room, which usually settles `distinct` at once."""
    low = max(lows) if lows else min(highs, default=Fraction(len(used) + 1)) - len(used) - 2
    high = min(highs, default=low + len(used) + 2)
    steps = len(used) + 2
    values = [low + (high - low) * k / steps for k in range(1, steps)]
    return next((value for value in values if value not in used), low)


class _Search:
    def __init__(self, goal: Formula, d: int) -> None:
        self.goal, self.d, self.steps = goal, d, 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        within(self.steps, MAX_STEPS, "the number of steps to find a point of the space")

    def solve(self, rows: set[Row]) -> Point | None:
        """Fourier–Motzkin elimination."""
        bounds = []
        for i in reversed(range(self.d)):
            scaled = [(tuple(c / abs(row[i]) for c in row), strict) for row, strict in rows if row[i]]
            lower, upper = ([r for r in scaled if r[0][i] == sign] for sign in (1, -1))
            self.spend((len(scaled) + len(lower) * len(upper) + 1) * (1 + self.d // 8))
            rows = {r for r in rows if not r[0][i]}
            rows |= {(tuple(map(Fraction.__add__, a, b)), s or t) for a, s in lower for b, t in upper}
            bounds.append((lower, upper))
        if any(row[-1] < 0 or (strict and not row[-1]) for row, strict in rows):
            return None
        point: list[Number] = []
        for sides in reversed(bounds):
            lows, highs = ([sum((r[i] * x for i, x in enumerate(point)), r[-1]) for r, _ in side] for side in sides)
            point.append(_between([-low for low in lows], highs, point))
        return tuple(point)

    def mends(self, formula: Formula, point: Point) -> Iterator[Atom]:
        """Convex conditions that the point fails, and of which each solution meets at least one."""
        if isinstance(formula, Atom):
            yield from (Atom(formula.form, s) for s in ([LT, GT] if formula.signs == LT | GT else [formula.signs]))
            return
        failed = (part for part in formula.parts if not linear.holds(part, point))
        for part in itertools.islice(failed, 1 if formula.kind == "all" else None):
            yield from self.mends(part, point)

    def run(self, rows: set[Row]) -> Point | None:
        stack = [rows]
        while stack:
            rows = stack.pop()
            if (point := self.solve(rows)) is not None:
                if linear.holds(self.goal, point):
                    return point
                stack += [rows | _rows(atom, self.d) for atom in self.mends(self.goal, point)]
        return None


def _convex(formula: Formula) -> Iterator[Atom]:
    if isinstance(formula, Atom):
        yield from [formula] * (formula.signs != LT | GT)
    elif formula.kind == "all":
        for part in formula.parts:
            yield from _convex(part)


def find(space: Space, hints: Sequence[Point]) -> Point | None:
    """None only if Θ is empty."""
    d = space.group.d
    listed = [space.seed] if space.kind in ("orbit", "distribution") else space.points
    for point in itertools.chain(hints, listed):
        if point in space:
            return point
    if space.kind not in ("reals", "grid"):
        return next((point for start in space.representatives() for point in space.orbit(start)), None)
    grid = Junction("any", tuple(linear.atom({0: 1}, -value, EQ) for value in space.grid))
    each = Junction("all", (space.each, grid)) if space.grid else space.each
    parts = [space.where, *(linear.renamed(each, i.__add__) for i in range(d))]
    if space.distinct:
        parts += [Atom(linear.difference(i, j), LT | GT) for i, j in itertools.combinations(range(d), 2)]
    goal = Junction("all", tuple(parts))
    return _Search(goal, d).run({row for atom in _convex(goal) for row in _rows(atom, d)})
