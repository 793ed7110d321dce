"""One offline page with no scripts. Jupyter shows the same body."""

from collections.abc import Sequence
from typing import Any

from ...kernel.check import Checked
from ...notation.assumptions import assumptions
from ...notation.names import visible
from ..report import coset_table, explain, orbit_table
from ..report.argument import argument
from ..svg import mdp, orbit
from ..svg.figure import COLOURS
from ..templating import fill

_CLOSING = (
    "Checked by exactretarget. The definitions are those of Turner and Tadepalli, arXiv:2206.13477. "
    "A count over an orbit is not a probability that a trained agent acts that way."
)


def filled(template: str, **values: Any) -> str:
    return fill(f"html/{template}", {"visible": visible}, colours=COLOURS, **values)


def _fill(template: str, checked: Checked, assumed: Sequence[str], witnesses: str = "") -> str:
    pictures: dict[str, Any] = {"mdp": mdp.with_witnesses(checked)}
    if shown := argument(checked):
        pictures["at"] = orbit_table.parameter_of_runs(checked.problem, shown.point, shown.values)
        pictures |= {"bar": orbit.bar(checked, shown), "plane": orbit.plane(checked, shown)}
        cosets = coset_table.build(shown.problem, shown.point, shown.count) if shown.tight else None
        repeats = cosets and shown.table and len(cosets.found.cosets) == len(shown.table.rows)
        pictures["cosets"] = not repeats and cosets
    report = explain.report(checked, assumed, in_full=True, witnesses=witnesses)
    return filled(template, report=report, shown=shown, closing=_CLOSING, **pictures)


def fragment(checked: Checked, assumed: Sequence[str], witnesses: str = "") -> str:
    return _fill("result.html.j2", checked, assumed, witnesses)


def render(checked: Checked) -> str:
    return _fill("page.html.j2", checked, assumptions(checked.problem))
