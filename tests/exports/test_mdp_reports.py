"""What the report and the exports say of an MDP."""

import json
from fractions import Fraction

import pytest

import exactretarget as er
from tests.exports import mdps, tools
from tests.exports.samples import sample
from tests.support import check_document


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("large-grid", "Paid once: off, after which the episode ends\n"),
        ("large-grid", "Policy 2: from new, takes go in new, c0_0 in c0_0\n"),
        ("large-grid", "Upper bound. By Bellman's equations, A wins at θ = (off: 1, elsewhere 0)."),
        ("large-grid", "A wins at 1 point or more, and B at 16 at most."),
        ("large-grid", "covers every distribution"),
        ("large-grid-refuted", "Counterexample. By Bellman's equations"),
        ("large-grid-refuted", "Item 3 fails: 17 images of 1 point where A wins cannot be disjoint among at most 16"),
        ("wrong-way", "Item 1 fails: B wins at fewer points than A"),
        ("unlisted", "Paid for ever: off, where the agent must stay and the episode goes on"),
        ("unlisted", "Paid once: no state: the episode cannot end"),
        ("final-state", "this reward counts only on arriving at the last step"),
        ("any-discount", "discounted by gamma, with 9/10 <= gamma < 1"),
        ("embedded", "Embedding: what can be done from s after left is imitated from s, by a0_0 → b0_0"),
        ("power", "the best utility from a state is its POWER"),
        ("power", "A is the options that start in {a0_0}"),
        ("average-power", "the best utility from a state is its POWER"),
        ("features", "off pays rest, r1 pays gold, r2 pays 1/2*gold + 2*tea; every other state pays 0"),
        ("bettered", "single reward functions, not for distributions"),
        ("merging", "and gamma = 1/2: f(A) = 4/7 and f(B) = 3/7"),
        (
            "trained",
            "Space: the points of ℝ^7 where every coordinate x has x >= 0; and the action coin is optimal in desk\n",
        ),
        ("trained", "Paid once: off, wall, after"),
        ("trained-at-large", "x >= 0; and the action t0_1 is optimal in t0_0\n"),
    ],
)
def test_the_report_says(name, said):
    assert said in str(sample(name))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("loops", "A: stays at empty\nB: cycles through l_nw, l_sw; stays at l_sw; cycles through r_ne, r_se; stays"),
        ("loops", "Option names: A: empty; B: l_nw+l_sw, l_sw, r_ne+r_se, r_ne, r_se\n"),
        ("first-action-mdp", "A: safe, then stays at home\n"),
        ("first-action-mdp", "bet, then by chance stays at win or stays at lose (1/2*win + 1/2*lose)"),
        ("bettered", "A: shutdown, then ends at off (new + 9/10*off)\n"),
        ("bettered", "go, then passes r1, then stays at r2 (new + 9/10*r1 + 81/10*r2)"),
        ("final-state", "A: shutdown, then has ended by the last step\nB: go, then finishes at r1; go, then"),
        ("average-power", "A: from a0_0, stays at a0_0\n"),
        ("features", "go, then stays at r1 (gold)"),
    ],
)
def test_an_option_is_told_by_what_its_policy_does(name, said):
    assert said in str(sample(name))


def test_an_option_on_both_sides_is_told_by_each_side_s_own_policy():
    transitions = {"s": {"left": "l", "right": "r"}, "l": ["t"], "r": ["t", "u"], "t": ["t"]}
    transitions |= {"u": {"spin": {"u": "1/2", "v": "1/2"}}, "v": ["u"]}
    mdp = {"start": "s", "criterion": "average", "transitions": transitions}
    result = er.certify(er.Problem(A=["left"], B=["right"], rule="optimal", mdp=mdp), n=1)
    assert "A: left, then stays at t\n" in str(result) and "right, then stays at t" in str(result)
    assert "right, then wanders among u, v (2/3*u + 1/3*v)" in str(result)
    assert "left, then stays at t; or right, then stays at t" in er.export(result.certificate, "latex")
    assert "left, then stays at t" in er.export(result.certificate, "html")


def test_the_users_own_condition_stays_beside_optimal():
    given = mdps.MDPS["trained"][0]
    result = er.certify(er.Problem(**given | {"space": given["space"] | {"where": ["coin <= 3", "wall <= 2"]}}), n=1)
    assert "coin <= 3 and wall <= 2; and the action coin is optimal in desk\n" in str(result)
    assert "the action coin is optimal in desk" in er.export(result.certificate, "latex")


def test_the_discount_of_an_upper_bound_is_given():
    assert sample("merging").bounded_at == [{"gamma": Fraction(1, 2)}]
    ((gamma,),) = (values.values() for values in sample("any-discount").bounded_at)
    assert Fraction(9, 10) <= gamma < 1 and f"and gamma = {gamma}." in str(sample("any-discount"))


def test_an_embedding_that_the_kernel_never_needed_is_not_repeated():
    value = json.loads(bytes(sample("embedded").certificate))
    value["evidence"][0]["witnesses"]["embeddings"].append([0, 0, [[1, 0]]])
    assert str(check_document(value)).count("Embedding:") == 1


@pytest.mark.parametrize(
    ("name", "reason"), [("large-grid", "MDP"), ("trained-at-large", "optimal"), ("power", "MDP|free parameters")]
)
def test_smtlib_refuses_what_is_not_written_out(name, reason):
    with pytest.raises(er.InputError, match=reason):
        er.export(sample(name).certificate, "smtlib")


@pytest.mark.parametrize("name", ["features", "trained", "average-power", "final-state"])
def test_z3_confirms_what_is_written_out(name):
    assert tools.holds(er.export(sample(name).certificate, "smtlib"))


def test_a_condition_that_is_not_written_out_has_no_sympy_form_and_no_picture_of_an_orbit():
    with pytest.raises(er.InputError, match=r"space\.optimal"):
        er.Problem(**mdps.MDPS["trained-at-large"][0]).space.to_sympy()
    assert "inside the space" not in er.export(sample("trained-at-large").certificate, "html")


def test_each_start_is_drawn_as_one():
    assert er.export(sample("power").certificate, "html").count(' first" cx') == 2


@pytest.mark.parametrize("name", mdps.MDPS)
def test_a_certificate_is_about_its_own_problem_and_no_other(name):
    given = mdps.MDPS[name][0]
    for other, _ in mdps.MDPS.values():
        if other == given:
            er.check(sample(name).certificate, problem=er.Problem(**other))
        else:
            with pytest.raises(er.InvalidCertificate, match="another problem"):
                er.check(sample(name).certificate, problem=er.Problem(**other))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("any-discount", lambda p: p | {"parameters": {"gamma": "0.8 <= gamma < 1"}}),
        ("features", lambda p: mdps.changed(p, features=p["mdp"]["features"] | {"new": {"tea": 1}})),
        ("trained", lambda p: p | {"space": p["space"] | {"optimal": {"desk": "wall"}}}),
        ("trained-at-large", lambda p: p | {"space": p["space"] | {"optimal": {"t0_0": "t1_0"}}}),
        ("trained-at-large", lambda p: p | {"space": {"each": "x >= 0"}}),
        ("power", lambda p: p | {"B": ["b0_1"]}),
    ],
)
def test_one_changed_key_makes_another_problem(name, change):
    with pytest.raises(er.InvalidCertificate, match="another problem"):
        er.check(sample(name).certificate, problem=er.Problem(**change(mdps.MDPS[name][0])))
