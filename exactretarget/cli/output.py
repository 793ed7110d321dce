"""Where a command's file goes: to -o, or to standard output."""

import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formats import authorship, files


class _Redirected(io.FileIO):
    """Standard output, where a failed write is an error for the user, as it is under -o."""

    failed = False

    def write(self, data: Any, /) -> int:
        if self.failed:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self.failed = True  # or Python's own last flush would fail too, and change the exit status
            if isinstance(error, BrokenPipeError):
                raise
            raise InputError(f"standard output: cannot write it: {error.strerror}. Choose another place.") from None


def prepare_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout is sys.__stdout__ and not sys.stdout.isatty():
        raw = _Redirected(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), sys.stdout.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal without θ must not cost a result


def print_file(text: str) -> None:
    """As UTF-8 whatever the locale, since it is a file that is being written there."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


def deliver(
    text: str, output: Path | None, inputs: Sequence[Path] = (), force: bool = False, language: str = "toml"
) -> None:
    """Sealed on standard output too, so that a file made with `>` is known for ours."""
    text = authorship.sealed(text.encode(), language).decode()
    if output is None:
        print_file(text)
    else:
        files.write(output, text.encode(), inputs, force)


class Picture:
    """Where --plot goes. A wrong name, or a missing matplotlib, is refused before any search is spent."""

    def __init__(self, path: Path | None, inputs: Sequence[Path], force: bool, to_be_made: Path | None = None) -> None:
        self.path, self.force = path, force
        if path is None:
            return
        from ..exports.plots import canvas

        self.format = path.suffix.removeprefix(".").lower()
        if self.format not in canvas.FORMATS:
            raise InputError(f"--plot: {path} does not say its format. End the name in .svg, .png or .pdf.")
        if not (path.parent.is_dir() or path.parent == to_be_made):
            raise InputError(f"--plot: there is no folder {path.parent}. Make it, or choose another place.")
        canvas.blank()
        files.require_writable(path, inputs)
        if not force:
            files.require_replaceable(path)

    def save(self, draw: Callable[[], object]) -> None:
        if self.path:
            from ..exports.plots import canvas

            files.write(self.path, authorship.sealed(canvas.saved(draw(), self.format), self.format), force=self.force)
