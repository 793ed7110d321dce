"""Directed graphs as MDPs, from networkx or from a DOT file.

An edge is an action, named by its `action` or `label`, or else after its target. Edges of one state that share a
name are one action, and each gives its chance as `p`, or in its label as in "bet: 1/3".
"""

import contextlib
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError, place
from .files import read_text
from .imported import Imported, some

Edge = tuple[str, str, Mapping[str, Any]]
_CHANCE = r"(\d*\.\d+|\d+/\d+|[01])"
_LABEL = re.compile(rf"(.+?)\s*(?:[:,]\s*{_CHANCE}|\({_CHANCE}\))|(\d*\.\d+|\d+/\d+)", re.DOTALL)


def _action(target: str, keys: Mapping[str, Any]) -> tuple[str, object]:
    chance = next((keys[key] for key in ("p", "prob", "probability") if key in keys), None)
    label = str(keys.get("label", "")).strip()
    if chance is None and (match := _LABEL.fullmatch(label)):
        label, chance = match[1] or "", match[2] or match[3] or match[4]
    return str(keys.get("action", label or (target if chance is None else "chance"))), 1 if chance is None else chance


def _from_edges(states: Iterable[str], edges: Iterable[Edge], start: str | None) -> Imported:
    found = Imported(rows={state: {} for state in states})
    if not found.rows:
        raise InputError("the graph has no nodes. Add a node for each state.")
    for source, target, keys in edges:
        action, chance = _action(target, keys)
        with place(f"edge {source!r} -> {target!r}"):
            found.add(source, action, target, chance)
    if ends := [state for state, actions in found.rows.items() if not actions]:
        found.changes.append(f"States with no edge out are paid once, and then the episode ends: {some(ends)}.")
    if start is None:
        start = next(iter(found.rows))
        found.changes.append(f"No start is given, so it is the first state, {start}.")
    return found.finish(start)


def from_networkx(graph: Any, start: str | None) -> Imported:
    if not graph.is_directed():
        raise InputError("the graph is undirected. Use a DiGraph or MultiDiGraph, whose edges are actions.")
    if len(set(map(str, graph))) < len(graph):
        raise InputError("two nodes print as the same name. Rename one of them.")
    edges = ((str(source), str(target), keys) for source, target, keys in graph.edges(data=True))
    return _from_edges(map(str, graph), edges, start or (str(graph.graph["start"]) if "start" in graph.graph else None))


def _unquoted(text: object) -> str:
    quoted = re.fullmatch(r'"(.*)"', str(text), re.DOTALL)
    return quoted[1].replace('\\"', '"') if quoted else str(text)


def _node(text: str) -> str:
    """Without its port."""
    match = re.match(r'"(?:\\.|[^"\\])*"|<.*>|[^:]*', text, re.DOTALL)
    return _unquoted(match[0] if match else text)


class _Dot:
    """pydot's objects in the order of the file, with subgraphs opened and defaults applied."""

    def __init__(self) -> None:
        self.states: dict[str, None] = {}
        self.edges: list[Edge] = []
        self.start: str | None = None

    def _statements(self, graph: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
        groups = (found for kind in ("nodes", "edges", "subgraphs") for found in graph[kind].values())
        return iter(sorted((item for group in groups for item in group), key=lambda item: item["sequence"]))

    def _end(self, point: Any, defaults: Mapping[str, str]) -> list[str]:
        return [_node(point)] if isinstance(point, str) else self.read(point, defaults)

    def read(self, graph: Mapping[str, Any], defaults: Mapping[str, str]) -> list[str]:
        mentioned: list[str] = []
        self.start = _unquoted(graph["attributes"]["start"]) if "start" in graph["attributes"] else self.start
        for item in self._statements(graph):
            keys = {_unquoted(key): _unquoted(value) for key, value in item["attributes"].items()}
            if item["type"] == "edge":
                sources, targets = (self._end(point, defaults) for point in item["points"])
                self.edges += [(s, t, {**defaults, **keys}) for s in sources for t in targets]
                mentioned += sources + targets
            elif item["type"] != "node":
                mentioned += self.read(item, defaults)
            elif item["name"] == "edge":
                defaults = {**defaults, **keys}
            elif item["name"] == "graph":
                self.start = keys.get("start", self.start)
            elif item["name"] != "node":
                mentioned.append(_node(item["name"]))
                self.start = mentioned[-1] if keys.get("start", "").casefold() == "true" else self.start
        self.states = dict.fromkeys([*mentioned, *self.states])
        return list(dict.fromkeys(mentioned))


def from_dot(path: Path) -> Imported:
    import pydot

    with place(path):
        with contextlib.redirect_stdout(io.StringIO()) as printed:  # pydot prints its errors
            graphs = pydot.graph_from_dot_data(read_text(path))
        if not graphs or len(graphs) > 1 or graphs[0].get_type() != "digraph":
            cause = printed.getvalue().strip().rpartition("\n")[2] or "it is not one directed graph"
            raise InputError(f"cannot read it as DOT: {cause}. Write one graph, like: digraph {{ a -> b; b -> b }}")
        dot = _Dot()
        dot.read(graphs[0].obj_dict, {})
        return _from_edges(dot.states, dot.edges, dot.start)
