"""`import`: a problem file for an MDP from another tool."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from . import render
from .batch import Batch
from .output import Force, Output, deliver

if TYPE_CHECKING:
    from ..formats.mdp.imported import Imported

importing = typer.Typer(help="Write a problem file for an MDP from another tool.", no_args_is_help=True)


def _import(imported: "Imported", title: str, output: Path | None, force: bool, inputs: Sequence[Path] = ()) -> None:
    from ..formats.mdp.imported import problem_file

    deliver(problem_file(imported, title), output, inputs, force)
    for line in [*imported.changes, *imported.summary]:
        render.remark(line)


@importing.command()
def gymnasium(
    environment: Annotated[str, Argument(metavar="ENV_ID", help="Such as FrozenLake-v1.")],
    settings: Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="An environment argument.")] = None,
    start: Annotated[str | None, Option(metavar="STATE", help="Default: the first start state.")] = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """From a Gymnasium environment that has a transition table."""
    from ..formats.mdp.environments import make

    batch = Batch()
    with batch.input():
        _import(make(environment, settings or [], start), " ".join([environment, *(settings or [])]), output, force)
    raise batch.exit()


@importing.command()
def dot(
    file: Annotated[Path, Argument(metavar="FILE", help="A Graphviz digraph.")],
    start: Annotated[str | None, Option(metavar="STATE", help="Default: the marked start, or the first node.")] = None,
    chance: Annotated[str | None, Option(metavar="KEY", help="The edge attribute that holds probabilities.")] = None,
    ignore: Annotated[list[str] | None, Option(metavar="KEY", help="An edge attribute that holds none.")] = None,
    chance_nodes: Annotated[
        bool | None, Option(help="Whether nodes that are left only by chance are no states.")
    ] = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """From a DOT graph whose nodes are states and whose edges are actions."""
    from ..formats.mdp.dot import from_dot
    from ..formats.mdp.drawing import Hints

    batch = Batch()
    with batch.input():
        _import(
            from_dot(file, Hints(start, chance, tuple(ignore or ()), chance_nodes)), file.stem, output, force, [file]
        )
    raise batch.exit()
