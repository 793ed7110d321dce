"""Where an MDP's states and arrows go, by Graphviz. It gets sizes and numbers, and never a user's text."""

import cmath
import itertools
import json
import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..kernel.linear import Vector
from ..kernel.mdp import Mdp
from ..notation.names import visible
from ..notation.numbers import short

Spot = tuple[float, float]
Box = tuple[float, float, float, float]  # a centre and two radii
LETTER = 7.4  # points, for a font of 13
MOST_LETTERS = 18
_LAYERED = 40  # states; more are placed by distance, which suits grids
_WIDE = 860  # points; a thin picture that is wider is folded into rows
_LOOP, _MARGIN, _ROOM = 24, 6, 12
_TURNS = (0, 12, 6, -6, *(way * k for k in (3, 9, 1, 2, 4, 5, 7, 8, 10, 11) for way in (1, -1)))  # of 15°, from the top


class Arrow(NamedTuple):
    state: int
    move: Vector
    curve: list[Spot]  # a start, and three points for each Bézier segment
    tips: list[tuple[Spot, Spot]]  # each head's base and point: none at a chance node, and two if there is a way back
    label: str
    at: Spot | None


class Layout(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    nodes: dict[object, Box]  # of a state, or of (state, move)
    arrows: list[Arrow]


class _Edge(NamedTuple):
    state: int
    move: Vector
    ends: tuple[object, object]
    label: str
    both: bool = False


def shortened(name: str, most: int = MOST_LETTERS) -> str:
    name = visible(name)
    return name if len(name) <= most else f"{name[: most - 1]}…"


def breadth(text: str, size: float = 13) -> float:
    """In points, and generous, since the reader's font is not known."""
    wide = (2 if unicodedata.east_asian_width(c) in "WF" or c in "MWmw" else 1.25 if c.isupper() else 1 for c in text)
    return sum(wide) * LETTER * size / 13


def _edges(mdp: Mdp, states: Collection[int], captioned: Collection[int], apart: Collection[int]) -> Iterator[_Edge]:
    plain = list[_Edge]()
    for s in states:
        for move in filter(None, mdp.moves[s]):
            names = (name for name, row in mdp.actions[s] if row == move and [name] != [mdp.states[t] for t, _ in row])
            label = shortened(", ".join(names)) * (s in captioned)
            if len(move) > 1:
                yield _Edge(s, move, (s, (s, move)), label)
                yield from (_Edge(s, move, ((s, move), t), short(p) * (s in captioned)) for t, p in move)
            elif label or s in apart or s == move[0][0]:
                yield _Edge(s, move, (s, move[0][0]), label)
            else:
                plain.append(_Edge(s, move, (s, move[0][0]), label))
    places = {edge.ends: k for k, edge in enumerate(plain)}
    for k, edge in enumerate(plain):
        if (back := places.get((edge.ends[1], edge.ends[0]))) is None or k < back:
            yield edge._replace(both=back is not None)


def _blocked(radii: Mapping[object, Spot], edges: Sequence[_Edge], pins: Sequence[Spot]) -> bool:
    """Whether some straight arrow would touch a node other than its ends."""
    points = {key: complex(*pin) for key, pin in zip(radii, pins, strict=True)}
    for ends in {edge.ends for edge in edges}:
        start, step = points[ends[0]], points[ends[1]] - points[ends[0]]
        offsets = (((z - start) / step, radii[key]) for key, z in points.items() if step and key not in ends)
        if any(0 < z.real < 1 and abs(z.imag * step) < max(size) + 2 for z, size in offsets):
            return True
    return False


def _drawn(radii: Mapping[object, Spot], edges: Sequence[_Edge], program: str, pins: Sequence[Spot] = ()) -> Any:
    """Without the loops, which Graphviz would always put on one side."""
    import pygraphviz

    curved = "true" if program == "dot" or (pins and _blocked(radii, edges, pins)) else "false"  # neato curves slowly
    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir="LR", nodesep=0.5, ranksep=0.5, splines=curved)
    graph.graph_attr.update(overlap="true" if pins else "scale", sep="+14", esep="+4")
    graph.node_attr.update(label="", fixedsize="true")
    graph.edge_attr.update(fontsize=12, fontname="Courier", arrowsize=0.7)
    numbers = {key: k for k, key in enumerate(radii)}
    for k, (rx, ry) in enumerate(radii.values()):
        pin = {"pos": f"{pins[k][0] / 72},{-pins[k][1] / 72}!"} if pins else {}
        graph.add_node(k, width=rx / 36, height=ry / 36, **pin)
    for k, (_, _, (start, end), label, both) in enumerate(edges):
        way = "both" if both else "none" if isinstance(end, tuple) else "forward"
        if start != end:
            room = "x" * math.ceil(breadth(label) / LETTER) * (program == "dot")
            graph.add_edge(numbers[start], numbers[end], key=str(k), id=str(k), label=room, dir=way)
    return json.loads(graph.draw(format="json0", prog=program))


