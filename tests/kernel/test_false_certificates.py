"""False certificates, each of which only one guard of the kernel refuses."""

import pytest

import exactretarget as er
from tests.kernel.documents import (
    APPLE,
    BEST_CASE,
    SATISFICE,
    SUBSET,
    U,
    by_rank,
    certificate,
    domination,
    form,
    grid,
    mdp,
    named,
    plain,
    point,
    score,
    space,
    witness,
)
from tests.kernel.mutants import is_true
from tests.support import check_document

NO = "not shown to dominate"
TOP = ["greatest", "X", U]
CROWDED = [plain(0, 1, "A"), plain(1, 1, "B"), named("again", {1: 1}, "other")]
INSIDE = [plain(0, 1, "both"), plain(1, 1, "B")]
ONE = ["/", ["sum", "C", "1"], "2"]  # as an exponent that is not a plain number


def stating(n, document):
    bounds = {"lower": str(n), "upper": "inf"}
    return document | {"degree": bounds, "tendency": bounds, "verdict": "proved"}


def never_wins(rule, values):
    return stating("inf", certificate(2, SUBSET, rule=rule, options=INSIDE, space=grid([0, *values])))


def reciprocals(name):
    """1/(n + 1) − 1/n, for a set of n options. That is negative, unless the set is empty."""
    size = ["sum", name, "1"]
    return score(["max", ["-", ["/", "1", ["+", size, "1"]], ["/", "1", size]]], "0")


def with_an_empty_set(name, destination):
    model = mdp([[{1: 1}], [{1: 1}]], "average", "destination", [destination], "rest")
    evidence = domination([], n="inf", witnesses=[witness([[0, 0], [1, 0]], {1: 1})])
    return stating("inf", certificate(2, evidence, rule=reciprocals(name), options=[], mdp=model, space=grid([0, 1])))


FALSE = {
    "an MDP's A taken to have an option": (with_an_empty_set("A", 0), "not shown to have an option"),
    "an MDP's B taken to have an option": (with_an_empty_set("B", 1), "not shown to have an option"),
    # Outcome 0 is outdone, but it cannot stand for outcome 1 once a mixture names it.
    "a mixture for one outcome of a run": (
        stating(
            "inf",
            certificate(
                3,
                domination([], n="inf", mixtures=[({0: 1}, [(1, {0: 1, 2: 1})])]),
                options=[plain(0, 2, "A"), named("more", {0: 1, 2: 1}, "B")],
                space=grid([0, 1]),
            ),
        ),
        NO,
    ),
    # The swap dominates for the numerators, but an average does not keep the order.
    "a normaliser cancelled under a distribution": (
        stating(
            1,
            certificate(
                2,
                domination(APPLE),
                rule=SATISFICE,
                options=CROWDED,
                space=space("distribution", points=[point([1, 0]), point([0, 1])], weights=["3/5", "2/5"]),
                inhabitant=point([0, 1]),
            ),
        ),
        NO,
    ),
    "a table taken to read utilities": (
        stating(
            1,
            certificate(
                2,
                domination(APPLE),
                rule={"kind": "table", "values": [point([1, 0])] * 2},
                options=[],
                space=space("points", points=[point([1, 0]), point([0, 1])]),
                inhabitant=point([0, 1]),
            ),
        ),
        "only through their utilities",
    ),
    "a negative base taken to rise under a term exponent": (never_wins(score(["**", TOP, ["+", ONE, ONE]]), [-1]), NO),
    "a negative base taken to give no negative power": (never_wins(score(["sum", "X", ["**", U, ONE]]), [-1]), NO),
    "a negative base taken to rise with its exponent": (never_wins(score(["**", "-1", TOP]), [1]), NO),
    # L(w) = (w − 3)³ is concave. Its base looks like 0 to whoever knows that every utility is 0.
    "a concave rule where all utilities are zero": (
        stating(
            "inf",
            certificate(
                2,
                BEST_CASE,
                rule=by_rank(lambda w: ["**", ["-", w, ["sum", "C", ["<=", "0", "0"]]], "3"]),
                options=[plain(0, 1, "A", 2), plain(1, 1, "B")],
                space=grid([0]),
            ),
        ),
        "no best case",
    ),
    "a root taken for convex": (
        stating(
            "inf",
            certificate(
                2,
                BEST_CASE,
                rule=by_rank(lambda w: ["**", w, "1/2"]),
                space=space(each=["=>", form({0: 1})]),
            ),
        ),
        "no best case",
    ),
}


@pytest.mark.parametrize(("document", "reason"), FALSE.values(), ids=FALSE)
def test_is_false_and_refused(document, reason):
    assert not is_true(document)
    with pytest.raises(er.InvalidCertificate, match=reason):
        check_document(document)


def test_a_cancelled_normaliser_is_not_claimed_for_distributions():
    result = check_document(stating(1, certificate(2, domination(APPLE), rule=SATISFICE, options=CROWDED)))
    assert (result.verdict, result.distributions) == ("proved", False)
