"""Stand-ins for `max` and `min`. On unknowns the value is a term, and the position takes one path for each item."""

import math
import numbers
from collections.abc import Callable, Sequence
from typing import Any

from ..kernel.signs import GT
from ..kernel.term import is_constant
from .real import Real, arithmetic, exact, made


def has_unknown(items: Sequence[Any]) -> bool:
    """Whether these are all numbers, and some depend on θ."""
    unknown = any(isinstance(x, Real) and not is_constant(x.value) for x in items)
    return unknown and all(isinstance(x, numbers.Real) and (isinstance(x, Real) or x == x) for x in items)


def extreme(items: Sequence[Any], side: int) -> Any:
    """The greatest for the side GT, and the least for LT."""
    if not has_unknown(items):
        return (max if side == GT else min)(items)
    values, beyond = list(map(exact, items)), math.inf if side == GT else -math.inf
    if any(isinstance(x, float) and x == beyond for x in values):
        return beyond
    finite = [x for x in values if isinstance(x, Real)]
    return made(arithmetic.get().extreme([x.value for x in finite], side), *finite)


def position(items: Sequence[Any], side: int) -> int:
    """Of the first extreme item."""
    if len(items) < 4 or not has_unknown(items):
        return (max if side == GT else min)(range(len(items)), key=items.__getitem__)
    best = extreme(items, side)  # one term for all the questions, so that the solver splits on it only once
    for k, item in enumerate(items[:-1]):
        if item >= best if side == GT else item <= best:
            return k
    return len(items) - 1


def builtin(function: Callable[..., Any], side: int) -> Callable[..., Any]:
    def stand_in(*arguments: Any, **options: Any) -> Any:
        if not arguments or not options.keys() <= ({"key", "default"} if len(arguments) == 1 else {"key"}):
            return function(*arguments, **options)
        items, keys, key = [], [], options.get("key")
        for item in arguments[0] if len(arguments) == 1 else arguments:
            items.append(item)
            keys.append(key(item) if key else item)  # in turn, as the original does
        if not items:
            return function(items, **options)
        return items[position(keys, side)] if key else extreme(items, side)

    return stand_in
