"""`certify` over several files: here one after another, or side by side on an executor."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..api import operations
from ..api.earlier import Earlier
from ..api.problem import Problem
from ..api.results import Result
from ..errors import InputError, place
from ..formats import authorship, files
from ..search import certify as search
from ..search.attempt import Attempt
from ..search.ledger import Question
from . import render
from .batch import VERDICTS, Batch
from .executors import Pool
from .interruption import Interruption
from .loading import Loader


@dataclass
class _Job:
    problem: Problem
    target: Path
    found: bytes  # at the target, before the search
    earlier: Earlier | None
    task: Callable[..., Attempt]
    future: Future[Attempt] | None


def _beside(target: Path) -> Path:
    stem = target.name.removesuffix(".json").removesuffix(".cert")
    return target.with_name(f"{stem}.interrupted.cert.json")


class Certifier:
    def __init__(self, batch: Batch, question: Question, timeout: float, load: Loader, force: bool) -> None:
        self.batch, self.question, self.timeout, self.load, self.force = batch, question, timeout, load, force
        self._targets: dict[Path, Path] = {}

    def _earlier(self, target: Path, found: bytes, problem: Problem) -> Earlier | None:
        """A file that may not be replaced is refused here, before the search is spent."""
        if self.force or not found:
            return None
        if (checked := authorship.own_certificate(found)) is None:
            files.require_replaceable(target)
            return None
        earlier = Earlier(found, checked)
        return earlier if earlier.is_about(problem._source) else None

    def _start(self, path: Path, target: Path, inputs: Sequence[Path], pool: Pool | None) -> _Job:
        if self._targets.setdefault(target, path).resolve() != path.resolve():
            raise InputError(f"{path}: {self._targets[target]} also writes {target}. Certify it alone, with -o.")
        problem = self.load(path)
        files.require_writable(target, [*inputs, *problem._inputs])
        found = files.contents(target)
        with place(path):
            earlier = self._earlier(target, found, problem)
            task = partial(search.certify, problem._source, self.question, self.timeout)
            return _Job(problem, target, found, earlier, task, pool.executor.submit(task) if pool else None)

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

    def _save(self, job: _Job, attempt: Attempt, result: Result) -> Path:
        unsure = job.earlier is not None and job.earlier.incomparable(attempt, job.problem._source)
        if job.found and not self.force and (attempt.interrupted or unsure):
            result.certificate.save(_beside(job.target))  # an accident must not cost an earlier result
            return _beside(job.target)
        result.certificate.save(job.target, force=self.force or files.contents(job.target) == job.found)
        return job.target

    def _finish(self, job: _Job, path: Path, attempt: Attempt) -> None:
        with place(path):
            if job.earlier:
                attempt = job.earlier.joined(attempt, job.problem._source)
            result = operations.conclude(job.problem, attempt)
        target = self._save(job, attempt, result)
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
