"""No corruption of a certificate makes the checker accept something that the oracle finds false."""

import importlib
from collections import defaultdict

import pytest

from exactretarget.kernel import axioms
from exactretarget.kernel.limits import require
from tests.kernel import axiom_cases
from tests.kernel.mutants import VOCABULARY, accepts, is_true, judge, mutants, restated
from tests.kernel.seeds import SEEDS

QUICK = 100  # changes of each sort to a score


def words(value):
    if isinstance(value, dict | list):
        return {word for part in (value.values() if isinstance(value, dict) else value) for word in words(part)}
    return {value}


def test_the_seeds_use_every_word_that_the_kernel_reads():
    assert {word for listed in VOCABULARY.values() for word in listed} - words(SEEDS) == set()


def assert_refused_or_true(name, **limit):
    seed = restated(SEEDS[name]) | {"checksum": "0"}
    assert accepts(seed) and is_true(seed)
    found = defaultdict(list)
    for mutant in mutants(seed, **limit):
        found[judge(mutant)].append(mutant)
    assert found["false"] == []
    assert len(found["refused"]) > len(found["true"]) > 10 * len(found["unknown"])


EVERY_RUN = {"packings, table", "family, traced", "rotation", "copies, reals", "not simple", "blocks, one copy"}


@pytest.mark.parametrize("name", [pytest.param(n, marks=[pytest.mark.slow] * (n not in EVERY_RUN)) for n in SEEDS])
def test_each_mutant_is_refused_or_true(name):
    assert_refused_or_true(name, most=QUICK)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, seed in SEEDS.items() if seed["problem"]["rule"]["kind"] == "score"])
def test_each_mutant_of_a_score_is_refused_or_true(name):
    assert_refused_or_true(name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "reason", "name"),
    [
        ("evidence.domination", "has no room", "blocks, one copy"),
        ("evidence.domination", "not shown to dominate", "subset"),
        ("evidence.domination", "not shown to dominate", "formula, if"),
        ("evidence.domination", "evidently keep", "copies, reals"),
        ("evidence.domination", "evidently keep", "loops"),
        ("evidence.fractional", "evidently keep", "fractional"),
        ("evidence.fractional", "grow with its set", "fractional, subgroup"),
        ("evidence.best_case", "A wins", "best-case"),
        ("evidence.cover", "too few points", "regions, counts"),
        ("evidence.family", "called done", "axiom, product"),
        ("evidence.counterexample", "stays in the space", "not closed"),
        ("answers", "where the rule gives", "family, ranks"),
        ("orbits", "where B does not", "packings, table"),
        ("policies", "not the MDP's", "census, final state"),
        ("policies", "v is not e", "census, discounted"),
        ("policies", "v is not e", "witnesses"),
        ("evidence.domination", "not shown to dominate", "features"),
        ("evidence.domination", "not shown to dominate", "parameters, score"),
        ("evidence.known", "does not say what to do", "witnesses, stopping"),
        ("evidence.bellman", "equation fails", "optimal, unwritten"),
        ("evidence.bellman", "gain or bias", "bellman, tilt"),
        ("evidence.bellman", "listed twice", "bellman, final state"),
        ("evidence.family", "not like its label", "labels"),
        ("evidence.family", "called done", "rotation"),
        ("evidence.domination", "has no room", "sizes, blocks"),
    ],
)
def test_a_checker_without_one_check_is_caught(monkeypatch, module, reason, name):
    weakened = importlib.import_module(f"exactretarget.kernel.{module}")
    monkeypatch.setattr(weakened, "require", lambda condition, why: require(condition or reason in why, why))
    assert "false" in map(judge, mutants(restated(SEEDS[name]), QUICK))


@pytest.mark.parametrize("name", [name for name in axioms.AXIOMS if name != "exp-tangent"])
def test_an_axiom_without_its_premises_is_caught(monkeypatch, name):
    seed = restated(axiom_cases.using(name))
    arity, axiom = axioms.AXIOMS[name]
    remembered = {}

    def careless(known, *terms):
        """It concludes what it did in the seed, whatever the region says."""
        return remembered.setdefault(terms, axiom(known, *terms))

    monkeypatch.setitem(axioms.AXIOMS, name, (arity, careless))
    assert accepts(seed)
    steps = [step for step in seed["evidence"][0]["proofs"][0]["steps"] if step[0] == name]
    seed["evidence"][0]["proofs"][0] = {**seed["evidence"][0]["proofs"][0], "steps": [*steps, ["done", None]]}
    assert "false" in map(judge, mutants(seed))
