"""Certificates that ask for far too much. `python -m tests.kernel.costly [WORD...]` times `check` on each."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.kernel import documents
from tests.kernel.documents import (
    BEST_CASE,
    BOLTZMANN,
    DONE,
    FRAC,
    QUANTILIZER,
    SUBSET,
    TRUE,
    UNIFORM,
    U,
    bandit,
    best_of,
    certificate,
    closure,
    counterexample,
    domination,
    form,
    fractional,
    function,
    grid,
    named,
    never_wins,
    on_orbits,
    on_regions,
    orbit,
    packing,
    plain,
    point,
    proof,
    score,
    space,
    terms,
    tree,
)

HUGE = 10**1900
FACTORIAL = 39_916_800  # of 11
CLASH = 2**61 - 1  # its multiples all hash alike
NEVER, REGIONS = never_wins(None, proof([], DONE)), on_regions(1, [], None, proof([], DONE))
CENSUS, TIES = on_orbits(0), function(tree([]))
HIGHER = score(["outcome", 0], "-3/2")
WORK, LISTING = "the work", "the size of an orbit to list"


def packed(values, count):
    d = sum(x[1] if isinstance(x, tuple) else 1 for x in values)
    return orbit(values, count, packing(0, [], labels=range(d)))


def nested(wrap, inside, depth):
    for _ in range(depth):
        inside = wrap(inside)
    return inside


def nested_utilities(depth):
    return ["max", *(["utility", k] for k in range(depth))]


def tower(depth):
    """exp(exp(...(θ[0]))), as the nodes of two outcomes."""
    return [["exp", [form({k + 1 if k else 0: 1})]] for k in range(depth)]


def ladder(n):
    """A tree of n questions with 2^n paths."""
    questions = [[">", k, *[k - 1 if k else "tie"] * 2] for k in range(n)]
    return tree([form({0: 1}, k) for k in range(n)], *questions)


def all_of(d):
    """S_d, given as a subgroup."""
    return [[[0, 1]], [list(range(d))]]


def apart(d):
    """Options that make each outcome its own cell."""
    return [plain(i, 1, "AB"[i > 0], weight=i + 1) for i in range(d)]


def mdp(rows, criterion="average", policies=(), **more):
    model = documents.mdp(rows, criterion, "destination", [0], "rest", **more)
    options = [named("a", {0: 1}, "A"), named("b", {1: 1}, "B")]
    return certificate(len(rows), mdp=model, options=options, policies=list(policies))


def ring(n):
    return [[{(s + 1) % n: 1}] for s in range(n)]


def unlisted(rows, *evidence, criterion="discounted", **more):
    """The first action against the second."""
    more = {"discount": "1/2"} | more if criterion == "discounted" else more
    model = documents.mdp(rows, criterion, "first-action", [0], [1], **more)
    return certificate(len(rows), *evidence, mdp=model, options=[])


def nested_inverses(depth):
    """No divisor is positive, so none can be cleared."""
    nodes = [["inverse", [form({k + 2: -1})]] for k in range(depth)]
    visits = documents.witness([[0, 0]], {0: form({depth + 2: 1})})
    made = unlisted([[{0: 1}, {1: 1}], []], domination([], n="inf", witnesses=[visits], nodes=nodes), discount=0)
    made["problem"]["parameters"] = [["gamma", documents.between((0, 1), (1, 1))]]
    return made | {"inhabitant": point([0, 0, "1/2"])}


def at_many_values(n, **problem):
    """A counterexample with n values of a parameter, whose range has n conditions."""
    allowed = ["all", [[">", form({0: 1}, k)] for k in range(n)]]
    points = ([1, 0, k + 1] for k in range(n))
    return certificate(2, counterexample(*points), parameters=[["t", allowed]], inhabitant=point([0, 0, 1]), **problem)


def plane(n):
    """n² options, many pairs of which have the same difference."""
    return [named(f"{i} {j}", {0: i + 1, 1: j + 1}, "both") for i in range(n) for j in range(n)]


def mixture(d, atoms):
    points = [point((i + 1) ** (k + 1) % 101 for i in range(d)) for k in range(atoms)]
    return space("distribution", points=points, weights=[f"1/{atoms}"] * atoms)


def swaps(n):
    return [[[0, i]] for i in range(1, n + 1)]


def regions(n):
    """A proof with 2^n regions."""
    steps = [DONE]
    for k in range(n):
        steps = [["<=|>", k], *steps, *steps]
    return proof([form({0: 1}, k) for k in range(n)], *steps)


def cube(n):
    """Its first region has 2^n corners."""
    forms = [form({i: 1}, k) for k in (0, 1) for i in range(n)]
    splits = [["<=|>", k] for k in range(n)] + [step for k in range(n, 2 * n) for step in (["<=|>", k], DONE)]
    return proof(forms, *splits, *[DONE] * (n + 1))


def long_fractions(n):
    return [f"1/{HUGE + k}" for k in range(n)]


# Each case has the limit that it passes. These hold more than the format allows, so they are invalid.
OVERSIZED = {
    "bytes": ("the size in bytes", lambda: b" " * 20_000_001),
    "tiny values": ("the number of JSON values", lambda: b"[" + b"[]," * 6_600_000 + b"0]"),
    "deep lists": ("the nesting", lambda: b"[" * 900_000),
    "long integer": ("the number of digits", lambda: b"1" * 1_000_000),
    "long number": ("the number of digits", lambda: certificate(2, orbit(["1" * 2001, 0]))),
    "long count": ("the number of digits", lambda: certificate(2, orbit([1, 0], ["1" * 8001, 1, 0]))),
    "deep condition": (
        "the nesting of a condition",
        lambda: certificate(2, space=space(where=nested(lambda c: ["all", [c]], TRUE, 101))),
    ),
    "deep score": (
        "the nesting of a score",
        lambda: certificate(2, rule=score(nested(lambda s: ["exp", s], "1", 101))),
    ),
    "deep term": ("the nesting of a term", lambda: certificate(2, rule=function(tree([], nodes=tower(101))))),
    "many pieces": ("the number of pieces of evidence", lambda: certificate(2, *[SUBSET] * 17)),
    "subgroup of many outcomes": ("the number of outcomes under a subgroup", lambda: certificate(500_001, group=[])),
    "wide points": (
        "the number of listed coordinates",
        lambda: certificate(400_000, space=space("points", points=[point([(k, 400_000)]) for k in range(26)])),
    ),
}

# These would take too much work or memory, so they are not checked. That is known before most of the work is done.
TOO_LARGE = {
    "huge k": (WORK, lambda: certificate(3, orbit([1, 0, 0]), rule=best_of(10**9))),
    "huge k, best case": (WORK, lambda: certificate(3, BEST_CASE, rule=best_of(HUGE))),
    "tower of powers": (
        WORK,
        lambda: certificate(2, orbit([2, 0]), rule=score(["sum", "X", nested(lambda s: ["**", "2", s], U, 5)])),
    ),
    "huge degree": (
        "the degree of a product",
        lambda: certificate(2, never_wins(tree([]), proof([], DONE)), rule=score(["sum", "X", ["**", U, "1001"]])),
    ),
    "hidden zero": (
        "a number that may be 0",
        lambda: certificate(
            2, orbit([1, 0]), rule=score(["log", str(211 * 223)], ["+", ["log", "211"], ["log", "223"]])
        ),
    ),
    "many arms": (
        "the number of moves in the bandit's chain",
        lambda: certificate(HUGE, orbit([1, (0, HUGE - 1)]), rule=bandit(10**6)),
    ),
    "many choices at once": (
        "the size of the policies",
        lambda: mdp([[dict.fromkeys(range(4000), "1/4000")], *([{0: 1}, {s: 1}] for s in range(1, 4000))]),
    ),
    "wide empty each": (
        "the size of `each` over all outcomes",
        lambda: certificate(256, NEVER, rule=TIES, space=space(each=["all", [TRUE] * 5000])),
    ),
    "huge halves": ("the number of digits in a count", lambda: certificate(2 * HUGE, orbit([(1, HUGE), (0, HUGE)]))),
    "many denominators": (
        "the number of digits in a common denominator",
        lambda: certificate(9, orbit(long_fractions(9)), options=apart(9)),
    ),
    "outcomes as cells": ("the number of outcomes", lambda: certificate(500_000, fractional([]), group=[])),
    "options one by one": ("the number of options", lambda: certificate(500_000, orbit([1, (0, 499_999)]), group=[])),
    "huge orbit": (LISTING, lambda: certificate(12, packed(range(12), (11 * FACTORIAL, FACTORIAL, 0)))),
    "wide subgroup": (
        "the size of the generators",
        lambda: certificate(500_000, orbit([1, (0, 499_999)]), group=swaps(19)),
    ),
    "huge grid": ("the number of orbits in the grid", lambda: certificate(40, CENSUS, space=grid(range(40)))),
    "huge grid under no group": ("the size of the grid", lambda: certificate(20, CENSUS, group=[], space=grid([0, 1]))),
    "grid of many outcomes": ("the number of outcomes", lambda: certificate(10**9, CENSUS, space=grid([0, 1]))),
    "huge table of verdicts": (
        "the number of orbits in the grid",
        lambda: certificate(12, rule=function("A"), space=grid(range(12))),
    ),
    "wide tree": ("the number of outcomes for a decision tree", lambda: certificate(257, NEVER, rule=TIES)),
    "huge group for regions": (LISTING, lambda: certificate(10, REGIONS, rule=TIES)),
    "huge group for a counterexample": (LISTING, lambda: certificate(10, counterexample())),
}

# Only the meter stops these. Tests give it a small allowance, which every one of them must use up.
ENDLESS = {
    "huge trials": lambda: certificate(3, orbit([1, 0, 0]), rule=bandit(10**9)),
    "long epsilon": lambda: certificate(3, orbit([1, 0, 0]), rule=bandit(1000, f"1/{HUGE}")),
    "huge horizon": lambda: mdp(ring(2), "final-state", horizon=str(HUGE)),
    "growing horizon": lambda: mdp([[{0: "1/3", 1: "2/3"}], [{0: "1/7", 1: "6/7"}]], "final-state", horizon="100000"),
    "growing values": lambda: unlisted(
        [[{0: "1/3", 1: "2/3"}, {1: 1}], [{0: "1/7", 1: "6/7"}]],
        documents.bellman((1, 1, 0), documents.shown([1, 0])),
        criterion="final-state",
        horizon="9000",
    ),
    "nested inverses": lambda: nested_inverses(40),
    "many optimal actions": lambda: unlisted([[{1: 1}, {0: 1}], *ring(5000)[1:]], optimal=[[1, 0, None]] * 5000),
    "many values of a parameter": lambda: at_many_values(1000),
    "shared differences": lambda: certificate(
        2, never_wins(ladder(40), proof([], DONE)), rule=UNIFORM, options=plane(9)
    ),
    "many deals": lambda: certificate(30, orbit(range(30)), options=apart(30)),
    "many cells": lambda: certificate(3000, orbit([1, (0, 2999)]), options=apart(3000)),
    "long coordinates": lambda: certificate(8, orbit(f"{HUGE + i}/7" for i in range(8)), options=apart(8)),
    "huge subgroup": lambda: certificate(20, orbit(range(20)), group=all_of(20)),
    "many generators": lambda: certificate(9, orbit(range(9)), group=all_of(9) * 300),
    "fractions in a subgroup": lambda: certificate(20, orbit(f"{i}/23" for i in range(20)), group=all_of(20)),
    "clashing orbit": lambda: certificate(20, packed([(-1, 10), (-2, 10)], (92378, 92378, 0)), rule=HIGHER),
    "clashing subgroup": lambda: certificate(9, orbit(i * CLASH for i in range(9)), group=all_of(9)),
    "clashing grid": lambda: certificate(18, CENSUS, group=[], space=grid([-1, -2]), inhabitant=point([(-1, 18)])),
    "costly census": lambda: certificate(9, CENSUS, space=grid(range(9)), options=apart(9)),
    "costly grid": lambda: certificate(18, CENSUS, group=[], space=grid([0, 1]), rule=QUANTILIZER),
    "grid packings": lambda: certificate(9, on_orbits(1, swaps(1)), space=grid(range(9)), rule=UNIFORM),
    "empty junctions": lambda: certificate(
        8, orbit(range(8)), options=apart(8), space=space(where=["all", [TRUE] * 5000])
    ),
    "deep reductions": lambda: certificate(
        3, orbit([2, 1, 0]), rule=score(nested(lambda s: ["sum", "C", s], nested_utilities(30), 30))
    ),
    "many paths": lambda: certificate(2, never_wins(ladder(60), proof([], DONE)), rule=UNIFORM),
    "many regions": lambda: certificate(
        8, on_regions(0, [], None, regions(14)), rule=function(tree([form({0: 1, 1: -1})], ["<", 0, "B", "tie"]))
    ),
    "many corners": lambda: certificate(
        40,
        on_regions(0, [], None, cube(40), corners=True),
        group=[],
        rule=function(tree([form({0: 1})], ["<", 0, "B", "tie"])),
    ),
    "wide each": lambda: certificate(
        256, NEVER, rule=TIES, space=space(each=["all", [["=>", form({0: 1}, k)] for k in range(500)]])
    ),
    "many swaps": lambda: certificate(5000, fractional(*([i] for i in range(1, 5000))), group=swaps(4999)),
}

# These pass a limit only part of the way through, or come just short of one.
GRADUAL = {
    "many copies": lambda: certificate(5001, domination(*swaps(5000))),
    "big count": lambda: certificate(9, orbit(range(9)), options=[*apart(8), plain(8, 1, "B", 8)]),
    "big quantilizer": lambda: certificate(8, orbit(range(8)), options=apart(8), rule=QUANTILIZER),
    "big k": lambda: certificate(6, orbit(range(6)), options=apart(6), rule=best_of(20_000)),
    "big trials": lambda: certificate(3, orbit([2, 1, 0]), rule=bandit(12_000)),
    "many kinds of arm": lambda: certificate(14, orbit(range(14)), rule=bandit(1)),
    "near exponentials": lambda: certificate(
        3, orbit([0, f"1/{10**900}", f"-1/{10**900}"]), rule=BOLTZMANN, options=[plain(0, 1, "A", 2), plain(1, 2, "B")]
    ),
    "boltzmann mixture": lambda: certificate(
        6, CENSUS, rule=BOLTZMANN, space=mixture(6, 30), inhabitant=point(range(6))
    ),
    "boltzmann count": lambda: certificate(8, orbit(f"{i**3}/7" for i in range(8)), rule=BOLTZMANN, options=apart(8)),
    "long ring": lambda: mdp(ring(5000), policies=[[0, terms({0: 1})]]),
    "long horizon": lambda: mdp(ring(2), "final-state", horizon="1500000"),
    "grid under no group": lambda: certificate(18, CENSUS, group=[], space=grid([0, 1])),
    "big census": lambda: certificate(2, CENSUS, space=grid(range(700))),
    "big packing": lambda: certificate(9, packed(range(9), (8 * 40320, 40320, 0))),
    "wide packing": lambda: certificate(3000, packed([1, (0, 2999)], (2999, 1, 0)), rule=FRAC),
    "big counterexample": lambda: certificate(9, counterexample(*[range(9, 0, -1)] * 9)),
    "big regions": lambda: certificate(9, REGIONS, rule=TIES),
    "wide cone": lambda: certificate(256, REGIONS, group=[], rule=TIES),
    "cells": lambda: certificate(100_000, fractional([]), group=[]),
    "options": lambda: certificate(100_000, orbit([1, (0, 99_999)]), group=swaps(3)),
    "dealing": lambda: certificate(20, orbit(range(20)), options=[plain(0, 10, "A"), plain(10, 10, "B")]),
    "closed grid": lambda: certificate(6, closure(), space=grid(range(8))),
    "many names": lambda: certificate(990_000, outcomes=[f"{i:x}" for i in range(990_000)]),
    "many values": lambda: certificate(2, space=grid(range(990_000))),
    "many runs": lambda: certificate(990_000, inhabitant=point(range(990_000))),
    "many objects": lambda: b"[" + b"{}," * 490_000 + b"0]",
    "many options": lambda: certificate(80_000, SUBSET, options=apart(80_000)),
}


def written(made):
    return made if isinstance(made, bytes) else json.dumps(made, separators=(",", ":")).encode()


def measure(name, make, path):
    if os.fork() == 0:  # so that this process stays small: a child's peak memory starts from its parent's
        path.write_bytes(written(make()))
        os._exit(0)
    os.wait()
    start, command = time.monotonic(), [sys.executable, "-m", "exactretarget", "check", str(path), "--json"]
    child = subprocess.Popen(["timeout", "90", *command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    said = child.stdout.read().strip().removeprefix('{"valid": false, "reason": ').split(', "input"')[0]
    megabytes = os.wait4(child.pid, 0)[2].ru_maxrss // 1024
    seconds = time.monotonic() - start
    print(f"{name:28}{path.stat().st_size:>9} B {seconds:5.1f} s {megabytes:4} MB  {said[-90:]}", flush=True)


if __name__ == "__main__":
    foreseen = {name: make for name, (_, make) in (OVERSIZED | TOO_LARGE).items()}
    with tempfile.TemporaryDirectory() as folder:
        for group, cases in (("foreseen", foreseen), ("endless", ENDLESS), ("gradual", GRADUAL)):
            for name, make in cases.items():
                if not sys.argv[1:] or {name, group} & set(sys.argv[1:]):
                    measure(name, make, Path(folder, "costly.json"))
