"""Sympy's sets, symbols, expressions and groups, and abs, max and min, say what a file's keys say."""

import itertools
import random
from fractions import Fraction

import pytest
import sympy
from sympy import Abs, Complement, FiniteSet, Intersection, Interval, Max, Min, Range, Rational, S, Union, oo
from sympy import combinatorics as groups
from sympy.combinatorics.perm_groups import Coset, SymmetricPermutationGroup

import exactretarget as er
from tests.support import PACMAN, kernel_problem

G, A, C = sympy.symbols("ghost apple cherry")
UNIT = Interval(0, 1)
POINTS = list(itertools.product([-1, 0, Fraction(1, 2), 1, 2], repeat=3))
BLOCKS = {"outcomes": {"stay": 2, "leave": 3}, "A": ["stay"], "B": ["leave"], "rule": "optimal"}
FREE = {**BLOCKS, "outcomes": {"stay": 1, "leave": "m"}, "parameters": {"m": "m >= 1"}}


def read(**keys):
    return kernel_problem({**PACMAN, **keys})


def inside(space):
    found = read(space=space).space
    return [point for point in POINTS if point in found]


@pytest.mark.parametrize(
    ("keys", "twin"),
    [
        ({"space": UNIT**3}, {"space": {"each": ["x >= 0", "x <= 1"]}}),
        ({"space": UNIT * UNIT**2}, {"space": {"each": "0 <= x <= 1"}}),
        ({"space": S.Reals**3}, {}),
        ({"space": FiniteSet(0, 1, 2) ** 3}, {"space": {"grid": [0, 1, 2]}}),
        ({"space": Range(3) ** 3}, {"space": {"grid": [0, 1, 2]}}),
        ({"space": FiniteSet((1, 0, 0), (0, 0.5, 0))}, {"space": {"points": [[1, 0, 0], [0, "1/2", 0]]}}),
        ({"space": {"each": Interval.open(0, oo), "distinct": True}}, {"space": {"each": "x > 0", "distinct": True}}),
        ({"space": [FiniteSet(0, 1) ** 3, G <= A]}, {"space": {"grid": [0, 1], "where": "ghost <= apple"}}),
        ({"outcomes": (G, A, C), "A": [G], "B": {A}, "other": [C]}, {"B": ["apple"], "other": ["cherry"]}),
        ({"outcomes": sympy.symbols("ghost apple cherry", positive=True)}, {"space": {"each": "x > 0"}}),
        ({"A": [sympy.Symbol("ghost", nonpositive=True)]}, {"space": "ghost <= 0"}),
        ({"multiplicity": {A: 2}}, {"multiplicity": {"apple": 2}}),
        ({"rule": er.rules.Stubborn(G)}, {"rule": er.rules.Stubborn("ghost")}),
        (
            {"options": {"coin": (A + C) / 2 - 0.1 * G}, "B": ["coin"]},
            {"options": {"coin": ["-1/10", "1/2", "1/2"]}, "B": ["coin"]},
        ),
        ({"B": [2 * A - C]}, {"options": {"2*apple - cherry": [0, 2, -1]}, "B": ["2*apple - cherry"]}),
        ({"group": SymmetricPermutationGroup(3)}, {}),
        ({"group": SymmetricPermutationGroup(2)}, {"group": ["(ghost apple)"]}),
        ({"group": [groups.Cycle(0, 2)]}, {"group": ["(ghost cherry)"]}),
        ({"group": groups.AlternatingGroup(3)}, {"group": ["(ghost apple cherry)"]}),
    ],
    ids=str,
)
def test_it_is_the_problem_of_its_twin(keys, twin):
    assert read(**keys) == read(**twin)


def test_every_kind_of_group():
    product = groups.DirectProduct(groups.CyclicGroup(2), groups.SymmetricGroup(3))
    for group in (groups.DihedralGroup(5), groups.AbelianGroup(2, 3), product, product.derived_subgroup()):
        assert set(er.Problem(**BLOCKS, group=group).group.elements) == set(group.elements)
    large = er.Problem(**{**BLOCKS, "outcomes": {"stay": 10, "leave": 40}}, group=groups.SymmetricGroup(50))
    assert er.certify(large).degree.lower == 4
    assert not kernel_problem(
        {**BLOCKS, "outcomes": {"stay": 5, "leave": 5}, "group": groups.DihedralGroup(10)}
    ).group.full


def line(rng):
    """A set of numbers, and its twin as a constraint on {0}."""
    low, high = sorted(rng.sample([-1, 0, 1, 2], 2))
    return rng.choice(
        [
            (Interval(low, high), f"{low} <= {{0}} <= {high}"),
            (Interval.Lopen(low, high), f"{low} < {{0}} <= {high}"),
            (Interval.open(-oo, high), f"{{0}} < {high}"),
            (FiniteSet(low, high), f"({{0}} == {low} or {{0}} == {high})"),
            (Range(low, high + 1), f"({' or '.join(f'{{0}} == {k}' for k in range(low, high + 1))})"),
            (Interval(-oo, low) + FiniteSet(high), f"({{0}} <= {low} or {{0}} == {high})"),
        ]
    )


