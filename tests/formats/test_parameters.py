"""The [parameters] table: what reaches the kernel, and what is refused."""

from fractions import Fraction

import pytest
import sympy

import exactretarget as er
from exactretarget.kernel import linear
from exactretarget.notation import ranges
from exactretarget.notation.definitions import built_in, recognised
from exactretarget.notation.names import Names
from exactretarget.notation.scores import written
from tests.support import OPEN, PACMAN, kernel_problem

LINE = {"start": "s", "criterion": "discounted", "transitions": {"s": ["a", "b"], "a": ["a"], "b": ["b"]}}
BANDIT = {"name": "bandit", "epsilon": "1/10", "trials": 3}


def read(parameters, **keys):
    return kernel_problem({**PACMAN, "parameters": parameters, **keys})


def formula(text):
    return {"rule": {"formula": text}}


@pytest.mark.parametrize("value", ["1/2", 0.5, "0.5", " 5e-1 ", Fraction(1, 2), sympy.Rational(1, 2)])
def test_a_number_is_fixed(value):
    found = read({"T": value}, rule=er.rules.Boltzmann("T"))
    assert (found.fixed, found.space.free) == ((("T", Fraction(1, 2)),), ())
    assert found.rule == built_in("boltzmann", temperature=Fraction(1, 2))


@pytest.mark.parametrize(
    ("text", "shown", "inside", "outside"),
    [
        ("T > 0", "T > 0", ["1/1000"], [0]),
        ("0.9 <= T < 1", "9/10 <= T < 1", ["9/10"], [1, "8/9"]),
        ("1 ≥ T > -2", "-2 < T <= 1", [1], [-2]),
        ("2*T - 1 != 0", "T != 1/2", [0, 1], ["1/2"]),
        ("T == 3", "T == 3", [3], [2, 4]),
        ("T < 0 or 1 < T < 2", "T < 0 or (1 < T < 2)", [-1, "3/2"], [0, 1, 2]),
        ("not T > 0 and 1 < 2", "T <= 0 and True", [0], [1]),
        (sympy.Symbol("T") >= 2, "T >= 2", [2], [1]),
    ],
)
def test_a_constraint_is_a_range_and_reads_back(text, shown, inside, outside):
    ((name, found),) = read({"T": text}).space.free
    assert ranges.written(name, found) == shown
    assert [linear.holds(found, [Fraction(x)]) for x in inside + outside] == [x in inside for x in inside + outside]


@pytest.mark.parametrize(
    ("name", "key", "span", "value"),
    [
        ("boltzmann", "temperature", "p > 0", 2),
        ("satisfice", "threshold", "p != 1", -3),
        ("quantilizer", "q", "0 < p <= 1", Fraction(1, 3)),
    ],
)
def test_a_free_setting_is_the_built_in_rule_at_each_value(name, key, span, value):
    found = read({"a": "a > 7", "b": 1, "p": span}, rule={"name": name, key: "p"})
    assert recognised(found) == (name, {key: "p"})
    assert found.at((8, value)).rule == built_in(name, **{key: value})


def test_a_formula_is_not_given_the_name_of_a_rule_that_its_range_does_not_allow():
    text = "sum(exp(u / T) for u in X) / sum(exp(u / T) for u in C)"
    assert recognised(read({"T": "T > 0"}, **formula(text))) == ("boltzmann", {"temperature": "T"})
    assert recognised(read({"T": "T != 0"}, **formula(text))) is None
    assert recognised(read({}, **formula(text.replace("T", "ghost")))) is None


def test_epsilon_is_numbered_among_the_free_parameters_only():
    found = read({"b": 1, "a": "a > 7", "e": "0 <= e <= 1"}, rule=BANDIT | {"epsilon": "e"})
    assert found.at((8, Fraction(1, 10))).rule == read({}, rule=BANDIT).rule


@pytest.mark.parametrize(
    "keys",
    [
        lambda x: {"rule": {"name": "best-of-k", "k": x}},
        lambda x: {"rule": BANDIT | {"trials": x}},
        lambda x: {"rule": BANDIT | {"initial": x}},
        lambda x: {"rule": BANDIT | {"initial": {"ghost": x}}},
        lambda x: formula(f"max(X) ** {x} - {x}"),
        lambda x: {"space": {"each": f"x <= {x}", "where": f"{x} * ghost < apple / {x}"}},
        lambda x: {"outcomes": {"ghost": x, "apple": f"{x} * {x} + 1" if x == "m" else 5, "cherry": 1}},
    ],
)
def test_a_fixed_parameter_is_its_number(keys):
    named, plain = read({"m": 2}, **keys("m")), read({"m": 2}, **keys("2"))
    assert named == plain


def test_a_parameter_may_be_the_discount_and_a_fixed_one_the_horizon():
    def mdp(value, **keys):
        return kernel_problem(
            {"A": ["a"], "B": ["b"], "rule": "optimal", "parameters": {"g": value}, "mdp": LINE | keys}
        )

    assert mdp("9/10", discount="g").mdp.discount == Fraction(9, 10)
    assert mdp(3, criterion="final-state", horizon="g").mdp.horizon == 3
    assert mdp("0.9 <= g < 1", discount="g").mdp.discounts is not None
    for value in (1, "0.9 <= g <= 1", "g < 1"):
        with pytest.raises(er.InputError, match=r"mdp\.discount: .*below 1"):
            mdp(value, discount="g")
    with pytest.raises(er.InputError, match=r"mdp\.horizon: .*g is free.*--set parameters\.g="):
        mdp("g >= 1", criterion="final-state", horizon="g")


