"""Stopping work at a time limit, even inside a user's function that never returns."""

import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

_AGAIN = 0.05  # seconds between looks at the clock; it raises each time, in case a bare `except:` swallowed the last
_IMPORT_GRACE = 5  # seconds that an import may run over, since a half-loaded library would stay broken

_OVERRUN = 0.7  # seconds past the limit, in which a certificate may be checked and written
Due = Callable[[FrameType | None], bool]  # whether it is safe to raise in this frame
# On a worker, which gets no Ctrl-C of its own: whether the user has pressed it.
stop_wanted: ContextVar[Callable[[], bool] | None] = ContextVar("stop_wanted", default=None)


class OutOfTime(BaseException):
    """Not an Exception, so that a user's `except Exception` lets it through."""


@contextmanager
def _by_signal(over: Callable[[], bool], due: Due) -> Iterator[None]:
    def ring(_: int, frame: FrameType | None) -> None:
        if over() and due(frame):
            raise OutOfTime

    handler, started = signal.signal(signal.SIGALRM, ring), time.monotonic()
    outer, interval = signal.setitimer(signal.ITIMER_REAL, _AGAIN, _AGAIN)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if outer:
            signal.setitimer(signal.ITIMER_REAL, max(outer - (time.monotonic() - started), 1e-3), interval)


@contextmanager
def _by_watchdog(over: Callable[[], bool], due: Due) -> Iterator[None]:
    target, finished = threading.get_ident(), threading.Event()

    stop = stop_wanted.get()

    def watch() -> None:
        while not finished.wait(_AGAIN):
            error = KeyboardInterrupt if stop and stop() else OutOfTime if over() else None
            if error and due(sys._current_frames().get(target)):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(target), ctypes.py_object(error))

    watchdog = threading.Thread(target=watch, daemon=True)
    watchdog.start()
    try:
        yield
    finally:
        finished.set()
        watchdog.join()


@contextmanager
def _quietly() -> Iterator[None]:
    """Python prints an exception that is raised in a finaliser, and drops it. Ours is soon raised again."""
    hook = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if lost.exc_type is OutOfTime else hook(lost)
    try:
        yield
    finally:
        sys.unraisablehook = hook


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = self._limit = time.monotonic() + seconds
        self.shortened, self._kept = False, 0.0

    def keep(self, seconds: float) -> bool:
        """Stop early enough to leave this long afterwards, if there is still that much time."""
        if time.monotonic() + seconds > self._limit + _OVERRUN:
            return False
        self._kept = max(seconds - _OVERRUN, 0)
        return True

    def shorten(self, seconds: float) -> None:
        """To this long from now, if that is within the limit."""
        self._end = min(time.monotonic() + seconds, self._limit)
        self.shortened = self._end < self._limit

    def run(self, work: Callable[[], object]) -> None:
        """Raises OutOfTime from inside `work`, and never from the code that sets the timer or clears it."""

        def guarded() -> None:
            work()

        def due(frame: FrameType | None) -> bool:
            patient = time.monotonic() < self._end + _IMPORT_GRACE
            while frame is not None and frame.f_code is not guarded.__code__:
                if patient and frame.f_code.co_filename.startswith("<frozen importlib"):
                    return False
                frame = frame.f_back
            return frame is not None

        # A signal also ends a sleep or a blocked read, but only the main thread can receive one.
        signals = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
        watching = _by_signal if signals and stop_wanted.get() is None else _by_watchdog
        with _quietly(), watching(lambda: time.monotonic() >= min(self._end, self._limit - self._kept), due):
            guarded()


def run_for(seconds: float, work: Callable[[], object]) -> None:
    Deadline(seconds).run(work)
