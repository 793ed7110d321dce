"""Random formulas mean what Python says they do, and whatever the kernel accepts about them is true."""

import contextlib
import itertools

import pytest
from hypothesis import note

import exactretarget as er
from exactretarget.kernel.answers import Answers
from exactretarget.kernel.limits import Invalid
from exactretarget.kernel.linear import comparison
from exactretarget.kernel.signs import SIGN_SETS, sign
from exactretarget.kernel.term import as_term, combination, maximum, substitution, variable
from tests.kernel.documents import APPLE, BEST_CASE, CHERRY, SUBSET, domination, fractional
from tests.oracle import Distribution, Model, decide
from tests.oracle.formulas import as_function
from tests.properties import generators
from tests.properties.comparison import assert_count, assert_distributions, certify
from tests.properties.generators import seeded
from tests.support import established, kernel_problem

RELATIONS = ["<", "<=", ">", ">=", ">", ">=", "==", "!="]


def formula(rng, depth=3, bound="", linear=False):
    """It has a value everywhere, unless a division is left unguarded."""

    def part(names=bound):
        return formula(rng, depth - 1, names, linear)

    chosen = rng.choice("XXXXCCAB" if bound else "XXXXXXCCAB")
    if depth == 0 or rng.random() < 0.1:
        whole = [f"{call}({chosen})" for call in ("max", "max", "min", "len", "sum")]
        return rng.choice([*bound * 8, *whole, *whole * (not bound), "0", "1", "2", "(-1)", "(1/2)", "p"])
    if len(bound) < 2 and rng.random() < (0.25 if bound else 0.5):
        u = "uv"[len(bound)]
        call, body = rng.choice(["sum", "sum", "max", "min"]), part(bound + u)
        if rng.random() < 0.75:
            return f"{call}({body} for {u} in {chosen})"
        each = f"{body} for {u} in {chosen} if {u} {rng.choice(RELATIONS)} {formula(rng, 0, bound)}"
        return f"sum({each})" if call == "sum" else f"{call}(({each}), default={formula(rng, 0, bound)})"
    shapes = ["({} + {})", "({} - {})", "max({}, {})", "min({}, {})", "abs({})", "(2 * {})", "(-{})", "(not {})"]
    shapes += [f"({{}} {rng.choice(RELATIONS)} {{}})"] * 4 + ["({} if {} else {})", "({} and {})", "({} or {})"]
    if not linear:
        shapes += ["({} * {})", "({} * {})", "({} / (1 + abs({})))", "({} / max(C))", "({} ** 2)", "({} ** 3)"]
    return rng.choice(shapes).format(part(), part(), part())


def ordinal(rng):
    """It reads only the order of the utilities."""
    counts = [f"sum(v {rng.choice(RELATIONS)} u for v in {rng.choice('CCCXAB')})" for _ in range(2)]
    body = rng.choice(["{}", "{} - {}", "{} * {}", "{} > 1", "{} / (1 + {})", "{} ** 2"]).format(*counts)
    return f"{rng.choice(['sum', 'sum', 'max', 'min'])}({body} for u in X)"


def with_formula(rng, problem, text):
    options = Model({**problem, "rule": "uniform"}).options
    multiplicity = {rng.choice(options): 2} if rng.random() < 0.25 else {}
    return problem | {"rule": {"formula": text}, "multiplicity": multiplicity}


@pytest.mark.slow
@seeded(150)
def test_finite_spaces(rng):
    problem = generators.options(rng, rng.choice([2, 3, 3]), most=4)
    problem |= generators.finite_space(rng, problem, rng.choice(["grid", "grid", "orbit", "points", "distribution"]))
    problem = with_formula(rng, problem, formula(rng)) | generators.group(rng, problem, 0.2)
    note(repr(problem))
    try:
        truth = decide(as_function(problem))
        model = Model(as_function(problem))
        for point in truth.points if truth else ():
            model.count(point)
    except ZeroDivisionError:
        with pytest.raises(er.InputError, match="division by zero"):
            er.certify(er.Problem(**problem))
        return
    if truth is None:
        return
    result = certify(problem)
    assert (tuple(result.degree), tuple(result.tendency)) == ((truth.degree,) * 2, (truth.tendency,) * 2)
    assert_distributions(rng, model, result, truth.points)
    assert_count(problem, model, rng.choice(truth.points))


