"""Long methods take turns, by the work that each has done, so that none starves and no clock decides the order."""

from collections.abc import Generator, Iterator, Mapping
from typing import TypeVar

from ..kernel.limits import TooLarge, metered
from .ledger import Ledger

T = TypeVar("T")
Task = Generator[None, None, T]  # it yields wherever it may be paused

_TURN = 100_000
_ENDLESS = 10**15


def finished(task: Task[T]) -> T:
    while True:
        try:
            next(task)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]


def in_turns(ledger: Ledger, tasks: Mapping[str, Iterator[None]]) -> None:
    spent = dict.fromkeys(tasks, 0)
    while spent:
        stage = min(spent, key=spent.__getitem__)
        ledger.begin(stage)
        with metered(_ENDLESS) as meter:
            try:
                while meter.spent < _TURN:
                    meter.spent += 10
                    next(tasks[stage])
            except StopIteration:
                del spent[stage]
            except TooLarge as limit:
                ledger.note(f"{stage}: {limit}")
                del spent[stage]
            else:
                spent[stage] += meter.spent // meter.rate
