"""The terminal. Everything is printed as Text, never as markup, so users' names stay as they are."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..api.results import Orbit, Result, Witnesses
from ..exports.report.explain import Report, between
from ..exports.report.words import plural
from ..notation import encoding
from ..notation.encoding import Json
from ..notation.names import visible
from ..notation.numbers import exact, short

if TYPE_CHECKING:  # Rich takes longer to import than a small problem does to solve, and JSON needs none of it
    from rich.console import Console
    from rich.text import Text

    from ..search.ledger import Progress

COLOURS = {"proved": "green", "refuted": "red", "undecided": "yellow", "A": "red", "B": "green", "tie": "dim"}


def text(words: str, style: str = "") -> "Text":
    from rich.text import Text

    return Text(visible(words), style)


def console() -> "Console":
    """Lines are wrapped for a terminal only, so that a name or number can be found in a log."""
    from rich.console import Console

    class Terminal(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Rich would exit with 1, which means "refuted"

    return Terminal(highlight=False, soft_wrap=not sys.stdout.isatty(), width=None if sys.stdout.isatty() else 10_000)


def say(words: str, style: str = "") -> None:
    console().print(text(words, style))


def json_line(fields: Json) -> None:
    print(json.dumps(fields), flush=True)


def remark(message: str) -> None:
    print(visible(message), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    remark(f"error: {message}")


def _witnesses(found: Witnesses) -> Json:
    def point(theta: Sequence[Any]) -> list[Any]:
        return [{"weight": exact(x[0]), "point": point(x[1])} if isinstance(x, tuple) else exact(x) for x in theta]

    failure = {
        "item": found.item,
        "which": found.which,
        "theta": list(map(point, found.theta)),
        "parameters": {name: exact(x) for name, x in found.parameters.items()},
    }
    return {"hold": found.hold, **(failure if found.item else {}), "reason": found.reason}


def result_fields(result: Result) -> Json:
    parameters = {
        "parameters": {name: x if isinstance(x, str) else exact(x) for name, x in result.parameters.items()},
        "bounded_at": [{name: exact(x) for name, x in values.items()} for values in result.bounded_at],
    }
    return {
        "verdict": result.verdict,
        "claim": result.claim,
        "n": result.n if isinstance(result.n, str) else exact(result.n),
        "degree": encoding.bounds(result.degree),
        "tendency": encoding.bounds(result.tendency),
        "assumptions": result.assumptions,
        "distributions": result.distributions,
        **(parameters if result.parameters else {}),
        **({"sizes": result.sizes} if result.sizes else {}),
        **({"generic": True, "hyperplanes": result.hyperplanes} if result.generic else {}),
        **({} if result.witnesses is None else {"witnesses": _witnesses(result.witnesses)}),
    }


def orbit_fields(orbit: Orbit) -> Json:
    return {key: exact(getattr(orbit, key)) for key in ("size", "B", "A", "tie", "ratio")} | {
        "assumptions": orbit.assumptions
    }


def pairs(rows: Sequence[tuple[str, str]], style: str = "") -> None:
    from rich.table import Column, Table

    out, width = console(), max(len(label) for label, _ in rows)
    grid = Table.grid(Column(width=width + 4), Column(overflow="fold"))
    for label, words in rows:
        if out.is_terminal:
            grid.add_row(text(f"  {label}", "dim"), text(words, style))
        else:
            out.print(text(f"  {label.ljust(width)}  {words}"))
    out.print(grid)


def show_report(report: Report) -> None:
    from rich.padding import Padding

    out = console()
    for line in filter(None, [report.headline, report.on_claim]):
        out.print(text(line, f"bold {COLOURS[report.verdict]}"))
    for rows in report.tables:
        out.print()
        pairs(rows, "bold" * (rows is report.bounds))
    for section in report.sections:
        out.print()
        out.print(text(" ").join([text(f"{section.heading}.", "bold"), *map(text, section.sentences)]))
        for item in section.items:
            out.print(Padding.indent(text(item), 2) if out.is_terminal else text(f"  {item}"))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], colours: Mapping[str, str] | None = None) -> None:
    """`colours` is for the cells that are our own words."""
    from rich.table import Table

    found = Table(box=None, pad_edge=False)
    for heading in header:
        found.add_column(text(heading), overflow="fold")
    for row in rows:
        found.add_row(*(text(cell, (colours or {}).get(cell, "")) for cell in row))
    console().print(found, "", sep="\n")


def show_orbit(orbit: Orbit) -> None:
    if not orbit.size:
        say("No point of this orbit lies inside the space.")
        return
    if listed := orbit._table:
        table(listed.headings, (row.texts for row in listed.rows), COLOURS)
    counts = f"B wins at {short(orbit.B)}, A at {short(orbit.A)}, and neither at {short(orbit.tie)}"
    ratio = f"The ratio is {short(orbit.ratio)}{', since A never wins here' * (not orbit.A)}."
    say(f"The orbit has {plural(orbit.size, 'point')} inside the space: {counts}. {ratio}", "bold")


def written(**files: object) -> None:
    """The last lines of a report: where each file went."""
    for k, (label, path) in enumerate((label, path) for label, path in files.items() if path):
        print(end="" if k else "\n")
        say(f"{label}: {path}")


@contextmanager
def status(name: str) -> Iterator[Callable[[str], object]]:
    """A line on a terminal that says what is going on."""
    if not sys.stderr.isatty():
        yield str
        return
    from rich.console import Console

    with Console(stderr=True).status(text(name)) as line:
        yield lambda words: line.update(text(f"{name}: {words}"))


@contextmanager
def progress(name: str) -> Iterator["Progress | None"]:
    with status(name) as show:
        yield (
            None
            if show is str
            else lambda stage, degree, tendency: show(
                f"{stage}; degree {between(degree)}, tendency {between(tendency)}"
            )
        )
