"""Counting one orbit for `orbit`. No certificate is written, so any exact method will do."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from ..errors import InputError
from ..formats.problems import Source
from ..kernel import orbits
from ..kernel.group import Point
from ..kernel.limits import budget
from ..kernel.orbits import Count
from ..kernel.space import Runs, expand
from ..notation.encoding import compress
from .certify import require_rule
from .inhabitant import inhabitant


class Surveyor:
    def __init__(self, source: Source) -> None:
        require_rule(source)
        self.problem = source.problem()
        self.values: Callable[[Point], list[Any]] | None = None
        if source.function:
            from .functions import Caller

            self._caller = Caller(self.problem, source.function)
            self.values = self._caller.values

    def start(self, at: Runs | None) -> Runs:
        space = self.problem.space
        if at is None and space.kind not in ("orbit", "distribution"):
            raise InputError("at: no point is given. Pass one number for each outcome, as in --at=10,5,0.")
        if at is not None and space.kind == "distribution":
            raise InputError("at: the space is one distribution's orbit, and holds no points. Leave --at out.")
        return at or compress(space.seed)

    def count(self, runs: Runs) -> Count:
        space = self.problem.space
        if self.values is None:
            with budget():
                count = orbits.count(self.problem, runs)
        else:
            distinct = {frozenset(space.atoms(p)): p for p in space.orbit(expand(runs))}
            found = Counter(map(self._caller.verdict, distinct.values()))
            count = Count(found["B"], found["A"], found["tie"])
        if not any(count):
            inhabitant(space)  # an empty space is an error, where an orbit that misses it is not
        return count
