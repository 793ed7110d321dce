"""The answer comes first, and the points behind it are plain data."""

from fractions import Fraction as F

import pytest

import exactretarget as er
from tests.support import OPEN, PACMAN, case

HEDGE = {"outcomes": list("abcde"), "options": {"h": {"a": "1/2", "b": "1/2"}}, "A": ["h"], "B": list("cde")}
BONUS = {**OPEN, "rule": {"formula": {"A": "max(A) + t", "B": "max(B)"}}, "parameters": {"t": "0 <= t <= 1"}}


def lines(keys, **question):
    return str(er.certify(er.Problem(**keys), **question)).splitlines()


def test_the_first_line_is_the_answer_and_a_verdict_follows_only_if_asked_for():
    assert lines({**PACMAN, "title": "Mine"})[:2] == [
        "Degree 2, tendency 2: the rule is 2-retargetable from A to B.",
        "",
    ]
    assert lines(PACMAN, n=1)[1] == "Proved: the rule is 1-retargetable from A to B."
    first, second, *_ = lines(PACMAN, n=3)
    assert first.startswith("Degree 2,") and second == "Refuted: the rule is not 3-retargetable from A to B."
    assert lines({**OPEN, "rule": "uniform"})[0] == "Degree inf, tendency inf: A never wins, so every n works."


def test_a_counterexample_is_a_point_where_a_wins():
    assert er.certify(er.Problem(**PACMAN)).counterexample is None
    theta, parameters, reason = er.certify(er.Problem(**BONUS)).counterexample
    assert theta[0] + parameters["t"] > max(theta[1:]) and "Item 1 fails" in reason


def test_a_space_that_is_not_closed_has_a_counterexample_to_the_simple_claim():
    found = er.certify(er.Problem(**PACMAN, space={"where": "apple >= cherry"}), claim="simple").counterexample
    assert len(found.theta) == 3 and found.theta[1] >= found.theta[2]


@pytest.mark.parametrize("name", ["hedged", "pacman-boltzmann", "mixture", "observations"])
def test_bounding_orbits_give_the_upper_bounds_when_counted_again(name):
    result = er.certify(problem := case(name))
    assert min(orbit.degree for orbit in result.orbits) == result.degree.upper
    assert min(orbit.tendency for orbit in result.orbits) == result.tendency.upper
    for orbit in result.orbits if name != "mixture" else ():
        again = er.orbit(problem, orbit.theta)
        assert (again.B, again.A, again.tie) == (orbit.B, orbit.A, orbit.tie)


def test_a_bounding_orbit_has_small_numbers():
    keys = {"outcomes": list("abcd"), "options": {"h": {"b": "1/2", "c": "1/2"}}, "A": ["a"], "B": ["h", "d"]}
    for problem in (er.Problem(**HEDGE, rule="optimal"), er.Problem(**keys, rule="optimal")):
        result = er.certify(problem)
        assert result.tendency.lower == result.tendency.upper
        assert all(F(x).denominator == 1 and abs(x) <= 7 for orbit in result.orbits for x in orbit.theta)
