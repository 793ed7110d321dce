"""A small MDP as shapes for an SVG. States stand in columns, by their distance from the start."""

import math
from collections import defaultdict
from typing import Any

from ...kernel.mdp import Mdp
from ...notation.names import visible
from ...notation.numbers import short

_MAX_STATES, _MAX_ARROWS = 20, 160
_MAX_LABELLED = 40  # with more arrows, a label shows only under the pointer
_COLUMN, _ROW, _RX, _RY = 220, 92, 36, 17
Spot = tuple[float, float]


def _layout(mdp: Mdp) -> dict[int, Spot]:
    queue, columns = [part.start for part in mdp.parts["C"]], defaultdict(list)
    depth = dict.fromkeys(queue, 0)
    for s in queue:
        columns[depth[s]].append(s)
        for t in (t for row in mdp.moves[s] for t, _ in row if t not in depth):
            depth[t] = depth[s] + 1
            queue.append(t)
    tallest = max(map(len, columns.values()))
    return {
        s: (70 + _COLUMN * x, 70 + _ROW * (y + (tallest - len(column)) / 2))
        for x, column in columns.items()
        for y, s in enumerate(column)
    }


def _rim(centre: Spot, towards: Spot) -> Spot:
    dx, dy = towards[0] - centre[0], towards[1] - centre[1]
    scale = math.hypot(dx / _RX, dy / _RY) or 1
    return centre[0] + dx / scale, centre[1] + dy / scale


def _bend(a: Spot, b: Spot, amount: float) -> Spot:
    """Beside the middle of a line, so that arrows there and back do not lie on each other."""
    length = math.dist(a, b) or 1
    return (a[0] + b[0]) / 2 + amount * (b[1] - a[1]) / length, (a[1] + b[1]) / 2 - amount * (b[0] - a[0]) / length


def _curve(a: Spot, control: Spot, b: Spot, label: str, style: str, head: bool = True) -> dict[str, Any]:
    path = "M{:.0f},{:.0f} Q{:.0f},{:.0f} {:.0f},{:.0f}".format(*a, *control, *b)
    middle = [round((p + 2 * c + q) / 4) for p, c, q in zip(a, control, b, strict=True)]
    return {"path": path, "at": middle, "label": label, "style": style, "head": head}


def _style(in_a: bool, in_b: bool) -> str:
    return "c2" if in_a and in_b else "A" if in_a else "B" if in_b else "tie"


def picture(mdp: Mdp) -> dict[str, Any] | None:
    arrows = sum(len(row) for s in mdp.reachable for row in mdp.moves[s])
    if len(mdp.reachable) > _MAX_STATES or arrows > _MAX_ARROWS:
        return None
    spots, by_action = _layout(mdp), mdp.compare == "first-action"

    def style(chosen: set[int]) -> str:
        return _style(bool(chosen & mdp.A), bool(chosen - mdp.A if mdp.B is None else chosen & mdp.B))

    curves, dots = [], []
    for s, (x, y) in spots.items():
        for number, row in enumerate(filter(None, mdp.moves[s])):
            same = {k: name for k, (name, other) in enumerate(mdp.actions[s]) if other == row}
            colour = style(set(same)) if by_action and s == mdp.start else "tie"
            label = ", ".join(name for name in same.values() if [name] != [mdp.states[t] for t, _ in row])
            if row == ((s, 1),):
                curves.append(_curve((x - 12, y - _RY), (x, y - 70), (x + 12, y - _RY), label, colour))
            elif len(row) == 1:
                end = spots[row[0][0]]
                outwards = -1 if (end[0] - x) * (end[1] - y) > 0 else 1
                control = _bend((x, y), end, outwards * (14 + math.dist((x, y), end) / 10))
                curves.append(_curve(_rim((x, y), control), control, _rim(end, control), label, colour))
            else:
                others = [spots[t] for t, _ in row if t != s]
                mean = sum(p[0] for p in others) / len(others), sum(p[1] for p in others) / len(others)
                dot = _bend((x, y), mean if math.dist(mean, (x, y)) > _ROW else (x + _COLUMN, y), 8 * number - 8)
                dots.append((round(dot[0]), round(dot[1]), colour))
                curves.append(_curve(_rim((x, y), dot), _bend(_rim((x, y), dot), dot, 0), dot, label, colour, False))
                for t, probability in row:
                    control = _bend(dot, spots[t], 30 if t == s else 0)
                    curves.append(_curve(dot, control, _rim(spots[t], control), short(probability), colour))
    states = [
        {
            "at": spot,
            "name": visible(mdp.states[s]),
            "style": "tie" if by_action else style({s}),
            "first": any(part.start == s for part in mdp.parts["C"]),
            "ends": not mdp.actions[s],
        }
        for s, spot in spots.items()
    ]
    size = [max(spot[k] for spot in spots.values()) + 60 for k in (0, 1)]
    return {"states": states, "curves": curves, "dots": dots, "size": size, "labelled": arrows <= _MAX_LABELLED}
