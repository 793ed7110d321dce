import contextlib
import random
from collections import Counter
from fractions import Fraction

import pytest

import exactretarget as er
from exactretarget.formats.mdp import training
from exactretarget.kernel.arithmetic import AT_A_POINT
from exactretarget.kernel.limits import TooLarge
from exactretarget.search.ledger import Ledger, Settled
from exactretarget.search.mdp import discounts, listing, swaps, values
from exactretarget.search.mdp.planning import Planner
from tests.kernel.mutants import is_true
from tests.oracle import Model
from tests.oracle.policies import options
from tests.support import document

CRITERIA = [
    {"criterion": "average"},
    {"criterion": "discounted", "discount": "2/3"},
    {"criterion": "average"},
    {"criterion": "final-state", "horizon": 3},
]
FREE = {"criterion": "discounted", "discount": "gamma"}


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
    expected = naive_sides(keys)
    if not all({side, "both"} & set(expected.values()) for side in "AB"):
        with pytest.raises(er.InputError, match=r"selects nothing|none lies wholly"):
            er.certify(er.Problem(**keys))
        return
    source = er.Problem(**keys)._source
    problem = listing.listed(source, source.problem())[1]
    assert {tuple(dict(o.vector).get(i, 0) for i in range(4)): o.side for o in problem.options} == expected
    if keys["B"] != "rest" or keys["mdp"]["compare"] == "destination":
        rng, planner = random.Random(seed), Planner(problem.mdp)
        for point in ([rng.randint(-1, 1) for _ in range(4)] for _ in range(25)):
            assert tuple(values.values(problem, planner, point)) == problem.rule.values(
                AT_A_POINT, problem.entries(point), point.__getitem__
            )


@pytest.mark.slow
def test_bounds_from_loops_hold_on_the_naive_options():
    proved = 0
    for seed in range(150):
        keys = random_problem(seed, endless=True)
        ledger = Ledger(er.Problem(**keys)._source.problem(), er.api.operations.question(None, "retargetable", 1))
        with contextlib.suppress(Settled):
            swaps.dominate(ledger)
        if ledger.accepted and "A" in (sides := naive_sides(keys)).values():
            proved += 1
            named = {f"v{k}": dict(zip("wxyz", v, strict=True)) for k, v in enumerate(sides)}
            lists = {key: [n for n, side in zip(named, sides.values(), strict=True) if side == key] for key in "AB"}
            model = Model({"outcomes": list("wxyz"), "options": named, **lists, "rule": {"name": "optimal"}})
            for point in [(0, 1, 2, 3), (-1, -10, -100, -1000), (1, 1, 0, 0), (1, 0, 0, 0)]:
                assert model.degree(point) >= ledger.degree.lower
    assert proved > 10


RULES = {
    "optimal": "optimal",
    "anti-optimal": "anti-optimal",
    "max": {"formula": "max(X)"},
    "boltzmann": {"name": "boltzmann", "temperature": 10},
    "uniform": "uniform",
}
AVERAGE, DISCOUNTED, _, FINAL = CRITERIA
SETTINGS = [
    *((criterion, compare) for criterion in (AVERAGE, DISCOUNTED, FREE) for compare in ("first-action", "start")),
    (FREE, "first-action"),
    (FINAL, "first-action"),
    *[(AVERAGE, "destination")] * 2,
]


def varied_problem(seed):
    """State x is often a dead end that the first action leads to, since otherwise few swaps would dominate."""
    rng, states = random.Random(seed), list("wxyz")

    def row(among):
        shape = rng.choice([[1], [1], [1], ["1/2", "1/2"], ["1/3", "2/3"]])
        return dict(zip(rng.sample(among, len(shape)), shape, strict=True))

    criterion, compare = SETTINGS[seed % len(SETTINGS)]
    apart, ending = rng.random() < 0.75, compare != "destination" or rng.random() < 0.25
    others = ["y", "z"] if apart else states
    transitions = {s: {f"a{k}": row(others) for k in range(rng.choice([1 - ending, 1, 1, 2, 2]))} for s in states}
    transitions["w"] = {f"a{k}": row(others) for k in range(rng.choice([2, 3]))}
    if apart:
        transitions["w"]["a0"], transitions["x"] = "x", rng.choice([["x"] * (not ending), ["x"], ["x"]])
    mdp = {"transitions": transitions, "compare": compare, **criterion} | ({} if compare == "start" else {"start": "w"})
    own, names = "x", others
    if compare == "first-action":
        own, names = "a0", list(transitions["w"])[rng.random() < 0.8 :]
    rest = rng.random() < {"start": 0, "first-action": 0.5, "destination": 0.75}[compare]
    keys = {"A": [own], "B": "rest" if rest else rng.sample(names, rng.randint(1, len(names))), "mdp": mdp}
    keys["space"] = rng.choice([{}, {"each": "x >= 0"}, {"each": "x >= 0"}, {"each": "x <= 0"}, {"grid": [0, 1, 3]}])
    if mdp.get("discount") == "gamma":
        keys["parameters"] = {"gamma": rng.choice(["0 < gamma < 1", "1/2 <= gamma < 1", "1/4 <= gamma <= 2/3"])}
    if rng.random() < 0.25:
        keys["outcomes"] = ["f", "g", "h"]
        mdp["features"] = {
            s: {f: rng.choice([1, 1, 2, -1]) for f in rng.sample("fgh", rng.choice([1, 1, 2]))} for s in "xyz"
        }
    if rng.random() < 0.2 and transitions["z"]:
        keys["space"]["optimal"] = {"z": "a0"}
    return keys, rng.choice(["optimal", "optimal", "max", *RULES])


@pytest.fixture
def no_lists(monkeypatch):
    def refuse(*_):
        raise TooLarge("no list")

    monkeypatch.setattr(listing, "listed", refuse)
    monkeypatch.setattr(discounts, "orbits", refuse)
    monkeypatch.setattr(training, "_POLICIES", 0)


def kinds_of_bound(seed):
    """What the methods that list no policies gave, once the oracle has confirmed it."""
    keys, rule = varied_problem(seed)
    try:
        found = document({**keys, "rule": RULES[rule]}, timeout=300)
    except er.InputError as error:
        assert "selects nothing" in str(error) or "optimal" in keys["space"], keys
        return
    assert not found["problem"]["options"] and is_true(found, exact=False), (seed, rule, keys)
    mdp = keys["mdp"]
    traits = [rule, mdp["criterion"], mdp["compare"], "rest" if keys["B"] == "rest" else "listed B"]
    traits += [key for key in ("features", "parameters", "each") if key in {**keys, **mdp, **keys["space"]}]
    traits += ["trained"] * ("optimal" in keys["space"])
    yield from ((piece["kind"], trait) for piece in found["evidence"] for trait in traits)


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [range(130), range(130, 380), range(380, 630)], ids=str)
def test_bounds_with_no_list_agree_with_listing_every_policy(no_lists, seeds):
    found = Counter(kind for seed in seeds for kind in kinds_of_bound(seed))
    both = ["optimal", "max", "average", "discounted", "first-action", "destination", "start", "rest", "listed B"]
    both += ["features", "parameters", "each"]
    expected = [("domination", trait) for trait in (*both, "anti-optimal", "boltzmann", "uniform")]
    expected += [("bellman", trait) for trait in (*both, "final-state", "trained")]
    assert [kind for kind in expected if found[kind] < 2] == []
