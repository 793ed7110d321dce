"""The SMT-LIB export: its text, and what z3 makes of it."""

import random
import re
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
import z3

import exactretarget as er
from exactretarget.exports import smtlib, smtlib_inhabitant
from exactretarget.exports.smtlib_terms import call, numbers
from exactretarget.kernel.finding import Bounds
from exactretarget.kernel.group import swap
from exactretarget.kernel.orbits import Count
from tests.cases import rules
from tests.exports.tools import AWKWARD
from tests.oracle import Distribution, Model
from tests.properties import generators
from tests.support import OPEN, PACMAN, case, check_document, document, kernel_problem, problem

MIXED = [{"weight": "1/3", "point": [2, 0, 0]}, {"weight": "2/3", "point": [0, 2, 1]}]
EXTRA = {
    "traced": lambda: case("pacman-distinct", rules.first_best),
    "tabulated": lambda: problem({**OPEN, "rule": rules.closest_to_seven, "space": {"grid": [0, 6, 7]}}),
    "distribution": lambda: problem({**OPEN, "rule": "frac-optimal", "space": {"distribution": MIXED}}),
    "blocks": lambda: problem({"outcomes": {"a": 2, "b": 7}, "A": ["a"], "B": ["b"], "rule": "optimal"}),
}


@cache
def checked(name, **question):
    return er.certify(EXTRA[name]() if name in EXTRA else case(name), **question)._checked


def export(given, **question):
    return er.export(er.certify(problem(given), **question).certificate, to="smtlib")


def code(text):
    return [line for line in text.split("\n") if not line.startswith(";")]


def answers(text):
    context = z3.Context()
    found = z3.Z3_eval_smtlib2_string(context.ref(), text).split()
    assert len(found) == code(text).count("(check-sat)") > 0
    return found


def holds(text):
    return set(answers(text)) == {"unsat"}


def altered(original, kind, **changes):
    """The same result, as if the checker had accepted something else from this kind of evidence."""
    assert kind in dict(original.findings)
    findings = tuple((k, replace(f, **changes) if k == kind else f) for k, f in original.findings)
    return replace(original, findings=findings)


def test_the_command_writes_standard_linear_commands(run, folder):
    run("certify quantilizer-spare.toml")
    assert run("export quantilizer-spare.cert.json --to smtlib -o out.smt2").status == 0
    text = (folder / "out.smt2").read_text("utf-8")
    body = "\n".join(code(text))
    commands = {"set-info", "set-logic", "declare-const", "define-fun", "push", "assert", "check-sat", "pop"}
    assert set(re.findall(r"^\(([\w-]+)", body, re.MULTILINE)) == commands
    assert "(set-logic QF_LRA)" in body and body.isascii()
    assert f"; Queries: {body.count('(check-sat)')}." in text
    assert len(re.findall(r"\(\* (\d|\(- \d|\(/ )", body)) == body.count("(* ") > 0


def test_names_stay_in_comments():
    def named(names):
        outcomes, coin = names[:-1], names[-1]
        options = {coin: dict.fromkeys(outcomes, "1/7")}
        given = {"outcomes": outcomes, "A": outcomes[:1], "B": outcomes[1:], "other": [coin], "options": options}
        return export({**given, "title": coin, "rule": "optimal"}, n=2)

    awkward = named([*AWKWARD, "x\r(assert false)\n(check-sat)"])
    assert code(awkward) == code(named(list("abcdefgh")))
    assert "\r" not in awkward and all(f"; {name}\n" in awkward for name in [*AWKWARD[:-1], "two\\nlines"])
    assert holds(awkward)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("pacman-boltzmann", "rule boltzmann"), ("bandit", "rule bandit"), ("observations", "outcomes .* limit of 64")],
)
def test_refusals_name_the_cause_and_another_way(name, cause):
    with pytest.raises(er.InputError, match=f"{cause}.*--to latex"):
        smtlib.render(checked(name))


