"""`import`: a problem file for an MDP from another tool."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from . import render
from .batch import Batch
from .output import Output, deliver

if TYPE_CHECKING:
    from ..formats.imported import Imported

importing = typer.Typer(help="Write a problem file for an MDP from another tool.", no_args_is_help=True)


def _import(imported: "Imported", title: str, output: Path | None, inputs: Sequence[Path] = ()) -> None:
    from ..formats.imported import problem_file

    deliver(problem_file(imported, title), output, inputs)
    for change in imported.changes:
        render.remark(change)


@importing.command()
def gymnasium(
    environment: Annotated[str, Argument(metavar="ENV_ID", help="Such as FrozenLake-v1.")],
    settings: Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="An environment argument.")] = None,
    start: Annotated[str | None, Option(metavar="STATE", help="Default: the first start state.")] = None,
    output: Output = None,
) -> None:
    """From a Gymnasium environment that has a transition table."""
    from ..formats.environments import make

    batch = Batch()
    with batch.input():
        _import(make(environment, settings or [], start), " ".join([environment, *(settings or [])]), output)
    raise batch.exit()


@importing.command()
def dot(file: Annotated[Path, Argument(metavar="FILE", help="A Graphviz digraph.")], output: Output = None) -> None:
    """From a DOT graph whose nodes are states and whose edges are actions."""
    from ..formats.graphs import from_dot

    batch = Batch()
    with batch.input():
        _import(from_dot(file), file.stem, output, [file])
    raise batch.exit()
