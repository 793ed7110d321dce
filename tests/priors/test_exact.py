"""Exact chances and POWER, against known values and an independent method."""

import math
import random
from fractions import Fraction as F

import numpy as np
import pytest
import sympy

import exactretarget as er
from tests.oracle import volumes
from tests.priors.cases import CANDY, STUDY, THIRDS, UNIFORM, blocks, candy, discounted, results

GAMMA = sympy.Symbol("gamma")
RULES = [
    {"name": "optimal"},
    {"name": "anti-optimal"},
    {"name": "frac-optimal"},
    {"name": "satisfice", "threshold": "1/2"},
    {"name": "best-of-k", "k": 2},
    {"name": "quantilizer", "q": "1/2"},
]


def random_keys(rng, d):
    """Some options are plain outcomes, so that symmetry and ties occur."""
    vectors = [[int(i == j) for j in range(d)] for i in range(d)] + [
        [F(rng.randint(-1, 3), 2) for _ in range(d)] for _ in range(2)
    ]
    options = {f"x{k}": rng.choice(vectors) for k in range(rng.randint(2, 4))}
    A, B = (rng.sample(list(options), rng.randint(1, 2)) for _ in "AB")
    written = {name: {f"o{i}": c for i, c in enumerate(x)} for name, x in options.items()}
    keys = {"outcomes": [f"o{i}" for i in range(d)], "A": A, "B": B, "other": [x for x in options if x not in A + B]}
    return {**keys, "options": written, "rule": rng.choice(RULES)}, options


@pytest.mark.parametrize("seed", range(40))
def test_uniform_priors_agree_with_lasserre(seed):
    rng = random.Random(seed)
    keys, options = random_keys(rng, d := rng.randint(2, 3))
    ranges = [rng.choice([(0, 1), (0, 1), (-1, F(3, 2))]) for _ in range(d)]
    found = er.chance(er.Problem(**keys, prior={"of": {f"o{i}": {"uniform": r} for i, r in enumerate(ranges)}}))
    assert results(found) == volumes.by_orders(keys["rule"], options, keys["A"], keys["B"], ranges)
    assert results(er.check(found.certificate)) == results(found)


@pytest.mark.parametrize("seed", range(40))
def test_discrete_priors_agree_with_a_plain_sum(seed):
    rng = random.Random(seed)
    keys, options = random_keys(rng, d := rng.randint(2, 4))
    keys["rule"] = rng.choice([*RULES, {"name": "bandit", "epsilon": "1/3", "trials": 3}])
    kinds = [{0: F(1, 2), F(1, 2): F(1, 3), 2: F(1, 6)}] * 2 + [{-1: F(1, 4), F(1, 2): F(3, 4)}]
    marginals = [rng.choice(kinds) for _ in range(d)]
    prior = {"of": {f"o{i}": {"values": list(m), "weights": list(m.values())} for i, m in enumerate(marginals)}}
    assert results(er.chance(er.Problem(**keys, prior=prior))) == volumes.by_points(
        keys["rule"], options, keys["A"], keys["B"], marginals
    )


@pytest.mark.parametrize("seed", range(12))
def test_power_agrees_with_lasserre_and_with_its_formula_in_the_discount(seed):
    rng, states = random.Random(seed), range(3)
    rows = [
        [sympy.Matrix([rng.choice([[1, 0, 0], [0, 1, 0], [0, 0, 1], ["1/2", "1/2", 0]])]) for _ in "ab"] for _ in states
    ]
    transitions = {
        f"s{s}": {a: {f"s{t}": F(str(p)) for t, p in enumerate(row) if p} for a, row in zip("ab", rows[s], strict=True)}
        for s in states
    }
    gamma, vectors = sympy.Rational(rng.randint(1, 10), 11), set()
    for choice in np.ndindex(2, 2, 2):
        visits = (sympy.eye(3) - gamma * sympy.Matrix([rows[s][k] for s, k in enumerate(choice)])).inv()[0, :]
        vectors.add(tuple(F(str((1 - gamma) / gamma * (x - int(t == 0)))) for t, x in enumerate(visits)))
    right = volumes.expected_maximum(vectors, [(0, 1)] * 3)
    assert er.power(discounted(transitions, str(gamma)), ["s0"])["s0"] == right
    assert er.power(discounted(transitions), ["s0"])["s0"].subs(GAMMA, gamma) == right


@pytest.mark.slow
def test_the_formulas_of_the_2021_paper():
    assert sympy.cancel(er.chance(candy()).B - (3 + GAMMA) / 6) == 0
    assert sympy.cancel(er.power(candy(), ["start"])["start"] - (8 + GAMMA**2) / 12) == 0
    found = er.power(discounted(STUDY), ["l_sw", "star"])
    assert sympy.cancel(found["l_sw"] - (4 + 3 * GAMMA) / (6 + 6 * GAMMA)) == 0
    ends = [condition.as_set().sup for _, condition in found["star"].args]
    assert ends == [sympy.Rational(1, 2), (sympy.sqrt(5) - 1) / 2, 1 / sympy.sqrt(2), 1]
    assert found["star"].subs(GAMMA, F(1, 2)) == F(776243, 1049760)


def test_the_limit_of_a_discounted_chance_is_not_the_average_one():
    transitions = {"s1": ["s2", "s3"], "s2": ["s2", "s3"], "s3": ["s3", "t"], "t": ["t"]}
    assert sympy.cancel(er.chance(discounted(transitions, A=["s3"], B=["s2"])).B - (3 - GAMMA) / 6) == 0
    mdp = {"start": "s1", "criterion": "average", "transitions": transitions}
    assert er.chance(er.Problem(mdp=mdp, A=["s3"], B=["s2"], rule="optimal", prior=UNIFORM)).expected["B"] == 1


