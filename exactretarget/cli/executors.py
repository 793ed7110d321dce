"""--jobs and --scheduler, as `concurrent.futures` executors that can be interrupted."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import NamedTuple

from ..errors import InputError, missing_extra

_CONNECT_SECONDS = 3


class Pool(NamedTuple):
    executor: Callable[[object], Executor]  # for a problem with this function as its rule, or with None
    interrupt: Callable[[], None]  # asks running searches for their bounds so far, and returns at once


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    from ..search.workers import executor as workers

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
    run = uuid.uuid4().hex

    def tell_workers() -> None:
        with suppress(Exception):  # a worker that cannot be told is not waited for
            client.run(workers.interrupt, run, on_error="ignore")

    try:
        executor = partial(workers.Workers, client.get_executor(pure=False), run=run)
        yield Pool(executor, lambda: threading.Thread(target=tell_workers, daemon=True).start())
    finally:
        if client.status == "running":  # closing one that has lost its scheduler logs a traceback
            with suppress(TimeoutError, OSError):
                client.close(timeout=0.5)


@contextmanager
def pool(jobs: int | None, scheduler: str | None) -> Iterator[Pool | None]:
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
        from .processes import Processes

        with closing(Processes(jobs)) as processes:
            yield Pool(lambda _: processes, processes.interrupt)
