"""One offline page with no scripts. Jupyter shows the same body."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ...kernel.check import Checked
from ...kernel.group import Permutation, Point
from ...kernel.space import expand
from ...notation.assumptions import assumptions
from ...notation.names import Names, visible
from ...notation.numbers import short
from ..report import coset_table, explain, orbit_table, support
from ..report.argument import Argument, argument
from ..templating import fill
from . import mdp_picture
from .plane import RADIUS, Plane

_ROWS, _COLOURS = 8, 6
_CLOSING = (
    "Checked by exactretarget. The definitions are those of Turner and Tadepalli, arXiv:2206.13477. "
    "A count over an orbit is not a probability that a trained agent acts that way."
)


def _bar(checked: Checked, shown: Argument) -> list[dict[str, Any]]:
    """The orbit to scale: A's points, their images, B's other points, and ties."""
    count = shown.count
    lower = support.lower_degree(checked)
    least = support.value_at(checked.problem, lower.bound, shown.values) if lower else 0
    n = int(least) if count.A else 0
    drawn = min(n, _COLOURS)
    parts = [("A", count.A, "A wins"), *((f"c{i}", count.A, f"image {i + 1}") for i in range(drawn))]
    parts += [("more", (n - drawn) * count.A, f"{short(n - drawn)} more images")]
    parts += [("B", count.B - n * count.A, "B wins, in no image" if n else "B wins"), ("tie", count.tie, "ties")]
    return [
        {
            "style": style,
            "size": short(size),
            "label": label,
            "share": round(float(Fraction(size, sum(count))) * 100, 3),
        }
        for style, size, label in parts
        if size
    ]


def _columns(shown: Argument) -> list[dict[str, Any]]:
    """Row by row: a point where A wins, then where each permutation sends it."""
    problem, names = shown.problem, Names(shown.problem.outcomes)
    if not shown.X or problem.d > orbit_table.MAX_COLUMNS:
        return []

    def column(style: str, heading: str, points: Sequence[Point]) -> dict[str, Any]:
        chips = [orbit_table.parameter(problem, point) for point in points[:_ROWS]]
        return {"style": style, "heading": heading, "chips": chips, "more": len(points) - len(chips)}

    images = [list(map(phi.action(problem.d), shown.X)) for phi in shown.family]
    taken = {frozenset(problem.space.atoms(point)) for image in images for point in image}
    spare = [point for point in shown.Y if frozenset(problem.space.atoms(point)) not in taken]
    columns = [column("A", "A wins", shown.X)]
    for i, (phi, image) in enumerate(zip(shown.family[:_COLOURS], images, strict=False)):
        columns.append(column(f"c{i}", f"φ{i + 1} = {names.permutation(phi)}", image))
    return columns + [column("B", "B wins, in no image" if images else "B wins", spare)] * bool(spare)


def _plane(shown: Argument) -> dict[str, Any] | None:
    problem = shown.problem
    if problem.d != 3 or problem.space.kind == "distribution" or shown.table is None:
        return None
    plane = Plane(problem, expand(shown.point))
    styles = {phi.action(3)(p): f"c{i}" for i, phi in enumerate(shown.family[:_COLOURS]) for p in shown.X}
    dots = [(*plane.position(r.point), styles.get(r.point, r.verdict), r.cells) for r in shown.table.rows]
    axes = list(zip(plane.axes(), Names(problem.outcomes), strict=True))
    return {"regions": plane.regions(), "dots": dots, "axes": axes, "sum": short(sum(plane.through)), "radius": RADIUS}


def _one_family(checked: Checked) -> Sequence[Permutation]:
    return lower.permutations if (lower := support.lower_degree(checked)) else ()


def _fill(template: str, checked: Checked, assumed: Sequence[str], witnesses: str = "") -> str:
    shown, problem = argument(checked), checked.problem
    pictures: dict[str, Any] = {}
    if shown is not None:
        at = orbit_table.parameter_of_runs(problem, shown.point, shown.values)
        pictures = {"at": at, "bar": _bar(checked, shown), "columns": _columns(shown)}
        pictures |= {"plane": _plane(shown), "finite": problem.space.kind != "reals"}
        pictures["cosets"] = shown.tight and coset_table.build(shown.problem, shown.point, shown.count)
    drawn = problem.mdp and mdp_picture.picture(problem.mdp, _one_family(checked))
    report = explain.report(checked, assumed, in_full=True, witnesses=witnesses)
    return fill(
        f"html/{template}",
        {"visible": visible, "short": short},
        report=report,
        shown=shown,
        mdp=drawn,
        closing=_CLOSING,
        **pictures,
    )


def fragment(checked: Checked, assumed: Sequence[str], witnesses: str = "") -> str:
    return _fill("result.html.j2", checked, assumed, witnesses)


def render(checked: Checked) -> str:
    return _fill("page.html.j2", checked, assumptions(checked.problem))
