"""Python that behaves differently on an unknown, or from run to run: the right answer, or a refusal with its line."""

import datetime
import functools
import logging
import math
import numbers
import random
import statistics
import sys
import time
from fractions import Fraction

import numpy as np
import pytest

import exactretarget as er
from exactretarget.trace.watching import is_rewritten
from tests.cases import pitfalls
from tests.support import OPEN, bounds, case

SPACES = [None, {"grid": [0, 1, 2]}]


def certify(rule, space=None):
    return er.certify(er.Problem(**OPEN, rule=rule, space=space))


def best(X, u):
    return max(u[o] for o in X)


@functools.cache
def weight(name):
    return len(name) > 0


def logged(X, u):
    logging.getLogger(__name__).debug("%s", f"{u['ghost']:.2f}")
    print(u, file=sys.stderr)
    return best(X, u)


def hiding(X, u):
    try:
        return best(X, u) * (random.random() < 2)
    except:  # noqa: E722
        return 0


class Agent:
    def __init__(self, u):
        self.q = np.zeros(len(u))
        for i, value in enumerate(u.values()):
            self.q[i] += value / 3

    @property
    def top(self):
        return float(self.q.max())


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize(
    ("rule", "degree", "tendency"),
    [
        (pitfalls.careful_mean, 0, Fraction(1, 2)),
        (pitfalls.skip_missing, 2, 2),
        (pitfalls.rare_slip, 0, 0),
        (logged, 2, 2),
        (hiding, 2, 2),
        (lambda X, u: best(X, u) if generator.random() < 2 else 0, 2, 2),
        (lambda X, u: best(X, u) if random.Random(1).random() < 2 else 0, 2, 2),
        (lambda X, u: max(u[o] * weight(o) for o in X), 2, 2),
        (lambda X, u: max(u[o] for o in set(X)), 2, 2),
        (lambda X, u: any(u[o] / 3 == Agent(u).top for o in X), 2, 2),
        (lambda X, u: best(X, u) if sum(0.1 for _ in range(3)) == 0.3 else -best(X, u), 2, 2),
        (lambda X, u: best(X, u) if len(u) / 10 == 1 / 10 + 2 / 10 else -best(X, u), 2, 2),
    ],
)
def test_the_right_answer(rule, degree, tendency, space):
    assert bounds(certify(rule, space)) == ((degree, degree), (tendency, tendency))


calls, seen, generator = [0], {}, np.random.default_rng(0)


def counting(X, u):
    calls[0] += 1
    return "ghost" in X if calls[0] > 10**9 else best(X, u)


