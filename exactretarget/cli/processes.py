"""--jobs. Unlike ProcessPoolExecutor, it outlives a dead worker, queues nothing ahead, and can be stopped at once."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from ..errors import InputError
from ..search import deadline

T = TypeVar("T")
_SPAWN = multiprocessing.get_context("spawn")
_TRIES = 3


def _serve(pipe: Connection, stop: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    os.dup2(2, 1)  # what a user's rule prints is no part of the results
    sys.stdout = sys.stderr
    deadline.stop_wanted.set(lambda: bool(stop.value))
    outcome: tuple[Any, Exception | None]
    with suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            try:
                outcome = task(), None
            except Exception as error:
                error.add_note(f"In the worker: {traceback.format_exc()}")
                outcome = None, error
            pipe.send(outcome)


@contextmanager
def _deaf() -> Iterator[None]:
    """A process that starts inside inherits the mask, so Ctrl-C cannot break it while it loads."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it later would lift the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class Processes(ThreadPoolExecutor):
    """Each thread hands its tasks to a process of its own."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._stop, self._lock = _SPAWN.RawValue("b"), threading.Lock()
        self._workers: dict[int, tuple[BaseProcess, Connection]] = {}

    def _pipe(self) -> Connection:
        with self._lock:
            if self._stop.value:
                raise CancelledError
            if threading.get_ident() not in self._workers:
                ours, theirs = _SPAWN.Pipe()
                process = _SPAWN.Process(target=_serve, args=(theirs, self._stop))
                with _deaf(), theirs:
                    process.start()
                self._workers[threading.get_ident()] = process, ours
            return self._workers[threading.get_ident()][1]

    def _bury(self, thread: int) -> int | None:
        with self._lock:
            process, pipe = self._workers.pop(thread)
        process.kill()
        process.join()
        pipe.close()
        return process.exitcode

    def _run(self, task: Callable[[], T]) -> T:
        for _ in range(_TRIES):
            pipe = self._pipe()
            try:
                pipe.send(task)
                result, error = pipe.recv()
            except (EOFError, OSError):
                status = self._bury(threading.get_ident())
                continue
            if error is not None:
                raise error
            return result  # type: ignore[no-any-return]
        mend = "Check the memory, and that the rule does not exit; or use fewer --jobs."
        raise InputError(f"{_TRIES} workers in turn died on one task, the last with status {status}. {mend}")

    def submit(self, task: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        return super().submit(self._run, partial(task, *arguments, **keywords))

    def interrupt(self) -> None:
        self._stop.value = 1

    def close(self) -> None:
        self.interrupt()
        with self._lock:
            for process, _ in self._workers.values():
                process.kill()
        self.shutdown(cancel_futures=True)
        for thread in list(self._workers):
            self._bury(thread)
