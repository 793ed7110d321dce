"""The [space] table."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError, place, unknown
from ..kernel.group import Point
from ..kernel.linear import Condition
from ..kernel.numbers import Number
from ..notation import encoding
from ..notation.encoding import Json
from ..notation.names import Names
from ..notation.numbers import exact, read_number, read_positive
from . import sizes, values
from .constraints import read_constraint
from .extremes import join
from .parameters import Parameters

FINITE = ("orbit", "grid", "points", "distribution")
EACH = Names([("x", None)])


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def sets_in(value: object) -> list[Any]:
    """The sympy sets that a space puts its whole points in."""
    return list(filter(values.is_set, _listed(value.get("where", []) if isinstance(value, Mapping) else value)))


def _with_set(data: dict[str, Any], d: int) -> dict[str, Any]:
    """The first set becomes the keys that a file would have. Any others stay in `where`."""
    from .sympy_sets import set_keys

    first = sets_in(data)[0]
    keys = set_keys(first, d)
    each = [*keys.get("each", []), *_listed(data.get("each", []))]
    where = [*keys.get("where", []), *(part for part in _listed(data["where"]) if part is not first)]
    return data | keys | {"each": each, "where": where}


def _with_signs(data: dict[str, Any], signs: Sequence[str], names: Names) -> dict[str, Any]:
    """A sign that every outcome has is a matter for `each`."""
    for relation in {text.rpartition(" 0")[0].rpartition(" ")[2] for text in signs}:
        if set(signs) == {f"{name!r} {relation} 0" for name, _ in names.outcomes}:
            return data | {"each": [*_listed(data.get("each", [])), f"x {relation} 0"]}
    return data | {"where": [*_listed(data.get("where", [])), *signs]}


def _constraints(value: object, names: Names, parameters: Parameters) -> Condition:
    def not_in_each(name: str) -> InputError:
        if parameters.named(name):
            return InputError(
                f"the parameter {name} is free, which it cannot be here. Put the constraint in space.where."
            )
        return unknown("outcome", name, ["x", *parameters.fixed])

    listed = _listed(value)
    if names is EACH and any(values.is_set(part) and "x" in map(str, part.free_symbols) for part in listed):
        raise InputError("x stands for each coordinate here, so a set cannot depend on it. Write a constraint.")
    if names is EACH and listed and "x" in parameters.listed:
        raise InputError("x stands for each coordinate here, and is a parameter too. Rename the parameter.")
    refusal = not_in_each if names is EACH else None
    return join("all", [read_constraint(constraint, names, parameters.fixed, refusal) for constraint in listed])


def _distribution(value: object, d: int) -> Json:
    atoms: dict[Point, Number] = {}
    listed = values.sequence(value)
    sizes.require_points(len(listed), d)
    for number, written in enumerate(listed, 1):
        with place(f"atom {number}"):
            atom = values.table(written, ["weight", "point"])
            point = values.point(values.needed(atom, "point", "[1, 0, 0]"), d)
            with place("weight"):
                atoms[point] = atoms.get(point, 0) + read_positive(values.needed(atom, "weight", '"1/2"'))
    if (total := sum(atoms.values())) != 1:
        raise InputError(f'the weights sum to {total}, not 1. Write thirds and the like exactly: "1/3".')
    return {"points": list(map(encoding.point, atoms)), "weights": list(map(exact, atoms.values()))}


def _finite(kind: str, value: object, d: int) -> Json:
    if kind == "orbit":
        return {"points": [encoding.point(values.point(value, d))]}
    if kind == "distribution":
        return _distribution(value, d)
    listed = values.sequence(value)
    if not listed:
        raise InputError("the list is empty, and so is the space. Add to it, or remove the key.")
    if kind == "grid":
        sizes.require_points(len(listed), what="values")
        return {"values": list(map(exact, sorted(set(map(read_number, listed)))))}
    sizes.require_points(len(listed), d)
    points = set()
    for number, written in enumerate(listed, 1):
        with place(f"point {number}"):
            points.add(values.point(written, d))
    return {"points": list(map(encoding.point, sorted(points)))}


def read_space(
    value: Any,
    names: Names,
    parameters: Parameters,
    rows: Sequence[Point] | None = None,
    mdp: bool = False,
    signs: Sequence[str] = (),
) -> Json:
    """`rows` are a table rule's points, and `signs` further constraints. Anything but a table stands for `where`."""
    with place("space"):
        data = (
            values.table(value, ["each", "where", "distinct", "generic", "optimal", *FINITE])
            if isinstance(value, Mapping)
            else {}
        )
        if not isinstance(value, Mapping):
            data["where"] = value
        if sets_in(data) and rows is None and data.keys().isdisjoint(FINITE):
            data = _with_set(data, names.d)
        if signs:
            data = _with_signs(data, signs, names)
        if "optimal" in data and not mdp:
            raise InputError("optimal names the actions of an MDP, and there is no [mdp]. Remove it.")
        kinds = [kind for kind in FINITE if kind in data]
        if kinds and rows is not None:
            raise InputError(f"a table's rows are its space, so {kinds[0]!r} has no use. Remove it.")
        if len(kinds) > 1:
            raise InputError(f"{kinds[0]!r} and {kinds[1]!r} both give the points. Keep one of them.")
    space: Json = {"kind": kinds[0] if kinds else "reals" if rows is None else "points"}
    for key, variables in (("each", EACH), ("where", names)):
        with place(f"space.{key}"):
            space[key] = encoding.condition(_constraints(data.get(key, []), variables, parameters))
    space["distinct"] = data.get("distinct", False)
    if not isinstance(space["distinct"], bool):
        raise InputError("space.distinct: expected true or false, without quotes.")
    if not isinstance(generic := data.get("generic", False), bool):
        raise InputError("space.generic: expected true or false, without quotes.")
    if generic and space["kind"] != "reals":
        raise InputError("space.generic: the space is finite, so no point of it can be left out. Remove it.")
    if generic:
        space["kind"] = "generic"
    if kinds:
        with place(f"space.{kinds[0]}"):
            space |= _finite(kinds[0], data[kinds[0]], names.d)
    elif rows is not None:
        space["points"] = list(map(encoding.point, rows))
    return space
