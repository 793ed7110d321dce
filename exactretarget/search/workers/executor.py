"""An executor whose workers may be anywhere: a result counts only if it came from the user's own code."""

import hashlib
import os
import traceback
import uuid
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, InvalidStateError
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ...errors import InputError
from ...kernel.limits import Refused
from .. import deadline
from ..functions.rule_file import RuleFile
from . import provenance
from .fingerprints import fingerprint

T = TypeVar("T")
_PROCESS = uuid.uuid4().hex
_INSTALL = "Install the same exactretarget on every worker, and restart them."
_COPY = "Give every worker your own files and restart it, or run on this machine."


def _build() -> str:
    """The source counts too, since installs from git share a version number."""
    package, version = Path(__file__).parents[2], "(not installed)"
    with suppress(metadata.PackageNotFoundError):
        version = metadata.version("exactretarget")
    digests = sorted(provenance.digest(path) or "" for path in package.rglob("*.py"))
    return f"{version}, source {hashlib.sha256(''.join(digests).encode()).hexdigest()[:12]}"


BUILD = _build()  # at import, since the files may be upgraded under a running worker


_interrupted: set[str] = set()  # on a worker, the runs whose user pressed Ctrl-C


def interrupt(run: str) -> None:
    _interrupted.add(run)


class _Expected(NamedTuple):
    run: str
    process: tuple[str, int]
    build: str
    fingerprint: dict[str, str] | None


def _require_expected(expected: _Expected, function: object) -> None:
    if expected.process == (_PROCESS, os.getpid()):  # a thread
        return
    if expected.build != BUILD:
        raise InputError(f"a worker has exactretarget version {BUILD}, but yours is {expected.build}. {_INSTALL}")
    if expected.fingerprint is not None:
        here = fingerprint(function)
        for label in expected.fingerprint | here:
            if here.get(label) != expected.fingerprint.get(label):
                raise InputError(f"a worker's copy of the rule is not the same as yours: `{label}` differs. {_COPY}")


def _on_worker(
    expected: _Expected, function: object, task: Callable[..., T], *arguments: Any
) -> tuple[T | None, BaseException | None, set[provenance.Use]]:
    """The task's own error is returned, so that whatever the future raises is the executor's."""
    used = set[provenance.Use]()
    token = provenance.uses.set(used)
    stop = deadline.stop_wanted.set((lambda: expected.run in _interrupted) if expected.run else None)
    try:
        if expected.run in _interrupted:
            raise CancelledError
        _require_expected(expected, function)
        return task(*arguments), None, used
    except Exception as error:
        if not isinstance(error, InputError | Refused):
            error.add_note(f"On the worker: {traceback.format_exc()}")
        return None, error, used
    finally:
        provenance.uses.reset(token)
        deadline.stop_wanted.reset(stop)


def _failure(error: BaseException) -> InputError:
    kind = type(error).__name__
    if isinstance(error, BrokenExecutor) or kind == "KilledWorker":
        return InputError("the workers that ran this task died. Check their memory, and that the rule does not exit.")
    if isinstance(error, CancelledError | OSError) or kind in ("ClosedClientError", "CommClosedError"):
        return InputError("the cluster has gone away, or cancelled the task. Check the scheduler, and run this again.")
    cause = f"{kind}: {error.__cause__ or error}".partition("\n")[0]
    mend = "Each needs your version of exactretarget and your rule's modules, and the rule must pickle."
    return InputError(f"the workers could not take the task ({cause}). {mend}")


class Workers(Executor):
    def __init__(self, executor: Executor, function: object, run: str = "") -> None:
        """`run` names these tasks for `interrupt`."""
        self._executor, self._function = executor, function
        in_memory = None if function is None or isinstance(function, RuleFile) else fingerprint(function)
        self._expected = _Expected(run, (_PROCESS, os.getpid()), BUILD, in_memory)

    def _result(self, remote: Future[Any]) -> Any:
        try:
            result, error, used = remote.result()
        except Exception as failure:
            raise _failure(failure) from failure
        if isinstance(self._function, RuleFile):
            for use in sorted(used, key=str):
                if difference := provenance.foreign(use, self._function.folder):
                    raise InputError(f"{self._function.path}: {difference}. {_COPY}")
        if error is not None:
            raise error
        return result

    def submit(self, task: Callable[..., T], /, *arguments: Any, **_: Any) -> Future[T]:
        try:
            remote = self._executor.submit(_on_worker, self._expected, self._function, task, *arguments)
        except Exception as failure:
            raise _failure(failure) from failure
        local = Future[T]()

        def relay(_: object) -> None:
            with suppress(InvalidStateError):  # cancelled meanwhile
                try:
                    local.set_result(self._result(remote))
                except BaseException as error:
                    local.set_exception(error)

        local.add_done_callback(lambda _: local.cancelled() and remote.cancel())
        remote.add_done_callback(relay)
        return local
