"""Chances or POWER: against a free parameter, as bars, or on the MDP."""

import itertools
import re
from fractions import Fraction
from typing import Any

import numpy as np

from ...kernel.mdp import Mdp
from ...kernel.priors.integrand import CHANCES
from ...kernel.priors.quotients import Scalar, parts
from ...notation.estimates import Estimate
from ..graph import layout
from ..report.priors import Answer, Stretch
from .canvas import COLOURS, blank, plain

_CURVES, _NAMED = 12, 60


def _at(x: Scalar, places: Any) -> Any:
    """Exactly, since near a pole that cancels floats would lose every digit."""
    if isinstance(x, float):
        return np.full(len(places), np.nan)
    values = ([sum(c * Fraction(t) ** k for k, c in enumerate(p)) for p in parts(x)] for t in places.tolist())
    return np.array([float(above / below) for above, below in values])


def _curves(answer: Answer, names: list[str]) -> Any:
    axes, lines = blank(), []
    for k, name in enumerate(names[:_CURVES]):
        stretches: list[Stretch] = answer.values[name]  # type: ignore[assignment]
        colour = f"C{k}" if answer.is_power else COLOURS[name]
        for stretch in stretches:
            places = np.linspace(float(stretch.low), float(stretch.high), 202)[1:-1]
            low, high = (_at(x, places) for x in stretch.bounds)
            (line,) = axes.plot(places, low, color=colour, linestyle="-" if k < 10 else "--")
            axes.fill_between(places, low, high, color=colour, alpha=0.2, linewidth=0)
            if stretch is not stretches[-1]:
                axes.plot(places[-1], low[-1], "o", color=colour, markersize=3.5)
        lines.append(line)
    title = f"The first {_CURVES} states" if len(names) > _CURVES else None
    axes.figure.legend(
        lines, [plain(answer.label(name)) for name in names], loc="outside right upper", frameon=False, title=title
    )
    axes.set(xlabel=plain(answer.symbol.name), ylabel="POWER" if answer.is_power else "Chance")
    return axes


def _spread(answer: Answer, name: str) -> tuple[float, float, float]:
    """The middle, and the ends."""
    value: Any = answer.values[name]
    return value[:3] if isinstance(value, Estimate) else (float(sum(value)) / 2, float(value[0]), float(value[1]))


def _bars(answer: Answer) -> Any:
    axes = blank(5, 3.4)
    middle, low, high = np.array([_spread(answer, name) for name in CHANCES]).T
    errors = None if answer.exact else [middle - low, high - middle]
    bars = axes.bar(list(map(answer.label, CHANCES)), middle, yerr=errors, color=[COLOURS[name] for name in CHANCES])
    axes.bar_label(bars, fmt="{:.3f}", padding=2)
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


def _on_the_mdp(answer: Answer, mdp: Mdp) -> Any:
    power = np.array([_spread(answer, name)[0] if name in answer.values else np.nan for name in mdp.states])
    if places := _places(mdp):
        axes, (rows, columns) = blank(5.4, 4.4), np.array(places).T
        grid = np.full((np.ptp(rows) + 1, np.ptp(columns) + 1), np.nan)
        grid[rows - rows.min(), columns - columns.min()] = power
        shown = axes.imshow(grid, extent=(columns.min() - 0.5, columns.max() + 0.5, rows.max() + 0.5, rows.min() - 0.5))
        axes.locator_params(integer=True)
    else:
        placed = layout(mdp, range(len(mdp.states)), False, 0.55 if len(mdp.states) <= _NAMED else 0.15)
        axes = blank(min(max(placed.width / 60 + 1.5, 5), 16), min(max(placed.height / 60, 3), 12))
        for arrow in placed.arrows:
            _draw_arrow(axes, arrow.curve, arrow.tip)
        x, y = np.array([placed.nodes[s][:2] for s in range(len(mdp.states))]).T
        axes.scatter(x, y, 700 if len(x) <= _NAMED else 40, "white", edgecolors=COLOURS["tie"], zorder=2)
        shown = axes.scatter(x, y, 700 if len(x) <= _NAMED else 40, power, zorder=3, alpha=0.65)
        for name, value, place in (
            zip(mdp.states, power, zip(x, y, strict=True), strict=True) if len(x) <= _NAMED else ()
        ):
            axes.text(
                *place,
                plain(name) + f"\n{value:.3f}" * (not np.isnan(value)),
                ha="center",
                va="center",
                size=7,
                zorder=4,
            )
        axes.set(xlim=(0, placed.width), ylim=(placed.height, 0))
        axes.set_axis_off()
    axes.figure.colorbar(shown, ax=axes, label="POWER", shrink=0.85)
    return axes


def _draw_arrow(axes: Any, curve: list[tuple[float, float]], tip: tuple[float, float] | None) -> None:
    from matplotlib.patches import FancyArrowPatch
    from matplotlib.path import Path

    points = [*curve, curve[-1], tip, tip] if tip else curve
    path = Path(points, [Path.MOVETO, *[Path.CURVE4] * (len(points) - 1)])
    axes.add_patch(
        FancyArrowPatch(path=path, arrowstyle="-|>" if tip else "-", mutation_scale=9, color=COLOURS["tie"], zorder=1)
    )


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
