"""The [rule] table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import InputError, place
from ..kernel.reading import Number
from ..kernel.rules import BUILT_IN
from ..notation.encoding import Json
from ..notation.numbers import exact, read_number, read_positive, read_whole
from . import values


def _chance(read: Callable[[object], Number]) -> Callable[[object], Number]:
    def checked(value: object) -> Number:
        if not 0 <= (found := read(value)) <= 1:
            raise InputError(f"found {found}, expected a number between 0 and 1.")
        return found

    return checked


# Parameter ↦ its reader, and an example for the message when it is missing.
_PARAMETERS: dict[str, tuple[Callable[[object], Any], str]] = {
    "temperature": (read_positive, "1"),
    "threshold": (read_number, "3"),
    "k": (read_whole, "2"),
    "q": (_chance(read_positive), '"1/2"'),
    "epsilon": (_chance(read_number), "0.1"),
    "trials": (read_whole, "100"),
    "explore": (lambda value: values.spelling(value, "kind of exploration", ["others", "all"]), '"all"'),
}
# The paper's own spellings, and other words for the same rules.
_ALIASES = {
    "is-optimal": "optimal",
    "anti-opt": "anti-optimal",
    "satisficer": "satisfice",
    "satisficing": "satisfice",
    "softmax": "boltzmann",
    "quantiliser": "quantilizer",
}
# These name options or a file, so they are read later.
_EXTRAS = {"quantilizer": "base", "stubborn": "choice", "bandit": "initial", "table": "file"}


@dataclass(frozen=True)
class WrittenRule:
    document: Json
    extra: Any = None

    @property
    def name(self) -> str:
        return str(self.document["name"])


def read_rule(value: object) -> WrittenRule:
    with place("rule"):
        data = values.table({"name": value} if isinstance(value, str) else value)
        if "name" not in data:
            values.table(data, ["name", *_PARAMETERS, *_EXTRAS.values()])
        written = values.needed(data, "name", '"optimal"')
    with place("rule.name"):
        name = values.spelling(written, "rule", [*BUILT_IN, "table"], _ALIASES)
    keys = list(BUILT_IN[name].parameters) if name in BUILT_IN else []
    data = {"explore": "others", **data} if name == "bandit" else data
    with place("rule"):
        values.table(data, ["name", *keys, *([_EXTRAS[name]] if name in _EXTRAS else [])])
        for key in keys:
            values.needed(data, key, _PARAMETERS[key][1])
        if name in ("stubborn", "table"):
            values.needed(data, _EXTRAS[name], '"ghost"' if name == "stubborn" else '"table.csv"')
    document = {"name": name}
    for key in keys:
        with place(f"rule.{key}"):
            found = _PARAMETERS[key][0](data[key])
            document[key] = found if isinstance(found, str) else exact(found)
    return WrittenRule(document, data.get(_EXTRAS.get(name, "")))
