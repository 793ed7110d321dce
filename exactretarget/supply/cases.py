"""A tree from a procedure that asks for signs, by running it down every path."""

from collections.abc import Callable, Sequence
from typing import Protocol, Self, TypeVar

from ..kernel.arithmetic import Arithmetic
from ..kernel.linear import Comparison
from ..kernel.signs import EQ, GT
from ..kernel.term import Value
from ..kernel.tree import Branch, Cases, Question


class Path(Protocol):
    def given(self, comparison: Comparison, answer: bool) -> Self | None: ...


P = TypeVar("P", bound=Path)


class Questions:
    """Builds `Cases` from the leaves up. Equal subtrees are shared."""

    def __init__(self) -> None:
        self._numbers: dict[Question, int] = {}

    def ask(self, comparison: Comparison, yes: Branch, no: Branch) -> int:
        return self._numbers.setdefault(Question(comparison, yes, no), len(self._numbers))

    def cases(self, root: Branch) -> Cases:
        return Cases(tuple(self._numbers), root)


def unfold(start: P, step: Callable[[P], Comparison | str]) -> Cases:
    """`step` gives the next question on a path, or its leaf."""
    questions, built = Questions(), list[Branch | None]()
    pending: list[P | Comparison | None] = [start]
    while pending:
        item = pending.pop()
        if isinstance(item, Comparison):
            no, yes = built.pop(), built.pop()
            either = next((branch for branch in (yes, no) if branch is not None), "tie")
            built.append(questions.ask(item, either, either if no is None else no))
        elif item is None:
            built.append(None)  # no θ comes here, so the other branch will do
        elif isinstance(found := step(item), str):
            built.append(found)
        else:
            pending += [found, item.given(found, False), item.given(found, True)]
    return questions.cases("tie" if built[0] is None else built[0])


def levels(values: Sequence[Value], arithmetic: Arithmetic, begun: list[list[int]] | None = None) -> list[list[int]]:
    """The positions in levels of equal value, best level first, by binary insertion into `begun` if it is given."""
    found = [] if begun is None else begun
    for position in range(sum(map(len, found)), len(values)):
        value, low, high = values[position], 0, len(found)
        while low < high:
            middle = (low + high) // 2
            if arithmetic.compare(value, values[found[middle][0]], GT):
                high = middle
            elif arithmetic.compare(value, values[found[middle][0]], EQ):
                found[middle].append(position)
                break
            else:
                low = middle + 1
        else:
            found.insert(low, [position])
    return found
