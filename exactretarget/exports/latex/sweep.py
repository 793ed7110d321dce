"""A sweep's table, to `\\input` into a paper."""

from ...kernel.evidence.fact import Bounds
from ..report.sweep import Line, Table
from . import tex


def _span(bounds: Bounds) -> str:
    return " to ".join(f"${tex.number(x)}$" for x in dict.fromkeys(bounds))


def _cells(table: Table, line: Line) -> list[str]:
    checked, cells = line.checked, list(map(tex.text, line.values.values()))
    if line.interval:
        cells = [f"${line.interval.written(table.parameter, tex.SPELLING)}$" + " (sliver)" * line.sliver]
    cells += [_span(checked.degree), _span(checked.tendency)] if checked else ["no result", ""]
    cells += [checked.verdict if checked else ""] * table.asked
    return cells + [", ".join(f"${tex.number(x)}$" for x in table.bounded_at(line))] * bool(table.parameter)


def render(table: Table) -> str:
    columns = "l" * len(table.keys) + "c" * (len(table.headings) - len(table.keys))
    heading, *rows = (
        " & ".join(cells) + r" \\"
        for cells in (map(tex.text, table.headings), *(_cells(table, line) for line in table.lines))
    )
    notes = [rf"\par{{\footnotesize {tex.text(' '.join(table.notes))}\par}}"] * bool(table.notes)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", heading, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    return "\n".join([*lines, *notes, ""])
