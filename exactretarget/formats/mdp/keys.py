"""The [mdp] table, with the keys A and B that go with it."""

import numbers
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...errors import InputError, place, quoted, unknown
from ...kernel.linear import Vector
from ...notation import encoding
from ...notation.encoding import Json
from ...notation.names import Names
from ...notation.numbers import as_typed, exact, read_number, read_whole
from .. import values
from ..parameters import Parameters
from .chances import plain, read_row
from .imported import Imported, name_of, names_of, required

Actions = dict[str, Vector]
_PARAMETERS = {"discounted": ("discount", "0.9"), "final-state": ("horizon", "10")}


def _name(value: object) -> str:
    """States and actions are often just numbered, or are coordinates."""
    numbered = isinstance(value, numbers.Integral | tuple) and not isinstance(value, bool)
    return name_of(value) if numbered else values.name(value)


def _named(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        return values.table(value)
    return dict(zip(names_of(map(_name, value), "keys"), value.values(), strict=True))


def _position(what: str, value: object, known: Mapping[str, int]) -> int:
    if _name(value) not in known:
        raise unknown(what, _name(value), known)
    return known[_name(value)]


def _computed(row: dict[str, Any], notes: list[str]) -> dict[str, Any]:
    """Floats come from a program, and may be rounded. A file's numbers are exact."""
    given = list(map(plain, row.values()))
    if not any(isinstance(number, float) for number in given):
        return row
    chances = read_row(given)
    for number, chance in zip(given, chances, strict=True):
        if isinstance(number, float) and as_typed(number) != chance:
            notes.append(f"The float {number!r} became {chance}.")
    return dict(zip(row, chances, strict=True))


def _row(value: object, states: Mapping[str, int], notes: list[str]) -> Vector:
    given = _computed(_named(value), notes) if isinstance(value, Mapping) else {_name(value): 1}
    row = {}
    for target, written in given.items():
        if target not in states:
            raise InputError(f"{unknown('state', target, states)} If it is a new state, give it a row of its own.")
        with place(target):
            row[states[target]] = probability = read_number(written)
            if probability < 0:
                raise InputError(f"found {probability}, expected a probability of at least 0.")
    if (total := sum(row.values())) != 1:
        raise InputError(f'the probabilities sum to {total}, not 1. Write thirds and the like exactly: "1/3".')
    return tuple(sorted((state, probability) for state, probability in row.items() if probability))


def _actions(state: str, value: object, states: Mapping[str, int], notes: list[str]) -> Actions:
    with place(f"mdp.transitions.{state}"):
        if isinstance(value, tuple) and _name(value) in states:
            raise InputError(f"{_name(value)} is a state, where a list of successors is expected. Put it in brackets.")
        written = _named(value) if isinstance(value, Mapping) else {_name(t): t for t in values.sequence(value)}
    found = {}
    for action, row in written.items():
        with place(f"mdp.transitions.{state}" + f".{action}" * isinstance(value, Mapping)):
            found[action] = _row(row, states, notes)
    return found


def _importer(model: object) -> Callable[[Any, str | None], Imported] | None:
    """The reader of another tool's model; None for our own table."""
    from . import arrays, environments, graphs

    if hasattr(model, "unwrapped") or environments.is_table(getattr(model, "P", None)):
        return environments.from_environment
    if hasattr(model, "edges"):
        return graphs.from_networkx
    if environments.is_table(model):
        return lambda table, start: environments.from_table(table, required(start))
    return arrays.from_arrays if arrays.holds_arrays(model) else None


def _with_transitions(value: object, notes: list[str]) -> dict[str, Any]:
    """Another tool's model may stand for the transitions, and may then suggest the start."""
    keys = ["start", "criterion", "discount", "horizon", "compare", "transitions"]
    alone = not isinstance(value, Mapping | list) and _importer(value)
    data = values.table({"transitions": value} if alone else value, keys)
    model = values.needed(data, "transitions", '{ s = ["s"] }')
    if (importer := _importer(model)) is None:
        return data
    imported = importer(model, _name(data["start"]) if "start" in data else None)
    notes += imported.changes
    return {**data, "transitions": imported.transitions, "start": imported.start}


def _criterion(data: Mapping[str, Any], parameters: Parameters) -> Json:
    with place("mdp"):
        written = values.needed(data, "criterion", '"average"')
    with place("mdp.criterion"):
        criterion = values.spelling(written, "criterion", ["average", *_PARAMETERS])
    found = {"criterion": criterion}
    for owner, (key, example) in _PARAMETERS.items():
        if owner == criterion:
            with place("mdp"):
                written = values.needed(data, key, example)
            with place(f"mdp.{key}"):
                number = parameters.number(written, read_whole if key == "horizon" else read_number)
                if key == "discount" and not 0 <= number < 1:
                    raise InputError(f'found {number}, expected at least 0 and below 1. For 1, use "average".')
                found[key] = exact(number)
        elif key in data:
            raise InputError(f'mdp.{key}: it goes with criterion = "{owner}" only. Remove it.')
    return found


def _selection(keys: Mapping[str, Any], key: str, what: str, known: Sequence[str]) -> list[int] | str:
    written = values.needed(keys, key, '["safe"]')
    with place(key):
        if key == "B" and isinstance(written, str) and written.casefold() == "rest":
            return "rest"
        positions = {name: i for i, name in enumerate(known)}
        found = sorted({_position(what, item, positions) for item in values.sequence(written)})
        if not found:
            raise InputError(f"the list is empty, so it selects nothing. Name at least one {what}.")
        return found


def read_mdp(keys: Mapping[str, Any], parameters: Parameters) -> tuple[Names, Json]:
    for key in ("outcomes", "options", "other"):
        if key in keys:
            raise InputError(f"{key}: [mdp] takes its place, since options are derived from the states. Remove it.")
    notes: list[str] = []
    with place("mdp"):
        data = _with_transitions(keys["mdp"], notes)
        written_start = values.needed(data, "start", '"s"')
    with place("mdp.transitions"):
        transitions = _named(data["transitions"])
    states = {state: i for i, state in enumerate(transitions)}
    actions = [_actions(state, value, states, notes) for state, value in transitions.items()]
    if notes:
        warnings.warn(" ".join(dict.fromkeys(notes)), stacklevel=6)
    with place("mdp.start"):
        start = _position("state", written_start, states)
    with place("mdp.compare"):
        compare = values.spelling(data.get("compare", "first-action"), "comparison", ["first-action", "destination"])
    if compare == "first-action" and not actions[start]:
        raise InputError(f"mdp.start: {quoted(written_start)} has no action to compare. Start somewhere else.")
    known = ("state", list(states)) if compare == "destination" else ("first action", list(actions[start]))
    document = {
        **_criterion(data, parameters),
        "start": start,
        "compare": compare,
        **{key: _selection(keys, key, *known) for key in "AB"},
        "actions": [[[name, encoding.vector(row)] for name, row in rows.items()] for rows in actions],
    }
    return Names([(state, None) for state in states]), document
