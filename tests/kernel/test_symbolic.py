"""What the kernel refuses about free sizes and about almost every θ."""

import time

import pytest

import exactretarget as er
from exactretarget.kernel.limits import Refused
from tests.kernel import documents as doc
from tests.kernel.documents import certificate, form, named, orbit, plain, point, score, space
from tests.kernel.mutants import is_true, restated
from tests.kernel.symbolic_cases import (
    BOTH,
    GAP,
    SEEDS,
    STAYING,
    TIES_TO_A,
    M,
    almost,
    asking,
    copies,
    from_,
    off,
    one_against,
    two_blocks,
)
from tests.support import check_document

X = ["outcome", 0]
FREE = {"parameters": [["T", from_(1)]], "inhabitant": point([0, 0, 1])}
POSITIVE = {"where": ["=>", form({0: 1})]}
PLAIN = [plain(0, 1, "A"), plain(1, 3, "B")]
SINGLED_OUT = "singles out an outcome"
SPIKE = doc.function(doc.tree([form({2: 1}, -1)], ["<", 0, "A", "B"], nodes=[["log", [form({0: 1})]]]))
REFUSED = {
    "a size that may be 0": (one_against(M, least=0), "may be less than 1"),
    "a size that falls": (one_against(["-", "9", M]), "may be less than 1"),
    "a size that dips": (one_against(["*", ["-", M, "2"], ["-", M, "2"]]), "may be less than 1"),
    "a size that is a quotient": (one_against(["/", M, "2"]), "must be a polynomial"),
    "a size with a fraction": (one_against(["*", M, "3/2"]), "must be a polynomial"),
    "a size that reads θ": (one_against(["+", M, X]), "must be a polynomial"),
    "a range with no least": (one_against(["*", M, M], parameters=[["m", ["<>", form({0: 1})]]]), "no least"),
    "a value that is not whole": (one_against(["*", M, "2"], at=("3/2", 3)), "not whole"),
    "a name that a larger block takes": (one_against(M, outcomes=["b_7", ["b", M]]), "also that of a block"),
    "a run that ends inside a block": (one_against(M, options=[plain(0, 2, "A"), plain(2, 2, "B")]), SINGLED_OUT),
    "a lottery over a block": (one_against(M, options=[*PLAIN, named("x", {1: 1, 2: 1, 3: 1}, "A")]), SINGLED_OUT),
    "a score that names one": (one_against(M, rule=score(["outcome", 3])), SINGLED_OUT),
    "a constraint on one": (one_against(M, space=space(where=[">", form({2: 1})])), SINGLED_OUT),
    "a subgroup": (one_against(M, group=[]), "free sizes need"),
    "copies in the written outcomes": (one_against(M, copies("3", [0, 1])), "no room"),
    "swaps with the written outcomes": (one_against(M, doc.domination([[0, 1]], [[0, 2]])), "names an outcome"),
    "no copies at some size": (one_against(M, copies(["-", M, "1"], [0, 1])), "some copies"),
    "A the larger at some size": (two_blocks(["*", BOTH, BOTH], ["*", BOTH, "2"], doc.fractional([[0, 3]])), "more"),
    "a best case at one size": (one_against(M, doc.BEST_CASE, rule=doc.UNIFORM), "about one size"),
    "an n that may be 0": (asking(one_against(M), ["-", M, "1"]), "n must be positive"),
    "an n that may not be whole": (asking(one_against(M), M, "2"), "n must be whole"),
    "an orbit on a tie": (almost(orbit([0, 0])), "lies on a tie"),
    "an orbit on a tie that a formula hides": (almost(orbit([0, 0]), rule=score("1", ["/", X, X])), "lies on a tie"),
    "an orbit on a pole": (almost(orbit([0, 0]), rule=SPIKE), "may jump"),
    "an orbit on the boundary": (almost(orbit([1, 0]), filters=POSITIVE, inhabitant=point([1, 1])), "boundary"),
    "a packing with equal coordinates": (
        almost(
            orbit([1, 0, 0], packing=doc.packing(2, [doc.APPLE, doc.CHERRY], ["room", None])), d=3, rule=doc.BOLTZMANN
        ),
        "equal coordinates",
    ),
    "the whole space as a hyperplane": (almost(off(form({}))), "a hyperplane must"),
    "a value of a parameter as a hyperplane": (almost(off(form({2: 1}, -1)), **FREE), "a hyperplane must"),
    "a maximum as a hyperplane": (
        almost(
            doc.never_wins(
                STAYING, doc.proof([form({0: 1, 2: -1})], ["generic", 0], nodes=[["max", [form({0: 1}), form({1: 1})]]])
            )
        ),
        "a hyperplane must",
    ),
    "a generic step about every θ": (certificate(2, off(GAP), rule=TIES_TO_A), "generic"),
    "single points against simple": (almost(doc.counterexample([0, 0])), "single points"),
    "a flat space": (almost(off(GAP), filters={"where": ["=", GAP]}), "inhabitant"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    document, reason = REFUSED[name]
    with pytest.raises((Refused, er.InvalidCertificate), match=reason):
        check_document(restated(document))


def test_a_constant_size_is_not_counted_on_the_written_outcomes():
    """One against ten is 10-retargetable. Three outcomes stand for the ten, and would bound that by 3."""
    bounds = {"lower": "0", "upper": "3"}
    document = certificate(4, orbit([1, 0, 0, 0], (3, 1, 0)), outcomes=["a", ["b", ["+", "10", "0"]]])
    with pytest.raises(er.InvalidCertificate, match="must depend on a parameter"):
        check_document(document | {"n": "4", "verdict": "refuted", "degree": bounds, "tendency": bounds})


@pytest.mark.parametrize(
    ("name", "verdict"), [("sizes, blocks", "proved"), ("sizes, refuted", "refuted"), ("sizes, fractional", "proved")]
)
def test_verdicts(name, verdict):
    assert check_document(restated(SEEDS[name])).verdict == verdict


def test_a_bound_at_one_size_is_not_set_against_n_at_another():
    assert restated(asking(one_against(M, orbit([1, 0, 1])), M))["verdict"] == "undecided"


def test_a_growing_tendency_is_no_degree():
    document = asking(one_against(M, doc.fractional([[0, 1]])), M)
    assert [restated(document | {"claim": c})["verdict"] for c in ("retargetable", "tendency")] == [
        "undecided",
        "proved",
    ]


def test_the_oracle_tells_almost_every_from_every():
    document = restated(SEEDS["generic"])
    assert is_true(document) and not is_true(document | {"problem": document["problem"] | {"space": space()}})


def product(factor, times):
    return factor if times == 1 else ["*", product(factor, times // 2), product(factor, times - times // 2)]


LONG = 10**1900
COSTLY = {
    "a long least value": one_against(product(M, 512), least=LONG),
    "a long value": one_against(["+", product(M, 1000), "1"], least=0, at=(LONG, 1)),
    "a long coefficient": one_against(["*", M, product(str(LONG), 8192)]),
}


@pytest.mark.parametrize("name", COSTLY)
def test_long_sizes_are_metered(name):
    start = time.process_time()
    with pytest.raises(er.NotChecked):
        check_document(COSTLY[name])
    assert time.process_time() - start < 10
