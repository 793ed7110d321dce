"""Directed graphs as MDPs, from networkx or from a DOT file.

An edge is an action, named by its `action` or `label`, or else after its target. Edges of one state that share a
name are one action, and each gives its chance. An action may also branch at a chance node, which is no state.
"""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...errors import InputError, place
from . import drawing as drawn
from .chances import as_written, read_row
from .drawing import Drawing, Edge, Hints, Keys, word
from .imported import Imported, Outcomes, names_of, some
from .labels import CHANCES, LABELS, EdgeReader, Said, how

Moves = Mapping[str, list[tuple[Edge, Said]]]  # by their source
_NUMBERED_CHOICE = re.compile(r"(\d+)(?::(|[^\W\d]\w*|\[.*\]))?")  # PRISM's label on the edge to a chance node


def _hints(keys: Keys, given: Hints) -> Hints:
    """A graph's own attributes may say what the flags do."""
    ignore = keys.get("ignore", ())
    chance_nodes = {"true": True, "false": False}.get(word(keys, "chance_nodes"))
    return Hints(
        given.start,
        given.chance or keys.get("chance") or None,
        (*given.ignore, *(ignore.replace(",", " ").split() if isinstance(ignore, str) else ignore)),
        chance_nodes if given.chance_nodes is None else given.chance_nodes,
    )


def _read_edges(drawing: Drawing, reader: EdgeReader, forks: set[str]) -> Moves:
    moves = defaultdict(list)
    for edge in drawing.edges:
        with place(edge):
            if edge.target not in forks:
                drawn.require_arrow(edge)
            elif choice := _NUMBERED_CHOICE.fullmatch(drawn.shown(edge.keys.get("label", ""))):
                name = edge.keys.get("action") or choice[2] or choice[1]
                edge = replace(edge, keys={**edge.keys, "label": "", "action": name})
            moves[edge.source].append((edge, reader.read(edge, edge.source in forks)))
    return moves


def _unmarked_forks(drawing: Drawing, moves: Moves, starts: list[str], wanted: bool | None) -> set[str]:
    """Nodes that are not drawn as points, but are entered by choice and left only by chance."""

    def is_bare(said: Said) -> bool:
        return said.name == "1" if said.chance is None else not said.name

    every = [move for out in moves.values() for move in out]
    found = {edge.target for edge, _ in every} - {*starts}
    found &= {node for node, out in moves.items() if out and all(is_bare(said) for _, said in out)}
    found -= {edge.target for edge, said in every if said.chance is not None or edge.source in found}
    if wanted is not None:
        return found if wanted else set()
    shapes = [
        {word(keys, "shape") for node, keys in drawing.nodes.items() if (node in found) is side}
        for side in (True, False)
    ]
    alternate = all((edge.source in found) != (edge.target in found) for edge, _ in every)
    by_chance = any(said.chance is not None for node in found for _, said in moves[node])
    if by_chance and (alternate or shapes[0].isdisjoint(shapes[1])):
        mend = "Pass --chance-nodes or --no-chance-nodes (or the graph attribute chance_nodes=true or false)."
        raise InputError(f"the nodes {some(sorted(found), 5)} may be states, or only where an action branches. {mend}")
    return set()


def _outcomes(moves: list[tuple[Edge, Said]]) -> Outcomes:
    """Identical edges count once, unless it takes their sum to make 1."""
    every = [(edge.target, 1 if said.chance is None else said.chance) for edge, said in moves]
    distinct = list({(target, as_written(chance)): (target, chance) for target, chance in every}.values())
    if len(distinct) < len(every):
        with contextlib.suppress(InputError):
            read_row([chance for _, chance in distinct])
            return distinct
    return every


def _branches(fork: str, moves: Moves, forks: set[str]) -> Outcomes:
    out = moves[fork]
    with place(f"node {fork!r}"):
        if not out:
            raise InputError("it is invisible, and an arrow ends at it. Draw it as a state, or remove the arrow.")
        if any(edge.target in forks for edge, _ in out):
            raise InputError("it is a chance node that leads to another. Join the two, or draw one as a state.")
        if len({edge.target for edge, _ in out}) > 1 and any(said.chance is None for _, said in out):
            raise InputError("it is drawn as a chance node, but an edge out has no probability. Label each with one.")
    return _outcomes(out)


def _actions(state: str, moves: Moves, forks: set[str]) -> Iterator[tuple[str, Outcomes]]:
    groups: dict[tuple[str, str | None], list[tuple[Edge, Said]]] = defaultdict(list)
    for edge, said in moves[state]:
        if edge.target not in forks:
            groups[said.name or (edge.target if said.chance is None else "chance"), None].append((edge, said))
        elif said.chance is None or as_written(said.chance) == 1:
            groups[said.name or edge.target, edge.target].append((edge, said))
        else:
            raise InputError(f"{edge}: it has a probability, but leads to a chance node. Move that past the node.")
    # Two chance nodes are two actions, even under one name.
    taken, uses = {name for name, _ in groups}, Counter[str]()
    for (name, fork), group in groups.items():
        uses[name] += 1
        while uses[name] > 1 and f"{name}#{uses[name]}" in taken:
            uses[name] += 1
        unique = name if uses[name] == 1 else f"{name}#{uses[name]}"
        yield unique, _outcomes(group) if fork is None else _branches(fork, moves, forks)