def _spot(text: str) -> Spot:
    x, y = map(float, text.split(",")[-2:])
    return round(x, 1), round(-y, 1)


def _folded(places: Sequence[Spot]) -> list[Spot]:
    """Layers in rows that run to and fro."""
    rows = [list[float]()]
    for x in sorted({x for x, _ in places}):
        rows += [[]] if rows[-1] and x - rows[-1][0] > _WIDE - 100 else []
        rows[-1].append(x)
    moved, start, level = dict[Spot, Spot](), 0.0, 0.0
    for number, row in enumerate(rows):
        layers = {x: [y for at, y in places if at == x] for x in row}
        half, way = max(max(ys) - min(ys) for ys in layers.values()) / 2, -1 if number % 2 else 1
        for x, ys in layers.items():
            moved |= {(x, y): (start + way * (x - row[0]), level + half + y - (max(ys) + min(ys)) / 2) for y in ys}
        start, level = start + way * (row[-1] - row[0]), level + 2 * half + 84
    return [moved[place] for place in places]


def _squared(places: Mapping[object, Spot], edges: Sequence[_Edge]) -> list[Spot]:
    """Turned so that most arrows run across or down, with the first node towards the top left."""
    points = {key: complex(*place) for key, place in places.items()}
    steps = (points[end] - points[start] for _, _, (start, end), *_ in edges)
    turn = cmath.rect(1, -cmath.phase(sum((z / abs(z)) ** 4 for z in steps if z)) / 4)
    first = next(iter(points.values())) - sum(points.values()) / len(points)
    turn = min((turn * 1j**k for k in range(4)), key=lambda t: (t * first).real + (t * first).imag)
    return [_pair(z * turn) for z in points.values()]


def _placed(radii: Mapping[object, Spot], edges: Sequence[_Edge], states: int) -> tuple[Any, bool]:
    """And whether it is in layers, which leave room for the labels."""

    def places(drawn: Any) -> list[Spot]:
        return [_spot(node["pos"]) for node in drawn["objects"]]

    if states <= _LAYERED or len(edges) <= 4 * len(radii):  # otherwise layers are slow to find, and no use
        drawn = _drawn(radii, edges, "dot")
        layers = Counter(x for x, _ in places(drawn))
        if max(layers.values()) <= 3 and max(layers) > 1.3 * _WIDE:
            return _drawn(radii, edges, "neato", _folded(places(drawn))), False
        if states <= _LAYERED:
            return drawn, True
    loose = dict(zip(radii, places(_drawn(radii, edges, "neato")), strict=True))
    return _drawn(radii, edges, "neato", _squared(loose, edges)), False


def head(base: Spot, point: Spot, half: float = 3) -> list[Spot]:
    """An arrowhead's corners."""
    start, end = complex(*base), complex(*point)
    across = (end - start) * 1j * half / (abs(end - start) or 1)
    return [point, _pair(start + across), _pair(start - across)]


