"""Strict readers for JSON values. Each returns exactly the type that it names, or refuses."""

import json
import math
import re
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import Any, NoReturn

from .limits import MAX_BYTES, MAX_DIGITS, MAX_VALUES, Refused, raise_rate, within

Number = int | Fraction
Extended = int | Fraction | float  # the only float is math.inf

_NUMBER = re.compile(r"(0|-?[1-9][0-9]*)(?:/([1-9][0-9]*))?")


def ratio(numerator: Number, denominator: Number) -> Number:
    """Exact division. Whole results are ints, which hash and add far faster than fractions."""
    value = Fraction(numerator, denominator)
    return value.numerator if value.denominator == 1 else value


def common_denominator(values: Iterable[Number]) -> int:
    result = 1
    for value in values:
        result = math.lcm(result, value.denominator)
        within(result.bit_length() // 4, MAX_DIGITS, "the number of digits in a common denominator")
    _price_length(result.bit_length())
    return result


def _price_length(bits: int) -> None:
    if bits >= 512:
        raise_rate(1 + bits * bits // 512**2)


def price_coordinates(values: Iterable[Number]) -> None:
    """Every sum and comparison meets a parameter's coordinates, and fractions make them all slower."""
    if common_denominator(values) > 1:
        raise_rate(4)


def total(values: Collection[Number]) -> Number:
    scale = common_denominator(values)
    return ratio(sum(value.numerator * (scale // value.denominator) for value in values), scale)


def parse(data: bytes) -> object:
    within(len(data), MAX_BYTES, "the size in bytes")
    within(sum(map(data.count, b",:[{")), MAX_VALUES, "the number of JSON values")
    try:
        return json.loads(
            data.decode("utf-8-sig"),
            object_pairs_hook=_unique,
            parse_int=_integer,
            parse_float=_no_float,
            parse_constant=_no_float,
        )
    except ValueError as error:
        raise Refused(f"not JSON, or cut short: {error}") from None
    except RecursionError:
        raise Refused("the nesting is past the limit") from None


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise Refused(f"duplicate key {shown(key)}")
        found[key] = value
    return found


def _integer(digits: str) -> int:
    within(len(digits), MAX_DIGITS, "the number of digits")
    return int(digits)


def _no_float(token: str) -> NoReturn:
    raise Refused(f"found the float {token[:40]}; exact numbers are strings")


def shown(value: object) -> str:
    return f"a {type(value).__name__}" if isinstance(value, list | dict) else json.dumps(value)[:60]


def unexpected(value: object, expected: str) -> NoReturn:
    raise Refused(f"found {shown(value)}, expected {expected}")


def record(value: object, *keys: str) -> dict[str, Any]:
    """An object with exactly these keys."""
    if not isinstance(value, dict):
        unexpected(value, f"an object with {', '.join(keys)}")
    for key in (*value, *keys):
        if key not in keys:
            raise Refused(f"unknown key {shown(key)} beside {', '.join(keys)}")
        if key not in value:
            raise Refused(f"missing key {shown(key)}")
    return value


def tag(value: object, key: str, known: Collection[str]) -> str:
    """The field that says which kind of object this is."""
    if not isinstance(value, dict) or key not in value:
        unexpected(value, f"an object with the key {shown(key)}")
    return choice(value[key], known)


def items(value: object, length: int | None = None) -> list[Any]:
    if not isinstance(value, list):
        unexpected(value, "a list")
    if length not in (None, len(value)):
        raise Refused(f"found a list of {len(value)}, expected one of {length}")
    return value


def text(value: object) -> str:
    if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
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
    _price_length(max(found.numerator.bit_length(), found.denominator.bit_length()))
    return found


def integer(value: object) -> int:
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
