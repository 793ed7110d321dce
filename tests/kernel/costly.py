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
    CENSUS,
    SUBSET,
    TRUE,
    certificate,
    count,
    form,
    function,
    grid,
    named,
    plain,
    point,
    rule,
    space,
)

HUGE = 10**1900
CLASH = 2**61 - 1  # its multiples all hash alike
DONE = {"forms": [], "steps": [["done", None]]}
NEVER = {"kind": "never-wins", "proof": DONE}
REGIONS = {"kind": "region-counts", "n": "1", "proof": DONE}
QUANTILIZER, BOLTZMANN = rule("quantilizer", q="1/2"), rule("boltzmann", temperature=1)


def clique(values):
    return {"kind": "clique", "point": point(values), "n": "0", "images": [], "steps": []}


def all_of(d):
    """S_d, given as a subgroup."""
    return [[[0, 1]], [list(range(d))]]


def apart(d):
    """Options that make each outcome its own cell."""
    return [plain(i, 1, "AB"[i > 0], weight=i + 1) for i in range(d)]


def bandit(trials, epsilon="1/3"):
    return rule("bandit", epsilon=epsilon, trials=trials, explore="all")


def mdp(rows, criterion="average", **more):
    options = [named("a", {0: 1}, "A"), named("b", {1: 1}, "B")]
    return certificate(
        len(rows), mdp=documents.mdp(rows, criterion, "destination", [0], "rest", **more), options=options
    )


def ring(n):
    return [[{(s + 1) % n: 1}] for s in range(n)]


def mixture(d, atoms):
    points = [point((i + 1) ** (k + 1) % 101 for i in range(d)) for k in range(atoms)]
    return space("distribution", points=points, weights=[f"1/{atoms}"] * atoms)


def swaps(n):
    return [[[0, i]] for i in range(1, n + 1)]


def regions(n):
    """A proof with 2^n regions."""
    steps = [["done", None]]
    for k in range(n):
        steps = [["<=|>", k], *steps, *steps]
    return {"forms": [form({0: 1}, k) for k in range(n)], "steps": steps}


def long_fractions(n):
    return [f"1/{HUGE + k}" for k in range(n)]


# The cost of these can be foreseen, so the refusal comes before the work.
FORESEEN = {
    "bytes": lambda: b" " * 20_000_001,
    "tiny values": lambda: b"[" + b"[]," * 6_600_000 + b"0]",
    "deep lists": lambda: b"[" * 900_000,
    "long integer": lambda: b"1" * 1_000_000,
    "long number": lambda: certificate(2, count(["1" * 2001, 0])),
    "deep formula": lambda: certificate(2, space=space(where=json.loads('["all",[' * 60 + "]]" * 60))),
    "many pieces": lambda: certificate(2, *[SUBSET] * 9),
    "huge k": lambda: certificate(3, count([1, 0, 0]), rule=rule("best-of-k", k=10**9)),
    "huge k, best case": lambda: certificate(3, {"kind": "best-case"}, rule=rule("best-of-k", k=HUGE)),
    "huge trials": lambda: certificate(3, count([1, 0, 0]), rule=bandit(10**9)),
    "long epsilon": lambda: certificate(3, count([1, 0, 0]), rule=bandit(1000, f"1/{HUGE}")),
    "many arms": lambda: certificate(HUGE, count([1, (0, HUGE - 1)]), rule=bandit(10**5)),
    "huge horizon": lambda: mdp(ring(2), "final-state", horizon=str(HUGE)),
    "many policies": lambda: mdp([[{t: 1} for t in range(30)]] * 30),
    "long ring": lambda: mdp(ring(5000)),
    "many choices on a long path": lambda: mdp([[{0: 1}, {s: 1}, {(s + 1) % 4000: 1}] for s in range(4000)]),
    "huge halves": lambda: certificate(2 * HUGE, count([(1, HUGE), (0, HUGE)])),
    "many deals": lambda: certificate(30, count(range(30)), options=apart(30)),
    "many cells": lambda: certificate(3000, count([1, (0, 2999)]), options=apart(3000)),
    "many denominators": lambda: certificate(9, count(long_fractions(9)), options=apart(9)),
    "long coordinates": lambda: certificate(8, count(f"{HUGE + i}/7" for i in range(8)), options=apart(8)),
    "outcomes as cells": lambda: certificate(500_000, SUBSET, group=[]),
    "options one by one": lambda: certificate(500_000, count([1, (0, 499_999)]), group=[]),
    "huge orbit": lambda: certificate(12, clique(range(12))),
    "huge subgroup": lambda: certificate(20, count(range(20)), group=all_of(20)),
    "wide subgroup": lambda: certificate(500_000, count([1, (0, 499_999)]), group=swaps(19)),
    "many generators": lambda: certificate(9, count(range(9)), group=all_of(9) * 300),
    "fractions in a subgroup": lambda: certificate(20, count(f"{i}/23" for i in range(20)), group=all_of(20)),
    "clashing orbit": lambda: certificate(20, clique([(-1, 10), (-2, 10)])),
    "clashing subgroup": lambda: certificate(9, count(i * CLASH for i in range(9)), group=all_of(9)),
    "clashing grid": lambda: certificate(18, CENSUS, group=[], space=grid([-1, -2]), inhabitant=point([(-1, 18)])),
    "huge grid": lambda: certificate(40, CENSUS, space=grid(range(40))),
    "costly census": lambda: certificate(9, CENSUS, space=grid(range(9)), options=apart(9)),
    "empty junctions": lambda: certificate(8, clique(range(8)), space=space(where=["all", [TRUE] * 5000])),
    "huge table of verdicts": lambda: certificate(12, rule=function("A"), space=grid(range(12))),
    "huge tree": lambda: certificate(12, NEVER, rule=QUANTILIZER),
    "huge group for regions": lambda: certificate(10, REGIONS),
    "many regions": lambda: certificate(9, {**REGIONS, "proof": regions(14)}),
    "wide each": lambda: certificate(256, NEVER, rule=rule("uniform"), space=space(each=["all", [TRUE] * 5000])),
    "many copies": lambda: certificate(5001, {"kind": "copies", "involutions": swaps(5000)}),
    "many swaps": lambda: certificate(
        5000,
        {"kind": "fractional", "swaps": [[i] for i in range(1, 5000)]},
        group=swaps(4999),
    ),
    "wide points": lambda: certificate(
        400_000, space=space("points", points=[point([(f"1/{k}", 400_000)]) for k in range(2, 27)])
    ),
    "huge group for not-simple": lambda: certificate(10, {"kind": "not-simple", "points": []}),
    "long horizon": lambda: mdp(ring(2), "final-state", horizon="1500000"),
    "growing horizon": lambda: mdp([[{0: "1/3", 1: "2/3"}], [{0: "1/7", 1: "6/7"}]], "final-state", horizon="100000"),
    "grid packings": lambda: certificate(
        9,
        {"kind": "packings", "n": "1", "families": [swaps(1)], "points": [], "uses": []},
        space=grid(range(9)),
        rule=rule("uniform"),
    ),
    "costly grid": lambda: certificate(18, CENSUS, group=[], space=grid([0, 1]), rule=QUANTILIZER),
}

