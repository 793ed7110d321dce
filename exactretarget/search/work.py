"""Work that has a limit of its own, and still counts towards its method's turn."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..kernel.limits import Meter, OutOfWork, metered, tick


@contextmanager
def counted(allowance: int) -> Iterator[Meter]:
    meter = Meter(allowance)
    try:
        with metered(allowance) as meter:
            yield meter
    finally:
        with suppress(OutOfWork):  # the outer meter raises at its next tick
            tick(min(meter.spent, allowance) // meter.rate)
