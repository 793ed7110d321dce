import math
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

import exactretarget as er
from exactretarget.kernel import orbits
from exactretarget.notation.encoding import compress
from exactretarget.search.arith.unfolding import unfolded
from exactretarget.search.orbits.halves import Halves
from tests.support import kernel_problem

RULES = [
    "optimal",
    "anti-optimal",
    "frac-optimal",
    {"name": "satisfice", "threshold": "1/3"},
    {"name": "best-of-k", "k": 2},
]


def lotteries(rng, d, **more):
    options = {name: [Fraction(rng.randint(-2, 3), rng.randint(1, 3)) for _ in range(d)] for name in "abcd"}
    return {"outcomes": {"o": d}, "options": options, "A": ["a"], "B": ["b", "c"], "other": ["d"], **more}


def both_ways(keys, point):
    problem = kernel_problem(keys)
    values = tuple(dict.fromkeys(point))
    halves = Halves(problem.guarded(unfolded(problem).tree), values, tuple(map(point.count, values)))
    return halves, orbits.Count.of(halves.count(halves.portions())), orbits.count(problem, compress(point))


@pytest.mark.parametrize("seed", range(30))
def test_meeting_in_the_middle_agrees_with_the_kernel(seed):
    rng = random.Random(seed)
    d = rng.randint(2, 6)
    space = {"where": ["o_1 + o_2 != 1 and (o_1 > -1 or o_2 < 0)"] * (seed % 2)}
    point = [Fraction(rng.randint(-4, 4), 2) for _ in range(d)]
    _, found, expected = both_ways(lotteries(rng, d, rule=RULES[seed % 5], space=space), point)
    assert found == expected


@pytest.mark.parametrize(("top", "dtype"), [(2**61 - 1, np.int64), (2**61, object), (2**62 + 1, object)])
def test_machine_integers_stop_at_the_edge_of_overflow(top, dtype):
    """The one form is w + x − y − z, which gets as large as 4·top."""
    options = {"a": {"w": 1, "x": 1}, "b": {"y": 1, "z": 1}}
    keys = {"outcomes": list("wxyz"), "options": options, "A": ["a"], "B": ["b"], "rule": "optimal"}
    skewed = {**keys, "space": {"where": ["w > 0"]}}
    for point in ([top, top, -top, -top], [top, top - 1, -top, 1 - top]):
        halves, found, expected = both_ways(skewed, point)
        assert halves.dtype is dtype and found == expected and found.A > found.B


def test_sixty_outcomes_are_counted_by_multinomials():
    problem = er.Problem(outcomes={"a": 10, "b": 50}, A=["a"], B=["b"], rule="optimal")
    found = er.orbit(problem, [3] * 6 + [2] * 12 + [1] * 18 + [0] * 24)
    rest = math.comb(54, 12) * math.comb(42, 18)
    assert (found.A, found.B, found.size) == (math.comb(10, 6) * rest, math.comb(50, 6) * rest, math.comb(60, 6) * rest)


def argmax(X, u):
    return max(u[option] for option in X)


@pytest.mark.slow
def test_a_function_is_traced_to_count_a_large_orbit():
    found = er.orbit(er.Problem(outcomes={"a": 3, "b": 7}, A=["a"], B=["b"], rule=argmax), range(10))
    assert (3 * math.factorial(9), 7 * math.factorial(9)) == (found.A, found.B)


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["optimal", {"name": "boltzmann", "temperature": 1}, argmax])
def test_an_executor_changes_no_count(rule):
    problem, point = er.Problem(**lotteries(random.Random(1), 8, rule=rule)), [0, 0, 0, 1, 2, 3, 4, 5]
    if not isinstance(rule, str):
        problem = er.Problem(outcomes=list("abcdefgh"), A=["a"], B=["b", "c"], rule=rule)
    with ThreadPoolExecutor(2) as pool:
        assert vars(er.orbit(problem, point, executor=pool)) == vars(er.orbit(problem, point))


@pytest.mark.slow
def test_an_orbit_beyond_every_method_says_so(run, folder):
    (folder / "wide.toml").write_text((folder / "observations.toml").read_text().replace("9950", "100"))
    done = run(f"orbit wide.toml --at={','.join(map(str, range(200)))}")
    assert done.status == 3 and "limit" in done.err
