"""Stand-ins for the methods of `random.Random` that have finitely many results, and for its uniform numbers."""

import itertools
from collections.abc import Callable, MutableSequence, Sequence
from operator import index
from typing import Any

from .chance import Draws


def _randrange(draws: Draws, start: Any, stop: Any = None, step: Any = 1) -> int:
    if any(not hasattr(x, "__index__") for x in (start, 0 if stop is None else stop, step)):
        draws.run.refuse("draws a random integer between bounds that are not integers", "Convert them with int().")
    if stop is None and step != 1:
        raise TypeError("Missing a non-None stop argument")
    values = range(start) if stop is None else range(start, stop, step)
    if not values:
        raise ValueError("empty range for randrange()")
    return values[draws.index(-((values.start - values.stop) // values.step))]


def _choice(draws: Draws, seq: Sequence[Any]) -> Any:
    if not len(seq):
        raise IndexError("Cannot choose from an empty sequence")
    return seq[draws.index(len(seq))]


def _choices(
    draws: Draws, population: Sequence[Any], weights: Any = None, *, cum_weights: Any = None, k: int = 1
) -> list[Any]:
    if weights is None and cum_weights is None:
        return [_choice(draws, population) for _ in range(k)]
    if weights is not None and cum_weights is not None:
        raise TypeError("Cannot specify both weights and cumulative weights")
    if weights is None:
        weights = [high - low for low, high in itertools.pairwise([0, *draws.numbers(cum_weights)])]
    weights = draws.numbers(weights)
    if len(weights) != len(population):
        raise ValueError("The number of weights does not match the population")
    with draws.run.aside():
        total = sum(weights[1:], weights[0])
        if not 0 < total < float("inf"):
            raise ValueError("Total of weights must be greater than zero, and finite")
        if any(weight < 0 for weight in weights):
            draws.run.refuse("draws with a negative weight", "Clip the weights at 0, or narrow the space.")
        chances = [weight / total for weight in weights]
    return [population[draws.weighted(chances)] for _ in range(k)]


def _sample(draws: Draws, population: Sequence[Any], k: int, *, counts: Any = None) -> list[Any]:
    if not isinstance(population, Sequence):
        raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
    if counts is not None:
        pairs = list(zip(population, map(index, counts), strict=True))
        if not pairs or min(count for _, count in pairs) < 0:
            draws.run.refuse("draws with no counts, or a negative one", "Give each item a count of at least 0.")
        population = [item for item, count in pairs for _ in range(count)]
    if not 0 <= k <= len(population):
        raise ValueError("Sample larger than population or is negative")
    return [population[i] for i in draws.distinct(len(population), k)]


def _shuffle(draws: Draws, x: MutableSequence[Any]) -> None:
    """By the same swaps as the original, which matters for the rows of an array."""
    for i in reversed(range(1, len(x))):
        j = draws.index(i + 1)
        x[i], x[j] = x[j], x[i]


def _getrandbits(draws: Draws, k: int, /) -> int:
    return draws.index(1 << k)


def binomial(draws: Draws, n: int = 1, p: Any = 0.5) -> int:
    (chance,) = draws.numbers([p])
    with draws.run.aside():
        if n < 0 or not 0 <= chance <= 1:
            raise ValueError("n must be non-negative, and p must be between 0 and 1")
    return draws.counts(index(n), [chance, 1 - chance])[0]


def uniform(draws: Draws, a: Any, b: Any) -> Any:
    low, high = draws.numbers([a, b])
    return low + (high - low) * draws.uniform()


METHODS: dict[str, Callable[..., Any]] = {
    "random": lambda draws: draws.uniform(),
    "uniform": uniform,
    "randrange": _randrange,
    "randint": lambda draws, a, b: _randrange(draws, a, b + 1),
    "getrandbits": _getrandbits,
    "choice": _choice,
    "choices": _choices,
    "sample": _sample,
    "shuffle": _shuffle,
    "binomialvariate": binomial,
}
