import re
import subprocess

import pytest

import exactretarget as er
from exactretarget.exports import tex
from tests.exports.samples import SAMPLES, sample
from tests.exports.tools import tool


def document(name):
    return er.export(sample(name).certificate, to="latex")


def pasted(name):
    return re.search(r"% Paste from here.*?\n(.*)% Paste up to here", document(name), re.DOTALL)[1]


def test_a_proof_has_the_permutations_the_items_and_the_table():
    text = pasted("pacman")
    assert r"(\Theta, A \overset{1}{\to} B)$-retargetable" in text and "$n$-retargetable is $2$" in text
    assert r"\varphi_{2} = (" + tex.name("ghost") + r"\;" + tex.name("cherry") + ")" in text
    assert all(part in text for part in ("item~1", "Item~2", "item~3", r"1 & 0 & 0 & 1 & 0 & $X$ \\"))


def test_refutations_assumptions_and_open_bounds_are_stated():
    assert "is not $" in pasted("cyclic") and "Item 1 fails" in pasted("cyclic")
    assert "Assume that the function first\\_best agrees" in pasted("traced")
    assert "lies between" in pasted("undecided") and "We have" not in pasted("undecided")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_document_is_plain_ascii_with_one_proof(name):
    text = pasted(name)
    assert text.isascii() and text.count(r"\end{proof}") == 1 and not re.search(r"(?<!\\)%", text)


def test_names_stay_text():
    assert tex.text("_$%\\") == r"\_\$\%\texttt{\char92}"
    assert tex.text("é↓\n汉") == r"\'{e}\ensuremath{\downarrow}\texttt{\char92}n\texttt{\char60 U+6C49\char62}"


@pytest.mark.tools
def test_latex_compiles_one_export_alone_and_all_of_them_pasted(tmp_path):
    engine = tool("pdflatex")
    together = document("pacman").replace(pasted("pacman"), "\n".join(map(pasted, SAMPLES)))
    for text in (document("awkward"), together):
        (tmp_path / "proof.tex").write_text(text)
        command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "proof.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout[-1500:]
        assert "Missing character" not in (tmp_path / "proof.log").read_text("latin-1")