def test_a_large_bound_is_named_if_left_out_and_refused_if_claimed():
    wide = {"outcomes": {"a": 1, "b": 34}, "A": ["a"], "B": ["b"], "rule": {"name": "satisfice", "threshold": 1}}
    value = document(wide)
    text = smtlib.render(check_document(value | {"n": "2"})._checked)
    assert "; Left out: degree ≥ 34, because" in text and "The degree is at least 2," in text
    assert holds(text)
    with pytest.raises(er.InputError, match=r"leave out degree ≥ 34.*limit of 32"):
        smtlib.render(check_document(value | {"n": "34"})._checked)


def test_an_undecided_certificate_exports_its_bounds():
    value = document(PACMAN)
    value["evidence"] = [piece for piece in value["evidence"] if piece["kind"] == "copies"]
    open_ended = {"lower": "2", "upper": "inf"}
    value |= {"n": "3", "verdict": "undecided", "degree": open_ended, "tendency": open_ended}
    text = smtlib.render(check_document(value)._checked)
    assert text.startswith("; Undecided") and "The degree is at least 2" in text and holds(text)


@pytest.mark.parametrize("name", ["traced", "tabulated"])
def test_a_function_is_an_assumption(name):
    assert "; Assumes: the function " in smtlib.render(checked(name))


SPREAD = [
    *("pacman", "pacman-anti", "pacman-satisficer", "pacman-stubborn", "pacman-uniform", "shared-option", "table3"),
    *("cyclic", "cyclic-orbit", "quantilizer-orbit", "crowded-quantilizer", "best-of-3", "two-against-three"),
    *("per-orbit", "hedged", "no-copies", "four-rooms", "half-turn", "rotation", "capped-cherry", *EXTRA),
]


@pytest.mark.parametrize("name", SPREAD)
def test_every_query_is_unsat(name):
    text = smtlib.render(checked(name))
    assert "Left out" not in text and len(answers(text)) > 1 and holds(text)


@pytest.mark.parametrize(
    ("name", "heading"),
    [("pacman", "Θ is closed"), ("per-orbit", "No one permutation"), ("capped-cherry", "Θ is not closed")],
)
def test_the_claim_simple(name, heading):
    text = smtlib.render(checked(name, claim="simple"))
    assert f";;; {heading}" in text and holds(text)


def test_an_orbit_too_large_to_list_is_counted_by_cosets():
    given = {"outcomes": {"a": 2, "b": 5}, "A": ["a"], "B": ["b"], "rule": "optimal"}
    result = er.certify(problem({**given, "space": {"orbit": [0, 1, 2, 3, 4, 5, 5]}}))._checked
    text = smtlib.render(result)
    assert "A coset has 240 elements, and 2 elements" in text and holds(text)
    B, A, tie = dict(result.findings)["census"].count
    assert "sat" in answers(smtlib.render(altered(result, "census", count=Count(B, A + 1, tie - 1))))


@pytest.mark.parametrize(
    ("name", "claim", "kind", "changes"),
    [
        ("pacman", "retargetable", "copies", {"permutations": (swap(0, 1), swap(1, 2))}),
        ("pacman", "retargetable", "copies", {"permutations": (swap(0, 1), swap(0, 1))}),
        ("capped-cherry", "retargetable", "copies", {"permutations": (swap(0, 2),)}),
        ("traced", "retargetable", "family", {"permutations": (swap(0, 1), swap(1, 2))}),
        ("pacman", "retargetable", "count", {"point": ((1, 2), (0, 1))}),
        ("two-against-three", "retargetable", "copies", {"degree": Bounds(2), "permutations": (swap(0, 2),) * 2}),
        ("per-orbit", "simple", "not-simple", {"points": ((0, 0, 0),)}),
        ("capped-cherry", "simple", "not-closed", {"permutations": (swap(0, 1),)}),
    ],
)
def test_a_corrupted_witness_is_sat(name, claim, kind, changes, monkeypatch):
    original = checked(name, claim=claim)
    monkeypatch.setattr(smtlib, "decide", lambda *_: original.verdict)
    assert "sat" in answers(smtlib.render(altered(original, kind, **changes)))


