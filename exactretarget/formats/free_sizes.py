"""Blocks whose sizes are free, and an n that depends on them."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import InputError, place, quoted
from ..kernel.limits import Invalid, Refused
from ..kernel.numbers import Extended
from ..kernel.problem import Problem
from ..kernel.sizes import Ratio, Sizes, whole_values
from ..kernel.term import Term, coordinates_of
from ..notation import encoding
from ..notation.names import Names, composed
from .parameters import Parameters

_ONLY = "Give the size a value, as with --set parameters.NAME=3."


def _sizes(parameters: Parameters, d: int, used: set[int]) -> Sizes:
    ranges = []
    for i, (name, condition) in enumerate(parameters.free.items(), d):
        try:
            ranges += [(i, *whole_values(condition))] if i in used else []
        except Invalid:
            cause = f"{name} is used in a size, and its range has no least whole number"
            raise InputError(
                f'{cause}, so the size may be negative or not whole. Write parameters.{name} = "{name} >= 1".'
            ) from None
    return Sizes((), tuple(ranges))


def with_free_sizes(data: Mapping[str, Any], parameters: Parameters, names: Names, document: dict[str, Any]) -> None:
    """Puts each free size in the document, in the place of the size with which its block was read."""
    written = data.get("outcomes")
    for number, (name, text) in enumerate(written.items() if isinstance(written, Mapping) else ()):
        if not parameters.free_in(text):
            continue
        with place(f"outcomes.{name}"):
            size = parameters.quotient(text, names.d)
            if size.below != 1:
                raise InputError(f"{quoted(text)} may not be whole. Use only sums and products, as in k * m.")
            if not isinstance(size.above, Term):
                raise InputError(f"{quoted(text)} does not depend on its parameters. Write the number.")
            if not _sizes(parameters, names.d, coordinates_of(size.above)).never_negative(size.above - 1):
                raise InputError(f"{quoted(text)} may be 0 or negative. Narrow [parameters], so that it is at least 1.")
            obstacles = {
                "a function or a table is about one size": document["rule"]["kind"] not in ("score", "bandit"),
                "a group's generators are about one size": document["group"] is not None,
                "an MDP has one size": document["mdp"] is not None,
                "listed points have one size": document["space"]["kind"] not in ("reals", "generic", "grid"),
            }
            for obstacle in (obstacle for obstacle, applies in obstacles.items() if applies):
                raise InputError(f"its size is free, but {obstacle}. {_ONLY}")
            if re.search(rf"(?<!\w){re.escape(composed(name))}_[1-9][0-9]*(?!\w)", composed(repr(dict(data)))):
                raise InputError(f"its size is free, so its outcomes cannot be named one by one. {_ONLY}")
        document["outcomes"][number][1] = encoding.polynomial(size.above)


def require_alike(decode: Callable[[], Problem]) -> None:
    """The kernel's words for a lottery or a constraint over a free block, with what to do."""
    try:
        decode()
    except Refused as refusal:
        raise InputError(f"outcomes: {refusal}. Use `each` for a constraint on all outcomes. {_ONLY}") from None


def read_target(text: str, claim: str, problem: Problem) -> Extended | Ratio:
    """n, as an expression in the problem's parameters."""
    listed: dict[str, Any] = {p.name: p.range for p in problem.space.free} | dict(problem.fixed)
    if not listed:
        raise InputError(f"{quoted(text)} is not a number, and the problem has no parameters. Write a number.")
    n = Parameters(listed).quotient(text, problem.d)
    used = coordinates_of(n.above) | coordinates_of(n.below)
    if not used <= {i for i, _, _ in (problem.sizes or Sizes((), ())).ranges}:
        raise InputError(f"{quoted(text)} has a free parameter that is in no block's size. Leave it out.")
    if not all(problem.never_negative(part - 1) for part in n):
        raise InputError(f"{quoted(text)} may be 0 or negative. Narrow [parameters], or use another n.")
    value = n if used else n.at(problem.d, ())
    if claim == "simple" or (
        claim == "retargetable" and (n.below != 1 if used else n.at(problem.d, ()).denominator != 1)
    ):
        raise InputError(f"{quoted(text)} may be no number of permutations. Use the claim tendency for fractions.")
    return value
