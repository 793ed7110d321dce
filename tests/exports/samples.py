"""Certificates that between them hold every kind of evidence, space and rule."""

from functools import cache

import exactretarget as er
from tests.cases import rules
from tests.exports.tools import AWKWARD
from tests.support import OPEN, PACMAN, case, problem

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
    "traced": (case("pacman-distinct", rules.first_best), {}),
    "tabulated": ({**OPEN, "rule": rules.closest_to_seven, "space": {"grid": [0, 7]}}, {}),
}


@cache
def sample(name):
    given, question = SAMPLES[name]
    return er.certify(problem(given), **question)
