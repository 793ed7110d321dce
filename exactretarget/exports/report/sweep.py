"""A sweep's table: as cells for a reader, and as records for a program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...kernel.check import Checked
from ...kernel.evidence.fact import Bounds
from ...kernel.numbers import Number
from ...notation.assumptions import assumptions
from ...notation.names import visible
from ...notation.numbers import short
from ...notation.ranges import Interval
from .explain import claimed
from .support import tight

_OVER = "A row is the least over its interval: lower bounds hold at every value, and upper bounds where it is bounded."
_SLIVER = "In a sliver the result changes, at a value that was not found exactly."


class Line(NamedTuple):
    values: Mapping[str, str]
    interval: Interval | None
    sliver: bool
    checked: Checked | None
    error: str
    certificate: str


def span(bounds: Bounds) -> str:
    return short(bounds.lower) if bounds.lower == bounds.upper else f"{short(bounds.lower)} to {short(bounds.upper)}"


@dataclass(frozen=True)
class Table:
    lines: Sequence[Line]
    parameter: str  # whose range was cut, if one was
    asked: bool  # whether there is a claim to give a verdict on
    remarks: Sequence[str]

    @property
    def keys(self) -> list[str]:
        return [self.parameter] if self.parameter else list(self.lines[0].values)

    @property
    def headings(self) -> list[str]:
        return [*self.keys, "degree", "tendency", *["verdict"] * self.asked, *["bounded at"] * bool(self.parameter)]

    def bounded_at(self, line: Line) -> list[Number]:
        """The values of the parameter at which the upper bounds are shown."""
        orbits = tight(line.checked) if line.checked and line.interval else []
        names = [p.name for p in line.checked.problem.space.free] if line.checked else []
        if self.parameter not in names:
            return [line.interval.low] if orbits and line.interval else []  # type: ignore[list-item]
        return sorted({orbit.values[names.index(self.parameter)] for orbit in orbits})

    def label(self, line: Line) -> list[str]:
        if line.interval is None:
            return list(line.values.values())
        return [line.interval.written(self.parameter) + " (sliver)" * line.sliver]

    def _cells(self, line: Line) -> list[str]:
        checked = line.checked
        results = [span(checked.degree), span(checked.tendency)] if checked else ["no result", ""]
        results += [checked.verdict if checked else ""] * self.asked
        return [*self.label(line), *results, *[", ".join(map(short, self.bounded_at(line)))] * bool(self.parameter)]

    @property
    def cells(self) -> list[list[str]]:
        return [list(map(visible, self._cells(line))) for line in self.lines]

    @property
    def notes(self) -> list[str]:
        """What a reader of the table alone must know."""
        checked = [line.checked for line in self.lines if line.checked]
        found = [f"The verdict is on whether {claimed(c)}." for c in checked[:1] if self.asked]
        found += [_OVER] * bool(self.parameter) + [_SLIVER] * any(line.sliver for line in self.lines)
        free = dict.fromkeys(p.name for c in checked for p in c.problem.space.free if p.name != self.parameter)
        found += [f"Where {' or '.join(free)} is free, a result is the least over its range."] * bool(free)
        found += ["A generic space's result is for almost every θ."] * any(c.problem.space.generic for c in checked)
        found += [f"Assumed: {text}." for text in dict.fromkeys(x for c in checked for x in assumptions(c.problem))]
        return list(map(visible, [*found, *self.remarks]))

    @property
    def errors(self) -> list[str]:
        return [visible(f"{', '.join(self.label(line))}: {line.error}") for line in self.lines if line.error]

    def _record(self, line: Line) -> dict[str, Any]:
        checked, record = line.checked, dict[str, Any](line.values)
        if line.interval:
            record |= line.interval._asdict() | {"sliver": line.sliver}
            record["bounded_at"] = " ".join(map(short, self.bounded_at(line)))
        for name in ("degree", "tendency"):
            lower, upper = getattr(checked, name, (None, None))
            record |= {f"{name}_lower": lower, f"{name}_upper": upper}
        record |= {"verdict": checked and checked.verdict} if self.asked else {}
        assumed = "; ".join(assumptions(checked.problem)) if checked else ""
        return record | {"assumptions": assumed, "certificate": line.certificate, "error": line.error}

    @property
    def records(self) -> list[dict[str, Any]]:
        return list(map(self._record, self.lines))

    def text(self) -> str:
        rows = [list(map(visible, self.headings)), *self.cells]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*lines, *[""] * bool(self.notes or self.errors), *self.notes, *self.errors])
