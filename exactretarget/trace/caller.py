"""Calling a user's function f(X, u), and saying where it went wrong."""

import inspect
import linecache
import traceback
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from fractions import Fraction
from io import StringIO
from typing import Any

from ..errors import InputError, quoted
from ..kernel.decode.problem import LETTERS
from ..kernel.group import Point
from ..kernel.limits import TooLarge
from ..kernel.options import A, B
from ..kernel.problem import Problem
from ..kernel.term import Term, Value, combination, variable
from ..notation.encoding import compress
from ..notation.names import Names
from ..notation.numbers import short
from . import balls, outside
from .branches import MAX_BRANCHES, Branches, Course, Path, TooMany
from .real import Real, Untraceable, exact
from .replay import change, departure, drawn
from .run import ExactRun, Run
from .sets import OptionSet
from .uniform import Uniform
from .unwatched import Unwatched
from .watching import Site

_SHAPE = "A rule f(X, u) gets a set X of option names and a dict u from each name to its utility, and returns a number."
_NO_MEMORY = "Make it depend on the values in X and u alone, with no counter, and no cache but functools.cache."
_ALWAYS_REPLAYED = 400  # after so many calls, only one that takes new steps is replayed in full
_MAX_STEPS = 3_000_000  # of the branches of one call, which are kept until they are replayed
_FORKED_SORT = 6
Points = Callable[[], Sequence[Point]]


class WatchMore(Exception):
    """The runs so far must be made again, as when a replay meets code of the user's that they did not watch."""


class Utilities(dict[str, Any]):
    """u: each option's utility."""

    outcomes: dict[str, Any]  # each outcome's coordinate
    options: dict[str, dict[str, Any]]  # each option's coefficient on its outcomes
    parameters: dict[str, Any]


@dataclass
class _Branch:
    """One call, with one result for each of its draws."""

    side: int
    share: Real | float  # of the expectation: what it returned, times its chance
    draws: bool
    run: ExactRun | None  # until it has been replayed


def _place(site: Site) -> str:
    code = linecache.getline(site.file, site.line).strip()
    return f"{site.file}, line {site.line}" + (f" (`{code}`)" if code else "")


