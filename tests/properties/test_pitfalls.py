"""Random functions full of pitfalls, against brute force on plain numbers: the result is equal, or it is refused."""

import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest

import exactretarget as er
from tests.support import OPEN

NAMES = OPEN["outcomes"]
PRELUDE = """
import functools, math, numbers, random, statistics, time
import numpy as np
own, memo, calls = random.Random(0), {}, [0]
def attempt(first, second):
    try:
        return first()
    except Exception:
        return second()
def count():
    calls[0] += 1
    return calls[0]
@functools.cache
def size(name):
    return len(name)
"""
# Every constant is a multiple of 1/4, so floats compute these exactly and brute force can use them.
VALUES = [
    *("({} + {})", "({} - {})", "max({}, {})", "min({}, {})", "abs({})", "(0.5 * {})", "float({})"),
    *("({} if @ else {})", "({} if @ else {})", "({} if @ else {})", "statistics.mean([{}, {}])"),
    *("np.array([{}, {}], dtype=float).max()", "attempt(lambda: math.fabs({}), lambda: {})", "sum({{{}, 0}})"),
    *("attempt(lambda: math.ldexp({}, 1), lambda: {})", "memo.setdefault(o, {})", "({} + size(o))", "round({})"),
]
CONDITIONS = [
    *("{} > {}", "{} >= {}", "{} == {}", "o in X", "isinstance({}, numbers.Real)", "isinstance({}, float)"),
    *("type({}) is float", "{} is u['ghost']", "format({}, '.1f') == format({}, '.1f')", "str({})[0] == '-'"),
    *("hash({}) == 1", "own.gauss(0, 1) < -2", "np.random.default_rng().normal() < -2", "count() % 50 == 49"),
    *("time.perf_counter_ns() % 97 == 0", "max(set(u), key=u.get) == o", "hasattr({}, 'hex')", "math.isclose({}, {})"),
]


def expression(rng, depth, forms=VALUES):
    if depth <= 0 and forms is VALUES:
        return rng.choice(["u[o]", "u[o]", "u[o]", "u['ghost']", "u['apple']", "1.0", "0.25"])
    form = rng.choice(forms)
    text = form.format(*(expression(rng, depth - rng.choice([1, 2])) for _ in range(form.count("{}"))))
    return text.replace("@", expression(rng, depth - 1, CONDITIONS)) if "@" in form else text


def function(source):
    names = {}
    exec(compile(PRELUDE + source, "generated.py", "exec"), names)
    return names["rule"]


def brute_count(rule, point):
    found = Counter()
    for image in set(itertools.permutations(point)):
        a, b = (rule(list(OPEN[side]), dict(zip(NAMES, map(float, image), strict=True))) for side in "AB")
        found["A" if a > b else "B" if b > a else "tie"] += 1
    return found["B"], found["A"], found["tie"]


def outcome(seed):
    rng = random.Random(seed)
    source = f"def rule(X, u):\n    return {rng.choice(['max', 'sum', 'min'])}({expression(rng, 2)} for o in X)\n"
    values = [Fraction(k, 4) for k in rng.sample(range(-8, 9), 4)]
    on_grid = seed % 2 == 0
    try:
        result = er.certify(er.Problem(**OPEN, rule=function(source), space={"grid": values} if on_grid else None))
    except er.InputError as refusal:
        assert "generated.py, line" in str(refusal), source
        return "refused"
    plain, problem = function(source), result._checked.problem
    counts = {point: brute_count(plain, point) for point in itertools.combinations_with_replacement(values, 3)}
    for point, count in counts.items():
        recorded = Counter(map(problem.verdict, set(itertools.permutations(point))))
        assert (recorded["B"], recorded["A"], recorded["tie"]) == count, (source, point)
    least = min((Fraction(b, a) for b, a, _ in counts.values() if a), default=float("inf"))
    assert result.tendency.lower <= least and (not on_grid or result.tendency.upper == least), source
    return "equal"


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("first", [0, 100, 200])
def test_equal_or_refused(first):
    found = Counter(map(outcome, range(first, first + 100)))
    assert found["equal"] >= 40 and found["refused"] >= 10
