"""On R^d and its linear pieces, the answers are z3's; where z3 cannot say, no sample contradicts them."""

from dataclasses import replace

import pytest
from hypothesis import note

import exactretarget as er
from exactretarget.search.functions.tracing import trace
from exactretarget.trace.caller import Caller
from tests.oracle import Model, decide, ratio
from tests.properties import generators
from tests.properties.comparison import assert_distributions, assert_exact, certify
from tests.properties.functions import Function
from tests.properties.generators import seeded


@pytest.mark.slow
@seeded(60)
def test_built_in_rules(rng):
    assert_exact(rng, generators.real_problem(rng, rng.choice([2, 3, 3])))


@seeded(10)
def test_four_outcomes_under_a_subgroup(rng):
    problem = generators.real_problem(rng, 4, most=3)
    assert_exact(rng, problem | {"group": {"generators": generators.group(rng, problem, 1)["group"]["generators"][:1]}})


def _function_problem(rng):
    problem = generators.options(rng, rng.choice([2, 3, 3]), most=3)
    problem |= {"space": generators.filters(rng, problem)} | generators.group(rng, problem)
    return problem | {"rule": Function.random(rng, problem)}


@pytest.mark.slow
@seeded(40)
def test_python_functions(rng):
    problem = _function_problem(rng)
    assert_exact(rng, problem, problem["rule"].formula)


@pytest.mark.slow
@seeded(60)
def test_traced_and_concrete_runs_agree(rng):
    problem = _function_problem(rng)
    model = Model(problem)
    points = [generators.point(rng, model.d) for _ in range(60)]
    if not any(map(model.contains, points)):
        model = Model(problem := {**problem, "space": {}})
    note(repr(problem))
    source = er.Problem(**problem)._source.problem()
    traced = replace(source, rule=replace(source.rule, seen=trace(Caller(source, problem["rule"]))))
    for point in filter(model.contains, points):
        assert traced.verdict(point) == model.winner(point), point


@seeded(25)
def test_no_sample_is_below_the_bounds_of_boltzmann_or_the_bandit(rng):
    problem = generators.real_problem(rng, rng.choice([2, 3, 3]), ["boltzmann", "bandit"])
    if decide({**problem, "rule": "uniform"}) is None:
        problem["space"] = {}
    note(repr(problem))
    model, result = Model(problem), certify(problem, n=rng.choice([1, 1, 2]))
    points = [generators.point(rng, model.d) for _ in range(25)] + decide({**problem, "rule": "optimal"}).points
    for point in points:
        assert model.degree(point) >= result.degree.lower, point
        assert ratio(model.count(point)) >= result.tendency.lower, point
    assert_distributions(rng, model, result, points)


@seeded(40)
def test_copies_that_may_not_keep_the_other_options(rng):
    """Most rules then have degree 1 or more at single parameters, but over distributions only if C is kept."""
    d = rng.randint(2, 3)
    problem = {"outcomes": list("pqr"[:d]), "A": ["p"], "B": list("qr"[: rng.randint(1, d - 1)]), "other": ["v"]}
    vector = rng.choice([[1] * d, [0, 0, 1][:d], [0, 1, 0][:d], [1, 1, 0][:d]])
    problem["options"] = {"v": dict(zip(problem["outcomes"], vector, strict=True))}
    problem |= generators.rule(rng, problem, [*generators.ORDER_RULES, "boltzmann"])
    note(repr(problem))
    points = [generators.point(rng, d) for _ in range(5)]
    assert_distributions(rng, Model(problem), certify(problem, n=1), points)
    assert_exact(rng, problem | {"space": {"distribution": generators.atoms(rng, d)}})


@pytest.mark.parametrize("rule", ["optimal", "anti-optimal", "frac-optimal"])
@seeded(1)
def test_a_copy_that_keeps_all_options_but_not_the_other_ones(rule, rng):
    """(p r)(q s) sends A into B and keeps C, while it swaps an option of B with the other option."""
    problem = {"outcomes": list("pqrs"), "A": ["q"], "B": ["s", "p"], "other": ["r"], "rule": rule}
    assert_exact(rng, problem | {"group": {"generators": ["(p r)(q s)"]}})
