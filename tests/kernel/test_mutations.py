"""No corruption of a certificate makes the checker accept something that the oracle finds false."""

import importlib
from collections import defaultdict

import pytest

from exactretarget.kernel.check import EVIDENCE
from exactretarget.kernel.limits import require
from exactretarget.kernel.rules import BUILT_IN
from tests.kernel.mutants import accepts, is_true, judge, mutants, restated
from tests.kernel.seeds import SEEDS


def test_the_seeds_cover_every_kind():
    problems = [seed["problem"] for seed in SEEDS.values()]
    assert {piece["kind"] for seed in SEEDS.values() for piece in seed["evidence"]} == set(EVIDENCE)
    assert {p["rule"]["name"] for p in problems} == {*BUILT_IN, "table", "python"}
    assert {p["space"]["kind"] for p in problems} == {"reals", "grid", "orbit", "points", "distribution"}
    assert {p["mdp"]["criterion"] for p in problems if p["mdp"]} == {"average", "discounted", "final-state"}


@pytest.mark.parametrize("name", SEEDS)
def test_each_mutant_is_refused_or_true(name):
    seed = restated(SEEDS[name])
    assert accepts(seed) and is_true(seed)
    found = defaultdict(list)
    for mutant in mutants(seed):
        found[judge(mutant)].append(mutant)
    assert found["false"] == []
    assert len(found["refused"]) > len(found["true"]) > 10 * len(found["unknown"])


@pytest.mark.parametrize(
    ("module", "reason", "name"),
    [
        ("evidence.copies", "has no room", "block-copies"),
        ("evidence.copies", "does not send A into B", "subset"),
        ("evidence.copies", "evidently keep", "copies, reals"),
        ("evidence.fractional", "evidently keep", "fractional"),
        ("evidence.best_case", "A wins", "best-case"),
        ("evidence.loops", "evidently keep", "loops"),
        ("evidence.regions", "called done", "region-counts"),
        ("evidence.not_simple", "in the space too", "not-closed"),
        ("orbits", "where B does not", "packings, table"),
        ("problem", "not the MDP's", "census, discounted"),
    ],
)
def test_a_checker_without_one_check_is_caught(monkeypatch, module, reason, name):
    weakened = importlib.import_module(f"exactretarget.kernel.{module}")
    monkeypatch.setattr(weakened, "require", lambda condition, why: require(condition or reason in why, why))
    assert "false" in map(judge, mutants(restated(SEEDS[name])))
