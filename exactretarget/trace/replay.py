"""The general guard: on plain numbers, the user's code must do step by step what it did in the exact run.

Whatever differs on an unknown, or from one run to the next, shows as another step or another value. Floats may go
their own way only once they have rounded, and then only after a close call, an overflow or an underflow.
"""

import itertools
import math
import numbers
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from ..kernel.group import Point
from ..kernel.term import Term, Value, substitution
from . import balls
from .chance import Result
from .real import Real
from .run import ExactRun, Run
from .uniform import Draw, Uniform
from .watching import Site

_CLOSE = 1e-6  # relative to the largest number so far
_TINY, _HUGE = 1e-290, 1e290


def _turned_down(meant: object) -> bool:
    """Whether the exact run caught an error that a library raises at a number which it does not know."""
    return isinstance(meant, type) and issubclass(meant, TypeError | AttributeError)


@lru_cache(maxsize=8)
def _at(point: Point) -> Callable[[Value], Value]:
    """Many branches are replayed at one point, and meet the same terms."""
    of_term = lru_cache(maxsize=4096)(substitution(point.__getitem__))
    return lambda value: of_term(value) if isinstance(value, Term) else value


def drawn(exact: ExactRun, point: Point) -> list[Result]:
    """What a replay at this point is to draw. A uniform number becomes a true float, inside its cell."""
    at = _at(point)
    return [
        (asked, balls.rough(at(x.typical().value)) if isinstance(x, Draw) else x) for asked, x in exact.draws.results
    ]


def departure(exact: ExactRun, plain: Run, point: Point) -> Site | None:
    """The first place where the plain run at this point differs, unless rounding may explain it."""
    at = _at(point)
    scale = max(1.0, *(abs(balls.rough(x)) for x in point))
    rounded, extreme = any(balls.rough(x) != x for x in point), scale > _HUGE
    steps = itertools.zip_longest(exact.sites, plain.sites, exact.values, plain.values)
    for position, (site, other, meant, found) in enumerate(steps):
        if meant is None and found is None and site is other:
            continue
        if isinstance(found, (Real, Uniform)) or (_turned_down(meant) and meant is not found):
            return other or site
        if isinstance(meant, Uniform):
            meant = meant.typical()
        if isinstance(meant, Real):
            value: Any = at(meant.value)
            rough = balls.rough(value)
            scale = max(scale, abs(rough)) if math.isfinite(rough) else scale
            extreme |= value != 0 and not _TINY < abs(rough) < _HUGE
            number = isinstance(found, numbers.Real | Decimal)
            if site is other and number and abs(rough - float(found)) <= _CLOSE * scale:
                rounded |= value != found
                continue
        elif site is other and (meant == found or (meant != meant and found != found)):
            continue
        differences = (at(difference) for before, difference in exact.compared if before <= position)
        close = rounded and any(abs(balls.rough(difference)) <= _CLOSE * scale for difference in differences)
        return None if close or extreme or OverflowError in plain.values[position:] else site or other
    return None


def change(first: Run, second: Run) -> Site | None:
    """Where two plain runs at one point differ, which no rounding explains.

    This also shows what a rule remembers in an array, where the exact run writes to a copy.
    """
    for site, other, was, found in itertools.zip_longest(first.sites, second.sites, first.values, second.values):
        if site is not other or (was != found and (was == was or found == found)):
            return site or other
    return None
