"""Parameters of the rule or the space. A free one is a coordinate after the outcomes', which G does not move."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import linear
from .limits import tick
from .linear import Condition
from .numbers import Number, ratio
from .signs import sign
from .term import Value, substitution, variable


class Parameter(NamedTuple):
    name: str
    range: Condition  # in the one variable 0


def samples(condition: Condition, *marks: Number) -> list[Number]:
    """Values that meet a condition in one variable: one from each stretch between its boundaries and the marks."""
    forms = [comparison.form for comparison in linear.comparisons(condition)]
    ends = sorted({0, *marks, *(ratio(-form.constant, form.terms[0][1]) for form in forms if form.terms)})
    between = [ratio(x + y, 2) for x, y in itertools.pairwise([ends[0] - 2, *ends, ends[-1] + 2])]
    tick(2 * len(between) * linear.size(condition))
    return [x for x in sorted(ends + between) if linear.holds(condition, [x])]


def signs_of(values: Sequence[Number]) -> int:
    return sum(set(map(sign, values)))


def fixing(d: int, values: Sequence[Number]) -> Callable[[Value], Value]:
    """The map that gives the free parameters these values in a term."""
    return substitution(lambda i: variable(i) if i < d else values[i - d])
