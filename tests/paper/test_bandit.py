from fractions import Fraction

import pytest
from flint import fmpq

from exactretarget.exports.report.orbit_table import rounded
from exactretarget.kernel.arithmetic import AT_A_POINT
from exactretarget.paper.bandits import threshold
from exactretarget.paper.polynomials import EPSILON, chance, first_failure, positive
from tests.support import kernel_problem

FALLING = (5, 4, 3, 2, 1)


def policy(explore, rewards, initial, epsilon, trials):
    arms = [f"a{i}" for i in range(len(rewards))]
    rule = {"name": "bandit", "explore": explore, "epsilon": epsilon, "trials": trials}
    rule["initial"] = initial if isinstance(initial, int) else dict(zip(arms, initial, strict=True))
    problems = (kernel_problem({"outcomes": arms, "A": [arm], "B": arms, "rule": rule}) for arm in arms)
    return [problem.rule.values(AT_A_POINT, problem.entries(rewards), rewards.__getitem__)[0] for problem in problems]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        (("others", FALLING, 0, "1/2", 2), "3/10 1/4 1/5 3/20 1/10"),
        (("all", FALLING, 0, "1/2", 2), "7/25 6/25 1/5 4/25 3/25"),
        (("others", FALLING, 10, "1/2", 5), "233/640" + " 407/2560" * 4),
        (("all", FALLING[::-1], (6, 0, 4, 0, 0), "1/3", 2), "16/225 0 176/225 11/225 22/225"),
        (("others", (7,), 0, "1/2", 3), "1"),
    ],
)
def test_final_policy(setting, expected):
    assert policy(*setting) == list(map(Fraction, expected.split()))


@pytest.mark.parametrize(("explore", "expected"), [("others", "0.934755044215933"), ("all", "0.891739138045099")])
def test_a_hundred_trials_as_a_number_and_as_a_polynomial(explore, expected):
    found = policy(explore, FALLING, 0, "1/10", 100)[0]
    assert rounded(found, 15) == expected
    assert chance([(reward, 0) for reward in FALLING], 100, explore)(fmpq(1, 10)) == fmpq(*found.as_integer_ratio())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("side", "explore", "low", "high"),
    [
        (1, "others", "0.8", "0.8"),
        (1, "all", "0.042510", "0.042511"),
        (0, "others", "0.790847", "0.790848"),
        (0, "all", "0.896514", "0.896515"),
        (-1, "others", "0.790690", "0.790691"),
        (-1, "all", "0.939546", "0.939547"),
    ],
)
def test_thresholds_of_c_1(side, explore, low, high):
    assert threshold(side, explore) == (Fraction(low), Fraction(high))


def test_signs_of_polynomials():
    third, dip = EPSILON - fmpq(1, 3), fmpq(1, 10**20)
    assert first_failure(third**2) is None and not positive(third**2)
    assert positive(third**2 + dip) and positive(EPSILON)
    low, high = first_failure(third**2 - dip)
    assert low < Fraction(1, 3) - Fraction(1, 10**10) < high < Fraction(1, 3) + Fraction(1, 10**10)
    assert first_failure(-EPSILON) == (0, 0)
