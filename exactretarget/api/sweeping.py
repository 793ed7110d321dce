"""Many searches for one table: a row for each combination of values, or for each interval of a parameter."""

import hashlib
import itertools
import math
import re
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError, place, unknown
from ..formats import files
from ..formats.overrides import label
from ..kernel.numbers import Number
from ..kernel.rules import Function
from ..notation.numbers import exact
from ..notation.ranges import Interval, Spelling
from ..search import certify as search
from ..search import intervals
from ..search.attempt import Attempt
from ..search.ledger import Question
from . import operations
from .destination import Destination
from .interruption import Interruption
from .problem import Problem
from .sweep import Row

MAX_ROWS = 1_000
_AT_A_VALUE = 0.1  # of the time limit, for a search that only helps to place a cut
_ROUNDS = 6  # of cutting again, where an interval's own search found a worse value in it
_NAME = 80
Reader = Callable[[Mapping[str, Any]], Problem]


@dataclass
class _Job:
    row: Row
    problem: Problem
    destination: Destination | None
    task: Callable[[], Attempt]
    future: Future[Attempt] | None


def _file_name(text: str, problem: Problem) -> str:
    """One problem, one name: so a second sweep joins the first's evidence, and replaces no other problem's."""
    mark = hashlib.sha256(repr((text, problem._source.document)).encode()).hexdigest()[:8]
    words = (
        re.sub(r"^-", "minus ", text)
        .replace("<=", " le ")
        .replace(">=", " ge ")
        .replace("<", " lt ")
        .replace(">", " gt ")
    )
    plain = re.sub(r"[^A-Za-z0-9.=+-]+", "_", words)[:_NAME].strip("_.-")
    return f"{plain}-{mark}.cert.json"


