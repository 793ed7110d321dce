"""Theorem 2 of arXiv:2304.06528, as printed and repaired."""

import exactretarget as er
from tests.support import ROOT, bounds

FOLDER = ROOT / "proofs" / "trained-agents"


def checked(name):
    """The stored certificate, which a new search must agree with."""
    result = er.check(FOLDER / f"{name}.cert.json", problem=FOLDER / f"{name}.toml")
    assert bounds(result) == bounds(er.certify(FOLDER / f"{name}.toml"))
    return result


def test_as_printed_it_fails_however_ties_are_broken():
    assert bounds(checked("as-printed")) == ((0, 0), (0, 0))
    orbit = er.orbit(FOLDER / "as-printed.toml", [1] + [0] * 7)
    assert (orbit.B, orbit.A, orbit.tie) == (0, 1, 3) and orbit.B + orbit.tie < 4 * orbit.A


def test_the_papers_swaps_leave_the_training_compatible_goals():
    swaps = [f"(off {room})" for room in ("north", "east", "south", "west")]
    assert er.certify(er.load(FOLDER / "as-printed.toml", set={"witnesses": swaps})).witnesses.item == 2


def test_the_repair_gives_the_papers_n():
    result = checked("repaired")
    assert bounds(result) == ((4, 4), (4, 4)) and result.distributions
