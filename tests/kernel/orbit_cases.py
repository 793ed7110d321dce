"""Evidence about whole orbits: (problem, evidence, expected bound or reason)."""

import math
from fractions import Fraction

from tests.kernel.documents import APPLE, CHERRY, closure, counterexample, on_orbits, orbit, packing, proof
from tests.support import OPEN, PACMAN

GRID = {**PACMAN, "space": {"grid": [0, 1]}}
CAPPED = {**PACMAN, "space": {"grid": [0, 1], "where": ["cherry <= 0"]}}


ONE_HOT, BOTH = (1, 0, 0), [APPLE, CHERRY]
ROOM = ["room", None]


def packed(*arguments, **keys):
    return orbit(ONE_HOT, (2, 1, 0), packing(*arguments, **keys))


ACCEPTED = [
    (PACMAN, orbit([10, 5, 0], (4, 2, 0)), "tendency", (0, 2)),
    ("observations", orbit([1, (0, 10049)], (9950, 100, 0)), "tendency", (0, Fraction(199, 2))),
    (GRID, on_orbits(2), "tendency", (2, math.inf)),
    (GRID, on_orbits(2, BOTH), "degree", (2, math.inf)),
    (GRID, on_orbits(2, BOTH), "one_family", True),
    (GRID, on_orbits(1, [[]], [APPLE], uses=[(ONE_HOT, 1)]), "degree", (1, math.inf)),
    (GRID, on_orbits(1, [[]], [APPLE], uses=[(ONE_HOT, 1)]), "one_family", False),
    ("cyclic", orbit((0, 1, 2), (2, 2, 2), packing(0, [], ["colour", []])), "degree", (0, 0)),
    (PACMAN, packed(2, BOTH, ROOM), "degree", (0, 2)),
    (PACMAN, packed(2, BOTH, ROOM, labels=(0, 1, 1), anchored=True), "degree", (0, 2)),
    (PACMAN, packed(2, BOTH, ["pick", 0], ["colour", [[1]]], ["colour", [[1]]]), "degree", (0, 2)),
    (CAPPED, counterexample(ONE_HOT, leaving=CHERRY), "not_simple", True),
    ("per-orbit", counterexample((0, 0, 1), (1, 0, 1), (-100, -10, -1)), "not_simple", True),
    (GRID, closure(), "closed", True),
]

REFUSED = [
    (PACMAN, orbit([1, 1, 0], (1, 0, 2)), "A wins nowhere"),
    (PACMAN, orbit(ONE_HOT, (1, 1, 1)), "another count"),
    (PACMAN, orbit([1, 0]), "3 coordinates"),
    (PACMAN, orbit(ONE_HOT) | {"point": [1, 0, 0]}, "exact number"),
    (PACMAN, orbit([1, (0, 3), (0, -1)]), "from 1 up"),
    (GRID, orbit([2, 0, 0]), "A wins nowhere"),
    ({**PACMAN, "space": {"distinct": True}}, orbit(ONE_HOT), "A wins nowhere"),
    ({**PACMAN, "space": {"each": "x > 0"}}, orbit(ONE_HOT), "A wins nowhere"),
    ({**PACMAN, "space": {"orbit": [2, 1, 0]}}, orbit(ONE_HOT), "A wins nowhere"),
    ({**OPEN, "rule": lambda X, u: 0}, orbit(ONE_HOT), "does not say"),
    (PACMAN, on_orbits(2), "expected an object with tree, labels, proof"),
    (GRID, on_orbits(2) | {"trust": True}, "unknown key"),
    (GRID, on_orbits("201/100"), "too few points for B"),
    (GRID, on_orbits("inf"), "too few points for B"),
    (GRID, on_orbits(-1), "not the families' size"),
    (GRID, on_orbits(3, BOTH), "not the families' size"),
    (GRID, on_orbits(2, [APPLE, APPLE]), "meets an earlier"),
    (GRID, on_orbits(2, [APPLE, [[0, 1, 2]]]), "meets an earlier"),
    (GRID, on_orbits(1, [[]]), "where B does not"),
    (GRID, on_orbits(1, [APPLE], [[]], uses=[(ONE_HOT, 1)]), "where B does not"),
    (GRID, on_orbits(1, [APPLE], uses=[(ONE_HOT, 1)]), "index below 1"),
    (CAPPED, on_orbits(1, [CHERRY]), "where B does not"),
    (PACMAN, packed(0, [], ["colour", []]), "found 0 images, expected 2"),
    (PACMAN, packed(0, [], ["colour", []], labels=(0, 0, 0)), "not like its label"),
    (PACMAN, packed(1, [APPLE, APPLE], ["colour", [[0, 1]]]), "not the images"),
    (PACMAN, packed(1, [APPLE, []], ["colour", [[0, 1]]]), "not the images"),
    (PACMAN, packed(1, BOTH), "still open"),
    (PACMAN, packed(1, BOTH, ["colour", [[0, 1]]]), "are disjoint"),
    (PACMAN, packed(1, BOTH, ["colour", [[0]]]), "no colour"),
    (PACMAN, packed(1, BOTH, ["colour", [[0], [1]]]), "at most 1"),
    (PACMAN, packed(1, BOTH, ROOM), "have room"),
    (PACMAN, packed(1, BOTH, ["pick", 0], ["colour", [[1]]], ["colour", [[1]]]), "at most 0"),
    (PACMAN, packed(1, BOTH, ["pick", 0], ["pick", 1]), "cannot pick"),
    (PACMAN, packed(2, BOTH, ROOM, ROOM), "no goal"),
    (PACMAN, orbit((1, 1, 1), (0, 0, 1), packing(0, [], ["colour", []])), "A wins nowhere"),
    (PACMAN, packed(-1, BOTH, ROOM), "not the images"),
    (CAPPED, counterexample(ONE_HOT, leaving=APPLE), "stays in the space"),
    (CAPPED, counterexample((0, 0, 1), leaving=CHERRY), "not in the space"),
    (CAPPED, counterexample(leaving=CHERRY), "must be one point"),
    (
        {**CAPPED, "group": {"generators": ["(ghost apple)"]}},
        counterexample(ONE_HOT, leaving=CHERRY),
        "generator's number",
    ),
    (PACMAN, counterexample(), "6 permutations retarget"),
    (PACMAN, counterexample(ONE_HOT), "4 permutations retarget"),
    (PACMAN, counterexample((1, 1, 1)), "A does not win"),
    (GRID, counterexample((5, 0, 0)), "A does not win"),
    (CAPPED, closure(), "leaves the space"),
    (GRID, closure(proof([])), "takes no proofs"),
]
