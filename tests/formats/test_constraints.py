import random

import pytest
import sympy
from sympy import And, Eq, Float, Interval, Ne, Not, Or, Symbol, oo

import exactretarget as er
from exactretarget.formats.constraints import read_constraint
from exactretarget.kernel import linear
from exactretarget.notation.names import Names
from tests.support import PACMAN, kernel_problem

GHOST, APPLE = sympy.symbols("ghost apple")


def where(space):
    return linear.unordered(kernel_problem({**PACMAN, "space": space}).space.where)


@pytest.mark.parametrize(
    ("assumption", "text"),
    [
        ("positive", "ghost > 0"),
        ("nonnegative", "ghost >= 0"),
        ("negative", "ghost < 0"),
        ("nonpositive", "ghost <= 0"),
        ("nonzero", "ghost != 0"),
        ("zero", "ghost == 0"),
        ("extended_positive", "ghost > 0"),
    ],
)
def test_a_symbols_sign_is_a_constraint(assumption, text):
    assert where(Symbol("ghost", **{assumption: True}) < APPLE) == where([text, "ghost < apple"])


@pytest.mark.parametrize(
    ("relation", "text"),
    [
        (Symbol("ghost", real=True) < 1, "ghost < 1"),
        (Ne(GHOST, APPLE), "ghost != apple"),
        (Float("0.99999999999999999999") > GHOST, "ghost < 1 - 10**-20"),
        (1 - Float("1e-20", 40) > GHOST, "ghost < 1 - 10**-20"),
        (Float("1e-400") > GHOST, "ghost < 10**-400"),
        (Float("0.1", 5) > GHOST, "ghost < 1/10"),
        (GHOST < 1 / 3, "ghost < 1/3"),
        (Interval(0, oo).as_relational(GHOST), "ghost >= 0"),
        (Interval.open(-oo, 2).as_relational(GHOST), "ghost < 2"),
        (Or(Eq(GHOST, oo), APPLE > 1, Not(And(oo > GHOST, -oo < GHOST))), "apple > 1"),
        (oo > GHOST, []),
    ],
)
def test_sympy_says_what_the_text_says(relation, text):
    assert where(relation) == where(text)


@pytest.mark.parametrize(
    ("relation", "words"),
    [
        (GHOST != APPLE, r"sympy\.Ne"),
        ([GHOST < 1, Symbol("apple", positive=True) > 0], "already decided"),
        (Symbol("ghost", integer=True) < 1, "integer=True"),
        (Symbol("ghost", irrational=True) < 1, "irrational=True"),
        (Symbol("ghost", integer=False) < 1, "integer=False"),
        (Eq(Symbol("ghost", imaginary=True), APPLE), "imaginary=True"),
        (Float(2, 30) / 3 > GHOST, "rounded"),
        (GHOST + oo * APPLE < 1, "not linear"),
    ],
)
def test_what_cannot_be_stated_is_refused(relation, words):
    with pytest.raises(er.InputError, match=words):
        where(relation)


@pytest.mark.parametrize("length", [199, 200, 201, 400, 401, 20_000])
def test_a_flat_sum_of_any_length(length):
    draw = random.Random(length)
    values = {"x": (1, 0, 0), "2*y": (0, 2, 0), "-x": (-1, 0, 0), "(x-y)": (1, -1, 0), "2**2": (0, 0, 4)}
    terms = [(draw.choice("+-"), draw.choice(list(values))) for _ in range(length)]
    x, y, one = (sum(int(f"{sign}1") * values[term][k] for sign, term in terms) for k in range(3))
    long, short = "".join(sign + term for sign, term in terms), f"({x}*x + {y}*y + {one})"
    shapes = ["{} < 1", "1 < {}", "3*({})-y > 0 or y < 0"] + ["not {0} < x < {0} # why"] * (length < 1000)
    for shape in shapes:
        found, right = (read_constraint(shape.format(s), Names([("x", None), ("y", None)])) for s in (long, short))
        assert found == right
