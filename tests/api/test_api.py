import doctest
import math
from fractions import Fraction

import pytest
import sympy
from sympy.combinatorics import Permutation, PermutationGroup

import exactretarget as er
from tests.support import OPEN, PACMAN, bounds, case

GHOST, APPLE, CHERRY = sympy.symbols("ghost apple cherry")


def test_from_python_to_a_checked_file(tmp_path):
    result = er.certify(er.Problem(**OPEN, rule=er.rules.Satisfice(threshold=3)))
    assert (result.verdict, result.degree.lower, result.tendency.upper) == ("proved", 2, 2)
    assert result.permutations == [Permutation(0, 1, size=3), Permutation(0, 2)]
    result.certificate.save(tmp_path / "c.json")
    assert bounds(er.check(tmp_path / "c.json")) == bounds(result)


def test_bounds_are_ints_fractions_or_infinity():
    assert [type(x) for x in er.certify(case("observations")).tendency] == [Fraction, Fraction]
    assert er.certify(case("pacman-uniform")).degree == (math.inf, math.inf)


def test_block_copies_are_written_out_on_request():
    problem = er.Problem(outcomes={"a": 10, "b": 100}, A=["a"], B=["b"], rule=er.rules.Optimal())
    images = [{phi(i) for i in range(10)} for phi in er.certify(problem).permutations]
    assert images == [set(range(k, k + 10)) for k in range(10, 110, 10)]


def test_orbit():
    found = er.orbit(case("pacman"), [10, 0.5, "1/3"])
    assert (found.size, found.B, found.A, found.tie, found.ratio) == (6, 4, 2, 0, 2)
    assert er.orbit(case("mixture")).size == 1


def test_a_space_goes_to_sympy_and_back():
    relation = sympy.And(sympy.Rational(1, 2) >= CHERRY, sympy.Or(GHOST + 2 * APPLE > 0.25, sympy.Eq(APPLE, 1)))
    problem = er.Problem(**PACMAN, space=relation)
    written = er.Problem(**PACMAN, space={"where": ["cherry <= 1/2", "ghost + 2*apple > 1/4 or apple == 1"]})
    again = er.Problem(**PACMAN, space=problem.space.to_sympy())
    assert problem.space.to_sympy() == written.space.to_sympy() == again.space.to_sympy()
    assert problem.space.to_sympy().subs({GHOST: -5, APPLE: 1, CHERRY: 0}) is sympy.true
    assert problem.space.to_sympy().subs({GHOST: -5, APPLE: 2, CHERRY: 0}) is sympy.false


def test_a_finite_space_goes_to_sympy():
    condition = case("bounded-grid").space.to_sympy()
    values = [bool(condition.subs({GHOST: 3, APPLE: 0, CHERRY: x})) for x in (2, 3, sympy.Rational(1, 2))]
    assert values == [True, False, False]


@pytest.mark.parametrize("relation", [GHOST * APPLE > 0, sympy.exp(GHOST) > 1, GHOST**2 < 1])
def test_sympy_relations_must_be_linear(relation):
    with pytest.raises(er.InputError, match="not linear"):
        er.Problem(**PACMAN, space=[relation])


def test_a_sympy_group_gives_its_own_elements_as_witnesses():
    group = PermutationGroup(Permutation(0, 1, 2))
    result = er.certify(er.Problem(**PACMAN, group=group))
    assert set(result.permutations) == {Permutation(0, 1, 2), Permutation(0, 2, 1)}


@pytest.mark.parametrize(
    "question", [{"n": 0}, {"n": "3/2"}, {"n": "x"}, {"claim": "easy"}, {"claim": "simple", "n": 2}, {"timeout": 0}]
)
def test_bad_questions(question):
    with pytest.raises(er.InputError):
        er.certify(case("pacman"), **question)


@pytest.mark.parametrize(
    "name", [name for name in er.__all__ if not name.endswith(("Error", "InvalidCertificate", "NotChecked"))]
)
def test_docstring_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(getattr(er, name), name):
        runner.run(test)
    assert runner.tries and not runner.failures


def test_arguments_of_the_wrong_type_are_named():
    result = er.certify(case("pacman"))
    for call in (
        lambda: er.check(result),
        lambda: er.certify(PACMAN),
        lambda: er.certify(case("pacman"), timeout=None),
    ):
        with pytest.raises(er.InputError, match="expected"):
            call()
    with pytest.raises(er.InputError, match=r"sympy\.Eq"):
        er.Problem(**PACMAN, space=GHOST + APPLE == 1)
