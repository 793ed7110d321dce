import math
import random
import threading
import time

import numpy as np
import pytest

import exactretarget as er
from tests.cases.rules import first_best, mean_value, needle, reluctant
from tests.support import OPEN, bounds, case

GRID = {"grid": [0, 1, 2]}


def certify(rule, space=None, **question):
    return er.certify(er.Problem(**OPEN, rule=rule, space=space), **question)


def from_minus_infinity(X, u):
    best = -math.inf
    for option in X:
        if u[option] > best:
            best = u[option]
    return best


def guarded(X, u):
    try:
        return round(u["ghost"])
    except:  # noqa: E722
        return 0


@pytest.mark.parametrize(
    "rule",
    [
        from_minus_infinity,
        lambda X, u: sorted(u[o] for o in X)[-1],
        lambda X, u: sum(u[o] >= max(u.values()) for o in X) / sum(v >= max(u.values()) for v in u.values()),
        lambda X, u: -min(-0.1 * u.outcomes[o] / 3 for o in X) + 1 / 3,
        lambda X, u: np.max(np.array([u[o] for o in X])) * np.float64(0.5),
        lambda X, u: bool(X & {o for o in u if not any(v > u[o] for v in u.values())}),
    ],
)
def test_ways_to_write_argmax(rule):
    result = certify(rule)
    assert bounds(result) == ((2, 2), (2, 2))
    assert "traced decision tree" in result.assumptions[0]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda X, u: round(u["ghost"]), "rounds"),
        (lambda X, u: len(set(u.values())), "in a set"),
        (lambda X, u: len(X) * u["ghost"] * math.pi, "π"),
        (lambda X, u: math.sin(u["ghost"]), "sin of a utility"),
        (lambda X, u: len(X) * u["ghost"] * 0.12345678901234568, "0.12345678901234568"),
        (guarded, "rounds"),
    ],
)
def test_an_untraceable_rule_names_its_line_and_works_on_a_grid(rule, cause):
    with pytest.raises(er.InputError, match=rf"test_tracing.py, line \d+ \(`.*cannot be traced.*{cause}.*grid"):
        certify(rule)
    assert certify(rule, GRID).verdict != "undecided"


@pytest.mark.parametrize(
    ("rule", "degree", "tendency"),
    [
        (lambda X, u: sum(math.exp(u[o]) for o in X), 2, 2),
        (lambda X, u: u["ghost"] * u["apple"] * len(X), 0, 0),
        (lambda X, u: u["ghost"] ** 2, math.inf, math.inf),
        (lambda X, u: max(u[o] ** 2 for o in X), 2, 2),
        (lambda X, u: len(X) / (abs(u["ghost"]) + 1), math.inf, math.inf),
        (lambda X, u: u["ghost"] * math.pi, math.inf, math.inf),
    ],
)
def test_a_rule_that_is_not_linear_is_traced(rule, degree, tendency):
    assert bounds(certify(rule)) == ((degree, degree), (tendency, tendency))


@pytest.mark.parametrize("space", [None, GRID])
@pytest.mark.parametrize(
    "rule",
    [
        lambda X, u: random.choice(list(u)) in X,
        lambda X, u: random.random() < 2,
        lambda X, u: np.random.rand() < 2,
        lambda X, u: np.random.default_rng().integers(1),
    ],
)
def test_no_lucky_draw_lets_a_win(rule, space):
    assert certify(rule, space).degree.lower == math.inf


def test_a_rule_with_memory_is_refused():
    calls = iter(range(10**6))
    with pytest.raises(er.InputError, match="not deterministic"):
        certify(lambda X, u: u["ghost"] > next(calls))


def fragile(X, u):
    return 1 / 0 if u["apple"] == 7 else 0


def test_an_exception_is_shown_with_its_parameter():
    with pytest.raises(er.InputError, match=r"1 / 0.*ZeroDivisionError.*θ = \(.*, 7, .*\)"):
        certify(fragile)


def test_the_rule_is_never_called_outside_the_space():
    assert certify(fragile, {"where": ["apple < 0 or apple > 8"]}).degree.lower == math.inf


def test_a_result_must_be_a_number():
    with pytest.raises(er.InputError, match="returned None"):
        certify(lambda X, u: None)


def spins(X, u):
    while True:
        try:
            sum(range(100))
        except Exception:
            continue


