"""The MDP of a certificate of chances or POWER."""

from ...errors import InputError
from ...kernel.evidence.fact import Bounds
from ...kernel.priors.check import Checked
from ..report.explain import Report
from ..report.priors import Answer, is_exact
from . import mdp
from .document import TOO_LARGE, standalone
from .figure import Figure


def picture(answer: Answer) -> Figure | None:
    """With each state's POWER, where that is one known number."""
    if (found := answer.problem.mdp) is None:
        return None
    if not answer.is_power:
        return mdp.picture(found)
    values = ((s, answer.values.get(name)) for s, name in enumerate(found.states))
    notes = {s: f"{float(x.lower):.3f}" for s, x in values if isinstance(x, Bounds) and is_exact(x)}
    return mdp.picture(found, notes, ["Under a state's name is its POWER, rounded."] * bool(notes), sides=False)


def render(answer: Answer, report: Report, checked: Checked) -> str:
    if figure := picture(answer):
        return standalone(figure)
    why = TOO_LARGE if answer.problem.mdp else "the problem has no MDP. For bars or curves, use chance --plot."
    raise InputError(f"there is nothing to draw: {why}")
