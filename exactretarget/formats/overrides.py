"""--set KEY=VALUE and --vary KEY=V1,V2: dotted keys of a problem file, replaced."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..errors import InputError, place, quoted, unknown
from ..notation.names import composed
from . import files
from .problems import KEYS

_PART = r"""\s*(?:"([^"\\]+)"|'([^']+)'|([^."'=\s](?:[^."'=]*[^."'=\s])?))\s*"""
_KEY = rf"{_PART}(?:\.{_PART})*"
_SHORTHANDS = {("rule",): "name", ("space",): "where"}  # what a bare value stands for, in the place of the table


def _value(text: str) -> Any:
    """As in a file, but that text needs no quotes."""
    try:
        found = files.parse_toml(f"value = {text}")
    except InputError:
        if text.startswith(("[", "{")):
            raise
        return text
    return found["value"] if len(found) == 1 and ("#" not in text or text[0] in "\"'[{") else text


def _split(text: str) -> list[str]:
    """At each comma that is outside brackets and quotes."""
    parts, depth = [""], 0
    for token in re.findall(r"""\"(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'|.""", text, re.DOTALL):
        depth += (token in "([{") - (token in ")]}")
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    if not all(map(str.strip, parts)):
        raise InputError("a value is empty. Remove its comma.")
    return parts


def _keyed(arguments: Iterable[str], flag: str, expected: str, read: Callable[[str], Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for argument in arguments:
        match = re.fullmatch(rf"(?P<key>{_KEY})=\s*(?P<value>\S.*)", argument, re.DOTALL)
        if match is None:
            raise InputError(f"{flag}: found {quoted(argument)}, expected {expected}.")
        with place(f"{flag} {(key := match['key'].strip())}"):
            if key in found:
                raise InputError("the key is set twice. Keep one.")
            found[key] = read(match["value"].strip())
    return found


def read_overrides(arguments: Iterable[str]) -> dict[str, Any]:
    return _keyed(arguments, "--set", "KEY=VALUE, as in rule.temperature=2", _value)


def read_variations(arguments: Iterable[str]) -> dict[str, list[Any]]:
    expected = "KEY=V1,V2,..., as in rule.temperature=1,2,4"
    return _keyed(arguments, "--vary", expected, lambda text: [_value(part.strip()) for part in _split(text)])


def label(value: Any) -> str:
    """A value in a few words, for a table."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {label(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(label, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(getattr(value, "__name__", value))


def _replaced(table: object, above: tuple[str, ...], path: tuple[str, ...], value: object) -> object:
    if not path:
        return value
    if above in _SHORTHANDS and isinstance(table, str | list):
        table = {_SHORTHANDS[above]: table}
    if not isinstance(table, Mapping):
        raise InputError(f"{'.'.join(above)} is not a table, so it has no key {path[0]!r}. Set it as a whole.")
    key = next((key for key in table if composed(key) == path[0]), path[0])
    return {**table, key: _replaced(table.get(key, {}), (*above, path[0]), path[1:], value)}


def overridden(data: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A missing key is added. A new name among a file's own parameters is more likely a slip, and is refused."""
    found: Any = dict(data)
    declared = data.get("parameters")
    known = list(map(composed, declared)) if isinstance(declared, Mapping) else []
    for key, value in overrides.items():
        with place(f"setting {key}"):
            if not isinstance(key, str) or not re.fullmatch(_KEY, key):
                raise InputError("this is no dotted key. Write it like rule.temperature.")
            path = tuple(composed("".join(groups)) for groups in re.findall(_PART, key))
            if path[0] == "rule" and callable(found.get("rule")):
                raise InputError("the rule is a function, which has no keys. It can read u.parameters.")
            if path[0] in known and path[0] not in KEYS:
                raise InputError(f"unknown key {quoted(path[0])}. Did you mean 'parameters.{path[0]}'?")
            if path[0] == "parameters" and path[1:] and known and path[1] not in known:
                raise unknown("parameter", path[1], known)
            found = _replaced(found, (), path, value)
    return dict(found)
