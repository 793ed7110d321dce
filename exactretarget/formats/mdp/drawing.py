"""A graph as it is drawn: which nodes are states, which only mark the start, and where a move branches by chance."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...errors import InputError
from .imported import name_of, some

Keys = Mapping[str, Any]
_BORDERLESS = ("none", "plain", "plaintext")
_START_WORD = re.compile(r"_*(start|init|initial|begin)\d*_*", re.IGNORECASE)


@dataclass(frozen=True)
class Hints:
    """The user's word on what the graph leaves open."""

    start: str | None = None
    chance: str | None = None  # the edge attribute that holds probabilities
    ignore: tuple[str, ...] = ()  # edge attributes whose numbers are not probabilities
    chance_nodes: bool | None = None  # whether a node with only bare probabilities out is no state


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    keys: Keys
    key: object = None  # what tells parallel edges apart

    def __str__(self) -> str:
        return f"edge {self.source!r} -> {self.target!r}"


@dataclass
class Drawing:
    nodes: dict[str, Keys]
    edges: list[Edge]
    keys: Keys
    notes: list[str] = field(default_factory=list)


def shown(label: object) -> str:
    """The text that Graphviz draws for a label, on one line."""
    text = re.sub(r"\\[nlr]|<br\b[^<>]*>|</t[dr]>", " ", name_of(label), flags=re.IGNORECASE)
    return " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", text) if "</" in text else text).split())


def word(keys: Keys, key: str) -> str:
    return str(keys.get(key, "")).strip().casefold()


def _label(node: str, keys: Keys) -> str:
    return shown(str(keys.get("label", node)).replace(r"\N", node))


def _is_invisible(node: str, keys: Keys) -> bool:
    no_border = (
        word(keys, "shape") in _BORDERLESS
        or word(keys, "color") in ("white", "transparent", "none", "invis")
        or any(re.fullmatch(r"0+\.?0*|\.0+", word(keys, key)) for key in ("width", "penwidth", "peripheries"))
    )
    filled = "filled" in word(keys, "style")
    return "invis" in word(keys, "style") or (no_border and not filled and not _label(node, keys))


def by_source(edges: Iterable[Edge]) -> defaultdict[str, list[Edge]]:
    found = defaultdict(list)
    for edge in edges:
        found[edge.source].append(edge)
    return found


def follow_arrows(drawing: Drawing) -> None:
    """Leave out edges that only shape the layout, and turn each other one the way that its arrow points."""
    edges, hidden, turned = [], [], []
    for edge in drawing.edges:
        direction = word(edge.keys, "dir")
        if "invis" in word(edge.keys, "style"):
            hidden.append(f"{edge.source} -> {edge.target}")
            continue
        if direction != "back":
            edges.append(edge)
        if direction == "back" or (direction == "both" and edge.source != edge.target):
            edges.append(replace(edge, source=edge.target, target=edge.source))
            turned.append(f"{edge.target} -> {edge.source}")
    drawing.edges = edges
    drawing.notes += [f"Invisible edges are left out: {some(hidden)}."] * bool(hidden)
    drawing.notes += [f"Arrows that point backwards are moves that way: {some(turned)}."] * bool(turned)


def junctions(drawing: Drawing) -> set[str]:
    """Points and invisible nodes. If every node is one, that is just the style of the states."""
    loops = {edge.source for edge in drawing.edges if edge.source == edge.target}
    leaving = {edge.source for edge in drawing.edges}
    invisible = {node for node, keys in drawing.nodes.items() if _is_invisible(node, keys)}
    points = {node for node, keys in drawing.nodes.items() if word(keys, "shape") == "point"}
    if len(invisible | points) == len(drawing.nodes):
        return invisible if len(invisible) < len(drawing.nodes) else set()
    return (invisible | (points & leaving)) - loops


def take_starts(drawing: Drawing, unseen: set[str], start_given: bool) -> list[str]:
    """The nodes that are marked as the start. Nodes that only carry such a mark are removed."""
    entered = {edge.target for edge in drawing.edges}
    markers = unseen - entered
    borderless = [node for node, keys in drawing.nodes.items() if word(keys, "shape") in _BORDERLESS]
    out = by_source(drawing.edges)
    captions = [node for node in borderless if node not in entered and len(out[node]) == 1]
    captions = captions if len(borderless) < len(drawing.nodes) else []
    markers |= {node for node in captions if _START_WORD.fullmatch(_label(node, drawing.nodes[node]))}
    starts = [edge.target for edge in drawing.edges if edge.source in markers]
    if markers:
        drawing.notes.append(f"Marks of the start, and aids to layout, are no states: {some(sorted(markers))}.")
    drawing.nodes = {node: keys for node, keys in drawing.nodes.items() if node not in markers}
    drawing.edges = [edge for edge in drawing.edges if edge.source not in markers]
    for node, keys in drawing.nodes.items():
        if word(keys, "start") == "true" or re.search(r"\{(.*[ ,])?init([ ,].*)?\}", _label(node, keys)):  # Storm's
            starts.append(node)
    if drawing.keys.get("start", "") != "":
        starts.append(name_of(drawing.keys["start"]))
    if captions and not starts and not start_given:
        mend = 'If it is a mark, give it label="". If it is a state, name the start: --start, or "start" in mdp.'
        raise InputError(f"node {captions[0]!r} has no border and one arrow out, so it may only mark the start. {mend}")
    return list(dict.fromkeys(starts))


def _between(whole: str, part: str) -> str | None:
    """What a name such as left__s adds to s, on either side."""
    if whole.endswith(f"__{part}"):
        return whole.removesuffix(f"__{part}")
    return whole.removeprefix(f"{part}__") if whole.startswith(f"{part}__") else None


def fold_powerplay(drawing: Drawing) -> set[str]:
    """POWERplay draws s -> a__s -> t__a__s for a move from s to t. Lead it back to t, and return the nodes a__s."""
    out = by_source(drawing.edges)
    actions: dict[str, str] = {}
    copies: dict[str, str] = {}
    for edge in drawing.edges:
        if action := _between(edge.target, edge.source):
            onward = {last.target: _between(last.target, edge.target) for last in out[edge.target]}
            weighted = any(word(last.keys, "weight") for last in out[edge.target])
            if weighted and all(state and not out[copy] for copy, state in onward.items()):
                actions[edge.target] = action.removeprefix("[").removesuffix("]")
                copies |= {copy: str(state) for copy, state in onward.items()}
    drawing.nodes = {node: keys for node, keys in drawing.nodes.items() if node not in copies}
    drawing.nodes |= {state: {} for state in copies.values() if state not in drawing.nodes}
    drawing.edges = [
        replace(edge, keys={**edge.keys, "action": actions[edge.target]})
        if edge.target in actions
        else replace(edge, target=copies.get(edge.target, edge.target))
        for edge in drawing.edges
    ]
    return set(actions)


def require_arrow(edge: Edge) -> None:
    if word(edge.keys, "dir") == "none":
        raise InputError("with dir=none it may lead either way. Write dir=forward or dir=both.")
