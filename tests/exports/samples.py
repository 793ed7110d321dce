"""Certificates that between them hold every kind of evidence, space and rule."""

import math
from dataclasses import replace
from functools import cache
from unittest import mock

import exactretarget as er
from exactretarget.kernel import term
from exactretarget.kernel.limits import TooLarge
from exactretarget.kernel.linear import Comparison, form_of
from exactretarget.kernel.signs import GT, LT
from exactretarget.kernel.tree import Cases, Question
from tests.cases import rules
from tests.exports.mdps import MDPS
from tests.exports.tools import AWKWARD
from tests.support import OPEN, PACMAN, case, check_document, document, problem

AWKWARD_PROBLEM = {
    "title": "<script>50% [/] \\end{proof}",
    "outcomes": [*AWKWARD, "fantôme 汉"],
    "A": AWKWARD[:1],
    "B": [*AWKWARD[1:], "]<i>{"],
    "options": {"]<i>{": {"fantôme 汉": "1/2", "|": "1/2"}},
    "rule": "optimal",
    "space": {"orbit": [1, 0, 0, 0, 0, 0, 0, 0]},
}
PLAIN = ["pacman", "pacman-boltzmann", "pacman-stubborn", "pacman-uniform", "cyclic", "hedged", "histories", "table3"]
PLAIN += ["resources", "quantilizer-orbit", "crowded-quantilizer", "half-turn", "four-rooms", "featurized", "mixture"]
PLAIN += ["observations", "bounded-grid", "argmax-9", "best-of-3", "no-copies", "pacman-anti"]
SKEWED = {"outcomes": ["p", "q", "r"], "A": ["p"], "B": ["q"], "other": ["r", "q2"], "options": {"q2": {"q": 1}}}
# No option of B is a copy of A's, but a mixture of two is.
MIXED = {
    "outcomes": ["p", "q", "r", "s"],
    "A": ["coin"],
    "B": ["r", "s"],
    "options": {"coin": {"p": "1/2", "q": "1/2"}},
    "rule": "optimal",
}
EVERY_OPERATION = "sum(exp(u) * u ** 2 if u > 1 else -abs(u) / 3 for u in X) - log(1 + sqrt(abs(min(X)))) * len(X)"


def formula(text, space=None, **more):
    return {**OPEN, "rule": {"formula": text}, **({"space": space} if space else {}), **more}


def softmax(X, u):
    weights = {option: math.exp(value / u.parameters["T"]) for option, value in u.items()}
    return sum(weights[option] for option in X) / sum(weights.values())


def leaning(X, u):
    """Products of coordinates decide who wins."""
    return max(u[option] for option in X) * (1 + u["ghost"] ** 2) + (u["apple"] * u["cherry"] if "ghost" in X else 0)


def best(X, u):
    return max(u[option] for option in X) >= max(u.values())


def bonus(X, u):
    return max(u[option] for option in X) + u.parameters["bonus"] * ("ghost" in X)


def too_large(caller):
    raise TooLarge("too many paths")


def free(rule, space=None, **parameters):
    return {**OPEN, "parameters": parameters, "rule": rule, "space": space or {}}


