"""An MDP as shapes for an SVG."""

import math
from collections.abc import Sequence
from typing import Any

from ...kernel.group import Permutation
from ...kernel.mdp import Mdp
from ...notation.names import visible
from ..graph import Arrow, layout, shortened

_MAX_STATES, _MAX_ARROWS = 150, 900
_MAX_LABELLED = 60  # with more arrows, they get no labels
_MARKS = 3


def _style(in_a: bool, in_b: bool) -> str:
    return "c2" if in_a and in_b else "A" if in_a else "B" if in_b else "tie"


def _shape(arrow: Arrow, style: str) -> dict[str, Any]:
    (x, y), *rest = arrow.curve
    head = ""
    if arrow.tip:
        (a, b), (c, d) = arrow.curve[-1], arrow.tip
        scale = 3.2 / (math.dist(arrow.curve[-1], arrow.tip) or 1)
        across = (d - b) * scale, (a - c) * scale
        head = f"{c},{d} {a + across[0]:.1f},{b + across[1]:.1f} {a - across[0]:.1f},{b - across[1]:.1f}"
    path = f"M{x},{y} C{' '.join(f'{p},{q}' for p, q in rest)}"
    return {"path": path, "head": head, "label": visible(arrow.label), "at": arrow.at, "style": style}


def picture(mdp: Mdp, witnesses: Sequence[Permutation] = (), sides: bool = True) -> dict[str, Any] | None:
    """Each state is marked with the witnesses that move it."""
    states = sorted(mdp.reachable)
    arrows = sum(len(row) for s in states for row in mdp.moves[s])
    if len(states) > _MAX_STATES or arrows > _MAX_ARROWS:
        return None
    placed, starts = layout(mdp, states, captions=arrows <= _MAX_LABELLED), {p.start for p in mdp.parts["C"]}

    def of_state(s: int) -> str:
        """For "rest", B is whatever else a policy can end up in, which no single state says."""
        listed = sides and mdp.compare != "first-action"
        return _style(listed and s in mdp.A, listed and s in (mdp.B or ()))

    def of_move(s: int, move: object) -> str:
        if not sides or mdp.compare != "first-action" or s != mdp.start:
            return "tie"
        return _style(*(any(move in part.first for part in mdp.parts[side]) for side in "AB"))

    def marks(s: int) -> str:
        moving = [f"φ{i}" for i, phi in enumerate(witnesses, 1) if s in phi and mdp.features is None]
        return " ".join(moving) if len(moving) <= _MARKS else f"{moving[0]} … {moving[-1]}"

    return {
        "size": [round(placed.width), round(placed.height) + 10],
        "arrows": [_shape(arrow, of_move(arrow.state, arrow.move)) for arrow in placed.arrows],
        "dots": [(*spot[:2], of_move(*key)) for key, spot in placed.nodes.items() if isinstance(key, tuple)],
        "states": [
            {
                "at": [round(x, 1) for x in placed.nodes[s]],
                "name": visible(mdp.states[s]),
                "short": visible(shortened(mdp.states[s])),
                "style": of_state(s),
                "first": sides and s in starts,
                "ends": not mdp.actions[s],
                "marks": marks(s),
            }
            for s in states
        ],
        "rest": sides and mdp.B is None and mdp.compare == "destination",
    }
