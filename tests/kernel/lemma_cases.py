"""Evidence from the lemmas: (problem, evidence, expected bound or reason)."""

import math
from fractions import Fraction

from tests.kernel.documents import APPLE, BEST_CASE, CHERRY, SUBSET, blocks, domination, fractional
from tests.support import OPEN, PACMAN

BOLTZMANN = {"name": "boltzmann", "temperature": 1}
BLOCKS = {"outcomes": {"a": 2, "b": 7}, "A": ["a"], "B": ["b"], "rule": "frac-optimal"}
TWO_PAIRS = {"outcomes": list("abcdef"), "A": ["a", "b"], "B": list("cdef"), "rule": "optimal"}
AGAIN = {**PACMAN, "other": ["again"], "options": {"again": {"apple": 1}}}


def formula(text, base=OPEN, **more):
    return {**base, "rule": {"formula": text}, **more}


TWICE = {**PACMAN, "other": ["twice"], "options": {"twice": {"apple": 2}}}
# `mid` is never better than both of the others, which only a mixture shows.
MIDDLE = {**PACMAN, "A": ["mid"], "options": {"mid": {"apple": "1/2", "cherry": "1/2"}}}
SHORT = {**MIDDLE, "options": {"mid": {"apple": "1/2", "cherry": "1/4"}}}
MID, LESS = {1: "1/2", 2: "1/2"}, {1: "1/2", 2: "1/4"}
EVEN = [("1/2", {1: 1}), ("1/2", {2: 1})]
POSITIVE, NEGATIVE = {"space": {"each": "x >= 0"}}, {"space": {"each": "x <= 0"}}
NEVER, NO = (math.inf, math.inf), "not shown to dominate"


def mixed(vector, parts):
    return domination([], n="inf", mixtures=[(vector, parts)])


ACCEPTED = [
    (PACMAN, domination(APPLE, CHERRY), "degree", (2, math.inf)),
    (PACMAN, domination([[0, 1, 2]]), "degree", (1, math.inf)),
    (AGAIN, domination(APPLE), "degree", (1, math.inf)),
    ({**AGAIN, "rule": BOLTZMANN}, domination(APPLE), "degree", (1, math.inf)),
    ("resources", domination([[1, 2]]), "degree", (1, math.inf)),
    ("half-turn", domination([1]), "degree", (1, math.inf)),
    (formula("sum(u > v for u in X for v in C)"), domination(APPLE, CHERRY), "degree", (2, math.inf)),
    (formula("sum(X)", **POSITIVE), domination(APPLE, CHERRY), "degree", (2, math.inf)),
    (formula("max(X) * exp(cherry)"), domination(APPLE), "degree", (1, math.inf)),
    (BLOCKS, blocks(3, [0, 2]), "degree", (3, math.inf)),
    ({**PACMAN, "B": ["ghost", "apple"]}, SUBSET, "degree", NEVER),
    (MIDDLE, mixed(MID, EVEN), "degree", NEVER),
    (SHORT | POSITIVE, mixed(LESS, EVEN), "degree", NEVER),
    (SHORT | NEGATIVE | {"rule": "anti-optimal"}, mixed(LESS, EVEN), "degree", NEVER),
    (BLOCKS, fractional([[0, 2]]), "tendency", (Fraction(7, 2), math.inf)),
    ("best-of-3", BEST_CASE, "degree", NEVER),
    ({**OPEN, "rule": {"name": "stubborn", "choice": "apple"}}, BEST_CASE, "degree", NEVER),
]

