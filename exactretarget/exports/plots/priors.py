"""Chances or POWER: against a free parameter, as bars, or on the MDP."""

import itertools
import math
import re
import textwrap
from fractions import Fraction
from typing import Any

import numpy as np

from ...kernel.mdp import Mdp
from ...kernel.priors.integrand import CHANCES
from ...kernel.priors.quotients import Scalar, parts
from ...notation.estimates import Estimate
from ..graph import Arrow, breadth, head, layout, shortened
from ..report.priors import Answer, Stretch
from ..report.words import listing
from .canvas import COLOURS, blank, plain

_CURVES, _NAMED, _NUMBERED = 12, 70, 8


def _at(x: Scalar, places: Any) -> Any:
    """Exactly, since near a pole that cancels floats would lose every digit."""
    if isinstance(x, float):
        return np.full(len(places), np.nan)
    values = ([sum(c * Fraction(t) ** k for k, c in enumerate(p)) for p in parts(x)] for t in places.tolist())
    return np.array([float(above / below) for above, below in values])


def _curves(answer: Answer, names: list[str]) -> Any:
    """States with one POWER share a curve, since they would hide each other."""
    axes, lines = blank(), {}
    alike: dict[object, list[str]] = {}
    for name in names:
        alike.setdefault(tuple(answer.values[name]) if answer.is_power else name, []).append(name)
    groups, breaks = list(alike.values()), {}
    for k, group in enumerate(groups[:_CURVES]):
        stretches: list[Stretch] = answer.values[group[0]]  # type: ignore[assignment]
        colour = f"C{k}" if answer.is_power else COLOURS[group[0]]
        for stretch in stretches:
            places = np.linspace(float(stretch.low), float(stretch.high), 202)[1:-1]
            low, high = (_at(x, places) for x in stretch.bounds)
            (line,) = axes.plot(places, low, color=colour, linestyle="-" if k < 10 else "--")
            axes.fill_between(places, low, high, color=colour, alpha=0.2, linewidth=0)
            if stretch is not stretches[-1]:
                (dot,) = axes.plot(places[-1], low[-1], "o", color=colour, markersize=3.5)
                breaks = {dot: "the formula changes"}
        lines[line] = textwrap.fill(plain(listing([shortened(answer.label(name)) for name in group], 6)), 22)
    title = f"The first {_CURVES} curves" if len(groups) > _CURVES else None
    key = lines | breaks
    axes.figure.legend(key.keys(), key.values(), loc="outside right upper", frameon=False, title=title)
    axes.set(xlabel=plain(answer.symbol.name), ylabel="POWER" if answer.is_power else "Chance")
    if not answer.is_power:
        axes.set_ylim(-0.02, 1.02)
    return axes


def _spread(answer: Answer, name: str) -> tuple[float, float, float]:
    """The middle, and the ends."""
    value: Any = answer.values[name]
    return value[:3] if isinstance(value, Estimate) else (float(sum(value)) / 2, float(value[0]), float(value[1]))


def _figures(answer: Answer, name: str) -> str:
    """Bounds are rounded outwards, and never shown as their middle."""
    middle, low, high = _spread(answer, name)
    if answer.samples or low == high:
        return f"{middle:.3f}"
    return f"{math.floor(100 * low) / 100:.2f} to {math.ceil(100 * high) / 100:.2f}" if high - low < math.inf else "?"


def _bars(answer: Answer) -> Any:
    axes = blank(5, 3.4)
    middle, low, high = np.array([_spread(answer, name) for name in CHANCES]).T
    errors = None if answer.exact else [middle - low, high - middle]
    bars = axes.bar(list(map(answer.label, CHANCES)), middle, yerr=errors, color=[COLOURS[name] for name in CHANCES])
    axes.bar_label(bars, [_figures(answer, name) for name in CHANCES], padding=2)
    axes.set(ylabel="Chance", ylim=(0, 1.08))
    return axes


def _places(mdp: Mdp) -> list[tuple[int, ...]] | None:
    """Row and column, if the states are named like c2_3 or (2, 3), and each move is to a neighbour."""
    found = [tuple(map(int, re.findall(r"\d{1,4}", name))) for name in mdp.states]
    if (
        {len(place) for place in found} != {2}
        or len(set(found)) < len(found)
        or len(found) * 20 < np.prod(np.ptp(found, axis=0) + 1)
    ):
        return None
    steps = ((found[s], found[t]) for s, rows in enumerate(mdp.moves) for t, _ in itertools.chain(*rows))
    return found if np.mean([max(abs(a - c), abs(b - d)) <= 1 for (a, b), (c, d) in steps] or [False]) > 0.8 else None


