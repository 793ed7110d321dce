"""Files of format 1 must open in every later release. If a test here fails, mend the code: never the files."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("format-1")
ANSWERS = json.loads((FOLDER / "answers.json").read_bytes())
KINDS = {
    *("copies", "block-copies", "subset", "fractional", "best-case", "loops", "count", "census", "packings", "clique"),
    *("family", "never-wins", "closed", "region-counts", "region-packings", "not-closed", "not-simple"),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_certificate_is_valid_for_its_stored_problem(run, name):
    answer = dict(ANSWERS[name])
    rule = f"--rule {answer.pop('rule')}" if "rule" in answer else ""
    checked = run(f"check {name}.cert.json --problem {name}.toml {rule} --json")
    assert checked.status == 0 and checked.json["valid"]
    assert {key: checked.json[key] for key in answer} == answer


def test_every_kind_of_evidence_is_stored():
    stored = [json.loads((FOLDER / f"{name}.cert.json").read_bytes()) for name in ANSWERS]
    assert {piece["kind"] for certificate in stored for piece in certificate["evidence"]} == KINDS


def test_the_files_are_unchanged():
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, FOLDER.iterdir()), key=lambda path: path.name):
        digest.update(path.name.encode() + b"\0" + path.read_bytes())
    assert digest.hexdigest() == "330442af9dca59edaace9810b21bf44a0076247fe7760e38533fd10f68d713ed"
