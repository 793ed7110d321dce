"""The degree and the tendency in a sweep. Solid marks are certified lower bounds, and pale ones reach to the upper."""

import math
import textwrap
from typing import Any

from ...kernel.evidence.fact import Bounds
from ...notation.numbers import short
from ..report.sweep import Table, span
from .canvas import blank, plain

_SERIES = {"degree": "#3b82f6", "tendency": "#e3a008"}
_TALLEST = 10**12


def _top(table: Table) -> float:
    """Where infinity is drawn."""
    every = (x for line in table.lines if line.checked for x in (*line.checked.degree, *line.checked.tendency))
    return 1.25 * float(max([1, *(x for x in every if x < _TALLEST)]))


def _heights(bounds: Bounds, top: float) -> list[float]:
    return [float(min(x, top)) for x in bounds]


def _bars(table: Table, top: float) -> Any:
    axes = blank(6.4, min(1.3 + 0.5 * len(table.lines), 40))
    for k, line in enumerate(table.lines):
        for (name, colour), shift in zip(_SERIES.items(), (-0.19, 0.19), strict=True):
            if line.checked:
                low, high = _heights(bounds := getattr(line.checked, name), top)
                axes.barh(k + shift, low, 0.36, color=colour)
                axes.bar_label(
                    axes.barh(k + shift, high, 0.36, color=colour, alpha=0.25), [span(bounds)], padding=3, size=8
                )
        if not line.checked:
            axes.text(0, k, " no result", va="center", size=8)
    labels = (textwrap.fill(plain(", ".join(table.label(line))), 32, max_lines=2) for line in table.lines)
    axes.set_yticks(range(len(table.lines)), list(labels), size=9)
    axes.set(ylabel=plain(", ".join(table.keys)), xlim=(0, 1.15 * top), ylim=(len(table.lines) - 0.5, -0.5), xticks=[])
    axes.spines["bottom"].set_visible(False)
    return axes


def _steps(table: Table, top: float) -> Any:
    axes, infinite = blank(), False
    ends = sorted({x for line in table.lines for x in (line.interval or ())[:2] if math.isfinite(x)}) or [0]
    shown = sorted({*ends, *(x for line in table.lines for x in table.bounded_at(line))})
    margin = float(shown[-1] - shown[0]) / 3 or 1
    for line in table.lines:
        if not (line.checked and line.interval):
            continue
        xs = [float(min(max(x, shown[0] - margin), shown[-1] + margin)) for x in line.interval[:2]]
        for (name, colour), width in zip(reversed(_SERIES.items()), (5, 2), strict=True):
            low, high = _heights(getattr(line.checked, name), top)
            infinite |= high == top
            axes.plot(xs, [low, low], color=colour, linewidth=width, solid_capstyle="butt")
            axes.fill_between(xs, low, high, color=colour, alpha=0.15, linewidth=0)
            for x, end, closed in zip(xs, line.interval[:2], line.interval[2:], strict=True):
                if math.isinf(end):
                    axes.plot(x, low, ">" if end > 0 else "<", color=colour, ms=7 + width)
                elif not line.sliver:
                    axes.plot(x, low, "o", color=colour, mfc=colour if closed else "white", ms=4 + width)
    axes.set(xlabel=plain(table.parameter), ylim=(-0.06 * top, 1.06 * top))
    if all(x.denominator <= 1000 for x in ends) and 1 < len(ends) < 9:  # type: ignore[union-attr]
        axes.set_xticks(list(map(float, ends)), list(map(short, ends)))
    ticks = [y for y in axes.get_yticks() if 0 <= y <= top / 1.2]
    axes.set_yticks([*ticks, *[top] * infinite], [*(f"{y:g}" for y in ticks), *["∞"] * infinite])
    return axes


def figure(table: Table) -> Any:
    axes = (_steps if table.parameter else _bars)(table, _top(table))
    lines = [axes.plot([], [], color=colour, linewidth=4)[0] for colour in _SERIES.values()]
    axes.figure.legend(
        lines,
        [name + ", at least" * bool(table.parameter) for name in _SERIES],
        loc="outside upper right",
        ncols=2,
        frameon=False,
    )
    return axes.figure