def _ink(colouring: Any, value: float) -> str:
    return "white" if not np.isnan(value) and colouring.norm(value) < 0.6 else "black"


def _on_the_graph(mdp: Mdp, power: Any, figures: list[str]) -> tuple[Any, Any]:
    """The axes and the colouring. Fonts and lines shrink with a large picture, so that names still fit."""
    names = list(map(shortened, mdp.states)) if len(mdp.states) <= _NAMED else []
    radii = {
        s: (max(24, 0.6 * max(breadth(names[s]), breadth(figures[s], 10)) + 6), 21) if names else (8, 8)
        for s in range(len(mdp.states))
    }
    placed = layout(mdp, radii)
    scale = min(0.8, 900 / placed.width, 800 / placed.height)
    axes = blank(placed.width * scale / 72 + 1.3, max(placed.height * scale / 72 + 0.6, 2.6))
    from matplotlib.collections import EllipseCollection  # `blank` has said so if it is missing

    x, y, rx, ry = np.array([placed.nodes[s] for s in radii]).T
    shown = EllipseCollection(2 * rx, 2 * ry, 0, units="xy", offsets=np.c_[x, y], offset_transform=axes.transData)
    shown.set(array=power, edgecolor=COLOURS["tie"], linewidth=scale)
    shown.autoscale_None()
    axes.add_collection(shown)
    for arrow in placed.arrows:
        _draw_arrow(axes, arrow, scale)
    for name, number, value, *place in zip(names, figures, power, x, y, strict=False):
        words = f"{plain(name)}\n{number}".strip()
        axes.text(*place, words, ha="center", va="center", size=11 * scale, color=_ink(shown, value))
    axes.set(xlim=(placed.left, placed.left + placed.width), ylim=(placed.top + placed.height, placed.top), aspect=1)
    axes.set_axis_off()
    return axes, shown


def _on_the_mdp(answer: Answer, mdp: Mdp) -> Any:
    power = np.array([_spread(answer, name)[0] if name in answer.values else np.nan for name in mdp.states])
    figures = [_figures(answer, name) if name in answer.values else "" for name in mdp.states]
    if places := _places(mdp):
        axes, (rows, columns) = blank(5.4, 4.4), np.array(places).T
        grid = np.full((np.ptp(rows) + 1, np.ptp(columns) + 1), np.nan)
        grid[rows - rows.min(), columns - columns.min()] = power
        shown = axes.imshow(grid, extent=(columns.min() - 0.5, columns.max() + 0.5, rows.max() + 0.5, rows.min() - 0.5))
        axes.locator_params(integer=True)
        axes.tick_params(length=0)
        axes.set(xlabel="Second number in the state's name", ylabel="First number")
        axes.spines[:].set_visible(False)
        for row, column, value, number in zip(rows, columns, power, figures, strict=True):
            if max(grid.shape) <= _NUMBERED:
                words = number.replace(" to ", "\nto ")
                axes.text(column, row, words, ha="center", va="center", size=8, color=_ink(shown, value))
    else:
        axes, shown = _on_the_graph(mdp, power, figures)
    axes.figure.colorbar(shown, ax=axes, label="POWER", shrink=0.85)
    return axes


def _draw_arrow(axes: Any, arrow: Arrow, scale: float) -> None:
    from matplotlib.patches import PathPatch, Polygon
    from matplotlib.path import Path

    path = Path(arrow.curve, [Path.MOVETO, *[Path.CURVE4] * (len(arrow.curve) - 1)])
    axes.add_patch(PathPatch(path, fill=False, color=COLOURS["tie"], linewidth=1.1 * scale))
    for tip in arrow.tips:
        axes.add_patch(Polygon(head(*tip), color=COLOURS["tie"], linewidth=0))


def figure(answer: Answer) -> Any:
    if answer.problem.space.free:
        axes = _curves(answer, list(answer.values if answer.is_power else CHANCES))
    else:
        axes = _on_the_mdp(answer, answer.problem.mdp) if answer.is_power and answer.problem.mdp else _bars(answer)
    kind = f"Estimate from {answer.samples:,} samples" if answer.samples else "" if answer.exact else "Bounds only"
    middle = ": the colour is their middle" * (
        kind == "Bounds only" and answer.is_power and not answer.problem.space.free
    )
    axes.set_title("\n".join(filter(None, [plain(answer.problem.title), kind + middle])), size=10)
    return axes.figure
