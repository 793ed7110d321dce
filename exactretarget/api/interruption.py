"""Ctrl-C during searches. The first ends the searches but lets their bounds be written; a second ends everything."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import contextmanager
from typing import Any, Self, TypeVar

T = TypeVar("T")
_PATIENCE = 1  # seconds that workers get to hand in their bounds


class Interruption:
    def __init__(self, tell_workers: Callable[[], None] | None) -> None:
        self._tell_workers = tell_workers
        self._since: float | None = None
        self._at_once = False
        self._earlier: Any = None

    def __enter__(self) -> Self:
        main = threading.current_thread() is threading.main_thread()
        if main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            self._earlier = signal.signal(signal.SIGINT, self._handle)
        return self

    def __exit__(self, *_: object) -> None:
        if self._earlier is not None:
            signal.signal(signal.SIGINT, self._earlier)

    @property
    def happened(self) -> bool:
        return self._since is not None

    def note(self) -> None:
        if self._since is None:
            self._since = time.monotonic()
            if self._tell_workers:
                self._tell_workers()

    def _handle(self, *_: object) -> None:
        again = self._since is not None
        self.note()
        if again or self._at_once:
            raise KeyboardInterrupt

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """Work that Ctrl-C breaks into, and that is not begun after it."""
        self._at_once = True
        try:
            if self._since is not None:
                raise KeyboardInterrupt
            yield
        except KeyboardInterrupt:
            self.note()
            raise
        finally:
            self._at_once = False

    def first(self, futures: Sequence[Future[T]]) -> int:
        """The place of one that is done; or 0, if there is none to wait for or Ctrl-C came first."""
        while futures and not self.happened and not wait(futures, 0.05, FIRST_COMPLETED).done:
            pass
        return next((k for k, future in enumerate(futures) if future.done()), 0)

    def result(self, future: Future[T]) -> T | None:
        """None for a task that Ctrl-C kept from starting, or that does not answer in time after it."""
        while not future.done():
            if self._since is not None and time.monotonic() > self._since + _PATIENCE:
                future.cancel()
                return None
            wait([future], timeout=0.05)
        try:
            return future.result()
        except CancelledError:
            return None
