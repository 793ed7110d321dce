"""What a rule may reach besides X and u: chance, the clock, the terminal, and other people's code."""

import datetime
import logging
import os
import re
import secrets
import sys
import time
import uuid
import warnings
from types import BuiltinFunctionType, MethodType

_LIBRARIES = frozenset([*sys.stdlib_module_names, "numpy", "scipy", "sympy", "pandas", "bytecode", "exactretarget"])
_LIBRARIES -= {"code", "test"}
_PLAIN = "Make it depend on the values in X and u alone."
DRAWS = (
    "lets a library draw random numbers, where they cannot be listed",
    "Call `random` or `numpy.random` yourself, or return the chance of choosing from X.",
)
_ELSEWHERE = "runs code in another thread or process, where it cannot be watched", "Use a plain loop."
_STARTERS = ("threading", "concurrent", "multiprocessing")
_STARTING = re.compile("start$|submit$|apply|(i|star)?map")
_DRAWING = re.compile("rand|rvs$|multinomial$|bernoulli$")  # as scipy.stats and torch name theirs
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time")
_FORBIDDEN: dict[object, tuple[str, str]] = {
    **dict.fromkeys([os.urandom, uuid.uuid4, secrets.randbelow, secrets.token_bytes, secrets.token_hex], DRAWS),
    **{getattr(time, name + unit): ("reads the clock", _PLAIN) for name in _CLOCKS for unit in ("", "_ns")},
    **dict.fromkeys(
        [
            time.localtime,
            time.gmtime,
            time.strftime,
            datetime.datetime.now,
            datetime.date.today,
            datetime.datetime.today,
        ],
        ("reads the clock", _PLAIN),
    ),
    **dict.fromkeys([id, hash, os.getpid], ("uses a number that changes from run to run", _PLAIN)),
}
_LOGGING = ("debug", "info", "warning", "error", "critical", "log")
_DISPLAYS = frozenset([print, warnings.warn, *(getattr(logging, name) for name in _LOGGING)])


def is_users(module: str | None) -> bool:
    """Whether code from the module of this name is watched. A user's own `statistics.py` is."""
    top = (module or "").partition(".")[0]
    if top not in _LIBRARIES:
        return True
    file = getattr(sys.modules.get(top), "__file__", None) or ""
    return top in sys.stdlib_module_names and file.endswith(".py") and not file.startswith(os.path.dirname(os.__file__))


def forbidden(function: object) -> tuple[str, str] | None:
    """What calling this would do that no rule may, and what to write instead."""
    if _DRAWING.match(getattr(function, "__name__", "")):
        return DRAWS
    package = (getattr(function, "__module__", None) or "").partition(".")[0]
    if package in _STARTERS and _STARTING.match(getattr(function, "__name__", "")):
        return _ELSEWHERE
    return _FORBIDDEN.get(function)


def displays(function: object) -> bool:
    if isinstance(function, MethodType | BuiltinFunctionType):
        owner = function.__self__
        if isinstance(owner, logging.Logger | logging.LoggerAdapter):
            return function.__name__ in _LOGGING
        if owner is sys.stdout or owner is sys.stderr:
            return True
    return function in _DISPLAYS
