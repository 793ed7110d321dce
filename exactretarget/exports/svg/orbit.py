"""One orbit: to scale, with A's points and their images; and, for three outcomes, in its plane."""

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ...kernel.check import Checked
from ...kernel.group import Point
from ...kernel.space import expand
from ...notation import ranges
from ...notation.names import Names, visible
from ...notation.numbers import short
from ..graph import breadth, shortened
from ..report import orbit_table, support
from ..report.argument import Argument
from ..report.words import plural
from .figure import IMAGES, Entry, Figure, figure
from .plane import RADIUS, Plane

_ROWS, _NARROWEST, _GAP, _SLIVER = 8, 340, 10, 3
_HEADING = 40  # letters


def _parts(checked: Checked, shown: Argument) -> list[tuple[str, int, str]]:
    """A's points, their images, B's other points, and ties."""
    count, lower = shown.count, support.lower_degree(checked)
    n = int(support.value_at(checked.problem, lower.bound, shown.values)) if lower and count.A else 0
    drawn = min(n, len(IMAGES))
    parts = [("A", count.A, "A wins"), *((f"c{i}", count.A, f"image {i + 1}") for i in range(drawn))]
    parts += [("more", (n - drawn) * count.A, plural(n - drawn, "more image"))]
    parts += [("B", count.B - n * count.A, "B wins, in no image" if n else "B wins"), ("tie", count.tie, "ties")]
    return [part for part in parts if part[1]]


def _heading(shown: Argument, i: int) -> str:
    return f"φ{i + 1} = {shortened(Names(shown.problem.outcomes).permutation(shown.family[i]), _HEADING)}"


def _columns(shown: Argument) -> list[dict[str, Any]]:
    """Row by row: a point where A wins, then where each permutation sends it."""
    problem = shown.problem
    if not shown.X or problem.d > orbit_table.MAX_COLUMNS:
        return []

    def column(style: str, heading: str, points: Sequence[Point]) -> dict[str, Any]:
        chips = [orbit_table.parameter(problem, point) for point in points[:_ROWS]]
        width = math.ceil(max(breadth(heading, 14), *(0.82 * breadth(chip) + 18 for chip in chips)))
        return {"style": style, "heading": heading, "chips": chips, "more": len(points) - len(chips), "width": width}

    images = [list(map(phi.action(problem.d), shown.X)) for phi in shown.family]
    taken = {frozenset(problem.space.atoms(point)) for image in images for point in image}
    spare = [point for point in shown.Y if frozenset(problem.space.atoms(point)) not in taken]
    columns = [column("A", "A wins", shown.X)]
    columns += [column(f"c{i}", _heading(shown, i), image) for i, image in enumerate(images[: len(IMAGES)])]
    columns += [column("B", "B wins, in no image" if images else "B wins", spare)] if spare else []
    lefts = itertools.accumulate((found["width"] + _GAP for found in columns), initial=0)
    return [found | {"x": x} for found, x in zip(columns, lefts, strict=False)]


def bar(checked: Checked, shown: Argument) -> Figure:
    parts, columns, total = _parts(checked, shown), _columns(shown), sum(shown.count)
    width = max([_NARROWEST, *(column["x"] + column["width"] for column in columns)])
    free = width + 2 - (_SLIVER + 2) * len(parts)
    widths = [round(_SLIVER + free * float(Fraction(size, total)), 1) for _, size, _ in parts]
    lefts = itertools.accumulate((x + 2 for x in widths), initial=0)
    drawn = [
        {"style": style, "label": label, "x": round(x, 1), "width": wide}
        for (style, _, label), x, wide in zip(parts, lefts, widths, strict=False)
    ]
    height = max([18, *(56 + 26 * len(column["chips"]) + 20 * bool(column["more"]) for column in columns)])
    key = [Entry("box", style, f"{label}: {short(size)}") for style, size, label in parts]
    if columns and shown.family:
        follows = "Each row follows a point where A wins through the permutations."
        key.append(Entry("", "", f"{follows} B wins at every image, and no two are the same."))
    at = orbit_table.parameter_of_runs(checked.problem, shown.point, shown.values)
    key.append(Entry("", "", f"The orbit of {visible(at)} has {plural(total, 'point')} inside the space."))
    return figure("bar", "The orbit to scale", (0, 0, width, height), key, bar=drawn, columns=columns)


def plane(checked: Checked, shown: Argument) -> Figure | None:
    problem = shown.problem
    if problem.d != 3 or problem.space.kind == "distribution" or shown.table is None:
        return None
    found, family = Plane(problem, expand(shown.point)), shown.family[: len(IMAGES)]
    styles = {phi.action(3)(p): f"c{i}" for i, phi in enumerate(family) for p in shown.X}
    dots = [(*found.position(r.point), styles.get(r.point, r.verdict), r.cells) for r in shown.table.rows]
    regions, used = found.regions(), {style for _, _, style, _ in dots}
    sides = {"A": "A wins", "B": "B wins", "tie": "tie"}
    key = [Entry("tint", style, words) for style, words in sides.items() if style in regions]
    key += [Entry("point", style, f"orbit: {words}") for style, words in sides.items() if style in used]
    key += [Entry("point", f"c{i}", f"B wins, after {_heading(shown, i)}") for i in range(len(family))]
    at = visible(ranges.at(checked.problem, shown.values))
    notes = [f"The plane where θ sums to {short(sum(found.through))}{at}."]
    notes += ["Blank parts lie outside the space."] * ("outside" in regions)
    notes += ["The space is finite, so the shading only shows the rule."] * bool(
        regions and problem.space.kind != "reals"
    )
    return figure(
        "plane",
        "The parameter plane, coloured by who wins",
        (-RADIUS - 1, -RADIUS - 1, 2 * RADIUS + 2, 2 * RADIUS + 2),
        key + [Entry("", "", note) for note in notes],
        regions=regions,
        dots=dots,
        axes=list(zip(found.axes(), map(shortened, Names(problem.outcomes)), strict=True)),
        radius=RADIUS,
    )
