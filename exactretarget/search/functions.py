"""Calling a user's function f(X, u), and saying where it went wrong."""

import inspect
import linecache
import random
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from ..errors import InputError, quoted
from ..kernel.group import Point
from ..kernel.options import A, B
from ..kernel.problem import LETTERS, Problem
from ..kernel.rules import winner
from ..notation.encoding import compress
from ..notation.mixtures import expectation
from ..notation.names import Names
from .scalars import Exact, Unknown, constant, on_long_float

_NOT_THE_USERS = (str(Path(__file__).parents[1]), *(sysconfig.get_path(key) for key in ("stdlib", "purelib")))
_SHAPE = "A rule f(X, u) gets a set X of option names and a dict u from each name to its utility, and returns a number."
_WATCHED_CALLS = 200  # watching for randomness is slow, so only the first calls are watched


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
        return OptionSet([*self, *(sorted(other) if isinstance(other, set | frozenset) else other)])

    def issubset(self, other: Iterable[object]) -> bool:
        return self <= set(other)

    def issuperset(self, other: Iterable[object]) -> bool:
        return self >= set(other)

    __and__ = __rand__ = intersection
    __or__ = __ror__ = union  # type: ignore[assignment]


class Utilities(dict[str, Any]):
    """u: each option's utility, with each outcome's coordinate in `outcomes`."""

    outcomes: dict[str, Any]


def _describe(frames: Iterable[tuple[FrameType, int]]) -> str | None:
    for frame, line in frames:
        file = frame.f_code.co_filename
        if not file.startswith((*_NOT_THE_USERS, "<frozen")):
            code = linecache.getline(file, line).strip()
            return f"{file}, line {line}" + (f" (`{code}`)" if code else "")
    return None


class Caller:
    def __init__(self, problem: Problem, function: Callable[..., Any]) -> None:
        self.problem, self.function, self.names = problem, function, Names(problem.outcomes)
        self.option_names = list(map(self.names.option, problem.listed))
        self.outcome_names = list(self.names)
        sides = [(name, o.side) for name, o in zip(self.option_names, problem.listed, strict=True)]
        self.sets = [OptionSet(name for name, side in sides if side in wanted) for wanted in (A, B)]
        self.inexact = False
        self._calls = 0
        inspect.unwrap(function)  # loads a rule file now, so that its errors are not blamed on some θ

    @property
    def home(self) -> str:
        """Where the function is defined."""
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        return f"{code.co_filename}, line {code.co_firstlineno}" if code else "the rule"

    def line(self, error: BaseException | None = None) -> str:
        """The user's innermost line: of this error, or else of the call that is under way."""
        if error is not None:
            return _describe(reversed(list(traceback.walk_tb(error.__traceback__)))) or self.home
        frames: list[tuple[FrameType, int]] = []
        for frame, number in traceback.walk_stack(sys._getframe()):
            if frame.f_code is Caller.call.__code__:
                return _describe(frames) or self.home
            frames.append((frame, number))
        return self.home

    def theta(self, point: Point) -> str:
        return f"θ = {self.names.point(compress(point))}"

    def call(self, utilities: list[Any], coordinates: list[Any]) -> list[Any]:
        """f(A) and f(B). Each call gets its own u, so that a function which changes it does no harm."""
        results = []
        for X in self.sets:
            u = Utilities(zip(self.option_names, utilities, strict=True))
            u.outcomes = dict(zip(self.outcome_names, coordinates, strict=True))
            result = self.function(X, u)
            results.append(result if isinstance(result, Unknown) else constant(result))
            if results[-1] is None:
                raise TypeError(f"the rule returned {quoted(result)}, not a bool or a number")
        return results

    @contextmanager
    def _no_randomness(self) -> Iterator[None]:
        lines: list[str] = []
        shared = random.random.__self__  # type: ignore[attr-defined]

        def watch(frame: FrameType, event: str, called: Any) -> None:
            owner, name = getattr(called, "__self__", None), getattr(called, "__name__", "")
            if event == "c_call" and (owner is shared or name == "urandom") and not importing(frame):
                lines.append(self.line())

        def importing(frame: FrameType) -> bool:
            return any("importlib" in f.f_code.co_filename for f, _ in traceback.walk_stack(frame))

        def numpy_state() -> object:
            module = sys.modules.get("numpy.random")
            return module and (module.get_state()[1].tobytes(), module.get_state()[2])

        before, earlier = numpy_state(), sys.getprofile()
        sys.setprofile(watch if earlier is None else earlier)
        try:
            yield
        finally:
            sys.setprofile(earlier)
        if lines or (before and before != numpy_state()):
            mend = "Return the chance of choosing from X instead, or use a built-in rule."
            raise InputError(f"{(lines or [self.home])[0]}: the rule draws random numbers. {mend}")

    def _note_long_float(self, _: float) -> None:
        self.inexact = True

    def _on_numbers(self, point: Point) -> list[Any]:
        utilities, coordinates = [Exact(o.utility(point)) for o in self.problem.listed], list(map(Exact, point))
        try:
            return self.call(utilities, coordinates)
        except (TypeError, AttributeError):  # much of numpy takes nothing but floats
            return self.call(list(map(float, utilities)), list(map(float, coordinates)))

    def _at(self, point: Point) -> list[Any]:
        token = on_long_float.set(self._note_long_float)
        try:
            return self._on_numbers(point)
        except (Exception, SystemExit) as error:
            cause = f"the rule raised {type(error).__name__}: {error}, at {self.theta(point)}"
            mend = (
                _SHAPE
                if isinstance(error, TypeError | AttributeError | LookupError)
                else "Mend the rule, or leave θ out of the space."
            )
            raise InputError(f"{self.line(error)}: {cause}. {mend}") from error
        finally:
            on_long_float.reset(token)

    def at(self, point: Point) -> list[Any]:
        self._calls += 1
        if self._calls > _WATCHED_CALLS:
            return self._at(point)
        with self._no_randomness():
            values = self._at(point)
        if values != self._at(point):
            raise self.unsteady(point)
        return values

    def unsteady(self, point: Point | None) -> InputError:
        where = f" at {self.theta(point)}" if point else ""
        mend = "Make it depend on the values in X and u alone, with no randomness or memory."
        return InputError(f"{self.home}: the rule is not deterministic: two runs{where} disagree. {mend}")

    def values(self, point: Point) -> list[Any]:
        """f(A) and f(B) at a point of Θ; for a distribution, their expectations."""
        return expectation(self.problem.space, self.at, point)

    def verdict(self, point: Point) -> str:
        return winner(*self.values(point))

    def tabulate(self) -> str:
        letters = {verdict: letter for letter, verdict in LETTERS.items()}
        return "".join(letters[self.verdict(point)] for point in self.problem.space.members())
