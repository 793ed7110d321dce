import os
import pty
import signal
import subprocess
import sys
import time

import pytest

from exactretarget.api import operations
from exactretarget.search import strategy
from tests.support import ROOT, process


def test_the_report_of_a_proof(run):
    out = run("certify pacman.toml").out
    for part in (
        "Degree 2, tendency 2: the rule is 2-retargetable",
        "(ghost apple)",
        "(B, A, tie) = (2, 1, 0)",
        "whole space",
    ):
        assert part in out
    assert "one orbit only" in run("certify quantilizer-orbit.toml").out
    assert "A never wins" in run("certify pacman-uniform.toml").out


@pytest.mark.parametrize(
    ("arguments", "item"),
    [
        ("pacman-stubborn.toml", "Item 1 fails"),
        ("cyclic.toml", "Item 1 fails"),
        ("one-sided.toml", "Item 2 fails"),
        ("pacman.toml --n 3", "Item 3 fails"),
        ("quantilizer-orbit.toml --n 2", "Item 3 fails: although"),
        ("pacman.toml --claim tendency --n 5/2", "Definition 3.2 fails"),
    ],
)
def test_a_refutation_gives_a_parameter_and_the_item(run, arguments, item):
    done = run(f"certify {arguments}")
    assert done.status == 1 and item in done.out and "A wins at θ = (" in done.out


def test_orbit_prints_a_table(run):
    rows = [line.split() for line in run("orbit pacman-satisficer.toml --at=10,5,0").out.splitlines()]
    assert rows[0] == ["ghost", "apple", "cherry", "f(A)", "f(B)", "winner"]
    assert rows[1] == ["10", "5", "0", "1/2", "1/2", "tie"]
    assert rows[6] == ["0", "5", "10", "0", "1", "B"]


def test_orbit_takes_runs_and_functions(run):
    assert run("orbit observations.toml --at=1,0*10049 --json").json["ratio"] == "199/2"
    assert run("orbit pacman-open.toml --at=1,1,0 --rule rules.py:first_best --json").json["A"] == "2"
    assert run("orbit pacman.toml --at=1,1,1 --json").json["ratio"] == "inf"


def test_every_example_is_listed_and_decided(run, folder):
    names = [line.split()[0] for line in run("example").out.splitlines()]
    assert "pacman" in names
    for name in names:
        (folder / "p.toml").write_text(run(f"example {name}").out, "utf-8")
        rule = " --rule rules.py:mean_value" * (name == "open-rule")
        assert run(f"certify p.toml{rule}").status in (0, 1)


def test_several_inputs_keep_their_own_lines(run):
    done = run("certify pacman.toml bad-2.toml cyclic.toml --json")
    assert done.status == 2
    assert [line.get("verdict") for line in done.lines] == ["proved", None, "refuted"]
    assert run("certify pacman.toml cyclic.toml").status == 1
    assert run("check pacman.cert.json cyclic.cert.json").status == 0
    assert run("check pacman.cert.json pacman.toml").status == 1


def test_undecided_comes_before_refuted(run, monkeypatch):
    """The second search finds nothing, so that no better method can settle it."""
    searches = iter([strategy.search, lambda ledger: None])
    monkeypatch.setattr("exactretarget.search.certify.search", lambda ledger: next(searches)(ledger))
    done = run("certify cyclic.toml hedged.toml --claim tendency --n 11/10 --json")
    assert (done.status, [line["verdict"] for line in done.lines]) == (3, ["refuted", "undecided"])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("certify missing.toml", "missing.toml: cannot read it"),
        ("certify pacman-open.toml", "--rule"),
        ("certify pacman.toml cyclic.toml -o c.json", "one problem only"),
        ("certify pacman.toml --n 3/2", "tendency"),
        ("certify pacman.toml --rule rules.py", "rules.py:reluctant"),
        ("certify pacman.toml --rule rules.py:reluctent", "Did you mean 'reluctant'"),
        ("certify pacman.toml --rule pacman.toml:f", "pacman.toml, line 5: loading it raised"),
        ("certify featurized.toml --rule rules.py:first_best", "multiplicity"),
        ("orbit pacman.toml --at=1,2", "found 2 numbers, expected 3"),
        ("orbit pacman.toml", "--at"),
        ("check missing.json", "cannot read it"),
    ],
)
def test_bad_input_gets_one_message(run, command, message):
    done = run(f"{command} --json")
    assert done.status == 2 and len(done.err.splitlines()) == 1
    assert message in done.err and message in done.json["error"]


