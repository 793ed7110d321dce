"""Rewriting a user's code so that the run under way sees, and may replace, every value that it uses.

This follows a value wherever it came from: a helper module, an import in the body, a closure or an attribute.
"""

import operator
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, Protocol

from bytecode import BinaryOp, Bytecode, Instr

_PRODUCERS = frozenset(
    [
        *("LOAD_FAST", "LOAD_FAST_CHECK", "LOAD_DEREF", "LOAD_NAME", "LOAD_GLOBAL", "LOAD_ATTR"),
        *("CALL", "CALL_KW", "CALL_FUNCTION_EX", "BINARY_OP", "BINARY_SUBSCR", "BINARY_SLICE"),
        *("COMPARE_OP", "CONTAINS_OP", "IS_OP", "BUILD_SET", "PUSH_EXC_INFO", "FOR_ITER"),
    ]
)
# These two make a float out of whole numbers.
_INEXACT = {
    BinaryOp.TRUE_DIVIDE: operator.truediv,
    BinaryOp.INPLACE_TRUE_DIVIDE: operator.itruediv,
    BinaryOp.POWER: operator.pow,
    BinaryOp.INPLACE_POWER: operator.ipow,
}


class Watcher(Protocol):
    def see(self, site: "Site", value: Any) -> Any: ...

    def operate(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any: ...


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Site:
    """A place in the user's code. The rewritten code computes `site @ value`, which every Python spells alike."""

    def __init__(self, file: str, line: int | None) -> None:
        self.file, self.line = file, line or 1

    def __matmul__(self, value: Any) -> Any:
        run = watcher.get()
        return value if run is None else run.see(self, value)


class _Operation:
    def __init__(self, operation: Callable[[Any, Any], Any]) -> None:
        self.operation = operation

    def __matmul__(self, operands: tuple[Any, Any]) -> Any:
        run = watcher.get()
        return self.operation(*operands) if run is None else run.operate(self.operation, *operands)


def pattern_class(kind: Any, subject: Any) -> Any:
    """The operation that hands `case kind():` its class."""
    return kind


Step = tuple[Any, ...]  # an instruction's name, and its argument if it has one


def _through(hook: Site | _Operation) -> list[Step]:
    return [("LOAD_CONST", hook), ("SWAP", 2), ("BINARY_OP", BinaryOp.MATRIX_MULTIPLY)]


def _holds_float(constant: object) -> bool:
    return any(map(_holds_float, constant)) if isinstance(constant, tuple) else isinstance(constant, float)


def _simple(name: str, argument: Any) -> list[Step] | None:
    """Instructions that do two things at once, taken apart, so that each value is on top of the stack in turn."""
    for_a_call: list[Step] = [("PUSH_NULL",), *[("SWAP", 2)] * (sys.version_info < (3, 13))]
    name = name.replace("_BORROW", "")
    if name == "LOAD_METHOD":
        return [("LOAD_ATTR", argument), *for_a_call]
    if name in ("LOAD_GLOBAL", "LOAD_ATTR") and isinstance(argument, tuple) and argument[0]:
        return [(name, (False, argument[1])), *for_a_call]
    if name in ("LOAD_FAST_LOAD_FAST", "STORE_FAST_LOAD_FAST"):
        return [(name.removesuffix("_LOAD_FAST"), argument[0]), ("LOAD_FAST", argument[1])]
    if name == "LOAD_CONST" and isinstance(argument, tuple) and _holds_float(argument):
        return [*(step for item in argument for step in _simple(name, item) or ()), ("BUILD_TUPLE", len(argument))]
    return [(name, argument)] if name in ("LOAD_FAST", "LOAD_CONST") else None


def _watched(instruction: Instr, file: str) -> Iterator[Step]:
    whole = (instruction.name, instruction.arg) if instruction.require_arg() else (instruction.name,)
    for step in _simple(instruction.name, instruction.arg) or [whole]:
        name, argument = step[0], step[-1]
        if name == "BINARY_OP" and argument in _INEXACT:
            yield from [("BUILD_TUPLE", 2), *_through(_Operation(_INEXACT[argument]))]
        elif name == "IS_OP":
            yield from [("BUILD_TUPLE", 2), *_through(_Operation(operator.is_not if argument else operator.is_))]
        elif name == "MATCH_CLASS":  # the stack holds the subject, the class and the names of its attributes
            yield from [("SWAP", 2), ("COPY", 3), ("BUILD_TUPLE", 2), *_through(_Operation(pattern_class))]
            yield from [("SWAP", 2), step]
        else:
            yield (name, rewritten(argument)) if isinstance(argument, CodeType) else step
        if name in _PRODUCERS or (name == "LOAD_CONST" and isinstance(argument, float | frozenset)):
            yield from _through(Site(file, instruction.lineno))


def is_rewritten(code: CodeType) -> bool:
    return any(isinstance(constant, Site) for constant in code.co_consts)


def rewritten(code: CodeType) -> CodeType:
    return _rewritten(code, code.co_filename)  # code objects compare equal whatever their file


@lru_cache(maxsize=4096)
def _rewritten(code: CodeType, file: str) -> CodeType:
    if is_rewritten(code):
        return code
    program = Bytecode.from_code(code)
    listing: list[Any] = []
    for item in program:
        if isinstance(item, Instr):
            listing += [Instr(*step, location=item.location) for step in _watched(item, file)]
        else:
            listing.append(item)
    program[:] = listing
    return program.to_code()


_users: Counter[FunctionType] = Counter()  # how many runs, in any thread, are watching each function
_originals: dict[FunctionType, CodeType] = {}
_lock = threading.RLock()


def watch(function: FunctionType) -> None:
    """Until `release`. Outside a run, the rewritten code does just what the original does."""
    with _lock:
        function.__code__ = rewritten(_originals.setdefault(function, function.__code__))
        _users[function] += 1


def release(function: FunctionType) -> None:
    with _lock:
        _users[function] -= 1
        if not _users[function]:
            del _users[function]
            function.__code__ = _originals.pop(function)
