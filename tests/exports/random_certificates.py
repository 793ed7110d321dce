"""Certificates for the property tests' random problems."""

import contextlib
import random

import exactretarget as er
from tests.properties import generators, test_formulas, test_mdps, test_sizes_and_generic, test_written_rules
from tests.properties.functions import Function

KINDS = ["orbit", "grid", "points", "distribution"]


def _finite(rng):
    return generators.finite_problem(rng, rng.choice(KINDS))


def _real(rng):
    return generators.real_problem(rng, rng.choice([2, 3, 3]), generators.RULES)


def _function(rng):
    problem = generators.options(rng, rng.choice([2, 3, 3]), most=3)
    problem |= {"space": generators.filters(rng, problem)} | generators.group(rng, problem)
    return problem | {"rule": Function.random(rng, problem)}


def _formula(rng):
    problem = generators.options(rng, rng.choice([2, 3, 3]), most=3)
    if finite := rng.random() < 0.5:
        problem |= generators.finite_space(rng, problem, rng.choice(KINDS))
    text = test_formulas.formula(rng, 2 + finite)
    return test_formulas.with_formula(rng, problem, text) | generators.group(rng, problem, 0.2)


def _written(rng):
    outcomes = list("pqr")
    rule = test_written_rules.random_rule(rng, rng.choice(test_written_rules.POLICIES), 1)[0]
    return {"outcomes": outcomes, "A": outcomes[:1], "B": outcomes[1:], "rule": rule}


def _generic(rng):
    problem = rng.choice([_real, _function, _written])(rng)
    return problem | {"space": problem.get("space", {}) | {"generic": True}}


def _mdp(rng):
    keys, rule = test_mdps.varied_problem(rng.randrange(10**6))
    return keys | {"rule": test_mdps.RULES[rule]}


def _sized(rng):
    outcomes = {"a": rng.choice(["1", "m", "2"]), "b": rng.choice(["m", "m + 1", "2*m"])}
    keys = {"A": ["a"], "B": ["b"], "rule": rng.choice(test_sizes_and_generic.RULES), "parameters": {"m": "m >= 1"}}
    return keys | {"outcomes": outcomes, "space": rng.choice([{}, {"grid": [0, 1, 2]}])}


PROBLEMS = {
    "finite": _finite,
    "real": _real,
    "function": _function,
    "formula": _formula,
    "written": _written,
    "generic": _generic,
    "mdp": _mdp,
    "sized": _sized,
}


def certificates(kind, seeds):
    """A problem that is refused, as one with an empty space is, gives none."""
    for seed in seeds:
        rng = random.Random(seed)
        problem, claim = PROBLEMS[kind](rng), rng.choice(["retargetable", "simple"])
        with contextlib.suppress(er.InputError):
            yield seed, bytes(er.certify(er.Problem(**problem), claim=claim, timeout=3).certificate)
