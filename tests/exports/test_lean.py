"""The Lean export: what it states and refuses, and what Lean makes of it."""

import json
import re

import pytest

import exactretarget as er
from exactretarget.exports.lean import theory as lean_theory
from exactretarget.exports.lean.document import render
from exactretarget.paper import claims
from exactretarget.paper.audit import GENERAL
from tests.cases.rules import closest_to_seven, first_best
from tests.exports.samples import best, by_mixtures, formula, sample, tower, with_question
from tests.exports.tools import AWKWARD, lean
from tests.support import OPEN, PACMAN, ROOT, case, document, problem

NAMES = [*AWKWARD, "/-", "x\rtheorem injected : False := sorry"]
HOSTILE = {
    "title": " ".join(NAMES),
    "outcomes": NAMES,
    "A": NAMES[:1],
    "B": ["-/ apple", *NAMES[1:3]],
    "options": {"-/ apple": {NAMES[3]: "1/2", NAMES[4]: "1/2"}},
    "rule": "optimal",
}
BLOCKS = {"outcomes": {"stay": 2, "leave": 7}, "A": ["stay"], "B": ["leave"], "rule": "frac-optimal"}
SUBSET = {**OPEN, "A": ["ghost"], "B": ["ghost", "apple"], "rule": {"name": "best-of-k", "k": 3}}


def never(X, u):
    return max(u.values()) if "apple" in X else u["ghost"]


def export(given, **question):
    return er.export(er.certify(problem(given), **question).certificate, to="lean")


def code(text):
    """What Lean reads of the part after the theory."""
    return re.sub(r"(?m)/--.*-/$|--.*$", "", text.partition("/-! # The problem -/")[2])


def stated(text):
    found = re.findall(r"(?m)^theorem (\w+) \(K : Type\) \[OrderedField K\] : (.*) :=$", text)
    return {name: statement.replace("(problem.over K).", "") for name, statement in found}


def header(text):
    return " ".join(text.partition("\n\n")[0].replace("\n--", " ").split())


def test_states_the_claim_and_every_bound():
    text = export("pacman")
    assert stated(text).items() >= {
        ("claim", "Retargetable 1"),
        ("degree_lower", "Retargetable 2"),
        ("degree_upper", "¬ Retargetable 3"),
        ("tendency_lower", "Tendency 2"),
        ("tendency_upper", "∀ n : Rat, 2 < n → ¬ Tendency n"),
    }
    assert "rule := .builtin .optimal options" in text and "left out" not in header(text).lower()


def test_names_the_bounds_that_it_leaves_out():
    text = export(BLOCKS)
    assert stated(text)["degree_lower"] == "Retargetable 3" and "degree_upper" not in stated(text)
    assert re.search(r"degree_upper: The rule is not 4-retargetable\. Left out because [^.]* d = 9", header(text))


def test_names_the_assumption_about_a_function():
    assert re.search(
        "first_best agrees with the traced decision tree", header(export(case("pacman-distinct", first_best)))
    )


def test_an_undecided_claim_is_no_theorem():
    value = document("pacman", n=2)
    unbounded = {"lower": "2", "upper": "inf"}
    evidence = [piece for piece in value["evidence"] if piece["kind"] == "domination"]
    value |= {"n": "3", "verdict": "undecided", "degree": unbounded, "tendency": unbounded, "evidence": evidence}
    text = er.export(er.Certificate(json.dumps(value).encode()), to="lean")
    assert "is undecided" in header(text) and "claim" not in stated(text)
    assert stated(text)["degree_lower"] == "Retargetable 2"


