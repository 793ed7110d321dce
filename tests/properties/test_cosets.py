"""Groups, double cosets, conditions and images, against brute force over all of G."""

import itertools
import random
from fractions import Fraction

import pytest
import sympy
from sympy.combinatorics import Permutation, PermutationGroup

import exactretarget as er
from tests.support import kernel_problem

RULES = [
    "optimal",
    "frac-optimal",
    {"name": "satisfice", "threshold": 1},
    {"name": "best-of-k", "k": 2},
    {"name": "boltzmann", "temperature": 2},
    {"formula": "max(X) + o0 * len(X)"},
    {"formula": "sum(X) / sum(C) if sum(C) != 0 else min(X)"},
    {"name": "bandit", "epsilon": "1/4", "trials": 2},
]
SPACES = [[], [], "o0 <= 1", ["o1 <= 2", "o2 <= 2"], "max(o0, o1) >= min(o2, 1)", {"grid": [0, 1, 2, 3]}]


def act(phi, point):
    return tuple(point[i] for i in (~phi).array_form)


def elements(group):
    """From the generators alone, whatever order the group says it has."""
    return set(PermutationGroup(list(group.generators)).generate())


def drawn(rng, most=5):
    d = rng.randint(3, most)
    names = [f"o{i}" for i in range(d)]
    pairs = rng.sample(list(itertools.combinations(names, 2)), rng.choice([0, 0, 2, 3]))
    options = {"".join(pair): dict.fromkeys(pair, "1/2") for pair in pairs}
    listed = [*options, *(names if len(options) < 3 else [])]
    cut = rng.randint(1, 2)
    keys = {"outcomes": names, "options": options, "A": listed[:cut], "B": listed[cut:]}
    keys |= {"rule": rng.choice(RULES), "space": rng.choice(SPACES)}
    if rng.random() < 0.6:
        keys["group"] = PermutationGroup([Permutation(rng.sample(range(d), d)) for _ in range(rng.randint(1, 2))])
    return er.Problem(**keys), tuple(rng.randint(0, 3) for _ in names)


def require_partition(problem, theta, leaf, at=True):
    orbit, G, H = er.orbit(problem, theta if at else None), elements(problem.group), elements(problem.symmetries)
    assert G >= H and problem.symmetries.order() == len(H)
    assert elements(orbit.stabiliser) == {g for g in G if act(g, theta) == theta}
    assert orbit.stabiliser.order() == len(elements(orbit.stabiliser))
    covered = []
    for coset in orbit.cosets:
        points = {act(coset.representative * h, theta) for h in H}
        assert coset.representative in G and len(points) == coset.size
        assert {leaf(point) for point in points} == {coset.winner}
        covered += points
    assert sorted(covered) == sorted(p for p in {act(g, theta) for g in G} if leaf(p) != "outside")
    for side in ("A", "B", "tie"):
        assert sum(c.size for c in orbit.cosets if c.winner == side) == getattr(orbit, side)


@pytest.mark.parametrize("seed", range(120))
def test_cosets_partition_the_orbit(seed):
    problem, theta = drawn(random.Random(seed))
    require_partition(problem, theta, kernel_problem(problem).leaf)


@pytest.mark.parametrize("seed", range(40))
def test_symmetries_are_all_that_keep_the_options(seed):
    rng = random.Random(seed)
    edges = [frozenset(e) for e in rng.sample(list(itertools.combinations(range(6), 2)), rng.randint(3, 6))]
    options = {f"e{k}": [int(i in edge) for i in range(6)] for k, edge in enumerate(edges)}
    generators = [Permutation(rng.sample(range(6), 6)) for _ in range(2)]
    keys = {"group": PermutationGroup(generators)} if seed % 2 else {}
    problem = er.Problem(outcomes={"o": 6}, options=options, A=["e0"], B=list(options)[1:], rule="optimal", **keys)

    def keeps(g):
        moved = [frozenset(g.array_form[i] for i in edge) for edge in edges]
        return moved[0] == edges[0] and set(moved) == set(edges)

    assert elements(problem.symmetries) == set(filter(keeps, elements(problem.group)))
    require_partition(problem, (2, 1, 1, 0, 0, 0), kernel_problem(problem).leaf)


def test_listed_points_are_kept_only_by_their_own_symmetries():
    keys = {"outcomes": list("abcd"), "A": ["a"], "B": list("bcd"), "rule": "optimal"}
    problem = er.Problem(**keys, space={"points": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]})
    assert problem.symmetries.order() == 2
    require_partition(problem, (1, 0, 0, 0), kernel_problem(problem).leaf)


@pytest.mark.parametrize("seed", range(40))
def test_wins_agrees_with_the_kernel(seed):
    rng = random.Random(seed)
    problem, _ = drawn(rng, 3 + seed % 2)
    kernel, symbols = kernel_problem(problem), sympy.symbols(f"o:{kernel_problem(problem).d}")
    side = rng.choice(["A", "B", "tie"])
    condition = problem.wins(side)
    for _ in range(6):
        point = tuple(Fraction(rng.randint(-2, 3), rng.choice([1, 1, 2])) for _ in symbols)
        found = condition.xreplace(dict(zip(symbols, map(sympy.Rational, point), strict=True)))
        assert bool(found) == (kernel.verdict(point) == side), (condition, point)


@pytest.mark.parametrize("seed", range(15))
def test_images_are_disjoint_and_favour_b(seed):
    rng = random.Random(seed)
    names = list("abcde")[: rng.randint(3, 5)]
    space = rng.choice([[], {"grid": [0, 1, 2]}, "b <= 1"][: 2 + (len(names) < 5)])
    problem = er.Problem(outcomes=names, A=names[:1], B=names[1:], rule=rng.choice(RULES[:3]), space=space)
    result, theta, leaf = er.certify(problem), [rng.randint(0, 2) for _ in names], kernel_problem(problem).leaf
    X, *images = ({tuple(map(int, p)) for p in points} for points in result.images(theta))
    assert {p for p in itertools.permutations(theta) if leaf(p) == "A"} == X
    assert len(images) == result.degree.lower and len(set().union(*images)) == len(images) * len(X)
    assert all(leaf(p) == "B" for image in images for p in image)
