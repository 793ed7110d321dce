"""Transition arrays, dense or sparse, as pymdptoolbox and QuantEcon hold them."""

import math
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ...kernel.limits import MAX_LISTED
from .imported import Imported, Outcomes, required

Rows = Iterator[tuple[int, int, Outcomes]]  # state, action, outcomes
_LAYOUT = "Give one square matrix for each action, indexed [action][state, successor]."


def holds_arrays(model: object) -> bool:
    if isinstance(model, list | tuple):
        return bool(model) and all(isinstance(item, list | tuple) or hasattr(item, "shape") for item in model)
    return hasattr(model, "shape") or hasattr(model, "P") or (hasattr(model, "Q") and hasattr(model, "R"))


def _array(value: Any) -> Any:
    import numpy as np

    if hasattr(value, "tocoo"):
        return value.tocoo()
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError(f"the rows of the transitions differ in length. {_LAYOUT}") from None


class _Entries:
    """Rows by their indices, without zeros. A sparse matrix's repeated entries stay apart, to be added exactly."""

    def __init__(self) -> None:
        self.rows: dict[tuple[int, ...], list[tuple[str, object]]] = {}
        self._count = 0

    def add(self, array: Any, *prefix: int) -> None:
        sparse = hasattr(array, "tocoo")
        self._count += array.nnz if sparse else int((array != 0).sum())
        if self._count > MAX_LISTED:
            raise InputError(f"the transitions are past the limit of {MAX_LISTED:,} entries that are not zero.")
        indices = getattr(array, "coords", None) or (array.row, array.col) if sparse else (array != 0).nonzero()
        numbers = array.data if sparse else array[indices]
        for *row, successor, number in zip(*(axis.tolist() for axis in indices), numbers.tolist(), strict=True):
            chance = int(number) if isinstance(number, bool) else number
            self.rows.setdefault((*prefix, *row), []).append((str(successor), chance))

    def __getitem__(self, indices: tuple[int, ...]) -> Outcomes:
        return self.rows.get(indices, [])


def _of_program(model: Any, notes: list[str]) -> tuple[int, Rows]:
    """QuantEcon's DiscreteDP, in either of its forms. A reward of −∞ marks an action that is not available."""
    entries, chances, rewards = _Entries(), _array(model.Q), _array(model.R)
    entries.add(chances)
    notes.append("The model's own rewards and discount are left out: θ and the criterion take their place.")
    if len(chances.shape) == 3:
        pairs = [(s, a, (s, a)) for s in range(chances.shape[0]) for a in range(chances.shape[1])]
        return chances.shape[2], ((s, a, entries[at]) for s, a, at in pairs if rewards[at] != -math.inf)
    if getattr(model, "s_indices", None) is None or getattr(model, "a_indices", None) is None:
        raise InputError("Q has a row for each pair of a state and an action. Give s_indices and a_indices too.")
    listed = enumerate(zip(model.s_indices, model.a_indices, strict=True))
    return chances.shape[1], ((int(s), int(a), entries[k,]) for k, (s, a) in listed if rewards[k] != -math.inf)


def _of_array(model: Any, notes: list[str]) -> tuple[int, Rows]:
    entries = _Entries()
    if isinstance(model, list | tuple) or len(model.shape) == 1:  # numpy holds sparse matrices as a vector of objects
        arrays = list(map(_array, model))
        if len({array.shape for array in arrays}) != 1:
            raise InputError(f"the matrices do not have one shape. {_LAYOUT}")
        shape, parts = (len(arrays), *arrays[0].shape), [(array, k) for k, array in enumerate(arrays)]
    else:
        shape, parts = tuple(model.shape), [(_array(model),)]
    if len(shape) != 3 or shape[2] not in shape[:2]:
        raise InputError(f"the transitions have the shape {shape}. {_LAYOUT} Of QuantEcon, pass the whole DiscreteDP.")
    for part in parts:
        entries.add(*part)
    first, second, states = shape
    if second != states:
        notes.append("By its shape, the array is indexed [state, action, successor].")
        return states, ((s, a, entries[s, a]) for s in range(states) for a in range(second))
    if first == states > 1:
        notes.append("The array is read as [action][state, successor]. If the state comes first, swap those axes.")
    return states, ((s, a, entries[a, s]) for s in range(states) for a in range(first))


def from_arrays(model: Any, start: str | None) -> Imported:
    start, found = required(start), Imported()
    if hasattr(model, "Q") and hasattr(model, "R") and not hasattr(model, "P"):
        states, rows = _of_program(model, found.changes)
    elif holds_arrays(array := getattr(model, "P", model)):
        states, rows = _of_array(array, found.changes)
    else:
        raise InputError(f"{type(model).__name__}.P is no array of transitions. {_LAYOUT}")
    if states > MAX_LISTED:
        raise InputError(f"the transitions are past the limit of {MAX_LISTED:,} states.")
    found.rows = {str(state): {} for state in range(states)}
    for state, action, outcomes in rows:
        found.add(str(state), str(action), outcomes)
    return found.finish(start)
