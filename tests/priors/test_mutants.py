"""Each corruption of a certificate is refused, or what the kernel then finds is still true."""

import json
from fractions import Fraction as F

import pytest
import sympy

import exactretarget as er
from exactretarget.exports.report.priors import Answer, expression
from exactretarget.kernel.limits import Invalid, Refused, metered
from exactretarget.kernel.priors import check, decode, pyramids
from tests.kernel.mutants import corrupted
from tests.priors.cases import THIRDS, UNIFORM, blocks, candy, discounted, from_below
from tests.support import check_document

SATISFICE = {"name": "satisfice", "threshold": "t"}
SEEDS = {
    "cells": lambda: er.chance(
        blocks(1, 1, {"formula": {"A": "max(max(A), 1/3)", "B": "max(B)"}}, {"each": {"beta": [2, 1]}})
    ),
    "atoms": lambda: er.chance(blocks(1, 2, "frac-optimal", THIRDS)),
    "mixed": lambda: er.chance(blocks(1, 1, "optimal", {**UNIFORM, "of": {"a": {"values": ["1/4", 2]}}})),
    "power": lambda: er.power(discounted({"s": ["s", "t"], "t": ["t"]}, "1/2"), ["s"]),
    "chosen": lambda: from_below(discounted({"s": ["s", "t"], "t": ["t", "u"], "u": []}, "1/2"), "s", 2),
    "pieces": lambda: er.chance(blocks(1, 1, SATISFICE, parameters={"t": "1/2 <= t <= 2"})),
    "discount": lambda: er.power(discounted({"s": ["s", "t"], "t": ["s"]}), ["s"]),
}


def document(name):
    return json.loads(bytes(SEEDS[name]().certificate))


def found(value):
    """Whatever the certificate states."""
    with metered(2_000_000):
        read = decode.certificate(value)
        return check.Checked(**vars(read), found=check.established(read))


def ranges(checked, at):
    """Of each result, where the free parameter has this value, if some piece covers it."""
    answer, symbol = Answer.of(checked), sympy.Symbol("x")
    for name, value in answer.values.items():
        if not isinstance(value, list):
            yield name, value
        for s in value if isinstance(value, list) else ():
            if (s.low <= at if s.closed[0] else s.low < at) and (at <= s.high if s.closed[1] else at < s.high):
                yield name, [expression(x, symbol).subs(symbol, at) for x in s.bounds]


@pytest.mark.parametrize("name", [pytest.param(n, marks=[pytest.mark.slow] * (n == "pieces")) for n in SEEDS])
def test_corrupt_evidence_gives_no_false_bound(name):
    value, places = document(name), [sympy.Rational(k, 4) for k in (1, 2, 3, 4, 6)]
    exact = er.power(SEEDS[name]()._problem[0], ["s"]).certificate if name == "chosen" else None
    right = found(json.loads(bytes(exact)) if exact else value)
    truth = [{key: low for key, (low, _) in ranges(right, at)} for at in places]
    refused, same = 0, found(value).found
    for integrals in corrupted(value["integrals"], spared=value["integrals"][0]["pieces"][0]["values"]):
        try:
            checked = found({**value, "integrals": integrals})
        except Refused:
            refused += 1
            continue
        if checked.found != same or checked.integrals[0].breaks:
            for at, right in zip(places if checked.integrals[0].breaks else places[:1], truth, strict=False):
                assert all(low <= right[key] <= high for key, (low, high) in ranges(checked, at) if key in right), (
                    integrals
                )
    assert refused > 10


@pytest.mark.parametrize("name", SEEDS)
def test_a_stated_value_must_be_the_one_that_the_evidence_gives(name):
    value = document(name)
    value["integrals"][0]["pieces"][0]["values"][0] = ["1/977", "1/977"]
    with pytest.raises(er.InvalidCertificate, match="other values"):
        check_document(value)