def test_what_a_rule_prints_stays_out_of_the_json(run, folder):
    (folder / "noisy.py").write_text("print('loaded')\ndef f(X, u):\n    print(u)\n    return len(X)")
    assert run("certify pacman.toml --rule noisy.py:f --json").json["verdict"] == "proved"


def test_check_lists_and_discharges_the_assumption(run, folder):
    run("certify pacman-open.toml --rule rules.py:reluctant")
    assert "traced decision tree" in run("check pacman-open.cert.json --json").json["assumptions"][0]
    command = "check pacman-open.cert.json --rule rules.py:reluctant --problem pacman-open.toml --json"
    assert run(command).json["assumptions"] == []
    (folder / "rules.py").write_text((folder / "rules.py").read_text().replace("+ 1 else", "+ 2 else"))
    assert "function has changed" in run(command).json["reason"]


def test_a_crash_has_a_status_of_its_own(run, monkeypatch):
    monkeypatch.setattr(operations, "check", lambda *_, **__: 1 / 0)
    assert run("check pacman.toml").status == 70


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_writes_a_valid_certificate_and_keeps_an_earlier_one(run, folder, jobs):
    run("certify pacman.toml")
    earlier = (folder / "pacman.cert.json").read_bytes()
    (folder / "slow.py").write_text("import time\ndef f(X, u):\n    open('started', 'w').close()\n    time.sleep(99)")
    command = [sys.executable, "-m", "exactretarget", "certify", "pacman.toml", "--rule", "slow.py:f", "--jobs", jobs]
    child = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (folder / "started").exists() and child.poll() is None:
        time.sleep(0.05)
    os.killpg(child.pid, signal.SIGINT)
    assert b"interrupted" in child.communicate(timeout=60)[0] and child.returncode == 3
    assert run("check pacman.interrupted.cert.json --json").json["verdict"] == "undecided"
    assert (folder / "pacman.cert.json").read_bytes() == earlier


def test_progress_shows_on_a_terminal_only(folder):
    assert process("certify", "hedged.toml").stderr == ""
    reader, writer = pty.openpty()
    command = [sys.executable, "-m", "exactretarget", "certify", "hedged.toml"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "TERM": "xterm"}
    subprocess.run(command, stdout=subprocess.PIPE, stderr=writer, env=environment, check=True)
    assert b"hedged.toml" in os.read(reader, 100_000)


STUBBORN_RULES = """
import os, time
def in_c(X, u):
    return sum(range(10**13))
def swallows(X, u):
    while True:
        try:
            time.sleep(0.1)
        except:
            pass
def dies(X, u):
    os._exit(0)
def first_of_a_set(X, u):
    return next(iter({k for k in u if u[k] == max(u.values())})) in X
def best_of_a_set(X, u):
    return max(u[k] for k in set(X))
"""


@pytest.mark.parametrize(
    ("name", "timeout", "status", "words"),
    [
        ("in_c", 1, 3, "time limit"),
        ("swallows", 1, 3, "time limit"),
        ("dies", 60, 2, "process ended"),
        ("first_of_a_set", 60, 2, "order of a set"),
        ("best_of_a_set", 60, 0, "Degree 2,"),
    ],
)
def test_no_rule_file_outlasts_the_limit_or_gets_a_verdict_by_luck(run, folder, name, timeout, status, words):
    (folder / "hard.py").write_text(STUBBORN_RULES)
    done = run(f"certify pacman.toml --rule hard.py:{name} --timeout {timeout}")
    assert done.status == status and words in done.out + done.err


def test_orbit_counts_a_function_in_real_arithmetic(run, folder):
    (folder / "soft.py").write_text("import math\ndef f(X, u):\n    return sum(math.exp(u[o]) for o in X)")
    found = run("orbit pacman.toml --at=40,40,0 --rule soft.py:f --json").json
    assert (found["B"], found["tie"], found["assumptions"]) == ("3", "0", [])
    assert "≈2.35385e+17" in run("orbit pacman.toml --at=40,40,0 --rule soft.py:f").out


def test_version(run):
    assert run("--version").out.startswith("exactretarget 0.")
