"""Calling a user's function f(X, u), and saying where it went wrong."""

import inspect
import linecache
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from fractions import Fraction
from io import StringIO
from typing import Any

from ..errors import InputError, quoted
from ..kernel.decode.problem import LETTERS
from ..kernel.group import Point
from ..kernel.linear import Comparison
from ..kernel.options import A, B
from ..kernel.problem import Problem
from ..kernel.term import Term, Value, combination, variable
from ..notation.encoding import compress
from ..notation.names import Names
from . import balls, outside
from .real import Real, Untraceable, exact
from .replay import change, departure
from .run import ExactRun, Run
from .sets import OptionSet
from .unwatched import Unwatched
from .watching import Site

_SHAPE = "A rule f(X, u) gets a set X of option names and a dict u from each name to its utility, and returns a number."
_NO_MEMORY = "Make it depend on the values in X and u alone, with no counter, and no cache but functools.cache."
_ALWAYS_REPLAYED = 200  # after so many points, only a run that takes new steps is replayed


class WatchMore(Exception):
    """A replay met code of the user's that the exact run did not watch. That run must be made again."""


class Utilities(dict[str, Any]):
    """u: each option's utility, with each outcome's coordinate in `outcomes`."""

    outcomes: dict[str, Any]


def _place(site: Site) -> str:
    code = linecache.getline(site.file, site.line).strip()
    return f"{site.file}, line {site.line}" + (f" (`{code}`)" if code else "")


