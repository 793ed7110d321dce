"""Upper bounds from one orbit: its count bounds the tendency, and a packing bound the degree."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from .. import orbits
from ..group import Group, Permutation, Point, permutation, swap
from ..limits import MAX_COORDINATES, MAX_LISTED, Invalid, require, tick, within
from ..options import A, B, Option, multiset
from ..orbits import Count
from ..policies import Visits, require_derived
from ..problem import Problem
from ..space import Runs, expand
from .fact import Bounds, Evidence, Fact

Listing = tuple[tuple[Option, ...], tuple[Visits, ...]]


@dataclass(frozen=True)
class Pick:
    """Either this image is among the disjoint ones, or it is not."""

    image: int


@dataclass(frozen=True)
class Colour:
    """Any two images of one class meet."""

    classes: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Room:
    """The images cover too few points."""


@dataclass(frozen=True)
class Packing:
    """No n + 1 of the images φ·X inside Y are pairwise disjoint."""

    n: int
    labels: tuple[int, ...]  # swapping each outcome with its label keeps X, so φ·X depends only on φ·labels
    anchored: bool  # whether to go through the ways of sending one point of X into Y, and not through all of G
    images: tuple[Permutation, ...]
    steps: tuple[Pick | Colour | Room, ...]


def _arranging(labels: Sequence[int], arrangement: Sequence[object]) -> Permutation:
    """A φ with φ·labels = arrangement."""
    places = (sorted(range(len(point)), key=point.__getitem__) for point in (labels, arrangement))  # type: ignore[arg-type]
    return permutation(zip(*places, strict=True))


def _anchored(labels: Point, anchor: Point, Y: Iterable[Point]) -> Iterator[list[int]]:
    """Each φ·labels for which φ·anchor lies in Y."""
    held = defaultdict(list)
    for value, label in sorted(zip(anchor, labels, strict=True)):
        held[value].append(label)
    ways = [Group(len(found)).orbit(tuple(found)) for found in held.values()]
    for target in sorted(Y):
        places = sorted(range(len(target)), key=target.__getitem__)
        for parts in itertools.product(*ways):
            yield [int(label) for _, label in sorted(zip(places, itertools.chain(*parts), strict=True))]


def _candidates(
    group: Group, X: Set[Point], Y: Set[Point], labels: tuple[int, ...], anchored: bool
) -> Iterator[Permutation]:
    """Elements of G whose images of X include every image inside Y."""
    if group.full:
        return (_arranging(labels, p) for p in (_anchored(labels, min(X), Y) if anchored else group.orbit(labels)))
    cosets = {tuple(labels[i] for i in p): p for p in reversed(group.elements())}
    return (permutation(zip(p, range(group.d), strict=True)) for p in cosets.values())


def _image(phi: Permutation, X: Set[Point], places: Mapping[Point, int], d: int) -> int:
    """As bits, one for each point of Y. It is 0 if the image leaves Y."""
    found = list(itertools.takewhile(places.__contains__, map(phi.action(d), X)))
    tick(5 + d + len(found) * (1 + d // 8))
    if len(found) < len(X):
        return 0
    tick(len(places) // 256)
    digits = bytearray(b"0") * len(places)
    for point in found:
        digits[places[point]] = ord("1")
    return int(digits, 2)


def images(
    group: Group, X: Set[Point], Y: Set[Point], labels: tuple[int, ...], anchored: bool
) -> Iterator[tuple[Permutation, int]]:
    """Each distinct φ·X that lies inside Y, with a φ that gives it."""
    for i, label in enumerate(labels):
        tick(len(X) * (i != label) * (1 + group.d // 8))
        require(i == label or set(map(swap(i, label).action(group.d), X)) == X, f"outcome {i} is not like its label")
    places, seen = {point: place for place, point in enumerate(Y)}, set()
    for phi in _candidates(group, X, Y, labels, anchored):
        bits = _image(phi, X, places, group.d)
        if bits and bits not in seen:
            seen.add(bits)
            within(len(seen) * len(Y) // 64, MAX_COORDINATES, "the size of the images of X")
            yield phi, bits


def union(sets: Iterable[int]) -> int:
    result = 0
    for bits in sets:
        result |= bits
    return result


def _require_no_more(packing: Packing, sets: Sequence[int]) -> None:
    """Each open goal says: among these images, at most k are pairwise disjoint."""
    goals, words = [(frozenset(range(len(sets))), packing.n)], 1 + union(sets).bit_length() // 4096
    for step in packing.steps:
        require(goals, "no goal is left for a step")
        left, k = goals.pop()
        tick((1 + len(left)) * words)
        match step:
            case Pick(image):
                require(image in left and k > 0, f"cannot pick image {image}")
                goals += [(left - {image}, k), (frozenset(i for i in left if not sets[i] & sets[image]), k - 1)]
                within(len(goals) * len(left), 4 * MAX_LISTED, "the size of the open goals")
            case Colour(classes):
                require(len(classes) <= k, f"found {len(classes)} colours, expected at most {k}")
                require(left <= set(itertools.chain(*classes)), "an image has no colour")
                tick(sum(len(members) ** 2 for members in classes) * words // 8)
                pairs = (pair for members in classes for pair in itertools.combinations(members, 2))
                require(all(sets[i] & sets[j] for i, j in pairs), "two images of one colour are disjoint")
            case Room() if left:
                room = union(sets[i] for i in left).bit_count()
                require(room < (k + 1) * sets[0].bit_count(), f"{room} points have room for {k + 1} images")
            case _:
                raise Invalid("a step for room needs an image")
    require(not goals, "the bound ends with a goal still open")


@dataclass(frozen=True)
class Orbit(Evidence):
    point: Runs  # it names the orbit, and need not lie in Θ
    count: Count
    packing: Packing | None = None
    values: Point = ()  # of the free parameters
    listing: Listing | None = None  # an MDP's options at those values
    kind = "orbit"
    every_size = True

    @property
    def needs_options(self) -> bool:
        return self.listing is None

    def instance(self, problem: Problem) -> Problem:
        problem = problem.at(self.values)
        if self.listing is None:
            return problem
        options, given = self.listing
        if problem.mdp is None or problem.options:
            raise Invalid("only an MDP that has no list of options takes one here")
        require(all(o.weight == 1 and not o.mark for o in options), "these options take no weights or marks")
        require(all(multiset(options, sides) for sides in (A, B)), "A or B is empty")
        require_derived(problem.mdp, options, given)
        return replace(problem, options=options)

    def check(self, problem: Problem) -> Fact:
        problem = self.instance(problem)
        count = orbits.count(problem, self.point)
        require(count == self.count, "the orbit has another count than the stated one")
        require(count.A, "A wins nowhere on this orbit, so it bounds nothing")
        if problem.space.generic:
            problem.require_steady(point := expand(self.point))
            require(not self.packing or len(set(point)) == len(point), "equal coordinates pack unlike those near them")
        if (packing := self.packing) is None:
            return Fact(tendency=Bounds(0, count.ratio), values=self.values)
        X, Y = orbits.sides(problem, expand(self.point))
        expected = {bits for _, bits in images(problem.group, X, Y, packing.labels, packing.anchored)}
        require(len(packing.images) == len(expected), f"found {len(packing.images)} images, expected {len(expected)}")
        places = {point: place for place, point in enumerate(Y)}
        sets = [_image(phi, X, places, problem.d) for phi in packing.images]
        require(packing.n >= 0 and set(sets) == expected, "the listed images are not the images of X inside Y")
        _require_no_more(packing, sets)
        return Fact(Bounds(0, packing.n), Bounds(0, count.ratio), values=self.values)
