import pytest
import tomli_w

from tests.exports.samples import AWKWARD_PROBLEM
from tests.exports.tools import AWKWARD

FORMATS = ["lean", "smtlib", "latex", "html"]


@pytest.mark.parametrize("to", FORMATS)
def test_a_file_and_standard_output_get_the_same(run, folder, to):
    run("certify pacman.toml")
    assert run(f"export pacman.cert.json --to {to} -o out").status == 0
    assert "ghost" in (folder / "out").read_text("utf-8") == run(f"export pacman.cert.json --to {to}").out


@pytest.mark.parametrize("to", FORMATS)
def test_an_invalid_certificate_exports_nothing(run, folder, to):
    run("certify pacman.toml")
    path = folder / "pacman.cert.json"
    path.write_text(path.read_text().replace("[[0,2]]", "[[1,2]]"))
    done = run(f"export pacman.cert.json --to {to} -o out")
    assert (done.status, done.out, (folder / "out").exists()) == (1, "", False)


def test_an_unknown_format_is_bad_input(run):
    run("certify pacman.toml")
    assert "Did you mean 'latex'" in run("export pacman.cert.json --to tex").err


def test_names_stay_text_on_the_terminal(run, folder):
    (folder / "p.toml").write_text(tomli_w.dumps(AWKWARD_PROBLEM), "utf-8")
    for out in (run("certify p.toml").out, run("orbit p.toml").out):
        assert all(name.replace("\n", "\\n") in out for name in AWKWARD)


def test_a_solver_gets_an_mdp_only_with_its_options(run):
    run("import gymnasium FrozenLake-v1 -o lake.toml")
    run("certify lake.toml --n 3")
    refused = run("export lake.cert.json --to smtlib")
    assert (refused.status, refused.out) == (2, "") and "MDP" in refused.err
    run("certify gamble.toml")
    assert "the options are those of the MDP" in run("export gamble.cert.json --to smtlib").out


def test_loops_that_are_copies_go_to_lean(run):
    run("certify case-study.toml")
    assert "yielded (Domination.sound" in run("export case-study.cert.json --to lean").out
