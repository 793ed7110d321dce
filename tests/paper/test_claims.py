import re
from dataclasses import replace

import pytest

import exactretarget as er
from exactretarget.notation.definitions import RULES
from exactretarget.paper import claims
from tests.support import ROOT

PROOFS = ROOT / "proofs"
FALSE = {"two-thirds", "B.7", "B.13", "C.1", "C.2", "C.3", "C.9", "D.13"}
IDS = [claim.id for claim in claims.CLAIMS]
MANUAL = dict(re.findall(r"^\| (\S+) \|[^|]*\| \**([a-z-]+)\** \|", (ROOT / "docs/paper.md").read_text("utf-8"), re.M))


@pytest.mark.slow
@pytest.mark.parametrize("claim", claims.CLAIMS, ids=IDS)
def test_status_repair_and_stored_proofs(claim):
    audit = claims.examine(claim)
    expected = "false-as-printed" if claim.id in FALSE else "not-checkable" if claim.id == "C.8" else "holds"
    assert audit.evaluated and audit.status == expected == MANUAL[claim.id], audit.evidence
    assert bool(claim.repair) == bool(audit.repaired) == (claim.id in FALSE)
    assert all(test.passed for test in audit.repaired)
    stored = {path.name: path.read_bytes() for path in PROOFS.glob(f"{claim.id}-*")}
    assert stored == audit.files, "proofs/ is stale: run `exactretarget paper -o proofs`"


def test_every_stored_certificate_is_valid_for_its_problem_file():
    files = [path for path in PROOFS.iterdir() if path.is_file()]
    assert [path.name for path in files if not path.name.startswith(tuple(f"{id}-" for id in IDS))] == []
    problems = [path for path in files if path.suffix == ".toml"]
    verdicts = [er.check(path.with_suffix(".cert.json"), problem=path).verdict for path in problems]
    assert len(verdicts) > 40 and "undecided" not in verdicts


def status(id):
    return claims.examine(*claims.select([id])).status


def test_a_broken_rule_changes_a_status(monkeypatch):
    monkeypatch.setitem(RULES, "anti-optimal", RULES["optimal"])
    assert status("table-2") == "false-as-printed"
    monkeypatch.setitem(RULES, "best-of-k", replace(RULES["best-of-k"], formula="k / len(X)"))
    assert status("A.11.5") == "false-as-printed"


def test_a_false_claim_is_computed_too(monkeypatch):
    monkeypatch.setitem(RULES, "satisfice", replace(RULES["satisfice"], formula=RULES["frac-optimal"].formula))
    assert status("two-thirds") == "holds"


def test_one_claim_in_full(run, folder):
    done = run("paper c.9 -o out")
    assert done.status == 0 and (folder / "out/C.9-pits.cert.json").exists()
    for part in ("false-as-printed", "Printed", "(3, 3, 0)", "Repair", "Its evidence", "not on the Atari game"):
        assert part in done.out


def test_json_has_a_line_for_each_claim(run):
    lines = run("paper table-1 C.8 B.7 --json").lines
    assert [(line["id"], line["status"]) for line in lines] == [
        ("table-1", "holds"),
        ("C.8", "not-checkable"),
        ("B.7", "false-as-printed"),
    ]
    assert lines[2]["evidence"].startswith("counterexample")


def test_an_unknown_id_lists_the_known_ones(run):
    done = run("paper C.10")
    assert done.status == 2 and all(id in done.err for id in IDS)
