"""The shapes that a problem's keys may have."""

import sys
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ..errors import InputError, place, quoted, unknown
from ..kernel.group import Point
from ..kernel.space import Runs
from ..notation.names import Names, composed
from ..notation.numbers import read_number, read_whole

MAX_EXPANDED = 100_000  # outcomes of a block that one key may spell out


def table(value: object, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"found {quoted(value)}, expected a table of keys and values.")
    found = {name(key): item for key, item in value.items()}
    if len(found) < len(value):
        raise InputError("two keys differ only in how an accent is typed. Keep one.")
    for key in found:
        if keys is not None and key not in keys:
            if key in ("title", "outcomes", "A", "B", "other"):
                raise InputError(f"unknown key {key!r} here. Move its line above the file's first [table].")
            raise unknown("key", key, keys)
    return found


def sequence(value: object) -> list[Any]:
    if isinstance(value, str):
        raise InputError(f"found {quoted(value)}, expected a list. Put it in brackets: [{quoted(value)}].")
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if not isinstance(value, Iterable) or isinstance(value, Mapping | bytes):
        raise InputError(f"found {quoted(value)}, expected a list in brackets.")
    return list(value)


def is_set(value: object) -> bool:
    """Whether it is a sympy set. Sympy is not imported to find out."""
    return "sympy" in sys.modules and isinstance(value, sys.modules["sympy"].Set)


def name(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise InputError(f"found {quoted(value)}, expected a name. Write it as text, in quotes.")
    return composed(value)


def needed(data: Mapping[str, Any], key: str, example: str) -> Any:
    if key not in data:
        raise InputError(f"the key {key!r} is missing. Add a line such as: {key} = {example}")
    return data[key]


def spelling(value: object, what: str, known: Collection[str], aliases: Mapping[str, str] | None = None) -> str:
    """One of our own words, in any case and with any separators."""
    squeezed = {
        "".join(filter(str.isalnum, word)): meant
        for word, meant in [*zip(known, known, strict=True), *(aliases or {}).items()]
    }
    found = squeezed.get("".join(filter(str.isalnum, unicodedata.normalize("NFKC", name(value)).casefold())))
    if found is None:
        raise unknown(what, value, known)
    return found


def members(names: Names, key: str) -> range:
    """A name's outcomes, where each must be written out."""
    found = names.require(key)
    if found.stop - found.start > MAX_EXPANDED:
        raise InputError(f"the block {key!r} is past the limit of {MAX_EXPANDED:,} outcomes for this key.")
    return found


def point(value: object, d: int) -> Point:
    coordinates = sequence(value)
    if len(coordinates) != d:
        raise InputError(f"found {len(coordinates)} numbers, expected {d}. Give one for each outcome.")
    found = []
    for position, coordinate in enumerate(coordinates, 1):
        with place(f"number {position}"):
            found.append(read_number(coordinate))
    return tuple(found)


def typed_point(text: str, d: int) -> Runs:
    """A point on the command line, such as 10,5,0 or 1,0*99."""
    parts = (part.partition("*") for part in text.strip().strip("()[]").split(","))
    runs = tuple((read_number(value), read_whole(length) if star else 1) for value, star, length in parts)
    if (found := sum(length for _, length in runs)) != d:
        raise InputError(f"found {found} numbers, expected {d}. Give one for each outcome, between commas.")
    return runs