def test_nothing_is_claimed_where_two_options_merge():
    """A slow way to x gives the same visits as a gamble at γ = 1/2 only."""
    transitions = {
        "s": {"slow": "w", "gamble": {"w2": "1/2", "x": "1/2"}},
        "w": ["x"],
        "w2": [],
        "x": [],
    }
    features = {"x": {"gold": 1}}
    mdp = {
        "start": "s",
        "criterion": "discounted",
        "discount": "gamma",
        "transitions": transitions,
        "features": features,
    }
    keys = {"outcomes": ["gold"], "A": ["slow"], "B": ["gamble"], "rule": "optimal", "prior": UNIFORM, "mdp": mdp}
    found = er.chance(er.Problem(**keys, parameters={"gamma": "0 < gamma < 1"}))
    assert [found.B.subs(GAMMA, x) for x in (F(1, 4), F(1, 2), F(3, 4))] == [1, sympy.nan, 0]
    assert found.tie.subs(GAMMA, F(1, 2)) is sympy.nan
    assert er.chance(er.Problem(**keys, parameters={"gamma": "1/2"})).tie == 1


def test_any_one_parameter_may_be_free():
    found = er.chance(blocks(1, 2, {"name": "satisfice", "threshold": "t"}, parameters={"t": "-1 <= t <= 2"}))
    t = sympy.Symbol("t")
    assert [found.A.subs(t, x) for x in (-1, 0, F(1, 3), 1, 2)] == [0, 0, F(2, 27), 0, 0]


def test_beta_and_mixed_priors():
    best = {"formula": "max(X)"}
    assert results(er.chance(blocks(1, 1, best, {"each": {"beta": [2, 1]}, "of": {"b": {"beta": [1, 3]}}}))) == [
        F(1, 10),
        F(9, 10),
        0,
        F(1, 4),
        F(2, 3),
    ]
    assert F(1, 8) == er.chance(blocks(1, 2, "optimal", {**UNIFORM, "of": {"a": {"values": [0, "1/2"]}}})).A
    assert F(13, 20) == er.chance(candy("0.9", {"each": {"beta": [1, 1]}})).B


def test_symmetry_keeps_many_outcomes_cheap():
    assert F(50, 10**196 + 50) == er.chance(blocks(50, 10**196, "frac-optimal")).A
    assert results(er.chance(blocks(10, 30, {"formula": "max(X)"}))) == [F(3, 4), F(1, 4), 0, F(30, 31), F(10, 11)]
    assert F(31, 32) / 2**95 == er.chance(blocks(5, 95, "optimal", {"each": {"values": [0, 1]}})).A
    doors = {"hall": [f"d{k}" for k in range(25)], **{f"d{k}": [f"d{k}"] for k in range(25)}}
    assert er.power(discounted(doors, "1/2"), ["hall"])["hall"] == F(25, 26)


def greedy(X, u):
    best = [x for x in u if u[x] == max(u.values())]
    return sum(x in X for x in best) / len(best)


def first_best(X, u):
    arms = list(u)
    return (random.choice(arms) if random.random() < 0.1 else arms[int(np.argmax([u[x] for x in arms]))]) in X


@pytest.mark.parametrize("prior", [UNIFORM, THIRDS, {**UNIFORM, "of": {"a": {"values": [0, 1]}}}])
def test_a_function_gives_what_its_built_in_twin_does(prior):
    found = er.chance(blocks(1, 2, greedy, prior))
    assert results(found) == results(er.chance(blocks(1, 2, "frac-optimal", prior)))
    assert found.assumptions and not er.check(found.certificate, rule=greedy).assumptions
    with pytest.raises(er.InvalidCertificate, match="the function has changed"):
        er.check(found.certificate, rule=first_best)


def test_a_rule_that_draws_and_breaks_ties_unfairly():
    assert F(14, 27) == er.chance(blocks(1, 2, first_best, THIRDS)).A


def test_every_rule_is_exact_under_a_discrete_prior():
    found = er.chance(blocks(1, 2, {"name": "boltzmann", "temperature": 1}, THIRDS))
    assert found.exact and (F(22, 27), F(5, 27)) == (found.B, found.A)
    assert found.expected["A"].lower <= F(1, 3) <= found.expected["A"].upper < found.expected["A"].lower + F(1, 10**12)


def test_bounds_hold_and_tighten_with_time():
    problem = er.Problem(
        outcomes=["x", "y"], A=["x"], B=["y"], rule={"formula": {"A": "exp(x)", "B": "1 + y"}}, prior=UNIFORM
    )
    first, second = (er.chance(problem, timeout=seconds) for seconds in (0.05, 1))
    right = 2 * math.log(2) - 1
    assert not second.exact and "not piecewise linear" in second.notes[0]
    assert first.B.lower <= second.B.lower < right < second.B.upper <= first.B.upper
    assert (
        second.B.upper - second.B.lower < 0.2 and second.expected["A"].lower < math.e - 1 < second.expected["A"].upper
    )
    assert er.check(second.certificate).B == second.B


def test_an_episode_that_ends_pays_nothing_more():
    found = er.power(discounted({"s": ["end"], "end": []}, "1/2", {"each": {"uniform": [2, 4]}}))
    assert dict(found) == {"s": F(3, 2), "end": 0}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule["name"])
def test_a_tendency_bounds_the_chance(rule):
    found = er.chance(problem := blocks(2, 3, rule, THIRDS))
    assert found.A == 0 or er.certify(problem, claim="tendency").tendency.lower * found.A <= found.B


@pytest.mark.slow
def test_certify_ignores_the_prior():
    assert (
        er.certify(discounted(CANDY, "0.9", A=["candy"], B=["wait"])).degree == er.certify(candy("0.9", THIRDS)).degree
    )
