"""The few draws that all others are made of. An exact run takes one branch of each, and a replay is told which."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from .branches import Course
from .real import Real, Untraceable
from .scalars import number
from .uniform import ONLY_COMPARED, Draw, Uniform
from .watching import Site

if TYPE_CHECKING:
    from .run import ExactRun, Run

MAX_DRAWS = 200  # that fork, in one call
_CHANCE = Site("", 3)
Result = tuple[object, Any]  # what was asked for, and what was drawn


class Draws:
    """A replay's draws, which repeat those of an exact run. It records their chances, for the two to be compared."""

    def __init__(self, run: "Run", results: Iterable[Result] = ()) -> None:
        self.run, self._script = run, iter(results)

    def _scripted(self, asked: object) -> Any:
        meant, result = next(self._script, (None, None))
        if meant != asked:
            raise Untraceable
        return result

    def numbers(self, values: Iterable[Any]) -> list[Any]:
        """In this run's arithmetic."""
        return list(values)

    def _record(self, chances: Sequence[Any]) -> None:
        for chance in chances:
            self.run.see(_CHANCE, chance)

    def index(self, count: int) -> int:
        """Each of 0, ..., count − 1 is as likely."""
        return int(self._scripted(("index", count)))

    def weighted(self, chances: Sequence[Any]) -> int:
        """The chances are at least 0, and add up to 1."""
        self._record(chances)
        return int(self._scripted(("weighted", len(chances))))

    def counts(self, trials: int, chances: Sequence[Any]) -> list[int]:
        """How often each index comes up in so many weighted draws."""
        self._record(chances)
        return list(self._scripted(("counts", trials, len(chances))))

    def uniform(self) -> Any:
        return self._scripted("uniform")

    def distinct(self, count: int, taken: int) -> list[int]:
        """So many different indices, in the order in which they are drawn."""
        found: list[int] = []
        for left in range(count, count - taken, -1):
            index = self.index(left)
            for earlier in sorted(found):
                index += index >= earlier
            found.append(index)
        return found


class ExactDraws(Draws):
    run: "ExactRun"

    def __init__(self, run: "ExactRun", course: Course) -> None:
        super().__init__(run)
        self._course, self._chance = course, Real(1)
        self._ways = 1  # of the draws whose results are equally likely
        self.results: list[Result] = []

    def chance(self) -> Any:
        """Of this branch."""
        cells = dict.fromkeys(result.cell for _, result in self.results if isinstance(result, Draw))
        with self.run.aside():
            found = math.prod((cell.chance() for cell in cells), start=self._chance / self._ways)
        # Floats may miss a narrow cell.
        self.run.compared += [(0, (cell.high - cell.low).value) for cell in cells]
        return found

    def _fork(self, count: int) -> int:
        if self._course.forks >= MAX_DRAWS:
            what = f"draws more than {MAX_DRAWS} times in one call, as a loop may that draws until it succeeds"
            self.run.refuse(what, "Draw once, from the results that you would accept: a rule means its expectation.")
        return self._course.fork(count)

    def _possible(self, chances: Sequence[Any]) -> list[int]:
        self._record(chances)
        with self.run.aside():
            return [k for k, chance in enumerate(chances) if chance > 0]

    def numbers(self, values: Iterable[Any]) -> list[Any]:
        return list(map(number, values))

    def index(self, count: int) -> int:
        found = self._fork(count)
        self._ways *= count
        self.results.append((("index", count), found))
        return found

    def weighted(self, chances: Sequence[Any]) -> int:
        possible = self._possible(chances)
        found = possible[self._fork(len(possible))]
        self._chance *= chances[found]
        self.results.append((("weighted", len(chances)), found))
        return found

    def counts(self, trials: int, chances: Sequence[Any]) -> list[int]:
        possible, found, left = self._possible(chances), [0] * len(chances), trials
        for k in possible:
            found[k] = left if k == possible[-1] else self._fork(left + 1)
            self._chance *= math.comb(left, found[k]) * chances[k] ** found[k]
            left -= found[k]
        self.results.append((("counts", trials, len(chances)), tuple(found)))
        return found

    def uniform(self) -> Uniform:
        site = self.run.here()

        def refuse(what: str) -> NoReturn:
            self.run.refuse(f"draws a uniform random number here, and then {what}", ONLY_COMPARED, site)

        draw = Draw(self._fork, refuse)
        self.results.append(("uniform", draw))
        return Uniform(draw, Real(0), Real(1))
