"""Counting one orbit for `orbit`. No certificate is written, so any exact method will do."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeVar

from ...errors import InputError
from ...formats.problems import Source
from ...kernel import linear, orbits
from ...kernel.arithmetic import AT_A_POINT
from ...kernel.group import Group, Point, multinomial
from ...kernel.limits import MAX_LISTED, Refused, TooLarge, metered, within
from ...kernel.numbers import Number
from ...kernel.orbits import Count
from ...kernel.parameters import samples
from ...kernel.problem import Problem
from ...kernel.rules import Function
from ...kernel.space import Runs, expand, tally
from ...kernel.tree import Tree
from ...notation import mixtures
from ...notation.encoding import compress
from ...supply.cosets import Cosets, double_cosets
from ..arith.definedness import require_defined
from ..arith.inhabitant import inhabitant
from ..certify import require_rule
from ..functions.isolation import isolated
from ..ledger import ALLOWANCE
from ..workers import provenance
from . import costs

T = TypeVar("T")
_QUICK_WORK = 300_000  # below this, nothing cleverer than the kernel's own count pays
_QUICK_POINTS = 5_040
_MAX_POINTS = 50_000_000  # to decide one by one
_COSET_WORK = 5_000_000  # for a count that is past the other methods' limits
_TASKS = 48
_TREE_OUTCOMES = 64  # that can meet in the middle


def _spread(
    count: Callable[[Sequence[T]], Counter[Any]], parts: Sequence[T], executor: Executor | None
) -> Counter[Any]:
    """The parts are independent and counts add, so the result does not depend on who runs which."""
    if executor is None:
        return count(parts)
    futures = [executor.submit(count, parts[k::_TASKS]) for k in range(min(_TASKS, len(parts)))]
    try:
        return sum((future.result() for future in futures), Counter[Any]())
    finally:
        for future in futures:
            future.cancel()


def _count_listed(source: Source, parts: Sequence[tuple[Point, Point]]) -> Counter[str]:
    """A part is some first coordinates, with the values that are left for the rest."""
    counter = OrbitCounter(source, source.problem())
    points = (head + tail for head, rest in parts for tail in Group(len(rest)).orbit(rest))
    return Counter(counter.verdict(p) for p in points if linear.holds(counter.problem.space.where, p))


def _count_checked(source: Source, parts: Sequence[tuple[Point, Point]]) -> Counter[str]:
    """A worker that is not our own child may hold another project's modules, so a rule file runs isolated there."""
    task = partial(_count_listed, source, parts)
    return task() if provenance.uses.get() is None else isolated(source.function, task)


def _heads(point: Point, most: int) -> list[tuple[Point, Point]]:
    """Parts of at most that many points each."""
    parts, waiting = [], list[tuple[Point, Point]]([((), point)])
    while waiting:
        head, rest = waiting.pop()
        if multinomial(Counter(rest).values()) <= max(most, 1):
            parts.append((head, rest))
        else:
            waiting += [((*head, rest[i]), rest[:i] + rest[i + 1 :]) for i in map(rest.index, dict.fromkeys(rest))]
    return parts


