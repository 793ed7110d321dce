"""A user's own permutations hold, fail at a point, or are left open."""

import itertools
import json
import random
from fractions import Fraction

import pytest
import tomli_w
from sympy.combinatorics import Permutation

import exactretarget as er
from exactretarget.search import certify
from exactretarget.search.deadline import OutOfTime
from tests.exports import mdps
from tests.support import OPEN, PACMAN

SWAPS = ["(ghost apple)", "(ghost cherry)"]
BONUS = {"rule": {"formula": {"A": "max(A) + bonus", "B": "max(B)"}}}
ATOMS = [{"weight": "1/3", "point": [0, 1, 0]}, {"weight": "2/3", "point": [2, 0, 0]}]


def best(X, u):
    return max(u[option] for option in X) >= max(u.values())


def tried(given, family, **question):
    return er.certify(er.Problem(**given, witnesses=family), **question)


def families(result):
    """Each that the certificate writes out."""
    pieces = json.loads(bytes(result.certificate))["evidence"]
    return [piece.get("family") or piece.get("permutations") or piece.get("families", [0])[0] for piece in pieces]


@pytest.mark.parametrize(
    ("given", "family", "written"),
    [
        (PACMAN, SWAPS[1:], [[[0, 2]]]),
        (PACMAN, [Permutation(0, 2)], [[[0, 2]]]),
        (PACMAN, ["(ghost apple cherry)"], [[[0, 1, 2]]]),
        ({**OPEN, "rule": best}, SWAPS[1:], [[[0, 2]]]),
        ({**OPEN, "rule": best, "space": {"grid": [0, 1]}}, SWAPS[1:], [[[0, 2]]]),
        ({**PACMAN, "space": {"distribution": ATOMS}}, SWAPS[1:], [[[0, 2]]]),
        ({**PACMAN, "outcomes": {"a": 1, "b": "1e30"}, "A": ["a"], "B": ["b"]}, ["(a b_7)"], [[[0, 7]]]),
        (mdps.shutdown(mdps.corridor(3), "0.6"), ["(off r2)"], [[[1, 3]]]),
        (mdps.shutdown(mdps.grid(4)), ["(off c3_3)", "(off c0_1)"], [[[1, 17]], [[1, 3]]]),
        (mdps.shutdown(mdps.grid(3), "0.9 <= gamma < 1"), ["(off c2_2)"], [[[1, 10]]]),
    ],
)
def test_their_evidence_stays_even_beside_a_better_bound(given, family, written):
    result = tried(given, family)
    assert result.witnesses.hold is True and "They hold: " in str(result)
    assert result.degree.lower > len(family) and written in families(result)
    assert er.check(result.certificate, problem=er.Problem(**given)).witnesses is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("given", "family", "item", "which"),
    [
        (PACMAN, [SWAPS[0], "(apple cherry)"], 1, [2]),
        (PACMAN, ["()"], 1, [1]),
        (PACMAN, [SWAPS[0], SWAPS[0]], 3, [1, 2]),
        (PACMAN, [*SWAPS, "(ghost apple cherry)"], 3, [1, 3]),
        ({**PACMAN, "space": "cherry <= 1000/7"}, SWAPS, 2, [2]),
        ({**OPEN, "rule": best}, ["(apple cherry)"], 1, [1]),
        ({**PACMAN, "space": {"points": [[1, 0, 0], [0, 1, 0]]}}, SWAPS, 2, [2]),
        ({**PACMAN, "space": {"distribution": ATOMS}}, ["(apple cherry)"], 1, [1]),
        (mdps.shutdown(mdps.corridor(3), "0.6"), ["(off r1)", "(off new)"], 1, [2]),
        (mdps.shutdown(mdps.grid(4), "0.6"), ["(off c0_0)", "(off c3_3)"], 1, [2]),
        (mdps.shutdown(mdps.grid(4)), ["(off c0_0)", "(off c0_0)(c1_1 c2_2)"], 3, [1, 2]),
        (mdps.shutdown(mdps.corridor(2), more=mdps.grid(4, "t"), optimal={"t0_0": "t0_1"}), ["(off t1_0)"], 2, [1]),
        (mdps.shutdown(mdps.grid(7)), [*(f"(off {s})" for s in mdps.grid(7)), "(off c0_0)(c1_1 c2_2)"], 3, [1, 50]),
        (mdps.MERGING, ["(a x)"], 1, [1]),
    ],
)
def test_a_failure_names_its_item_and_the_search_goes_on(given, family, item, which):
    result = tried(given, family, n=1, timeout=8)
    found = result.witnesses
    assert (found.hold, found.item, found.which, len(found.theta)) == (False, item, which, len(which))
    assert f"They fail item {item} of Definition 3.5" in str(result) and "They fail" in result._repr_html_()
    assert result.verdict == er.certify(er.Problem(**given), n=1).verdict != "undecided"


def test_a_failure_that_no_probe_meets_comes_from_the_proof():
    given = {**PACMAN, "space": "apple != 17 * ghost + 101/13 or cherry != 2 * ghost + 1/7"}
    found = tried(given, SWAPS[:1], n=1).witnesses
    ((apple, ghost, cherry),) = found.theta  # as the swap leaves them
    assert found.item == 2
    assert (apple, cherry) == (17 * ghost + Fraction(101, 13), 2 * ghost + Fraction(1, 7))


