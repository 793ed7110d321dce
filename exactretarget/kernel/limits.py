"""How the kernel refuses, and the limits past which it does."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

MAX_BYTES = 20_000_000
MAX_DIGITS = 2_000
MAX_NESTING = 50
MAX_EVIDENCE = 8
MAX_LISTED = 500_000  # points, group elements, options or paths that are written out one by one
MAX_COORDINATES = 10_000_000  # listed points times outcomes
MAX_WORK = 100_000_000  # for each piece of evidence; a unit is about a microsecond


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
    spent: int = 0
    paid: set[Hashable] = field(default_factory=set)


_budget: ContextVar[_Budget] = ContextVar("budget")


@contextmanager
def budget() -> Iterator[None]:
    token = _budget.set(_Budget())
    try:
        yield
    finally:
        _budget.reset(token)


def spend(units: int, what: str, once: Hashable = None) -> None:
    """Pay before working. Work that is cached under the key `once` is paid for once in each budget."""
    current = _budget.get(None) or _Budget()
    if once is None or once not in current.paid:
        within(current.spent + units, MAX_WORK, f"the work of {what}")
        current.spent += units
        current.paid.add(once)
