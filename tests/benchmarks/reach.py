"""On how many random problems over all real θ do the bounds meet? Usage: reach.py [SEED [SECONDS]]."""

import random
import sys
from collections import Counter
from fractions import Fraction

import exactretarget as er

RULES = [
    er.rules.Optimal(),
    er.rules.FracOptimal(),
    er.rules.Satisfice(1),
    er.rules.BestOfK(2),
    er.rules.Quantilizer("1/2"),
    er.rules.Boltzmann(1),
]


def lottery(rng, outcomes):
    """Up to four equally likely tickets, each for some outcome."""
    tickets = rng.choices(outcomes, k=rng.randint(1, 4))
    return frozenset((name, Fraction(count, len(tickets))) for name, count in Counter(tickets).items())


def problem(rng, d, rule):
    outcomes = [f"o{i}" for i in range(d)]
    distinct = list(dict.fromkeys(lottery(rng, outcomes) for _ in range(rng.randint(4, 6))))
    options = {f"x{k}": dict(sorted(vector)) for k, vector in enumerate(distinct)}
    first, *rest = options
    other = rest[3:][:1] * rng.randint(0, 1)
    B = [name for name in rest if name not in other]
    return er.Problem(outcomes=outcomes, options=options, A=[first], B=B, other=other, rule=rule)


def main(seed=0, seconds=10):
    rng, degrees, tendencies = random.Random(seed), 0, 0
    for d in range(3, 9):
        results = [er.certify(problem(rng, d, rule), timeout=seconds) for rule in RULES]
        met = [sum(len(set(getattr(result, key))) == 1 for result in results) for key in ("degree", "tendency")]
        degrees, tendencies = degrees + met[0], tendencies + met[1]
        print(f"d = {d}: {met[0]} degrees and {met[1]} tendencies of {len(results)}", flush=True)
    print(f"in all: {degrees} degrees and {tendencies} tendencies of {6 * len(RULES)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
