"""Running a rule file in a process of its own.

A process can be killed whatever the function is doing, which a long call into C or a bare `except:` would
otherwise prevent. It also gets a fixed hash seed, so that sets of names iterate the same way on every run.
"""

import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any, TypeVar, cast

from ...errors import InputError
from ...kernel.limits import Refused
from ..workers import provenance
from .rule_file import RuleFile

T = TypeVar("T")
_GRACE = 10  # seconds past the limit, after which a process whose parent has died ends itself


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the rule prints is no part of the results
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    task, seconds, watched = pickle.load(sys.stdin.buffer)
    if hasattr(signal, "alarm") and seconds < 1e8:
        signal.alarm(math.ceil(seconds) + _GRACE)
    outcome: tuple[Any, Exception | None]
    used = set[provenance.Use]()
    try:
        with provenance.watching(watched, used) if watched else nullcontext():
            outcome = task(), None
    except (InputError, Refused) as error:
        outcome = None, error
    with results:
        pickle.dump((*outcome, used), results)


def isolated(function: object, task: Callable[[], T], seconds: float = math.inf) -> T:
    """The result of a task that calls `function`. A function that was passed in Python stays in this process."""
    if not isinstance(function, RuleFile):
        return task()
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    path = os.pathsep.join(map(os.path.abspath, filter(None, sys.path)))
    environment = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONPATH": path}
    home, uses = function.home if function.home.is_dir() else None, provenance.uses.get()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, cwd=home) as child:
        try:
            with suppress(BrokenPipeError), child.stdin as pipe:  # type: ignore[union-attr]
                pipe.write(pickle.dumps((task, seconds, None if uses is None else function.folder)))
            child.stdin, answer = None, None
            while answer is None:  # in short waits, since outside the main thread only Python code can be stopped
                with suppress(subprocess.TimeoutExpired):
                    answer = child.communicate(timeout=0.1)[0]
        finally:
            child.kill()
    if not answer:
        raise InputError(f"{function.path}: the rule's process ended with status {child.returncode}. Mend the rule.")
    result, error, used = pickle.loads(answer)
    if uses is not None:
        uses |= used
    if error is not None:
        raise error
    return cast(T, result)
