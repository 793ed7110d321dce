"""Chances or POWER as a proposition."""

from typing import Any

from ...kernel.evidence.fact import Bounds
from ...kernel.priors.check import Checked
from ..report.explain import Report
from ..report.priors import Answer, Stretch, expression
from ..templating import fill
from . import tex

_SUBJECTS = {
    "B": r"\Pr[f(B \mid \theta) > f(A \mid \theta)]",
    "A": r"\Pr[f(A \mid \theta) > f(B \mid \theta)]",
    "tie": r"\Pr[f(A \mid \theta) = f(B \mid \theta)]",
    "expected B": r"\mathbb{E}\,f(B \mid \theta)",
    "expected A": r"\mathbb{E}\,f(A \mid \theta)",
}


def _mathematics(answer: Answer, x: Any) -> str:
    """A long quotient is written so that it can break across lines."""
    import sympy

    names = {answer.symbol: tex.name(answer.symbol.name)}
    above, below = (sympy.latex(part, symbol_names=names) for part in sympy.fraction(x))
    return (
        str(sympy.latex(x, symbol_names=names)) if len(above) < 150 else rf"\bigl({above}\bigr)\big/\bigl({below}\bigr)"
    )


def _claim(answer: Answer, subject: str, bounds: Bounds) -> str:
    if answer.problem.space.free:
        low, high = (_mathematics(answer, expression(x, answer.symbol)) for x in bounds)
    else:
        low, high = ("-" * (x < 0) + tex.number(max(x, -x)) for x in bounds)
    return f"{subject} = {low}" if bounds.lower == bounds.upper else rf"{low} \le {subject} \le {high}"


def _where(answer: Answer, stretch: Stretch) -> str:
    low, high = (_mathematics(answer, x) for x in stretch[:2])
    left, right = (r"\le" if closed else "<" for closed in stretch.closed)
    return f"{low} {left} {tex.name(answer.symbol.name)} {right} {high}"


def render(answer: Answer, report: Report, checked: Checked) -> str:
    claims = []
    for name, value in answer.values.items():
        subject = rf"\mathrm{{POWER}}({tex.name(name)})" if answer.is_power else _SUBJECTS[name]
        if isinstance(value, Bounds):
            claims.append((_claim(answer, subject, value), ""))
        elif isinstance(value, list):
            claims += [(_claim(answer, subject, stretch.bounds), _where(answer, stretch)) for stretch in value]
    pieces = [piece for integral in checked.integrals for piece in integral.pieces]
    cells = sum(len(atom) for piece in pieces for atom in piece.cells)
    boxes = sum(piece.boxes.count(None) for piece in pieces)
    assumptions = [item for section in report.sections if section.heading == "Assumes" for item in section.items]
    return fill(
        "latex/priors.tex.j2",
        {"text": tex.text},
        answer=answer,
        claims=claims,
        atoms=sum(piece.atoms for piece in pieces),
        cells=cells,
        boxes=boxes,
        chosen=any(integral.chosen for integral in checked.integrals),
        assumptions=assumptions,
    )
