"""Formulas in problem files: answers worked out by hand, and what is refused."""

import math
from fractions import Fraction

import pytest

import exactretarget as er
from tests.support import OPEN, bounds


def problem(formula, **more):
    return er.Problem(**OPEN | more, rule=er.rules.Formula(formula))


@pytest.mark.parametrize(
    ("formula", "more", "degree", "tendency"),
    [
        ("max(X)", {}, 2, 2),
        ("min(X)", {}, 0, 0),  # at (1, 0, 0), A wins once and the rest are ties
        ("-max(X)", {}, 0, 0),  # likewise at (0, 1, 1)
        ("sum(X)", {"space": {"each": "x > 0"}}, 2, 2),
        ("sum(X)", {}, 0, 0),  # at (−1, −1, −1), A wins the whole orbit
        ("sum(u * u for u in X)", {}, 2, 2),
        ("log(sum(exp(u) for u in X))", {}, 2, 2),
        ("len(u for u in X if u > 0)", {}, 2, 2),
        ("sum(X) / len(X)", {"space": {"grid": [0, 1]}}, 0, Fraction(1, 2)),  # the orbit of (1, 1, 0)
        ("len(X)", {}, math.inf, math.inf),
        ({"A": "ghost", "B": "apple"}, {}, 1, 1),
        ({"A": "max(A) - 1", "B": "max(B)"}, {"space": {"each": "0 <= x <= 1"}}, math.inf, math.inf),
        ("1 / cherry if cherry != 0 else len(X)", {}, math.inf, math.inf),
    ],
)
def test_answers(formula, more, degree, tendency):
    result = er.check(er.certify(problem(formula, **more)).certificate)
    assert bounds(result) == ((degree, degree), (tendency, tendency)) and not result.assumptions


def test_a_built_in_rule_is_its_formula():
    certificate = er.certify(problem("max(X) >= max(C)")).certificate
    assert er.check(certificate, problem=er.Problem(**OPEN, rule="optimal")).verdict == "proved"


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("max(X) - aple", ["character 10", "'aple' is an unknown name", "Did you mean 'apple'?"]),
        ("sum(u for u in X) + u", ["character 21", "unknown name"]),
        ("1 + round(max(X))", ["character 5", "calls round, which is not allowed"]),
        ("math.exp(max(X))", ["calls math.exp", "no module in front"]),
        ("open('ran', 'w')", ["calls open, which is not allowed"]),
        ("(lambda: 1)()", ["not allowed"]),
        ("X[0]", ["'X[0]' is not allowed"]),
        ("max(X) ^ 2", ["Write a power with **"]),
        ("X + 1", ["is a set, where a number is needed"]),
        ("sum(u for u in D)", ["'D' is not a set"]),
        ("max(X, key=abs)", ["has a keyword"]),
        ("2 ** max(X)", ["exponent that depends on θ"]),
        ("max(X) / (1 - 1)", ["character 1", "is a division by zero"]),
        ("max(X", ["cannot read"]),
        ("-" * 101 + "ghost", ["past a limit"]),
        ({"A": "max(A)"}, ["one for each side"]),
    ],
)
def test_what_cannot_be_read(formula, words, folder):
    with pytest.raises(er.InputError, match=r"^rule\.formula") as raised:
        problem(formula)
    assert [word for word in words if word not in str(raised.value)] == []
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("max(X) / (cherry - 7)", "a division by zero in `max(X) / (cherry - 7)`"),
        ("log(7 - cherry)", "the logarithm of a number that is not positive"),
        ("sqrt(6 - cherry)", "a root or power of a negative number"),
        ("max(u for u in X if cherry < 7)", "a max or min of no options"),
    ],
)
def test_a_missing_value_shows_its_theta(formula, cause):
    with pytest.raises(er.InputError) as raised:
        er.certify(problem(formula, space={"points": [[1, 2, 3], [5, 6, 7]]}))
    assert cause in str(raised.value) and "at θ = (5, 6, 7)" in str(raised.value)
    assert er.certify(problem(formula, space={"points": [[1, 2, 3]]})).verdict != "undecided"


def test_a_division_by_zero_is_found_on_a_thin_part_of_the_reals(run, folder):
    lines = ['outcomes = ["p", "q"]', 'A = ["p"]', 'B = ["q"]', 'rule.formula = "max(X) / (abs(p - 17) + abs(q - 19))"']
    (folder / "thin.toml").write_text("\n".join(lines))
    done = run("certify thin.toml")
    assert done.status == 2 and "division by zero" in done.err and "θ = (17, 19)" in " ".join(done.err.split())
    assert not (folder / "thin.cert.json").exists()