@pytest.mark.slow
@seeded(60)
def test_no_sample_of_the_reals_is_below_the_bounds(rng):
    problem = generators.options(rng, d := rng.choice([2, 2, 3]), most=3)
    problem = with_formula(rng, problem, ordinal(rng) if rng.random() < 0.4 else formula(rng, 2, linear=True))
    note(repr(problem))
    result = certify(problem)
    sample = [*itertools.product([-2, 0, 1, 3], repeat=d), *(generators.point(rng, d) for _ in range(30))]
    found = decide(as_function(problem), sample=sample)
    assert found.degree >= result.degree.lower and found.tendency >= result.tendency.lower


@pytest.mark.slow
@seeded(8)
def test_an_accepted_lemma_is_true(rng):
    """`certify` would often find a counterexample first, and never try the lemma."""
    lemmas = [SUBSET, BEST_CASE, domination(APPLE), domination(APPLE, CHERRY), fractional(APPLE)]
    accepted = 0
    for _ in range(100):
        sides = {"A": ["p"], "B": rng.choice([["q"], ["q", "r"], ["q", "r"], ["p", "q"]])}
        problem = {"outcomes": list("pqr"), **sides, "other": rng.choice([[], [], ["r"], ["w"]])}
        problem["other"] = [name for name in problem["other"] if name not in sides["B"]]
        problem |= {"options": {"w": {"q": rng.choice([1, -1, 2])}}} if "w" in problem["other"] else {}
        problem["space"] = {"grid": rng.choice([[-2, 0, 1], [-2, -1, 3], [0, 1, 3], [1, 2, 3], [-3, -1, 0]])}
        problem = with_formula(rng, problem, formula(rng, rng.choice([2, 3])))
        read, facts = kernel_problem(problem), []
        for lemma in lemmas:
            with contextlib.suppress(Invalid):
                facts.append(established(read, lemma))
        with contextlib.suppress(ZeroDivisionError):
            truth = facts and decide(as_function(problem))
            for fact in facts:
                accepted += 1
                assert fact.degree.lower <= truth.degree and fact.tendency.lower <= truth.tendency, problem
                if fact.distributions:
                    mixture = Distribution.of(zip(rng.sample(truth.points, 2), ["1/3", "2/3"], strict=True))
                    assert Model(as_function(problem)).degree(mixture) >= fact.degree.lower, problem
    assert accepted > 20


@pytest.mark.slow
@seeded(150)
def test_answers_never_rule_out_the_point_that_gave_them(rng):
    """Many pairs of these values have the same difference, so what is learnt of one pair is carried to others."""
    point = generators.point(rng, 3)
    at = substitution(point.__getitem__)
    coefficients = [rng.choices([0, 0, 1, 1, -1, 2], k=4) for _ in range(rng.randint(2, 7))]
    values = list(dict.fromkeys(combination(zip(c, [*map(variable, range(3)), 1], strict=True)) for c in coefficients))
    gaps = [x - y for x, y in itertools.permutations(values, 2)]
    tops = [maximum(rng.choices(values, k=3)) for _ in range(3)]
    others = [rng.choice([1, -2]) * x - y for x in tops for y in (*tops, *values)]
    answers = Answers(values)
    for asked in rng.sample(gaps, len(gaps))[:25]:
        term = as_term(asked if rng.random() < 0.8 else rng.choice(others))
        signs = rng.choice(list(SIGN_SETS.values()))
        answers = answers.given(comparison(dict(term.terms), term.constant, signs), bool(sign(at(term)) & signs))
        assert all(answers.signs(value) & sign(at(value)) for value in (*gaps, *others))
        assert at(answers.extreme(values, SIGN_SETS[">"])) == max(map(at, values))
        assert at(answers.extreme(values, SIGN_SETS["<"])) == min(map(at, values))
        if ranks := answers.ranks():
            assert all(sign(ranks[x] - ranks[y]) == sign(at(x - y)) for x, y in itertools.combinations(values, 2))
