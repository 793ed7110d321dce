"""Each axiom is true by ball arithmetic, and is of no use in a proof without its premises."""

import itertools
import math
from fractions import Fraction
from functools import reduce

import pytest
from flint import arb, ctx, fmpq

import exactretarget as er
from exactretarget.kernel import term
from exactretarget.kernel.axioms import AXIOMS
from exactretarget.kernel.signs import ANY, EQ, GT, LT
from tests.kernel.axiom_cases import USES, X, Y, using
from tests.kernel.documents import form
from tests.kernel.mutants import is_true, restated
from tests.support import check_document

x, y = term.variable(0), term.variable(1)
TERMS = [x, y, -x, 2 * x - y, x * y, 0, -2, Fraction(1, 2), term.exp(y), term.log(x), term.inverse(y)]
TERMS += [term.maximum([x, y]), term.maximum([x, 1, -y]), -term.maximum([x, y])]
POINTS = [(0, 0), (1, 1), (0, 2), (2, 0), (-1, -1), (-2, 1), (3, -1), (-1, -3), (Fraction(1, 2), 3), (3, 2)]
NEVER = {"degree": {"lower": "inf", "upper": "inf"}, "tendency": {"lower": "inf", "upper": "inf"}, "verdict": "proved"}


def sign(ball):
    """At 300 bits, a ball round 0 is taken for 0."""
    assert ball.rad() < 1e-50
    return GT if ball > 0 else LT if ball < 0 else EQ


BALLS = {
    "product": lambda *factors: math.prod(factors),
    "max": lambda *candidates: reduce(arb.max, candidates),
    "inverse": lambda z: arb(0) if sign(z) == EQ else 1 / z,
    "exp": arb.exp,
    "log": lambda z: z.log() if sign(z) == GT else arb(0),
}
MEANT = {
    "product": lambda a, b: a * b,
    "maximum": lambda m, a: m - a,
    "inverse": lambda a: a * BALLS["inverse"](a) - 1,
    "inverse-sign": BALLS["inverse"],
    "exp-rises": lambda a, b: a.exp() - b.exp(),
    "exp-tangent": lambda a, b: a.exp() - b.exp() * (1 + a - b),
    "log-rises": lambda a, b: BALLS["log"](a) - BALLS["log"](b),
    "exp-log": lambda a: BALLS["log"](a).exp() - a,
}


def ball(value, point):
    def of_variable(v):
        if isinstance(v, int):
            return ball(point[v], point)
        return BALLS[v.kind](*(of_variable(a) if v.kind == "product" else ball(a, point) for a in v.arguments))

    if isinstance(value, term.Term):
        return sum(ball(c, point) * of_variable(v) for v, c in value.terms) + ball(value.constant, point)
    return arb(fmpq(value.numerator, value.denominator))


@pytest.mark.parametrize("name", AXIOMS)
def test_the_conclusion_holds_however_little_is_known(name, monkeypatch):
    monkeypatch.setattr(ctx, "prec", 300)
    arity, axiom = AXIOMS[name]
    for terms, point in itertools.product(itertools.product(TERMS, repeat=arity), POINTS):
        true = MEANT[name](*(ball(t, point) for t in terms))
        for doubt in (0, LT, EQ, GT, ANY):
            value, signs = axiom(lambda t, point=point, doubt=doubt: sign(ball(t, point)) | doubt, *terms)
            assert sign(true) & signs, (terms, point, doubt)
        assert sign(ball(value, point) - true) == EQ, (terms, point)


@pytest.mark.parametrize("name", AXIOMS)
def test_a_proof_needs_the_axiom(name):
    document = using(name) | NEVER
    assert check_document(document).verdict == "proved" and is_true(document)
    written = document["evidence"][0]["proofs"][0]
    written["steps"] = [step for step in written["steps"] if step[0] != name]
    with pytest.raises(er.InvalidCertificate, match="does not show it"):
        check_document(document)


def weakened():
    """Each premise dropped, or with equality allowed. For exp-tangent, which has none, a strict conclusion."""
    for name, use in USES.items():
        for k, (signs, written) in enumerate(use.premises):
            for instead in ([], *([[({">": "=>", "<": "<="}[signs], written)]] if signs != "<>" else [])):
                premises = [*use.premises[:k], *instead, *use.premises[k + 1 :]]
                yield pytest.param(using(name, premises=premises), id=f"{name}-{k}-{len(instead)}")
    yield pytest.param(using("exp-tangent", denial=("=>", USES["exp-tangent"].denial[1])), id="exp-tangent")


@pytest.mark.parametrize("document", list(weakened()))
def test_a_premise_cannot_be_weakened(document):
    assert not is_true(document | NEVER)
    with pytest.raises(er.InvalidCertificate, match="does not show it"):
        check_document(document | NEVER)


@pytest.mark.parametrize(
    ("name", "terms", "reason"),
    [
        ("product", [X], "expected one of 2"),
        ("product", [X, X], "does not show it"),
        ("maximum", [form({2: -1}), X], "does not show it"),
        ("maximum", [form({3: 1}), X], "index below 3"),
        ("inverse", [Y], "does not show it"),
        ("exp-log", [X, Y], "expected one of 1"),
    ],
)
def test_an_axiom_about_other_terms_is_refused(name, terms, reason):
    with pytest.raises(er.InvalidCertificate, match=reason):
        check_document(restated(using(name)) | {"evidence": using(name, terms=terms)["evidence"]})
