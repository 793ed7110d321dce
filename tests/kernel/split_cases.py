"""Evidence about all real θ, on two outcomes so that each proof can be read: x against y."""

import math

XY = {"outcomes": ["x", "y"], "A": ["x"], "B": ["y"], "rule": "optimal"}
BELOW = {**XY, "space": {"where": ["x < 0", "y > 0"]}}
SWAP = [[0, 1]]
FORMS = [[[[0, "1"], [1, "-1"]], "0"], [[[0, "1"]], "0"], [[[1, "1"]], "0"]]  # x − y, x, y
DONE = ["done", None]


def proof(*steps, forms=FORMS):
    return {"forms": forms, "steps": list(steps)}


def family(permutations, *proofs):
    return {"kind": "family", "permutations": permutations, "proofs": list(proofs)}


def never(*steps, **more):
    return {"kind": "never-wins", "proof": proof(*steps, **more)}


def below(*terms, first="<|=>", second="<=|>", third="<=|>"):
    """x < 0 < y and x > y is absurd."""
    absurd = ["absurd", [[form, str(multiplier)] for form, multiplier in terms]]
    return never([first, 1], [second, 2], DONE, [third, 0], DONE, absurd, DONE)


def counts(n, *steps):
    return {"kind": "region-counts", "n": str(n), "proof": proof(*steps)}


def packings(n, families, *steps):
    return {"kind": "region-packings", "n": str(n), "families": families, "proof": proof(*steps)}


def closed(*proofs):
    return {"kind": "closed", "proofs": list(proofs)}


BY_ORDER = proof(["<=|>", 0], DONE, DONE)
FARKAS = (0, 1), (1, -1), (2, 1)
FIRST = ["done", 0]
APART = {**XY, "space": {"where": ["x > y or x < y"]}}
WEAK = {**XY, "space": {"where": ["x <= 0", "y >= 0"]}, "rule": "frac-optimal"}

ACCEPTED = [
    (XY, family([SWAP], BY_ORDER), "degree", (1, math.inf)),
    (BELOW, below(*FARKAS), "degree", (math.inf, math.inf)),
    (XY, counts(1, ["<=|>", 0], DONE, DONE), "tendency", (1, math.inf)),
    (XY, packings(1, [[SWAP]], ["<=|>", 0], FIRST, FIRST), "degree", (1, math.inf)),
    (APART, closed(*[proof(["<>|=", 0], DONE, DONE)] * 2), "closed", True),
]

REFUSED = [
    (XY, family([]), "at least one"),
    (XY, family([SWAP]), "expected one of 1"),
    (XY, family([SWAP], proof()), "still open"),
    (XY, family([SWAP], proof(DONE)), "does not show it"),
    (XY, family([SWAP], proof(["<=|>", 0], DONE)), "still open"),
    (XY, family([SWAP], proof(["<=|>", 0], DONE, DONE, DONE)), "no region is left"),
    (XY, family([SWAP], proof(["<|=>", 0], DONE, DONE)), "does not show it"),
    (XY, family([SWAP], proof(["<|>", 0], DONE, DONE)), "expected one of"),
    (XY, family([[]], BY_ORDER), "items 1 and 2"),
    (XY, family([SWAP, SWAP], BY_ORDER, BY_ORDER, BY_ORDER), "item 3"),
    ({**XY, "space": {"where": ["x > y"]}}, family([SWAP], BY_ORDER), "items 1 and 2"),
    ({**XY, "space": {"grid": [0, 1]}}, family([SWAP], BY_ORDER), "cut from"),
    ({**XY, "rule": {"name": "boltzmann", "temperature": 1}}, family([SWAP], BY_ORDER), "piecewise linear"),
    (XY, never(DONE), "does not show it"),
    (XY, never(["absurd", []]), "not absurd"),
    (XY, never(["absurd", [[0, "1"], [0, "-1"]]]), "not known"),
    (XY, never(["<=|>", 0], DONE, ["absurd", [[0, "1"], [0, "-1"]]]), "not known"),  # cites the other branch
    (XY, never(["<|=|>", 0], DONE, ["absurd", [[0, "1"], [0, "-1"]]], DONE), "not absurd"),  # 0 ≤ 0
    (XY, never(["<=|>", 0], DONE, ["absurd", [[0, "0"]]]), "zero"),
    (XY, never(["<=|>", 0], DONE, ["absurd", [[0, "1"]]]), "do not cancel"),
    (XY, never(["<=|>", 0], DONE, DONE, forms=[[[[0, "-1"], [1, "1"]], "0"]]), "first is positive"),
    (XY, never(["<=|>", 0], DONE, DONE, forms=[[[[0, "1"], [0, "1"]], "0"]]), "increasing order"),
    (BELOW, below((0, 1), (1, -1)), "do not cancel"),
    (BELOW, below((0, -1), (1, 1), (2, -1)), "not known"),
    (BELOW, below((0, "1/2"), (1, "-1/2"), (2, "1/2")), "whole number"),
    (XY, below(*FARKAS), "does not show it"),
    (WEAK, below(*FARKAS), "does not show it"),
    (XY, counts(2, ["<=|>", 0], DONE, DONE), "counts 1 for B against 1"),
    (XY, counts("inf", ["<=|>", 0], DONE, DONE), "counts 1 for B against 1"),
    (XY, counts(1, DONE), "counts 0 for B"),
    (XY, counts(0, DONE), "positive"),
    (XY, counts(1), "still open"),
    ("one-sided", counts(1, ["<=|>", 0], DONE, DONE), "counts 0 for B against 1"),  # the cone lies outside Θ
    ({**XY, "group": {"generators": []}}, counts(1, ["<=|>", 0], DONE, DONE), "counts 0 for B against 1"),
    (XY, packings(1, [], ["<=|>", 0], FIRST, FIRST), "no family"),
    (XY, packings(1, [[[]]], ["<=|>", 0], FIRST, FIRST), "where B does not"),
    (XY, packings(2, [[SWAP]], ["<=|>", 0], FIRST, FIRST), "expected one of 2"),
    (XY, packings(2, [[SWAP, SWAP]], ["<=|>", 0], FIRST, FIRST), "meets an earlier"),
    (XY, packings(1, [[SWAP]], ["<=|>", 0], FIRST, ["done", 1]), "index below 1"),
    (XY, packings(1, [[SWAP]], FIRST), "where B does not"),
    (APART, closed(), "expected one of 2"),
    ("one-sided", closed(*[proof(["<|=|>", 0], DONE, DONE, DONE)] * 2), "keeps the space"),
]