@pytest.mark.parametrize("rule", [spins, lambda X, u: time.sleep(100)])
def test_a_rule_that_never_returns_leaves_a_valid_undecided_certificate(rule):
    result = certify(rule, timeout=0.3)
    assert "time limit" in result.notes[0]
    assert er.check(result.certificate).verdict == "undecided"


def test_the_time_limit_holds_outside_the_main_thread():
    results = []
    thread = threading.Thread(target=lambda: results.append(certify(spins, timeout=0.3)), daemon=True)
    thread.start()
    thread.join(60)
    assert [result.verdict for result in results] == ["undecided"]


def test_a_function_with_no_source_file_is_traced():
    cell = {}
    exec(compile("def f(X, u):\n    return max(u[o] for o in X)", "<cell 3>", "exec"), cell)
    assert certify(cell["f"]).degree.lower == 2


def test_what_the_function_is_given():
    def spy(X, u):
        assert list(X) in (["z"], ["z", "y", "coin"]) and not hasattr(X, "add")
        assert list(u.items()) == [("z", 4), ("y", 2), ("coin", 3), ("x", 2)]
        assert u.outcomes == {"x": 2, "y": 2, "z": 4}
        return len(X)

    options = {"coin": {"x": "1/2", "z": "1/2"}}
    keys = {"A": ["z"], "B": ["y", "coin", "z"], "other": ["x"], "options": options, "space": {"points": [[2, 2, 4]]}}
    assert er.orbit(er.Problem(outcomes=list("xyz"), rule=spy, **keys), [2, 2, 4]).B == 1


def test_short_floats_mean_their_decimals_at_points_too():
    def rule(X, u):
        return "ghost" in X and u["ghost"] + 0.2 == 0.3 and u["apple"] == 1 / 3

    result = certify(rule, {"points": [["1/10", "1/3", 0]]})
    assert (result.verdict, len(result.assumptions)) == ("refuted", 1)


def test_a_sliver_is_found_exactly():
    assert "A wins at θ = (1000.000000000000" in str(certify(needle))


def test_one_against_nine_needs_no_listing_of_the_group():
    problem = er.Problem(outcomes={"a": 1, "b": 9}, A=["a"], B=["b"], rule=first_best, space={"distinct": True})
    assert er.certify(problem, n=9, timeout=100).verdict == "proved"


@pytest.mark.parametrize("space", [None, GRID])
def test_check_runs_the_function_again(space):
    certificate = certify(reluctant, space).certificate
    assert er.check(certificate).assumptions
    assert er.check(certificate, rule=lambda X, u: 2 * reluctant(X, u)).assumptions == []
    with pytest.raises(er.InvalidCertificate, match="function has changed: at θ"):
        er.check(certificate, rule=mean_value)


def test_check_notices_a_change_on_a_sliver():
    certificate = certify(lambda X, u: max(u[option] for option in X)).certificate
    with pytest.raises(er.InvalidCertificate, match=r"1000\.0000000000001"):
        er.check(certificate, rule=needle)
    with pytest.raises(er.InvalidCertificate, match="function has changed"):
        er.check(certify(needle).certificate, rule=lambda X, u: max(u[option] for option in X))


def test_a_function_cannot_discharge_a_built_in_rule():
    with pytest.raises(er.InvalidCertificate, match="built-in"):
        er.check(er.certify(case("pacman")).certificate, rule=first_best)


@pytest.mark.parametrize("space", [None, GRID])
def test_isclose_has_its_meaning_in_real_arithmetic(space):
    result = certify(lambda X, u: np.isclose([u[o] for o in X], max(u.values())).any(), space)
    assert (result.degree, len(result.assumptions)) == ((2, 2), 1)


@pytest.mark.parametrize("space", [None, GRID])
def test_a_debugging_print_changes_nothing(space):
    result = certify(lambda X, u: print(f"{u['ghost']:.2f}", u) or max(u[o] for o in X), space)
    assert (result.degree, len(result.assumptions)) == ((2, 2), 1)


@pytest.mark.parametrize("key", ["generic", "distinct"])
def test_a_wide_argmax_is_fair_once_ties_are_left_out(key):
    def first_best(X, u):
        return max(u, key=u.get) in X

    problem = er.Problem(outcomes={"a": 3, "b": 9}, A=["a"], B=["b"], rule=first_best, space={key: True})
    assert er.certify(problem, n=3).verdict == "proved"
