"""The SMT-LIB export: its text, and what z3 makes of it."""

import random
import re
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

import exactretarget as er
from exactretarget.exports.smtlib import document as smtlib
from exactretarget.exports.smtlib.space import member
from exactretarget.exports.smtlib.terms import call, numbers
from exactretarget.kernel import term
from exactretarget.kernel.evidence.fact import Bounds
from exactretarget.kernel.group import swap
from exactretarget.kernel.orbits import Count
from exactretarget.kernel.rules import Score
from exactretarget.kernel.space import Located
from exactretarget.notation.formulas import read_formula
from exactretarget.notation.names import Names
from exactretarget.search.arith.inhabitant import inhabitant
from tests.cases import rules
from tests.exports.samples import formula, tower, with_question
from tests.exports.tools import AWKWARD, answers, holds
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


def altered(original, kind, **changes):
    """The same result, as if the checker had accepted something else as this kind of evidence."""
    assert any(evidence.kind == kind for evidence in original.evidence)
    evidence = tuple(replace(e, **changes) if e.kind == kind else e for e in original.evidence)
    facts = tuple(
        replace(fact, degree=Bounds(changes["n"])) if e.kind == kind and "n" in changes else fact
        for e, fact in zip(evidence, original.facts, strict=True)
    )
    return replace(original, evidence=evidence, facts=facts)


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
    [("bandit", "rule bandit"), ("observations", "outcomes .* limit of 64")],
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
    value["evidence"] = [piece for piece in value["evidence"] if piece["kind"] == "domination"]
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
    B, A, tie = next(evidence.count for evidence in result.evidence if evidence.kind == "orbit")
    assert "sat" in answers(smtlib.render(altered(result, "orbit", count=Count(B, A + 1, tie - 1))))


@pytest.mark.parametrize(
    ("name", "claim", "kind", "changes"),
    [
        ("pacman", "retargetable", "domination", {"family": (swap(0, 1), swap(1, 2))}),
        ("pacman", "retargetable", "domination", {"family": (swap(0, 1), swap(0, 1))}),
        ("capped-cherry", "retargetable", "domination", {"family": (swap(0, 2),)}),
        ("traced", "retargetable", "family", {"permutations": (swap(0, 1), swap(1, 2))}),
        ("pacman", "retargetable", "orbit", {"point": ((1, 2), (0, 1))}),
        ("two-against-three", "retargetable", "domination", {"n": 2, "family": (swap(0, 2),) * 2}),
        ("per-orbit", "simple", "counterexample", {"points": ((0, 0, 0),)}),
        ("capped-cherry", "simple", "counterexample", {"leaving": swap(0, 1)}),
    ],
)
def test_a_corrupted_witness_is_sat(name, claim, kind, changes, monkeypatch):
    original = checked(name, claim=claim)
    monkeypatch.setattr(smtlib, "decide", lambda *_: original.verdict)
    assert "sat" in answers(smtlib.render(altered(original, kind, **changes)))


