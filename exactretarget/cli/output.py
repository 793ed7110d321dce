"""Where a command's file goes: to -o, or to standard output."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from ..formats import files

Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Default: standard output.")]


def deliver(text: str, output: Path | None, inputs: Sequence[Path] = ()) -> None:
    """As UTF-8 even on standard output, since it is a file that is being written there."""
    if output is None:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.flush()
    else:
        files.write(output, text.encode(), inputs)
