"""Random non-linear and sampled rules, against a count of sampled orbits in 80 digits.

Each rule is written twice: as source text that uses floats and draws, and as its expectation in mpmath.
"""

import itertools
import random
from collections import Counter
from fractions import Fraction

import mpmath
import pytest

import exactretarget as er
from exactretarget.kernel.tree import Cases

TIE = mpmath.mpf(10) ** -60
# What a utility v feels like: the source, and its meaning.
SCORES = [
    ("v", lambda v: v),
    ("-v", lambda v: -v),
    ("v * v", lambda v: v * v),
    ("v - 0.5 * v**2", lambda v: v - v * v / 2),
    ("abs(v - 1)", lambda v: abs(v - 1)),
    ("max(v, 0)", lambda v: max(v, 0)),
    ("math.log(1 + math.exp(v))", lambda v: mpmath.log(1 + mpmath.exp(v))),
]
WEIGHTS = [
    ("math.exp(s)", mpmath.exp),
    ("np.exp(s / 0.5)", lambda s: mpmath.exp(2 * s)),
    ("1 + s * s", lambda s: 1 + s * s),
    ("0.25 + math.exp(s)", lambda s: mpmath.exp(s) + 0.25),
]


def proportional(scores, weights):
    return [w / sum(weights) for w in weights]


def bests(scores, among):
    top = max(scores[k] for k in among)
    return [k for k in among if top - scores[k] < TIE]


def greedy(keep):
    def chances(scores, weights):
        n = len(scores)
        kept = bests(scores, range(n))[:keep]
        return [(1 / mpmath.mpf(n) + 3 * (k in kept) / mpmath.mpf(len(kept))) / 4 for k in range(n)]

    return chances


def best_of(pairs):
    def chances(scores, weights):
        winners = [bests(scores, pair)[0] for pair in pairs(range(len(scores)))]
        return [mpmath.mpf(winners.count(k)) / len(winners) for k in range(len(scores))]

    return chances


# The chance of choosing from X, or a sample of it; and each option's chance.
POLICIES = [
    ("sum(w[k] for k in inside) / sum(w)", proportional),
    ("random.choices(arms, w)[0] in inside", proportional),
    ("np.random.default_rng().choice(len(w), p=np.array(w) / sum(w)) in inside", proportional),
    ("int(np.searchsorted(np.cumsum(w), random.uniform(0, sum(w)))) in inside", proportional),
    ("(random.choice(arms) if random.random() < 0.25 else np.argmax(q)) in inside", greedy(1)),
    ("random.choice(arms if np.random.rand() < 0.25 else [k for k in arms if q[k] == max(q)]) in inside", greedy(None)),
    ("max(random.sample(arms, 2), key=q.__getitem__) in inside", best_of(lambda arms: itertools.permutations(arms, 2))),
    (
        "max(random.choices(arms, k=2), key=q.__getitem__) in inside",
        best_of(lambda arms: itertools.product(arms, arms)),
    ),
]
SOURCE = """
import math, random
import numpy as np
def rule(X, u):
    arms, inside = list(range(len(u))), [k for k, name in enumerate(u) if name in X]
    q = [({score}) + {bonus} * (k == 0) for k, v in enumerate(u.values())]
    w = [{weight} for s in q]
    return {policy}
"""


def random_rule(rng, policy, split):
    """The function, its source, and the winner at a point."""
    score, weight, bonus = rng.choice(SCORES), rng.choice(WEIGHTS), rng.choice([0, 0, 0, 0.5])
    source, names = SOURCE.format(score=score[0], weight=weight[0], bonus=bonus, policy=policy[0]), {}
    exec(compile(source, "generated.py", "exec"), names)

    def winner(point):
        with mpmath.workdps(80):
            scores = [score[1](mpmath.mpf(x.numerator) / x.denominator) for x in point]
            scores[0] += bonus
            chances = policy[1](scores, list(map(weight[1], scores)))
            lead = sum(chances[:split]) - sum(chances[split:])
            return "A" if lead > TIE else "B" if lead < -TIE else "tie"

    return names["rule"], source, winner


def check(seed, timeout):
    rng = random.Random(seed)
    outcomes = list("pqrs")[: rng.choice([3, 3, 4])]
    split = rng.choice([1, 1, 2])
    rule, source, winner = random_rule(rng, POLICIES[seed % len(POLICIES)], split)
    problem = er.Problem(outcomes=outcomes, A=outcomes[:split], B=outcomes[split:], rule=rule)
    result = er.certify(problem, timeout=timeout)
    read = result._checked.problem
    for trial in range(25):
        values = [Fraction(rng.randint(-12, 12), 4) for _ in range(rng.randint(2, 4))]
        point = rng.choices(values, k=len(outcomes))
        count = Counter(map(winner, set(itertools.permutations(point))))
        for bound in (result.degree.lower, result.tendency.lower):
            assert not count["A"] or Fraction(count["B"], count["A"]) >= bound, (source, point)
        if isinstance(getattr(read.rule, "seen", None), Cases):  # then the upper bounds rest on the right winners too
            assert read.verdict(tuple(point)) == winner(point), (source, point)
        if trial == 0:
            found = er.orbit(problem, point)
            assert (found.B, found.A, found.tie) == (count["B"], count["A"], count["tie"]), (source, point)
    return result


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_no_sampled_orbit_contradicts_a_bound(seed):
    check(seed, timeout=2)
