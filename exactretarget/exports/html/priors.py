"""Chances or POWER as a page."""

from ...kernel.priors.check import Checked
from ..report.explain import Report
from ..report.priors import Answer
from ..svg.priors import picture
from .document import filled


def _fill(template: str, answer: Answer, report: Report) -> str:
    closing = "An estimate by exactretarget, which is not checked." if answer.samples else "Checked by exactretarget."
    return filled(template, report=report, shown=None, mdp=picture(answer), closing=closing)


def fragment(answer: Answer, report: Report) -> str:
    return _fill("result.html.j2", answer, report)


def render(answer: Answer, report: Report, checked: Checked) -> str:
    return _fill("page.html.j2", answer, report)
