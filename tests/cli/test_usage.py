"""What click does for us, which has changed between its versions."""

import pytest

COMMANDS = ["", "certify", "check", "orbit", "export", "paper", "example", "import", "import dot", "import gymnasium"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help(run, command):
    done = run(f"{command} --help")
    assert done.status == 0 and "Usage:" in done.out


@pytest.mark.parametrize("command", ["certify", "orbit", "export c.json", "import dot", "certify pacman.toml --nope"])
def test_a_missing_or_unknown_argument_is_a_usage_error(run, command):
    done = run(command)
    assert done.status == 2 and "Usage:" in done.err


def test_flags_that_are_left_out_have_their_defaults(run):
    assert run("certify pacman.toml gamble.toml").status == run("paper B.7").status == run("example").status == 0
    assert run("--version").out.startswith("exactretarget ")
