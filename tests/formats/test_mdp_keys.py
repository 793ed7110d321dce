"""Features, `optimal`, starts and a free discount, as the reader takes or refuses them."""

from fractions import Fraction

import pytest

import exactretarget as er
from tests.exports.mdps import FEATURES, POWER, TRAINING, changed, corridor, shutdown
from tests.support import kernel_problem

PLAIN = shutdown(corridor(2))
FREE = shutdown(corridor(2), "0.5 <= gamma < 1")


def trained(optimal):
    return shutdown(corridor(2), more=TRAINING, optimal=optimal)


def test_features_are_the_outcomes_and_a_state_that_is_not_listed_has_none():
    problem = kernel_problem(FEATURES)
    assert problem.d == 3 and problem.mdp.states == ("new", "off", "r1", "r2")
    assert problem.mdp.rewards((1, 10, 100)) == [0, 1, 10, 205]


def test_optimal_keeps_the_rewards_under_which_each_action_is_a_best_one():
    def allowed(optimal, coin, wall):
        return (0, 0, 0, 0, 0, coin, wall) in kernel_problem(trained(optimal)).space

    assert [allowed({"desk": "coin"}, 1, wall) for wall in (9, 10, 11)] == [True, True, False]
    assert [allowed({"desk": ["coin", "wall"]}, 1, wall) for wall in (9, 10, 11)] == [False, True, False]


def test_power_leaves_out_the_first_visit():
    given = changed(POWER, discount="1/2") | {"parameters": {}}
    options = er.certify(er.Problem(**given), n=1)._checked.problem.options
    assert {sum(c for _, c in option.vector) for option in options} == {1}
    assert ((2, Fraction(1, 3)), (3, Fraction(2, 3))) in [option.vector for option in options]


def test_rest_is_every_other_start():
    assert {0, 2, 3, 4, 5} == kernel_problem(POWER | {"B": "rest"}).mdp.B


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (PLAIN | {"outcomes": ["gold"]}, r"outcomes: .*add \[mdp.features\]"),
        (changed(PLAIN, features={"off": {"gold": 1}}), "outcomes: it is missing"),
        (changed(FEATURES, features={"attic": {"gold": 1}}), "mdp.features.*attic"),
        (changed(FEATURES, features={"off": {"silver": 1}}), "mdp.features.*silver"),
        (changed(FEATURES, features={"off": {"gold": "much"}}), "mdp.features.*much"),
        (changed(FEATURES, features={"off": {"b": 1}}) | {"outcomes": {"b": 2}}, "is a block"),
        (trained({"attic": "coin"}), "space.optimal.*attic"),
        (trained({"desk": "fly"}), "space.optimal.*fly"),
        (trained({"wall": "coin"}), "space.optimal.*has no action"),
        (
            {"outcomes": ["a", "b"], "A": ["a"], "B": ["b"], "rule": "optimal", "space": {"optimal": {"a": "b"}}},
            "optimal",
        ),
        (changed(PLAIN, compare="destination") | {"A": ["off"]}, 'A: .*criterion = "average".*"first-action"'),
        (changed(POWER, criterion="final-state", discount=None, horizon=2), "POWER is not defined"),
        (changed(POWER, discount=0), "POWER divides by the discount"),
        (POWER | {"parameters": {"gamma": "0 <= gamma < 1"}}, "POWER divides by the discount"),
        (POWER | {"A": list(POWER["mdp"]["transitions"]), "B": "rest"}, '"rest" selects nothing'),
        (FREE | {"rule": lambda X, u: 0}, "mdp.discount: it is free"),
        (FREE | {"rule": {"name": "stubborn", "choice": "shutdown"}}, "mdp.discount: it is free"),
        (FREE | {"multiplicity": {"shutdown": 2}}, "mdp.discount: it is free"),
    ],
)
def test_refusals_say_where_and_what_to_write(given, message):
    with pytest.raises(er.InputError, match=message):
        er.Problem(**given)
