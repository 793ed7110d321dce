"""Damaged files are refused with the reason, and so is a valid certificate for another problem."""

import json

import pytest

import exactretarget as er
from tests.kernel.documents import U, bandit, score
from tests.kernel.mutants import restated
from tests.kernel.seeds import SEEDS
from tests.support import CASES, PACMAN, process

GOOD = json.dumps(restated(SEEDS["copies"])).encode()


def edited(old, new):
    return GOOD.replace(old.encode(), new.encode(), 1)


def unlisted(written_rule):
    seed = SEEDS["loops"]
    return json.dumps({**seed, "evidence": [], "problem": {**seed["problem"], "rule": written_rule}}).encode()


DAMAGED = {
    "empty": (b"", "cut short"),
    "truncated": (GOOD[:-1], "cut short"),
    "trailing text": (GOOD + b"{}", "not JSON"),
    "not UTF-8": (GOOD.decode().encode("utf-16"), "not JSON"),
    "not an object": (b"[]", "expected an object"),
    "duplicate key": (edited('"n": "2"', '"n": "3", "n": "2"'), 'duplicate key "n"'),
    "duplicate escaped key": (edited('"n": "2"', '"\\u006e": "3", "n": "2"'), 'duplicate key "n"'),
    "duplicate inner key": (edited('"first": 0', '"first": 0, "first": 0'), 'duplicate key "first"'),
    "float": (edited('"first": 0', '"first": 0.0'), "the float 0.0"),
    "exponent": (edited('"version": 2', '"version": 1e0'), "the float 1e0"),
    "decimal text": (edited('"n": "2"', '"n": "2.0"'), "exact number"),
    "other digits": (edited('"n": "2"', '"n": "٢"'), "exact number"),
    "line break in a number": (edited('"n": "2"', '"n": "2\\n"'), "exact number"),
    "zero denominator": (edited('"n": "2"', '"n": "2/0"'), "exact number"),
    "NaN": (edited('"n": "2"', '"n": NaN'), "the float NaN"),
    "Infinity": (edited('"n": "2"', '"n": Infinity'), "the float Infinity"),
    "boolean index": (edited('"first": 0', '"first": false'), "found false, expected an index"),
    "boolean version": (edited('"version": 2', '"version": true'), "found true, expected format version 2"),
    "integer flag": (edited('"distinct": false', '"distinct": 0'), "expected true or false"),
    "lone surrogate": (edited('"title": ""', '"title": "\\ud800"'), "expected text"),
    "unknown key": (edited('"n": "2"', '"n": "2", "trust": true'), 'unknown key "trust"'),
    "missing key": (edited('"n": "2", ', ""), 'missing key "n"'),
    "unknown format": (edited("exactretarget certificate", "other"), 'found "other"'),
    "unknown claim": (edited('"retargetable"', '"powerful"'), 'found "powerful"'),
    "unknown verdict": (edited('"proved"', '"likely"'), 'found "likely"'),
    "unknown evidence": (edited('"domination"', '"sorry"'), 'found "sorry"'),
    "unknown rule": (edited('"score"', '"wise"'), 'found "wise"'),
    "unknown space": (edited('"grid"', '"torus"'), 'found "torus"'),
    "newer version": (edited('"version": 2', '"version": 3, "new": 0'), "needs a newer exactretarget"),
    "unknown operation": (unlisted(score(["sin", "1"])), 'found "sin"'),
    "unknown set": (unlisted(score(["sum", "D", U])), 'found "D"'),
    "utility outside a reduction": (unlisted(score(U)), "an index below 0"),
    "utility too far out": (unlisted(score(["sum", "X", ["utility", 1]])), "an index below 1"),
    "unknown outcome": (unlisted(score(["outcome", 3])), "an index below 3"),
    "too many operands": (unlisted(score(["+", "1", "1", "1"])), "expected one of 2"),
    "maximum of nothing": (unlisted(score(["max"])), "needs an operand"),
    "greatest with no weight": (edited('"weight": "1"', '"weight": "0"'), "needs every option to have weight"),
    "negative weight": (edited('"weight": "1"', '"weight": "-1"'), "a weight is negative"),
    "epsilon with no options": (unlisted(bandit(1, "2")), "between 0 and 1"),
}


