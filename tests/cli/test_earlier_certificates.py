"""A second `certify` never costs the bounds of the first."""

import pytest
import tomli_w

from exactretarget.search import certify, strategy
from exactretarget.search.deadline import OutOfTime
from exactretarget.search.mdp import listing
from tests.exports.mdps import MDPS


def bounds(fields):
    return [fields[key][end] for key in ("degree", "tendency") for end in ("lower", "upper")]


def time_out(*_):
    raise OutOfTime


@pytest.mark.parametrize(
    ("arguments", "module", "stage"),
    [
        ("hedged.toml", certify, "search"),
        ("hedged.toml", certify, "inhabitant"),
        ("gamble.toml", listing, "listed"),
        ("pacman-open.toml --rule rules.py:closest_to_seven", certify, "search"),
    ],
)
def test_a_timeout_keeps_the_earlier_bounds(run, folder, monkeypatch, arguments, module, stage):
    first = run(f"certify {arguments} -o c.json --json").json
    monkeypatch.setattr(module, stage, time_out)
    second = run(f"certify {arguments} -o c.json --json").json
    assert bounds(first) == bounds(second) == bounds(run("check c.json --json").json)
    assert second["verdict"] == "proved" and "earlier certificate" in second["notes"][-1]
    assert run(f"certify {arguments} -o c.json --json --force").json["verdict"] == "undecided"


def test_two_halves_make_a_whole(run, monkeypatch):
    stages = strategy._stages
    for stage, expected in (("matching blocks", ["2", "inf", "2", "inf"]), ("probing orbits", ["2"] * 4)):
        monkeypatch.setattr(strategy, "_stages", lambda ledger, s=stage: (p for p in stages(ledger) if p[0] == s))
        assert bounds(run("certify pacman.toml --json").json) == expected
    assert bounds(run("check pacman.cert.json --problem pacman.toml --json").json) == ["2"] * 4
    assert bounds(run("certify pacman.toml --json --force").json) == ["0", "2", "0", "2"]


def test_the_verdict_is_about_the_new_question_and_a_rerun_changes_no_byte(run, folder):
    run("certify pacman.toml")
    first = (folder / "pacman.cert.json").read_bytes()
    asked = run("certify pacman.toml --n 3 --json").json
    assert (asked["verdict"], asked["n"], bounds(asked)) == ("refuted", "3", ["2"] * 4)
    assert run("certify pacman.toml --json").json["notes"] == [] and (folder / "pacman.cert.json").read_bytes() == first


def test_nothing_is_kept_from_another_problem_or_function(run, monkeypatch):
    run("certify pacman.toml -o a.json")
    run("certify pacman-open.toml --rule rules.py:closest_to_seven -o b.json")
    monkeypatch.setattr(certify, "search", time_out)
    for command in ("pacman-anti.toml -o a.json", "pacman-open.toml --rule rules.py:reluctant -o b.json"):
        assert bounds(run(f"certify {command} --json").json) == ["0", "inf", "0", "inf"]


def test_an_unfinished_trace_neither_uses_nor_replaces_the_earlier_certificate(run, folder, monkeypatch):
    command = "certify pacman-open.toml --rule rules.py:closest_to_seven --json"
    run(command)
    first = (folder / "pacman-open.cert.json").read_bytes()
    monkeypatch.setattr(certify, "inhabitant", time_out)
    second = run(command).json
    assert (second["verdict"], second["certificate"]) == ("undecided", "pacman-open.interrupted.cert.json")
    assert (folder / "pacman-open.cert.json").read_bytes() == first


@pytest.mark.parametrize("name", ["large-grid", "any-discount", "power", "features", "merging", "trained-at-large"])
def test_an_mdp_keeps_its_earlier_bounds(run, folder, monkeypatch, name):
    (folder / "p.toml").write_text(tomli_w.dumps(MDPS[name][0]))
    first = run("certify p.toml --json").json
    monkeypatch.setattr(certify, "inhabitant", time_out)
    second = run("certify p.toml --json").json
    assert bounds(first) == bounds(second) == bounds(run("check p.cert.json --problem p.toml --json").json)
    assert second["verdict"] == first["verdict"] != "undecided" and "earlier certificate" in second["notes"][-1]


def test_a_join_keeps_the_evidence_for_the_given_witnesses(run):
    run("certify pacman.toml")
    joint = run("""certify pacman.toml --n 1 --set 'witnesses=["(ghost cherry)"]' --json""").json
    assert bounds(joint) == ["2"] * 4 and joint["witnesses"]["hold"] is True
