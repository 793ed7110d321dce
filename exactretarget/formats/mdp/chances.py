"""A row of probabilities as programs compute and print them, read as the fractions that were meant.

Each number alone may be near a short fraction by accident, so a reading counts only if the row then sums to 1.
"""

import math
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ...errors import InputError
from ...kernel.numbers import Number
from ...notation.numbers import ROUNDING, as_typed, meaning, read_number, short, short_fraction

_SINGLE = Fraction(1, 2**23)  # the gap between float32 numbers at 1
_DRIFT = Fraction(1, 10**12)  # what a long computation in doubles may lose
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?")


@dataclass(frozen=True)
class _Entry:
    written: Number
    error: Fraction = Fraction(0)  # of rounding it once; 0 if it is too short to have been rounded
    single: bool = False

    @property
    def trusted(self) -> Number | None:
        """As written, unless that takes more places than a float32 keeps."""
        return None if self.single and self.error and 10**6 % self.written.denominator else self.written

    def near(self, tolerance: Fraction, odds: int) -> Number | None:
        return short_fraction(Fraction(self.written), tolerance, odds) if self.error else self.written


def _printed(text: str) -> _Entry:
    _, digits, exponent = Decimal(text).as_tuple()
    rounded = int(exponent) <= -6 and len(digits) >= 4
    return _Entry(read_number(text), Fraction(10) ** int(exponent) / 2 if rounded else Fraction(0))


def _single(value: float) -> str | None:
    """The shortest decimal of a float32, even if it has since been widened to a double."""
    if abs(value) > 2 or struct.unpack("f", packed := struct.pack("f", value))[0] != value:
        return None
    texts = (f"{value:.{digits}g}" for digits in range(1, 10))
    return next(text for text in texts if struct.pack("f", float(text)) == packed)


@lru_cache(maxsize=4096)
def _float(value: float) -> _Entry:
    # What 1 - 0.9 - 0.1 leaves is a few last bits of its terms. A chance that is truly tiny has all its bits.
    if any(abs(value) <= 2 * gap and (Fraction(value) * 256 / gap).denominator == 1 for gap in (ROUNDING, _SINGLE)):
        return _Entry(0)
    if (meant := meaning(value)) is None:
        if text := _single(value):
            entry = _printed(text)
            return _Entry(entry.written, entry.error and _SINGLE / 2, single=True)
        meant = as_typed(value)
    entry = _printed(repr(value))
    return entry if meant in (None, entry.written) else _Entry(meant)


def plain(value: Any) -> Any:
    """A numpy scalar as Python's own."""
    return value.item() if hasattr(value, "dtype") and getattr(value, "shape", None) == () else value


@lru_cache(maxsize=4096)
def _text(value: str) -> _Entry:
    text = value.strip()
    if text.endswith("%") and _DECIMAL.fullmatch(share := text[:-1].strip()):
        sign, digits, exponent = Decimal(share).as_tuple()
        text = str(Decimal((sign, digits, int(exponent) - 2)))
    if not _DECIMAL.fullmatch(text):
        return _Entry(read_number(value))
    from_double = 15 <= len(Decimal(text).as_tuple().digits) <= 19 and math.isfinite(float(text))
    return _float(float(text)) if from_double else _printed(text)


def _entry(value: object) -> _Entry:
    value = plain(value)
    if isinstance(value, float) and math.isfinite(value):
        return _float(value)
    return _text(value) if isinstance(value, str) else _Entry(read_number(value))


def as_written(value: object) -> Number:
    """One probability, before the rest of its row is consulted."""
    return _entry(value).written


def _sum(entries: Iterable[_Entry]) -> Fraction:
    return Fraction(sum(entry.written for entry in entries))


def _loses_a_chance(values: Sequence[object], found: Sequence[Number]) -> bool:
    """Whether a float that was taken for a rounding error may be a small power of two that was meant."""
    held = [value for value in map(plain, values) if isinstance(value, float)]
    lost = [x for x, chance in zip(map(plain, values), found, strict=True) if isinstance(x, float) and x > 0 == chance]
    too_large = any(x > 2 * ROUNDING for x in lost) and not all(map(_single, held))
    return too_large or (bool(lost) and 1 in found and sum(map(Fraction, held)) == 1)


def _readings(row: Sequence[_Entry]) -> Iterator[Sequence[Number | None]]:
    """From the most cautious. 0.3333333 is a third rounded, but 0.5000001 is no rounding of a half."""
    yield [entry.near(entry.error, 100) or entry.trusted for entry in row]
    yield [entry.trusted for entry in row]
    yield [entry.near(_DRIFT, 10_000) for entry in row]
    if abs(1 - _sum(row)) <= _DRIFT and not any(entry.single for entry in row):
        return  # the row is as precise as doubles are, so its long numbers are not coarse roundings
    yield [entry.near(2 * entry.error, 100) for entry in row]
    yield [entry.near(2 * max(entry.error, _SINGLE), 100) for entry in row]
    rounded = [entry for entry in row if entry.error]
    rest = 1 - _sum(entry for entry in row if not entry.error)
    if len(rounded) == 1 and rest > 0 and abs(rest - rounded[0].written) <= 2 * rounded[0].error:
        yield [rest if entry.error else entry.written for entry in row]


def read_row(values: Sequence[object]) -> list[Number]:
    row = [_entry(value) for value in values]
    if negative := [entry.written for entry in row if entry.written < 0]:
        raise InputError(f"a probability is negative: {short(negative[0])}. Give each successor its chance.")
    for reading in _readings(row):
        found = [chance for chance in reading if chance is not None]
        if len(found) == len(row) and sum(found) == 1 and not _loses_a_chance(values, found):
            return found
    if (total := _sum(row)) == 1:
        raise InputError(
            'the floats are too coarse to tell which fractions were meant. Give them exactly, as in "1/3".'
        )
    mend = "Give each successor its chance."
    if abs(total - 1) < Fraction(1, 50):
        mend = 'No short fractions that do are near enough. Give them exactly, as in "1/3".'
    raise InputError(f"the probabilities sum to {short(total)}, not 1. {mend}")
