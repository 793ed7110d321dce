"""Exact feasibility of sign conditions on linear forms, with Farkas multipliers when there is no solution.

A strict row is read as "at least δ" for an infinitesimal δ, so a solution is base + δ·drift.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from ...kernel.group import Point
from ...kernel.limits import tick
from ...kernel.linear import Form
from ...kernel.numbers import Number, ratio
from ...kernel.signs import ANY, EQ, GT, LT
from ...kernel.term import Variable

Rows = Mapping[Form, int]
Farkas = list[tuple[Form, int]]
_ZERO, _ONE = fmpq(0), fmpq(1)
_GREEDY_PIVOTS = 30  # after these, Bland's rule guarantees an end


@dataclass(frozen=True)
class Solution:
    base: Mapping[Variable, Any]
    drift: Mapping[Variable, Any]

    def value(self, form: Form) -> tuple[Any, Any]:
        base, drift = _ZERO + form.constant, _ZERO
        for i, coefficient in form.terms:
            base += self.base[i] * coefficient
            drift += self.drift[i] * coefficient
        return base, drift

    def sign(self, form: Form) -> int:
        base, drift = self.value(form)
        lead = base or drift
        return GT if lead > 0 else LT if lead < 0 else EQ

    def values(self, rows: Rows) -> dict[Variable, Number]:
        """With δ small enough that each of these forms has the sign that it has in the limit."""
        steps = _ONE
        for base, drift in map(self.value, rows):
            while base * drift < 0 and steps * abs(base) <= abs(drift):
                steps *= 10  # so that the point reads as decimals
        found = {v: base + self.drift[v] / steps for v, base in self.base.items()}
        return {v: ratio(int(x.p), int(x.q)) for v, x in found.items()}


class Simplex:
    """Keeps its basis between calls, since neighbouring regions differ by a row or two. A node is a free variable."""

    def __init__(self, d: int) -> None:
        self.d, self.work = d, 0
        self.basis: list[Form | None] = []
        # Each variable as a combination of the basis forms' values, and of 1 in the last column.
        self.inverse: dict[Variable, list[Any]] = {}
        for i in range(d):
            self._add(i)

    def _add(self, variable: Variable) -> None:
        for row in self.inverse.values():
            row.insert(-1, _ZERO)
        self.inverse[variable] = [*[_ZERO] * len(self.basis), _ONE, _ZERO]
        self.basis.append(None)

    def solve(self, rows: Rows) -> Solution | Farkas:
        """Rows that only say "not zero" are left to the caller."""
        pivots = 0
        for variable in (v for form in rows if not form.linear for v, _ in form.terms if v not in self.inverse):
            self._add(variable)
        while True:
            tick(40 + 6 * len(rows) + len(self.basis) ** 2)
            allowed = [ANY if form is None else rows.get(form, ANY) for form in self.basis]
            strict = [(j, 1 if signs == GT else -1) for j, signs in enumerate(allowed) if signs in (GT, LT)]
            drift = {v: sum([row[j] * step for j, step in strict], _ZERO) for v, row in self.inverse.items()}
            base = {v: row[-1] for v, row in self.inverse.items()}
            solution = Solution(defaultdict(fmpq, base), defaultdict(fmpq, drift))
            broken = self._broken(rows, solution, bland=pivots >= _GREEDY_PIVOTS)
            if broken is None:
                return solution
            form, up = broken
            row = [_ZERO] * len(self.basis) + [_ZERO + form.constant]
            for i, coefficient in form.terms:
                row = [x + y * coefficient for x, y in zip(row, self.inverse[i], strict=True)]
            movable = [j for j in range(len(self.basis)) if row[j] and allowed[j] & (GT if row[j] * up > 0 else LT)]
            if not movable:
                return self._farkas(form, up, row)
            free = (j for j in movable if allowed[j] & LT and allowed[j] & GT)
            column = next(free, None)
            self._pivot(min(movable, key=lambda j: self.basis[j] or ()) if column is None else column, form, row)
            pivots += 1
            self.work += len(self.basis) ** 2 * (1 + max(x.height_bits() for x in row) // 128)

    @staticmethod
    def _broken(rows: Rows, solution: Solution, bland: bool) -> tuple[Form, int] | None:
        """A row that fails, and whether its form must go up (1) or down (−1)."""
        for form in sorted(rows) if bland else reversed(list(rows)):
            signs = rows[form]
            if signs & LT and signs & GT:
                continue
            value = solution.value(form)
            if not signs & LT and value < (0, 0 if signs & EQ else 1):
                return form, 1
            if not signs & GT and value > (0, 0 if signs & EQ else -1):
                return form, -1
        return None

    def _pivot(self, column: int, form: Form, row: list[Any]) -> None:
        for variable, old in self.inverse.items():
            if factor := old[column] / row[column]:
                self.inverse[variable] = new = [x - factor * y for x, y in zip(old, row, strict=True)]
                new[column] = factor
        self.basis[column] = form

    def _farkas(self, form: Form, up: int, row: list[Any]) -> Farkas:
        terms = [(form, fmpq(up)), *((f, -x * up) for f, x in zip(self.basis, row, strict=False) if x and f)]
        scale = math.lcm(*(int(multiplier.q) for _, multiplier in terms))
        return [(f, int((multiplier * scale).p)) for f, multiplier in terms]

    def coordinates(self, values: Mapping[Variable, Number]) -> Point:
        return tuple(values[i] for i in range(self.d))

    def point(self, rows: Rows) -> Point | None:
        found = self.values(rows)
        return None if found is None else self.coordinates(found)

    def values(self, rows: Rows) -> dict[Variable, Number] | None:
        """A value for each variable that meets every row, "not zero" included.

        A strict half of a convex set spans as much as the whole, so taking either half loses nothing.
        """
        rows = dict(rows)
        solution = self.solve(rows)
        while isinstance(solution, Solution):
            zero = (f for f, signs in rows.items() if signs == LT | GT and solution.sign(f) == EQ)
            if (form := next(zero, None)) is None:
                return solution.values(rows)
            for rows[form] in (GT, LT):
                if isinstance(solution := self.solve(rows), Solution):
                    break
        return None
