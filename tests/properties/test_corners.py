"""Signs that are read off corners, against the simplex; and the covers that use them, against the oracle."""

import math
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import note

import exactretarget as er
from exactretarget.kernel.corners import Corners, Signs, row
from exactretarget.kernel.linear import normal
from exactretarget.kernel.signs import EQ, GT, LT, SIGNS
from exactretarget.search.arith.simplex import Simplex
from exactretarget.search.ledger import Ledger, Question, Settled
from exactretarget.search.regions import cover
from exactretarget.search.turns import finished
from tests.oracle import decide
from tests.properties import generators
from tests.properties.generators import seeded
from tests.support import kernel_problem


def random_form(rng, d, scale):
    terms = {i: rng.choice([-2, -1, 1, 1, scale]) for i in rng.sample(range(d), rng.randint(1, d))}
    return normal(terms, rng.choice([0, 0, 0, 1, -1, scale]))[0]


@seeded(20)
def test_corners_give_exactly_the_signs_that_some_point_has(rng):
    d, scale = rng.randint(1, 5), rng.choice([1, 3, 2**31 - 1, 10**30])
    forms = [random_form(rng, d, scale) for _ in range(14)]
    read, corners, region = Signs([row(form, d) for form in forms]), Corners.of_everything(d), {}

    def possible(form):
        known = region.get(form, LT | EQ | GT)
        return sum(s for s in SIGNS if s & known and Simplex(d).point({**region, form: s}) is not None)

    for form in rng.choices(forms, k=9):
        signs = rng.choice([s for s in (*[LT, GT, LT | EQ, EQ | GT] * 3, EQ) if s & possible(form)])
        corners, region[form] = corners.cut(form, signs), signs & region.get(form, signs)
        assert list(read.on(corners).to_bytes(len(forms))) == list(map(possible, forms))


def test_a_cube_has_no_more_rays_than_corners():
    corners = Corners.of_everything(4)
    for i in range(4):
        corners = corners.cut(normal({i: 1}, 0)[0], EQ | GT).cut(normal({i: 1}, -1)[0], LT | EQ)
    assert sorted(ray.vector for ray in corners.rays) == [(*map(int, f"{k:04b}"), 1) for k in range(16)]


def covered(problem, *methods):
    ledger = Ledger(kernel_problem(problem), Question("retargetable", 1, largest=True))
    with suppress(Settled):
        for method in methods:
            finished(method(ledger))
    return ledger, [e.pieces for e, _ in ledger.accepted if e.kind == "cover"]


@pytest.mark.slow
def test_corners_alone_give_the_tendency_and_the_degree(monkeypatch):
    monkeypatch.setattr(cover, "READABLE", 0)
    monkeypatch.setattr(cover, "_CHECKPOINTS", range(2, 40, 3))
    used = []

    @seeded(40)
    def agrees(rng):
        problem = generators.real_problem(rng, rng.choice([3, 3, 3, 4]), most=3)
        note(repr(problem))
        if truth := decide(problem):
            ledger, pieces = covered(problem, cover.tendency, cover.degree)
            assert ledger.tendency == (truth.tendency,) * 2
            assert truth.tendency == math.inf or ledger.degree == (truth.degree,) * 2
            used.extend(regions.corners for regions in pieces)

    agrees()
    assert sum(used) > 12


def hedged(d, **more):
    """Only the first four outcomes are read."""
    names = [f"o{i}" for i in range(d)]
    pairs = {"L": (0, 1), "M": (1, 2), "N": (2, 3)}
    options = {name: {names[i]: "1/2" for i in pair} for name, pair in pairs.items()}
    return {"outcomes": names, "options": options, "A": ["L"], "B": ["M", "N"], "rule": "optimal", **more}


@pytest.mark.parametrize("d", [7, 30])
def test_outcomes_that_no_option_reads_keep_the_bound(d):
    """S_30 cannot be listed."""
    small = er.certify(er.Problem(**hedged(4)), claim="tendency").tendency
    result = er.certify(er.Problem(**hedged(d)), claim="tendency", n=small.lower)
    assert small.lower == small.upper > 1 and result.verdict == "proved"
    assert "under the subgroup" in er.export(result.certificate, "html")
    assert "stands for that subgroup" in er.export(result.certificate, "latex")


@pytest.mark.parametrize("space", [{}, {"generic": True}, {"distinct": True}, {"each": "0 <= x <= 2"}], ids=str)
def test_corners_and_farkas_steps_agree_on_five_outcomes(monkeypatch, space):
    options = {"L": {"p": "1/2", "q": "1/2"}, "M": {"q": "1/3", "r": "2/3"}}
    problem = {"outcomes": list("pqrst"), "options": options, "A": ["L"], "B": ["M", "s", "t"], "rule": "optimal"}
    first, pieces = covered(problem | {"space": space}, cover.tendency)
    monkeypatch.setattr(cover, "READABLE", math.inf)
    second, others = covered(problem | {"space": space}, cover.tendency)
    assert pieces[-1].corners and not others[-1].corners
    assert first.tendency == second.tendency == (first.tendency.lower,) * 2


def test_an_unfinished_division_keeps_a_bound(monkeypatch):
    monkeypatch.setattr(cover, "_CHECKPOINTS", range(1000))
    options = {"L": {"p": "1/2", "q": "1/2"}, "M": {"q": "1/3", "r": "2/3"}}
    problem = {"outcomes": list("pqrst"), "options": options, "A": ["L"], "B": ["M", "s", "t"], "rule": "optimal"}
    ledger, _ = covered(problem, cover.tendency)
    bounds = [Fraction(e.n) for e, _ in ledger.accepted if e.kind == "cover"]
    assert len(bounds) > 2 and bounds == sorted(set(bounds)) and bounds[-1] == ledger.tendency.upper
