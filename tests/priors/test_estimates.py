"""Estimates agree with exact values, and are labelled as estimates."""

import math

import pytest

import exactretarget as er
from exactretarget.search.priors import sampling
from tests.priors.cases import CANDY, STUDY, THIRDS, UNIFORM, blocks, candy, discounted, grid, results
from tests.priors.test_exact import first_best, greedy


def near(estimate, right):
    """Within twice the interval, so that the seed plays no part."""
    return abs(estimate.estimate - right) <= estimate.high - estimate.low + 1e-9


def untraceable(X, u):
    return sum(round(10 * u[x]) for x in X)


PROBLEMS = {
    "score": lambda: blocks(2, 3, {"name": "satisfice", "threshold": "1/2"}, {"each": {"beta": [2, 1]}}),
    "ties": lambda: blocks(1, 2, "frac-optimal", {"each": {"values": ["0.1", "0.2", "0.3"]}}),
    "bandit": lambda: blocks(1, 2, {"name": "bandit", "epsilon": "0.6", "trials": 2}),
    "traced": lambda: blocks(1, 2, greedy),
    "draws": lambda: blocks(1, 2, first_best, THIRDS),
    "mdp": lambda: candy("0.9"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PROBLEMS)
def test_an_estimate_is_near_the_exact_value(name):
    found = er.chance(PROBLEMS[name](), samples=3000)
    assert all(map(near, results(found), results(er.chance(PROBLEMS[name]()))))
    assert found.certificate is None and not found.exact and str(found).startswith("Estimate from 3000 samples")
    assert results(found) == results(er.chance(PROBLEMS[name](), samples=3000))


def test_overflow_decides_no_sample():
    assert near(er.chance(blocks(1, 2, {"name": "boltzmann", "temperature": "1e-4"}), samples=100).B, 2 / 3)


def test_a_rule_that_is_not_piecewise_linear():
    problem = er.Problem(
        outcomes=["x", "y"], A=["x"], B=["y"], rule={"formula": {"A": "exp(x)", "B": "1 + y"}}, prior=UNIFORM
    )
    assert near(er.chance(problem, samples=10_000).B, 2 * math.log(2) - 1)


@pytest.mark.slow
@pytest.mark.parametrize("criterion", [{"criterion": "average"}, {"criterion": "discounted", "discount": "0.8"}])
def test_power_is_near_the_exact_value(criterion):
    transitions = {**STUDY, "empty": {"stay": "empty", "try": {"star": "1/3", "end": "2/3"}}, "end": []}
    problem = er.Problem(mdp={**criterion, "transitions": transitions}, prior={"each": {"values": [-1, 0, 2]}})
    states = ["empty", "l_left", "end"]
    found, right = er.power(problem, states, samples=300), er.power(problem, states, timeout=600)
    assert all(near(found[state], right[state]) for state in states)


@pytest.mark.parametrize(
    "criterion",
    [
        {"criterion": "average"},
        {"criterion": "discounted", "discount": "0.9"},
        {"criterion": "final-state", "horizon": 2},
    ],
)
def test_an_mdp_need_not_be_listed(criterion, monkeypatch):
    mdp = {**criterion, "start": "start", "transitions": CANDY}
    problem = er.Problem(mdp=mdp, A=["candy"], B=["wait"], rule="optimal", prior=UNIFORM)
    right = results(er.chance(problem))
    monkeypatch.setattr(sampling.listing, "listed", lambda source, problem: (source, problem))
    assert all(map(near, results(er.chance(problem, samples=400)), right))


def test_a_large_grid():
    found = er.power(discounted(grid(30), "0.9"), samples=100)
    assert len(found) == 900 and found["c0_0"].high < found["c15_15"].low


def test_few_samples_and_free_parameters_are_refused():
    with pytest.raises(er.InputError, match="from 30 up"):
        er.chance(candy("0.9"), samples=5)
    with pytest.raises(er.InputError, match=r"parameters.gamma: it is free"):
        er.chance(candy(), samples=100)
