"""POWER where the policies cannot be listed."""

import random
from fractions import Fraction as F

import pytest

import exactretarget as er
from exactretarget.kernel.priors import decode
from exactretarget.kernel.priors.ceiling import Ceiling
from tests.priors.cases import THIRDS, UNIFORM, discounted, from_below, grid

PRIORS = [
    UNIFORM,
    THIRDS,
    {"each": {"uniform": [-2, -1]}},
    {"each": {"uniform": [-1, 1]}, "of": {"s0": {"beta": [2, 1]}, "s1": {"values": [-3, 2]}}},
]


def ends(value):
    return value if isinstance(value, tuple) else (value, value)


@pytest.mark.parametrize("seed", range(24))
def test_the_bounds_hold_the_exact_value_and_tighten(seed):
    rng, states = random.Random(seed), ["s0", "s1", "s2", "s3"]

    def move():
        return dict.fromkeys(rng.sample(states, 2), "1/2") if rng.random() < 0.3 else rng.choice(states)

    transitions = {s: {f"a{k}": move() for k in range(rng.randint(s != "s3", 2))} for s in states}
    criterion = (
        {"criterion": "average"} if seed % 3 == 0 else {"criterion": "discounted", "discount": rng.choice([0.2, 0.9])}
    )
    problem = er.Problem(mdp={**criterion, "transitions": transitions}, prior=PRIORS[seed % 4])
    exact = er.power(problem, ["s0"])["s0"]
    (a, b), (c, d) = (ends(er.check(from_below(problem, "s0", most).certificate)["s0"]) for most in (1, 3))
    assert a <= c <= exact <= d <= b


def test_three_policies_say_much_of_a_large_grid():
    low, high = from_below(discounted(grid(10), "9/10"), "c5_5", 3)["c5_5"]
    assert 0.74 < low < high < 0.97


def test_the_upper_bound_stays_short_however_long_the_prior_makes_its_chances():
    star = {"hub": [f"s{k}" for k in range(98)], **{f"s{k}": [f"s{k}"] for k in range(98)}}
    prior = {"each": {"beta": [100, 1]}, "of": {"s0": {"uniform": [0, "1.00000001"]}}}
    problem = discounted(star, "0.123456789", prior)._source
    ceiling = Ceiling(problem.problem().mdp, decode.prior(problem.prior, 99), 0, F("1.00000001")).at(0)
    assert 1 - F(1, 9701) < ceiling <= F("1.00000001") and ceiling.denominator.bit_length() < 200
