import random
from fractions import Fraction

import pytest

import exactretarget as er
from exactretarget.kernel.arithmetic import AT_A_POINT
from exactretarget.search.mdp import loops as mdps
from exactretarget.search.mdp.policy_iteration import Planner
from tests.oracle import Model
from tests.oracle.policies import options

CRITERIA = [
    {"criterion": "average"},
    {"criterion": "discounted", "discount": "2/3"},
    {"criterion": "average"},
    {"criterion": "final-state", "horizon": 3},
]


def random_problem(seed, endless=False):
    rng, states = random.Random(seed), list("wxyz")

    def row(state):
        shape = rng.choice([[1], [1], ["1/2", "1/2"], ["1/3", "2/3"]])
        return state if rng.random() < 0.25 else dict(zip(rng.sample(states, len(shape)), shape, strict=True))

    sizes = [3, *(rng.choice([1, 1, 2, 2, 1 if endless else 0]) for _ in states[1:])]
    transitions = {s: {f"a{k}": row(s) for k in range(size)} for s, size in zip(states, sizes, strict=True)}
    compare = "destination" if endless else rng.choice(["first-action", "destination"])
    names = states if compare == "destination" else list(transitions["w"])
    A = rng.sample(names, 1 if endless else rng.randint(1, len(names) - 1))
    B = "rest" if endless or rng.random() < 0.4 else rng.sample(names, rng.randint(2, len(names)))
    mdp = {"start": "w", "compare": compare, "transitions": transitions, **CRITERIA[0 if endless else seed % 4]}
    return {"A": A, "B": B, "rule": "optimal", "mdp": mdp}


def naive_sides(keys):
    def selected(vector, first, listed):
        if keys["mdp"]["compare"] == "first-action":
            return bool(first & set(listed))
        return any(vector) and all(s in listed for s, x in zip("wxyz", vector, strict=True) if x)

    found = {}
    for vector, first in options(keys["mdp"]).items():
        a = selected(vector, first, keys["A"])
        b = not a if keys["B"] == "rest" else selected(vector, first, keys["B"])
        found[tuple(Fraction(x.p, x.q) for x in vector)] = ["other", "B", "A", "both"][2 * a + b]
    return found


@pytest.mark.parametrize("seed", range(60))
def test_options_and_policy_iteration_agree_with_every_policy(seed):
    keys = random_problem(seed)
    expected, source = naive_sides(keys), er.Problem(**keys)._source
    if not all({side, "both"} & set(expected.values()) for side in "AB"):
        with pytest.raises(er.InputError, match="selects nothing"):
            er.certify(er.Problem(**keys))
        return
    problem = mdps.listed(source, source.problem())[1]
    assert {tuple(dict(o.vector).get(i, 0) for i in range(4)): o.side for o in problem.options} == expected
    if keys["B"] != "rest" or keys["mdp"]["compare"] == "destination":
        rng, planner = random.Random(seed), Planner(problem.mdp)
        for point in ([rng.randint(-1, 1) for _ in range(4)] for _ in range(25)):
            assert tuple(planner.values(point)) == problem.rule.values(
                AT_A_POINT, problem.entries(point), point.__getitem__
            )


def test_bounds_from_loops_hold_on_the_naive_options():
    proved = 0
    for seed in range(150):
        keys = random_problem(seed, endless=True)
        ledger = mdps.Ledger(er.Problem(**keys)._source.problem(), er.api.operations.question(None, "retargetable", 1))
        mdps.dominate(ledger, ledger.problem.mdp)
        if ledger.accepted and "A" in (sides := naive_sides(keys)).values():
            proved += 1
            named = {f"v{k}": dict(zip("wxyz", v, strict=True)) for k, v in enumerate(sides)}
            lists = {key: [n for n, side in zip(named, sides.values(), strict=True) if side == key] for key in "AB"}
            model = Model({"outcomes": list("wxyz"), "options": named, **lists, "rule": {"name": "optimal"}})
            for point in [(0, 1, 2, 3), (-1, -10, -100, -1000), (1, 1, 0, 0), (1, 0, 0, 0)]:
                assert model.degree(point) >= ledger.degree.lower
    assert proved > 10
