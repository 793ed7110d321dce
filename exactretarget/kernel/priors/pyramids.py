"""Integrals over a polytope, as a sum of pyramids over its faces (docs/priors.md).

Any points that meet the constraints will do. If some vertex is missing, the pyramids just cover less.
"""

import math
import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..limits import metered, tick, weigh
from ..numbers import Number
from ..signs import GT
from .quotients import Scalar, over, parts, sign_after, whole

Row = tuple[Scalar, ...]  # a form, with its constant first; or a point, as its denominator and then its numerators
Powers = tuple[int, ...]  # of some forms
Facet = tuple[int, Row]  # the points that lie on a constraint, as bits, and the constraint


def applied(form: Row, point: Row) -> Scalar:
    return sum(map(operator.mul, form, point))


def _facets(face: int, size: int, candidates: Sequence[Facet]) -> list[Facet]:
    """One constraint for each largest set of points that is not the whole face."""
    found: list[Facet] = []
    cut = {on & face: row for on, row in candidates if (on & face).bit_count() >= size and on & face != face}
    for on in sorted(cut, key=int.bit_count, reverse=True):
        tick(1 + len(found) // 8)
        if all(on & larger != on for larger, _ in found):
            found.append((on, cut[on]))
    return found


def moments(*polytope: Any) -> dict[Powers, Scalar]:
    found, work = _remembered(*polytope)
    tick(work)  # the same whether or not the cache has it
    return found


@lru_cache(maxsize=4096)
def _remembered(*polytope: Any) -> tuple[dict[Powers, Scalar], int]:
    with metered() as meter:
        return _moments(*polytope), meter.spent


def _moments(
    points: tuple[Row, ...],
    constraints: tuple[Facet, ...],
    forms: tuple[Row, ...],
    table: tuple[Powers, ...],
    sample: Number,
) -> dict[Powers, Scalar]:
    """The integral of each product of the forms' powers. In `table`, each comes after all that divide it."""
    place = {powers: k for k, powers in enumerate(table)}
    lower = [[(j, place[(*p[:j], n - 1, *p[j + 1 :])]) for j, n in enumerate(p) if n] for p in table]
    tick(len(points) * len(forms) * len(points[0]) + len(table) * len(forms) ** 2)
    values = [[over(applied(form, point), point[0]) for form in forms] for point in points]
    # Each pivot is a row's first coordinate, so a face's shadow is the same by whichever facets it is reached.
    known: dict[tuple[int, int], list[Scalar]] = {}

    def series(face: int, size: int, facets: Sequence[Facet]) -> list[Scalar]:
        """Over the face's simplices, Σ size!·volume·Π 1/(1 − Σ t_j·form_j(vertex)), as its coefficients in t.

        The volume is that of the face's shadow on the coordinates that have not been eliminated.
        """
        apex = (face & -face).bit_length() - 1
        found: list[Scalar] = [int(size == 0)] + [0] * (len(table) - 1)
        for on, row in facets:
            if not on >> apex & 1:
                pivot = next(j for j in range(1, len(row)) if row[j])
                turn = 1 if sign_after(row[pivot], sample) == GT else -1
                if (on, size - 1) not in known:
                    within = [
                        (bits, _without(other, row, pivot, turn, sample))
                        for bits, other in _facets(on, max(size - 1, 1), facets)
                    ]
                    known[on, size - 1] = series(on, size - 1, within)
                height = over(applied(row, points[apex]), turn * row[pivot] * points[apex][0])
                tick(5 + len(row) // 4 + 4 * len(table))
                found = [x + height * y for x, y in zip(found, known[on, size - 1], strict=True)]
        for k, divisors in enumerate(lower):
            tick(4 * len(divisors))
            found[k] += sum(values[apex][j] * found[m] for j, m in divisors if values[apex][j])
        weigh(max(map(int.bit_length, parts(found[-1])[1])))
        return found

    size, every = len(points[0]) - 1, (1 << len(points)) - 1
    found = series(every, size, _facets(every, max(size, 1), constraints))
    return {
        powers: over(x * math.prod(map(math.factorial, powers)), math.factorial(size + sum(powers)))
        for powers, x in zip(table, found, strict=True)
    }


def _without(row: Row, equation: Row, pivot: int, turn: int, sample: Number) -> Row:
    """A positive multiple of the same constraint on the facet, in which the pivot's coordinate does not occur."""
    if not row[pivot]:
        return row
    tick(5 + len(row))
    keep, drop = turn * equation[pivot], turn * row[pivot]
    return whole([keep * x - drop * y for x, y in zip(row, equation, strict=True)], sample)[0]
