"""What the report and each export say of parameters, rotations, like outcomes and traced terms."""

import html

import pytest

import exactretarget as er
from exactretarget.exports.smtlib import document as smtlib
from exactretarget.kernel import term
from exactretarget.kernel.group import swap
from exactretarget.notation import trees
from exactretarget.notation.names import Names
from tests.exports.samples import SAMPLES, WITH_PARAMETERS, sample, tower, with_question
from tests.exports.test_latex import pasted, plain
from tests.exports.test_smtlib import altered
from tests.exports.tools import answers
from tests.support import problem


def words(name, to):
    if to == "latex":
        return plain(pasted(name))
    text = str(sample(name)) if to == "text" else er.export(sample(name).certificate, to)
    return " ".join(html.unescape(text).replace("\n;", " ").split())


@pytest.mark.parametrize("to", ["text", "html", "smtlib"])
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("any-temperature", ["from A to B for every T > 0", "boltzmann (temperature = T)", "(1, 0, 0) at T = 1"]),
        ("any-threshold", ["for every t with t < -1 or t >= 1/2; scale = 2/3", "satisfice (threshold = t)"]),
        ("any-bonus", ["it is false that", "-1 <= bonus <= 1; it fails at bonus = 1.", "max(A) + bonus"]),
        ("any-cap-not-closed", ["sends θ = (0, 2, 0) at cap = 1 out of"]),
        ("untraced", ["not traced, but only run at", "listed for the single orbits on which it was run"]),
        ("rotation-of-five", ["φ = (few_1 few_2 many_1 many_2 many_3)", "k ≤ 2"]),
    ],
)
def test_plain_formats_say(name, said, to):
    assert [part for part in said if part not in words(name, to)] == []


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("any-temperature", ["retargetable for every $T > 0$.", r"\exp(x / T)", r"\text{ at } T = 1$"]),
        ("any-threshold", [r"The parameter $scale$ is $\tfrac{2}{3}$."]),
        ("any-epsilon", [r"$\varepsilon = eps$", r"$0 \le eps \le 1$"]),
        ("any-bonus", ["It is false that $f$ is $", r"It fails$\text{ at } bonus = 1$."]),
        ("any-cap-not-closed", [r"\text{ at } cap = 1$ out of it"]),
        ("any-softmax", ["$v_{1} = 1/(T)$", r"$v_{3} = \exp(v_{2})$"]),
        ("untraced", ["It was not traced"]),
        ("alike", [r"Exchanging outcomes within $\{apple, cherry\}$"]),
        ("rotation-of-five", [r"$\varphi^{5}$ is the identity", r"$2 \le j \le 3$", r"$|Y| \ge \tfrac{3}{2}\,|X|$"]),
    ],
)
def test_latex_says(name, said):
    assert [part for part in said if part not in words(name, "latex")] == []


def test_the_report_explains():
    assert "bandit (epsilon = eps," in words("any-epsilon", "text")
    assert "A wins at θ = (0, 0, 0) and bonus = 1: f(A) = 1 and f(B) = 0." in words("any-bonus", "text")
    assert "Exchanging outcomes within {apple, cherry} changes neither" in words("alike", "text")
    assert "no lower bound is proved" in words("untraced", "text") and "whole space" not in words("untraced", "text")
    assert "<path" not in er.export(sample("untraced").certificate, "html")
    for to in ("text", "html"):
        assert "v1 = 1 / (T) " in words("any-softmax", to).replace("</li>", "") and "3 = exp(v2)" in words(
            "any-softmax", to
        )


@pytest.mark.parametrize("name", [name for name in WITH_PARAMETERS if name.startswith("any-")])
def test_the_named_values_give_the_named_bound(name):
    result, given = sample(name), SAMPLES[name][0]
    orbits = [piece for piece in result._checked.evidence if piece.kind == "orbit"]
    assert bool(orbits) == bool(result.bounded_at)
    for values in result.bounded_at[:1]:
        fixed = er.certify(problem(given | {"parameters": given["parameters"] | values}))
        assert fixed.degree.upper <= result.degree.upper and fixed.degree.lower >= result.degree.lower


def test_a_tree_in_plain_text_keeps_its_terms_shared_and_its_letters_apart_from_names():
    x, y = term.variable(0), term.variable(1)
    cases = with_question(x * x * term.exp(y - 1) - 3 * term.log(y) - 2).problem.rule.seen
    assert list(trees.lines(cases, Names([("v1", None), ("a b", None)]))) == [
        "vv1 = log('a b')",
        "vv2 = exp('a b' - 1)",
        "vv3 = v1**2 * vv2",
        "1. If 3*vv1 - vv3 < -2, A wins; otherwise B wins.",
    ]
    assert len(list(trees.lines(with_question(tower(12)).problem.rule.seen, Names([("x", 3)])))) == 25


SOLVED = [name for name in WITH_PARAMETERS if name != "any-epsilon"] + ["non-linear", "alike", "rotation-of-five"]


@pytest.mark.parametrize("name", SOLVED)
def test_a_solver_confirms_every_query(name):
    text = words(name, "smtlib")
    assert "Left out" not in text and set(answers(smtlib.render(sample(name)._checked), 5_000_000)) == {"unsat"}


def test_a_solver_ranges_over_the_parameter():
    text = smtlib.render(sample("any-penalty")._checked)
    assert text.count("(<= t3 0)") == 1 and "sat" in answers(text.replace("(<= t3 0)", "(<= t3 (/ 1 1000))"))


@pytest.mark.parametrize(
    ("name", "kind", "changes"),
    [
        ("any-bonus", "orbit", {"values": (-1,)}),
        ("any-bonus", "orbit", {"values": (2,)}),
        ("rotation-of-five", "rotation", {"turn": swap(0, 1)}),
        ("rotation-of-five", "rotation", {"m": 1}),
    ],
)
def test_a_solver_does_not_confirm_another_value_or_turn(name, kind, changes):
    assert "sat" in answers(smtlib.render(altered(sample(name)._checked, kind, **changes)))