class Caller:
    def __init__(self, problem: Problem, function: Callable[..., Any]) -> None:
        self.problem, self.names = problem, Names.of(problem)
        self.function, self._defined = function, inspect.unwrap(function)  # a rule file loads now, not at some θ
        self.option_names = list(map(self.names.option, problem.listed))
        self.outcome_names = list(self.names)
        sides = [(name, o.side) for name, o in zip(self.option_names, problem.listed, strict=True)]
        self.sets = [OptionSet(name for name, side in sides if side in wanted) for wanted in (A, B)]
        self.orders, self._unordered = 1, list[Site]()  # what the runs so far have asked for
        self._replays, self._routes = 0, set[int]()
        self._unwatched = Unwatched()
        self._sorted_sizes: set[int] | None = set()
        self._branches = defaultdict[tuple[int, int], Branches[_Branch]](Branches)  # on unknowns, by order and side
        self._replayed, self._unreplayed = set[Site](), set[Site]()  # the second were met on paths with no point

    def _where(self, site: Site | None) -> str:
        code = getattr(self._defined, "__code__", None)
        site = site or (Site(code.co_filename, code.co_firstlineno) if code else None)
        return _place(site) if site else "the rule"

    def theta(self, point: Point) -> str:
        values = (f", {name} = {short(x)}" for name, x in zip(self.names.free, point[self.names.d :], strict=True))
        return f"θ = {self.names.point(compress(point[: self.names.d]))}{''.join(values)}"

    def _call(self, run: Run, side: int, coordinates: Sequence[Value], number: Callable[[Value], Any]) -> Any:
        """f(A) or f(B). Each call gets its own u, so that a function which changes it does no harm."""
        d, listed = self.problem.d, list(zip(self.option_names, self.problem.listed, strict=True))
        u = Utilities((name, number(combination((c, coordinates[i]) for i, c in o.vector))) for name, o in listed)
        u.outcomes = dict(zip(self.outcome_names, map(number, coordinates[:d]), strict=True))
        u.options = {name: {self.outcome_names[i]: number(c) for i, c in o.vector} for name, o in listed}
        u.parameters = {name: x if isinstance(x, int) else number(x) for name, x in self.problem.fixed}
        u.parameters |= zip(self.names.free, map(number, coordinates[d:]), strict=True)
        for inner in (self._defined, getattr(self.function, "__wrapped__", None), *self._unwatched.functions):
            run.replacement(inner)
        return run.see(_RETURNED, run.replacement(self.function)(self.sets[side], u))

    def _plain(self, exact_run: ExactRun, side: int, point: Point, number: Callable[[Any], Any]) -> Run:
        run = Run(exact_run.order, drawn(exact_run, point))
        run.generators.meet_shared()
        with run.under_way(), redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
            try:
                with self._unwatched.looked_for():
                    self._call(run, side, point, number)
            except (Exception, SystemExit, Untraceable) as error:
                run.see(_RAISED, error)
        if escape := run.generators.escape():
            raise self._refusal(escape, None)
        return run

    def _replay(self, run: ExactRun, side: int, point: Point, twice: bool) -> None:
        """Floats are what a rule is written for. One that asks for a numerator is written for fractions."""
        number, known = Fraction if run.wants_fractions else balls.rough, len(self._unwatched.functions)
        plain = self._plain(run, side, point, number)
        if len(self._unwatched.functions) > known:
            self._branches.clear()
            raise WatchMore
        site = departure(run, plain, point)
        if twice and not site:
            site = change(plain, self._plain(run, side, point, number))
        if site:
            raise self._departure(site, point)

    def _departure(self, site: Site, point: Point) -> InputError:
        cause = f"the rule is not deterministic, or treats exact numbers unlike floats: at {self.theta(point)}"
        return InputError(f"{self._where(site if site.file else None)}: {cause}, two runs differ here. {_NO_MEMORY}")

    def _refusal(self, refusal: tuple[Site | None, str, str], point: Point | None) -> InputError:
        site, what, mend = refusal
        cause = f"the rule has no exact result at {self.theta(point)}" if point else "the rule cannot be traced"
        return InputError(f"{self._where(site)}: {cause}: it {what}. {mend}")

    def _failure(self, run: ExactRun, side: int, error: BaseException, point: Point) -> InputError:
        frames = traceback.walk_tb(error.__traceback__)
        own = [Site(f.f_code.co_filename, n) for f, n in frames if outside.is_users(f.f_globals.get("__name__"))]
        where, raised = self._where(own[-1] if own else None), f"{type(error).__name__}: {error}"
        misused = isinstance(error, TypeError | AttributeError | LookupError)
        if misused and type(error) not in self._plain(run, side, point, balls.rough).values[-1:] and own:
            mend = "Use the functions of math, numpy and scipy.special that the manual lists."
            return InputError(f"{where}: the rule cannot be traced: on an exact number, it raised {raised}. {mend}")
        mend = _SHAPE if misused else "Mend the rule, or leave θ out of the space."
        return InputError(f"{where}: the rule raised {raised}, at {self.theta(point)}. {mend}")

    def _branch(self, course: Course, order: int, side: int, at: Sequence[Value], points: Points) -> _Branch:
        run, failure = ExactRun(order, course), None
        run.sorted_sizes = self._sorted_sizes
        share: Real | float = 0
        with run.under_way(), suppress(Untraceable):
            try:
                share = _result(self._call(run, side, at, lambda value: Real(value, True)))
                if run.draws.results:
                    chance = run.draws.chance()
                    share = share if isinstance(share, float) else share * chance
            except (Exception, SystemExit) as error:
                failure = error
        if refusal := run.generators.escape() or run.refusal:
            raise self._refusal(refusal, None if course.path else points()[0])
        if isinstance(failure, TooLarge):
            raise failure
        if course.strayed:
            raise self.unsteady(None if course.path else points()[0])
        if failure and (found := points()):
            raise self._failure(run, side, failure, found[0]) from failure
        if failure:
            where = self._where(next((site for site in reversed(run.sites) if site.file), None))
            raise TooLarge(f"{where} raises {type(failure).__name__} on a path that was neither reached nor ruled out")
        self.orders, self._unordered = max(self.orders, run.orders), self._unordered or run.unordered
        return _Branch(side, share, course.forks > 0, run)

    def _side(self, path: Path | None, order: int, side: int, at: Sequence[Value], points: Points) -> list[_Branch]:
        known = self._branches[order, side] if path else Branches[_Branch]()
        found, steps = list[_Branch](), 0
        try:
            for branch in known.on(path, lambda course: self._branch(course, order, side, at, points)):
                found.append(branch)
                steps += len(branch.run.sites) if branch.run and branch.draws else 0
                if steps > _MAX_STEPS:
                    raise TooMany
        except TooMany:
            limits = f"{MAX_BRANCHES:,} branches, or {_MAX_STEPS:,} steps in all"
            raise TooLarge(f"the draws of {self._where(None)} are past the limit of {limits}") from None
        return found

    def _guard(self, branches: Sequence[_Branch], points: Points, unknown: bool) -> None:
        """Replay the branches that have not been. On unknowns each is replayed at least once, if a point is known."""
        found: Sequence[Point] | None = None
        for branch in branches:
            if not (run := branch.run):
                continue
            found, route = points() if found is None else found, hash(tuple(run.sites))
            full = (unknown and not branch.draws) or self._replays < _ALWAYS_REPLAYED or route not in self._routes
            for k, point in enumerate(found if full else found[-1:] if unknown else ()):
                self._replay(run, branch.side, point, twice=full and k == 0)
            (self._replayed if found else self._unreplayed).update(run.sites)
            if found:
                self._replays, branch.run = self._replays + 1, None
                self._routes.add(route)

    def _exact(self, path: Path | None, order: int, at: Sequence[Value], points: Points) -> list[Real | float]:
        """The expectations of f(A) and f(B). `points` gives points at which the function does what it did here."""
        sides = [self._side(path, order, side, at, points) for side in (0, 1)]
        self._guard([*sides[0], *sides[1]], points, unknown=path is not None)
        return [self._total([branch.share for branch in side]) for side in sides]

    def _total(self, shares: Sequence[Real | float]) -> Real | float:
        infinite = {share for share in shares if isinstance(share, float)}
        if len(infinite) > 1:
            raise self._refusal((None, "returns inf on one draw and -inf on another", "Use finite numbers."), None)
        finite = ((1, share.value) for share in shares if isinstance(share, Real))
        return infinite.pop() if infinite else Real(combination(finite), True)

    def _winner(self, run: ExactRun, values: Sequence[Any], point: Point | None) -> str:
        with run.under_way(), suppress(Untraceable):
            return "A" if values[0] > values[1] else "B" if values[1] > values[0] else "tie"
        raise self._refusal(run.refusal or (None, "", ""), point)

    def on_path(self, path: Path, order: int) -> str:
        """Who wins where the unknowns answer so."""
        values = self._exact(path, order, list(map(variable, range(self.problem.width))), path.points)
        return self._winner(ExactRun(order, Course(path)), values, None)

    def agree(self, path: Path, first: str, second: str) -> bool:
        """Whether two leaves say the same on this path."""
        return first == second

    def sort_by_forks(self) -> None:
        """For a rule that forks on the order anyway, where linear questions are far quicker."""
        if self._sorted_sizes and max(self._sorted_sizes) <= _FORKED_SORT:
            self._sorted_sizes = None
            self._branches.clear()
            raise WatchMore

    def require_replayed(self) -> None:
        """Code that only ran on paths with no known point has passed no replay."""
        if left := self._unreplayed - self._replayed:
            where = self._where(min(left, key=lambda site: (site.file, site.line)))
            raise TooLarge(f"{where} runs only on a path that was neither reached nor ruled out")

    def _expectations(self, point: Point, order: int) -> list[Any]:
        def at(vector: Point) -> list[Real | float]:
            while True:
                with suppress(WatchMore):
                    return self._exact(None, order, vector, lambda: [vector])

        weighted = [(weight, at(vector)) for weight, vector in self.problem.space.atoms(point)]
        return [sum(weight * values[side] for weight, values in weighted) for side in (0, 1)]

    def values(self, point: Point) -> list[Any]:
        """f(A) and f(B) at a point of Θ; for a distribution, their expectations."""
        found = self._expectations(point, 0)
        return [x.value if isinstance(x, Real) and not isinstance(x.value, Term) else x for x in found]

    def verdict(self, point: Point) -> str:
        verdicts: list[str] = []
        while len(verdicts) < self.orders:
            verdicts.append(self._winner(ExactRun(0, Course()), self._expectations(point, len(verdicts)), point))
            if verdicts[-1] != verdicts[0]:
                raise self.order_matters(point)
        return verdicts[0]

    def order_matters(self, point: Point) -> InputError:
        cause = f"the winner at {self.theta(point)} depends on the order of a set, which Python changes from run to run"
        return InputError(f"{self._where(next(iter(self._unordered), None))}: {cause}. Use a list, or sorted().")

    def unsteady(self, point: Point | None) -> InputError:
        where = f" at {self.theta(point)}" if point else ""
        return InputError(f"{self._where(None)}: the rule is not deterministic: two runs{where} disagree. {_NO_MEMORY}")

    def tabulate(self) -> str:
        letters = {verdict: letter for letter, verdict in LETTERS.items()}
        return "".join(letters[self.verdict(point)] for point in self.problem.space.members())


_RETURNED, _RAISED = Site("", 1), Site("", 2)


def _result(value: object) -> Real | float:
    if isinstance(value, Uniform):
        value.draw.refuse("returns it")
    if (found := exact(value)) is None:
        raise TypeError(f"the rule returned {quoted(value)}, not a bool or a number")
    return found
