"""The simplex agrees with z3, and its points and Farkas multipliers are right."""

from collections import Counter

import z3

from exactretarget.kernel.linear import normal
from exactretarget.kernel.signs import EQ, GT, LT
from exactretarget.search.arith.simplex import Simplex, Solution
from tests.properties.generators import seeded

SIGN_SETS = [LT, GT, LT | EQ, GT | EQ, LT, GT, LT | EQ, GT | EQ, EQ, LT | GT]


def _form(rng, d):
    terms = {i: rng.choice([0, 0, 1, -1, 2, -3]) for i in range(d)} | {rng.randrange(d): rng.choice([1, 2])}
    return normal(terms, rng.choice([0, 0, 0, 1, -1, 5]))[0]


def _value(form, point):
    return sum(coefficient * point[i] for i, coefficient in form.terms) + form.constant


def _cases(form, signs, point):
    value = _value(form, point)
    return [case for sign, case in ((LT, value < 0), (EQ, value == 0), (GT, value > 0)) if signs & sign]


def _feasible(rows, d):
    solver, theta = z3.SimpleSolver(), z3.Reals([f"t{i}" for i in range(d)])
    solver.add([z3.Or(_cases(form, signs, theta)) for form, signs in rows.items()])
    return solver.check() == z3.sat


def _assert_contradiction(rows, multipliers):
    """No term can be negative, yet they sum to a negative constant, or to zero with one of them positive."""
    total, constant, strict = Counter(), 0, False
    for form, multiplier in multipliers:
        assert multiplier != 0
        assert not rows[form] & (LT if multiplier > 0 else GT)
        strict |= not rows[form] & EQ
        constant += multiplier * form.constant
        total.update({i: multiplier * coefficient for i, coefficient in form.terms})
    assert not any(total.values())
    assert constant < 0 or (constant == 0 and strict)


@seeded(60)
def test_sign_systems(rng):
    """One simplex answers a run of related systems, since it keeps its basis between them."""
    d = rng.randint(1, 5)
    simplex, forms = Simplex(d), [_form(rng, d) for _ in range(2 * d + 4)]
    for _ in range(5):
        rows = {form: rng.choice(SIGN_SETS) for form in rng.sample(forms, rng.randint(1, len(forms)))}
        convex = {form: signs for form, signs in rows.items() if signs != LT | GT}
        answer = simplex.solve(rows)
        assert isinstance(answer, Solution) == _feasible(convex, d)
        if not isinstance(answer, Solution):
            _assert_contradiction(rows, answer)
        point = simplex.point(rows)
        assert (point is not None) == _feasible(rows, d)
        assert point is None or all(any(_cases(form, signs, point)) for form, signs in rows.items())
