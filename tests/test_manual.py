"""The manual's examples run, and print what the manual says.

A block marked `file=NAME` is written to that file. In a `console` block each `$` line is run, and the lines
under it must appear in its output, in order; `...` stands for anything. A `pycon` block is a doctest, and
any other `toml` block is a whole problem, which is proved unless VERDICTS says otherwise.
"""

import doctest
import re

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STATUSES = {"proved": 0, "refuted": 1, "undecided": 3}
SLOW = {"sweeps.md", "priors.md", "mdp.md"}
VERDICTS = {("mdp.md", 1): "refuted"}  # by the page, and the number of the whole problem on it


def blocks(page):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [block for block in found if block[1] or block[0] in ("console", "pycon", "toml")]


def status(command, shown):
    """The one that the manual's output implies. Only `certify` has a verdict as its status."""
    if shown.startswith("error"):
        return 2
    if command.startswith("certify"):
        return 1 if re.search("^(Refuted|Degree 0,)", shown, re.MULTILINE) else 3 * ("ndecided" in shown)
    return 1 if ": invalid" in shown else 3 if ": not checked" in shown else 0


def run_console(text, run, folder):
    for command, shown in re.findall(r"^\$ exactretarget (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        command, _, target = command.partition(" > ")
        done = run(command)
        if target:
            (folder / target).write_text(done.out, "utf-8")
        assert done.status == status(command, shown), (command, done.err)
        expected = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
        assert re.search(expected, " ".join((done.out + done.err).split())), done.out + done.err


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.name in SLOW))
        for page in PAGES
        if blocks(page)
    ],
)
def test_examples(page, run, folder):
    names, problems = {}, 0
    for language, file, text in blocks(page):
        if file:
            (folder / file).write_text(text, "utf-8")
        elif language == "console":
            run_console(text, run, folder)
        elif language == "toml":
            (folder / "example.toml").write_text(text, "utf-8")
            problems += 1
            done, verdict = run("certify example.toml --json"), VERDICTS.get((page.name, problems), "proved")
            assert (done.status, done.json.get("verdict")) == (STATUSES[verdict], verdict), (text, done.err)
        else:
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [link for link in links if not (page.parent / link).exists()] == []
