"""The [mdp] table, with the keys A and B that go with it."""

import numbers
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...errors import InputError, place, quoted, unknown
from ...kernel import linear
from ...kernel.linear import Vector
from ...kernel.mdp import as_vector
from ...kernel.numbers import Number
from ...notation import encoding
from ...notation.definitions import Setting
from ...notation.encoding import Json
from ...notation.names import Names
from ...notation.numbers import as_typed, exact, read_number, read_whole
from .. import values
from ..parameters import Parameters
from .chances import plain, read_row
from .imported import Imported, name_of, names_of, required

Actions = dict[str, Vector]
_PARAMETERS = {"discounted": ("discount", "0.9"), "final-state": ("horizon", "10")}


_COMPARISONS = ["first-action", "destination", "start"]


def state_name(value: object) -> str:
    """States and actions are often just numbered, or are coordinates."""
    numbered = isinstance(value, numbers.Integral | tuple) and not isinstance(value, bool)
    return name_of(value) if numbered else values.name(value)


def _named(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        return values.table(value)
    return dict(zip(names_of(map(state_name, value), "keys"), value.values(), strict=True))


def _position(what: str, value: object, known: Mapping[str, int]) -> int:
    if state_name(value) not in known:
        raise unknown(what, state_name(value), known)
    return known[state_name(value)]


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
    given = _computed(_named(value), notes) if isinstance(value, Mapping) else {state_name(value): 1}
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
        if isinstance(value, tuple) and state_name(value) in states:
            raise InputError(
                f"{state_name(value)} is a state, where a list of successors is expected. Put it in brackets."
            )
        written = _named(value) if isinstance(value, Mapping) else {state_name(t): t for t in values.sequence(value)}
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


def _with_transitions(value: object, notes: list[str], any_start: object) -> dict[str, Any]:
    """Another tool's model may stand for the transitions, and may then suggest the start."""
    keys = ["start", "criterion", "discount", "horizon", "compare", "transitions", "features"]
    alone = not isinstance(value, Mapping | list) and _importer(value)
    data = values.table({"transitions": value} if alone else value, keys)
    model = values.needed(data, "transitions", '{ s = ["s"] }')
    if (importer := _importer(model)) is None:
        return data
    imported = importer(model, state_name(start) if (start := data.get("start", any_start)) is not None else None)
    notes += imported.changes
    return {**data, "transitions": imported.transitions, "start": imported.start}


def _discount(value: object) -> Number:
    if not 0 <= (number := read_number(value)) < 1:
        raise InputError(f'found {number}, expected at least 0 and below 1. For 1, use "average".')
    return number


_SETTINGS = {"discount": Setting(_discount, "0.9"), "horizon": Setting(read_whole, "10", may_be_free=False)}


def _criterion(data: Mapping[str, Any], parameters: Parameters) -> Json:
    with place("mdp"):
        written = values.needed(data, "criterion", '"average"')
    with place("mdp.criterion"):
        criterion = values.spelling(written, "criterion", ["average", *_PARAMETERS])
    found: Json = {"criterion": criterion}
    for owner, (key, example) in _PARAMETERS.items():
        if owner == criterion:
            with place("mdp"):
                written = values.needed(data, key, example)
            with place(f"mdp.{key}"):
                number = parameters.setting(written, _SETTINGS[key])
                found[key] = list(parameters.free).index(number) if isinstance(number, str) else exact(number)
        elif key in data:
            raise InputError(f'mdp.{key}: it goes with criterion = "{owner}" only. Remove it.')
    return found


def _selection(keys: Mapping[str, Any], key: str, what: str, known: Sequence[str]) -> Any:
    written = values.needed(keys, key, '["safe"]')
    with place(key):
        if key == "B" and isinstance(written, str) and written.casefold() == "rest":
            return "rest"
        positions = {name: i for i, name in enumerate(known)}
        found = sorted({_position(what, item, positions) for item in values.sequence(written)})
        if not found:
            raise InputError(f"the list is empty, so it selects nothing. Name at least one {what}.")
        return found


def _features(value: object, states: Mapping[str, int], outcomes: Names) -> list[Any]:
    vectors: dict[int, Vector] = {}
    for state, written in _named(value).items():
        with place(state):
            position, vector = _position("state", state, states), dict[int, Number]()
            for name, weight in values.table(written).items():
                if len(found := outcomes.require(name)) > 1:
                    raise InputError(f"{quoted(name)} is a block. Name one of its outcomes, such as {name}_1.")
                with place(name):
                    vector[found.start] = read_number(weight)
            vectors[position] = as_vector(vector.items())
    return [[state, encoding.vector(vectors.get(s, ()))] for state, s in states.items()]


def _optimal(space: object, states: Mapping[str, int], actions: Sequence[Actions]) -> list[Any]:
    found = []
    with place("space.optimal"):
        for state, written in _named(space.get("optimal", {}) if isinstance(space, Mapping) else {}).items():
            with place(state):
                s = _position("state", state, states)
                if not actions[s]:
                    raise InputError("this state has no action. Remove it.")
                known = {name: k for k, name in enumerate(actions[s])}
                found += [
                    [s, _position("action", a, known), None]
                    for a in (written if isinstance(written, list) else [written])
                ]
    return sorted(found, key=lambda entry: entry[:2])


def require_comparable(document: Json, ranges: Sequence[linear.Condition]) -> None:
    criterion, compare, discount = document["criterion"], document["compare"], document.get("discount")
    if (criterion, compare) == ("discounted", "destination"):
        for key in (key for key in "AB" if document[key] != "rest" and document["start"] not in document[key]):
            raise InputError(
                f"{key}: a discounted option counts every visit, from the start on, so none lies wholly in these "
                'states. To compare where policies end up, write criterion = "average". To keep the discount, write '
                f'compare = "first-action", and list in {key} the actions of the start that lead there.'
            )
    if compare != "start":
        return
    if criterion == "final-state":
        raise InputError('mdp.criterion: POWER is not defined for final states. Use "discounted" or "average".')
    if discount == "0" or (isinstance(discount, int) and linear.holds(ranges[discount], [0])):
        raise InputError("mdp.discount: POWER divides by the discount, which may be 0 here. Keep it above 0.")


def read_mdp(
    keys: Mapping[str, Any], parameters: Parameters, outcomes: Names | None, sided: bool = True
) -> tuple[Names, Json]:
    """Unless it is `sided`, every state is a start, as for POWER."""
    for key in ("options", "other"):
        if key in keys:
            raise InputError(f"{key}: [mdp] takes its place, since options are derived from the states. Remove it.")
    notes: list[str] = []
    with place("mdp"):
        starts = isinstance(keys["mdp"], Mapping) and keys["mdp"].get("compare") == "start" and keys.get("A")
        data = _with_transitions(keys["mdp"], notes, starts[0] if isinstance(starts, list | tuple) else None)
        data = data if sided else {**data, "compare": "start"}
    if outcomes and "features" not in data:
        raise InputError("outcomes: [mdp] takes its place, unless it has features. Remove it, or add [mdp.features].")
    if "features" in data and not outcomes:
        raise InputError('outcomes: it is missing. With [mdp.features], list the features: outcomes = ["key"].')
    with place("mdp.compare"):
        compare = values.spelling(data.get("compare", "first-action"), "comparison", _COMPARISONS)
    with place("mdp"):
        written_start = data.get("start") if compare == "start" else values.needed(data, "start", '"s"')
    with place("mdp.transitions"):
        transitions = _named(data["transitions"])
    states = {state: i for i, state in enumerate(transitions)}
    actions = [_actions(state, value, states, notes) for state, value in transitions.items()]
    if notes:
        warnings.warn(" ".join(dict.fromkeys(notes)), stacklevel=6)
    with place("mdp.start"):
        start = 0 if written_start is None else _position("state", written_start, states)
    if compare == "first-action" and not actions[start]:
        raise InputError(f"mdp.start: {quoted(written_start)} has no action to compare. Start somewhere else.")
    known = ("first action", list(actions[start])) if compare == "first-action" else ("state", list(states))
    sides = {key: _selection(keys if sided else {key: list(states)}, key, *known) for key in "AB"}
    if compare == "start":
        sides["B"] = sorted(set(states.values()).difference(sides["A"])) if sides["B"] == "rest" else sides["B"]
        if not sides["B"]:
            raise InputError('B: "rest" selects nothing, since every state is in A. List less in A.')
        start = min(*sides["A"], *sides["B"])
    with place("mdp.features"):
        features = outcomes and _features(data["features"], states, outcomes)
    document = {
        **_criterion(data, parameters),
        "start": start,
        "compare": compare,
        **sides,
        "actions": [[[name, encoding.vector(row)] for name, row in rows.items()] for rows in actions],
        "features": features,
        "optimal": _optimal(keys.get("space"), states, actions),
    }
    require_comparable(document, list(parameters.free.values()))
    return outcomes or Names([(state, None) for state in states]), document
