"""An upper bound on one orbit's degree: no n + 1 images φ·X inside Y are pairwise disjoint."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set

from .. import orbits, reading
from ..finding import Bounds, Finding
from ..group import Group, Permutation, Point, lookup_cost, multinomial, permutation, swap
from ..limits import MAX_COORDINATES, MAX_LISTED, require, spend, within
from ..problem import Problem
from ..space import expand, read_runs


def _labels(X: Set[Point], d: int) -> Point:
    """Outcomes get the same label when swapping them keeps X. Then φ·X depends only on φ·labels."""
    labels: list[int] = []
    each = lookup_cost(Counter(min(X)), len(X))
    for i in range(d):
        spend((1 + len(set(labels))) * (3 + d // 2) + len(X) * each, "finding the symmetries of X")
        alike = (j for j in sorted(set(labels)) if all(p in X for p in map(swap(i, j).action(d), X)))
        labels.append(next(alike, i))
    return tuple(labels)


def _places(point: Point) -> list[int]:
    return sorted(range(len(point)), key=point.__getitem__)


def _candidates(group: Group, X: Set[Point], Y: Set[Point]) -> Iterator[Permutation]:
    """Elements of G whose images of X include every image inside Y."""
    labels = _labels(X, group.d)
    if not group.full:
        cosets = {tuple(labels[i] for i in p): p for p in reversed(group.elements())}
        yield from (permutation(zip(p, range(group.d), strict=True)) for p in cosets.values())
        return
    anchor = min(X)
    repeats = sorted(Counter(anchor).items())
    ways = len(Y) * math.prod(math.factorial(min(count, 32)) for _, count in repeats)
    if ways > multinomial(Counter(labels).values()):
        start = _places(labels)
        yield from (permutation(zip(start, _places(p), strict=True)) for p in group.orbit(labels))
        return
    # With few points in Y, it is quicker to try each way of sending one point of X there.
    within(ways, MAX_LISTED, "the number of images to try")
    for target in sorted(Y):
        slots = ([i for i, x in enumerate(target) if x == value] for value, _ in repeats)
        for filled in itertools.product(*map(itertools.permutations, slots)):
            yield permutation(zip(_places(anchor), itertools.chain(*filled), strict=True))


def images(group: Group, X: Set[Point], Y: Set[Point]) -> Iterator[tuple[Permutation, int]]:
    """Each distinct φ·X that lies inside Y, as φ and as a set of bits, one bit for each point of Y."""
    places, seen = {point: place for place, point in enumerate(Y)}, set()
    each = lookup_cost(Counter(min(X)), len(Y))
    for phi in _candidates(group, X, Y):
        bits = _image(phi, X, places, group.d, each)
        if bits and bits not in seen:
            seen.add(bits)
            within(len(seen) * len(Y) // 64, MAX_COORDINATES, "the size of the images of X")
            yield phi, bits


def _image(phi: Permutation, X: Set[Point], places: dict[Point, int], d: int, each: int) -> int:
    """0 if the image leaves Y."""
    found = list(itertools.takewhile(places.__contains__, map(phi.action(d), X)))
    spend(5 + d + (1 + len(found)) * each, "listing the images of X")
    if len(found) < len(X):
        return 0
    spend(len(places) // 256, "listing the images of X")
    digits = bytearray(b"0") * len(places)
    for point in found:
        digits[places[point]] = ord("1")
    return int(digits, 2)


def union(sets: Iterable[int]) -> int:
    result = 0
    for bits in sets:
        result |= bits
    return result


def _require_no_more(steps: object, sets: Sequence[int], n: int, words: int) -> None:
    """Each open goal says: among these images, at most k are pairwise disjoint."""
    goals = [(frozenset(range(len(sets))), n)]
    for step in reading.items(steps):
        require(goals, "no goal is left for a step")
        left, k = goals.pop()
        kind, body = reading.items(step, 2)
        spend((1 + len(left)) * words, "bounding the disjoint images")
        if reading.choice(kind, ["branch", "colour", "room"]) == "branch":
            taken = reading.index(body, len(sets))
            require(taken in left and k > 0, f"cannot branch on image {taken}")
            goals += [(left - {taken}, k), (frozenset(i for i in left if not sets[i] & sets[taken]), k - 1)]
            within(len(goals) * len(left), 4 * MAX_LISTED, "the size of the open goals")
        elif kind == "colour":
            classes = [[reading.index(i, len(sets)) for i in reading.items(c)] for c in reading.items(body)]
            require(len(classes) <= k, f"found {len(classes)} colours, expected at most {k}")
            require(left <= set(itertools.chain(*classes)), "an image has no colour")
            spend(sum(len(c) ** 2 for c in classes) * words // 8, "comparing images of one colour")
            pairs = (pair for members in classes for pair in itertools.combinations(members, 2))
            require(all(sets[i] & sets[j] for i, j in pairs), "two images of one colour are disjoint")
        else:
            require(body is None and left, "a step for room takes no data, and needs an image")
            room = union(sets[i] for i in left).bit_count()
            require(room < (k + 1) * sets[0].bit_count(), f"{room} points have room for {k + 1} images")
    require(not goals, "the bound ends with a goal still open")


def check_clique(problem: Problem, value: object) -> Finding:
    data = reading.record(value, "kind", "point", "n", "images", "steps")
    point, n = read_runs(data["point"], problem.d), reading.integer(data["n"])
    listed = tuple(map(problem.group.read_element, reading.items(data["images"])))
    X, Y = orbits.sides(problem, expand(point))
    require(X and n >= 0, "A wins nowhere on this orbit, or the bound is negative")
    places = {p: place for place, p in enumerate(Y)}
    expected = {bits for _, bits in images(problem.group, X, Y)}
    require(len(listed) == len(expected), f"found {len(listed)} images inside Y, expected {len(expected)}")
    each = lookup_cost(Counter(min(X)), len(Y))
    sets = [_image(phi, X, places, problem.d, each) for phi in listed]
    require(set(sets) == expected, "the listed images are not the images of X inside Y")
    _require_no_more(data["steps"], sets, n, 1 + len(Y) // 4096)
    count = orbits.count(problem, point)
    return Finding(Bounds(0, n), Bounds(0, count.ratio), permutations=listed, point=point, count=count)