@pytest.mark.parametrize(
    ("given", "question", "named"),
    [
        ("pacman-boltzmann", {"n": 1}, "the rule boltzmann"),
        ("bandit", {"n": 1}, "the rule bandit"),
        (formula("max(X)"), {"n": 1}, "this formula"),
        ("mixture", {}, "a distribution"),
        ("observations", {"n": 1}, "10050 outcomes"),
        ("per-orbit", {"n": 1}, "kind cover"),
        ("no-copies", {"n": 1}, "family under the rule optimal"),
        ("two-against-three", {"claim": "tendency", "n": "3/2"}, "fractional"),
        (BLOCKS, {"n": 4}, "d = 9"),
        (
            {**BLOCKS, "outcomes": {"stay": 2, "leave": 3}, "space": {"grid": [0, 1, 2, 3, 4]}},
            {"claim": "tendency", "n": "3/2"},
            "3125 points",
        ),
    ],
)
def test_refuses_by_name(given, question, named):
    certificate = er.certify(problem(given), **question).certificate
    with pytest.raises(er.InputError, match=f"to Lean: .*{named}.* Try "):
        er.export(certificate, to="lean")


def test_refuses_domination_that_is_not_copies():
    with pytest.raises(er.InputError, match="domination only for copies"):
        er.export(by_mixtures().certificate, to="lean")


def test_refuses_a_tree_that_is_not_linear():
    with pytest.raises(er.InputError, match="linear arithmetic only"):
        render(with_question(tower(1)))


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("any-threshold", "no free parameters, such as t .*--set parameters.t="),
        ("any-cap", "no free parameters"),
        ("any-traced", "no free parameters"),
        ("untraced-alone", "only run on single orbits"),
        ("non-linear", "linear arithmetic only"),
        ("rotation-of-five", "kind rotation"),
    ],
)
def test_refuses_what_the_theory_cannot_state(name, named):
    with pytest.raises(er.InputError, match=f"to Lean: .*{named}"):
        er.export(sample(name).certificate, to="lean")


@pytest.mark.tools
def test_the_specification_compiles(tmp_path):
    done = lean(lean_theory.source("Spec"), tmp_path)
    assert (done.returncode, done.stdout) == (0, "")


def test_names_stay_in_line_comments():
    text = export(HOSTILE, n=1)
    plain = {name: f"name{i}" for i, name in enumerate(NAMES)}
    options = {"mixed": {"name3": "1/2", "name4": "1/2"}}
    tame = {**HOSTILE, "outcomes": [*plain.values()], "A": ["name0"], "B": ["mixed", "name1", "name2"]}
    assert code(text) == code(export({**tame, "title": "", "options": options}, n=1))
    assert all(line.startswith("--") for line in text.partition("\n\n")[0].splitlines())
    for i, shown in enumerate([*AWKWARD[:-1], "two\\nlines", "/-"]):
        assert f"\n-- Coordinate {i}: {shown}\n" in text


def test_the_package_ships_the_one_theory():
    files = {path.stem: path.read_text("utf-8") for path in (ROOT / "proofs" / "lean").glob("*.lean")}
    assert files == {name: lean_theory.source(name) for name in (*lean_theory.FILES, "Spec", "Checker", "Main")}


@pytest.mark.parametrize("name", ["3.4", "3.6", "A.13", "B.9"])
def test_the_audit_cites_only_a_theorem_that_is_there(name, monkeypatch):
    (claim,) = claims.select([name])
    (cited,) = (test for test in claims.examine(claim).printed if test.kind == GENERAL)
    assert cited.passed and "does not run Lean" in cited.text
    monkeypatch.setattr(lean_theory, "source", lambda file: "")
    assert not claims.examine(claim).evaluated


