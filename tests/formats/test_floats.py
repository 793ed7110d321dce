import math
import random
from fractions import Fraction

import pytest

from exactretarget.errors import InputError
from exactretarget.notation.numbers import meaning, read_number


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        (1 - 0.95, "1/20"),
        (0.1 + 0.2, "3/10"),
        (0.1 / 3, "1/30"),
        (1 - 0.99999, "1e-5"),
        (-3 * 1e-9, "-3e-9"),
        (1000.1 * 3, "3000.3"),
        (1 - 1e-8, "0.99999999"),
        (1e300 * 3, "3e300"),
        (0.0, "0"),
    ],
)
def test_a_computed_float_means_the_short_fraction_beside_it(value, meant):
    assert meaning(value) == read_number(value) == Fraction(meant)


def test_every_complement_of_three_digits_is_read():
    assert all(meaning(1 - k / 1000) == Fraction(1000 - k, 1000) for k in range(1000))


@pytest.mark.parametrize(
    "value", [math.pi, math.e, math.sqrt(2), math.exp(-40), math.exp(20), 1 - 0.9 - 0.1, 1 + 1e-14]
)
def test_other_floats_mean_no_fraction(value):
    assert meaning(value) is None


def test_random_doubles_mean_no_fraction():
    draw = random.Random(0)
    assert all(meaning(draw.random() * 10.0 ** draw.randint(-20, 20)) is None for _ in range(3000))


def test_a_float_given_as_data_may_be_long():
    assert read_number(0.123456789012345) == Fraction("0.123456789012345")
    assert read_number(123456 / 999983) == Fraction(123456, 999983)
    with pytest.raises(InputError, match="Pass a Fraction"):
        read_number(math.pi)
