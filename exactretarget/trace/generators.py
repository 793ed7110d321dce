"""The generators of `random` and `numpy.random` that a run meets.

Their methods have stand-ins, so no generator ever advances. One that does has been drawn from out of sight. And two
that are in the same state would repeat each other's numbers, so their draws are not independent.
"""

import functools
import inspect
import pickle
import random
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import outside, python_draws, watching
from .watching import Site

if TYPE_CHECKING:
    from .run import Run

_FINITE = (
    "Use choice, integers, shuffle or a comparison such as `random() < p`, or return the chance of choosing from X."
)
_ONE = "Make one generator, seed it once, and pass it around."


@functools.cache
def _misfit(method: Callable[..., Any], positional: int, *keywords: str) -> str | None:
    try:
        inspect.signature(method).bind(None, *range(positional), **dict.fromkeys(keywords))
    except TypeError as error:
        return str(error)
    return None


def _in_numpy(thing: object) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("numpy.random")


def is_generator(value: object) -> bool:
    """Or one of numpy's parts of a generator."""
    return isinstance(value, random.Random) or _in_numpy(type(value))


def owner(function: Any) -> Any:
    """The generator that this function draws from or seeds, if any."""
    if is_generator(found := getattr(function, "__self__", None)):
        return None if function.__name__ == "spawn" else found
    if _in_numpy(function) and function.__name__ in ("seed", "sample", "ranf", "get_bit_generator"):
        return sys.modules["numpy.random"].random.__self__
    return None


def _methods(generator: object) -> dict[str, Callable[..., Any]]:
    if isinstance(generator, random.Random):
        return python_draws.METHODS
    from .numpy_draws import METHODS

    return METHODS.get(type(generator), {})


def _state(generator: Any) -> object:
    if isinstance(generator, random.Random):
        return generator.getstate()
    bits = getattr(generator, "bit_generator", generator)
    state = bits.get_state(legacy=False) if hasattr(bits, "get_state") else getattr(bits, "state", None)
    return pickle.dumps(state) if hasattr(bits, "get_state") or hasattr(bits, "random_raw") else None


class Generators:
    def __init__(self, run: "Run") -> None:
        self._run = run
        self._met: dict[int, tuple[Any, object, Site | None]] = {}  # each with its state, and where it was first met
        self._seeded: dict[int, object] = {}  # the state that a seed would have given, until the next draw
        self._drawing: set[int] = set()
        self._streams: dict[object, int] = {}  # each state that has been drawn from, and by which generator

    def meet(self, generator: Any) -> None:
        if id(generator) in self._met:
            return
        if isinstance(generator, random.Random) and type(generator) is not random.Random:
            self._run.refuse(f"draws random numbers from a {type(generator).__name__}", "Use random.Random.")
        if any(getattr(other, "bit_generator", None) is generator for other, *_ in self._met.values()):
            self._run.refuse("reaches into the state of a generator of random numbers", _ONE)
        self._met[id(generator)] = generator, _state(generator), self._run.here()

    def meet_shared(self) -> None:
        """Those behind the modules' own functions, which any library can reach."""
        for module in filter(None, map(sys.modules.get, ("random", "numpy.random"))):
            self._met[id(module.random.__self__)] = module.random.__self__, _state(module.random.__self__), None

    def escape(self) -> tuple[Site | None, str, str] | None:
        """The refusal, if code that is not watched has drawn."""
        moved = (site for generator, state, site in self._met.values() if _state(generator) != state)
        return next(((site, *outside.DRAWS) for site in moved), None)

    def _begin(self, generator: Any) -> None:
        key = id(generator)
        own, seeded = self._met[key][1], self._seeded.pop(key, None)
        start = own if seeded is None else seeded
        if start in self._streams or self._streams.get(("was", own), key) != key:
            self._run.refuse("draws the same random numbers twice, from one seed or from a copy of a generator", _ONE)
        self._streams |= {start: key, ("was", own): key}
        self._drawing.add(key)

    def call(self, generator: Any, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        self.meet(generator)
        if name == "seed":
            fresh = type(generator)()
            fresh.seed(*arguments, **options)
            self._seeded[id(generator)] = _state(fresh)
            return self._drawing.discard(id(generator))
        if not (method := _methods(generator).get(name)):
            self._run.refuse(f"draws random numbers with `{name}`, whose results cannot be listed", _FINITE)
        if misfit := _misfit(method, len(arguments), *options):
            self._run.refuse(f"calls `{name}` in a way that cannot be followed ({misfit})", "Use its plainer form.")
        if id(generator) not in self._drawing:
            self._begin(generator)
        return method(self._run.draws, *arguments, **options)


def stand_in(generator: Any, function: Any) -> Callable[..., Any]:
    """It serves whichever run is under way, since a rule may keep it."""

    def draw(*arguments: Any, **options: Any) -> Any:
        run: Any = watching.watcher.get()
        if run is None:
            return function(*arguments, **options)
        return run.generators.call(generator, function.__name__, arguments, options)

    return draw
