"""Whole commands against answers that were worked out independently."""

import tomllib
from fractions import Fraction

import pytest

from tests.support import CASES

BOUNDS = ("degree", "tendency")
LISTED = tomllib.loads((CASES / "cases.toml").read_text())["case"]


def imported(text):
    """The start, the states and the start's moves, without the actions' names."""
    mdp = tomllib.loads(text, parse_float=Fraction)["mdp"]
    actions = mdp["transitions"][mdp["start"]]
    moves = [{m: 1} if isinstance(m, str) else m for m in (actions.values() if isinstance(actions, dict) else actions)]
    words = [" ".join(f"{state}:{Fraction(chance)}" for state, chance in sorted(move.items())) for move in moves]
    return {"start": mdp["start"], "states": sorted(mdp["transitions"]), "moves": sorted(words)}


@pytest.mark.parametrize("case", LISTED, ids=lambda case: case["run"][:70])
def test_case(case, run):
    importing = case["run"].startswith("import")
    done = run(case["run"] if importing else f"{case['run']} --json")
    assert done.status == case.get("exit", 0), done.err
    if "error" in case:
        assert case["error"] in done.err.lower()
        return
    if importing:
        assert imported(done.out) == case["expect"]
        return
    for key, value in case["expect"].items():
        assert done.json[key] == ({"lower": value, "upper": value} if key in BOUNDS else value)
    if case["run"].startswith("certify"):
        checked = run(f"check {done.json['certificate']} --json")
        assert checked.status == 0
        assert all(checked.json[key] == done.json[key] for key in (*BOUNDS, "verdict", "assumptions"))
        assert done.json["verdict"] in run(f"check {done.json['certificate']}").out.lower()
