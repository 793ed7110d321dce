"""`sweep`."""

import os
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from click import argument, command, option

from ..api import operations
from ..api.sweep import Row, Sweep, require_one_way
from ..errors import BeyondReach, InputError
from ..formats import authorship, files
from ..formats.overrides import read_variations
from ..notation.encoding import Json
from ..notation.numbers import exact
from . import flags, render
from .batch import BAD_INPUT, CRASH, UNDECIDED, Batch
from .loading import Loader
from .output import Picture

_JOBS = 4  # at most, unless more are asked for: each may take a gigabyte


class _Tables:
    """The table's files. CSV has no comments, so its checksum is kept beside it."""

    def __init__(self, folder: Path, inputs: Sequence[Path], force: bool, stem: str = "table") -> None:
        self.csv, self.latex, self._seal = (
            folder / name for name in (f"{stem}.csv", f"{stem}.tex", f".{stem}.checksum")
        )
        self._force = force
        if folder.exists() and not folder.is_dir():
            raise InputError(f"-o: {folder} is a file, and a sweep needs a folder. Choose another name.")
        for path in (self.csv, self.latex):
            files.require_writable(path, inputs)
            if not (force or (path == self.csv and self._untouched)):
                files.require_replaceable(path)

    @property
    def _untouched(self) -> bool:
        return files.contents(self._seal) == authorship.seal_for(files.contents(self.csv))

    def write(self, table: Sweep) -> None:
        files.make_folder(self.csv.parent)
        files.write(self.csv, data := table.to_csv().encode(), force=self._force or self._untouched)
        files.write(self._seal, authorship.seal_for(data), force=True)
        files.write(self.latex, authorship.sealed(table.to_latex().encode(), "latex"), force=self._force)


def _fields(row: Row) -> Json:
    where: Json = {"values": row.values}
    if row.interval:
        ends = {"low": exact(row.interval.low), "high": exact(row.interval.high)}
        where = {"interval": row.interval._asdict() | ends, "range": row._text, "sliver": row.sliver}
    if row.result is None:
        return where | {"error": row.error}
    return where | render.result_fields(row.result) | {"certificate": str(row.path), "notes": row.result.notes}


def _status(row: Row) -> int:
    if row._cause is None or isinstance(row._cause, BeyondReach):
        return UNDECIDED
    if isinstance(row._cause, InputError | OSError):
        return BAD_INPUT
    traceback.print_exception(row._cause)
    return CRASH


@command()
@argument("problem", type=Path)
@option("--vary", multiple=True, metavar="KEY=V1,V2,...", help="A row for each value, or each combination of them.")
@option("--over", metavar="PARAMETER", help="Cut this free parameter's range where the result changes.")
@flags.n
@flags.claim
@flags.rule
@flags.overrides
@option("--output", "-o", type=Path, metavar="FOLDER", help="For certificates and tables. Default: <stem>.sweep, here.")
@flags.force
@flags.plot
@flags.timeout
@flags.jobs
@flags.scheduler
@flags.as_json
def sweep(
    problem: Path,
    vary: Sequence[str],
    over: str | None,
    n: str | None,
    claim: str,
    rule: str | None,
    overrides: Sequence[str],
    output: Path | None,
    force: bool,
    plot: Path | None,
    timeout: float,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Certify a problem for several values of some keys, or over a parameter's range, and tabulate the results."""
    from ..api.interruption import Interruption
    from ..api.sweeping import Sweeper
    from .executors import pool

    batch, folder = Batch(as_json), output or Path(f"{problem.stem}.sweep")
    with batch.input(problem):
        require_one_way(vary, over, "--")
        question, values, load = (
            operations.question(n, claim, timeout, "--"),
            read_variations(vary),
            Loader(rule, overrides),
        )
        for key in values.keys() & {*load.overrides, *["rule"] * bool(rule)}:
            raise InputError(f"--vary {key}: --set or --rule gives it one value too. Keep one of them.")
        inputs = [problem, *([load.function.path] if load.function else [])]
        tables, picture = _Tables(folder, inputs, force), Picture(plot, inputs, force, folder)

        def read(changes: Mapping[str, Any]) -> Any:
            return load.changed(changes)(problem)

        if jobs is None and scheduler is None and not over:
            jobs = min(os.cpu_count() or 1, _JOBS)
        with (
            pool(jobs, scheduler) as workers,
            Interruption(workers.interrupt if workers else None) as interruption,
            render.status(str(problem)) as status,
            redirect_stdout(sys.stderr),
        ):
            sweeper = Sweeper(read, question, timeout, interruption, folder=folder, inputs=inputs, force=force)
            sweeper.progress, sweeper.executor = status, lambda p: workers and workers.executor(p._source.function)
            sweeper.over(over) if over else sweeper.vary(values)
        changes = [*filter(None, [rule and f"rule={rule}"]), *overrides]
        given = [f"In every row: {'; '.join(changes)}."] * bool(changes)
        table = Sweep(sweeper.rows, over or "", question, [*given, *sweeper.remarks])
        batch.statuses |= {_status(row) for row in table if row.error} | (
            {UNDECIDED} if interruption.happened else set()
        )
        for error in table._table.errors:
            render.complain(error)
        if as_json:
            render.json_line(
                {
                    "rows": list(map(_fields, table)),
                    "folder": str(folder),
                    "notes": sweeper.remarks,
                    "input": str(problem),
                }
            )
        else:
            render.table(table._table.headings, table._table.cells)
            for note in table._table.notes:
                render.say(note)
        if any(row.result is not None for row in table):
            if interruption.happened and tables.csv.exists():  # an accident must not cost an earlier table
                tables, picture = _Tables(folder, inputs, force, "table.interrupted"), Picture(None, (), force)
            tables.write(table)
            picture.save(table.plot)
            if not as_json:
                render.written(Certificates=folder, CSV=tables.csv, LaTeX=tables.latex, Plot=picture.path)
    raise batch.exit()