def test_a_cell_may_not_count_twice():
    value = document("cells")
    (cells,) = value["integrals"][0]["pieces"][0]["cells"]
    cells.append(cells[0][::-1])
    with pytest.raises(Invalid, match="same answers"):
        found(value)


def test_a_missing_cell_or_vertex_leaves_a_gap():
    for cut in (lambda cells: cells.pop(), lambda cells: cells[0].pop()):
        right = found(value := document("cells")).found[0][0].bounds[0].lower
        cut(value["integrals"][0]["pieces"][0]["cells"][0])
        low, high = found(value).found[0][0].bounds[0]
        assert low <= right <= high and low < high


def test_a_piece_may_not_run_past_a_break_point():
    value = document("pieces")
    integral = value["integrals"][0]
    del integral["breaks"][1], integral["pieces"][1]
    with pytest.raises(Invalid, match="a sign changes"):
        found(value)


def test_a_policy_may_not_be_left_out():
    value = document("power")
    value["integrals"][0]["policies"]["visits"].pop()
    with pytest.raises(Invalid, match="each policy"):
        found(value)


def test_boxes_must_cover_the_support_once():
    problem = er.Problem(
        outcomes=["x", "y"], A=["x"], B=["y"], rule={"formula": {"A": "x * x", "B": "y"}}, prior=UNIFORM
    )
    value = json.loads(bytes(er.chance(problem, timeout=0.2).certificate))
    piece = value["integrals"][0]["pieces"][0]
    for steps in ([0, None], [None, None], [0, None, None, None], [2, None, None]):
        piece["boxes"] = steps
        with pytest.raises(Invalid):
            found(value)
    piece["boxes"] = [0, 1, None, None, None]
    assert found(value).found[0][0].bounds[0] == (F(1, 4), 1)


def test_the_problem_and_the_prior_must_be_the_ones_in_hand():
    certificate = er.chance(candy("0.9")).certificate
    assert F(13, 20) == er.check(certificate, problem=candy("0.9")).B
    for other, part in ((candy("0.8"), "MDP"), (candy("0.9", THIRDS), "prior")):
        with pytest.raises(er.InvalidCertificate, match=f"its {part} differs"):
            er.check(certificate, problem=other)


def test_some_policies_give_no_upper_bound():
    value = document("chosen")
    low, high = found(value).found[0][0].bounds[0]
    del value["integrals"][0]["chosen"]
    with pytest.raises(Invalid):
        found(value)
    assert low < high


def total(X, u):
    return sum(u[x] for x in X)


def test_a_function_must_have_been_given_the_options():
    value, listed = (
        json.loads(bytes(er.power(candy("0.9"), ["start"]).certificate)),
        candy("0.9")._changed({"rule": total}),
    )
    forged = json.loads(bytes(er.chance(listed).certificate))
    forged["problem"] |= {"options": [], "policies": []}
    forged["integrals"][0]["policies"] = value["integrals"][0]["policies"]
    with pytest.raises(er.InvalidCertificate, match="must be listed"):
        check_document(forged)


def test_values_at_points_say_nothing_of_a_free_parameter():
    problem = blocks(1, 1, total, THIRDS, parameters={"t": "0 <= t <= 2"})
    value = json.loads(bytes(er.chance(problem).certificate))
    value["function"] = {"nodes": [], "tree": None, "points": [["0", "0"]], "values": [[[[], "0"], [[], "0"]]]}
    with pytest.raises(er.InvalidCertificate, match="nothing of a free parameter"):
        check_document(value)


def test_endless_halving_is_not_checked():
    value = document("cells")
    value["integrals"][0]["pieces"][0]["boxes"] = [0] * 5_000
    with pytest.raises(er.NotChecked, match="halvings"):
        check_document(value)


def test_the_work_does_not_depend_on_what_was_checked_before():
    value, spent = document("power"), []
    pyramids._remembered.cache_clear()
    for _ in range(2):
        with metered() as meter:
            check.check(decode.certificate(value))
        spent.append(meter.spent)
    assert spent[0] == spent[1]
