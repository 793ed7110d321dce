"""The real roots of polynomials, as FLINT isolates them."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import ctx, fmpz_poly

from ..kernel.numbers import ratio
from ..kernel.priors.check import Root
from ..kernel.priors.quotients import Polynomial

_BITS = 200


def _fraction(exact_ball: Any) -> Fraction:
    mantissa, exponent = map(int, exact_ball.man_exp())
    return Fraction(mantissa * Fraction(2) ** exponent)


@lru_cache(maxsize=10_000)
def _of_irreducible(p: Polynomial) -> list[Root]:
    if len(p) == 2:
        return [Root(p, ratio(-p[0], p[1]), ratio(-p[0], p[1]))]
    with ctx.workprec(_BITS):
        balls = [root.real for root, _ in fmpz_poly(list(p)).complex_roots() if root.imag.is_zero()]
        return [Root(p, _fraction(ball.lower()), _fraction(ball.upper())) for ball in balls]


def real_roots(polynomials: Iterable[Iterable[int]]) -> list[Root]:
    """In rising order, each once, with its irreducible polynomial. For a rational root both ends are the root."""
    factors = {tuple(map(int, factor.coeffs())) for p in polynomials for factor, _ in fmpz_poly(list(p)).factor()[1]}
    return sorted((root for factor in factors for root in _of_irreducible(factor)), key=lambda root: root.low)
