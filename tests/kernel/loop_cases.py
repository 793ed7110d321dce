"""Evidence about MDPs: (problem, evidence, expected bound or reason)."""

import math

from tests.kernel.documents import SUBSET, domination, orbit, witness

# States 0 to 4. From s: "go" reaches b for sure, "try" reaches c for sure, and "risk" reaches d only half the time.
TRANSITIONS = {
    "s": {"go": "b", "try": {"c": "1/2", "s": "1/2"}, "risk": {"d": "1/2", "a": "1/2"}, "stay": "s"},
    "a": ["a"],
    "b": ["b", "s"],
    "c": ["c"],
    "d": ["d"],
}


def avoiding(A=("a",), B="rest", rule="optimal", states=None, mdp=None, **more):
    conventions = {"start": "s", "criterion": "average", "compare": "destination", **(mdp or {})}
    transitions = {**TRANSITIONS, **(states or {})}
    return {"A": A, "B": B, "rule": rule, "mdp": {**conventions, "transitions": transitions}, **more}


def loops(swaps, *policies):
    return domination(*swaps, witnesses=policies or None)


B, C, D = [[1, 2]], [[1, 3]], [[1, 4]]
TO_B, TO_C = witness([[0, 0], [2, 0]], {2: 1}), witness([[0, 1], [3, 0]], {3: 1})
ONE = loops([B], TO_B)
RISK, HALVES = [[0, 2], [4, 0], [1, 0]], {1: "1/2", 4: "1/2"}
DIRECT = {"s": {**TRANSITIONS["s"], "sleep": "a"}}
BOTH = loops([B], TO_B, witness([[0, 4], [1, 0]], {1: 1}))
NO = "not shown to dominate"

ACCEPTED = [
    (avoiding(rule={"formula": "max(X)"}, states=DIRECT), BOTH, "degree", (1, math.inf)),
    (avoiding(), loops([B, C, [[0, 1]]], TO_B, TO_C, witness([[0, 3]], {0: 1})), "degree", (3, math.inf)),
    (avoiding(rule="anti-optimal"), ONE, "degree", (1, math.inf)),
    (avoiding(), loops([B], TO_B, witness(RISK, HALVES, {0: 1})), "degree", (1, math.inf)),
    (avoiding(space={"distribution": [{"weight": 1, "point": [1, 0, 0, 0, 0]}]}), ONE, "distributions", True),
]

REFUSED = [
    (avoiding(), loops([B]), "must be listed"),
    (avoiding(), loops([B, B], TO_B, TO_B), NO),
    (avoiding(), loops([[]], TO_B), NO),
    (avoiding(), loops([[[1, 2, 3]]], TO_B), NO),
    (avoiding(), loops([B], TO_C), NO),
    (avoiding(A=["a", "d"]), ONE, NO),
    (avoiding(), loops([D], witness(RISK, HALVES, {0: 1})), NO),
    (avoiding(), loops([B], witness([[0, 0], [2, 1]], {2: 1})), "v is not v·P"),
    (avoiding(), loops([B], witness([[0, 0], [2, 0]], {2: 2})), "may end up outside"),
    (avoiding(), loops([B], witness([[0, 0], [2, 0]], {})), "may go on for ever"),
    (avoiding(), loops([B], witness([[0, 0], [2, 0]], {3: 1})), "does not get to"),
    (avoiding(), loops([B], witness([[0, 0], [2, 2]], {2: 1})), "index below 2"),
    (avoiding(), loops([B], witness([[2, 0]], {2: 1})), "does not say what to do"),
    (avoiding(), loops([B], witness([[0, 3], [2, 0]], {2: 1})), "may end up outside"),
    (avoiding(), loops([B], witness([[0, 3], [0, 0], [2, 0]], {2: 1})), "acts twice"),
    (avoiding(), loops([D], witness(RISK[:2], {4: 1})), "does not say what to do"),
    (avoiding(), loops([D], witness(RISK, {4: 1})), "may end up outside"),
    (avoiding(), loops([D], witness(RISK, {4: 1}, {0: 1})), "for the excess"),
    (avoiding(A=["a", "b"]), ONE, NO),
    (avoiding(B=["b", "c"]), ONE, NO),
    (avoiding(rule="frac-optimal", states=DIRECT), BOTH, NO),
    (avoiding(rule="uniform", states=DIRECT), BOTH, NO),
    (avoiding(rule={"name": "bandit", "epsilon": 0, "trials": 1}, states=DIRECT), BOTH, NO),
    (avoiding(rule={"formula": "max(X)"}), ONE, "A is not shown to have an option"),
    (avoiding(states={"d": []}), ONE, NO),  # an option of A may sum to less than 1, and rewards may be negative
    (avoiding(A=["s", "a"], mdp={"criterion": "discounted", "discount": "1/2"}), ONE, "v is not e"),
    (avoiding(mdp={"criterion": "final-state", "horizon": 2}), ONE, "no stationary policies"),
    (avoiding(space={"where": ["b < 0"]}), ONE, "keep the space"),
    (avoiding(group={"generators": ["(a c)"]}), loops([[1]], TO_B), NO),
    ("pacman", loops([B], witness([], {2: 1})), "only an MDP"),
    (avoiding(), SUBSET, "must be listed"),
    (avoiding(), orbit("01000"), "must be listed"),
]
