"""Evidence about whole orbits: (problem, evidence, expected bound or reason)."""

import math
from fractions import Fraction

from tests.kernel.documents import APPLE, CENSUS, CHERRY, count, point
from tests.support import OPEN, PACMAN

GRID = {**PACMAN, "space": {"grid": [0, 1]}}
CAPPED = {**PACMAN, "space": {"grid": [0, 1], "where": ["cherry <= 0"]}}


def packings(n, *families, points=(), uses=()):
    listed = {"points": list(map(point, points)), "uses": list(uses)}
    return {"kind": "packings", "n": str(n), "families": list(families), **listed}


def clique(values, n, images, *steps):
    return {"kind": "clique", "point": point(values), "n": str(n), "images": images, "steps": list(steps)}


def not_closed(values, permutation):
    return {"kind": "not-closed", "point": point(values), "permutation": permutation}


def not_simple(*points):
    return {"kind": "not-simple", "points": list(map(point, points))}


ONE_HOT, BOTH = (1, 0, 0), [APPLE, CHERRY]

ACCEPTED = [
    (PACMAN, count([10, 5, 0]), "tendency", (0, 2)),
    ("observations", {"kind": "count", "point": ["1", ["0", "10049"]]}, "tendency", (0, Fraction(199, 2))),
    (GRID, CENSUS, "tendency", (2, 2)),
    (GRID, packings(2, BOTH), "degree", (2, math.inf)),
    (GRID, packings(1, [[]], [APPLE], points=[ONE_HOT], uses=[1]), "degree", (1, math.inf)),
    ("cyclic", clique((0, 1, 2), 0, [], ["colour", []]), "degree", (0, 0)),
    (PACMAN, clique(ONE_HOT, 2, BOTH, ["room", None]), "degree", (0, 2)),
    (PACMAN, clique(ONE_HOT, 2, BOTH, ["branch", 0], ["colour", [[1]]], ["colour", [[1]]]), "degree", (0, 2)),
    (CAPPED, not_closed(ONE_HOT, CHERRY), "not_simple", True),
    ("per-orbit", not_simple((0, 0, 1), (1, 0, 1), (-100, -10, -1)), "not_simple", True),
    (GRID, {"kind": "closed", "proofs": []}, "closed", True),
]

REFUSED = [
    (PACMAN, count([1, 1, 0]), "A wins nowhere"),
    (PACMAN, count([1, 0]), "3 coordinates"),
    (PACMAN, {"kind": "count", "point": [1, 0, 0]}, "exact number"),
    (PACMAN, {"kind": "count", "point": ["1", ["0", "3"], ["0", "-1"]]}, "from 1 up"),
    (GRID, count([2, 0, 0]), "A wins nowhere"),
    ({**PACMAN, "space": {"distinct": True}}, count([1, 0, 0]), "A wins nowhere"),
    ({**PACMAN, "space": {"each": "x > 0"}}, count([1, 0, 0]), "A wins nowhere"),
    ({**PACMAN, "space": {"orbit": [2, 1, 0]}}, count([1, 0, 0]), "A wins nowhere"),
    ({**OPEN, "rule": lambda X, u: 0}, count([1, 0, 0]), "does not say"),
    (PACMAN, CENSUS, "not finite"),
    (GRID, {**CENSUS, "n": "3"}, "unknown key"),
    ({**GRID, "outcomes": {"ghost": 1, "apple": 1, "cherry": 10**9}}, CENSUS, "limit"),
    (PACMAN, packings(2, BOTH), "not finite"),
    (GRID, packings(2), "no family"),
    (GRID, packings(3, BOTH), "expected one of 3"),
    (GRID, packings(2, [APPLE, APPLE]), "meets an earlier"),
    (GRID, packings(2, [APPLE, [[0, 1, 2]]]), "meets an earlier"),
    (GRID, packings(1, [[]]), "where B does not"),
    (GRID, packings(1, [APPLE], [[]], points=[ONE_HOT], uses=[1]), "where B does not"),
    (GRID, packings(1, [APPLE], points=[ONE_HOT], uses=[1]), "index below 1"),
    (CAPPED, packings(1, [CHERRY]), "where B does not"),
    (PACMAN, clique(ONE_HOT, 0, [], ["colour", []]), "found 0 images inside Y, expected 2"),
    (PACMAN, clique(ONE_HOT, 1, [APPLE, APPLE], ["colour", [[0, 1]]]), "not the images"),
    (PACMAN, clique(ONE_HOT, 1, [APPLE, []], ["colour", [[0, 1]]]), "not the images"),
    (PACMAN, clique(ONE_HOT, 1, BOTH), "still open"),
    (PACMAN, clique(ONE_HOT, 1, BOTH, ["colour", [[0, 1]]]), "are disjoint"),
    (PACMAN, clique(ONE_HOT, 1, BOTH, ["colour", [[0]]]), "no colour"),
    (PACMAN, clique(ONE_HOT, 1, BOTH, ["colour", [[0], [1]]]), "at most 1"),
    (PACMAN, clique(ONE_HOT, 1, BOTH, ["room", None]), "have room"),
    (PACMAN, clique(ONE_HOT, 1, BOTH, ["branch", 0], ["colour", [[1]]], ["colour", [[1]]]), "at most 0"),
    (PACMAN, clique(ONE_HOT, 1, BOTH, ["branch", 0], ["branch", 1]), "cannot branch"),
    (PACMAN, clique(ONE_HOT, 2, BOTH, ["room", None], ["room", None]), "no goal"),
    (PACMAN, clique((1, 1, 1), 0, [], ["colour", []]), "A wins nowhere"),
    (PACMAN, clique(ONE_HOT, -1, BOTH, ["room", None]), "negative"),
    (CAPPED, not_closed(ONE_HOT, APPLE), "in the space too"),
    (CAPPED, not_closed((0, 0, 1), CHERRY), "not in the space"),
    ({**CAPPED, "group": {"generators": ["(ghost apple)"]}}, not_closed(ONE_HOT, CHERRY), "generator's number"),
    (PACMAN, not_simple(), "6 permutations retarget"),
    (PACMAN, not_simple(ONE_HOT), "4 permutations retarget"),
    (PACMAN, not_simple((1, 1, 1)), "A does not win"),
    ({**PACMAN, "space": {"grid": [0, 1]}}, not_simple((5, 0, 0)), "A does not win"),
    (CAPPED, {"kind": "closed", "proofs": []}, "leaves the space"),
    (GRID, {"kind": "closed", "proofs": [None]}, "expected one of 0"),
]
