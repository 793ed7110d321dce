"""The outside programs that read our exports."""

import os
import re
import shutil
import subprocess

import pytest
import z3

AWKWARD = ["<b>", "_$%\\", "[bold]", "-/", "|", "↓", "two\nlines"]
OWN = "/-! # The problem -/"  # where the checker ends in a Lean export


def tool(name):
    """Its path. Without it a test is skipped, except where REQUIRE_TOOLS is set, as .ci/run does."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(f"{name} is not on PATH")
    return path


def with_lean(test):
    return pytest.mark.slow(pytest.mark.tools(test))


def lean(text, folder, **environment):
    path = folder / "Export.lean"
    path.write_text(text, "utf-8")
    command = [tool("lean"), "-DwarningAsError=true", "-M", "6000", path]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, env=os.environ | environment)


def own_part(text, built, folder):
    """An export's problem and theorems, against the compiled modules that it holds."""
    modules = re.findall(r"(?m)^section -- (\S+)$", text)
    imports = "".join(f"import {module}\n" for module in modules)
    return lean(imports + text.partition(OWN)[2], folder, LEAN_PATH=str(built))


def pasted(text):
    return re.search(r"% Paste from here.*?\n(.*)% Paste up to here", text, re.DOTALL)[1]


def typeset(text, folder):
    (folder / "proof.tex").write_text(text)
    command = [tool("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "proof.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Missing character" not in (folder / "proof.log").read_text("latin-1")


def answers(text, effort=0):
    """z3's, one for each query. With an effort, which z3 counts in steps, it may give up and answer unknown."""
    context = z3.Context()
    found = z3.Z3_eval_smtlib2_string(context.ref(), f"(set-option :rlimit {effort})\n{text}").split()
    z3.reset_params()  # the option holds for the whole process
    assert len(found) == text.split("\n").count("(check-sat)") > 0
    return found


def holds(text):
    return set(answers(text)) == {"unsat"}
