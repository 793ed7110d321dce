"""What is known about nodes. Each axiom takes terms, and gives a term with the signs that it can have in a region.

docs/theory.md proves each. A premise that the region does not settle makes the conclusion weaker, never wrong.
"""

from collections.abc import Callable
from functools import reduce

from .signs import ANY, EQ, GT, LT, greater, multiplied
from .term import Value, candidates, exp, inverse, log

Known = Callable[[Value], int]  # the signs that a term can have in the region
Conclusion = tuple[Value, int]


def _product(known: Known, x: Value, y: Value) -> Conclusion:
    return x * y, multiplied(known(x), known(y)) & (EQ | GT if x == y else ANY)


def _maximum(known: Known, m: Value, x: Value) -> Conclusion:
    return m - x, reduce(greater, (known(candidate - x) for candidate in candidates(m)))


def _inverse(known: Known, x: Value) -> Conclusion:
    return x * inverse(x) - 1, ANY if known(x) & EQ else EQ


def _inverse_sign(known: Known, x: Value) -> Conclusion:
    return inverse(x), known(x)


def _exp_rises(known: Known, x: Value, y: Value) -> Conclusion:
    return exp(x) - exp(y), known(x - y)


def _exp_tangent(known: Known, x: Value, y: Value) -> Conclusion:
    return exp(x) - exp(y) * (1 + x - y), EQ | GT


def _log_rises(known: Known, x: Value, y: Value) -> Conclusion:
    return log(x) - log(y), ANY if (known(x) | known(y)) & (LT | EQ) else known(x - y)


def _exp_log(known: Known, x: Value) -> Conclusion:
    return exp(log(x)) - x, EQ if known(x) == GT else ANY


AXIOMS: dict[str, tuple[int, Callable[..., Conclusion]]] = {  # with the number of terms that each takes
    "product": (2, _product),
    "maximum": (2, _maximum),
    "inverse": (1, _inverse),
    "inverse-sign": (1, _inverse_sign),
    "exp-rises": (2, _exp_rises),
    "exp-tangent": (2, _exp_tangent),
    "log-rises": (2, _log_rises),
    "exp-log": (1, _exp_log),
}
