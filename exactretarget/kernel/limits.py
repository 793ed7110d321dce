"""How the kernel refuses, and the one meter that bounds its work."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

# On what a certificate holds. Past one of these it is invalid.
MAX_BYTES = 20_000_000
MAX_VALUES = 1_000_000  # in the JSON text
MAX_DIGITS = 2_000
MAX_NESTING = 100
MAX_EVIDENCE = 16
# On what checking it takes. Past one of these it is not checked.
MAX_WORK = 200_000_000  # a unit is about a microsecond
MAX_LISTED = 500_000  # points or group elements that are written out one by one
MAX_OPTIONS = 100_000  # options, or outcomes as cells, that are written out one by one
MAX_COORDINATES = 10_000_000  # listed points times outcomes


class Refused(Exception):
    """The kernel does not accept a certificate. `places` leads to the cause, from the outside in."""

    def __init__(self, reason: str, places: tuple[str, ...] = ()) -> None:
        super().__init__(reason)
        self.reason, self.places = reason, places

    def __str__(self) -> str:
        return ": ".join([*self.places, self.reason])


class Invalid(Refused):
    """The certificate does not establish what it says."""


class Malformed(Invalid):
    """It is not written as the format specifies."""


class Oversized(Malformed):
    """It holds more than the format allows."""


class TooLarge(Refused):
    """Checking would take too much work or memory. This says nothing about the claim."""


class OutOfWork(TooLarge):
    """The meter ran out."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Invalid(reason)


def within(amount: int, limit: int, what: str, refusal: type[Refused] = TooLarge) -> None:
    if amount > limit:
        raise refusal(f"{what} is past the limit of {limit:,}")


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        refusal.places = (place, *refusal.places)
        raise


@dataclass
class Meter:
    allowance: int
    spent: int = 0
    rate: int = 1  # how many times slower than short integers the longest numbers so far are


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metered(allowance: int = MAX_WORK) -> Iterator[Meter]:
    token = _meter.set(meter := Meter(allowance))
    try:
        yield meter
    finally:
        _meter.reset(token)


def tick(units: int) -> None:
    """Work is counted, not timed, so that the speed of a machine decides nothing."""
    if meter := _meter.get():
        meter.spent += units * meter.rate
        if meter.spent > meter.allowance:
            raise OutOfWork(f"the work is past the limit of {meter.allowance:,} units")


def weigh(bits: int) -> None:
    """A number of this length is in use from now on."""
    if bits >= 512 and (meter := _meter.get()):
        meter.rate = max(meter.rate, 1 + bits * bits // 512**2)
