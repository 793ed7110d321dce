"""Files of format 1 must open in every later release. If a test here fails, mend the code: never the files."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from tests.exports.tools import holds, pasted, typeset

FOLDER = Path(__file__).with_name("format-1")
ANSWERS = json.loads((FOLDER / "answers.json").read_bytes())
# What release 119d865 refused to export, and is still refused.
NO_SMTLIB = {"bandit", "block-copies", "distribution", "fractional", "loops"}
REFUSED = {"lean": set(), "smtlib": NO_SMTLIB, "latex": set(), "html": set()}
EXPORTED = {to: [name for name in ANSWERS if name not in refused] for to, refused in REFUSED.items()}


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


def exported(run, name, to):
    done = run(f"export {name}.cert.json --to {to}")
    assert done.status == 0, done.err
    return done.out


@pytest.mark.parametrize("name", EXPORTED["html"])
def test_a_stored_certificate_exports_to_html(run, name):
    assert f'<h1 class="{ANSWERS[name]["verdict"]}">' in exported(run, name, "html")


@pytest.mark.parametrize("name", EXPORTED["smtlib"])
def test_a_stored_certificate_exports_to_smtlib(run, name):
    assert holds(exported(run, name, "smtlib"))


@pytest.mark.parametrize("name", EXPORTED["latex"])
def test_a_stored_certificate_exports_to_latex(run, name):
    assert r"\end{proof}" in pasted(exported(run, name, "latex"))


@pytest.mark.parametrize("name", EXPORTED["lean"])
def test_a_stored_certificate_exports_to_lean(run, name):
    assert ("\ntheorem claim " in exported(run, name, "lean")) == (ANSWERS[name]["verdict"] != "undecided")


@pytest.mark.tools
def test_latex_compiles_the_stored_certificates(run, tmp_path):
    texts = [exported(run, name, "latex") for name in EXPORTED["latex"]]
    typeset(texts[0].replace(pasted(texts[0]), "\n".join(map(pasted, texts))), tmp_path)


def test_the_files_are_unchanged():
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, FOLDER.iterdir()), key=lambda path: path.name):
        digest.update(path.name.encode() + b"\0" + path.read_bytes())
    assert digest.hexdigest() == "330442af9dca59edaace9810b21bf44a0076247fe7760e38533fd10f68d713ed"
