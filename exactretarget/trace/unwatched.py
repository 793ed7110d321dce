"""Finding a user's functions that only a library calls, such as those registered with `singledispatch`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, FunctionType

from . import outside
from .watching import is_rewritten


def _is_own(frame: FrameType) -> bool:
    """Finalizers, log handlers and the tracer's own libraries and named tuples run here too."""
    module, file = (str(frame.f_globals.get(key)) for key in ("__name__", "__file__"))
    installed = "site-packages" in file or "dist-packages" in file
    return outside.is_users(module) and not installed and not module.startswith("namedtuple_")


class Unwatched:
    def __init__(self) -> None:
        self.functions: list[FunctionType] = []
        self._met: dict[int, CodeType] = {}  # held, so that no other code gets the same id

    def _entered(self, frame: FrameType, event: str, _: object) -> None:
        if event != "call" or id(code := frame.f_code) in self._met:
            return
        self._met[id(code)] = code
        if _is_own(frame) and not is_rewritten(code):
            self.functions += [f for f in gc.get_referrers(code) if type(f) is FunctionType]

    @contextmanager
    def looked_for(self) -> Iterator[None]:
        before = sys.gettrace()
        sys.settrace(self._entered)
        try:
            yield
        finally:
            sys.settrace(before)
