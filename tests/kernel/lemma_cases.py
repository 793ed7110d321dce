"""Evidence from the lemmas: (problem, evidence, expected bound or reason)."""

import math
from fractions import Fraction

from tests.kernel.documents import APPLE, CHERRY, SUBSET
from tests.support import OPEN, PACMAN

BOLTZMANN = {"name": "boltzmann", "temperature": 1}
BLOCKS = {"outcomes": {"a": 2, "b": 7}, "A": ["a"], "B": ["b"], "rule": "frac-optimal"}
TWO_PAIRS = {"outcomes": list("abcdef"), "A": ["a", "b"], "B": list("cdef"), "rule": "optimal"}
AGAIN = {**PACMAN, "other": ["again"], "options": {"again": {"apple": 1}}}


def copies(*involutions):
    return {"kind": "copies", "involutions": list(involutions)}


def blocks(n, *pairs):
    return {"kind": "block-copies", "n": str(n), "pairs": list(pairs)}


def fractional(*swaps):
    return {"kind": "fractional", "swaps": list(swaps)}


BEST_CASE = {"kind": "best-case"}

ACCEPTED = [
    (PACMAN, copies(APPLE, CHERRY), "degree", (2, math.inf)),
    ({**AGAIN, "rule": BOLTZMANN}, copies(APPLE), "degree", (1, math.inf)),
    ("resources", copies([[1, 2]]), "degree", (1, math.inf)),
    ("half-turn", copies([1]), "degree", (1, math.inf)),
    (BLOCKS, blocks(3, [0, 2]), "degree", (3, math.inf)),
    ({**PACMAN, "B": ["ghost", "apple"]}, SUBSET, "degree", (math.inf, math.inf)),
    (BLOCKS, fractional([[0, 2]]), "tendency", (Fraction(7, 2), math.inf)),
    ("best-of-3", BEST_CASE, "degree", (math.inf, math.inf)),
    ({**OPEN, "rule": {"name": "stubborn", "choice": "apple"}}, BEST_CASE, "degree", (math.inf, math.inf)),
]

REFUSED = [
    (PACMAN, copies(), "at least one"),
    (PACMAN, copies([]), "never moved"),
    (PACMAN, copies(APPLE, APPLE), "moves copy"),
    (PACMAN, copies([], APPLE), "does not send A into B"),
    (PACMAN, copies([[0, 1, 2]]), "not an involution"),
    (PACMAN, copies([[0, 3]]), "index below 3"),
    (PACMAN, copies([[0, 1], [1, 2]]), "twice"),
    (PACMAN, copies([[0, True]]), "index"),
    ({**PACMAN, "B": ["apple"]}, copies(CHERRY), "does not send A into B"),
    ({**PACMAN, "multiplicity": {"ghost": 2}}, copies(APPLE), "does not send A into B"),
    ({**PACMAN, "space": {"where": ["cherry <= 1"]}}, copies(APPLE, CHERRY), "keep the space"),
    ({**PACMAN, "space": {"points": [[1, 0, 0], [0, 1, 0]]}}, copies(CHERRY), "keep the space"),
    (AGAIN, copies(APPLE), "needs kept"),
    ({**AGAIN, "rule": {"name": "best-of-k", "k": 2}}, copies(APPLE), "needs kept"),
    ("mixture", copies(APPLE), "needs kept"),
    ("crowded-quantilizer", copies(APPLE), "needs kept"),
    ("featurized-two-keys", copies(APPLE), "does not send A into B"),
    ("pacman-stubborn", copies(APPLE), "does not send A into B"),
    ("bandit-head-start", copies(APPLE), "does not send A into B"),
    ("table3", copies(APPLE), "built-in"),
    ({**OPEN, "rule": lambda X, u: 0}, copies(APPLE), "built-in"),
    ("half-turn", copies(APPLE), "generator's number"),
    ("half-turn", copies([2]), "generator's number"),
    (TWO_PAIRS, copies([[0, 2], [1, 3]], [[0, 3], [1, 4]]), "moves copy"),
    (TWO_PAIRS, copies([[0, 2]]), "never moved"),
    (BLOCKS, blocks(4, [0, 2]), "no room"),
    (BLOCKS, blocks(0, [0, 2]), "from 1 up"),
    (BLOCKS, blocks(3), "some cells"),
    (BLOCKS, blocks(3, [0, 2], [0, 2]), "named once"),
    (BLOCKS, blocks(3, [1, 2]), "first outcome"),
    ({**BLOCKS, "B": ["a"], "A": ["b"]}, blocks(3, [0, 2]), "has an option of A"),
    ({**BLOCKS, "multiplicity": {"a": 2}}, blocks(3, [0, 2]), "does not send A into B"),
    ({**BLOCKS, "space": {"where": ["a_1 + a_2 > 0"]}}, blocks(3, [0, 2]), "tells two paired cells apart"),
    ({**BLOCKS, "group": {"generators": ["(a_1 b_1)"]}}, blocks(1, [0, 2]), "all of S_d"),
    ({**BLOCKS, "A": ["a", "all"], "options": {"all": {"a": 1, "b": 1}}}, blocks(3, [0, 2]), "does not send"),
    (PACMAN, SUBSET, "does not send A into B"),
    ({**PACMAN, "B": ["twice"], "options": {"twice": {"ghost": 2}}}, SUBSET, "does not send A into B"),
    ({**BLOCKS, "A": ["sum"], "options": {"sum": {"b": 1}}}, SUBSET, "does not send A into B"),
    ({**OPEN, "B": ["ghost", "apple"], "rule": lambda X, u: -len(X)}, SUBSET, "built-in"),
    (BLOCKS, fractional(), "expected one of 1"),
    (BLOCKS, fractional([[0, 1]]), "expected the swap"),
    ({**BLOCKS, "A": ["b"], "B": ["a"]}, fractional([[0, 2]]), "but B only 2"),
    ({**BLOCKS, "multiplicity": {"a": 2}}, fractional([[0, 2]]), "not all alike"),
    ({**BLOCKS, "B": ["a", "b"]}, fractional([[0, 2]]), "listed twice"),
    ({**BLOCKS, "space": {"where": ["a > 0"]}}, fractional([[0, 1]], [[0, 2]]), "keep the space"),
    (AGAIN, fractional(APPLE, CHERRY), "changes C"),
    ("hedged", fractional([[0, 3]]), "lottery"),
    ("rotation", fractional([1], [1], [1], [1], [1]), "expected the swap"),
    (PACMAN, BEST_CASE, "no best case"),
    ("pacman-stubborn", BEST_CASE, "A wins"),
    ("quantilizer-spare", BEST_CASE, "A wins"),
    ({**BLOCKS, "rule": {"name": "best-of-k", "k": 3}}, BEST_CASE, "A wins"),
    ({**BLOCKS, "rule": "uniform", "multiplicity": {"a": 4}}, BEST_CASE, "A wins"),
]
