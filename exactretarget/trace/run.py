"""One run of a user's function, and the record of every value that its code used."""

import functools
import math
import numbers
import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, GeneratorType, MethodType
from typing import Any, NoReturn

from ..kernel import linear
from ..kernel.linear import Comparison
from ..kernel.term import Node, Term, Value, factors, is_constant
from . import balls, outside, scalars, sets, watching
from .real import FINITE, Numbers, Real, Untraceable, arithmetic, exact
from .watching import Site

_INERT = frozenset([list, dict, tuple, range, slice, type(None), sets.OptionSet, sets.Unordered, GeneratorType])
_RECORDED = frozenset([bool, int, Real, Fraction, Decimal])
_Cached = type(functools.cache(int))
_NOT_LINEAR = {
    "product": "multiplies one utility by another, or by a number that is not rational",
    "inverse": "divides by a utility",
    "exp": "takes an exponential, root or power of a utility",
    "log": "takes a logarithm, root or power of a utility",
}


class Run:
    """A plain run: the code computes with what it is given. Only the order of its sets is chosen for it."""

    def __init__(self, order: int) -> None:
        self.order = order
        self.sites: list[Site] = []
        self.values: list[Any] = []  # for each site: a number, text or an exception's type; None for the rest
        self.orders, self.unordered = 1, list[Site]()  # how many orders of sets are worth trying, and where
        self.refusal: tuple[Site | None, str, str] | None = None  # kept, in case a bare `except:` swallows it
        self._open_displays = 0
        self._replaced: dict[int, tuple[Any, Any]] = {}  # by identity, so that an object that changes stays one
        self._watched: set[Any] = set()

    @property
    def displaying(self) -> bool:
        return self._open_displays > 0

    def refuse(self, what: str, mend: str) -> NoReturn:
        frame = sys._getframe()
        while frame.f_back and not watching.is_rewritten(frame.f_code):
            frame = frame.f_back
        site = Site(frame.f_code.co_filename, frame.f_lineno) if frame.f_back else None
        self.refusal = self.refusal or (site, what, mend)
        raise Untraceable(what, mend)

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
        elif kind not in _INERT:
            value = self.replacement(value)
            if isinstance(value, numbers.Real | BaseException) or type(value).__name__ == "bool":
                recorded = type(value) if isinstance(value, BaseException) else value
        self.sites.append(site)
        self.values.append(recorded)
        return value

    def operate(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        return operation(left, right)

    def replacement(self, value: Any) -> Any:
        if type(value) in (set, frozenset):
            return self._once(value, lambda: sets.unordered(value, self._arrange))
        if isinstance(value, _Cached):  # emptied for each run, since a hit would skip the user's code
            return self._once(value, lambda: functools.cache(self.replacement(value.__wrapped__)))
        if isinstance(value, functools.partial):
            self.replacement(value.func)
        if outside.is_generator(value):
            self.refuse(*outside.DRAWS)
        if isinstance(value, FunctionType | BuiltinFunctionType | MethodType) or hasattr(type(value), "__func__"):
            return self._function(value)
        self._watch_class(value if isinstance(value, type) else type(value))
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
    """A run in real arithmetic. With `ask`, the utilities are unknowns, and it answers for their comparisons."""

    def __init__(self, order: int, ask: Callable[[Comparison], bool] | None = None) -> None:
        super().__init__(order)
        self._ask = ask
        self.compared: list[tuple[int, Value]] = []  # each difference whose sign was taken, after how many sites

    @contextmanager
    def under_way(self) -> Iterator[None]:
        token = arithmetic.set(self)
        try:
            with super().under_way():
                yield
        finally:
            arithmetic.reset(token)

    def holds(self, value: Value, signs: int) -> bool:
        self.compared.append((len(self.sites), value))
        return super().holds(value, signs)

    def decide(self, value: Term, signs: int) -> bool:
        if self._ask is None or is_constant(value):
            return super().decide(value, signs)
        return self._ask(linear.comparison(dict(value.terms), value.constant, signs))

    def admit(self, value: Value) -> None:
        last = value.terms[-1][0] if isinstance(value, Term) else None
        if not isinstance(last, Node) or is_constant(value):
            return
        if (long := balls.long_float(value)) is not None:
            self.refuse(f"uses the float {long!r}, which is no short fraction", f"Write it exactly. {FINITE}")
        kind = "product" if last.constant or len(factors(last)) > 1 else last.kind
        self.refuse(_NOT_LINEAR[kind], f"Only sums and constant multiples can be traced for all θ. {FINITE}")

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
        if value is Real:
            self.refuse("looks at the type of a number", "Test for numbers.Real with isinstance.")
        if isinstance(value, functools.partial):
            return functools.partial(self.replacement(value.func), *value.args, **value.keywords)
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
