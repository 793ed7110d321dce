"""The sign of a term with no unknown in it, by ball arithmetic."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from threading import RLock
from typing import Any

from flint import arb, ctx, fmpq

from ..kernel.numbers import Number
from ..kernel.signs import GT, LT
from ..kernel.term import OPERATIONS, Node, Term, Value, argument, as_term, nodes_of, variable

_BITS = (64, 512, 8192)
_FLOAT_SLACK = fmpq(1, 2**44)  # a float of unknown origin is trusted to all but its last few digits
_precision = RLock()  # flint has one setting for all threads


def opaque(name: str, value: Value) -> Term:
    """A function that is known only through its balls: `name` is a method of `arb`."""
    return variable(Node(name, (as_term(value),)))


def near(value: float) -> Term:
    """Some real number that this float is close to."""
    return opaque("near", Fraction(value))


def _rational(number: Number) -> Any:
    return arb(fmpq(number.numerator, number.denominator))


@lru_cache(maxsize=100_000)
def _of_node(node: Node, bits: int) -> Any:
    if node.kind == "product":
        return math.prod(_of_node(factor, bits) for factor in node.arguments)
    first, *others = (_of_term(term, bits) for term in node.arguments)
    for other in others:
        first = first.max(other)
    if node.kind == "near":
        return first * arb(1, _FLOAT_SLACK)
    return first if node.kind == "max" else 1 / first if node.kind == "inverse" else getattr(first, node.kind)()


def _of_term(term: Term, bits: int) -> Any:
    return sum((_rational(c) * _of_node(v, bits) for v, c in term.terms), _rational(term.constant))


def _balls(term: Term) -> Iterator[Any]:
    for bits in _BITS:
        with _precision, ctx.workprec(bits):
            ball = _of_term(term, bits)
        yield ball


def sign(term: Term) -> int | None:
    """None if the term may be zero."""
    return next((GT if ball > 0 else LT for ball in _balls(term) if ball > 0 or ball < 0), None)


def rough(value: Value) -> float:
    """For display, and to see whether floats went astray. It decides nothing."""
    if isinstance(value, Term):
        return float(next((ball for ball in _balls(value) if ball.rel_accuracy_bits() > 40), 0))
    return float(value) if -(10**308) < value < 10**308 else math.inf if value > 0 else -math.inf


def long_float(value: Value) -> float | None:
    """A float in this value that stands for no short number."""
    found = (argument(node, "near") for node in nodes_of([value]))
    return next((float(term.constant) for term in found if term), None)


def unstated(value: Value) -> str | None:
    """A function in this value that a certificate has no node for."""
    kind = next((node.kind for node in nodes_of([value]) if node.kind not in OPERATIONS), None)
    return "π or atan" if kind == "atan" else kind
