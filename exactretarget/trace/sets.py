"""The sets that a user's function meets: X, which has an order, and its own, which have none."""

import itertools
import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Set
from typing import Any

_EVERY_ORDER_UP_TO = 4


class OptionSet(Set[str]):
    """X: a read-only set that iterates in the order of u, as do the sets made from it."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys(names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}"

    def intersection(self, other: Iterable[object]) -> "OptionSet":
        return OptionSet(filter(set(other).__contains__, self))

    def difference(self, other: Iterable[object]) -> "OptionSet":
        return self - set(other)  # type: ignore[return-value]

    def union(self, other: Iterable[str]) -> "OptionSet":
        return OptionSet([*self, *other])

    def issubset(self, other: Iterable[object]) -> bool:
        return self <= set(other)

    def issuperset(self, other: Iterable[object]) -> bool:
        return self >= set(other)

    __and__ = __rand__ = intersection
    __or__ = __ror__ = union  # type: ignore[assignment]


def orders(size: int) -> int:
    """How many orders are tried: all of them, or each rotation in both directions."""
    return math.factorial(size) if size <= _EVERY_ORDER_UP_TO else 2 * size


def _key(item: object) -> tuple[int, Any]:
    if isinstance(item, tuple | frozenset):
        return 2, (list if isinstance(item, tuple) else sorted)(map(_key, item))
    return (0, item) if isinstance(item, numbers.Real) else (1, repr(item))


def arranged(items: Iterable[Any], order: int) -> list[Any]:
    listed = sorted(items, key=_key)
    order %= orders(len(listed))
    if len(listed) <= _EVERY_ORDER_UP_TO:
        return list(next(itertools.islice(itertools.permutations(listed), order, None)))
    turn, backwards = divmod(order, 2)
    return (listed[turn:] + listed[:turn])[:: -1 if backwards else 1]


Arrange = Callable[[list[Any]], list[Any]]


class Unordered(set[Any]):
    """A set whose order the run chooses."""

    arrange: Arrange

    def __iter__(self) -> Iterator[Any]:
        return iter(self.arrange(list(set.__iter__(self))))

    def pop(self) -> Any:
        for item in self:
            self.remove(item)
            return item
        return super().pop()


class FrozenUnordered(frozenset[Any]):
    arrange: Arrange

    def __iter__(self) -> Iterator[Any]:
        return iter(self.arrange(list(frozenset.__iter__(self))))


def unordered(items: set[Any] | frozenset[Any], arrange: Arrange) -> Unordered | FrozenUnordered:
    found = Unordered(items) if isinstance(items, set) else FrozenUnordered(items)
    found.arrange = arrange
    return found
