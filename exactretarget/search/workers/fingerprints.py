"""A function as it stands in memory, to tell whether a worker holds the same one.

Pickle sends a function by name, and a worker may know that name from another project, or from before an edit.
"""

import dis
import hashlib
import importlib
import importlib.util
import numbers
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from .provenance import is_library


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _ordered(items: set[Any] | frozenset[Any]) -> list[Any]:
    return sorted(items, key=repr)


def _imported(function: FunctionType, code: CodeType) -> Iterator[tuple[str, ModuleType]]:
    """What import statements inside the function will give it."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for i, step in enumerate(steps):
        if step.opname == "IMPORT_NAME" and not is_library(step.argval):
            level, members = steps[i - 2].argval, steps[i - 1].argval
            with suppress(Exception):  # the function may never reach that line
                name = importlib.util.resolve_name("." * level + step.argval, function.__globals__.get("__package__"))
                yield name, importlib.import_module(name)
                for member in members or ():
                    with suppress(ImportError):
                        importlib.import_module(f"{name}.{member}")


class _Walk:
    def __init__(self) -> None:
        self.found: dict[str, str] = {}
        self._seen: dict[tuple[int, frozenset[str]], object] = {}  # held, so that no id is used twice

    def _function(self, function: FunctionType, label: str) -> list[Any]:
        codes = list(_nested(function.__code__))
        names = frozenset(name for code in codes for name in code.co_names)
        steps = [step for code in codes for step in dis.get_instructions(code)]
        used = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        for name in sorted(used & function.__globals__.keys()):
            self.record(function.__globals__[name], f"{label} > {name}", names)
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # an empty cell
                self.record(cell.cell_contents, f"{label} > {name}", names)
        for code in codes:
            for name, module in _imported(function, code):
                self.record(module, f"{label} > {name}", names)
        text = [(c.co_code, c.co_names, [k for k in c.co_consts if not isinstance(k, CodeType)]) for c in codes]
        return [text, function.__defaults__, function.__kwdefaults__, vars(function)]

    def _members(self, owner: object, wanted: list[str], label: str, names: frozenset[str]) -> None:
        for name in sorted(wanted):
            self.record(vars(owner)[name], f"{label}.{name}", names)

    def _parts(self, value: Any, label: str, names: frozenset[str]) -> Any:
        if isinstance(value, dict):
            return list(value.items())
        if isinstance(value, set | frozenset):
            return _ordered(value)
        if isinstance(value, FunctionType):
            home = value.__globals__.get("__name__", "__main__")
            if is_library(home):  # such as a decorator's wrapper
                return [value.__qualname__, getattr(value, "__wrapped__", None)]
            return self._function(value, label)
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, ModuleType):
            if not is_library(value.__name__):
                self._members(value, [name for name in names if name in vars(value)], label, names)
            return value.__name__
        if isinstance(value, type):
            for base in value.__mro__:
                if not is_library(base.__module__):
                    own = [k for k, v in vars(base).items() if not k.startswith("__") or isinstance(v, FunctionType)]
                    self._members(base, own, base.__name__, names)
            return value.__name__
        if "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].ndarray):
            return value.tolist()
        if hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):  # cached, static and class methods
            return [value.__wrapped__]
        if is_library(type(value).__module__) and type(value).__name__ not in ("SimpleNamespace", "deque"):
            return [type(value), str(value) if hasattr(value, "__fspath__") else getattr(value, "__name__", None)]
        with suppress(TypeError, pickle.PicklingError):
            state = value.__reduce_ex__(4)[1:4]
            return [type(value), [list(part) if isinstance(part, Iterator) else part for part in state]]
        return [type(value)]

    def _text(self, value: Any, label: str, names: frozenset[str]) -> str:
        if value is None or isinstance(value, numbers.Number | str | bytes | range):
            return repr(value)
        if isinstance(value, tuple | list):
            return f"[{','.join(self._text(item, label, names) for item in value)}]"
        # Only code can lead back to itself. Equal data may be one object here and two there.
        if isinstance(value, ModuleType | FunctionType | type) or hasattr(value, "__dict__"):
            key = id(value), names if isinstance(value, ModuleType) else frozenset()
            if key in self._seen:
                return "seen"
            self._seen[key] = value
        return self._text(self._parts(value, label, names), label, names)

    def record(self, value: object, label: str, names: frozenset[str]) -> None:
        """`names` are the attributes that the code at hand may take from a module."""
        text = self.found.get(label, "") + self._text(value, label, names)
        self.found[label] = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def fingerprint(function: object) -> dict[str, str]:
    """A digest of the function, and of each function and value of the user's that it names."""
    walk = _Walk()
    with suppress(RecursionError):  # data that holds itself; both sides stop at the same value
        walk.record(function, getattr(function, "__name__", "the rule"), frozenset())
    return walk.found