def test_a_failure_names_the_values_of_the_parameters():
    found = tried({**OPEN, **BONUS, "parameters": {"bonus": "-1 <= bonus <= 1/1000"}}, SWAPS).witnesses
    assert found.hold is False and 0 < found.parameters["bonus"] <= Fraction(1, 1000) and "at bonus = " in found.reason
    found = tried(mdps.shutdown(mdps.grid(3), "0.6 <= gamma < 1"), ["(off c2_2)"], n=1).witnesses
    gamma = found.parameters["gamma"]
    assert found.item == 1 and gamma**4 <= 1 - gamma


@pytest.mark.parametrize("rule", ["optimal", best])
def test_where_a_never_wins_any_hold(rule):
    found = tried({**OPEN, "B": ["ghost", "apple"], "rule": rule}, ["(apple cherry)", "()", "()"]).witnesses
    assert found.hold is True and "vacuously" in found.reason


def test_what_is_not_shown_is_left_open(monkeypatch):
    """The swap is right, since B is free to stay in that room. But this rule weighs every policy, and they are many."""
    given = mdps.shutdown(mdps.grid(5), rule={"formula": "sum(u >= max(C) for u in X) > 0"})
    assert tried(given, ["(off c0_0)"], n=1).witnesses.hold is None

    def time_out(*_):
        raise OutOfTime

    monkeypatch.setattr(certify, "inhabitant", time_out)
    found = tried(PACMAN, SWAPS).witnesses
    assert found.hold is None and "neither" in found.reason


@pytest.mark.parametrize(
    ("family", "message"),
    [
        (["(ghost apple)"], r"\(ghost apple\) is not in the group"),
        ([], "the list is empty"),
        ("(ghost apple)", "expected a list"),
        (Permutation(0, 1), "expected a list"),
        (["(ghost pear)"], "pear"),
        (["ghost apple"], "cannot read"),
        ([Permutation(0, 3)], "moves 3"),
        ([7], "expected cycles"),
    ],
)
def test_bad_input(family, message):
    with pytest.raises(er.InputError, match=f"witnesses: .*{message}"):
        tried({**PACMAN, "group": ["(ghost apple cherry)"]}, family)


def test_a_member_of_a_subgroup_is_accepted():
    assert tried({**PACMAN, "group": ["(ghost apple cherry)"]}, ["(ghost cherry apple)"]).witnesses.hold is True


def moved(phi, point):
    return tuple(point[phi.array_form.index(i)] for i in range(len(point)))


def failures(winner, points, family):
    """Definition 3.5, by brute force."""
    X = [point for point in points if winner(point) == "A"]
    for (i, phi), point in itertools.product(enumerate(family, 1), X):
        if moved(phi, point) not in points or winner(moved(phi, point)) != "B":
            yield 1 + (moved(phi, point) not in points), [i], [point]
    for (i, phi), (j, psi) in itertools.combinations(enumerate(family, 1), 2):
        yield from ((3, [i, j], [p, q]) for p in X for q in X if moved(phi, p) == moved(psi, q))


def test_the_answer_agrees_with_brute_force():
    rng, names, seen = random.Random(0), list("pqrs"), set()
    for _ in range(150):
        lead, cap = rng.choice([0, 0, -1, 1]), rng.choice([1, 2, 2, 2])
        family = [Permutation(rng.sample(range(4), 4)) for _ in range(rng.randint(1, 3))]
        rule = {"formula": {"A": f"max(A) + {lead}", "B": "max(B)"}}
        given = {"outcomes": names, "A": names[:1], "B": names[1:], "rule": rule}
        found = tried({**given, "space": {"grid": [0, 1, 2], "where": f"s <= {cap}"}}, family, n=1).witnesses

        def winner(point, lead=lead):
            return "A" if point[0] + lead > max(point[1:]) else "B" if point[0] + lead < max(point[1:]) else "tie"

        expected = list(failures(winner, {p for p in itertools.product(range(3), repeat=4) if p[3] <= cap}, family))
        assert found.hold is (not expected) and (found.hold or (found.item, found.which, found.theta) in expected)
        seen.add(found.item)
        if not found.hold:  # what fails on the grid fails on the reals around it
            assert tried({**given, "space": f"s <= {cap}"}, family, n=1).witnesses.hold is False
    assert seen == {None, 1, 2, 3}


@pytest.mark.parametrize("flags", ["", "--jobs 2"])
def test_json_has_the_key_only_if_they_are_given(run, folder, flags):
    (folder / "good.toml").write_text(tomli_w.dumps({**PACMAN, "witnesses": SWAPS}))
    (folder / "bad.toml").write_text(tomli_w.dumps({**PACMAN, "witnesses": ["(apple cherry)"]}))
    done = run(f"certify good.toml bad.toml pacman.toml --json {flags}")
    good, bad, none = done.lines
    assert done.status == 0 and "witnesses" not in none and good["witnesses"].keys() == {"hold", "reason"}
    assert good["witnesses"]["hold"] is True and bad["witnesses"].pop("reason").startswith("They fail item 1")
    assert bad["witnesses"] == {"hold": False, "item": 1, "which": [1], "theta": [["1", "0", "0"]], "parameters": {}}
