"""Files of format 2 must open in every later release. If a test here fails, mend the code: never the files."""

import json
import shutil
from pathlib import Path

import pytest

from exactretarget.kernel.decode.certificate import _KINDS
from tests.support import digest

FOLDER = Path(__file__).with_name("format-2")
ANSWERS = json.loads((FOLDER / "answers.json").read_bytes())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_certificate_is_valid_for_its_stored_problem_and_exports(run, name):
    answer = dict(ANSWERS[name])
    rule = f"--rule {answer.pop('rule')}" if "rule" in answer else ""
    checked = run(f"check {name}.cert.json --problem {name}.toml {rule} --json")
    assert checked.status == 0 and {key: checked.json[key] for key in answer} == answer
    assert r"\end{document}" in run(f"export {name}.cert.json --to latex").out
    assert "</html>" in run(f"export {name}.cert.json --to html").out


def test_each_kind_of_evidence_is_stored():
    stored = [json.loads(path.read_bytes()) for path in FOLDER.glob("*.cert.json")]
    assert {piece["kind"] for value in stored for piece in value.get("evidence", ())} == set(_KINDS)
    pieces = [piece for value in stored for integral in value.get("integrals", ()) for piece in integral["pieces"]]
    assert all(any(piece[kind] for piece in pieces) for kind in ("atoms", "cells", "boxes"))


def test_the_files_are_unchanged():
    assert digest(FOLDER) == "c4b3afe061ab57c7c34a4c2a6fd4f62a0cf35ea65688f81b85d321608658505c"
