"""Where an MDP's states and arrows go, by Graphviz. It gets sizes and numbers, and never a user's text."""

import json
from collections.abc import Collection
from typing import NamedTuple

from ..kernel.linear import Vector
from ..kernel.mdp import Mdp
from ..notation.numbers import short

Spot = tuple[float, float]
LETTER = 7.2  # points, for a font of 13
MOST_LETTERS = 18
_LAYERED = 40  # states; more are placed by distance, which suits grids


class Arrow(NamedTuple):
    state: int
    move: Vector
    curve: list[Spot]  # a start, and three points for each Bézier segment
    tip: Spot | None  # none if it ends at a chance node
    label: str
    at: Spot | None


class Layout(NamedTuple):
    width: float
    height: float
    nodes: dict[object, tuple[float, float, float, float]]  # centre and radii: of a state, or of (state, move)
    arrows: list[Arrow]


def shortened(name: str) -> str:
    return name if len(name) <= MOST_LETTERS else f"{name[: MOST_LETTERS - 1]}…"


def layout(mdp: Mdp, states: Collection[int], captions: bool, round_nodes: float = 0) -> Layout:
    """`captions` leaves room for the arrows' labels. States fit their names, or are `round_nodes` inches across."""
    import pygraphviz

    graph = pygraphviz.AGraph(
        directed=True, strict=False, rankdir="LR", nodesep=0.3, ranksep=0.45, splines="true", overlap="scale", pad=0.15
    )
    graph.node_attr.update(label="", fixedsize="true")
    graph.edge_attr.update(fontsize=12, fontname="Courier", arrowsize=0.7)
    keys: list[object] = list(states)
    numbers, arrows = {s: k for k, s in enumerate(states)}, list[tuple[int, Vector, str]]()
    for s, k in numbers.items():
        wide = max(0.6, (len(shortened(mdp.states[s])) * LETTER + 18) / 72)
        graph.add_node(k, width=round_nodes or wide, height=round_nodes or 0.45)

    def connect(s: int, move: Vector, start: int, end: int, label: str, **style: str) -> None:
        label = shortened(label) * captions
        graph.add_edge(start, end, key=str(len(arrows)), id=str(len(arrows)), label="x" * len(label), **style)
        arrows.append((s, move, label))

    for s, k in numbers.items():
        for move in filter(None, mdp.moves[s]):
            names = (name for name, row in mdp.actions[s] if row == move and [name] != [mdp.states[t] for t, _ in row])
            if len(move) == 1:
                connect(s, move, k, numbers[move[0][0]], ", ".join(names))
                continue
            graph.add_node(dot := len(keys), width=0.08, height=0.08)
            keys.append((s, move))
            connect(s, move, k, dot, ", ".join(names), arrowhead="none")
            for t, chance in move:
                connect(s, move, dot, numbers[t], short(chance))
    drawn = json.loads(graph.draw(format="json0", prog="dot" if len(states) <= _LAYERED else "neato"))
    left, bottom, right, top = map(float, drawn["bb"].split(","))

    def spot(text: str) -> Spot:
        x, y = map(float, text.split(",")[-2:])
        return round(x - left + 8, 1), round(top - y + 8, 1)

    nodes = {
        keys[int(n["name"])]: (*spot(n["pos"]), 36 * float(n["width"]), 36 * float(n["height"]))
        for n in drawn["objects"]
    }
    found = []
    for edge in drawn.get("edges", ()):
        (s, move, label), points = arrows[int(edge["id"])], edge["pos"].split()
        tip = spot(points.pop(0)) if points[0].startswith("e") else None
        found.append(Arrow(s, move, list(map(spot, points)), tip, label, spot(edge["lp"]) if label else None))
    return Layout(right - left + 16, top - bottom + 16, nodes, found)
