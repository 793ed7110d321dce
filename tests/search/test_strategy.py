import math
from fractions import Fraction
from functools import partial

import pytest

import exactretarget as er
from exactretarget.formats import certificates
from exactretarget.kernel import limits
from exactretarget.kernel.decode import values
from exactretarget.search.regions import cover as regions
from tests.support import PACMAN, bounds, case, document

BOLTZMANN = {"name": "boltzmann", "temperature": 1}


def kinds(problem, **question):
    return [piece["kind"] for piece in document(problem, **question)["evidence"]]


def test_a_given_n_stops_the_search():
    assert kinds("hedge-5", n=2) == ["domination"]
    assert kinds("hedge-5") == ["domination", "orbit", "cover"]


def test_bounds_that_do_not_meet_are_both_given(monkeypatch):
    hedged = {"outcomes": list("xyzw"), "A": ["x"], "B": ["mix", "w"], "options": {"mix": {"y": 0.5, "z": 0.5}}}
    exact = er.certify(er.Problem(**hedged, rule=BOLTZMANN), n="7/5", claim="tendency")
    assert exact.tendency == (Fraction(7, 5), Fraction(7, 5))
    monkeypatch.setattr(regions, "tendency", lambda _: iter(()))
    result = er.certify(er.Problem(**hedged, rule=BOLTZMANN), n="11/10", claim="tendency")
    assert result.verdict == "undecided" and result.tendency.lower == 1 < result.tendency.upper < 2
    assert "between" in str(result).splitlines()[0]


def test_ctrl_c_keeps_the_bounds_so_far(monkeypatch):
    def interrupt(_):
        yield
        raise KeyboardInterrupt

    monkeypatch.setattr(regions, "tendency", interrupt)
    result = er.check(er.certify(case("hedge-5")).certificate)
    assert bounds(result) == ((2, 2), (2, Fraction(7, 3)))


def test_copies_of_a_wide_lottery_are_found_among_many_outcomes():
    spread = {f"g{g}": {f"o_{6 * g + k}": f"{k}/21" for k in range(1, 7)} for g in range(12)}
    names = list(spread)
    problem = er.Problem(outcomes={"o": 72}, options=spread, A=names[:1], B=names[1:], rule=BOLTZMANN)
    assert bounds(er.certify(problem)) == ((11, 11), (11, 11))


def test_cells_with_different_multiplicities_are_matched():
    outcomes = {"a": 10**20, "b": 10**10, "c": 3 * 10**20, "d": 10**30}
    problem = {"outcomes": outcomes, "A": ["a", "b"], "B": ["c", "d"], "multiplicity": {"a": 2, "c": 2}}
    assert er.certify(er.Problem(**problem, rule="frac-optimal")).degree.lower == 3


def test_a_large_subgroup_gets_words_without_being_listed():
    ring = "(" + " ".join(f"o_{i}" for i in range(1, 10)) + ")"
    listed = {"A": ["o_1"], "B": [f"o_{i}" for i in range(2, 10)], "group": {"generators": ["(o_1 o_2)", ring]}}
    assert er.certify(er.Problem(outcomes={"o": 10}, rule="optimal", **listed), n=8).verdict == "proved"


def test_few_rows_in_many_columns_are_packed_exactly():
    base = list(range(12))
    rows = [base, base[1:] + base[:1], base[::-1], base[5:] + base[:5]]
    problem = {"outcomes": {"o": 12}, "A": ["o_1"], "B": ["o_2"], "rule": "optimal", "space": {"points": rows}}
    assert bounds(er.certify(er.Problem(**problem))) == ((3, 3), (3, 3))


@pytest.mark.parametrize(
    ("space", "verdict"),
    [
        ({"where": ["cherry <= 1"]}, "refuted"),
        ({"where": ["ghost >= 0", "apple >= 0", "cherry >= 0", "ghost + apple >= 0"]}, "proved"),
        ({"grid": [0, 1], "where": ["cherry <= 5"]}, "proved"),
        ({"points": [[1, 0, 0], [0, 1, 0]]}, "refuted"),
    ],
)
def test_simple_needs_a_closed_space(space, verdict):
    assert er.certify(er.Problem(**PACMAN, space=space), claim="simple").verdict == verdict


@pytest.mark.parametrize(
    "space",
    [
        {"where": ["ghost > apple", "apple > cherry", "cherry >= ghost"]},
        {"where": ["ghost <= apple", "apple <= ghost"], "distinct": True},
        {"each": "x == 0 or x == 1", "distinct": True},
        {"grid": [0, 1], "distinct": True},
        {"orbit": [1, 0, 0], "each": "x > 0"},
        {"points": [[1, 0, 0]], "where": ["apple > 0"]},
    ],
)
def test_an_empty_space_is_an_error(space):
    with pytest.raises(er.InputError, match="empty"):
        er.certify(er.Problem(**PACMAN, space=space))
    with pytest.raises(er.InputError, match="empty"):
        er.orbit(er.Problem(**PACMAN, space=space), [1, 0, 0])


def test_astronomical_blocks_may_be_constrained():
    space = {"each": "0 < x < 1", "distinct": True, "where": ["spare_1 > 1/2"]}
    problem = {"outcomes": {"a": 10**50, "b": 10**60, "spare": 1}, "A": ["a"], "B": ["b"], "space": space}
    assert er.certify(er.Problem(**problem, rule="optimal")).degree == (10**10, math.inf)


def test_evidence_that_makes_the_certificate_too_long_is_left_out(monkeypatch):
    whole = er.certify(case("hedge-5"))
    monkeypatch.setattr(values, "MAX_BYTES", len(bytes(whole.certificate)) - 1)
    result = er.certify(case("hedge-5"))
    assert result.degree == whole.degree and result.tendency.lower < whole.tendency.lower
    assert "cover was left out: the size in bytes" in result.notes[-1]


def test_evidence_that_passes_the_whole_allowance_is_left_out(monkeypatch):
    monkeypatch.setattr(certificates, "metered", partial(limits.metered, 3_000))
    result = er.certify(case("hedge-5"), n="11/5", claim="tendency")
    assert result.verdict == "undecided" and "was left out" in result.notes[-1]


def test_a_problem_too_long_for_any_certificate_says_so(monkeypatch):
    monkeypatch.setattr(values, "MAX_VALUES", 10)
    with pytest.raises(er.InputError, match="the number of JSON values is past the limit"):
        er.certify(er.Problem(**PACMAN))