def test_each_listed_family_is_needed():
    original = checked("per-orbit")
    for kept in (slice(1), slice(1, 2)):
        evidence = tuple(e | {"families": e["families"][kept]} if "families" in e else e for e in original.evidence)
        assert "sat" in answers(smtlib.render(replace(original, evidence=evidence)))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pacman", "(>= x u1)", "(> x u1)"),
        ("pacman", "Real t2)", "Real (* 2 t2))"),
        ("pacman", "Bool true)", "Bool false)"),
        ("pacman", "Bool true)", "Bool (<= t2 1))"),
        ("pacman-satisficer", "(>= u1 3)", "(>= u1 4)"),
        ("traced", "(distinct t0 t1 t2)", "true"),
        ("four-rooms", "(> (f-A-at", "(< (f-A-at"),
        ("two-against-three", "(* (/ 3 2) size-X)", "(* (/ 8 5) size-X)"),
        ("quantilizer-orbit", "(ite pick9 1 0)) 1)", "(ite pick9 1 0)) 0)"),
    ],
)
def test_an_altered_rule_space_or_bound_is_sat(name, old, new):
    text = smtlib.render(checked(name))
    changed = re.sub(r"\s+".join(map(re.escape, old.split())), new, text)
    assert changed != text and "sat" in answers(changed)


def definitions(found):
    lines = (f"(define-fun {d.name} ({d.signature}) {d.sort} {d.body})" for d in smtlib.definitions(found))
    return "\n".join(["(set-logic QF_LRA)", *lines])


def truths(found, terms):
    queries = "".join(f"(push 1)(assert {term})\n(check-sat)\n(pop 1)" for term in terms)
    return [answer == "sat" for answer in answers(definitions(found) + queries)]


@pytest.mark.parametrize("name", sorted(set(generators.LINEAR_RULES)))
def test_the_encoded_winner_and_space_are_the_oracles(name):
    rng, seen = random.Random(name), set()
    for _ in range(12):
        given = generators.real_problem(rng, rng.choice([2, 3, 4]), [name], most=6)
        model = Model(given)
        points = [(0,) * model.d, *(generators.point(rng, model.d) for _ in range(11))]
        terms = [call(predicate, numbers(p)) for p in points for predicate in ("A-wins", "B-wins", "in-Theta")]
        expected = [x for p in points for x in (model.winner(p) == "A", model.winner(p) == "B", model.contains(p))]
        assert truths(kernel_problem(given), terms) == expected, given
        seen.update(map(model.winner, points))
    assert seen == {"A", "B", "tie"}


@pytest.mark.parametrize("name", sorted(set(generators.LINEAR_RULES)))
def test_the_encoded_winner_of_a_distribution_is_the_oracles(name):
    rng = random.Random(name)
    for _ in range(6):
        given = generators.options(rng, 3)
        given |= generators.rule(rng, given, [name]) | {"space": {"distribution": generators.atoms(rng, 3)}}
        model, found = Model(given), kernel_problem(given)
        points = found.space.members()
        winners = [model.winner(Distribution.of((x, w) for w, x in found.space.atoms(p))) for p in points]
        terms = [call(predicate, numbers(p)) for p in points for predicate in "XY"]
        assert truths(found, terms) == [winner == side for winner in winners for side in "AB"], given


@pytest.mark.parametrize("kind", ["reals", "grid", "orbit", "points"])
def test_a_point_is_found_exactly_when_the_space_has_one(kind):
    rng, seen = random.Random(kind), set()
    for _ in range(25):
        space = {} if kind == "reals" else generators.finite_space(rng, OPEN, kind)["space"]
        given = {**PACMAN, "space": space | generators.filters(rng, OPEN, 0.8)}
        found = kernel_problem(given)
        point = smtlib_inhabitant.find(found.space, [])
        unknowns = "(declare-const a Real)(declare-const b Real)(declare-const c Real)"
        (answer,) = answers(f"{definitions(found)}{unknowns}(assert (in-Theta a b c))\n(check-sat)")
        assert (point is not None) == (answer == "sat"), given
        assert point is None or Model(given).contains(tuple(map(Fraction, point))), given
        seen.add(answer)
    assert seen == {"sat", "unsat"}