def test_each_listed_family_is_needed():
    original = checked("per-orbit")
    for kept in (slice(1), slice(1, 2)):
        evidence = tuple(replace(e, families=e.families[kept]) if e.kind == "cover" else e for e in original.evidence)
        assert "sat" in answers(smtlib.render(replace(original, evidence=evidence)))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pacman", "(ite (>= (greatest-B", "(ite (> (greatest-B"),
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
    """The part of an export before its queries, for any problem."""
    unproved = replace(checked("pacman"), problem=found, verdict="undecided", inhabitant=None, evidence=(), facts=())
    return smtlib.render(unproved)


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
        try:
            point = member(found.space, inhabitant(found))
        except er.InputError:
            point = None
        unknowns = "(declare-const a Real)(declare-const b Real)(declare-const c Real)"
        (answer,) = answers(f"{definitions(found)}{unknowns}(assert (in-Theta a b c))\n(check-sat)")
        assert (point is not None) == (answer == "sat"), given
        assert point is None or Model(given).contains(tuple(map(Fraction, point))), given
        seen.add(answer)
    assert seen == {"sat", "unsat"}


def test_an_inhabitant_that_is_only_near_the_space_is_moved_into_it():
    space = kernel_problem({**PACMAN, "space": {"distinct": True, "each": "0 < x < 1/1000"}}).space
    point = member(space, Located(((Fraction(1, 2000), 3),)))
    assert len(set(point)) == 3 and all(0 < x < Fraction(1, 1000) for x in point)


def scored(first, second="0"):
    """With no test that the formulas are defined everywhere, as a certificate may hold them."""
    found = kernel_problem(PACMAN)
    return replace(found, rule=Score(*(read_formula(text, Names(found.outcomes), {}) for text in (first, second))))


def confirms_the_winners(found, points):
    """Each true statement of who wins is confirmed, and no false one is."""
    claims = smtlib.Claims(found, bool(smtlib.definitions(found).uninterpreted))
    queries, expected = [], []
    for point in points:
        values = "".join(f"(assert {bound})" for bound in claims.values_at([point]))
        for side in "AB":
            wins = call(f"{side}-wins", numbers(point))
            queries += [f"(push 1){values}(assert {x})\n(check-sat)\n(pop 1)" for x in (f"(not {wins})", wins)]
            expected += [found.verdict(point) == side, found.verdict(point) != side]
    assert len(set(map(found.verdict, points))) > 1
    return [answer == "unsat" for answer in answers(definitions(found) + "".join(queries), 100_000)] == expected


POINTS = [(0, 0, 0), (1, 1, -2), (-1, 3, 2), (4, 0, 1), (Fraction(1, 2), -3, 0), (2, 2, 5)]


@pytest.mark.parametrize(
    ("logic", "first", "second"),
    [
        ("QF_LRA", "sum(u for u in X) / sum(u > 0 for u in C)", "min(X)"),
        ("QF_LRA", "sum(u * sum(v < u for v in C) ** 2 for u in C)", "max(u - v for u in X for v in A) * 9"),
        ("QF_LRA", "max(X) if ghost else 1 / (apple > 0)", "abs(cherry)"),
        ("QF_LRA", "max(X) / min(C)", "max(X) / min(C)"),
        ("QF_NRA", "ghost / apple", "cherry ** -2"),
        ("QF_NRA", "sum(u ** 3 for u in X) + ghost ** 0", "apple * cherry"),
        ("UFLRA", "sum(exp(u) for u in X)", "sum(exp(u) for u in X)"),
        ("UFLRA", "log(ghost) + 1/7", "log(sum(exp(u) for u in X)) - 1"),
        ("UFLRA", "sqrt(ghost)", "apple ** (3/2) + 1/3"),
        ("UFNRA", "ghost * exp(apple)", "cherry + 1/3"),
        ("UFNRA", "(1 + abs(ghost)) ** log(3)", "cherry + 1/3"),
    ],
)
def test_a_formula_has_the_kernels_winner_even_where_it_is_undefined(logic, first, second):
    found = scored(first, second)
    assert f"(set-logic {logic})" in definitions(found) and confirms_the_winners(found, POINTS)


def test_a_traced_tree_states_its_nodes_and_keeps_them_shared():
    x, y, z = map(term.variable, range(3))
    for value in (tower(2) - 2, x * x * term.inverse(y) - z, term.exp(x) - term.log(y) - 3):
        assert confirms_the_winners(with_question(value).problem, POINTS)
    assert len(definitions(with_question(tower(12)).problem)) < 10_000


@pytest.mark.parametrize(
    "given",
    [
        "pacman-boltzmann",
        formula("sum(max(u, 0) for u in X)"),
        formula("sum(exp(u) - 3 * u for u in X)", {"grid": [0, 1, 3]}),
        formula("sum(u * u for u in X)"),
        formula("log(sum(exp(u) for u in X))", {"orbit": [3, 2, -1]}),
    ],
)
def test_every_query_about_a_formula_is_unsat(given):
    text = export(given)
    found = answers(text, 5_000_000)
    assert "Left out" not in text and len(found) > 1 and set(found) == {"unsat"}
    assert ("So sat\n; refutes nothing" in text) == ("real-exp" in text)


def test_the_laws_of_exp_do_not_confirm_a_corrupted_witness():
    text = smtlib.render(altered(checked("pacman-boltzmann"), "domination", family=(swap(0, 1), swap(1, 2))))
    assert set(answers(text, 100_000)) > {"unsat"}