@pytest.mark.parametrize(("data", "reason"), DAMAGED.values(), ids=DAMAGED)
def test_refuses_with_the_reason(data, reason):
    with pytest.raises(er.InvalidCertificate, match=reason):
        er.check(er.Certificate(data))


def test_refuses_every_truncation():
    for end in range(len(GOOD)):
        with pytest.raises(er.InvalidCertificate, match="cut short"):
            er.check(er.Certificate(GOOD[:end]))


def test_refuses_the_same_with_assertions_off(tmp_path):
    files = [tmp_path / f"{number}.json" for number in range(len(DAMAGED) + 1)]
    for file, data in zip(files, [GOOD, *(data for data, _ in DAMAGED.values())], strict=True):
        file.write_bytes(data)
    done = process("check", *files, "--json", python=["-O"])
    good, *answers = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, good["valid"]) == (1, True)
    for answer, (_, reason) in zip(answers, DAMAGED.values(), strict=True):
        assert not answer["valid"] and reason in answer["reason"]


MINE = {**PACMAN, "rule": {"name": "best-of-k", "k": 2}, "space": {"grid": [0, 1]}}


@pytest.mark.parametrize(
    ("change", "part"),
    [
        ({"outcomes": ["ghost", "apple", "cherry", "pear"]}, "outcomes"),
        ({"outcomes": ["apple", "ghost", "cherry"]}, "outcomes"),
        ({"A": ["apple"], "B": ["ghost", "cherry"]}, "options"),
        ({"B": ["apple"], "other": ["cherry"]}, "options"),
        ({"multiplicity": {"ghost": 2}}, "options"),
        ({"other": ["mix"], "options": {"mix": {"apple": 1, "ghost": 1}}}, "options"),
        ({"rule": {"name": "best-of-k", "k": 3}}, "rule"),
        ({"rule": {"name": "satisfice", "threshold": 2}}, "rule"),
        ({"rule": {"formula": "max(X)"}}, "rule"),
        ({"space": {"grid": [0, 2]}}, "space"),
        ({"space": {"grid": [0, 1], "where": ["ghost <= apple"]}}, "space"),
        ({"space": {"grid": [0, 1], "each": "x > 0"}}, "space"),
        ({"space": {}}, "space"),
        ({"group": {"generators": ["(ghost apple)"]}}, "group"),
    ],
)
def test_refuses_a_certificate_for_another_problem(change, part):
    certificate = er.certify(er.Problem(**MINE)).certificate
    assert er.check(certificate, problem=er.Problem(**MINE)).verdict == "proved"
    with pytest.raises(er.InvalidCertificate, match=f"another problem: its {part}"):
        er.check(certificate, problem=er.Problem(**MINE | change))


@pytest.mark.parametrize("rows", ["1,0,1,0\n0,1,0,2\n", "1,0,1,0\n0,2,0,1\n", "1,0,1,0\n", "0,1,1,0\n1,0,0,1\n"])
def test_refuses_a_certificate_for_other_table_rows(tmp_path, rows):
    def table(text):
        (tmp_path / "f.csv").write_text("x,y,A,B\n" + text)
        return er.Problem(outcomes=["x", "y"], rule={"name": "table", "file": str(tmp_path / "f.csv")})

    certificate = er.certify(table("1,0,1,0\n0,1,0,1\n")).certificate
    with pytest.raises(er.InvalidCertificate, match="another problem"):
        er.check(certificate, problem=table(rows))


def test_the_command_refuses_a_certificate_for_another_problem(tmp_path):
    (tmp_path / "c.json").write_bytes(GOOD)
    done = process("check", tmp_path / "c.json", "--problem", CASES / "pacman.toml", python=["-O"])
    assert done.returncode == 1 and "another problem" in done.stdout
