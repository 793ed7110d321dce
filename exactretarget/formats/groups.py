"""The [group] table and `witnesses`: permutations in cycle notation, or from sympy."""

import math
import re
from collections.abc import Mapping
from typing import Any

from ..errors import InputError, place, quoted
from ..kernel.group import Permutation, cycles, permutation
from ..kernel.limits import MAX_LISTED
from ..notation.names import Names
from . import values

_TOKEN = re.compile(r""""([^"]*)"|'([^']*)'|([^\s(),]+)|([()])""")


def _parse(text: str, names: Names) -> Permutation:
    malformed = InputError(f'cannot read {quoted(text)}. Write cycles of outcomes, such as "(a b)(c d e)".')
    images: dict[int, int] = {}
    cycle: list[int] | None = None
    for token in _TOKEN.finditer(text):
        if token[4] == "(" and cycle is None:
            cycle = []
        elif token[4] == ")" and cycle is not None:
            images.update(zip(cycle, cycle[1:] + cycle[:1], strict=True))
            cycle = None
        elif token[4] or cycle is None:
            raise malformed
        else:
            name = token[token.lastindex or 0]
            found = names.require(name)
            if found.stop - found.start > 1:
                raise InputError(f"{name!r} is a whole block. Name its outcomes: {name}_1, {name}_2 and so on.")
            if found.start in images or found.start in cycle:
                raise InputError(f"{quoted(text)} names {name!r} twice. Write it as disjoint cycles.")
            cycle.append(found.start)
    if cycle is not None or not text.strip():
        raise malformed
    return permutation(images.items())


def _generator(value: Any, names: Names) -> Permutation:
    if isinstance(value, str):
        return _parse(value, names)
    if type(value).__name__ == "Cycle":
        return _inside(permutation((int(i), int(j)) for i, j in value.items()), names)
    if not getattr(value, "is_Permutation", False):
        raise InputError(f'found {quoted(value)}, expected cycles as text, such as "(a b)".')
    return _inside(permutation(enumerate(map(int, value.array_form))), names)


def _inside(phi: Permutation, names: Names) -> Permutation:
    if phi and max(phi) >= names.d:
        raise InputError(f"a permutation moves {max(phi)}, but the outcomes are 0 to {names.d - 1}.")
    return phi


def _is_symmetric(generators: list[list[list[int]]], d: int) -> bool:
    """Whether they hold a cycle of all outcomes and a swap of two neighbours in it, as sympy's S_d does."""
    single = [generator[0] for generator in generators if len(generator) == 1]
    turns = [dict(zip(cycle, cycle[1:] + cycle[:1], strict=True)) for cycle in single if len(cycle) == d]
    return any(turn[s[0]] == s[1] or turn[s[1]] == s[0] for turn in turns for s in single if len(s) == 2)


def read_group(value: Any, names: Names) -> list[list[list[int]]] | None:
    """None for all of S_d."""
    with place("group"):
        kind = type(value).__name__
        if kind == "SymmetricPermutationGroup":  # it has a degree, and no generators
            if (degree := int(value.degree)) > names.d:
                raise InputError(f"it permutes {degree} things, but there are {names.d} outcomes.")
            return None if degree == names.d else [[[i - 1, i]] for i in range(1, degree)]
        if kind in ("Permutation", "Cycle"):
            raise InputError("found one permutation, expected a group or a list of generators. Put it in brackets.")
        if kind in ("Coset", "Polyhedron", "FreeGroup", "FpGroup", "FpSubgroup", "PolycyclicGroup"):
            raise InputError(f"a {kind} is no group of permutations of the outcomes. Use a PermutationGroup.")
        if isinstance(value, Mapping):
            value = values.needed(values.table(value, ["generators"]), "generators", '["(a b)"]')
    with place("group.generators"):
        found = [cycles(_generator(g, names)) for g in values.sequence(getattr(value, "generators", value))]
    # A subgroup's methods list its elements, which a large S_d has no need of.
    large = hasattr(value, "generators") and math.factorial(min(names.d, 32)) > MAX_LISTED
    return None if large and _is_symmetric(found, names.d) else found


def read_witnesses(value: Any, names: Names) -> tuple[Permutation, ...]:
    with place("witnesses"):
        if isinstance(value, str) or hasattr(value, "array_form"):
            raise InputError('found one permutation, expected a list of them. Put it in brackets: ["(a b)"].')
        if not (family := tuple(_generator(phi, names) for phi in values.sequence(value))):
            raise InputError('the list is empty. Name a permutation, such as "(a b)", or remove the key.')
        return family