def box(rng):
    sets, texts = zip(*([line(rng)] * 3 if rng.random() < 0.3 else [line(rng) for _ in range(3)]), strict=True)
    return sympy.ProductSet(*sets), " and ".join(map(str.format, texts, PACMAN["outcomes"]))


@pytest.mark.parametrize("seed", range(60))
def test_a_set_agrees_with_its_twin(seed):
    rng = random.Random(seed)
    (first, one), (second, two) = box(rng), box(rng)
    operation, word = rng.choice([(Union, "or"), (Intersection, "and"), (Complement, "and not")])
    assert inside(first) == inside(one)
    assert inside(operation(first, second, evaluate=False)) == inside(f"({one}) {word} ({two})")


def piecewise(rng, depth):
    if not depth:
        return rng.choice([G, A, C, G - A, Rational(1, 2)])
    x, y = piecewise(rng, depth - 1), piecewise(rng, rng.randrange(depth))
    return rng.choice([lambda: Abs(x), lambda: Max(x, y), lambda: Min(x, y, 1), lambda: x - 2 * y])()


@pytest.mark.parametrize("seed", range(40))
def test_abs_max_and_min_mean_what_python_means(seed):
    rng = random.Random(seed)
    left, relation = piecewise(rng, 3) + G / 3, rng.choice(["<", "<=", "==", "!=", ">=", ">"])
    text = f"{left} {relation} cherry".lower()
    code = compile(text.replace("1/2", "Fraction(1, 2)"), "", "eval")
    names = PACMAN["outcomes"]
    right = [p for p in POINTS if eval(code, {"Fraction": Fraction, **dict(zip(names, map(Fraction, p), strict=True))})]
    assert inside(text) == inside(sympy.Rel(left, C, relation, evaluate=False)) == right
    assert inside(f"not {text}") == [p for p in POINTS if p not in right]


def test_the_extremes_of_a_block():
    space = kernel_problem({**BLOCKS, "space": ["max(leave) >= 1", "abs(stay) <= 1"]}).space
    assert (1, -1, 0, 0, 1) in space and (1, -1, 0, 0, 0) not in space and (1, -2, 0, 0, 1) not in space


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"space": UNIT**2}, "dimension 2, expected 3"),
        ({"space": UNIT}, r"Interval\(0, 1\)\*\*3"),
        ({"space": S.Integers**3}, "Integers"),
        ({"space": S.Rationals * UNIT**2}, "Rationals"),
        ({"space": Range(0, oo) ** 3}, "Range"),
        ({"space": sympy.ConditionSet(G, G > 0, S.Reals) ** 3}, "ConditionSet"),
        ({"space": S.EmptySet}, "empty"),
        ({"space": Union(UNIT**3, UNIT**2)}, "mixes"),
        ({"space": Interval(0, sympy.pi) ** 3}, "pi"),
        ({"space": FiniteSet(0, sympy.sqrt(2)) ** 3}, "sqrt"),
        ({"space": {"each": Interval(0, sympy.Symbol("x"))}}, "cannot depend"),
        ({"space": sympy.floor(G) < 1}, "floor"),
        ({"space": "max(ghost) < 1"}, "two arguments"),
        ({"space": "abs(ghost, apple) < 1"}, "one argument"),
        ({"space": "max(ghost, apple, key=abs) < 1"}, "not linear"),
        ({"space": "abs(ghost) * apple < 1"}, "not linear"),
        ({"space": " + ".join(f"abs(ghost - {k})" for k in range(13)) + " < 99"}, "limit of 4,096"),
        ({**BLOCKS, "space": "max(stay, leave) > 0"}, "could mean"),
        ({"outcomes": sympy.symbols("ghost apple cherry", integer=True)}, "integer=True"),
        ({"outcomes": [G, A, C + 1]}, "expected a name"),
        ({"B": [A * C]}, "not linear"),
        ({"B": [Max(A, C)]}, "not linear"),
        ({"B": [A + 1]}, "constant term"),
        ({"B": [A + sympy.Symbol("pear")]}, "pear"),
        ({"B": [A + C], "options": {"apple + cherry": [1, 0, 0]}}, "Rename"),
        ({"group": groups.SymmetricGroup(4)}, "outcomes are 0 to 2"),
        ({"group": SymmetricPermutationGroup(4)}, "4 things"),
        ({"group": groups.free_group("r")[0]}, "FreeGroup"),
        ({"group": Coset(groups.Permutation(0, 1, 2), groups.CyclicGroup(3))}, "Coset"),
        ({"group": groups.Permutation(0, 1, 2)}, "one permutation"),
        ({**FREE, "space": UNIT**3}, "size is free"),
        ({**FREE, "group": SymmetricPermutationGroup(3)}, "size is free"),
        ({**FREE, "space": "max(leave) >= 1"}, "outcomes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_stated_is_refused(keys, words):
    with pytest.raises(er.InputError, match=words):
        read(**keys)
