"""Stopping work at a time limit, even inside a user's function that never returns."""

import ctypes
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_AGAIN = 0.2  # seconds until the next try, in case a user's bare `except:` swallowed the last
_LONGEST = 1e8  # timers overflow not far above this


class OutOfTime(BaseException):
    """Not an Exception, so that a user's `except Exception` lets it through."""


@contextmanager
def _by_signal(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise OutOfTime

    handler, started = signal.signal(signal.SIGALRM, ring), time.monotonic()
    outer, interval = signal.setitimer(signal.ITIMER_REAL, seconds, _AGAIN)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if outer:
            signal.setitimer(signal.ITIMER_REAL, max(outer - (time.monotonic() - started), 1e-3), interval)


@contextmanager
def _by_watchdog(seconds: float) -> Iterator[None]:
    target, finished = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def watch() -> None:
        wait = seconds
        while not finished.wait(wait):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(target, ctypes.py_object(OutOfTime))
            wait = _AGAIN

    watchdog = threading.Thread(target=watch, daemon=True)
    watchdog.start()
    try:
        yield
    finally:
        finished.set()
        watchdog.join()


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    # A signal also ends a sleep or a blocked read, but only the main thread can receive one.
    signals = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    with (_by_signal if signals else _by_watchdog)(min(seconds, _LONGEST)):
        yield