NAMED = {
    "pacman": ("pacman", {}, "Retargetable 1"),
    "first-action": ("first-action", {"n": 4}, "Retargetable 4"),
    "shared-option": ("shared-option", {}, "Retargetable 1"),
    "cyclic-orbit": ("cyclic-orbit", {}, "¬ Retargetable 1"),
    "pacman-distinct": (case("pacman-distinct", first_best), {}, "Retargetable 1"),
}
BOX = {"each": "0 <= x <= 10", "where": ["ghost + apple + cherry <= 25", "0 <= 1"]}
OTHERS = {
    "names": (HOSTILE, {"n": 2}, "Retargetable 2"),
    "blocks": (BLOCKS, {"claim": "tendency", "n": "5/2"}, "Tendency (5/2)"),
    "lotteries": ("resources", {}, "Retargetable 1"),
    "subgroup": ("half-turn", {"claim": "simple"}, "SimplyRetargetable"),
    "table": ("table3", {"claim": "simple"}, "SimplyRetargetable"),
    "tabulated": ({**OPEN, "rule": first_best, "space": {"orbit": [-1, "1/2", 3]}}, {}, "Retargetable 1"),
    "counted": ("quantilizer-orbit", {"claim": "tendency", "n": "7/3"}, "Tendency (7/3)"),
    "guarded": ({**OPEN, "rule": closest_to_seven, "space": BOX}, {"claim": "simple"}, "SimplyRetargetable"),
    "maxima-and-like-outcomes": ({**OPEN, "rule": best}, {"n": 2}, "Retargetable 2"),
    "fixed": (
        {**OPEN, "parameters": {"t": "1/2"}, "rule": {"name": "satisfice", "threshold": "t"}},
        {"n": 2},
        "Retargetable 2",
    ),
    "subset": (SUBSET, {"n": "inf"}, "∀ n : Nat, Retargetable n"),
    "uniform": ("pacman-uniform", {"claim": "simple"}, "SimplyRetargetable"),
    "stubborn": ({**OPEN, "rule": {"name": "stubborn", "choice": "apple"}}, {"n": 7}, "Retargetable 7"),
    "never-traced": ({**OPEN, "rule": never}, {"claim": "tendency", "n": "inf"}, "∀ n : Rat, Tendency n"),
    "never-listed": ({**PACMAN, "space": {"points": [[0, 1, 2], [1, 1, 1]]}}, {}, "Retargetable 1"),
    "not-every-n": ("pacman-satisficer", {"n": "inf"}, "¬ ∀ n : Nat, Retargetable n"),
    "no-tendency": ("pacman-anti", {"claim": "tendency", "n": "5/2"}, "¬ Tendency (5/2)"),
    "not-closed": ("capped-cherry", {"claim": "simple"}, "¬ SimplyRetargetable"),
    "not-simple": ("per-orbit", {"claim": "simple"}, "¬ SimplyRetargetable"),
    "degree-zero": ("cyclic-orbit", {"claim": "simple"}, "¬ SimplyRetargetable"),
}
ALL = pytest.mark.parametrize(("given", "question", "claim"), (NAMED | OTHERS).values(), ids=NAMED | OTHERS)


@ALL
def test_states_the_claim_and_guards_the_axioms(given, question, claim):
    text = export(given, **question)
    assert stated(text)["claim"] == claim
    assert not re.search(r"\b(sorry|admit|native_decide|axiom|import|unsafe)\b", re.sub(r"(?m)(^|  )-- .*", "", text))
    for name in stated(text.partition("/-! # The results -/")[2]):
        guard = f"'{name}' depends on axioms: [propext, Classical.choice, Quot.sound] -/\n#guard_msgs"
        assert f"{guard} (whitespace := lax) in #print axioms {name}\n" in text


@pytest.mark.tools
@ALL
def test_lean_accepts(given, question, claim, tmp_path):
    done = lean(export(given, **question), tmp_path)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.tools
@pytest.mark.parametrize("name", ["pacman", "pacman-distinct"])
def test_lean_rejects_a_corrupted_witness(name, tmp_path):
    text = export(NAMED[name][0])
    assert text.count(".cycles [[0, 2]],") == 1
    done = lean(text.replace(".cycles [[0, 2]],", ".cycles [[0, 1]],"), tmp_path)
    assert done.returncode == 1 and "decide" in done.stdout
