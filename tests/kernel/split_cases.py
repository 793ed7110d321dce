"""Evidence about all real θ, on two outcomes so that each proof can be read: x against y."""

import math

from tests.kernel import documents
from tests.kernel.documents import DONE, closure, form, never_wins, on_regions, tree

XY = {"outcomes": ["x", "y"], "A": ["x"], "B": ["y"], "rule": "optimal"}
BELOW = {**XY, "space": {"where": ["x < 0", "y > 0"]}}
SWAP = [[0, 1]]
FORMS = [form({0: 1, 1: -1}), form({0: 1}), form({1: 1})]  # x − y, x, y
QUESTIONS = ["<", 0, "B", "tie"], [">", 0, "A", 0]
GREATER = tree(FORMS[:1], *QUESTIONS)
EXPS, EXP_GAP = [["exp", [form({0: 1})]], ["exp", [form({1: 1})]]], form({2: 1, 3: -1})
BY_EXPS = tree([EXP_GAP], *QUESTIONS, nodes=EXPS)


def proof(*steps, forms=FORMS, nodes=()):
    return documents.proof(forms, *steps, nodes=nodes)


def family(permutations, *proofs, supplied=GREATER, n=None):
    return documents.family(permutations, supplied, *proofs, n=n)


def never(*steps, **more):
    return never_wins(GREATER, proof(*steps, **more))


def below(*terms, first="<|=>", second="<=|>", third="<=|>"):
    """x < 0 < y and x > y is absurd."""
    absurd = ["absurd", [[form, str(multiplier)] for form, multiplier in terms]]
    return never([first, 1], [second, 2], DONE, [third, 0], DONE, absurd, DONE)


def packings(n, families, *steps):
    return on_regions(n, families, GREATER, proof(*steps))


def counts(n, *steps):
    return packings(n, [], *steps)


def by_corners(n, *steps, supplied=GREATER, families=(), **more):
    return on_regions(n, list(families), supplied, proof(*steps, **more), corners=True)


def in_subgroup(n, generators, families=(), labels=None):
    return on_regions(n, list(families), GREATER, BY_ORDER, labels, subgroup=generators)


def supplying(*questions, forms=FORMS, nodes=()):
    return family([SWAP], BY_ORDER, supplied=tree(forms, *questions, nodes=nodes))


BY_ORDER = proof(["<=|>", 0], DONE, DONE)
FARKAS = (0, 1), (1, -1), (2, 1)
FIRST = ["done", 0]
APART = {**XY, "space": {"where": ["x > y or x < y"]}}
WEAK = {**XY, "space": {"where": ["x <= 0", "y >= 0"]}, "rule": "frac-optimal"}
ONE_SIDED = {**XY, "A": ["y"], "B": ["x"], "space": {"where": ["x < y"]}}
LESSER = tree(FORMS[:1], ["<", 0, "A", "tie"], [">", 0, "B", 0])
XYZ = {**XY, "outcomes": ["x", "y", "z"]}
# x < 0 < y is all that is asked, and it settles x − y.
QUADRANTS = ["<|=>", 1], ["<=|>", 2], DONE, DONE, DONE
FIXED = {"group": {"generators": []}}
SOFTMAX = {**XY, "rule": {"name": "boltzmann", "temperature": 1}}
SOFT_SWAP = family([SWAP], proof(["<=|>", 0], DONE, DONE, forms=[EXP_GAP], nodes=EXPS), supplied=BY_EXPS)

ACCEPTED = [
    (XY, family([SWAP], BY_ORDER), "degree", (1, math.inf)),
    (SOFTMAX, SOFT_SWAP, "degree", (1, math.inf)),
    # No θ gets to the first question, so its leaves may be anything.
    (
        XY,
        supplying(["<", 0, "B", "B"], ["<", 0, 0, "A"], ["<", 0, "B", "tie"], [">", 0, 1, 2]),
        "degree",
        (1, math.inf),
    ),
    (BELOW, below(*FARKAS), "degree", (math.inf, math.inf)),
    (XY, counts(1, ["<=|>", 0], DONE, DONE), "tendency", (1, math.inf)),
    (XY, packings(1, [[SWAP]], ["<=|>", 0], FIRST, FIRST), "degree", (1, math.inf)),
    (APART, closure(*[proof(["<>|=", 0], DONE, DONE)] * 2), "closed", True),
    (XY, by_corners(1, ["<=|>", 0], DONE, DONE), "tendency", (1, math.inf)),
    (XY, by_corners(1, ["<=|>", 0], FIRST, FIRST, families=[[SWAP]]), "degree", (1, math.inf)),
    (BELOW | FIXED, by_corners("inf", *QUADRANTS), "tendency", (math.inf, math.inf)),
    (XYZ, in_subgroup(1, [SWAP]), "tendency", (1, math.inf)),
]

