"""The numbers in a table's cells. A point or a comma has one meaning in the whole file."""

import re
from collections.abc import Iterable

from ..errors import InputError
from ..kernel.numbers import Number, ratio
from ..notation.numbers import read_number

_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_HUNDREDS = re.compile(r"[-+−]?[1-9]\d\d")


def _bare(cell: str) -> str:
    return cell.removesuffix("%").rstrip()


class Marks:
    def __init__(self, cells: Iterable[tuple[int, str]], delimiter: str) -> None:
        """`cells` are those of the needed columns, each with its line."""
        self._decimal: dict[str, tuple[int, str]] = {}
        self._thousands: dict[str, tuple[int, str]] = {}
        # Between commas a point is a decimal by custom, unless it may be what follows 999.
        self._customary = delimiter == ","
        for line, written in cells:
            if _EITHER.fullmatch(cell := _bare(written)):
                continue
            self._customary &= not _HUNDREDS.fullmatch(cell)
            grouped = _GROUPED.fullmatch(cell)
            for mark in ".,":
                if grouped and grouped[1] == mark:
                    self._thousands.setdefault(mark, (line, written))
                elif cell.count(mark) == 1 and re.fullmatch(r"[-+−\d.,'’\seE]+", cell):
                    self._decimal.setdefault(mark, (line, written))
        for mark in sorted(self._decimal.keys() & self._thousands.keys()):
            (one, decimal), (other, thousands) = self._decimal[mark], self._thousands[mark]
            cause = f"{mark!r} separates thousands in {thousands!r}, but decimals in {decimal!r} on line {one}"
            raise InputError(f"line {other}: {cause}. Write the numbers without separators for thousands.")

    def _is_decimal(self, mark: str) -> bool:
        other = "," if mark == "." else "."
        settled = mark in self._decimal or other in self._thousands or (mark == "." and self._customary)
        return settled and other not in self._decimal

    def number(self, written: str) -> Number:
        if not written:
            raise InputError("the cell is empty. Fill it in, or remove the row.")
        cell = _bare(written)
        either = _EITHER.fullmatch(cell)
        if either and either[1] not in self._thousands:
            if not self._is_decimal(either[1]):
                whole = cell.replace(either[1], "")
                raise InputError(f"{cell!r} may be thousands or a decimal. Write {whole} or {cell}0.")
        elif grouped := _GROUPED.fullmatch(cell):
            cell = cell.replace(grouped[1], "")
        found = read_number(cell.replace(",", ".") if cell.count(",") == 1 and "." not in cell else cell)
        return ratio(found, 100) if written.endswith("%") else found
