"""How the kernel refuses, and the limits past which it does."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

MAX_BYTES = 20_000_000
MAX_VALUES = 1_000_000  # in the JSON text
MAX_DIGITS = 2_000
MAX_NESTING = 50
MAX_EVIDENCE = 8
MAX_LISTED = 500_000  # points, group elements or paths that are written out one by one
MAX_OPTIONS = 100_000  # options, or outcomes as cells, that are written out one by one
MAX_COORDINATES = 10_000_000  # listed points times outcomes
MAX_WORK = 20_000_000  # for one step, such as a piece of evidence; a unit is about a microsecond
MAX_TOTAL_WORK = 40_000_000


class Refused(Exception):
    """The certificate does not establish what it says."""


class TooLarge(Refused):
    """Checking would pass one of the limits."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refused(reason)


def within(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise TooLarge(f"{what} is past the limit of {limit:,}")


@dataclass
class _Budget:
    rate: int = 1  # how many times slower than short integers the numbers in use are
    spent: int = 0
    paid: set[Hashable] = field(default_factory=set)


_step: ContextVar[_Budget] = ContextVar("step")
_whole: ContextVar[_Budget] = ContextVar("whole")


@contextmanager
def budget(rate: int = 1, *, whole: bool = False) -> Iterator[None]:
    """A fresh allowance of work: for one step, or for all the steps of a whole certificate together."""
    current = _whole if whole else _step
    token = current.set(_Budget(rate))
    try:
        yield
    finally:
        current.reset(token)


def raise_rate(least: int = 1) -> int:
    """Charge the rest of this step at least so many times over. Returns the rate."""
    step = _step.get(None) or _Budget()
    step.rate = max(step.rate, least)
    return step.rate


def afford(units: int, what: str) -> None:
    """Refuse now, if work that will be paid for bit by bit is sure to pass a limit."""
    step, whole = _step.get(None) or _Budget(), _whole.get(None)
    within(step.spent + units * step.rate, MAX_WORK, f"the work of {what}")
    if whole:
        within(whole.spent + units * step.rate, MAX_TOTAL_WORK, "the work on the whole certificate")


def spend(units: int, what: str, once: Hashable = None) -> None:
    """Pay before working. Work that is cached under the key `once` is paid for once in each step."""
    step, whole = _step.get(None) or _Budget(), _whole.get(None)
    if once is None or once not in step.paid:
        afford(units, what)
        step.spent += units * step.rate
        step.paid.add(once)
        if whole:
            whole.spent += units * step.rate
