"""Evidence about MDPs: (problem, evidence, expected bound or reason)."""

import math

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
    return {"kind": "loops", "swaps": swaps, "policies": list(policies)}


B, C, D = [[1, 2]], [[1, 3]], [[1, 4]]
TO_B, TO_C = [[0, 0], [2, 0]], [[0, 1], [3, 0]]
ONE = loops([B], TO_B)

ACCEPTED = [(avoiding(), loops([B, C, [[0, 1]]], TO_B, TO_C, [[0, 3]]), "degree", (3, math.inf))]

REFUSED = [
    (avoiding(), loops([]), "at least one"),
    (avoiding(), loops([B]), "expected one of 1"),
    (avoiding(), loops([B, B], TO_B, TO_B), "each used once"),
    (avoiding(), loops([[]], TO_B), "each used once"),
    (avoiding(), loops([[[1, 2], [3, 4]]], TO_B), "more than swap"),
    (avoiding(), loops([[[1, 2, 3]]], TO_B), "more than swap"),
    (avoiding(), loops([B], TO_C), "stay in state 2"),
    (avoiding(), loops([B], [[0, 0], [2, 1]]), "stay in state 2"),
    (avoiding(), loops([B], [[2, 0]]), "does not start"),
    (avoiding(), loops([B], [[0, 3], [2, 0]]), "not reached for sure"),
    (avoiding(), loops([B], [[0, 3], [0, 0], [2, 0]]), "acts twice"),
    (avoiding(), loops([D], [[0, 2], [4, 0]]), "does not say what to do"),
    (avoiding(), loops([D], [[0, 2], [4, 0], [1, 0]]), "not reached for sure"),
    (avoiding(B=["b", "c"]), ONE, "rest"),
    (avoiding(rule="frac-optimal"), ONE, "rule optimal"),
    (avoiding(rule="anti-optimal"), ONE, "rule optimal"),
    (avoiding(states={"d": []}), ONE, "can end"),
    (avoiding(states={"a": ["d"]}), ONE, "not a one-state loop"),
    (avoiding(mdp={"criterion": "discounted", "discount": "1/2"}), ONE, "average"),
    (avoiding(space={"where": ["b < 0"]}), ONE, "keep the space"),
    (avoiding(space={"distribution": [{"weight": 1, "point": [1, 0, 0, 0, 0]}]}), ONE, "single parameters"),
    (avoiding(group={"generators": ["(a c)"]}), loops([[1]], TO_B), "stay in state 3"),
    ("pacman", ONE, "on an MDP"),
    (avoiding(), {"kind": "subset"}, "must be listed"),
    (avoiding(), {"kind": "count", "point": list("01000")}, "must be listed"),
]