class Caller:
    def __init__(self, problem: Problem, function: Callable[..., Any]) -> None:
        self.problem, self.names = problem, Names(problem.outcomes)
        self.function, self._defined = function, inspect.unwrap(function)  # a rule file loads now, not at some θ
        self.option_names = list(map(self.names.option, problem.listed))
        self.outcome_names = list(self.names)
        sides = [(name, o.side) for name, o in zip(self.option_names, problem.listed, strict=True)]
        self.sets = [OptionSet(name for name, side in sides if side in wanted) for wanted in (A, B)]
        self.orders, self._unordered = 1, list[Site]()  # what the runs so far have asked for
        self._replays, self._routes = 0, set[int]()
        self._unwatched = Unwatched()

    def _where(self, site: Site | None) -> str:
        code = getattr(self._defined, "__code__", None)
        site = site or (Site(code.co_filename, code.co_firstlineno) if code else None)
        return _place(site) if site else "the rule"

    def theta(self, point: Point) -> str:
        return f"θ = {self.names.point(compress(point))}"

    def _call(self, run: Run, coordinates: Sequence[Value], number: Callable[[Value], Any]) -> list[Any]:
        """f(A) and f(B). Each call gets its own u, so that a function which changes it does no harm."""
        utilities = [number(combination((c, coordinates[i]) for i, c in o.vector)) for o in self.problem.listed]
        results = []
        for X in self.sets:
            u = Utilities(zip(self.option_names, utilities, strict=True))
            u.outcomes = dict(zip(self.outcome_names, map(number, coordinates), strict=True))
            for inner in (self._defined, getattr(self.function, "__wrapped__", None), *self._unwatched.functions):
                run.replacement(inner)
            results.append(run.see(_RETURNED, run.replacement(self.function)(X, u)))
        return results

    def _plain(self, order: int, point: Point, number: Callable[[Any], Any]) -> Run:
        run, before = Run(order), outside.shared_generators()
        with run.under_way(), redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
            try:
                with self._unwatched.looked_for():
                    self._call(run, point, number)
            except (Exception, SystemExit, Untraceable) as error:
                run.see(_RAISED, error)
        if any(before.get(name, state) != state for name, state in outside.shared_generators().items()):
            raise self._refusal((None, *outside.DRAWS), None)
        return run

    def _replay(self, run: ExactRun, point: Point, twice: bool) -> None:
        """Floats are what a rule is written for. One that asks for a numerator is written for fractions."""
        number, known = Fraction if run.wants_fractions else balls.rough, len(self._unwatched.functions)
        plain = self._plain(run.order, point, number)
        if len(self._unwatched.functions) > known:
            raise WatchMore
        site = departure(run, plain, point)
        if twice and not site:
            site = change(plain, self._plain(run.order, point, number))
        if site:
            raise self._departure(site, point)

    def _departure(self, site: Site, point: Point) -> InputError:
        cause = f"the rule is not deterministic, or treats exact numbers unlike floats: at {self.theta(point)}"
        return InputError(f"{self._where(site if site.file else None)}: {cause}, two runs differ here. {_NO_MEMORY}")

    def _refusal(self, refusal: tuple[Site | None, str, str], point: Point | None) -> InputError:
        site, what, mend = refusal
        cause = f"the rule has no exact result at {self.theta(point)}" if point else "the rule cannot be traced"
        return InputError(f"{self._where(site)}: {cause}: it {what}. {mend}")

    def _failure(self, run: ExactRun, error: BaseException, point: Point) -> InputError:
        frames = traceback.walk_tb(error.__traceback__)
        own = [Site(f.f_code.co_filename, n) for f, n in frames if outside.is_users(f.f_globals.get("__name__"))]
        where, raised = self._where(own[-1] if own else None), f"{type(error).__name__}: {error}"
        misused = isinstance(error, TypeError | AttributeError | LookupError)
        if misused and type(error) not in self._plain(run.order, point, balls.rough).values[-1:] and own:
            mend = "Use the functions of math, numpy and scipy.special that the manual lists."
            return InputError(f"{where}: the rule cannot be traced: on an exact number, it raised {raised}. {mend}")
        mend = _SHAPE if misused else "Mend the rule, or leave θ out of the space."
        return InputError(f"{where}: the rule raised {raised}, at {self.theta(point)}. {mend}")

    def _exact(
        self, run: ExactRun, coordinates: Sequence[Value], points: Callable[[], Sequence[Point]]
    ) -> list[Real | float]:
        """`points` gives points at which the function does what it did in this run."""
        values, failure = [], None
        with run.under_way(), suppress(Untraceable):
            try:
                values = list(map(_result, self._call(run, coordinates, lambda value: Real(value, True))))
            except (Exception, SystemExit) as error:
                failure = error
        known = not isinstance(coordinates[0], Term)
        if run.refusal:
            raise self._refusal(run.refusal, points()[0] if known else None)
        if failure:
            raise self._failure(run, failure, points()[0]) from failure
        self.orders, self._unordered = max(self.orders, run.orders), self._unordered or run.unordered
        route = hash(tuple(run.sites))
        if not known or self._replays < _ALWAYS_REPLAYED or route not in self._routes:
            for k, point in enumerate(points()):
                self._replay(run, point, twice=k == 0)
            self._replays += 1
            self._routes.add(route)
        return values

    def _winner(self, run: ExactRun, values: Sequence[Any], point: Point | None) -> str:
        with run.under_way(), suppress(Untraceable):
            return "A" if values[0] > values[1] else "B" if values[1] > values[0] else "tie"
        raise self._refusal(run.refusal or (None, "", ""), point)

    def on_path(self, ask: Callable[[Comparison], bool], points: Callable[[], Sequence[Point]], order: int) -> str:
        """Who wins on the path of answers that `ask` gives."""
        run = ExactRun(order, ask)
        return self._winner(run, self._exact(run, list(map(variable, range(self.problem.d))), points), None)

    def _expectations(self, point: Point, order: int) -> list[Any]:
        def at(vector: Point) -> list[Real | float]:
            while True:
                with suppress(WatchMore):
                    return self._exact(ExactRun(order), vector, lambda: [vector])

        weighted = [(weight, at(vector)) for weight, vector in self.problem.space.atoms(point)]
        return [sum(weight * values[side] for weight, values in weighted) for side in (0, 1)]

    def values(self, point: Point) -> list[Any]:
        """f(A) and f(B) at a point of Θ; for a distribution, their expectations."""
        found = self._expectations(point, 0)
        return [x.value if isinstance(x, Real) and not isinstance(x.value, Term) else x for x in found]

    def verdict(self, point: Point) -> str:
        verdicts: list[str] = []
        while len(verdicts) < self.orders:
            verdicts.append(self._winner(ExactRun(0), self._expectations(point, len(verdicts)), point))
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
    if (found := exact(value)) is None:
        raise TypeError(f"the rule returned {quoted(value)}, not a bool or a number")
    return found
