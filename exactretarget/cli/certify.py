"""`certify` over several files: here one after another, or side by side on an executor."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..api import operations
from ..api.problem import Problem, load
from ..errors import InputError, place
from ..formats import files
from ..search import certify as search
from ..search.attempt import Attempt
from ..search.ledger import Question
from ..search.rule_file import RuleFile
from . import render
from .batch import VERDICTS, Batch
from .executors import collect


@dataclass
class _Job:
    problem: Problem
    target: Path
    task: Callable[..., Attempt]
    future: Future[Attempt] | None


class Certifier:
    def __init__(self, batch: Batch, question: Question, timeout: float, rule: RuleFile | None, force: bool) -> None:
        self.force = force
        self.batch, self.question, self.timeout, self.rule = batch, question, timeout, rule
        self._targets: dict[Path, Path] = {}
        self._interrupted = False

    def _start(self, path: Path, target: Path, inputs: Sequence[Path], executor: Executor | None) -> _Job | Exception:
        """An error is kept until this file's turn, so that the lines come out in order."""
        try:
            if self._targets.setdefault(target, path).resolve() != path.resolve():
                raise InputError(f"{path}: {self._targets[target]} also writes {target}. Certify it alone, with -o.")
            problem = load(path, rule=self.rule)
            files.require_writable(target, [*inputs, *problem._inputs])
            task = partial(search.certify, problem._source, self.question, self.timeout)
            return _Job(problem, target, task, executor.submit(task) if executor else None)
        except Exception as error:
            return error

    def _wait(self, job: _Job, path: Path) -> Attempt:
        with render.progress(str(path)) as progress, redirect_stdout(sys.stderr), place(path):
            if job.future is None:
                return job.task(progress)
            try:
                return collect(job.future, job.task)
            except KeyboardInterrupt:  # local workers get it too, and answer with their bounds so far
                self._interrupted = True
                return collect(job.future, job.task)

    def _finish(self, job: _Job, path: Path) -> None:
        attempt = self._wait(job, path)
        self._interrupted |= attempt.interrupted
        with place(path):
            result = operations.conclude(job.problem, attempt)
        if attempt.interrupted and job.target.is_file():  # an accident must not cost an earlier, better result
            stem = job.target.name.removesuffix(".json").removesuffix(".cert")
            job.target = job.target.with_name(f"{stem}.interrupted.cert.json")
        result.certificate.save(job.target, force=self.force)
        self.batch.statuses.add(VERDICTS[result.verdict])
        if self.batch.as_json:
            more = {"certificate": str(job.target), "notes": result.notes, "input": str(path)}
            render.json_line(render.result_fields(result) | more)
        else:
            render.show_report(result._report())
            print()
            render.say(f"Certificate: {job.target}")

    def run(self, paths: Sequence[Path], output: str | None, executor: Executor | None) -> None:
        inputs = [*paths, *([self.rule.path] if self.rule else [])]
        jobs = (self._start(path, Path(output or f"{path.stem}.cert.json"), inputs, executor) for path in paths)
        for path, job in zip(paths, list(jobs) if executor else jobs, strict=True):
            with self.batch.input(path):
                if isinstance(job, Exception):
                    raise job
                if self._interrupted and not (job.future and job.future.done()):
                    self.batch.skip(path)
                else:
                    self._finish(job, path)
