"""The CSV file of a `table` rule, as spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ..errors import InputError, place, quoted
from ..kernel.group import Point
from ..kernel.numbers import Number
from ..notation.names import composed
from . import sizes
from .cells import Marks
from .files import read_text

Row = tuple[int, list[str]]  # the line on which it begins, and its cells
_END = "\ud800"  # a last line that no UTF-8 file holds
_NUMERIC = re.compile(r'[\s"]*[-+−]?[.,]?\d[-+\d.,/eE%\s"]*')
_SUMMARY = re.compile(r"(?i)((grand |sub-? ?)?totals?|totale|sum|summe|somme|suma|gesamt|mean|average|avg|median|σ):?")


def _loose(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", composed(cell).casefold())


def _columns(header: Sequence[str], wanted: Sequence[str]) -> list[list[int]]:
    """For each wanted name, the columns that may be it. An exact match comes before a loose one."""
    exact: dict[str, list[int]] = {name: [] for name in wanted}
    spare: dict[str, list[int]] = {}
    for i, cell in enumerate(map(composed, header)):
        (exact[cell] if cell in exact else spare.setdefault(_loose(cell), [])).append(i)
    return [same or spare.get(_loose(name), []) for name, same in exact.items()]


def _rows(text: str, delimiter: str, numbers: int) -> Iterator[Row]:
    """The rows that are not blank. A real row holds so many `numbers`."""
    lines = chain(io.StringIO(text, newline=""), [_END])
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    mend = 'Close it, or remove it. Inside a quoted cell, write a quote as "".'
    try:
        for row in reader:
            if reader.line_num > line:
                if row[-1].endswith(_END):
                    raise InputError(f"line {line}: a quote is opened and never closed. {mend}")
                # A second stray quote closes the first, and leaves a valid file with rows missing.
                for pieces in (re.split(rf"[{delimiter}\r\n]", cell) for cell in row if re.search("[\r\n]", cell)):
                    if sum(bool(_NUMERIC.fullmatch(piece)) for piece in pieces) >= numbers - 1:
                        raise InputError(f"line {line}: a quote takes in the rows up to line {reader.line_num}. {mend}")
            if row != [_END] and "".join(row).strip():
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}. Check that each quote is closed, and save it again as CSV.") from None


def _stripped(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def _find_header(text: str, wanted: Sequence[str]) -> tuple[str, list[int], list[str], Iterator[Row]]:
    """The header is the first row that names every column, which also settles the delimiter."""
    missing, fault = list(wanted), None
    for delimiter in ",;\t|":
        rows = _rows(text, delimiter, len(wanted))
        for _ in range(100):
            try:
                line, cells = next(rows, (0, []))
            except InputError as error:  # perhaps only because this is the wrong delimiter
                fault = fault or (error if len(missing) == len(wanted) else None)
                break
            if not cells:
                break
            columns = _columns(_stripped(cells), wanted)
            absent = [name for name, found in zip(wanted, columns, strict=True) if not found]
            missing = min(missing, absent, key=len)
            if absent:
                continue
            uses = Counter(found[0] for found in columns)
            for name, found in zip(wanted, columns, strict=True):
                if len(found) > 1 or uses[found[0]] > 1:
                    raise InputError(f"line {line}: it is unclear which column is {name!r}. Rename one.")
            return delimiter, [found[0] for found in columns], _stripped(cells), rows
    raise fault or InputError(f"no header row has the column {missing[0]!r}. Name one for each outcome, A and B.")


def _filled(cells: list[str]) -> int:
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def _require_aligned(rows: Sequence[Row], header: list[str], columns: Sequence[int], delimiter: str) -> None:
    """A cell that is lost, or split in two, moves its neighbours under other headings."""
    width, last = len(header), max(columns)
    least = min(width, max(_filled(header), *(_filled(cells) for _, cells in rows)))
    for line, cells in rows:
        # Empty cells at the end are harmless, unless a number may have been pushed into the column of notes.
        pushed = len(cells) > width and delimiter == "," and any(map(str.isdigit, cells[last + 1 :]))
        uneven = len(cells) > max(width, len(rows[0][1])) and any(cells[last + 1 :])
        if len(cells) < least or any(cells[width:]) or pushed or uneven:
            mend = "Give each row one cell for each column, and quote any cell that holds the delimiter."
            raise InputError(f"line {line}: found {len(cells)} cells, expected {width}. {mend}")


def _require_no_summary(rows: Sequence[Row], columns: Sequence[int]) -> None:
    """A row of totals would pass for one more parameter."""
    first = min(columns)
    for line, cells in rows:
        for label in filter(_SUMMARY.fullmatch, cells[:first] if line != rows[-1][0] else cells):
            mend = "Remove it, or give it another label if it is a parameter."
            raise InputError(f"line {line}: the row {label!r} seems to sum up other rows. {mend}")


def read_table(path: Path, outcomes: Sequence[str]) -> dict[Point, tuple[Number, Number]]:
    wanted = [*outcomes, "A", "B"]
    if len(set(wanted)) < len(wanted):
        raise InputError("an outcome is named A or B, as the columns of values are. Rename it.")
    text = read_text(path)
    delimiter, columns, header, below = _find_header(text, wanted)
    if text.count("\n") + text.count("\r") > 10_000:  # counted first, since keeping them takes time and memory
        count = sum(row[0].strip() != header[0] or _stripped(row) != header for _, row in below)
        sizes.require_points(count, len(outcomes), "rows", more=3)
        below = _find_header(text, wanted)[3]
    rows = [(line, cells) for line, row in below if (cells := _stripped(row)) != header]
    if not rows:
        raise InputError("the table has no rows, so the space is empty. Add a row for each parameter.")
    _require_aligned(rows, header, columns, delimiter)
    _require_no_summary(rows, columns)
    marks = Marks(((line, cells[i]) for line, cells in rows for i in columns), delimiter)
    table: dict[Point, tuple[Number, Number]] = {}
    for line, cells in rows:
        numbers = []
        for name, i in zip(wanted, columns, strict=True):
            with place(f"line {line}, column {quoted(name)}"):
                numbers.append(marks.number(cells[i]))
        *point, f_a, f_b = numbers
        if table.setdefault(tuple(point), (f_a, f_b)) != (f_a, f_b):
            raise InputError(f"line {line}: an earlier row gives this point other values. Remove one of them.")
    return dict(sorted(table.items()))