def along(curve: Sequence[Spot]) -> Iterator[complex]:
    """Points on the curve, a few apart."""
    points = [complex(*spot) for spot in curve]
    for k in range(0, len(points) - 3, 3):
        a, b, c, d = points[k : k + 4]
        count = 2 + int((abs(b - a) + abs(c - b) + abs(d - c)) / 4)
        for t in (i / count for i in range(count + 1)):
            yield (1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t**2 * (1 - t) * c + t**3 * d


def _rim(box: Box, angle: float) -> complex:
    """Where the ray from the centre leaves the ellipse."""
    x, y, rx, ry = box
    return complex(x, y) + cmath.rect(1 / math.hypot(math.cos(angle) / rx, math.sin(angle) / ry), angle)


def _pair(z: complex) -> Spot:
    return round(z.real, 1), round(z.imag, 1)


def _under_label(arrow: Arrow) -> list[complex]:
    half = math.ceil(breadth(arrow.label, 11) / 2)
    offsets = (complex(x, y) for x in (*range(-half, half, 6), half) for y in (-6, 6))
    return [complex(*arrow.at) + z for z in offsets] if arrow.at else []


def _covered(arrow: Arrow) -> list[complex]:
    """Points on all that it draws."""
    return [*along(arrow.curve), *(complex(*point) for _, point in arrow.tips), *_under_label(arrow)]


def _loop(edge: _Edge, box: Box, angle: float) -> Arrow:
    out = cmath.rect(1, angle)
    spread = 8 / abs(_rim(box, angle) - complex(*box[:2]))
    start, tip = _rim(box, angle - spread), _rim(box, angle + spread)
    back = out * cmath.rect(1, 0.3)
    base, half = tip + 7 * back, breadth(edge.label, 11) / 2
    curve = [start, start + _LOOP * out * cmath.rect(1.15, -0.45), base + 0.8 * _LOOP * back, base]
    at = _rim(box, angle) + out * (_LOOP + 7) + out.real * half
    tips = [(_pair(base), _pair(tip))]
    return Arrow(edge.state, edge.move, list(map(_pair, curve)), tips, edge.label, _pair(at) if edge.label else None)


def _roomiest(ways: Iterable[Arrow], points: Callable[[Arrow], list[complex]], taken: Sequence[complex]) -> Arrow:
    """The first with room enough; failing that, the one with the most."""
    tried, shapes = [], [(arrow, points(arrow)) for arrow in ways]
    middle = shapes[0][1][0]
    reach = max(abs(z - middle) for _, own in shapes for z in own) + _ROOM
    near = [z for z in taken if abs(z - middle) < reach]
    for arrow, own in shapes:
        if (room := min((abs(z - w) for z in own for w in near), default=_ROOM)) >= _ROOM:
            return arrow
        tried.append((room, arrow))
    return max(tried, key=lambda pair: pair[0])[1]


def _labelled(arrow: Arrow) -> Iterator[Arrow]:
    """With its label on either side of its middle."""
    points = list(along(arrow.curve))
    middle, step = points[len(points) // 2], points[-1] - points[0]
    for side in (-1j, 1j):
        out = side * step / (abs(step) or 1)
        yield arrow._replace(at=_pair(middle + out * (10 + abs(out.real) * breadth(arrow.label, 11) / 2)))


def layout(mdp: Mdp, radii: Mapping[int, Spot], captioned: Collection[int] = (), apart: Collection[int] = ()) -> Layout:
    """Of the states that have `radii`. Arrows out of the `captioned` ones have labels.

    Two opposite arrows with no label are one with two heads, unless either leaves a state that is kept `apart`.
    """
    edges = list(_edges(mdp, radii, captioned, apart))
    sizes: dict[object, Spot] = {**radii, **{end: (3, 3) for _, _, (_, end), *_ in edges if isinstance(end, tuple)}}  # type: ignore[dict-item]
    drawn, layered = _placed(sizes, edges, len(radii))
    nodes = {key: (*_spot(node["pos"]), *sizes[key]) for key, node in zip(sizes, drawn["objects"], strict=True)}
    arrows = []
    for found in drawn.get("edges", ()):
        edge, points = edges[int(found["id"])], found["pos"].split()
        curve = [_spot(point) for point in points if point[0] not in "se"]
        tips = [(curve[-(point[0] == "e")], _spot(point)) for point in points if point[0] in "se"]
        at = _spot(found["lp"]) if edge.label and layered else None
        arrows.append(Arrow(edge.state, edge.move, curve, tips, edge.label, at))
    taken = [z for arrow in arrows for z in _covered(arrow)]
    rims = {key: [_rim(box, k * math.pi / 12) for k in range(24)] for key, box in nodes.items()}
    for k, arrow in enumerate(arrows):
        if arrow.label and not arrow.at:
            arrows[k] = _roomiest(_labelled(arrow), _under_label, [*taken, *itertools.chain(*rims.values())])
            taken += _under_label(arrows[k])
    for edge in (edge for edge in edges if edge.ends[0] == edge.ends[1]):
        others = [z for key, rim in rims.items() if key != edge.state for z in rim]
        ways = (_loop(edge, nodes[edge.state], (turn - 6) * math.pi / 12) for turn in _TURNS)
        arrows.append(_roomiest(ways, _covered, taken + others))
        taken += _covered(arrows[-1])
    taken += (z for rim in rims.values() for z in rim)
    xs, ys = [z.real for z in taken], [z.imag for z in taken]
    left, top = math.floor(min(xs)) - _MARGIN, math.floor(min(ys)) - _MARGIN
    return Layout(left, top, math.ceil(max(xs)) + _MARGIN - left, math.ceil(max(ys)) + _MARGIN - top, nodes, arrows)
