"""Chances or POWER as a page."""

from ...kernel.priors.check import Checked
from ...notation.names import visible
from ...notation.numbers import short
from ..report.explain import Report
from ..report.priors import Answer
from ..templating import fill
from . import mdp_picture


def _fill(template: str, answer: Answer, report: Report) -> str:
    drawn = answer.problem.mdp and mdp_picture.picture(answer.problem.mdp, sides=not answer.is_power)
    closing = "An estimate by exactretarget, which is not checked." if answer.samples else "Checked by exactretarget."
    return fill(
        f"html/{template}", {"visible": visible, "short": short}, report=report, shown=None, mdp=drawn, closing=closing
    )


def fragment(answer: Answer, report: Report) -> str:
    return _fill("result.html.j2", answer, report)


def render(answer: Answer, report: Report, checked: Checked) -> str:
    return _fill("page.html.j2", answer, report)
