"""Groups, cosets, conditions and images, for each kind of rule and space."""

import math
import pickle

import pytest
import sympy

import exactretarget as er
from tests.support import OPEN, PACMAN, case, process

G, A, C = sympy.symbols("ghost apple cherry")
LARGE = 'outcomes = { stay = 100, leave = 1000000 }\nA = ["stay"]\nB = ["leave"]\nrule = "optimal"\n'


def best(X, u):
    return max(u[o] for o in X)


def test_no_symmetry_of_a_function_is_claimed():
    problem = er.Problem(**OPEN, rule=best)
    assert problem.symmetries.order() == 1
    assert sorted(c.winner for c in er.orbit(problem, [10, 5, 0]).cosets) == list("AABBBB")


@pytest.mark.parametrize(("last", "order"), [("0,1", 2), ("0,2", 1)])
def test_a_table_has_the_symmetries_of_its_rows(folder, last, order):
    (folder / "t.csv").write_text(f"ghost,apple,cherry,A,B\n1,0,0,1,0\n0,1,0,0,1\n0,0,1,{last}\n")
    problem = er.Problem(outcomes=OPEN["outcomes"], rule=er.rules.Table("t.csv"))
    assert problem.symmetries.order() == order
    assert problem.wins("A") == sympy.Eq(G, 1) & sympy.Eq(A, 0) & sympy.Eq(C, 0)


@pytest.mark.parametrize(
    "keys",
    [
        {"multiplicity": {"apple": 2}},
        {"space": "cherry <= 1"},
        {"rule": er.rules.Stubborn("apple")},
        {"rule": er.rules.Formula("max(X) * apple")},
        {"group": ["(ghost apple cherry)"]},
    ],
)
def test_whatever_tells_outcomes_apart_breaks_the_symmetry(keys):
    assert er.Problem(**PACMAN).symmetries.order() == 2
    assert er.Problem(**{**PACMAN, **keys}).symmetries.order() == 1


def test_a_distribution_is_fixed_when_its_atoms_change_places():
    atoms = [{"weight": "1/2", "point": [2, 1, 0]}, {"weight": "1/2", "point": [1, 2, 0]}]
    problem = er.Problem(**PACMAN, space={"distribution": atoms})
    orbit = er.orbit(problem)
    assert orbit.stabiliser.order() == 2 and sum(c.size for c in orbit.cosets) == orbit.size == 3
    assert not any(er.certify(problem).images())
    with pytest.raises(er.InputError, match="distribution"):
        problem.wins("A")


def test_an_mdp():
    problem = case("shutdown")
    d = problem.group.degree
    orbit = er.orbit(problem, [1, *[0] * (d - 1)])
    assert sum(c.size for c in orbit.cosets if c.winner == "B") == orbit.B
    assert problem.symmetries.is_subgroup(problem.group) and problem.wins("A").free_symbols


def test_conditions_are_in_the_users_symbols():
    x, y = sympy.symbols("x y", real=True)
    problem = er.Problem(outcomes=[x, y], A=[x], B=[y], rule="optimal", space=x <= 1)
    assert problem.wins("A") == (x > y) and problem.space.to_sympy() == (x <= 1)


@pytest.mark.parametrize("space", [{"each": "x >= 0"}, {"grid": [0, 1, 2]}])
def test_where_a_function_wins(space):
    condition = er.Problem(**OPEN, rule=best, space=space).wins("A")
    assert condition.subs({G: 2, A: 1, C: 0}) and not condition.subs({G: 1, A: 1, C: 0})


def test_a_parameters_sign_is_known():
    T = sympy.Symbol("T")
    problem = er.Problem(**OPEN, parameters={"T": "T > 0"}, rule=er.rules.Boltzmann("T"))
    assert problem.wins("A") == (sympy.exp(G / T) > sympy.exp(A / T) + sympy.exp(C / T))


def test_free_parameters():
    problem = er.Problem(**OPEN, parameters={"t": "t > 0"}, rule=er.rules.Satisfice("t"))
    assert problem.wins("A").subs({G: 2, A: 0, C: 0, sympy.Symbol("t"): 1})
    result = er.certify(problem)
    assert [len(points) for points in result.images([2, 0, 0], parameters={"t": 1})] == [1, 1, 1]
    for given, words in (({}, "one value of t"), ({"t": -1}, "range"), ({"t": 1, "s": 1}, "unknown")):
        with pytest.raises(er.InputError, match=words):
            result.images([2, 0, 0], parameters=given)


def test_refusals():
    free = er.Problem(outcomes={"a": 1, "b": "m"}, A=["a"], B=["b"], parameters={"m": "m >= 1"}, rule="optimal")
    huge = er.Problem(outcomes={"a": 1, "b": 10**30}, A=["a"], B=["b"], rule="optimal")
    for ask, words in (
        (lambda: free.group, "size is free"),
        (lambda: free.symmetries, "size is free"),
        (lambda: free.wins("A"), "size is free"),
        (lambda: free.space.to_sympy(), "size is free"),
        (lambda: huge.group, "2,000,000"),
        (lambda: huge.symmetries, "2,000,000"),
        (lambda: huge.wins("A"), "limit"),
        (lambda: er.Problem(**PACMAN).wins("ghost"), "side"),
        (lambda: er.Problem(**OPEN).wins("A"), "rule"),
        (lambda: er.certify(er.Problem(**PACMAN)).images([1, 2]), "expected 3"),
    ):
        with pytest.raises(er.InputError, match=words):
            ask()


def test_an_orbit_can_be_pickled():
    orbit = er.orbit(er.Problem(**PACMAN), [10, 5, 0])
    assert len(pickle.loads(pickle.dumps(orbit)).cosets) == 3


def test_an_orbit_that_cannot_be_listed(run, folder):
    (folder / "large.toml").write_text(LARGE)
    command = "orbit large.toml --at=2*3,1*40,0*1000057"
    plain, found = run(f"{command} --json").json, run(f"{command} --cosets --json").json
    assert plain.items() <= found.items() and len(found["cosets"]) == 4 * 41
    assert (found["symmetries"], found["stabiliser"]) == ("100! * 1000000!", "3! * 40! * 1000057!")
    assert found["cosets"][0] == {
        "representative": "()",
        "size": str(math.comb(100, 3) * math.comb(97, 40)),
        "winner": "A",
    }
    text = run(f"{command} --cosets").out
    assert "100! · 1000000!" in text and len(text.splitlines()) < 30


@pytest.mark.slow
def test_sizes_of_thousands_of_digits(run, folder):
    (folder / "large.toml").write_text(LARGE)
    orbit = er.orbit(er.load("large.toml"), [2] + [1] * 1000 + [0] * 999_099)
    assert orbit.size == sum(c.size for c in orbit.cosets) == math.comb(1_000_100, 1001) * 1001
    done = run("orbit large.toml --at=2*300000,1*300000,0*400100 --cosets")
    assert done.status == 3 and "digits in a coset's size" in done.err


def test_the_command_does_not_import_sympy(folder):
    done = process("orbit", "pacman.toml", "--at=10,5,0", "--cosets", python=["-X", "importtime"])
    assert done.returncode == 0 and "(ghost apple)" in done.stdout
    assert "sympy" not in {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("to", ["html", "latex"])
@pytest.mark.parametrize("outcomes", [{"a": 1, "b": 2}, {"a": 100, "b": 10**6}])
def test_exports_show_the_cosets(to, outcomes):
    result = er.certify(er.Problem(outcomes=outcomes, A=["a"], B=["b"], rule="optimal"))
    assert "double cosets" in er.export(result.certificate, to)
