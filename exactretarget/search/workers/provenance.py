"""The modules and data that a rule file used on a worker, and whether they are the user's own."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NamedTuple

# Taken on trust, like Python itself, so that a worker's numpy need not be the user's to the last digit.
_LIBRARIES = {*sys.stdlib_module_names, "exactretarget", "numpy", "scipy", "sympy", "mpmath", "networkx", "flint"}


class Use(NamedTuple):
    module: str | None  # None for a file that was found by its path
    path: str | None  # None for a module that was looked for in vain
    digest: str | None


uses: ContextVar[set[Use] | None] = ContextVar("uses", default=None)  # set on a worker, for `apart` to fill


def is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES


def digest(path: str | Path | None) -> str | None:
    with suppress(OSError):
        if path is not None and os.path.isfile(path):
            return hashlib.sha256(Path(path).read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    return None


def _installed(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)


def _origin(module: str, search: Sequence[str]) -> str | None:
    """The file that importing would run, found without running any."""
    top, *rest = module.split(".")
    spec = PathFinder.find_spec(top, search)
    if spec is None and top not in sys.modules:
        spec = importlib.util.find_spec(top)  # an editable install has a finder of its own
    elif spec is None:
        spec = getattr(sys.modules[top], "__spec__", None)
    for name in rest:
        spec = spec and PathFinder.find_spec(name, list(spec.submodule_search_locations or ()))
    return spec.origin if spec else None


class _Watch:
    """Last among the import system's finders, so it is asked only for modules that are missing."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.missing, self.opened = folder, set[str](), set[str]()

    def find_spec(self, name: str, *_: object) -> None:
        self.missing.add(name)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int) or arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return
        path = os.fsdecode(arguments[0])
        if "__pycache__" in path and path.endswith(".pyc"):
            path = importlib.util.source_from_cache(path)
        if not os.path.isabs(path) or (Path(path).is_relative_to(self.folder) and not _installed(path)):
            self.opened.add(path)


@contextmanager
def watching(folder: Path, found: set[Use]) -> Iterator[None]:
    """For a process that runs one task and ends, since an audit hook cannot be removed."""
    before, search, watch = set(sys.modules), [str(folder), *sys.path], _Watch(folder)
    sys.meta_path.append(watch)
    sys.addaudithook(watch.audit)
    try:
        yield
    finally:
        sys.meta_path.remove(watch)
        files = {name: getattr(getattr(m, "__spec__", None), "origin", None) for name, m in sys.modules.copy().items()}
        found |= {Use(None, path, digest(path)) for path in watch.opened - set(files.values())}
        found |= {Use(name, None, None) for name in watch.missing - files.keys() if not is_library(name)}
        for name, path in files.items():
            if name not in before and not is_library(name) and path and path.endswith(".py"):
                # The rule may have put a folder of its own on the path.
                by_path = not any(Path(path).is_relative_to(root) for root in search)
                by_path |= PathFinder.find_spec(name.partition(".")[0], search) is None
                found.add(Use(None if by_path else name, path, digest(path)))


def foreign(use: Use, folder: Path) -> str | None:
    """How this differs from what the rule would have used here, if it does."""
    own = use.path if use.module is None else _origin(use.module, [str(folder), *sys.path])
    if use.path is None:
        return f"a worker cannot import your module {use.module!r} ({own})" if own and not _installed(own) else None
    if use.digest == digest(own) or (own is None and _installed(use.path)):
        return None
    if use.module is None:
        return f"a worker's file {use.path} is not the same as yours"
    return f"a worker's module {use.module!r} ({use.path}) is not the same as yours ({own or 'you have none'})"
