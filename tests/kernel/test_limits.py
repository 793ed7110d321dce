"""A certificate that holds too much is invalid, and one that costs too much is not checked. Both name the limit."""

import re
from functools import partial

import pytest

import exactretarget as er
from exactretarget.formats import certificates
from exactretarget.kernel import bandit
from exactretarget.kernel.limits import metered
from tests.kernel.costly import ENDLESS, OVERSIZED, TOO_LARGE, apart, ladder, nested, nested_inverses, tower, written
from tests.kernel.documents import DONE, UNIFORM, U, certificate, form, function, never_wins, orbit, proof, score, tree
from tests.kernel.mutants import restated


def check(made):
    return er.check(er.Certificate(written(made)))


def past(limit):
    return f"(^|: ){re.escape(limit)} is past the limit"


@pytest.fixture
def allow(monkeypatch):
    def units(allowance):
        monkeypatch.setattr(certificates, "metered", partial(metered, allowance))
        monkeypatch.setattr(bandit, "MAX_WORK", 8 * allowance)

    return units


@pytest.mark.parametrize(("limit", "make"), OVERSIZED.values(), ids=OVERSIZED)
def test_too_much_input_is_invalid(limit, make):
    with pytest.raises(er.InvalidCertificate, match=past(limit)):
        check(make())


@pytest.mark.parametrize(("limit", "make"), TOO_LARGE.values(), ids=TOO_LARGE)
def test_too_much_work_is_not_checked(limit, make):
    with pytest.raises(er.NotChecked, match=past(limit)):
        check(make())


@pytest.mark.slow
@pytest.mark.parametrize("make", ENDLESS.values(), ids=ENDLESS)
def test_the_meter_counts_every_kind_of_work(make, allow):
    allow(500_000)
    with pytest.raises(er.NotChecked, match=past("the work") + " of 500,000 units"):
        check(make())


def test_the_pieces_share_one_meter(allow):
    orbits = [orbit(range(k, k + 5)) for k in range(16)]
    one, many = (restated(certificate(5, *orbits[:n], options=apart(5))) for n in (1, 16))
    allow(20_000)
    assert check(one).tendency.upper == 4
    with pytest.raises(er.NotChecked, match=past("the work")):
        check(many)


def test_all_is_read_before_any_work():
    malformed = never_wins(ladder(60), proof([], ["guess", None]))
    with pytest.raises(er.InvalidCertificate, match='found "guess"'):
        check(certificate(2, never_wins(ladder(60), proof([], DONE)), malformed, rule=UNIFORM))


@pytest.mark.parametrize("operation", ["exp", "log", "max"])
def test_the_deepest_score_does_not_overflow_the_stack(operation):
    deep = nested(lambda s: [operation, s], U, 99)
    asking = never_wins(tree([form({0: 1})], [">", 0, "A", "B"]), proof([], DONE))
    for evidence in (orbit([-1, 3]), asking):
        with pytest.raises((er.InvalidCertificate, er.NotChecked)):
            check(certificate(2, evidence, rule=score(["sum", "X", deep])))


def test_the_deepest_term_does_not_overflow_the_stack():
    seen = tree([form({101: 1}, -1)], [">", 0, "A", "B"], nodes=tower(100))
    for evidence in (orbit([-1, 3]), never_wins(None, proof([], DONE))):
        with pytest.raises((er.InvalidCertificate, er.NotChecked)):
            check(certificate(2, evidence, rule=function(seen)))


def test_the_deepest_visits_do_not_overflow_the_stack(allow):
    allow(500_000)
    with pytest.raises((er.InvalidCertificate, er.NotChecked)):
        check(nested_inverses(100))


@pytest.mark.parametrize(("cases", "name", "status"), [(OVERSIZED, "many pieces", 1), (TOO_LARGE, "huge k", 3)])
def test_the_command_tells_them_apart(cases, name, status, run, folder):
    (folder / "costly.json").write_bytes(written(cases[name][1]()))
    said, line = run("check costly.json"), run("check costly.json --json")
    assert said.status == line.status == status
    words = said.out + said.err
    assert (": invalid: " in words, ": not checked: " in words) == (status == 1, status == 3)
    assert (line.json.get("valid") is False) == (status == 1)
