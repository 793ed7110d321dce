"""The general proofs, and the guard on their axioms."""

import re

import pytest

from exactretarget.errors import InputError
from exactretarget.paper import claims, lean
from tests.exports.tools import tool, with_lean
from tests.support import ROOT

GENERAL = [claim.id for claim in claims.CLAIMS if lean.theorems(claim.id)]
CHEATS = """
theorem honest : 1 + 1 = 2 := rfl
theorem classical (p : Prop) : p ∨ ¬p := Classical.em p
theorem skipped : 1 = 2 := sorry
theorem compiled : 1 + 1 = 2 := by native_decide
axiom wish : False
theorem assumed : 1 = 2 := wish.elim
theorem indirect : 2 = 1 := skipped.symm
"""


def package(folder, text):
    tool("lean")
    (folder / "lakefile.toml").write_text('name = "trial"\n[[lean_lib]]\nname = "Paper"\n')
    (folder / "Paper.lean").write_text(text, "utf-8")
    return folder


def test_each_numbered_claim_has_its_theorems():
    assert len(GENERAL) == len(lean.PROVED) + len(lean.REPAIRED) == 33
    assert all(lean.declared(name) for id in GENERAL for name in lean.theorems(id))


def test_each_statement_is_settled():
    stated = set(re.findall(r"^def (\w+)", (ROOT / "proofs/lean/Paper/Statements.lean").read_text("utf-8"), re.M))
    used = set(re.findall(r"\w+", (ROOT / "proofs/lean/Paper.lean").read_text("utf-8")))
    assert stated - used == {"A11", "B7With"}  # frames, which other statements fill in


def test_the_report_tells_a_general_proof_from_instances(run):
    table, lemma, false = run("paper table-1 B.3 B.7 --json").lines
    assert (table["scope"], table["lean"]) == ("checked on instances", [])
    assert (lemma["status"], lemma["scope"]) == ("holds", "proved in general")
    assert lemma["lean"] == ["ExactRetarget.Paper.lemma_B3"] and "Lean was not run" in lemma["evidence"]
    assert false["scope"] == "refuted, and its repair proved in general" and len(false["lean"]) == 2


def test_a_theorem_that_is_missing_proves_nothing(run, monkeypatch):
    monkeypatch.setitem(lean.PROVED, "B.3", "lemma_B4")
    done = run("paper B.3 --json")
    assert done.status == 3 and done.lines[0]["status"] == "not-checkable"


def test_a_theorem_that_lean_faults_proves_nothing(run, monkeypatch):
    monkeypatch.setattr(lean, "faults", lambda names: {names[0]: "it rests on sorryAx"})
    done = run("paper B.3 B.2 --lean --json")
    assert done.status == 1 and "lemma_B3 is not confirmed: it rests on sorryAx" in done.err
    assert [line["scope"] for line in done.lines] == ["none", "proved in general"]


def test_without_lean_it_says_how_to_get_it(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run("paper B.3 --lean")
    assert done.status == 2 and "conda install" in done.err


@with_lean
def test_the_guard_catches_each_way_round_a_proof(tmp_path):
    faults = lean.faults([*re.findall(r"theorem (\w+)", CHEATS), "absent"], package(tmp_path, CHEATS))
    assert set(faults) == {"skipped", "compiled", "assumed", "indirect", "absent"}
    assert "sorryAx" in faults["indirect"] and "wish" in faults["assumed"] and "native_decide" in faults["compiled"]


@with_lean
def test_a_wrong_proof_fails_the_build(tmp_path):
    with pytest.raises(InputError, match=r"did not build.*Paper\.lean:1"):
        lean.faults(["wrong"], package(tmp_path, "theorem wrong : 1 = 2 := rfl"))


@with_lean
def test_lean_confirms_every_theorem():
    tool("lean")
    index = re.findall(r"^theorem (\w+)", (ROOT / "proofs/lean/Paper.lean").read_text("utf-8"), re.M)
    names = [f"{lean.NAMESPACE}.{name}" for name in index]
    assert len(names) > 40 and lean.faults(names) == {}