def test_where_reads_a_free_parameter_as_a_coordinate():
    problem = er.Problem(**PACMAN, parameters={"a": "a > 7", "cap": "cap >= 1"}, space="cherry <= 2 * cap")
    space = kernel_problem(problem).at((8, 3)).space
    assert (0, 0, 6) in space and (0, 0, 7) not in space
    a, cap, cherry = sympy.symbols("a cap cherry")
    assert problem.space.to_sympy() == sympy.And(a > 7, cap >= 1, cherry - 2 * cap <= 0)


def test_a_formula_reads_back_when_a_parameter_has_the_name_of_its_variable():
    found = read({"u": "u > 0"}, **formula("sum(x * u for x in X)"))
    text = written(found.rule.first, Names.of(found))
    assert read({"u": "u > 0"}, **formula(text)).rule == found.rule


FREE = {"T": "T > 0"}


@pytest.mark.parametrize(
    ("parameters", "keys", "message"),
    [
        ({"T": "1 < T < 0"}, {}, "parameters.T: the range is empty"),
        ({"T": "T > 0 and T <= 0"}, {}, "parameters.T: the range is empty"),
        ({"T": "T > U", "U": 1}, {}, "parameters.T: the range mentions 'U'"),
        ({"T": "T > ghost"}, {}, "parameters.T: the range mentions 'ghost'"),
        ({"T": "t > 0"}, {}, "parameters.T: the range mentions 't'"),
        ({"T": "1 > 0"}, {}, "parameters.T: the range does not mention T"),
        ({"T": "T * T > 1"}, {}, "parameters.T: .* is not linear"),
        ({"T": "T = 1"}, {}, "parameters.T: cannot read"),
        ({"T": "any"}, {}, "parameters.T: 'any' is neither a number nor a range"),
        ({"T": [0, 1]}, {}, "parameters.T: .*neither a number nor a range"),
        ({"T": True}, {}, "parameters.T: found True"),
        (["T > 0"], {}, "parameters: .*expected a table"),
        ({"ghost": 1}, {}, "parameters.ghost: an outcome has this name"),
        ({"ghost_2": 1}, {"outcomes": {"ghost": 2, "apple": 1, "cherry": 1}}, "an outcome has this name"),
        ({"coin": 1}, {"options": {"coin": [1, 0, 0]}}, "parameters.coin: an option has this name"),
        *(({word: 1}, {}, f"parameters.{word}: formulas use this word") for word in ("X", "max", "lambda")),
        ({"two words": 1}, {}, "must be one word"),
        ({"T": "T >= 0"}, {"rule": er.rules.Boltzmann("T")}, "rule.temperature: the range of T .*found 0"),
        ({"T": "T > 0 or T == -5"}, {"rule": er.rules.Boltzmann("T")}, "rule.temperature: .*found -5"),
        ({"T": 0}, {"rule": er.rules.Boltzmann("T")}, "rule.temperature: the parameter T: found 0"),
        (FREE, {"rule": er.rules.Boltzmann("t")}, "rule.temperature: .*no parameter has that name. Did you mean 'T'"),
        (FREE, {"rule": er.rules.Boltzmann("2*T")}, "rule.temperature: .*not a finite number"),
        (FREE, {"rule": er.rules.Quantilizer("T")}, "rule.q: the range of T .*between 0 and 1"),
        ({"e": "0 <= e < 1.001"}, {"rule": er.rules.Bandit("e", 3)}, "rule.epsilon: the range of e"),
        ({"e": "-0.001 < e < 1"}, {"rule": er.rules.Bandit("e", 3)}, "rule.epsilon: the range of e"),
        (FREE, {"rule": er.rules.BestOfK("T")}, "rule.k: the parameter T is free"),
        (FREE, {"rule": er.rules.Bandit(0, "T")}, "rule.trials: the parameter T is free"),
        (FREE, {"rule": er.rules.Bandit(0, 3, initial="T")}, "rule.initial: the parameter T is free"),
        (FREE, {"outcomes": {"ghost": "T - 1", "apple": 1, "cherry": 1}}, "outcomes.ghost: 'T - 1' may be 0"),
        ({"m": "1/2"}, {"outcomes": {"ghost": "m"}}, "outcomes: ghost: found 1/2, expected a whole"),
        (FREE, formula("max(X) ** T"), "exponent that depends on θ or a free parameter"),
        (FREE, {"space": "T * ghost > 0"}, "space.where: .* is not linear"),
        (FREE, {"space": {"each": "x < T"}}, "space.each: the parameter T is free.*space.where"),
        ({"x": 1}, {"space": {"each": "x < 2"}}, "space.each: x stands for each coordinate"),
        (FREE, {"options": {"coin": ["T", 0, 0]}}, "options.coin: .*A parameter can stand only in"),
        ({"T": 1}, {"space": {"grid": [0, "T"]}}, "space.grid: .*A parameter can stand only in"),
    ],
)
def test_refusals_name_the_key_and_the_cause(parameters, keys, message):
    with pytest.raises(er.InputError, match=message):
        read(parameters, **keys)


def test_a_formula_must_have_a_value_over_the_whole_range():
    with pytest.raises(er.InputError, match=r"division by zero.*T = 0"):
        er.certify(er.Problem(**OPEN, parameters={"T": "T >= 0"}, **formula("max(X) / T")))
