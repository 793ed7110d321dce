"""What must hold between the package's answers and the oracle's."""

import math
from fractions import Fraction

import pytest
from hypothesis import note

import exactretarget as er
from tests.oracle import Distribution, Model, decide, ratio
from tests.properties import generators

TIMEOUT = 300  # never reached, so that a slow machine changes no answer


def certify(problem, **question):
    """A result that has been printed, and whose certificate says the same when checked alone."""
    result = er.certify(er.Problem(**problem), timeout=TIMEOUT, **question)
    checked = er.check(result.certificate)
    assert (checked.verdict, checked.degree, checked.tendency) == (result.verdict, result.degree, result.tendency)
    assert str(result) and str(checked)
    return result


def verdict(holds):
    return "proved" if holds else "refuted"


def family(result):
    return [phi.array_form for phi in result.permutations]


def assert_count(problem, model, point):
    found = er.orbit(er.Problem(**problem), None if isinstance(point, Distribution) else point)
    assert (found.B, found.A, found.tie) == model.count(point), point
    assert found.ratio == ratio(model.count(point))


def assert_distributions(rng, model, result, points):
    """A bound that is said to hold for every distribution holds for random mixtures from these points' orbits."""
    if not result.distributions or "distribution" in model.space:
        return
    inside = sorted({moved for point in points for moved in model.orbit(point)})
    for _ in range(4):
        weights = rng.choice(generators.WEIGHTS)
        mixture = Distribution.of(zip(rng.choices(inside, k=len(weights)), weights, strict=True))
        assert model.degree(mixture) >= result.degree.lower, mixture


def assert_exact(rng, problem, formula=None):
    """The bounds meet at the oracle's values, and every claim gets the oracle's verdict."""
    note(repr(problem))
    truth = decide(problem, formula)
    if truth is None:
        with pytest.raises(er.InputError, match="empty"):
            er.certify(er.Problem(**problem))
        return
    model, result = Model(problem), certify(problem)
    assert tuple(result.degree) == (truth.degree,) * 2, result.notes
    assert tuple(result.tendency) == (truth.tendency,) * 2, result.notes
    assert result.verdict == verdict(truth.degree >= 1)
    if witnesses := family(result):
        assert any(model.retargets(witnesses, point) for point in truth.points)
    assert_distributions(rng, model, result, truth.points)
    assert_count(problem, model, rng.choice(truth.points))

    simple = certify(problem, claim="simple")
    assert simple.verdict == verdict(truth.simple), simple.notes

    claim, exact, step = rng.choice([("retargetable", truth.degree, 1), ("tendency", truth.tendency, Fraction(1, 50))])
    n = rng.choice([3, math.inf] if exact == math.inf else [exact or step, exact + step])
    asked = certify(problem, claim=claim, n=n)
    assert asked.verdict == verdict(exact >= n), (claim, n, asked.notes)
    for other in (simple, asked):
        assert other.degree.lower <= truth.degree <= other.degree.upper
        assert other.tendency.lower <= truth.tendency <= other.tendency.upper