class OrbitCounter:
    @staticmethod
    def prepare(source: Source) -> "OrbitCounter":
        """With an MDP's options listed, unless there are too many and policy iteration can do without."""
        require_rule(source)
        problem = source.problem()
        if free := problem.space.free:
            names = ", ".join(p.name for p in free)
            near_one = (min(samples(p.range, 1), key=lambda x: max(x - 1, 1 - x)) for p in free)
            flags = " ".join(f"--set parameters.{p.name}={x}" for p, x in zip(free, near_one, strict=True))
            raise InputError(
                f"parameters: an orbit has one value of each, but {names} can vary. Give values, as in {flags}"
            )
        if problem.mdp:
            from ..mdp import listing, values

            if problem.space.unwritten:
                raise TooLarge("the policies behind `optimal` in [space] are too many to list")
            try:
                return OrbitCounter(*listing.listed(source, problem))
            except TooLarge:
                if not values.can_plan(problem, problem.mdp):
                    raise
                values.require_selected(problem.mdp)
        return OrbitCounter(source, problem)

    def __init__(self, source: Source, problem: Problem) -> None:
        self.source, self.problem = source, problem
        self.verdict: Callable[[Point], str] = self.problem.verdict
        self.values: Callable[[Point], list[Any]] | None = None
        self._caller = None
        if source.function:
            from ...trace.caller import Caller

            self._caller = Caller(problem, source.function)
            self.verdict, self.values = self._caller.verdict, self._caller.values
        elif problem.mdp and problem.unlisted:
            from ..mdp import planning
            from ..mdp.values import values as planned

            at_a_point = cache(partial(planned, problem, planning.Planner(problem.mdp)))
            self.values = values = partial(mixtures.expectation, problem.space, at_a_point)
            self.verdict = lambda point: AT_A_POINT.winner(*values(point))

    def start(self, at: Runs | None) -> Runs:
        space = self.problem.space
        if at is None and space.kind not in ("orbit", "distribution"):
            raise InputError("at: no point is given. Pass one number for each outcome, as in --at=10,5,0.")
        if at is not None and space.kind == "distribution":
            raise InputError("at: the space is one distribution's orbit, and holds no points. Leave --at out.")
        return at or compress(space.seed)

    def _tree(self, size: int) -> Tree | None:
        """The rule's tree behind `where`, if it is linear and costs less to make than deciding every point."""
        from ..arith.unfolding import linear_tree

        problem = replace(self.problem, space=replace(self.problem.space, kind="reals"))  # or the orbit would be listed
        try:
            if self.source.function is None:
                return linear_tree(problem, size)
            if size <= MAX_LISTED:
                return None
            from ...trace.caller import Caller
            from ..functions.tracing import trace

            cases = trace(Caller(problem, self.source.function))
            if all(question.comparison.form.linear for question in cases.questions):
                return problem.guarded(cases.tree)
            return linear_tree(replace(problem, rule=Function("", cases, inexact=False)), size)
        except (Refused, InputError):
            return None

    def _large(self, counts: Counter[Number], executor: Executor | None) -> Counter[Any] | None:
        """Under all of S_d. None where the kernel's count by cells is the best method."""
        problem, size = self.problem, multinomial(counts.values())
        if problem.unlisted:
            within(size, MAX_LISTED, "the number of points for policy iteration")
            return self._one_by_one(counts, size // 8, executor) if executor else None
        work = costs.of_deals(problem, list(counts.values())) if problem.symmetric else size * 60
        if work <= _QUICK_WORK:
            return None
        if problem.d <= _TREE_OUTCOMES and (tree := self._tree(work // 20)):
            from .halves import Halves

            halves = Halves(tree, tuple(counts), tuple(counts.values()))
            if (parts := halves.portions()) and size // 10_000 < work:
                return _spread(halves.count, parts, executor)
        if (
            problem.symmetric
            and work <= ALLOWANCE // 2
            and (executor is None or work < size * costs.of_verdict(problem) // 4)
        ):
            return None
        within(size, _MAX_POINTS // (1 + problem.d // 16), "the number of points to decide one by one")
        return self._one_by_one(counts, _QUICK_POINTS, executor)

    def _one_by_one(self, counts: Counter[Number], most: int, executor: Executor | None) -> Counter[Any]:
        return _spread(partial(_count_checked, self.source), _heads(tuple(counts.elements()), most), executor)

    def _small(self, runs: Runs) -> Count:
        if self.values is None:
            with metered(ALLOWANCE):
                return orbits.count(self.problem, runs)
        space = self.problem.space
        return Count.of(Counter(map(self.verdict, mixtures.distinct(space, space.orbit(expand(runs))))))

    def cosets(self, runs: Runs) -> Cosets:
        require_defined(self.problem, runs)
        with metered(ALLOWANCE):
            found = double_cosets(self.problem, runs, self.verdict)
        if not found.cosets:
            inhabitant(self.problem)
        return found

    def count(self, runs: Runs, executor: Executor | None = None) -> Count:
        require_defined(self.problem, runs)
        space, counts = self.problem.space, tally(runs)
        large = space.group.full and space.filtered and space.allows(counts)
        try:
            found = self._large(counts, executor) if large else None
            count = self._small(runs) if found is None else Count.of(found)
        except TooLarge:
            if self.problem.symmetric and not self.problem.unlisted:
                with suppress(TooLarge), metered(_COSET_WORK):
                    return double_cosets(self.problem, runs).count
            raise
        if not any(count):
            inhabitant(self.problem)  # an empty space is an error, where an orbit that misses it is not
        return count
