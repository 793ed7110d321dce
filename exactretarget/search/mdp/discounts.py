"""Upper bounds under a free discount, from the list of options at single values of it."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from ...kernel import linear
from ...kernel.group import Point
from ...kernel.limits import TooLarge, metered
from ...kernel.mdp import Mdp
from ...kernel.numbers import Number, simplest
from ...kernel.options import A, B, Option, multiset
from ...supply import policies
from ...supply.quotients import shared_roots
from ..arith.inhabitant import instances
from ..ledger import Ledger
from ..orbits import finite, probes

_POLICIES, _COMPARED, _VALUES = 500, 60, 6
_WORK, _EFFORT = 3_000_000, 300_000


def _merging(mdp: Mdp) -> Iterator[Number]:
    """The rational discounts in the range at which two options become one."""
    options = []
    for start, policy in policies.every(mdp, mdp.parts["C"], _COMPARED):
        visits = policies.for_any_discount(start, policy)
        visits[start] -= mdp.compare == "start"
        options.append([(i, c * x) for s, x in visits.items() for i, c in mdp.feature(s)])
    for first, second in itertools.combinations(options, 2):
        outcomes = {i for i, _ in first + second}
        leads = [sum(x for j, x in first if j == i) - sum(x for j, x in second if j == i) for i in outcomes]
        yield from (simplest(x) for x in shared_roots(leads) if mdp.discounts and linear.holds(mdp.discounts, [x]))


def special(mdp: Mdp) -> list[Number]:
    """As many of those as are found quickly."""
    found: list[Number] = []
    with metered(_WORK), suppress(TooLarge):
        found += _merging(mdp)
    return found


def _values(ledger: Ledger, mdp: Mdp) -> list[Point]:
    """Those at which options merge come first."""
    typical = list(itertools.islice(instances(ledger.problem.space), _VALUES))
    place = mdp.discount.terms[0][0] - ledger.problem.d
    merged = ((*typical[0][:place], x, *typical[0][place + 1 :]) for x in special(mdp))
    return list(dict.fromkeys([*merged, *typical]))[: 3 * _VALUES]


def orbits(ledger: Ledger) -> None:
    for values in _values(ledger, ledger.problem.mdp) if ledger.problem.mdp else ():
        mdp = ledger.problem.at(values).mdp
        if mdp is None:
            return
        with metered(_WORK):
            found, given = policies.derive(mdp, mdp.parts["C"], _POLICIES)
        options = tuple(Option(f"option {k}", x, mdp.side(found[x])) for k, x in enumerate(sorted(found), 1))
        if all(multiset(options, sides) for sides in (A, B)):
            instance = ledger.listed_at(values, (options, tuple(given)))
            if instance.problem.space.kind in ("reals", "grid"):
                probes.probe(instance, _EFFORT)
                finite.pack_probes(instance)
            else:
                finite.census(instance)
