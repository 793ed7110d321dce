"""Certificates that between them hold every kind of evidence, space and rule."""

from dataclasses import replace
from functools import cache

import exactretarget as er
from exactretarget.kernel import term
from exactretarget.kernel.linear import Comparison, form_of
from exactretarget.kernel.signs import GT, LT
from exactretarget.kernel.tree import Cases, Question
from tests.cases import rules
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


SAMPLES = {
    **{name: (name, {}) for name in PLAIN},
    "awkward": (AWKWARD_PROBLEM, {}),
    "awkward-plane": ({"outcomes": AWKWARD[:3], "A": AWKWARD[:1], "B": AWKWARD[1:3], "rule": "optimal"}, {}),
    "bandit": ("bandit-head-start", {"n": 4}),
    "lower-bound-only": ("pacman-satisficer", {"n": 2}),
    "undecided": ("resources-boltzmann", {"claim": "tendency", "n": "101/100"}),
    "loops": ("case-study", {}),
    "unlisted": ("case-study", {"n": 3}),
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
    evidence = {"kind": "domination", "n": "1", "family": [[[0, 2], [1, 3]]], "witnesses": []}
    bounds = {key: {"lower": "1", "upper": "inf"} for key in ("degree", "tendency")}
    return check_document(document(MIXED, n=1) | bounds | {"evidence": [evidence | {"mixtures": [halves, *unused]}]})


@cache
def sample(name):
    if name == "mixtures":
        return by_mixtures()
    given, question = SAMPLES[name]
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