def remembering(X, u):
    key = (X, len(seen) // 2)
    if key not in seen:
        seen[key] = len(X)
    return best(X, u)


def swallowing(X, u):
    try:
        return np.linalg.det(np.array([[u[o] for o in X]] * len(X)))
    except Exception:
        return 0


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda X, u: best(X, u) if isinstance(u["ghost"], float) else 0, "float or a fraction"),
        (lambda X, u: best(X, u) if isinstance(u["ghost"], Fraction) else 0, "float or a fraction"),
        (lambda X, u: best(X, u) if type(u["ghost"]) is float else 0, "type of a number"),
        (lambda X, u: best(X, u) if u["ghost"].__class__.__name__ else 0, "type of a number"),
        (lambda X, u: any(u[o] is max(u.values()) for o in X), "`is`"),
        (lambda X, u: best(X, u) if repr(u["ghost"]) != "7.25" else 0, "into text"),
        (lambda X, u: best(X, u) if str(u) else 0, "into text"),
        (lambda X, u: min(u, key=hash) in X, "from run to run"),
        (lambda X, u: min(u, key=id) in X, "from run to run"),
        (lambda X, u: best(X, u) if time.time() > 0 else 0, "the clock"),
        (lambda X, u: best(X, u) if datetime.date.today().year else 0, "the clock"),
        (counting, "not deterministic"),
        (remembering, "not deterministic"),
        (swallowing, "not deterministic"),
        (lambda X, u: best(X, u) if hasattr(u["ghost"], "hex") or not hasattr(u["ghost"], "item") else 0, "unlike"),
        (lambda X, u: max({*u}, key=u.get) in X, "order of a set"),
        (lambda X, u: set(u).pop() in X, "order of a set"),
        (lambda X, u: next(iter(frozenset(u) - {"cherry"})) in X, "order of a set"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(rule, cause, space):
    with pytest.raises(er.InputError, match=rf"(test_guards|pitfalls).py, line \d+ \(`.*`\): .*{cause}"):
        certify(rule, space)


def test_text_is_refused_on_an_unknown_and_rounded_at_a_point():
    with pytest.raises(er.InputError, match=r"pitfalls.py, line \d+.*into text"):
        certify(pitfalls.as_displayed)
    assert certify(pitfalls.as_displayed, {"orbit": [1, "1.01", 0]}).tendency == (Fraction(1, 2), Fraction(1, 2))
    with pytest.raises(er.InputError, match=r"θ = .*7/20.*into text"):
        certify(pitfalls.as_displayed, {"orbit": [1, "0.35", 0]})


def test_orbit_has_the_same_guards():
    with pytest.raises(er.InputError, match=r"θ = \(.*order of a set"):
        er.orbit(case("middle", pitfalls.set_order), [1, 1, 0])
    assert er.orbit(case("middle", pitfalls.set_order), [2, 1, 0]).A == 2


def test_a_draw_inside_a_library_is_noticed():
    with pytest.raises(er.InputError, match="random numbers"):
        certify(lambda X, u: best(X, u) if statistics.NormalDist().samples(1) else 0)


def test_the_users_code_is_put_back():
    before = best.__code__, Agent.__init__.__code__
    assert not any(map(is_rewritten, before))
    certify(lambda X, u: best(X, u) + 0 * Agent(u).top)
    assert before[0] is best.__code__ and before[1] is Agent.__init__.__code__
    assert isinstance(best({"x"}, {"x": 0.5}), numbers.Real)


def softmax(X, u):
    return sum(math.exp(u[o]) for o in X) / sum(math.exp(value) for value in u.values())


def softmax_numpy(X, u):
    weights = np.exp(np.array(list(u.values()), dtype=float))
    return (weights / weights.sum())[[o in X for o in u]].sum()


def softmax_imported(X, u):
    from math import exp

    return sum(map(exp, (u[o] for o in X)))


@pytest.mark.parametrize(
    "rule", [softmax, softmax_numpy, softmax_imported, lambda X, u: sum(math.e ** u[o] for o in X)]
)
@pytest.mark.parametrize("point", [[40, 1, 40, 0], [1000, 1, 1000, 0], [-800, -801, -800, -900], [1, 2, 2, 1]])
def test_rounding_and_overflow_decide_nothing(rule, point):
    keys = {"outcomes": list("pqrs"), "A": ["p", "q"], "B": ["r", "s"], "space": {"orbit": point}}
    found, right = (er.orbit(er.Problem(**keys, rule=r)) for r in (rule, er.rules.Boltzmann(1)))
    assert (found.B, found.A, found.tie, found.assumptions) == (right.B, right.A, right.tie, [])


@pytest.mark.parametrize(
    ("rule", "point", "count"),
    [
        (pitfalls.rounded_total, ["0.1", "0.7", "0.8"], (4, 0, 2)),
        (lambda X, u: sum(u[o] ** 0.5 for o in X), [18, 8, 2], (4, 0, 2)),
        (lambda X, u: sum(math.sqrt(u[o]) for o in X), [10**40 + 1, 10**40, 0], (4, 2, 0)),
        (lambda X, u: sum(np.log(u[o]) for o in X), [6, 2, 3], (4, 0, 2)),
        (lambda X, u: sum(math.tanh(u[o]) for o in X), [50, 40, 0], (4, 2, 0)),
        (lambda X, u: sum(math.erf(u[o]) for o in X), [9, 8, 0], (4, 2, 0)),
        (lambda X, u: max(round(u[o], 1) for o in X), ["0.35", "0.4", 0], (2, 0, 4)),
        (lambda X, u: max(u[o] // 0.1 for o in X), ["0.3", "0.35", 0], (2, 0, 4)),
        (lambda X, u: max(u[o].denominator for o in X), ["1/3", "1/2", 0], (4, 2, 0)),
        (lambda X, u: np.std([0, *(u[o] for o in X)]), [2, 2, 2], (0, 1, 0)),
    ],
)
def test_real_arithmetic_at_a_point(rule, point, count):
    found = er.orbit(er.Problem(**OPEN, rule=rule), point)
    assert (found.B, found.A, found.tie) == count


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda X, u: math.sin(u["ghost"]) ** 2 + math.cos(u["ghost"]) ** 2 > 1, "too close"),
        (lambda X, u: math.atan2(u["ghost"], 1), "computes in floats"),
        (lambda X, u: u["ghost"] * 0.7310585786300049 > 1 / (1 + math.exp(-1)), "last digits"),
    ],
)
def test_a_close_call_is_refused_with_its_parameter(rule, cause):
    with pytest.raises(er.InputError, match=rf"test_guards.py, line \d+.*θ = \(1, 1, 1\).*{cause}"):
        er.orbit(er.Problem(**OPEN, rule=rule), [1, 1, 1])
