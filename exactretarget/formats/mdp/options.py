"""An MDP's options, with names that are the same on every run. The kernel derives them again for itself."""

import dataclasses
from collections import Counter
from collections.abc import Mapping

from ...errors import InputError
from ...kernel.limits import MAX_VALUES, metered, within
from ...kernel.linear import Vector
from ...kernel.mdp import Mdp
from ...kernel.options import OTHER, A, B
from ...kernel.problem import Problem
from ...notation import encoding
from ...notation.names import Names
from ...supply import policies
from .. import sizes
from ..options import read_options
from ..problems import Source

_STATES_IN_A_NAME = 6
_ALLOWANCE = 20_000_000


def _names(mdp: Mdp, states: Names, options: Mapping[Vector, set[int]]) -> dict[str, Vector]:
    """After its first action if that is enough, and otherwise after the states that it spends time in."""
    sharing = Counter(action for actions in options.values() for action in actions)
    found: dict[str, Vector] = {}
    for vector in sorted(options):
        seen = [states.outcome(s) for s, _ in vector if mdp.criterion != "discounted" or s != mdp.start]
        name = "+".join(seen[:_STATES_IN_A_NAME] + ["…"] * (len(seen) > _STATES_IN_A_NAME))
        name = name or (states.outcome(mdp.start) if vector else "ended")
        if mdp.compare == "first-action":
            action = min(options[vector], key=lambda k: (sharing[k], k))
            name = mdp.actions[mdp.start][action][0] + f":{name}" * (sharing[action] > 1)
        unique, number = name, 1
        while unique in found:
            unique, number = f"{name}#{number + 1}", number + 1
        found[unique] = vector
    return found


def selects_nothing(mdp: Mdp, key: str) -> InputError:
    if key == "B" and mdp.B is None:
        return InputError('B: "rest" selects nothing, since every option is in A. List less in A.')
    advice = " A discounted option always visits the start, so list that too." * (mdp.criterion == "discounted")
    return InputError(f"{key}: it selects nothing: no option lies wholly in these states. List more of them.{advice}")


def with_options(source: Source, problem: Problem) -> Source:
    """The same problem with its options listed. Raises TooLarge if there are too many policies."""
    mdp, states = problem.mdp, Names.of(problem)
    if mdp is None:
        return source
    with metered(_ALLOWANCE):
        options, results = policies.derive(mdp)
    named = _names(mdp, states, options)
    sides = {name: mdp.side(vector, options[vector]) for name, vector in named.items()}
    lists = {key: [name for name in named if sides[name] in s] for key, s in (("A", A), ("B", B), ("other", OTHER))}
    for key in "AB":
        if not lists[key]:
            raise selects_nothing(mdp, key)
    listed = read_options({**lists, "multiplicity": source.multiplicity}, states, source.rule, named)
    derivation = policies.written(results, {o.vector: number for number, o in enumerate(listed)})
    document = {**source.document, "options": list(map(encoding.option, listed)), "policies": derivation}
    within(sizes.count_values(document), MAX_VALUES // 2, "the number of values in the list of options")
    return dataclasses.replace(source, document=document)
