"""Every way that one call's draws can fall, as a tree that is kept from one path to the next.

A run is fixed by the answers that it gets, from the unknowns and from its draws. So a branch is run once, however many
paths it lies on, and after that only its questions are asked again.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from ..kernel.group import Point
from ..kernel.linear import Comparison
from .real import Untraceable

T = TypeVar("T")
MAX_BRANCHES = 10_000  # of one call, at one point or on one path


class Path(Protocol):
    """One way for the unknowns to answer a run's questions."""

    def ask(self, comparison: Comparison) -> bool: ...

    def implies(self, comparison: Comparison) -> bool: ...

    def points(self) -> Sequence[Point]: ...


class TooMany(Exception):
    """The draws have more than MAX_BRANCHES branches."""


class Query(NamedTuple):
    comparison: Comparison
    forks: bool  # `ask`, not `implies`

    def put_to(self, path: Path | None) -> bool:
        assert path
        return (path.ask if self.forks else path.implies)(self.comparison)


Question = Query | int  # a number asks for one of so many results of a draw
Step = tuple[Question, int]


class Course:
    """One run's answers. The first are given; after those, the path answers, and each draw has its first result."""

    def __init__(self, path: Path | None = None, given: Sequence[Step] = ()) -> None:
        self.path, self._given = path, given
        self.steps: list[Step] = []
        self.forks = 0
        self._asked: dict[Comparison, bool] = {}

    @property
    def strayed(self) -> bool:
        """Of a run that has ended: whether it asked something else than an earlier one with the same answers."""
        return len(self.steps) < len(self._given)

    def _answer(self, question: Question) -> int:
        if len(self.steps) >= len(self._given):
            self.steps.append((question, 0 if isinstance(question, int) else question.put_to(self.path)))
        elif self._given[len(self.steps)][0] == question:
            self.steps.append(self._given[len(self.steps)])
        else:
            self._given = [(0, 0)] * (len(self._given) + 1)  # nothing matches from now on, whatever the rule catches
            raise Untraceable
        return self.steps[-1][1]

    def ask(self, comparison: Comparison) -> bool:
        if (answer := self._asked.get(comparison)) is None:
            answer = self._asked[comparison] = bool(self._answer(Query(comparison, True)))
        return answer

    def implies(self, comparison: Comparison) -> bool:
        return bool(self._answer(Query(comparison, False)))

    def fork(self, count: int) -> int:
        self.forks += count > 1
        return self._answer(count) if count > 1 else 0


class _Node(Generic[T]):
    __slots__ = ("answer", "children", "leaf", "parent", "question")

    def __init__(self, parent: "_Node[T] | None" = None, answer: int = 0) -> None:
        self.parent, self.answer = parent, answer
        self.question: Question | None = None
        self.leaf: T | None = None
        self.children: dict[int, _Node[T]] = {}

    def child(self, answer: int) -> "_Node[T]":
        if answer not in self.children:
            self.children[answer] = _Node(self, answer)
        return self.children[answer]

    def history(self) -> list[Step]:
        steps, node = list[Step](), self
        while node.parent and node.parent.question is not None:
            steps.append((node.parent.question, node.answer))
            node = node.parent
        return steps[::-1]


class Branches(Generic[T]):
    def __init__(self) -> None:
        self._root = _Node[T]()

    def on(self, path: Path | None, run: Callable[[Course], T]) -> Iterator[T]:
        """What `run` gives on each branch. The path gets the same questions, whichever branches are known already."""
        pending, count = [self._root], 1

        def follow(node: _Node[T], answer: int) -> _Node[T]:
            nonlocal count
            if isinstance(node.question, int):
                if (count := count + node.question - 1) > MAX_BRANCHES:
                    raise TooMany
                pending.extend(map(node.child, range(node.question - 1, 0, -1)))
            return node.child(answer)

        while pending:
            node = pending.pop()
            while node.question is not None:
                node = follow(node, 0 if isinstance(node.question, int) else node.question.put_to(path))
            if (leaf := node.leaf) is None:
                course = Course(path, given := node.history())
                leaf = run(course)
                if course.forks:  # a rule that does not draw is run afresh on each path
                    for question, answer in course.steps[len(given) :]:
                        node.question = question
                        node = follow(node, answer)
                    node.leaf = leaf
            yield leaf
