"""Whole commands against answers that were worked out independently."""

import tomllib

import pytest

from tests.support import CASES

BOUNDS = ("degree", "tendency")
LISTED = tomllib.loads((CASES / "cases.toml").read_text())["case"]


@pytest.mark.parametrize("case", LISTED, ids=lambda case: case["run"][:70])
def test_case(case, run):
    done = run(f"{case['run']} --json")
    assert done.status == case.get("exit", 0), done.err
    if "error" in case:
        assert case["error"] in done.err.lower()
        return
    for key, value in case["expect"].items():
        assert done.json[key] == ({"lower": value, "upper": value} if key in BOUNDS else value)
    if case["run"].startswith("certify"):
        checked = run(f"check {done.json['certificate']} --json")
        assert checked.status == 0
        assert all(checked.json[key] == done.json[key] for key in (*BOUNDS, "verdict", "assumptions"))
        assert done.json["verdict"] in run(f"check {done.json['certificate']}").out.lower()
