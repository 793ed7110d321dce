"""The [prior] table."""

import itertools
from typing import Any

from ..errors import InputError, place
from ..kernel.numbers import Number, ratio
from ..kernel.priors.decode import MAX_BETA
from ..notation.encoding import Json
from ..notation.names import Names
from ..notation.numbers import exact, read_whole
from . import values
from .parameters import Parameters

_EXAMPLE = "{ uniform = [0, 1] }"


def _pair(value: object, example: str) -> list[Any]:
    if len(found := values.sequence(value)) != 2:
        raise InputError(f"found {len(found)} numbers, expected two, as in {example}.")
    return found


def _discrete(data: dict[str, Any], parameters: Parameters) -> Json:
    with place("values"):
        listed = list(map(parameters.number, values.sequence(data["values"])))
        if not listed:
            raise InputError("the list is empty. Give at least one value.")
    with place("weights"):
        even = [ratio(1, len(listed))] * len(listed)
        weights = list(map(parameters.number, values.sequence(data.get("weights", even))))
        if len(weights) != len(listed):
            raise InputError(f"found {len(weights)} weights for {len(listed)} values. Give one for each.")
        if min(weights) < 0:
            raise InputError(f"found {min(weights)}, expected weights of at least 0.")
        if sum(weights) != 1:
            raise InputError(f'they sum to {sum(weights)}, not 1. Write thirds and the like exactly: "1/3".')
    masses: dict[Number, Number] = {}
    for value, weight in sorted(zip(listed, weights, strict=True)):
        if weight:
            masses[value] = masses.get(value, 0) + weight
    return {"kind": "discrete", "values": list(map(exact, masses)), "weights": list(map(exact, masses.values()))}


def _marginal(value: object, parameters: Parameters) -> Json:
    data = values.table(value, ["uniform", "beta", "values", "weights"])
    if data.keys() in ({"values"}, {"values", "weights"}):
        return _discrete(data, parameters)
    if data.keys() == {"uniform"}:
        with place("uniform"):
            low, high = map(parameters.number, _pair(data["uniform"], "[0, 1]"))
            if low >= high:
                raise InputError(
                    f"the range from {low} to {high} is empty. Put the lower end first; for one number, use values."
                )
        return {"kind": "uniform", "low": exact(low), "high": exact(high)}
    if data.keys() == {"beta"}:
        with place("beta"):
            a, b = (parameters.number(x, read_whole) for x in _pair(data["beta"], "[2, 1]"))
            if max(a, b) > MAX_BETA:
                raise InputError(f"{max(a, b)} is past the limit of {MAX_BETA}. Use smaller numbers.")
        return {"kind": "beta", "a": exact(a), "b": exact(b)}
    raise InputError(f"give exactly one of uniform, beta and values, as in {_EXAMPLE}.")


def read_prior(value: object, names: Names, parameters: Parameters) -> list[Any]:
    """Each marginal, with the number of outcomes in a row that have it. One outcome's overrides its block's."""
    with place("prior"):
        data = values.table(value, ["each", "of"])
    with place("prior.each"):
        each = _marginal(data["each"], parameters) if "each" in data else None
    given: dict[range, Json] = {}
    with place("prior.of"):
        table = values.table(data.get("of", {}))
    for name, written in table.items():
        with place(f"prior.of.{name}"):
            given[names.require(name)] = _marginal(written, parameters)
    cuts = sorted({0, names.d, *(end for outcomes in given for end in (outcomes.start, outcomes.stop))})
    runs: list[tuple[Json, int]] = []
    for start, stop in itertools.pairwise(cuts):
        block = range(*names.starts[names.block(start) :][:2])
        if (marginal := given.get(range(start, start + 1), given.get(block, each))) is None:
            raise InputError(
                f"prior: it says nothing of {names.outcome(start)}. Add each = {_EXAMPLE}, or list it in [prior.of]."
            )
        runs.append((marginal, stop - start))
    return [
        [marginal, exact(sum(length for _, length in same))]
        for marginal, same in itertools.groupby(runs, lambda run: run[0])
    ]
