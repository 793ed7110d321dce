"""The options in C, and the cells of outcomes that the problem cannot tell apart."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from .limits import tick
from .linear import Coordinates, Vector
from .numbers import Number, common_denominator, ratio

# An option's side says which lists hold it. These are the sides that make up each set.
A = ("A", "both")
B = ("B", "both")
OTHER = ("other",)
C = ("A", "both", "B", "other")
SETS = {"A": A, "B": B, "C": C}


@dataclass(frozen=True)
class Option:
    """A named vector; or, with no name, the `span` outcomes from the vector's on, each as its own option."""

    name: str | None
    vector: Vector
    side: str
    weight: Number = 1  # the multiplicity, or a quantilizer's base mass
    mark: Number = 0  # a bandit's initial value, or 1 for a stubborn rule's choice
    span: int = 1

    @property
    def start(self) -> int:
        return self.vector[0][0]

    def member(self, outcome: int) -> "Option":
        return replace(self, vector=((outcome, self.vector[0][1]),), span=1)

    @cached_property
    def _whole(self) -> tuple[list[tuple[int, int]], int]:
        scale = common_denominator(c for _, c in self.vector)
        return [(i, int(c * scale)) for i, c in self.vector], scale

    def utility(self, point: Coordinates) -> Number:
        terms, scale = self._whole
        value = sum([c * point[i] for i, c in terms])
        return value if scale == 1 else ratio(value, scale)


def multiset(options: Iterable[Option], sides: Sequence[str]) -> dict[tuple[Vector, Number], Number]:
    """(vector, mark) ↦ weight, where that is not 0. Names play no part."""
    found: dict[tuple[Vector, Number], Number] = defaultdict(int)
    for o in options:
        if o.side in sides and o.weight:
            found[o.vector, o.mark] += o.weight
    return dict(found)


def options_on(options: Sequence[Option], outcomes: Set[int]) -> list[Option]:
    """One by one: the lotteries, and the options that are multiples of these outcomes."""
    wanted = sorted(outcomes)
    tick(len(options) + 5 * len(wanted))
    found = [o for o in options if o.name is not None and (len(o.vector) != 1 or o.start in outcomes)]
    for o in options:
        if o.name is None:
            found += map(o.member, wanted[bisect_left(wanted, o.start) : bisect_left(wanted, o.start + o.span)])
    return found


def sample(options: Sequence[Option], singled_out: Set[int]) -> list[Option]:
    """Enough options to stand for all: those outcomes of a run that nothing singles out are alike."""
    outcomes = {*singled_out, *(o.start for o in options if o.name is not None and len(o.vector) == 1)}
    plain = (range(o.start, o.start + o.span) for o in options if o.name is None)
    return options_on(options, outcomes | {next((i for i in run if i not in outcomes), run[0]) for run in plain})


class Unit(NamedTuple):
    """An option that is a multiple of one outcome."""

    coefficient: Number
    side: str
    weight: Number
    mark: Number


@dataclass(frozen=True)
class Cell:
    """Outcomes with the same units, and the same coefficient in every lottery and constraint.

    So a permutation inside a cell changes neither a built-in rule's verdict nor what `where` says.
    """

    ranges: tuple[range, ...]
    units: tuple[Unit, ...]
    coefficients: tuple[tuple[int, Number], ...]

    @property
    def first(self) -> int:
        return self.ranges[0].start

    @cached_property
    def size(self) -> int:
        return sum(r.stop - r.start for r in self.ranges)


def find_cells(d: int, options: Collection[Option], constraints: Iterable[Vector], merge: bool) -> Sequence[Cell]:
    """The cells, in order of first outcome. Without `merge`, each outcome is a cell."""
    runs = {o.start: o for o in options if o.name is None}
    named, coefficients = defaultdict(list), defaultdict(list)
    for o in options:
        if o.name is not None and len(o.vector) == 1:
            named[o.start].append(Unit(o.vector[0][1], o.side, o.weight, o.mark))
    for row, vector in enumerate([*(o.vector for o in options if len(o.vector) > 1), *constraints]):
        for i, coefficient in vector:
            coefficients[i].append((row, coefficient))
    cuts = {0, d, *runs, *(o.start + o.span for o in runs.values())}
    cuts.update(j for i in [*named, *coefficients, *(() if merge else range(d))] for j in (i, i + 1))
    found = defaultdict(list)
    run = None
    for start, stop in pairwise(sorted(cuts)):
        run = runs.get(start, run)
        own = [Unit(1, run.side, run.weight, run.mark)] if run and start < run.start + run.span else []
        key = (
            tuple(sorted(own + named.get(start, []))),
            tuple(coefficients.get(start, ())),
            merge or -start - 1,
        )
        found[key].append(range(start, stop))
    return [Cell(tuple(ranges), units, rows) for (units, rows, _), ranges in found.items()]
