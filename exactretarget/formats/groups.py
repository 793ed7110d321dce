"""The [group] table and `witnesses`: permutations in cycle notation, or from sympy."""

import re
from collections.abc import Mapping
from typing import Any

from ..errors import InputError, place, quoted
from ..kernel.group import Permutation, cycles, permutation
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
    if not hasattr(value, "array_form"):
        raise InputError(f'found {quoted(value)}, expected cycles as text, such as "(a b)".')
    phi = permutation(enumerate(map(int, value.array_form)))
    if phi and max(phi) >= names.d:
        raise InputError(f"a permutation moves {max(phi)}, but the outcomes are 0 to {names.d - 1}.")
    return phi


def read_group(value: Any, names: Names) -> list[list[list[int]]]:
    with place("group"):
        if isinstance(value, Mapping):
            value = values.needed(values.table(value, ["generators"]), "generators", '["(a b)"]')
    with place("group.generators"):
        return [cycles(_generator(g, names)) for g in values.sequence(getattr(value, "generators", value))]


def read_witnesses(value: Any, names: Names) -> tuple[Permutation, ...]:
    with place("witnesses"):
        if isinstance(value, str) or hasattr(value, "array_form"):
            raise InputError('found one permutation, expected a list of them. Put it in brackets: ["(a b)"].')
        if not (family := tuple(_generator(phi, names) for phi in values.sequence(value))):
            raise InputError('the list is empty. Name a permutation, such as "(a b)", or remove the key.')
        return family