REFUSED = [
    (PACMAN, domination(n=1), "at least one"),
    (PACMAN, domination(APPLE, n=2), "not the family's size"),
    (PACMAN, domination(APPLE, n="inf"), "not the family's size"),
    (PACMAN, domination([]), NO),
    (PACMAN, domination(APPLE, APPLE), NO),
    (PACMAN, domination([], APPLE), NO),
    ({**PACMAN, "B": ["apple"]}, domination([[0, 1, 2]]), NO),
    (PACMAN, domination([[0, 3]]), "index below 3"),
    (PACMAN, domination([[0, 1], [1, 2]]), "twice"),
    (PACMAN, domination([[0, True]]), "index"),
    ({**PACMAN, "B": ["apple"]}, domination(CHERRY), NO),
    ({**PACMAN, "rule": "frac-optimal", "multiplicity": {"ghost": 2}}, domination(APPLE), NO),
    ({**PACMAN, "space": {"where": ["cherry <= 1"]}}, domination(APPLE, CHERRY), "keep the space"),
    ({**PACMAN, "space": {"points": [[1, 0, 0], [0, 1, 0]]}}, domination(CHERRY), "keep the space"),
    (TWICE, domination(APPLE), NO),
    ({**AGAIN, "rule": {"name": "best-of-k", "k": 2}}, domination(APPLE), NO),
    ("mixture", domination(APPLE), NO),
    ("crowded-quantilizer", domination(APPLE), NO),
    ("featurized-two-keys", domination(APPLE), NO),
    ("pacman-stubborn", domination(APPLE), NO),
    ("bandit-head-start", domination(APPLE), NO),
    ("table3", domination(APPLE), "only through their utilities"),
    ({**OPEN, "rule": lambda X, u: 0}, domination(APPLE), "only through their utilities"),
    ("half-turn", domination(APPLE), "generator's number"),
    ("half-turn", domination([2]), "generator's number"),
    (TWO_PAIRS, domination([[0, 2], [1, 3]], [[0, 3], [1, 4]]), NO),
    (TWO_PAIRS, domination([[0, 2]]), NO),
    (formula("sum(X)"), domination(APPLE), NO),
    (formula("min(X)"), domination(APPLE), NO),
    (formula("-max(X)"), domination(APPLE), NO),
    (formula("max(X) * cherry"), domination(APPLE), NO),
    (formula("max(X) ** 2"), domination(APPLE), NO),
    (formula("max(X) == 1"), domination(APPLE), NO),
    (formula("sum(u > ghost for u in X)"), domination(APPLE), NO),
    (formula({"A": "max(A) + 1", "B": "max(B)"}), domination(APPLE), NO),
    (MIDDLE, SUBSET, NO),
    (MIDDLE, mixed(MID, [("1/2", {1: 1})]), NO),
    (MIDDLE, mixed(MID, [(1, MID)]), NO),
    (MIDDLE | {"rule": "frac-optimal"}, mixed(MID, EVEN), NO),
    (SHORT, mixed(LESS, EVEN), NO),
    (SHORT | NEGATIVE, mixed(LESS, EVEN), NO),
    (SHORT | POSITIVE | {"rule": "anti-optimal"}, mixed(LESS, EVEN), NO),
    (SHORT, mixed(LESS, [("1/2", {1: 1}), ("1/4", {2: 1})]), NO),
    (
        {**MIDDLE, "options": {"mid": {"apple": 2, "cherry": -1}}},
        mixed({1: 2, 2: -1}, [(2, {1: 1}), (-1, {2: 1})]),
        NO,
    ),
    (BLOCKS, blocks(4, [0, 2]), "no room"),
    (BLOCKS, blocks("inf", [0, 2]), "finitely many"),
    (BLOCKS, blocks(0, [0, 2]), "from 1 up"),
    (BLOCKS, blocks(3), "some cells"),
    (BLOCKS, blocks(3, [0, 2], [0, 2]), "named once"),
    (BLOCKS, blocks(3, [1, 2]), "first outcome"),
    (BLOCKS, mixed(MID, EVEN) | {"n": "3", "family": {"pairs": [[0, 2]]}}, "take no mixtures"),
    ({**BLOCKS, "B": ["a"], "A": ["b"]}, blocks(3, [0, 2]), NO),
    ({**BLOCKS, "multiplicity": {"a": 2}}, blocks(3, [0, 2]), NO),
    ({**BLOCKS, "space": {"where": ["a_1 + a_2 > 0"]}}, blocks(3, [0, 2]), "tells two paired cells apart"),
    (formula("sum(u > a_1 for u in X)", BLOCKS), blocks(3, [0, 2]), "tells two paired cells apart"),
    ({**BLOCKS, "group": {"generators": ["(a_1 b_1)"]}}, blocks(1, [0, 2]), "all of S_d"),
    ({**BLOCKS, "A": ["a", "all"], "options": {"all": {"a": 1, "b": 1}}}, blocks(3, [0, 2]), NO),
    (PACMAN, SUBSET, NO),
    ({**PACMAN, "B": ["twice"], "options": {"twice": {"ghost": 2}}}, SUBSET, NO),
    ({**BLOCKS, "A": ["sum"], "options": {"sum": {"b": 1}}}, SUBSET, NO),
    ({**OPEN, "B": ["ghost", "apple"], "rule": lambda X, u: -len(X)}, SUBSET, "only through their utilities"),
    (formula("-len(X)", B=["ghost", "apple"]), SUBSET, NO),
    (BLOCKS, fractional(), "at least one"),
    (BLOCKS, fractional([[0, 1]]), "must join"),
    ({**BLOCKS, "A": ["b"], "B": ["a"]}, fractional([[0, 2]]), "more outcomes than B"),
    ({**BLOCKS, "multiplicity": {"a": 2}}, fractional([[0, 2]]), "not all alike"),
    ({**BLOCKS, "B": ["a", "b"]}, fractional([[0, 2]]), "listed twice"),
    ({**BLOCKS, "space": {"where": ["a > 0"]}}, fractional([[0, 1]], [[0, 2]]), "keep the space"),
    (formula("sum(X)", BLOCKS), fractional([[0, 2]]), "grow with its set"),
    (formula("max(X) >= max(A)", BLOCKS), fractional([[0, 2]]), "grow with its set"),
    (formula({"A": "max(X) + 1", "B": "max(X)"}, BLOCKS), fractional([[0, 2]]), "grow with its set"),
    (formula("max(X) >= ghost"), fractional(APPLE), "that the rule names"),
    (AGAIN, fractional(APPLE, CHERRY), "changes C"),
    ("hedged", fractional([[0, 3]]), "lottery"),
    ("rotation", fractional([1], [1], [1], [1], [1]), "must join"),
    (PACMAN, BEST_CASE, "no best case"),
    (formula("len(X) * ghost"), BEST_CASE, "no best case"),
    ("pacman-stubborn", BEST_CASE, "A wins"),
    ("quantilizer-spare", BEST_CASE, "A wins"),
    ({**BLOCKS, "rule": {"name": "best-of-k", "k": 3}}, BEST_CASE, "A wins"),
    ({**BLOCKS, "rule": "uniform", "multiplicity": {"a": 4}}, BEST_CASE, "A wins"),
]
