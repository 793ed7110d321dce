"""The page's figure alone, with its key, as one file."""

import math
import textwrap

from ...errors import InputError
from ...kernel.check import Checked
from ..graph import breadth
from ..report.argument import argument
from ..templating import fill
from . import mdp, orbit
from .figure import Figure

_MARGIN, _LINE, _NARROWEST = 6, 20, 360
TOO_LARGE = (
    f"an MDP is drawn if it has up to {mdp.MAX_STATES} states and {mdp.MAX_ARROWS} arrows, and this one has more. "
    "Use html or latex."
)


def standalone(figure: Figure) -> str:
    left, top, wide, high = figure.box
    room = max(wide, _NARROWEST, *(31 + breadth(words, 12) for sample, words in figure.key if sample))
    key, x, y = [], 0.0, high + _MARGIN + 10
    for sample, words in figure.key:
        letters = int(room / breadth(words, 11) * len(words))
        for line in [words] if sample else textwrap.wrap(words, letters, break_on_hyphens=False):
            needed = 31 + breadth(line, 11) if sample else room
            if x and x + needed > room:
                x, y = 0, y + _LINE
            key.append((round(x) + _MARGIN, y, sample, line))
            x += needed + 12
    width = math.ceil(room) + 2 * _MARGIN
    place = {"x": round((width - wide) / 2 - left), "y": _MARGIN - top}
    text = fill("svg/file.svg.j2", {}, figure=figure, key=key, width=width, height=y + _LINE + _MARGIN, **place)
    return text.replace('fill="currentColor"', 'fill="#000"').replace('stroke="currentColor"', 'stroke="#000"')


def render(checked: Checked) -> str:
    """The MDP; failing that, the plane; failing that, the orbit to scale."""
    if figure := mdp.with_witnesses(checked):
        return standalone(figure)
    if shown := argument(checked):
        return standalone(orbit.plane(checked, shown) or orbit.bar(checked, shown))
    why = TOO_LARGE if checked.problem.mdp else "the certificate has no orbit to show. Certify without n, or use html."
    raise InputError(f"there is nothing to draw: {why}")
