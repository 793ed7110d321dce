"""The methods that guess in floats, or count up to symmetry, against the oracle."""

import itertools
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import note

import exactretarget as er
from exactretarget.kernel.evidence.cover import representatives
from exactretarget.kernel.limits import tick
from exactretarget.search.ledger import Ledger, Question, Settled
from exactretarget.search.orbits.descent import descend
from exactretarget.search.orbits.rough import Rough
from exactretarget.search.regions import cover
from exactretarget.search.turns import finished, in_turns
from tests.oracle import Model, decide
from tests.properties import generators
from tests.properties.generators import seeded
from tests.support import case, check_document, document, kernel_problem


def ledger_of(problem):
    return Ledger(kernel_problem(problem), Question("retargetable", 1, largest=True))


@seeded(40)
def test_floats_guess_the_winner_at_plain_points(rng):
    problem = generators.real_problem(rng, rng.choice([3, 4]))
    note(repr(problem))
    model = Model(problem)
    points = [tuple(map(Fraction, rng.sample(range(-6, 7), model.d))) for _ in range(20)]
    X, Y = Rough(kernel_problem(problem)).sides(np.array(points, dtype=float).T)
    winners = [model.winner(point) if model.contains(point) else None for point in points]
    assert (X.tolist(), Y.tolist()) == ([w == "A" for w in winners], [w == "B" for w in winners])


@pytest.mark.slow
@seeded(15)
def test_descent_alone_bounds_the_truth(rng):
    problem = generators.real_problem(rng, 3)
    note(repr(problem))
    if truth := decide(problem):
        ledger = ledger_of(problem)
        with suppress(Settled):
            list(itertools.islice(descend(ledger), 300))
        assert ledger.degree.lower <= truth.degree <= ledger.degree.upper
        assert ledger.tendency.lower <= truth.tendency <= ledger.tendency.upper


def test_descent_alone_finds_the_worst_orbit_and_a_family():
    keys = {
        "outcomes": list("tuvwx"),
        "options": {"half": {"u": "1/2", "v": "1/2"}},
        "A": ["t"],
        "B": ["half", "w", "x"],
    }
    ledger = ledger_of({**keys, "rule": "optimal"})
    list(itertools.islice(descend(ledger), 600))
    assert (ledger.degree, ledger.tendency.upper) == ((2, 2), Fraction(7, 3))


@pytest.mark.slow
@seeded(15)
def test_regions_up_to_symmetry_give_the_tendency(rng):
    """Two outcomes of B are alike, and so need one element between them."""
    weights = rng.choice([("1/2", "1/2"), ("1/3", "2/3"), (2, -1)])
    problem = {"outcomes": list("pqrs"), "options": {"mix": dict(zip("pq", weights, strict=True))}, "A": ["mix"]}
    problem |= {"B": ["r", "s"], "other": rng.choice([[], ["p"]]), "space": {}}
    problem |= generators.rule(rng, problem, ["optimal", "frac-optimal", "satisfice", "anti-optimal"])
    problem.pop("multiplicity", None)
    note(repr(problem))
    ledger = ledger_of(problem)
    with suppress(Settled):
        finished(cover.tendency(ledger))
    assert ledger.tendency == (decide(problem).tendency,) * 2
    assert all(e.pieces.labels[3] == 2 for e, _ in ledger.accepted if e.kind == "cover")


def test_representatives_are_one_for_each_way_to_deal():
    problem = kernel_problem({"outcomes": {"o": 5}, "A": ["o_1"], "B": ["o_2"], "rule": "optimal"})
    deals = [
        (frozenset([p[0], p[3]]), frozenset([p[1], p[2]])) for p in representatives(problem.group, (0, 1, 1, 0, 4))
    ]
    assert len(deals) == len(set(deals)) == 30


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda cover: cover["pieces"].update(labels=[0, 1, 1, 0, 3]), "not like its label"),
        (lambda cover: cover["pieces"].update(labels=[0, 1, 1, 1, 1]), "not like its label"),
        (lambda cover: cover.update(n="1", families=[[[[0, 3]]]]), "families need every element"),
    ],
)
def test_labels_are_not_taken_on_trust(change, reason):
    certificate = document("hedge-5")
    assert certificate["evidence"][-1]["pieces"]["labels"] == [0, 1, 1, 3, 3]
    change(certificate["evidence"][-1])
    with pytest.raises(er.InvalidCertificate, match=reason):
        check_document(certificate)


def test_a_method_that_never_ends_starves_no_other():
    def endless():
        while True:
            tick(1000)
            yield

    ledger = ledger_of({"outcomes": ["x", "y"], "A": ["x"], "B": ["y"], "rule": "optimal"})
    with pytest.raises(Settled):
        in_turns(ledger, {"endless": endless(), "descent": descend(ledger)})
    assert ledger.degree == (1, 1)


def test_an_undecided_report_says_what_may_help(monkeypatch):
    monkeypatch.setattr(cover, "tendency", lambda _: iter(int, 1))
    result = er.certify(case("hedge-5"), n="11/5", claim="tendency", timeout=2)
    assert result.verdict == "undecided" and "what may help: a longer --timeout" in result.notes[-1]