@dataclass
class Sweeper:
    """`read` gives the problem with some keys replaced. With no `folder`, nothing is written."""

    read: Reader
    question: Question
    timeout: float
    interruption: Interruption
    executor: Callable[[Problem], Executor | None] = lambda problem: None
    folder: Path | None = None
    inputs: Sequence[Path] = ()
    force: bool = False
    progress: Callable[[str], object] = str
    rows: list[Row] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    _trials: int = 0
    _unsettled: int = 0
    _known: dict[Interval, Row] = field(default_factory=dict)

    def _start(self, row: Row, changes: Mapping[str, Any], trial: bool) -> _Job | None:
        try:
            with suppress(KeyboardInterrupt), self.interruption.at_once():
                problem, destination = self.read(changes), None
                if self.folder and not trial:
                    destination = Destination(
                        self.folder / _file_name(row._text, problem), problem, self.inputs, self.force
                    )
                share = _AT_A_VALUE if trial and not problem._source.function else 1  # tracing takes what it takes
                task = partial(search.certify, problem._source, self.question, self.timeout * share)
                executor = self.executor(problem)
                return _Job(row, problem, destination, task, executor.submit(task) if executor else None)
        except InputError as error:
            row._fail(error)
        return None

    def _attempt(self, job: _Job) -> Attempt | None:
        with place(job.problem._path), suppress(KeyboardInterrupt):
            if job.future:
                return self.interruption.result(job.future)
            with self.interruption.at_once():
                return job.task()
        return None

    def _finish(self, job: _Job) -> None:
        try:
            if (attempt := self._attempt(job)) is None:
                return
            if attempt.interrupted:
                self.interruption.note()
            job.row._out_of_time = attempt.out_of_time
            if job.destination and self.folder:
                files.make_folder(self.folder)
                job.row._succeed(*job.destination.keep(attempt))
            else:
                with place(job.problem._path):
                    job.row._succeed(operations.conclude(job.problem, attempt))
        except Exception as error:  # one row's fault must not cost the others
            job.row._fail(error)

    def _fill(self, rows: Sequence[tuple[Row, Mapping[str, Any]]], trial: bool = False) -> None:
        """Each row is finished as soon as its search is, so that a slow one holds back no other's certificate."""
        jobs = [job for row, changes in rows if (job := self._start(row, changes, trial))]
        while jobs:
            done = len(rows) - len(jobs)
            self.progress(
                f"trying {jobs[0].row._text}" if trial else f"{done} of {len(rows)} rows; {jobs[0].row._text}"
            )
            ready = self.interruption.first([job.future for job in jobs if job.future])
            self._finish(jobs.pop(ready))

    def vary(self, values: Mapping[str, Sequence[Any]]) -> None:
        if (number := math.prod(map(len, values.values()))) > MAX_ROWS:
            raise InputError(f"{number:,} combinations are past the limit of {MAX_ROWS:,} rows. Vary fewer values.")
        settings = [dict(zip(values, chosen, strict=True)) for chosen in itertools.product(*values.values())]
        self.rows += [Row({key: label(value) for key, value in setting.items()}) for setting in settings]
        self._fill(list(zip(self.rows, settings, strict=True)))
        problems = [row.result._checked.problem for row in self.rows if row.result is not None]
        if len(problems) > 1 and not any(isinstance(problem.rule, Function) for problem in problems):
            bare = [replace(problem, fixed=()) for problem in problems]
            self.remarks += ["What was varied changes nothing in the problem."] * all(p == bare[0] for p in bare)
        _require_some(self.rows)

    def _summary(self, row: Row) -> Hashable:
        """What neighbours must share to be merged: that which an interval's certificate says of each of its values."""
        if row.result is None:
            return None
        if self.question.has_verdict:
            return row.result.verdict
        return row.result.tendency.lower, row.result.degree.lower if self.question.claim != "tendency" else 0

    def _row(self, name: str, piece: Interval, trial: bool = False) -> tuple[Row, Mapping[str, Any]]:
        """A trial leaves the parameter free, so that it is proved only by methods that work on an interval too."""
        written = piece.written(name, Spelling(number=exact))
        if piece.low == piece.high:
            written = f"{exact(piece.low)} <= {name} <= {exact(piece.low)}" if trial else exact(piece.low)
        return Row({}, name, piece), {f"parameters.{name}": written}

    def _at(self, name: str, values: Sequence[Number]) -> dict[Number, Hashable]:
        """A search that ran out of time before it showed anything says nothing of where the result changes."""
        self._fill(pairs := [self._row(name, Interval(x, x, True, True), trial=True) for x in values], trial=True)
        found = {}
        for x, (row, _) in zip(values, pairs, strict=True) if not self.interruption.happened else ():
            result, self._trials = row.result, self._trials + 1
            if result is not None and row._out_of_time:
                open_bounds = any(bounds.lower < bounds.upper for bounds in (result.degree, result.tendency))
                if result.verdict == "undecided" if self.question.has_verdict else open_bounds:
                    self._unsettled += 1
                    if self.question.has_verdict or not result.tendency.lower:
                        continue
            found[x] = self._summary(row)
        return found

    def _certified(self, name: str, pieces: Sequence[Interval]) -> list[Row]:
        pairs = [self._row(name, piece) for piece in pieces if piece not in self._known]
        self._fill(pairs)
        self._known |= {row.interval: row for row, _ in pairs if row.interval}
        return [self._known[piece] for piece in pieces]

    def _merged(self, name: str, rows: Sequence[Row]) -> Iterator[Row]:
        """Single values may be proved further than any interval round them, which leaves cuts that part nothing."""
        for summary, run in itertools.groupby(rows, self._summary):
            alike = list(run)
            first, last = alike[0].sliver, len(alike) - alike[-1].sliver  # a sliver at a real change stays
            inner = [row.interval for row in alike[first:last] if row.interval]
            if len(inner) > 1 and not self.interruption.happened:
                (joint,) = self._certified(name, [inner[0]._replace(high=inner[-1].high, has_high=inner[-1].has_high)])
                alike[first:last] = [joint] if self._summary(joint) == summary else alike[first:last]
            yield from alike

    def _cut(self, name: str, whole: Interval, marks: Sequence[Number]) -> Iterator[Row]:
        cutter, rows = intervals.Cutter(whole, partial(self._at, name)), list[Row]()
        cutter.add([*intervals.first_values(whole), *marks])
        end = time.monotonic() + 2 * self.timeout
        for _ in range(_ROUNDS):
            while not self.interruption.happened and time.monotonic() < end and cutter.narrow():
                pass
            pieces, worse = list(cutter.pieces()), list[Number]()
            rows = self._certified(name, [piece.interval for piece in pieces])
            for piece, row in zip(pieces, rows, strict=True):
                row.sliver = piece.sliver
                if row.result is not None and not piece.sliver and self._summary(row) != piece.result:
                    worse += [values[name] for values in row.result.bounded_at if name in values]
            if self.interruption.happened or not cutter.add(worse):
                break
        return self._merged(name, rows)

    def over(self, name: str) -> None:
        problem = self.read({})
        name, condition = _range(problem, name)
        marks = _merging(problem, name)
        for whole in intervals.stretches(condition):
            self.rows += self._cut(name, whole, marks)
        if self._unsettled:
            tried = f"{self._unsettled} of the {self._trials} values that were tried"
            self.remarks.append(f"The time ran out at {tried}, so cuts may be missing or misplaced. Raise the timeout.")
        _require_some(self.rows)


def _range(problem: Problem, name: str) -> tuple[str, Any]:
    read = problem._source.problem()
    search.require_rule(problem._source)
    free, name = dict(read.space.free), name.removeprefix("parameters.")
    if name in dict(read.fixed):
        raise InputError(f'{name} has one value. Give it a range, as with --set "parameters.{name}=0 < {name} < 1".')
    if not free:
        raise InputError(
            f'the problem has no free parameter. Add one to [parameters], such as {name} = "0 < {name} < 1".'
        )
    if name not in free:
        raise unknown("parameter", name, free)
    if read.sizes and read.d + list(free).index(name) in {i for i, _, _ in read.sizes.ranges}:
        raise InputError(f"{name} is a size, which has no intervals. Use --vary parameters.{name}=1,2,3.")
    return name, free[name]


def _merging(problem: Problem, name: str) -> list[Number]:
    """Single discounts at which an MDP has fewer options, which no spread of values would hit."""
    read, found = problem._source.problem(), list[Number]()
    if (mdp := read.mdp) and mdp.discounts and read.space.free[mdp.discount.terms[0][0] - read.d].name == name:
        from ..search.mdp.discounts import special

        found += special(mdp)
    return found


def _require_some(rows: Sequence[Row]) -> None:
    """A fault that every row shares, such as a misspelt key, is one error and no table."""
    if len({row.error for row in rows}) == 1 and isinstance(rows[0]._cause, InputError):
        raise rows[0]._cause