# These pass a limit only part of the way through, or come just short of one.
GRADUAL = {
    "eight counts": lambda: certificate(9, *[count(range(9))] * 8, options=[*apart(8), plain(8, 1, "B", 8)]),
    "eight quantilizers": lambda: certificate(8, *[count(range(8))] * 8, options=apart(8), rule=QUANTILIZER),
    "big tree": lambda: certificate(7, NEVER, rule=QUANTILIZER),
    "big bandit tree": lambda: certificate(5, NEVER, rule=bandit(100)),
    "big k": lambda: certificate(6, count(range(6)), options=apart(6), rule=rule("best-of-k", k=20_000)),
    "big trials": lambda: certificate(3, count([2, 1, 0]), rule=bandit(12_000)),
    "many kinds of arm": lambda: certificate(14, count(range(14)), rule=bandit(1)),
    "near exponentials": lambda: certificate(
        3, count([0, f"1/{10**900}", f"-1/{10**900}"]), rule=BOLTZMANN, options=[plain(0, 1, "A", 2), plain(1, 2, "B")]
    ),
    "boltzmann mixture": lambda: certificate(
        6, CENSUS, rule=BOLTZMANN, space=mixture(6, 30), inhabitant=point(range(6))
    ),
    "boltzmann count": lambda: certificate(8, count(f"{i**3}/7" for i in range(8)), rule=BOLTZMANN, options=apart(8)),
    "long discount": lambda: mdp(ring(2000), "discounted", discount=f"1/{10**100}"),
    "ring": lambda: mdp(ring(2000)),
    "grid under no group": lambda: certificate(18, CENSUS, group=[], space=grid([0, 1])),
    "big census": lambda: certificate(2, CENSUS, space=grid(range(700))),
    "big clique": lambda: certificate(9, clique(range(9))),
    "wide clique": lambda: certificate(3000, clique([1, (0, 2999)])),
    "big not-simple": lambda: certificate(9, {"kind": "not-simple", "points": [point(range(9, 0, -1))] * 9}),
    "big regions": lambda: certificate(9, REGIONS, rule=rule("frac-optimal")),
    "wide cone": lambda: certificate(256, REGIONS, group=[], rule=rule("uniform")),
    "cells": lambda: certificate(100_000, SUBSET, group=[]),
    "options": lambda: certificate(100_000, count([1, (0, 99_999)]), group=swaps(3)),
    "dealing": lambda: certificate(20, count(range(20)), options=[plain(0, 10, "A"), plain(10, 10, "B")]),
    "closed grid": lambda: certificate(6, {"kind": "closed", "proofs": []}, space=grid(range(8))),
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
    with tempfile.TemporaryDirectory() as folder:
        for group, cases in (("foreseen", FORESEEN), ("gradual", GRADUAL)):
            for name, make in cases.items():
                if not sys.argv[1:] or {name, group} & set(sys.argv[1:]):
                    measure(name, make, Path(folder, "costly.json"))
