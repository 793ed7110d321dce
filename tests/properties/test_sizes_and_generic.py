"""A result for every size against single sizes, and one for almost every θ against random points."""

import random
from fractions import Fraction

import pytest

import exactretarget as er
from tests.oracle import Model, decide, ratio

RULES = [
    "optimal",
    "anti-optimal",
    "frac-optimal",
    {"name": "satisfice", "threshold": 1},
    {"name": "best-of-k", "k": 2},
]
SIZES = {"1": lambda m: 1, "m": lambda m: m, "m + 1": lambda m: m + 1, "2*m": lambda m: 2 * m, "2": lambda m: 2}
XY = {"outcomes": ["x", "y"], "A": ["x"], "B": ["y"], "rule": "optimal"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
def test_every_size_agrees_with_the_first_sizes(seed):
    rng = random.Random(seed)
    sizes = {"a": rng.choice(["1", "1", "m", "2"]), "b": rng.choice(["m", "m + 1", "2*m"])}
    keys = {"A": ["a"], "B": ["b"], "rule": rng.choice(RULES), "space": {"grid": [0, 1, 2]}}
    n, claim = rng.choice(list(SIZES)), rng.choice(["retargetable", "tendency"])
    result = er.certify(er.Problem(**keys, outcomes=sizes, parameters={"m": "1 <= m <= 3"}), n=n, claim=claim)
    holds = {}
    for m in (1, 2, 3):
        outcomes = {name: SIZES[size](m) for name, size in sizes.items()}
        if sum(outcomes.values()) <= 5:
            truth = decide(keys | {"outcomes": outcomes})
            assert result.degree.lower <= truth.degree and result.tendency.lower <= truth.tendency
            holds[m] = (truth.tendency if claim == "tendency" else truth.degree) >= SIZES[n](m)
    assert result.verdict != "proved" or all(holds.values())
    assert result.verdict != "refuted" or not holds.get(result.bounded_at[0]["m"])
    assert result.verdict == "refuted" or all(holds.values())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_generic_bounds_agree_with_random_points(seed):
    rng, outcomes = random.Random(seed), ["x", "y", "z"]
    options = {name: {o: rng.choice([1, 2, -1]) for o in rng.sample(outcomes, rng.choice([1, 2]))} for name in "pqr"}
    keys = {"outcomes": outcomes, "A": ["p"], "B": ["q", "r"], "options": options}
    if seed % 2:  # B holds a copy of A
        options["q"] = {outcomes[outcomes.index(o) - 1]: c for o, c in options["p"].items()}
    rule = {"formula": {"A": "max(A) >= max(B)", "B": "max(B) > max(A)"}}
    result = er.certify(er.Problem(**keys, rule=rule, space={"generic": True}))
    model = Model(keys | {"rule": lambda X, u: int((u["p"] >= max(u["q"], u["r"])) == ("p" in X))})
    points = [tuple(Fraction(rng.randint(-(10**9), 10**9), 10**9) for _ in outcomes) for _ in range(300)]
    assert set(result.degree) == {min(map(model.degree, points))}
    assert set(result.tendency) == {min(ratio(model.count(point)) for point in points)}


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"outcomes": {"x": 1, "y": "m - 2"}, "parameters": {"m": "m >= 1"}}, "outcomes.y"),
        ({"outcomes": {"x": 1, "y": "m"}, "parameters": {"m": "m >= 0"}}, "outcomes.y"),
        ({"outcomes": {"x": 1, "y": "m"}, "parameters": {"m": "m < 5"}}, "outcomes.y"),
        ({"outcomes": {"x": 1, "y": "m / 2"}, "parameters": {"m": "m >= 2"}}, "outcomes.y"),
        ({"outcomes": {"x": 1, "y": "m - m + 2"}, "parameters": {"m": "m >= 2"}}, "outcomes.y"),
        ({"space": {"generic": True, "grid": [0, 1]}}, "space.generic"),
        ({"space": {"generic": True, "where": "x + y == 1"}}, "space.generic"),
        ({"space": {"generic": True, "each": "x == 0 or x == 1"}}, "space.generic"),
    ],
)
def test_errors_name_the_key(change, key):
    with pytest.raises(er.InputError, match=key):
        er.certify(er.Problem(**XY | change))
