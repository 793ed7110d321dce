"""The oracle gives known answers, and shares no code with the package."""

import ast
from fractions import Fraction
from pathlib import Path

import pytest

from tests import oracle
from tests.oracle import Model, decide, rules

PACMAN = {"outcomes": ["ghost", "apple", "cherry"], "A": ["ghost"], "B": ["apple", "cherry"], "rule": "optimal"}


def test_it_imports_nothing_from_the_package():
    paths = list(Path(oracle.__file__).parent.glob("*.py"))
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert "z3" in names
    assert not [name for name in names if name.startswith(("exactretarget", "tests.support"))]


def test_pacman():
    truth = decide(PACMAN)
    assert (truth.degree, truth.tendency, truth.simple) == (2, 2, True)
    assert Model(PACMAN).count((10, 5, 0)) == (4, 2, 0)
    assert Model({**PACMAN, "rule": {"name": "satisfice", "threshold": 3}}).count((10, 5, 0)) == (2, 0, 4)


def test_boltzmann_on_either_side_of_the_logarithm_of_two():
    model = Model({**PACMAN, "rule": {"name": "boltzmann", "temperature": 1}})
    assert model.count((Fraction("0.6931471805599453094172321214581765680755"), 0, 0)) == (3, 0, 0)
    assert model.count((Fraction("0.6931471805599453094172321214581765680756"), 0, 0)) == (2, 1, 0)


@pytest.mark.parametrize(
    ("explore", "rewards", "initial", "epsilon", "trials", "policy"),
    [
        ("others", [5, 4, 3, 2, 1], [0] * 5, "1/2", 2, "3/10 1/4 1/5 3/20 1/10"),
        ("all", [5, 4, 3, 2, 1], [0] * 5, "1/2", 2, "7/25 6/25 1/5 4/25 3/25"),
        ("others", [5, 4, 3, 2, 1], [10] * 5, "1/2", 5, "233/640" + " 407/2560" * 4),
        ("all", [1, 2, 3, 4, 5], [6, 0, 4, 0, 0], "1/3", 2, "16/225 0 176/225 11/225 22/225"),
    ],
)
def test_bandit(explore, rewards, initial, epsilon, trials, policy):
    rule = {"explore": explore, "initial": dict(enumerate(initial)), "epsilon": epsilon, "trials": trials}
    assert list(rules.bandit(rule, range(5), rewards)) == list(map(Fraction, policy.split()))
