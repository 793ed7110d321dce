"""--jobs and --scheduler, as `concurrent.futures` executors."""

import logging
import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from ..errors import InputError, missing_extra

T = TypeVar("T")
_CONNECT_SECONDS = 3


def _start_worker() -> None:
    sys.stdout = sys.stderr  # what a user's rule prints is no part of the results
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C must not break the pool by killing an idle worker


def _interruptible(task: Callable[..., T], *arguments: Any) -> T:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return task(*arguments)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


class _Processes(ProcessPoolExecutor):
    def __init__(self, jobs: int) -> None:
        super().__init__(jobs, multiprocessing.get_context("spawn"), _start_worker)

    def submit(self, task: Callable[..., T], /, *arguments: Any, **_: Any) -> Future[T]:
        return super().submit(_interruptible, task, *arguments)


def collect(future: Future[T], task: Callable[[], T]) -> T:
    """The future's result. A dead process fails every waiting task, so each of those is run again alone."""
    try:
        return future.result()
    except BrokenExecutor:
        with _Processes(1) as alone:
            return alone.submit(task).result()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("--scheduler", "dask") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        mend = "Check that it is running and that the address is like tcp://127.0.0.1:8786, or use --jobs."
        raise InputError(f"--scheduler: cannot reach a Dask scheduler at {address}: {error}. {mend}") from None
    with client:
        yield client.get_executor(pure=False)


@contextmanager
def executor(jobs: int | None, scheduler: str | None) -> Iterator[Executor | None]:
    if jobs is not None and scheduler is not None:
        raise InputError("--jobs and --scheduler both say where to run. Give one of them.")
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs: found {jobs}, expected a number of processes from 1 up.")
    if scheduler is not None:
        with _cluster(scheduler) as remote:
            yield remote
    elif jobs is None or jobs == 1:
        yield None
    else:
        pool = _Processes(jobs)
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
