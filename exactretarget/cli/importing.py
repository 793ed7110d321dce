"""`import`: a problem file for an MDP from another tool."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from click import argument, group, option

from . import flags, render
from .batch import Batch
from .output import deliver

if TYPE_CHECKING:
    from ..formats.mdp.imported import Imported


@group("import")
def importing() -> None:
    """Write a problem file for an MDP from another tool."""


def _import(imported: "Imported", title: str, output: Path | None, force: bool, inputs: Sequence[Path] = ()) -> None:
    from ..formats.mdp.imported import problem_file

    deliver(problem_file(imported, title), output, inputs, force)
    for line in [*imported.changes, *imported.summary]:
        render.remark(line)


@importing.command()
@argument("environment", metavar="ENV_ID")
@option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="An environment argument.")
@option("--start", metavar="STATE", help="Default: the first start state.")
@flags.output
@flags.force
def gymnasium(environment: str, settings: Sequence[str], start: str | None, output: Path | None, force: bool) -> None:
    """From a Gymnasium environment that has a transition table, such as FrozenLake-v1."""
    from ..formats.mdp.environments import make

    batch = Batch()
    with batch.input():
        _import(make(environment, list(settings), start), " ".join([environment, *settings]), output, force)
    raise batch.exit()


@importing.command()
@argument("file", type=Path)
@option("--start", metavar="STATE", help="Default: the marked start, or the first node.")
@option("--chance", metavar="KEY", help="The edge attribute that holds probabilities.")
@option("--ignore", multiple=True, metavar="KEY", help="An edge attribute that holds none.")
@option("--chance-nodes/--no-chance-nodes", default=None, help="Whether nodes left only by chance are no states.")
@flags.output
@flags.force
def dot(
    file: Path,
    start: str | None,
    chance: str | None,
    ignore: tuple[str, ...],
    chance_nodes: bool | None,
    output: Path | None,
    force: bool,
) -> None:
    """From a DOT graph whose nodes are states and whose edges are actions."""
    from ..formats.mdp.dot import from_dot
    from ..formats.mdp.drawing import Hints

    batch = Batch()
    with batch.input():
        _import(from_dot(file, Hints(start, chance, ignore, chance_nodes)), file.stem, output, force, [file])
    raise batch.exit()
