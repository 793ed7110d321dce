"""An MDP's options, with names that are the same on every run. The kernel derives them again for itself."""

import dataclasses
from collections import Counter
from collections.abc import Mapping

from ...errors import InputError
from ...kernel.limits import MAX_VALUES, TooLarge, metered, within
from ...kernel.linear import Vector
from ...kernel.mdp import Mdp, Origin
from ...kernel.options import OTHER, A, B
from ...kernel.policies import MAX_POLICIES
from ...kernel.problem import Problem
from ...notation import encoding
from ...notation.names import Names
from ...supply import policies
from .. import sizes
from ..options import read_options
from ..problems import Source

_STATES_IN_A_NAME = 6
_ALLOWANCE = 20_000_000


def _names(mdp: Mdp, origins: Mapping[Vector, list[Origin]]) -> dict[str, Vector]:
    """After its first action if that is enough, and otherwise after the states that it spends time in."""

    def openings(origin: Origin) -> list[str]:
        own = [name for name, row in mdp.actions[origin.start] if row == origin.first]
        return [mdp.states[origin.start]] if mdp.compare == "start" else own

    options = {x: list(dict.fromkeys(name for o in found for name in openings(o))) for x, found in origins.items()}
    sharing = Counter(opening for found in options.values() for opening in found)
    order = {name: k for k, (name, _) in enumerate(mdp.actions[mdp.start])}
    found: dict[str, Vector] = {}
    for vector in sorted(options):
        start, _, visits = origins[vector][0]
        seen = [mdp.states[s] for s, _ in visits if mdp.criterion != "discounted" or s != start]
        name = "+".join(seen[:_STATES_IN_A_NAME] + ["…"] * (len(seen) > _STATES_IN_A_NAME))
        name = name or (mdp.states[start] if visits else "ended")
        if mdp.compare != "destination":
            opening = min(options[vector], key=lambda name: (sharing[name], order.get(name, 0)))
            name = opening + f":{name}" * (sharing[opening] > 1)
        unique, number = name, 1
        while unique in found:
            unique, number = f"{name}#{number + 1}", number + 1
        found[unique] = vector
    return found


def selects_nothing(mdp: Mdp, key: str) -> InputError:
    if key == "B" and mdp.B is None:
        return InputError('B: "rest" selects nothing, since every option is in A. List less in A.')
    return InputError(f"{key}: it selects nothing: no option lies wholly in these states. List more of them.")


def with_options(source: Source, problem: Problem, most: int = MAX_POLICIES) -> Source:
    """The same problem with its options listed. Raises TooLarge if there are too many policies."""
    mdp, states = problem.mdp, Names.of(problem)
    if mdp is None:
        return source
    if mdp.discounts:
        raise TooLarge("options cannot be listed under a free discount")
    with metered(_ALLOWANCE * most // MAX_POLICIES + _ALLOWANCE // 10):
        options, given = policies.derive(mdp, mdp.parts["C"], most)
    named = _names(mdp, options)
    sides = {name: mdp.side(options[vector]) for name, vector in named.items()}
    lists = {key: [name for name in named if sides[name] in s] for key, s in (("A", A), ("B", B), ("other", OTHER))}
    for key in "AB":
        if not lists[key]:
            raise selects_nothing(mdp, key)
    listed = read_options({**lists, "multiplicity": source.multiplicity}, states, source.rule, named)
    derivation = encoding.visits(given, listed)
    document = {**source.document, "options": list(map(encoding.option, listed)), "policies": derivation}
    within(sizes.count_values(document), MAX_VALUES // 2, "the number of values in the list of options")
    return dataclasses.replace(source, document=document)
