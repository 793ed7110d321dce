"""Regions of parameters, given by the signs that some forms have there; and the signs that plainly follow."""

import itertools
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache, reduce

from . import enclosure
from .limits import OutOfWork, TooLarge, require
from .linear import Form, difference, form_of
from .signs import ANY, GT, LT, added, flipped, multiplied, sign
from .space import Space
from .term import Term, Value, Variable, argument, factors, is_constant

Region = Mapping[Form, int]  # a form that is not mentioned may have any sign


def whole_space(space: Space) -> dict[Form, int]:
    """What holds at every permutation of every point of Θ."""
    require(not space.finite, "a proof by regions needs a space that is not finite")
    pairs = itertools.combinations(range(space.group.d), 2) if space.distinct else ()
    return {difference(i, j): LT | GT for i, j in pairs}


def _of_factor(factor: Variable, times: int) -> int:
    if argument(factor, "exp"):
        return GT
    inverted = argument(factor, "inverse")
    signs = signs_in({}, inverted) if inverted else ANY
    return signs if times % 2 else multiplied(signs, signs) & ~LT


@lru_cache(maxsize=100_000)
def evident(form: Form) -> int:
    """The signs that a form can have anywhere: exponentials are positive, and squares are not negative."""
    if form.linear:
        return ANY if form.terms else sign(form.constant)
    if is_constant(form.value):
        try:
            return enclosure.sign(Term(*form))
        except OutOfWork:
            raise
        except TooLarge:
            return ANY
    summands = (
        reduce(multiplied, itertools.starmap(_of_factor, Counter(factors(v)).items()), sign(coefficient))
        for v, coefficient in form.terms
    )
    return reduce(added, summands, sign(form.constant))


def form_signs(region: Region, form: Form) -> int:
    return region.get(form, ANY) & evident(form)


def signs_in(region: Region, value: Value) -> int:
    form, negated = form_of(value)
    return flipped(form_signs(region, form)) if negated else form_signs(region, form)
