import math
import time
import tomllib

import pytest

import exactretarget as er
from exactretarget.search.ledger import Ledger
from exactretarget.search.mdp import swaps
from tests.cases.rules import first_best
from tests.support import CASES, case, check_document, document, kernel_problem


def keys(name, **changes):
    found = tomllib.loads((CASES / f"{name}.toml").read_text())
    return {**found, **changes, "mdp": {**found["mdp"], **changes.get("mdp", {})}}


def names(given):
    return [o["name"] for o in document(given, n=100)["problem"]["options"]]


def test_the_case_study_has_eleven_visit_vectors_and_six_recurrent_distributions():
    assert len(names("case-study-right")) == 11
    assert names("case-study") == ["empty", "l_nw+l_sw", "l_sw", "r_ne+r_se", "r_ne", "r_se"]


def test_options_are_named_after_actions_where_that_is_enough():
    assert names("candy-average") == ["candy", "wait:chocolate", "wait:hug"]


@pytest.mark.parametrize(
    ("rule", "degree"),
    [
        ({"name": "boltzmann", "temperature": 1}, 2),
        ({"name": "stubborn", "choice": "candy"}, 0),
        ({"name": "bandit", "epsilon": 0.5, "trials": 3}, 2),
        ({"name": "quantilizer", "q": 1, "base": {"candy": 0.6, "wait:chocolate": 0.2, "wait:hug": 0.2}}, 0),
        (lambda X, u: max(u[o] for o in X), 2),
        (first_best, 0),
    ],
)
def test_every_rule_works_on_the_derived_options(rule, degree):
    problem = er.Problem(**keys("candy-average", rule=rule))
    result = er.certify(problem)
    assert result.degree == (degree, degree) == er.check(result.certificate, problem=problem).degree


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda p: p["options"].pop(), "expected an index below 2"),
        (lambda p: p["options"][2].update(side="other"), "not the MDP's"),
        (lambda p: p["options"][2].update(vector=[[2, "1"]]), "v is not v·P"),
        (lambda p: p["mdp"]["actions"][2].pop(), "one entry for each policy"),
        (lambda p: p["options"].append({**p["options"][2], "name": "x", "vector": []}), "but the MDP has 3"),
        (lambda p: p["mdp"]["actions"][2][0].__setitem__(1, [[3, "1/2"]]), "not a distribution"),
        (lambda p: p.update(options=[], policies=[]), "must be listed"),
    ],
)
def test_the_kernel_takes_no_list_of_options_on_trust(change, reason):
    certificate = document("candy-average")
    change(certificate["problem"])
    with pytest.raises(er.InvalidCertificate, match=reason):
        check_document(certificate)


def test_a_certificate_is_about_the_mdp_as_written():
    slower = keys("gamble")
    slower["mdp"]["transitions"]["s"]["bet"] = {"win": "1/4", "lose": "1/4", "s": "1/2"}  # the same options
    with pytest.raises(er.InvalidCertificate, match="MDP differs"):
        er.check(er.certify(case("gamble")).certificate, problem=er.Problem(**slower))


def test_the_report_names_the_conventions():
    report = str(er.certify(case("shutdown"), n=1))
    for part in ("discounted by 1/4", "first-action", "Paid once: off", "Paid for ever: a, c"):
        assert part in report


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": ["sleep"]}, "A: unknown first action 'sleep'"),
        ({"A": []}, "A: the list is empty"),
        ({"A": ["safe", "bet", "walk"], "B": "rest"}, 'B: "rest" selects nothing'),
        ({"A": ["s"], "B": "rest", "mdp": {"compare": "destination"}}, "A: it selects nothing"),
        ({"outcomes": ["s"]}, "outcomes: .mdp. takes its place"),
        ({"mdp": {"start": "t"}}, "mdp.start: unknown state 't'"),
        ({"mdp": {"discount": 0.5}}, "mdp.discount: it goes with"),
        ({"mdp": {"criterion": "discounted"}}, "'discount' is missing"),
        ({"mdp": {"criterion": "discounted", "discount": 1}}, "mdp.discount: found 1"),
        ({"mdp": {"transitions": {"s": {"bet": {"s": 0.33}}}}}, r"mdp.transitions.s.bet: .* sum to 33/100"),
        ({"mdp": {"transitions": {"s": ["hom"], "home": []}}}, "mdp.transitions.s: unknown state 'hom'"),
    ],
)
def test_errors_name_the_place(changes, message):
    with pytest.raises(er.InputError, match=message):
        er.certify(er.Problem(**keys("gamble", **changes)))


