"""Certificates about every size, and about almost every θ."""

from tests.kernel import documents as doc
from tests.kernel.documents import DONE, U, certificate, form, grid, named, orbit, plain, point, score, space, tree

BITS = grid([0, 1])
TOP_A, TOP_B = (["greatest", name, U] for name in "AB")
TIES_TO_A = score(["=>", TOP_A, TOP_B], [">", TOP_B, TOP_A])
GAP = form({0: 1, 1: -1})
STAYING = tree([GAP], ["=>", 0, "A", "B"])
M = ["outcome", 4]  # after one outcome, and a free block
BOTH = ["outcome", 6]  # after two free blocks


def from_(least):
    return ["=>", form({0: 1}, -least)]


def one_against(size, *evidence, least=1, at=(1, 1), **problem):
    """One outcome against a free block. `at` is a value of m, and the block's size there."""
    keys = {"outcomes": ["a", ["b", size]], "parameters": [["m", from_(least)]], "space": BITS} | problem
    return certificate(4, *evidence, inhabitant=point([(0, 1 + at[1]), at[0]]), **keys)


def two_blocks(first, second, *evidence, d=3, **problem):
    """There are d outcomes at m = 1."""
    keys = {"outcomes": [["a", first], ["b", second]], "options": [plain(0, 3, "A"), plain(3, 3, "B")], "space": BITS}
    return certificate(6, *evidence, inhabitant=point([(0, d), 1]), parameters=[["m", from_(1)]], **keys | problem)


def copies(n, *pairs):
    return doc.blocks(1, *pairs) | {"n": n}


def asking(document, above, below="1", claim="retargetable"):
    return document | {"claim": claim, "n": [above, below]}


def off(*forms):
    """The swap retargets, once the first of these is left out."""
    proof = doc.proof([*forms, GAP], ["generic", 0], ["<=|>", len(forms)], DONE, DONE)
    return doc.family([doc.APPLE], STAYING, proof)


def almost(*evidence, d=2, inhabitant=None, rule=TIES_TO_A, filters=(), **problem):
    return certificate(
        d, *evidence, inhabitant=inhabitant, rule=rule, space=space("generic", **dict(filters)), **problem
    )


SEEDS = {
    "sizes, blocks": asking(one_against(["+", M, "1"], copies(["+", M, "1"], [0, 1]), at=(1, 2)), M),
    "sizes, refuted": asking(one_against(M, orbit([1, 0, 0, 2])), ["-", ["*", M, "2"], "1"]),
    "sizes, fractional": asking(
        two_blocks(BOTH, ["+", BOTH, "1"], doc.fractional([[0, 3]])), ["+", BOTH, "1"], BOTH, "tendency"
    ),
    "sizes, named copies": certificate(
        5,
        doc.domination([[3, 4]]),
        outcomes=[["c", ["outcome", 5]], "a", "b"],
        options=[plain(0, 3, "other"), named("x", {3: 2}, "A"), named("y", {4: 2}, "B")],
        parameters=[["m", from_(1)]],
        space=BITS,
        inhabitant=point([(0, 3), 1]),
    ),
    "generic": almost(off(GAP), orbit([1, 0])),
}
