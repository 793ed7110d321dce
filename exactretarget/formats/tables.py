"""The CSV file of a `table` rule, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError, place, quoted
from ..kernel.group import Point
from ..kernel.reading import Number, ratio
from ..notation.names import composed
from ..notation.numbers import read_number
from .files import read_text

Row = tuple[int, list[str]]  # line number, cells


def _loose(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", composed(cell).casefold())


def _columns(header: Sequence[str], wanted: Sequence[str]) -> list[list[int]]:
    """For each wanted name, the columns that may be it. An exact match comes before a loose one."""
    cells = list(map(composed, header))
    found = [[i for i, cell in enumerate(cells) if cell == name] for name in wanted]
    spare = [(i, _loose(cell)) for i, cell in enumerate(cells) if cell not in wanted]
    return [same or [i for i, cell in spare if cell == _loose(name)] for name, same in zip(wanted, found, strict=True)]


def _split(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}. Save the file again as CSV.") from None
    return [row for row in rows if any(row[1])]


def _find_header(text: str, wanted: Sequence[str]) -> tuple[str, list[int], list[Row]]:
    """The header is the first row that names every column, which also settles the delimiter."""
    missing = list(wanted)
    for delimiter in ",;\t|":
        rows = _split(text, delimiter)
        for position, (line, cells) in enumerate(rows[:100]):
            columns = _columns(cells, wanted)
            absent = [name for name, found in zip(wanted, columns, strict=True) if not found]
            missing = min(missing, absent, key=len)
            if absent:
                continue
            for name, found in zip(wanted, columns, strict=True):
                if len(found) > 1 or columns.count(found) > 1:
                    raise InputError(f"line {line}: it is unclear which column is {name!r}. Rename one.")
            return delimiter, [found[0] for found in columns], rows[position:]
    raise InputError(f"no header row has the column {missing[0]!r}. Name one for each outcome, A and B.")


def _number(cell: str, delimiter: str, decimal_marks: set[str]) -> Number:
    if not cell:
        raise InputError("the cell is empty. Fill it in, or remove the row.")
    if cell.endswith("%"):
        return ratio(_number(cell[:-1].strip(), delimiter, decimal_marks), 100)
    mark = _either(cell)
    if mark and decimal_marks != {mark} and (mark == "," or delimiter == ";" or "," in decimal_marks):
        whole, decimal = cell.replace(mark, ""), f"{cell}0"
        raise InputError(f"{cell!r} may be thousands or a decimal. Write {whole} or {decimal}.")
    cell = _ungrouped(cell)
    return read_number(cell.replace(",", ".") if cell.count(",") == 1 and "." not in cell else cell)


def _either(cell: str) -> str | None:
    """The mark in a number such as 1,234, which could separate either thousands or decimals."""
    match = re.fullmatch(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}\s*%?", cell)
    return match[1] if match else None


def _ungrouped(cell: str) -> str:
    """Without separators that can only be for thousands, as in 1,234.5 or 1.234.567 or 1 234."""
    match = re.fullmatch(r"[-+−]?[1-9]\d{0,2}([.,'\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", cell)
    return cell.replace(match[1], "") if match and not _either(cell) else cell


def read_table(path: Path, outcomes: Sequence[str]) -> dict[Point, tuple[Number, Number]]:
    wanted = [*outcomes, "A", "B"]
    if len(set(wanted)) < len(wanted):
        raise InputError("an outcome is named A or B, as the columns of values are. Rename it.")
    delimiter, columns, (header, *rows) = _find_header(read_text(path), wanted)
    width = len(header[1])
    rows = [row for row in rows if row[1] != header[1]]
    for line, cells in rows:
        if any(cells[width:]) or len(cells) <= max(columns):
            mend = "Give each row one cell for each column, and quote any cell that holds the delimiter."
            raise InputError(f"line {line}: found {len(cells)} cells, expected {width}. {mend}")
    plain = (_ungrouped(cells[i]) for _, cells in rows for i in columns if not _either(cells[i]))
    decimal_marks = {mark for cell in plain for mark in ".," if mark in cell}
    table: dict[Point, tuple[Number, Number]] = {}
    for line, cells in rows:
        numbers = []
        for name, i in zip(wanted, columns, strict=True):
            with place(f"line {line}, column {quoted(name)}"):
                numbers.append(_number(cells[i], delimiter, decimal_marks))
        *point, f_a, f_b = numbers
        if table.setdefault(tuple(point), (f_a, f_b)) != (f_a, f_b):
            raise InputError(f"line {line}: an earlier row gives this point other values. Remove one of them.")
    if not table:
        raise InputError("the table has no rows, so the space is empty. Add a row for each parameter.")
    return dict(sorted(table.items()))
