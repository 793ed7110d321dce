"""`certify` over several files: here one after another, or side by side on an executor."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..api.destination import Destination
from ..api.interruption import Interruption
from ..errors import InputError, place
from ..search import certify as search
from ..search.attempt import Attempt
from ..search.ledger import Question
from . import render
from .batch import VERDICTS, Batch
from .executors import Pool
from .loading import Loader


@dataclass
class _Job:
    destination: Destination
    task: Callable[..., Attempt]
    future: Future[Attempt] | None


class Certifier:
    def __init__(self, batch: Batch, question: Question, timeout: float, load: Loader, force: bool) -> None:
        self.batch, self.question, self.timeout, self.load, self.force = batch, question, timeout, load, force
        self._targets: dict[Path, Path] = {}

    def _start(self, path: Path, target: Path, inputs: Sequence[Path], pool: Pool | None) -> _Job:
        if self._targets.setdefault(target, path).resolve() != path.resolve():
            raise InputError(f"{path}: {self._targets[target]} also writes {target}. Certify it alone, with -o.")
        problem = self.load(path)
        destination = Destination(target, problem, inputs, self.force)
        task = partial(search.certify, problem._source, self.question, self.timeout)
        with place(path):
            return _Job(destination, task, pool.executor(self.load.function).submit(task) if pool else None)

    def _jobs(
        self, paths: Sequence[Path], output: str | None, pool: Pool | None, interruption: Interruption
    ) -> Iterator[_Job | Exception | None]:
        """An error is kept until its file's turn, so that the lines come out in order. None follows Ctrl-C."""
        inputs = [*paths, *([self.load.function.path] if self.load.function else [])]
        for path in paths:
            job: _Job | Exception | None = None
            try:
                with suppress(KeyboardInterrupt), interruption.at_once():
                    job = self._start(path, Path(output or f"{path.stem}.cert.json"), inputs, pool)
            except Exception as error:
                job = error
            yield job

    def _wait(self, job: _Job, path: Path, interruption: Interruption) -> Attempt | None:
        with render.progress(str(path)) as progress, redirect_stdout(sys.stderr), place(path):
            if job.future is not None:
                return interruption.result(job.future)
            attempt = None
            with suppress(KeyboardInterrupt), interruption.at_once():
                attempt = job.task(progress)
            return attempt

    def _finish(self, job: _Job, path: Path, attempt: Attempt) -> None:
        result, target = job.destination.keep(attempt)
        self.batch.statuses.add(VERDICTS[result.verdict])
        if self.batch.as_json:
            more = {"certificate": str(target), "notes": result.notes, "input": str(path)}
            render.json_line(render.result_fields(result) | more)
        else:
            render.show_report(result._report())
            render.written(Certificate=target)

    def run(self, paths: Sequence[Path], output: str | None, pool: Pool | None) -> None:
        with Interruption(pool.interrupt if pool else None) as interruption:
            jobs = self._jobs(paths, output, pool, interruption)
            for path, job in zip(paths, list(jobs) if pool else jobs, strict=True):
                with self.batch.input(path):
                    if isinstance(job, Exception):
                        raise job
                    if job and (attempt := self._wait(job, path, interruption)):
                        if attempt.interrupted:
                            interruption.note()
                        self._finish(job, path, attempt)
                    else:
                        self.batch.skip(path)
