"""A user's function as a decision tree, by running it on unknowns once for each feasible path."""

from collections.abc import Iterator
from contextlib import suppress

from ..kernel import linear, splits
from ..kernel.group import Point
from ..kernel.limits import within
from ..kernel.linear import Junction
from ..kernel.problem import MAX_TREE_OUTCOMES
from ..kernel.tree import Branch, Builder, Tree
from ..trace.caller import Caller, WatchMore
from .paths import Diverged, Path, explore


def _leaves(caller: Caller, order: int = 0, against: Tree | None = None) -> Iterator[tuple[Path, str | None]]:
    """Each path with its verdict, or None outside Θ. Paths are divided until `against` has one verdict on each."""
    space, d = caller.problem.space, caller.problem.d
    within(d, MAX_TREE_OUTCOMES, "the number of outcomes for a decision tree")
    inside = Junction("all", (*(linear.renamed(space.each, i.__add__) for i in range(d)), space.where))

    def run(path: Path) -> str | None:
        verdict = caller.on_path(path.ask, path.points, order) if path.holds(inside) else None
        here = against.root if against and verdict else ""
        while against and isinstance(here, int):
            form, branches = against.nodes[here]
            # Signs that lead to the same place need not be told apart.
            for here in dict.fromkeys(branches):
                signs = sum(s for s, branch in zip(linear.SIGNS, branches, strict=True) if branch == here)
                if path.ask(linear.Atom(form, signs)):
                    break
        return verdict

    try:
        yield from explore(run, d, splits.whole_space(space))
    except Diverged:
        raise caller.unsteady(None) from None


def trace(caller: Caller) -> Tree:
    while True:
        with suppress(WatchMore):
            return _trace(caller)


def _trace(caller: Caller) -> Tree:
    builder = Builder()
    waiting: list[Branch | None] = []  # the finished "yes" subtrees of the forks above this path
    branch: Branch | None = None
    for path, branch in _leaves(caller):
        for step in reversed([step for step in path.steps if step.fork]):
            if step.answer:
                waiting.append(branch)
                break
            yes = waiting.pop()
            if yes is not None:
                branch = yes if branch is None else builder.test(step.atom, yes, branch)
    tree = builder.tree("tie" if branch is None else branch)
    if point := disagreement(caller, tree, first_order=1):
        raise caller.order_matters(point)
    return tree


def disagreement(caller: Caller, tree: Tree, first_order: int = 0) -> Point | None:
    """A point of Θ where the function and the tree name different winners, in some order of the function's sets."""
    order = first_order
    while order < caller.orders:  # a run may meet a larger set, and ask for more orders
        with suppress(WatchMore):
            for path, verdict in _leaves(caller, order, tree):
                if verdict and tree.verdict(point := path.point()) != verdict:
                    return point
            order += 1
    return None
