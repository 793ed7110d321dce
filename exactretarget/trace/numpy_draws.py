"""Stand-ins for the methods of numpy's generators that have finitely many results, and for their uniform numbers."""

from collections.abc import Callable
from fractions import Fraction
from operator import index
from typing import Any

import numpy as np

from . import python_draws
from .chance import Draws
from .real import Real
from .uniform import Uniform

_SUM_SLACK = Fraction(1, 2**26)  # how far from 1 `choice` lets its chances add up
_REST_SLACK = Fraction(1, 10**12)  # the same for `multinomial`, above 1


def _each(draw: Callable[..., Any], size: Any, *parameters: Any, dtype: Any = None) -> Any:
    """One draw, or an array of them with the parameters broadcast."""
    arrays = [np.asarray(x, dtype=object) for x in parameters]
    if size is None and not any(array.ndim for array in arrays):
        return draw(*(array[()] for array in arrays))
    shape = np.broadcast_shapes(*(array.shape for array in arrays)) if size is None else np.empty(size, bool).shape
    arrays = [np.broadcast_to(array, shape) for array in arrays]
    found = [draw(*(array[at] for array in arrays)) for at in np.ndindex(shape)]
    exactly = any(isinstance(x, Real | Uniform) for x in found)
    return np.array(found, dtype=object if exactly else dtype).reshape(shape)


def _random(draws: Draws, size: Any = None, dtype: Any = None) -> Any:
    return _each(draws.uniform, size)


def _uniform(draws: Draws, low: Any = 0, high: Any = 1, size: Any = None) -> Any:
    return _each(lambda a, b: python_draws.uniform(draws, a, b), size, low, high)


def _ordered_uniform(draws: Draws, low: Any = 0, high: Any = 1, size: Any = None) -> Any:
    with draws.run.aside():
        if np.any(np.asarray(high, dtype=object) < np.asarray(low, dtype=object)):
            raise ValueError("high - low < 0")
    return _uniform(draws, low, high, size)


def _integers(
    draws: Draws, low: Any, high: Any = None, size: Any = None, dtype: Any = np.int64, endpoint: bool = False
) -> Any:
    def draw(first: Any, last: Any) -> int:
        count = int(last) - int(first) + bool(endpoint)
        if count <= 0:
            raise ValueError("low >= high")
        return int(first) + draws.index(count)

    found = _each(draw, size, *((0, low) if high is None else (low, high)), dtype=dtype)
    return (
        found if isinstance(found, np.ndarray) else dtype(found) if dtype in (int, bool) else np.array(found, dtype)[()]
    )


def _chances(draws: Draws, p: Any, count: int) -> list[Any]:
    if np.shape(p) != (count,):
        raise ValueError("p must be 1-dimensional, and have the size of a")
    chances = draws.numbers(p)
    with draws.run.aside():
        if any(chance < 0 for chance in chances):
            raise ValueError("probabilities are not non-negative")
        if (total := sum(chances)) == 1:
            return chances
        slack = _SUM_SLACK * (2**14 if getattr(p, "dtype", None) == np.float32 else 1)
        if not 1 - slack <= total <= 1 + slack:
            raise ValueError("probabilities do not sum to 1")
        return [chance / total for chance in chances]


def _weighted_distinct(draws: Draws, chances: list[Any], taken: int) -> list[int]:
    found: list[int] = []
    for _ in range(taken):
        if found:
            chances = [0 * chance if k in found else chance for k, chance in enumerate(chances)]
            with draws.run.aside():
                if not (total := sum(chances)) > 0:
                    raise ValueError("Fewer non-zero entries in p than size")
                chances = [chance / total for chance in chances]
        found.append(draws.weighted(chances))
    return found


def _choice(draws: Draws, a: Any, size: Any = None, replace: bool = True, p: Any = None, axis: int = 0) -> Any:
    items, places = np.asarray(a), np.empty(() if size is None else size, np.int64)
    if not items.ndim and not hasattr(items.item(), "__index__"):
        raise ValueError("a must be a sequence or an integer")
    count = items.shape[axis] if items.ndim else index(items.item())
    if count <= 0 and places.size:
        raise ValueError("a cannot be empty unless no samples are taken")
    chances = None if p is None else _chances(draws, p, count)
    if replace:
        found = [draws.index(count) if chances is None else draws.weighted(chances) for _ in range(places.size)]
    elif places.size > count:
        raise ValueError("Cannot take a larger sample than population when replace is False")
    else:
        found = (
            draws.distinct(count, places.size) if chances is None else _weighted_distinct(draws, chances, places.size)
        )
    chosen = found[0] if size is None else np.array(found, np.int64).reshape(places.shape)
    return items.take(chosen, axis) if items.ndim else chosen


def _flat_choice(draws: Draws, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
    if np.ndim(a) > 1:
        raise ValueError("a must be 1-dimensional")
    return _choice(draws, a, size, replace, p)


def _permutation(draws: Draws, x: Any, axis: int = 0) -> Any:
    items = np.arange(x) if isinstance(x, int | np.integer) else np.asarray(x)
    return items.take(np.array(draws.distinct(items.shape[axis], items.shape[axis]), np.intp), axis)


def _shuffle(draws: Draws, x: Any, axis: int = 0) -> None:
    if isinstance(x, np.ndarray):
        x[...] = _permutation(draws, x, axis)
    else:
        python_draws.METHODS["shuffle"](draws, x)


def _binomial(draws: Draws, n: Any, p: Any, size: Any = None) -> Any:
    return _each(lambda trials, chance: python_draws.binomial(draws, int(trials), chance), size, n, p, dtype=np.int64)


def _multinomial(draws: Draws, n: Any, pvals: Any, size: Any = None) -> Any:
    """As in numpy, the last chance is whatever the others leave."""
    if np.ndim(n) or np.ndim(pvals) != 1:
        draws.run.refuse("draws from several multinomials at once", "Draw from each in a loop.")
    chances = draws.numbers(pvals)
    with draws.run.aside():
        rest = 1 - sum(chances[:-1], 0 * chances[-1])
        if n < 0 or rest < -_REST_SLACK or not all(0 <= chance <= 1 for chance in chances):
            raise ValueError("n < 0, or pvals are not chances")
        if rest < 0 and isinstance(rest, Real):
            draws.run.refuse("draws with chances that add up to just over 1", "Divide them by their sum.")
    shape = np.empty(() if size is None else size, bool).shape
    found = [draws.counts(int(n), [*chances[:-1], rest]) for _ in np.ndindex(shape)]
    return np.array(found, np.int64).reshape(*shape, len(chances))


_SHARED: dict[str, Callable[..., Any]] = {
    "random": _random,
    "permutation": _permutation,
    "shuffle": _shuffle,
    "binomial": _binomial,
    "multinomial": _multinomial,
}
METHODS: dict[type, dict[str, Callable[..., Any]]] = {
    np.random.Generator: {**_SHARED, "uniform": _ordered_uniform, "integers": _integers, "choice": _choice},
    np.random.RandomState: {
        **_SHARED,
        **dict.fromkeys(["random_sample", "sample", "ranf"], _random),
        "rand": lambda draws, *shape: _random(draws, shape or None),
        "uniform": _uniform,
        "randint": lambda draws, low, high=None, size=None, dtype=int: _integers(draws, low, high, size, dtype),
        "choice": _flat_choice,
    },
}