BONUS = {"formula": {"A": "max(A) + bonus", "B": "max(B)"}}
WITH_PARAMETERS = {
    "any-temperature": (free({"name": "boltzmann", "temperature": "T"}, T="T > 0"), {}),
    "any-threshold": (free({"name": "satisfice", "threshold": "t"}, t="t < -1 or t >= 1/2", scale="2/3"), {}),
    "any-q": (free({"name": "quantilizer", "q": "q"}, q="0 < q <= 1"), {"n": 2}),
    "any-epsilon": (free({"name": "bandit", "epsilon": "eps", "trials": 3}, eps="0 <= eps <= 1"), {}),
    "any-bonus": (free(BONUS, bonus="-1 <= bonus <= 1"), {}),
    "any-penalty": (free(BONUS, bonus="bonus <= 0"), {}),
    "any-cap": (free("optimal", ["ghost <= cap", "apple <= cap", "cherry <= cap"], cap="cap >= 1"), {}),
    "any-cap-not-closed": (free("optimal", "cherry <= cap", cap="cap >= 1"), {"claim": "simple"}),
    "any-on-a-grid": (free(BONUS, {"grid": [0, 1]}, bonus="bonus <= 0"), {}),
    "any-on-an-orbit": (free(BONUS, {"orbit": [3, 2, 0]}, bonus="0 <= bonus <= 2"), {}),
    "any-distribution": (
        free(
            {"name": "satisfice", "threshold": "t"},
            {"distribution": [{"weight": "1/3", "point": [2, 0, 0]}, {"weight": "2/3", "point": [0, 2, 1]}]},
            t="t > 0",
        ),
        {},
    ),
    "any-traced": (free(bonus, bonus="bonus <= 0"), {}),
    "any-softmax": (free(softmax, T="T > 0"), {"n": 2}),
    "untraced": (free(bonus, bonus="0 < bonus <= 1"), {}),
}
SAMPLES = {
    **WITH_PARAMETERS,
    "untraced-alone": ({**OPEN, "rule": best}, {}),
    "non-linear": ({**OPEN, "rule": leaning}, {"n": 1}),
    "alike": ({**OPEN, "rule": best}, {}),
    "rotation-of-five": (case("two-against-three", best), {"claim": "tendency", "n": "3/2"}),
    **{name: (name, {}) for name in PLAIN},
    "awkward": (AWKWARD_PROBLEM, {}),
    "awkward-plane": ({"outcomes": AWKWARD[:3], "A": AWKWARD[:1], "B": AWKWARD[1:3], "rule": "optimal"}, {}),
    "bandit": ("bandit-head-start", {"n": 4}),
    "lower-bound-only": ("pacman-satisficer", {"n": 2}),
    "no-tendency": ("resources-boltzmann", {"claim": "tendency", "n": "101/100"}),
    "undecided": None,
    "loops": ("case-study", {}),
    **MDPS,
    "first-action-mdp": ("gamble", {}),
    "ending-mdp": ("shutdown", {"n": 1}),
    "per-orbit": ("per-orbit", {}),
    "not-simple": ("per-orbit", {"claim": "simple"}),
    "not-closed": ("capped-cherry", {"claim": "simple"}),
    "closed": ({**PACMAN, "space": {"grid": [0, 1], "where": ["cherry < 9"]}}, {"claim": "simple"}),
    "subset": ({**PACMAN, "B": ["ghost", "apple"]}, {}),
    "formula": (formula("sum(max(u, 0) for u in X) + min(C)"), {"n": 2}),
    "every-operation": (formula(EVERY_OPERATION, {"orbit": [3, 2, -1]}), {}),
    "two-formulas": (formula({"A": "max(A) - 1", "B": "max(B)"}), {"n": 2}),
    "awkward-formula": ({**AWKWARD_PROBLEM, "rule": {"formula": "max(X) * exp('|') + '<b>' ** 2"}}, {}),
    "same-order": ({**SKEWED, "rule": {"name": "boltzmann", "temperature": 1}}, {"n": 1}),
    "best-weight": ({**SKEWED, "other": ["r"], "B": ["q", "q2"], "rule": "frac-optimal"}, {"n": 1}),
    "bandit-copies": ("bandit", {"n": 1}),
    "mixtures": None,
    "traced": (case("pacman-distinct", rules.first_best), {}),
    "tabulated": ({**OPEN, "rule": rules.closest_to_seven, "space": {"grid": [0, 7]}}, {}),
}


def by_mixtures(*unused):
    """The search finds another proof first, so this one is written out."""
    halves = [[[2, "1/2"], [3, "1/2"]], [["1/2", [[2, "1"]]], ["1/2", [[3, "1"]]]]]
    evidence = {"kind": "domination", "n": "1", "family": [[[0, 2], [1, 3]]], "witnesses": None}
    bounds = {key: {"lower": "1", "upper": "inf"} for key in ("degree", "tendency")}
    return check_document(document(MIXED, n=1) | bounds | {"evidence": [evidence | {"mixtures": [halves, *unused]}]})


def undecided():
    """A lower bound alone, below the claim."""
    value = document(PACMAN) | {"claim": "tendency"}
    bounds = {key: {"lower": "2", "upper": "inf"} for key in ("degree", "tendency")}
    evidence = [piece for piece in value["evidence"] if piece["kind"] == "domination"]
    return check_document(value | bounds | {"n": "5/2", "verdict": "undecided", "evidence": evidence})


@cache
def sample(name):
    if name == "undecided":
        return undecided()
    if name == "mixtures":
        return by_mixtures()
    given, question = SAMPLES[name]
    if name.startswith("untraced"):
        with mock.patch("exactretarget.search.functions.observation.trace", too_large):
            return er.certify(problem(given), **question)
    return er.certify(problem(given), **question)


def with_question(value):
    """The traced sample, as if its function let A win just where this term is positive, and B elsewhere."""
    checked, (form, negated) = sample("traced")._checked, form_of(value)
    seen = Cases((Question(Comparison(form, LT if negated else GT), "A", "B"),), 0)
    return replace(checked, problem=replace(checked.problem, rule=replace(checked.problem.rule, seen=seen)))


def tower(height):
    """Each node uses the one before it twice, so as a tree it would double with each."""
    value = term.variable(0)
    for _ in range(height):
        value = term.inverse(value + term.variable(1)) + term.maximum([value, term.variable(2)])
    return value
