"""One run of a user's function, and the record of every value that its code used."""

import functools
import math
import numbers
import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from decimal import Decimal
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any, NoReturn

from ..kernel import linear
from ..kernel.term import Term, Value, is_constant
from . import balls, generators, outside, scalars, sets, watching
from .branches import Course
from .chance import Draws, ExactDraws, Result
from .real import FINITE, Numbers, Real, Untraceable, arithmetic, exact
from .uniform import Uniform
from .watching import Site

_INERT = frozenset([list, dict, tuple, range, slice, type(None), sets.OptionSet, sets.Unordered, GeneratorType])
_RECORDED = frozenset([bool, int, Real, Uniform, Fraction, Decimal])
_FUNCTIONS = FunctionType, BuiltinFunctionType, MethodType
_LASTING = frozenset([FunctionType, BuiltinFunctionType, ModuleType, type])
_Cached = type(functools.cache(int))


class Run:
    """A plain run: the code computes with what it is given. Only its draws and its sets' order are chosen for it."""

    plain = True

    def __init__(self, order: int, drawn: Iterable[Result] = ()) -> None:
        self.order = order
        self.draws, self.generators = Draws(self, drawn), generators.Generators(self)
        self.sites: list[Site] = []
        self.values: list[Any] = []  # for each site: a number, text or an exception's type; None for the rest
        self.orders, self.unordered = 1, list[Site]()  # how many orders of sets are worth trying, and where
        self.refusal: tuple[Site | None, str, str] | None = None  # kept, in case a bare `except:` swallows it
        self._open_displays = 0
        self._replaced: dict[int, tuple[Any, Any]] = {}  # by identity, so that an object that changes stays one
        self._named: dict[int, tuple[Any, Any]] = {}
        self._watched: set[Any] = set()

    @property
    def displaying(self) -> bool:
        return self._open_displays > 0

    def here(self) -> Site | None:
        """The line that the user's code has reached."""
        frame = sys._getframe()
        while frame.f_back and not watching.is_rewritten(frame.f_code):
            frame = frame.f_back
        return Site(frame.f_code.co_filename, frame.f_lineno) if frame.f_back else None

    def refuse(self, what: str, mend: str, site: Site | None = None) -> NoReturn:
        self.refusal = self.refusal or (site or self.here(), what, mend)
        raise Untraceable(what, mend)

    def aside(self) -> AbstractContextManager[None]:
        return nullcontext()

    @contextmanager
    def under_way(self) -> Iterator[None]:
        token = watching.watcher.set(self)
        try:
            yield
        finally:
            watching.watcher.reset(token)
            for original, copy in self._replaced.values():
                if type(original) is set and original != copy:  # what a rule remembers must show in the next run
                    original.clear()
                    original.update(set.copy(copy))
            while self._watched:
                if isinstance(watched := self._watched.pop(), FunctionType):
                    watching.release(watched)

    def see(self, site: Site, value: Any) -> Any:
        kind, recorded = type(value), None
        if kind in _RECORDED:
            recorded = value
        elif kind is str:
            recorded = None if self._open_displays else value
        elif kind is float and self.plain:
            recorded = value
        elif kind in _LASTING:
            value = self._lasting(value)
        elif kind not in _INERT:
            value = self.replacement(value)
            if isinstance(value, numbers.Real | BaseException) or type(value).__name__ == "bool":
                recorded = type(value) if isinstance(value, BaseException) else value
        self.sites.append(site)
        self.values.append(recorded)
        return value

    def _lasting(self, value: Any) -> Any:
        """The replacement of a function, module or class, which a loop names again and again."""
        if (known := self._named.get(id(value))) is None:
            found = self.replacement(value)
            if self._open_displays:  # each time that `print` is named counts
                return found
            known = self._named[id(value)] = value, found
        return known[1]

    def operate(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        return operation(left, right)

    def replacement(self, value: Any) -> Any:
        if type(value) in (set, frozenset):
            return self._once(value, lambda: sets.unordered(value, self._arrange))
        if isinstance(value, _Cached):  # emptied for each run, since a hit would skip the user's code
            return self._once(value, lambda: functools.cache(self.replacement(value.__wrapped__)))
        if isinstance(value, functools.partial):
            inner = self.replacement(value.func)
            return value if inner is value.func else functools.partial(inner, *value.args, **value.keywords)
        if generators.is_generator(value):
            self.generators.meet(value)
            return value
        kind = type(value)
        if isinstance(value, _FUNCTIONS) or hasattr(kind, "__func__") or kind.__name__ == "cython_function_or_method":
            return self._function(value)
        self._watch_class(value if isinstance(value, type) else kind)
        return value

    def _once(self, value: Any, make: Callable[[], Any]) -> Any:
        if id(value) not in self._replaced:
            found = make()
            self._replaced[id(value)] = self._replaced[id(found)] = value, found
        return self._replaced[id(value)][1]

    def _function(self, function: Any) -> Any:
        plain = getattr(function, "__func__", function)
        if isinstance(plain, FunctionType) and outside.is_users(plain.__globals__.get("__name__")):
            if plain not in self._watched and plain.__name__ != "__hash__":  # it only files keys, and calls `hash`
                watching.watch(plain)
                self._watched.add(plain)
        elif (generator := generators.owner(function)) is not None:
            return generators.stand_in(generator, function)
        elif reason := outside.forbidden(function):
            return lambda *_, **__: self.refuse(*reason)
        elif outside.displays(function):
            return self._display(function)
        return function

    def _watch_class(self, kind: type) -> None:
        if kind not in self._watched:
            self._watched.add(kind)
            for member in (
                m for base in kind.__mro__ if outside.is_users(base.__module__) for m in vars(base).values()
            ):
                plain = next(
                    (getattr(member, key) for key in ("fget", "func", "__func__") if hasattr(member, key)), member
                )
                if isinstance(plain, FunctionType):
                    self._function(plain)

    def _display(self, function: Callable[..., Any]) -> Callable[..., None]:
        """From when `print` is named until it returns, a utility may become text."""
        self._open_displays += 1

        def show(*arguments: Any, **options: Any) -> None:
            try:
                if "file" in options and options["file"] not in (sys.stdout, sys.stderr):
                    self._open_displays, shown = 0, self._open_displays
                    function(*arguments, **options)
                    self._open_displays = shown
                else:
                    function(*arguments, **options)
            finally:
                self._open_displays = max(self._open_displays - 1, 0)

        return show

    def _arrange(self, items: list[Any]) -> list[Any]:
        if len(items) < 2 or all(isinstance(item, int) for item in items):  # whole numbers hash alike on every run
            return items
        self.orders = max(self.orders, sets.orders(len(items)))
        self.unordered += self.sites[-1:] * (len(self.unordered) < 1)
        with self._unseen():  # sorting calls the user's `__repr__`, in an order that varies
            return sets.arranged(items, self.order)

    @contextmanager
    def _unseen(self) -> Iterator[None]:
        token = watching.watcher.set(None)
        self._open_displays += 1
        try:
            yield
        finally:
            self._open_displays -= 1
            watching.watcher.reset(token)


class ExactRun(Run, Numbers):
    """A run in real arithmetic. With a path, the utilities are unknowns, and it answers for their comparisons."""

    plain = False
    draws: ExactDraws

    def __init__(self, order: int, course: Course) -> None:
        super().__init__(order)
        self._path = course if course.path else None
        self.draws = ExactDraws(self, course)
        self.compared: list[tuple[int, Value]] = []  # each difference whose sign was taken, after how many sites

    @contextmanager
    def under_way(self) -> Iterator[None]:
        token = arithmetic.set(self)
        try:
            with super().under_way():
                yield
        finally:
            arithmetic.reset(token)

    @contextmanager
    def aside(self) -> Iterator[None]:
        before = len(self.compared)
        try:
            yield
        finally:
            del self.compared[before:]

    def holds(self, value: Value, signs: int) -> bool:
        self.compared.append((len(self.sites), value))
        return super().holds(value, signs)

    def decide(self, value: Term, signs: int) -> bool:
        if self._path is None or is_constant(value):
            return super().decide(value, signs)
        if (long := balls.long_float(value)) is not None:
            self.refuse(f"uses the float {long!r}, which is no short fraction", f"Write it exactly. {FINITE}")
        if name := balls.unstated(value):
            self.refuse(f"uses a constant from {name}", f"Write a fraction in its place. {FINITE}")
        return self._path.ask(linear.asking(value, signs))

    def implies(self, value: Value, signs: int) -> bool:
        if self._path is None or is_constant(value):
            return super().implies(value, signs)
        return not balls.unstated(value) and self._path.implies(linear.asking(value, signs))

    def operate(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        if operation is watching.pattern_class:
            left = scalars.class_for_pattern(left, right)
        elif operation in (operator.is_, operator.is_not):
            if isinstance(left, Real) and isinstance(right, Real):
                self.refuse("compares numbers with `is`", "Use ==.")
            left, right = (x.kind if isinstance(x, scalars.Conversion) else x for x in (left, right))
        elif operation in (operator.truediv, operator.itruediv) or not (isinstance(right, int) and right >= 0):
            right = self._exact_whole(right)
        return operation(left, right)

    @staticmethod
    def _exact_whole(value: Any) -> Any:
        if _is_array(value):
            from .arrays import exact_array

            return exact_array(value) if value.dtype.kind in "biu" else value
        return found if isinstance(found := exact(value), Real) else value

    def replacement(self, value: Any) -> Any:
        if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
            return scalars.CONSTANTS.get(float(value), exact(value)) if math.isfinite(value) else value
        if _is_array(value):
            from .arrays import exact_array

            return self._once(value, lambda: exact_array(value)) if value.dtype.kind == "f" else value
        if isinstance(value, BuiltinFunctionType) and _is_array(value.__self__):
            from .arrays import method

            return method(value)
        if value is Real:
            self.refuse("looks at the type of a number", "Test for numbers.Real with isinstance.")
        return _stand_in(value) or super().replacement(value)


def _is_array(value: object) -> bool:
    return type(value).__name__ == "ndarray"


def _stand_in(value: Any) -> Any:
    if not callable(value) or type(value).__hash__ is None or isinstance(value, MethodType):
        return None
    module = getattr(value, "__module__", None) or type(value).__module__
    if outside.is_users(type(value).__module__):  # hashing it would run the user's code
        return None
    if isinstance(module, str) and module.startswith(("numpy", "scipy")):
        from .arrays import stand_ins

        return stand_ins().get(value)
    return scalars.STAND_INS.get(value)