REFUSED = [
    (XY, family([]), "at least one"),
    (XY, family([SWAP]), "one proof for each goal"),
    (XY, family([SWAP], BY_ORDER, BY_ORDER), "one proof for each goal"),
    (XY, family([SWAP], BY_ORDER, n=2), "not the family's size"),
    (XY, family([SWAP], BY_ORDER, n="inf"), "not the family's size"),
    (XY, family([SWAP], BY_ORDER, supplied=None), "does not say what the rule does"),
    (XY, supplying(), "does not settle"),
    (XY, supplying([">", 0, "A", "B"]), "does not settle"),
    (XY, supplying(["<", 0, "B", "B"], [">", 0, "A", 0]), "ends in B, where the rule gives tie"),
    (XY, supplying(["<", 0, "A", "tie"], [">", 0, "B", 0]), "ends in A, where the rule gives B"),
    (XY, supplying(["<", 1, "B", "tie"], [">", 1, "A", 0]), "does not settle"),
    (XY, supplying([">", 0, "A", 0]), "index below 0"),
    (XY, supplying(*QUESTIONS, forms=[form({}, 1)]), "cannot ask about a number"),
    (XY, supplying(*QUESTIONS, nodes=[["exp", [form({})]]]), "normal form"),
    (XY, supplying(*QUESTIONS, nodes=[["product", [form({0: 2}), form({1: 1})]]]), "normal form"),
    (XY, supplying(*QUESTIONS, nodes=[["exp", [form({2: 1})]]]), "index below 2"),
    ({**XY, "rule": "anti-optimal"}, family([SWAP], BY_ORDER), "where the rule gives"),
    ({**XY, "rule": {"formula": "max(X) ** 2"}}, family([SWAP], BY_ORDER), "does not settle"),
    ({**XY, "rule": {"formula": "sum(u > v + 1 for u in X for v in C)"}}, family([SWAP], BY_ORDER), "does not settle"),
    (SOFTMAX | {"multiplicity": {"x": 2}}, SOFT_SWAP, "does not settle"),
    (XY, family([SWAP], proof(["<=|>", 0], DONE, FIRST)), "does not show it"),
    (XY, family([SWAP], proof()), "still open"),
    (XY, family([SWAP], proof(DONE)), "does not show it"),
    (XY, family([SWAP], proof(["<=|>", 0], DONE)), "still open"),
    (XY, family([SWAP], proof(["<=|>", 0], DONE, DONE, DONE)), "no region is left"),
    (XY, family([SWAP], proof(["<|=>", 0], DONE, DONE)), "does not show it"),
    (XY, family([SWAP], proof(["<|>", 0], DONE, DONE)), "expected one of"),
    (XY, family([[]], BY_ORDER), "items 1 and 2"),
    (XY, family([SWAP, SWAP], BY_ORDER, BY_ORDER, BY_ORDER), "item 3"),
    ({**XY, "space": {"where": ["x > y"]}}, family([SWAP], BY_ORDER), "items 1 and 2"),
    ({**XY, "space": {"grid": [0, 1]}}, family([SWAP], BY_ORDER), "a space that is not finite"),
    (SOFTMAX, family([SWAP], BY_ORDER), "does not settle"),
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
    (XY, counts(2, ["<=|>", 0], DONE, DONE), "too few points"),
    (XY, counts("inf", ["<=|>", 0], DONE, DONE), "too few points"),
    (XY, counts(1, DONE), "too few points"),
    (XY, counts(-1, DONE), "not the families' size"),
    (XY, counts(1), "still open"),
    (ONE_SIDED, on_regions(1, [], LESSER, BY_ORDER), "too few points"),  # the cone lies outside Θ
    ({**XY, "group": {"generators": []}}, counts(1, ["<=|>", 0], DONE, DONE), "too few points"),
    (XY, packings(1, [], ["<=|>", 0], FIRST, FIRST), "there is none"),
    (XY, packings(1, [[SWAP]], ["<=|>", 0], DONE, DONE), "names no family"),
    (XY, packings(1, [[[]]], ["<=|>", 0], FIRST, FIRST), "where B does not"),
    (XY, packings(2, [[SWAP]], ["<=|>", 0], FIRST, FIRST), "not the families' size"),
    (XY, packings(2, [[SWAP, SWAP]], ["<=|>", 0], FIRST, FIRST), "meets an earlier"),
    (XY, packings(1, [[SWAP]], ["<=|>", 0], FIRST, ["done", 1]), "names no family"),
    (XY, packings(1, [[SWAP]], FIRST), "where B does not"),
    (XY, by_corners(1, DONE), "too few points"),  # the cone holds the tie
    (XY, by_corners(2, ["<=|>", 0], DONE, DONE), "too few points"),
    (BELOW | FIXED, counts("inf", *QUADRANTS), "too few points"),
    (BELOW | FIXED, by_corners("inf", ["<|=>", 1], DONE, DONE), "too few points"),
    (BELOW | FIXED, by_corners("inf", ["<>|=", 1], ["<>|=", 2], DONE, DONE, DONE), "too few points"),
    (SOFTMAX, by_corners(0, DONE, supplied=BY_EXPS), "forms are linear"),
    (XYZ, in_subgroup(2, [SWAP]), "too few points"),
    (XYZ, in_subgroup(1, [[[0, 2]]]), "too few points"),
    (XYZ, in_subgroup(1, []), "at least one"),
    (XYZ, in_subgroup(1, [SWAP], families=[[SWAP]]), "families need every element"),
    (XYZ, in_subgroup(1, [SWAP], labels=[0, 1, 2]), "labels need all"),
    (XYZ | {"group": {"generators": ["(x z)"]}}, in_subgroup(1, [SWAP]), "a generator's number"),
    (APART, closure(), "one proof for each goal"),
    ("one-sided", closure(*[proof(["<|=|>", 0], DONE, DONE, DONE)] * 2), "keeps the space"),
]
