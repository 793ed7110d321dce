"""A user's function as a decision tree, by running it on unknowns once for each feasible path."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.group import Point
from ...kernel.limits import TooLarge, within
from ...kernel.problem import MAX_TREE_OUTCOMES
from ...kernel.region import whole_space
from ...kernel.tree import Branch, Cases
from ...supply.cases import Questions
from ...trace.caller import Caller, WatchMore
from ..arith.paths import Diverged, Path, explore

_PATHS_AFTER_A_SORT = 30


def _leaves(caller: Caller, order: int = 0, against: Cases | None = None) -> Iterator[tuple[Path, str | None]]:
    """Each path with its verdict, or None outside Θ. It "differs" where `against` has another."""
    space = caller.problem.space
    within(space.group.d, MAX_TREE_OUTCOMES, "the number of outcomes for a decision tree")

    def run(path: Path) -> str | None:
        verdict = caller.on_path(path, order) if path.holds(space.condition) else None
        if against and verdict and not caller.agree(path, against.follow(path.ask), verdict):
            if path.point() is None:
                raise TooLarge("a path on which the function may do otherwise was neither reached nor ruled out")
            return "differs"
        return verdict

    try:
        for number, leaf in enumerate(explore(run, space.width, whole_space(space))):
            if number == _PATHS_AFTER_A_SORT:
                caller.sort_by_forks()
            yield leaf
    except Diverged:
        raise caller.unsteady(None) from None
    caller.require_replayed()


def trace(caller: Caller) -> Cases:
    while True:
        with suppress(WatchMore):
            return _trace(caller)


def _trace(caller: Caller) -> Cases:
    questions = Questions()
    waiting: list[Branch | None] = []  # the finished "yes" subtrees of the forks above this path
    branch: Branch | None = None
    for path, branch in _leaves(caller):
        for turn in reversed([turn for turn in path.turns if turn.fork]):
            if turn.answer:
                waiting.append(branch)
                break
            yes = waiting.pop()
            if yes is not None:
                branch = yes if branch is None or branch == yes else questions.ask(turn.comparison, yes, branch)
    tree = questions.cases("tie" if branch is None else branch)
    if point := disagreement(caller, tree, first_order=1):
        raise caller.order_matters(point)
    return tree


def disagreement(caller: Caller, tree: Cases, first_order: int = 0) -> Point | None:
    """A point of Θ where the function and the tree name different winners, in some order of the function's sets."""
    order = first_order
    while order < caller.orders:  # a run may meet a larger set, and ask for more orders
        with suppress(WatchMore):
            for path, verdict in _leaves(caller, order, tree):
                if verdict == "differs":
                    return path.point()
            order += 1
    return None
