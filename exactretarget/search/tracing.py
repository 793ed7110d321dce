"""A user's function as a decision tree, by running it on unknowns once for each feasible path."""

from collections.abc import Iterator
from typing import Any, NoReturn

from ..errors import InputError
from ..kernel import linear, splits
from ..kernel.group import Point
from ..kernel.limits import within
from ..kernel.linear import Junction
from ..kernel.problem import MAX_TREE_OUTCOMES
from ..kernel.rules import winner
from ..kernel.tree import Branch, Builder, Tree
from ..notation.numbers import meaning
from .functions import Caller
from .paths import Diverged, Path, explore
from .scalars import Exact, Unknown, Untraceable, on_long_float

_INSTEAD = (
    "Only comparisons, sums and constant multiples of utilities can be traced. "
    "Give [space] a grid, orbit or points, where any function works, or use a built-in rule such as boltzmann."
)


class _Tracer:
    def __init__(self, caller: Caller) -> None:
        self.caller, self.problem = caller, caller.problem
        space = self.problem.space
        within(self.problem.d, MAX_TREE_OUTCOMES, "the number of outcomes for a decision tree")
        each = (linear.renamed(space.each, i.__add__) for i in range(self.problem.d))
        self.inside = Junction("all", (*each, space.where))
        self.refusal: str | None = None  # kept, in case a bare `except:` swallows the exception

    def refuse(self, what: str, mend: str = _INSTEAD) -> NoReturn:
        self.refusal = self.refusal or f"{self.caller.line()}: the rule cannot be traced: it {what}. {mend}"
        raise Untraceable

    def _long_float(self, value: float) -> None:
        if meaning(value) is not None:
            return
        mend = 'Float arithmetic rounds, so write constants exactly, as in Fraction("0.3"), or give [space] a grid.'
        self.refuse(f"uses the float {value!r}, which is neither a short decimal nor a simple fraction", mend)

    def _symbolic(self, path: Path) -> list[Any]:
        def unknown(terms: linear.Vector) -> Unknown | Exact:
            return Unknown(dict(terms), 0, path.ask, self.refuse) if terms else Exact(0)

        utilities = [unknown(o.vector) for o in self.problem.listed]
        token = on_long_float.set(self._long_float)
        try:
            return self.caller.call(utilities, [unknown(((i, 1),)) for i in range(self.problem.d)])
        except Untraceable:
            return []
        except (Exception, SystemExit) as error:
            if self.refusal is None:
                self.caller.at(path.point())  # an error that numbers raise as well is reported with its θ
                cause = f"the rule cannot be traced: on an unknown, it raised {type(error).__name__}: {error}"
                self.refusal = f"{self.caller.line(error)}: {cause}. {_INSTEAD}"
            return []
        finally:
            on_long_float.reset(token)

    def run(self, path: Path) -> str | None:
        """The verdict on this path; None outside Θ, where the function is never called."""
        if not path.holds(self.inside):
            return None
        values = self._symbolic(path)
        if self.refusal:
            if "uses the float" in self.refusal:
                self.caller.at(path.point())  # a random float is better reported as randomness
            raise InputError(self.refusal)
        verdict, point = winner(*values), path.point()
        if [v.at(point) if isinstance(v, Unknown) else v for v in values] != self.caller.at(point):
            raise self.caller.unsteady(point)
        return verdict


def _leaves(caller: Caller, against: Tree | None = None) -> Iterator[tuple[Path, str | None]]:
    """Each path with its verdict. Paths are divided further, until `against` has one verdict on each."""
    tracer = _Tracer(caller)

    def run(path: Path) -> str | None:
        verdict = tracer.run(path)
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
        yield from explore(run, caller.problem.d, splits.whole_space(caller.problem.space))
    except Diverged:
        raise caller.unsteady(None) from None


def trace(caller: Caller) -> Tree:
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
    return builder.tree("tie" if branch is None else branch)


def disagreement(caller: Caller, tree: Tree) -> Point | None:
    """A point of Θ where the function and the tree name different winners, if there is one."""
    points = (path.point() for path, verdict in _leaves(caller, tree) if verdict)
    return next((point for point in points if tree.verdict(point) != caller.verdict(point)), None)
