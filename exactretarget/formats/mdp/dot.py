"""A DOT file's nodes and edges, as Graphviz's own parser reads them."""

import bisect
import contextlib
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...errors import InputError, place
from ..files import read_text
from .drawing import Drawing, Edge, Hints
from .graphs import from_drawing
from .imported import Imported, name_of, names_of

_COMMENTS = re.compile(r"(?:[\s;]|//[^\n]*|#[^\n]*|/\*.*?\*/)*+", re.DOTALL)


def _parse(text: str) -> tuple[Any, str]:
    """The first graph, or None, and the complaints, which Graphviz writes straight to the process's standard error."""
    import pygraphviz

    # As the `dot` program does. Without this default, an empty label looks the same as none.
    pygraphviz.graphviz.agattr(None, pygraphviz.graphviz.AGNODE, b"label", rb"\N")
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as complaints:
        source.write(text.encode())
        source.seek(0)
        sys.stderr.flush()
        kept = os.dup(2)
        os.dup2(complaints.fileno(), 2)
        try:
            graph = pygraphviz.AGraph()
            graph.read(source)
        except pygraphviz.DotError:
            graph = None
        finally:
            os.dup2(kept, 2)
            os.close(kept)
        complaints.seek(0)
        return graph, complaints.read().decode(errors="replace").strip()


def _refusal(cause: str) -> InputError:
    return InputError(f"cannot read it as DOT: {cause}. Write one graph, like: digraph {{ a -> b; b -> b }}")


def _only_graph(text: str) -> Any:
    def line(position: int) -> int:
        return text.count("\n", 0, position) + 1

    def parses(position: int) -> bool:
        graph, complaints = _parse(text[:position])
        return graph is not None and not complaints

    if "\0" in text:
        raise _refusal(f"line {line(text.index(chr(0)))} holds a null character")
    graph, complaints = _parse(text)
    if complaints:  # even a warning, such as that 1a is read as two nodes
        raise _refusal(re.sub(r"^(Error|Warning): ", "", complaints.splitlines()[0]))
    if graph is None or not graph.is_directed():
        raise _refusal("it is not one directed graph")
    # Graphviz stops at the graph's end without a word. That end is the first brace up to which the text parses.
    braces = [match.end() for match in re.finditer("}", text)]
    end = braces.pop()
    if braces and parses(braces[-1]):
        end = braces[bisect.bisect_left(braces, True, key=parses)]
    if (comments := _COMMENTS.match(text, end)) and comments.end() < len(text):
        raise _refusal(f"it is not one directed graph, since line {line(comments.end())} goes on after its end")
    return graph


def _walk(first: Callable[..., Any], following: Callable[..., Any], graph: Any, *node: Any) -> Iterator[Any]:
    with contextlib.suppress(StopIteration):
        item = first(graph, *node)
        while item is not None:
            yield item
            item = following(graph, item)


def _drawing(graph: Any) -> Drawing:
    """Through Graphviz's own calls: pygraphviz's objects fail on the name "", and decode by the file's `charset`."""
    from pygraphviz import graphviz

    def keys(item: Any, kind: int) -> dict[str, str]:
        def following(root: Any, symbol: Any = None) -> Any:
            return graphviz.agnxtattr(root, kind, symbol)

        symbols = _walk(following, following, graph.handle)
        return {graphviz.agattrname(each).decode(): graphviz.agxget(item, each).decode() for each in symbols}

    def name(item: Any) -> str:
        return name_of((graphviz.agnameof(item) or b"").decode())

    nodes = list(_walk(graphviz.agfstnode, graphviz.agnxtnode, graph.handle))
    names = list(map(name, nodes))
    if names.count("") > graph.has_node(""):
        raise InputError("a node's name begins with %, and Graphviz keeps no such name. Rename it.")
    edges = (edge for node in nodes for edge in _walk(graphviz.agfstout, graphviz.agnxtout, graph.handle, node))
    return Drawing(
        {each: keys(node, graphviz.AGNODE) for each, node in zip(names_of(names, "nodes"), nodes, strict=True)},
        [Edge(name(graphviz.agtail(e)), name(graphviz.aghead(e)), keys(e, graphviz.AGEDGE), name(e)) for e in edges],
        keys(graph.handle, graphviz.AGRAPH),
    )


def from_dot(path: Path, hints: Hints) -> Imported:
    with place(path):
        return from_drawing(_drawing(_only_graph(read_text(path))), hints)
