"""JSON text, and its plainest values."""

import json
import math
import re
from collections.abc import Collection
from decimal import Decimal
from typing import Any, NoReturn

from ..limits import MAX_BYTES, MAX_DIGITS, MAX_VALUES, Malformed, Oversized, weigh, within
from ..numbers import Extended, Number, ratio

_NUMBER = re.compile(r"(0|-?[1-9][0-9]*)(?:/([1-9][0-9]*))?")


def expect(condition: object, reason: str) -> None:
    if not condition:
        raise Malformed(reason)


def parse(data: bytes) -> object:
    within(len(data), MAX_BYTES, "the size in bytes", Oversized)
    within(sum(map(data.count, b",:[{")), MAX_VALUES, "the number of JSON values", Oversized)
    try:
        return json.loads(
            data.decode("utf-8-sig"),
            object_pairs_hook=_unique,
            parse_int=_integer,
            parse_float=_no_float,
            parse_constant=_no_float,
        )
    except ValueError as error:
        raise Malformed(f"not JSON, or cut short: {error}") from None
    except RecursionError:
        raise Oversized("the nesting is past the limit") from None


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise Malformed(f"duplicate key {shown(key)}")
        found[key] = value
    return found


def _integer(digits: str, limit: int = MAX_DIGITS) -> int:
    within(len(digits), limit, "the number of digits", Oversized)
    return int(digits) if len(digits) <= MAX_DIGITS else int(Decimal(digits))


def _no_float(token: str) -> NoReturn:
    raise Malformed(f"found the float {token[:40]}; exact numbers are strings")


def shown(value: object) -> str:
    return f"a {type(value).__name__}" if isinstance(value, list | dict) else json.dumps(value)[:60]


def unexpected(value: object, expected: str) -> NoReturn:
    raise Malformed(f"found {shown(value)}, expected {expected}")


def record(value: object, *keys: str, **defaults: object) -> dict[str, Any]:
    """An object with exactly these keys, of which those with a default may be left out."""
    if not isinstance(value, dict):
        unexpected(value, f"an object with {', '.join(keys)}")
    for key in (*value, *keys):
        if key not in keys and key not in defaults:
            raise Malformed(f"unknown key {shown(key)} beside {', '.join(keys)}")
        if key not in value:
            raise Malformed(f"missing key {shown(key)}")
    return defaults | value


def tag(value: object, key: str, known: Collection[str]) -> str:
    """The field that says which kind of object this is."""
    if not isinstance(value, dict) or key not in value:
        unexpected(value, f"an object with the key {shown(key)}")
    return choice(value[key], known)


def items(value: object, length: int | None = None) -> list[Any]:
    if not isinstance(value, list):
        unexpected(value, "a list")
    if length not in (None, len(value)):
        raise Malformed(f"found a list of {len(value)}, expected one of {length}")
    return value


def text(value: object) -> str:
    if not isinstance(value, str) or (not value.isascii() and re.search("[\ud800-\udfff]", value)):
        unexpected(value, "text")
    return value


def choice(value: object, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        unexpected(value, f"one of {', '.join(known)}")
    return value


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        unexpected(value, "true or false")
    return value


def index(value: object, size: int) -> int:
    if type(value) is not int or not 0 <= value < size:
        unexpected(value, f"an index below {size}")
    return value


def number(value: object) -> Number:
    if not isinstance(value, str) or not (match := _NUMBER.fullmatch(value)):
        unexpected(value, 'an exact number such as "3/2"')
    found = ratio(_integer(match[1]), _integer(match[2])) if match[2] else _integer(match[1])
    weigh(max(found.numerator.bit_length(), found.denominator.bit_length()))
    return found


def integer(value: object, long: bool = False) -> int:
    """A count of points may be `long`."""
    if long and isinstance(value, str) and re.fullmatch("[1-9][0-9]*", value):
        return _integer(value, 4 * MAX_DIGITS)
    found = number(value)
    if not isinstance(found, int):
        unexpected(value, "a whole number")
    return found


def natural(value: object) -> int:
    found = integer(value)
    if found < 1:
        unexpected(value, "a whole number from 1 up")
    return found


def positive(value: object) -> Number:
    found = number(value)
    if found <= 0:
        unexpected(value, "a positive number")
    return found


def extended(value: object) -> Extended:
    return math.inf if value == "inf" else number(value)
