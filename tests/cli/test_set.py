"""--set, --rule NAME, and the commands on a problem with parameters."""

from fractions import Fraction

import pytest

import exactretarget as er
from exactretarget.formats.overrides import overridden, read_overrides
from tests.exports.samples import too_large

BONUS = """outcomes = ["p", "q", "r"]
A = ["p"]
B = ["q", "r"]
parameters = { bonus = "-1 <= bonus <= 1", scale = "1/2" }
rule.formula = { A = "max(A) + scale * bonus", B = "max(B)" }
"""
PENALTY = "--set 'parameters.bonus=bonus<=0'"


@pytest.fixture(autouse=True)
def bonus(folder):
    (folder / "bonus.toml").write_text(BONUS)


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("a.b=2", {"a": {"b": 2, "c": 1}}),
        ("a.b = 9/10", {"a": {"b": "9/10", "c": 1}}),
        ("a.c=0 <= c <= 1", {"a": {"c": "0 <= c <= 1"}}),
        ('a=["x", true]', {"a": ["x", True]}),
        ("a.'x.y=z'=word", {"a": {"c": 1, "x.y=z": "word"}}),
        ("a.γ=1 # 2", {"a": {"c": 1, "γ": "1 # 2"}}),
        ("a=1\nb=2", {"a": "1\nb=2"}),
    ],
)
def test_one_key_is_replaced(argument, expected):
    data = {"a": {"c": 1}}
    assert overridden(data, read_overrides([argument])) == expected and data == {"a": {"c": 1}}


def test_a_decimal_is_exact_and_a_shorthand_is_kept():
    given = read_overrides(["rule.temperature=0.10000000000000000001", "space.distinct=true"])
    found = overridden({"rule": "boltzmann", "space": "p > 0"}, given)
    assert Fraction(found["rule"]["temperature"]) == Fraction(10**19 + 1, 10**20)
    assert (found["rule"]["name"], found["space"]) == ("boltzmann", {"where": "p > 0", "distinct": True})


def test_json_has_the_ranges_and_the_value_that_refutes(run):
    done = run("certify bonus.toml --json")
    assert done.status == 1 and done.json["parameters"] == {"bonus": "-1 <= bonus <= 1", "scale": "1/2"}
    (at,) = done.json["bounded_at"]
    assert run("check bonus.cert.json --json").json["bounded_at"] == [at]
    assert run(f"certify bonus.toml --set parameters.bonus={at['bonus']}").status == 1
    fixed = run("certify bonus.toml --set parameters.bonus=-1/2 --json").json
    assert (fixed["degree"]["lower"], fixed["parameters"]["bonus"], fixed["bounded_at"]) == ("2", "-1/2", [])


def test_rule_takes_a_name_and_then_set_gives_its_settings(run):
    flags = "--rule Softmax --set rule.temperature=2"
    assert "boltzmann (temperature = 2)" in run(f"certify pacman-open.toml {flags}").out
    assert run(f"check pacman-open.cert.json --problem pacman-open.toml {flags}").status == 0
    assert run("check pacman-open.cert.json --problem pacman-open.toml --rule optimal").status == 1
    assert run("orbit pacman.toml --rule uniform --at=1,2,3 --json").json["B"] == "6"


def test_an_orbit_needs_values(run):
    done = run("orbit bonus.toml --at=1,0,0")
    assert done.status == 2 and "--set parameters.bonus=1" in done.err
    assert run("orbit bonus.toml --at=1,0,0 --set parameters.bonus=2 --json").json["tie"] == "2"
    assert er.orbit(er.load("bonus.toml", set={"parameters.bonus": 0}), [1, 0, 0]).B == 2


@pytest.mark.parametrize(
    "other",
    ["", "--set 'parameters.bonus=bonus<0'", "--set parameters.bonus=0", f"{PENALTY} --set parameters.scale=1"],
)
def test_a_certificate_is_about_its_own_parameters(other, run):
    assert run(f"certify bonus.toml {PENALTY}").status == 0
    assert run(f"check bonus.cert.json --problem bonus.toml {PENALTY}").status == 0
    done = run(f"check bonus.cert.json --problem bonus.toml {other}")
    assert done.status == 1 and "its parameters differ" in done.out


RULE = 'def f(X, u):\n    return max(u[o] for o in X) + u.parameters["bonus"] * ("p" in X)\n'


def test_a_value_that_only_a_function_reads_is_compared_and_no_evidence_is_carried(run, folder):
    (folder / "mine.py").write_text(RULE)
    assert run("certify bonus.toml --rule mine.py:f --set parameters.bonus=0").status == 0
    assert run("check bonus.cert.json --problem bonus.toml --rule mine.py:f --set parameters.bonus=1").status == 1
    assert run("certify bonus.toml --rule mine.py:f --set parameters.bonus=1").status == 1


def test_a_run_on_single_orbits_replaces_a_proof_only_if_the_function_has_changed(run, folder, monkeypatch):
    (folder / "mine.py").write_text(RULE)
    command = f"certify bonus.toml --rule mine.py:f {PENALTY} --json"
    assert run(command).status == 0
    proof = (folder / "bonus.cert.json").read_bytes()
    monkeypatch.setattr("exactretarget.search.functions.observation.trace", too_large)
    monkeypatch.setattr("exactretarget.search.functions.observation.isolated", lambda _, task, *limit: task())
    monkeypatch.syspath_prepend(folder)  # to have the path restored
    assert run(command).json["certificate"] == "bonus.interrupted.cert.json"
    assert (folder / "bonus.cert.json").read_bytes() == proof
    (folder / "mine.py").write_text('def f(X, u):\n    return "p" in X\n')
    assert run(command).json["certificate"] == "bonus.cert.json"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("certify bonus.toml --set bonus", "expected KEY=VALUE"),
        ("certify bonus.toml --set parameters.bonus=", "expected KEY=VALUE"),
        ("certify bonus.toml --set parameters..bonus=1", "expected KEY=VALUE"),
        ("certify bonus.toml --set parameters.Bonus=1", "unknown parameter 'Bonus'. Did you mean 'bonus'?"),
        ("certify bonus.toml --set bonus=1", "unknown key 'bonus'"),
        ("certify bonus.toml --set title=a --set title=b", "set twice"),
        ("certify bonus.toml --set A.x=1", "A is not a table"),
        ("certify bonus.toml --set A=[p", "--set A: not valid TOML"),
        ("certify pacman.toml --rule rules.py:first_best --set rule.k=1", "the rule is a function"),
        ("certify pacman.toml --rule boltzman", "Did you mean 'boltzmann'?"),
        ("certify pacman.toml --rule boltzmann", "--set rule.temperature=1"),
        ("certify pacman.toml --rule rules.py", "Name a file and a function"),
        ("check x.cert.json --set rule=optimal", "Add --problem"),
        ("check x.cert.json --rule optimal", "Add --problem"),
    ],
)
def test_refusals(command, message, run):
    done = run(command)
    assert done.status == 2 and message in done.err
