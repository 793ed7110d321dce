"""Reports and exports state sizes as the user wrote them, and say what is left out."""

import pytest

import exactretarget as er
from exactretarget.cli.render import result_fields
from exactretarget.exports.report.argument import argument
from tests.exports.tools import typeset

SIZED = {
    "outcomes": {"stay": "m", "leave": "k * m"},
    "A": ["stay"],
    "B": ["leave"],
    "rule": "optimal",
    "parameters": {"m": "m >= 1", "k": "k >= 1"},
}
TIES = {"outcomes": ["x", "y"], "A": ["x"], "B": ["y"], "rule": {"formula": {"A": "x >= y", "B": "y > x"}}}
GENERIC = TIES | {"space": {"generic": True}}


def certify(keys, **question):
    return er.certify(er.Problem(**keys), **question)


@pytest.mark.parametrize("question", [{"n": "k"}, {"n": "k + 1"}, {"n": "(2*k - 1)/2", "claim": "tendency"}, {}])
def test_the_written_outcomes_are_never_shown(question, tmp_path):
    result = certify(SIZED, **question)
    latex, html = (er.export(result.certificate, to) for to in ("latex", "html"))
    for text in (str(result), html):
        assert "leave (k*m outcomes)" in text and "every whole m" in text and "ℝ^(k*m + m)" in text
        assert "stay_3" not in text
    assert "stay\\_3" not in latex and "d = 6" not in latex and "every whole" in latex
    typeset(latex, tmp_path)


def test_fields():
    fields = result_fields(certify(SIZED, n="1+k"))
    assert (fields["n"], fields["sizes"]) == ("k + 1", {"stay": "m", "leave": "k*m"})
    assert fields["bounded_at"][0] == {"m": "1", "k": "1"}
    assert result_fields(certify(GENERIC))["hyperplanes"] == ["x - y == 0"]


def test_an_orbit_is_shown_at_its_size_with_that_size_s_permutations():
    result = certify(SIZED | {"parameters": {"m": "m >= 1", "k": "k >= 4"}})
    shown = argument(result._checked)
    assert (shown.problem.d, len(shown.family)) == (5, 4) and result.permutations == []
    assert "(1, 0, 0, 0, 0) at m = 1, k = 4" in str(result)


def test_the_first_sizes_are_labelled_as_instances():
    keys = SIZED | {
        "outcomes": {"stay": 1, "leave": "m"},
        "parameters": {"m": "1 <= m <= 3"},
        "space": {"grid": [0, 1]},
    }
    result = certify(keys | {"rule": {"formula": "(max(X) - 1/4) ** 3"}}, n="m")
    assert result.verdict == "undecided"
    assert "The first sizes. These are single instances." in str(result) and "at m = 2, degree 2" in str(result)


def test_almost_every_theta(tmp_path):
    result = certify(GENERIC)
    latex = er.export(result.certificate, "latex")
    for text in (str(result), latex, er.export(result.certificate, "html")):
        assert "for almost every" in text and "open set" in text and "permut" in text
    assert "Leave out each orbit" in latex
    typeset(latex, tmp_path)


def test_winning_only_on_ties_is_not_called_never_winning():
    result = certify(GENERIC | {"rule": {"formula": {"A": "x == y", "B": "0"}}})
    assert "A wins only on the hyperplanes" in str(result).splitlines()[0]


def test_witnesses_do_not_fail_by_a_tie():
    assert certify(GENERIC | {"witnesses": ["(x y)"]}).witnesses.hold is not False


@pytest.mark.parametrize(("keys", "name"), [(SIZED, "free sizes"), (GENERIC, "space.generic")])
def test_smtlib_refuses_by_name(keys, name):
    with pytest.raises(er.InputError, match=name):
        er.export(certify(keys).certificate, "smtlib")


@pytest.mark.parametrize(
    ("keys", "other"), [(SIZED, SIZED | {"outcomes": {"stay": "k * m", "leave": "m"}}), (GENERIC, TIES)]
)
def test_another_problem_is_told_apart(keys, other):
    certificate = certify(keys).certificate
    er.check(certificate, problem=er.Problem(**keys))
    with pytest.raises(er.InvalidCertificate, match="another problem"):
        er.check(certificate, problem=er.Problem(**other))