def _start(starts: list[str], found: Imported) -> str:
    if len(starts) > 1:
        raise InputError(f'several starts are marked: {some(starts)}. Choose one: --start, or "start" in mdp.')
    if not starts:
        found.changes.append(f"No start is given, so it is the first state, {next(iter(found.rows))}.")
    return next(iter(starts or found.rows))


def from_drawing(drawing: Drawing, hints: Hints) -> Imported:
    hints = _hints(drawing.keys, hints)
    drawn.follow_arrows(drawing)
    forks = drawn.junctions(drawing)
    marked = drawn.take_starts(drawing, forks, hints.start is not None)
    starts = marked if hints.start is None else [hints.start]
    forks = (forks & drawing.nodes.keys()) | drawn.fold_powerplay(drawing)
    reader = EdgeReader(drawing.edges, hints)
    moves = _read_edges(drawing, reader, forks)
    # A graph that draws its chance nodes as such has said which they are.
    wanted = bool(hints.chance_nodes) if forks else hints.chance_nodes
    if more := _unmarked_forks(drawing, moves, starts or list(drawing.nodes)[:1], wanted):
        forks, reader = forks | more, EdgeReader(drawing.edges, hints)
        moves = _read_edges(drawing, reader, forks)
    found = Imported(
        rows={node: {} for node in drawing.nodes if node not in forks}, changes=drawing.notes + reader.notes
    )
    if not found.rows:
        raise InputError("the graph has no nodes. Add a node for each state.")
    bare = any(said.chance is not None and not said.name for state in found.rows for _, said in moves[state])
    for state in found.rows:
        with place(f"state {state!r}"):
            reader.require_names((said for _, said in moves[state]), bare)
        for action, outcomes in _actions(state, moves, forks):
            try:
                found.add(state, action, outcomes)
            except InputError as error:
                if reader.guessed or any(isinstance(chance, str) for _, chance in outcomes):
                    key = "weight" if reader.guessed else "label"
                    raise InputError(f"{error} If a {key} gives no probability, pass {how('ignore', key)}.") from None
                raise
    if forks:
        found.changes.append(f"Chance nodes are no states: {some(node for node in drawing.nodes if node in forks)}.")
    if ends := [state for state, actions in found.rows.items() if not actions]:
        found.changes.append(f"States with no edge out are paid once, and then the episode ends: {some(ends)}.")
    return found.finish(_start(starts, found))


def _unquoted(keys: Keys) -> dict[str, Any]:
    """networkx's reader of DOT through pydot leaves the quotes on."""

    def bare(value: object) -> object:
        if isinstance(value, str) and re.fullmatch(r'".*"|<.*>', value, re.DOTALL):
            return value[1:-1].replace('\\"', '"')
        return value

    return {str(bare(key)): bare(value) for key, value in keys.items() if value is not None}


def _defaults(graph: Any, kind: str) -> dict[str, Any]:
    """networkx keeps a DOT file's defaults apart, and forgets to which nodes and edges they applied."""
    written = graph.graph.get(kind)
    keys = _unquoted(written) if isinstance(written, Mapping) else {}
    telling = (*LABELS, *CHANCES, "action", "weight", "dir") if kind == "edge" else ()
    for key in keys:
        value = word(keys, key)
        if (key in telling and value) or (key, value) == ("shape", "point") or (key == "style" and "invis" in value):
            mend = f"Read the file with `exactretarget import dot`, or set it on each {kind}."
            raise InputError(f"the graph has the default {kind} [{key}={value}], but not where it applies. {mend}")
    return keys


def from_networkx(graph: Any, start: str | None) -> Imported:
    if not graph.is_directed():
        raise InputError("the graph is undirected. Use a DiGraph or MultiDiGraph, whose edges are actions.")
    names = dict(zip(graph, names_of(graph, "nodes"), strict=True))
    for name in names.values():
        if (port := re.fullmatch(r'(.+?)"?:([ns][ew]?|[ewc])', name)) and port[1] in graph:
            raise InputError(f"the node {name!r} looks like a port of {port[1]!r}. Rename it, or use `import dot`.")
    for_nodes, _, for_graph = (_defaults(graph, kind) for kind in ("node", "edge", "graph"))
    edges = graph.edges(data=True, keys=True) if graph.is_multigraph() else graph.edges(data=True)
    drawing = Drawing(
        {names[node]: for_nodes | _unquoted(keys) for node, keys in graph.nodes(data=True)},
        [Edge(names[source], names[target], _unquoted(keys), *key) for source, target, *key, keys in edges],
        for_graph | _unquoted(graph.graph),
    )
    return from_drawing(drawing, Hints(start))
