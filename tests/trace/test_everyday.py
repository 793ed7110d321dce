"""Rules in the style of public RL code, unchanged."""

import functools
from fractions import Fraction

import pytest

import exactretarget as er
from tests.support import OPEN, bounds
from tests.trace import everyday_rules as rules


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule",
    [
        rules.ucb1,
        rules.thompson,
        rules.exp3,
        rules.gradient_bandit,
        rules.rank_based,
        rules.tournament,
        rules.agent,
        rules.floored_softmax,
        rules.sampled_softmax,
        functools.partial(rules.q_learner, episodes=1),
    ],
)
def test_a_fair_rule_is_certified_for_every_theta(rule):
    result = er.certify(er.Problem(**OPEN, rule=rule), timeout=300)
    assert bounds(result) == ((2, 2), (2, 2))


def test_mellowmax_is_a_mean_so_a_second_option_can_hurt():
    problem = er.Problem(**OPEN, rule=rules.mellowmax)
    assert er.certify(problem, n=1, timeout=300).verdict == "refuted"
    assert er.orbit(problem, [1, 1, 0]).ratio == Fraction(1, 2)


@pytest.mark.parametrize(("point", "count"), [([10, 0, 0], (2, 1, 0)), ([2, 1, 0], (4, 2, 0)), ([1, 1, -9], (1, 0, 2))])
def test_top_p_on_single_orbits(point, count):
    found = er.orbit(er.Problem(**OPEN, rule=rules.top_p), point)
    assert (found.B, found.A, found.tie) == count