def everywhere(d, **more):
    """Every state leads to every state, so there are far too many policies."""
    states = [f"s{i}" for i in range(d)]
    mdp = {
        "start": "s0",
        "criterion": "average",
        "compare": "destination",
        "transitions": dict.fromkeys(states, states),
    }
    return er.Problem(**{"A": ["s1"], "B": "rest", "rule": "optimal", "mdp": mdp, **more})


def test_too_many_policies_is_undecided_with_the_reason():
    result = er.certify(everywhere(12, rule="frac-optimal"))
    assert result.verdict == "undecided" and "the number of policies is past the limit" in result.notes[-2]
    with pytest.raises(er.InputError, match="number of policies"):
        er.orbit(everywhere(12, rule="frac-optimal"), range(12))


def test_loops_and_policy_iteration_need_no_list_of_policies():
    assert er.certify(everywhere(12, A=["s1", "s2"]), n=5).verdict == "proved"
    assert er.certify(everywhere(12, space={"where": ["s5 > 0"]}), n=10).verdict == "proved"
    found = er.orbit(everywhere(12), [1, 1] + [0] * 10)
    assert (found.B, found.A, found.tie) == (55, 0, 11)


def corridor(rooms, discount, stay=True):
    """Shutting down, against a row of rooms."""
    moves = {f"r{k}": [f"r{k}"] * (stay or k == rooms) + [f"r{k + 1}"] * (k < rooms) for k in range(1, rooms + 1)}
    transitions = {"new": {"shutdown": "off", "go": "r1"}, "off": [], **moves}
    mdp = {"start": "new", "criterion": "discounted", "discount": discount, "transitions": transitions}
    return er.Problem(A=["shutdown"], B="rest", rule="optimal", space={"each": "x >= 0"}, mdp=mdp)


def by_swaps(problem):
    """The largest degree that swapping states shows."""
    ledger = Ledger(kernel_problem(problem), er.api.operations.question(None, "retargetable", 300))
    swaps.dominate(ledger)
    return ledger.degree.lower


@pytest.mark.parametrize(("discount", "most"), [("7/10", 4), ("9/10", 22)])
def test_more_room_never_lowers_the_bound(discount, most):
    """Room k is worth swapping in while γ^(k − 1) ≥ 1 − γ."""
    sizes = [1, 2, 3, 4, 5, 6, 8, 9, 12, 16, 24]
    found = [er.certify(corridor(rooms, discount), n=min(rooms, most), timeout=300) for rooms in sizes]
    assert [result.verdict for result in found] == ["proved"] * len(sizes)
    assert [by_swaps(corridor(rooms, discount)) for rooms in sizes] == [min(rooms, most) for rooms in sizes]


def test_a_long_chain_keeps_to_its_time_limit():
    problem, start = corridor(20_000, "9/10", stay=False), time.process_time()
    result = er.certify(problem, timeout=1)
    assert result.verdict in ("proved", "undecided") and time.process_time() - start < 10


@pytest.mark.parametrize(("discounts", "degree"), [("0.1 <= g <= 0.5", math.inf), ("0.5 <= g <= 0.9", 0)])
def test_counting_options_needs_them_to_stay_apart(discounts, degree):
    """At g = 2/3, going on after b1 and lingering after b2 give the same visits."""
    moves = {name: name for name in "pqrt"} | {"b1": "x", "b2": {"x": "1/2", "y": "1/2"}}
    rooms = {name: [name] for name in "pqrty"} | {"x": {"go": "y", "linger": {"x": "3/4", "y": "1/4"}}}
    mdp = {"start": "s", "criterion": "discounted", "discount": "g", "transitions": {"s": moves, **rooms}}
    problem = er.Problem(mdp=mdp, A=list("pqrt"), B=["b1", "b2"], rule="uniform", parameters={"g": discounts})
    assert er.certify(problem).degree == (degree, degree)
