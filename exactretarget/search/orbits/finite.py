"""Whole orbits, point by point: all of a finite Θ, or the probes of an infinite one."""

from ...kernel import orbits
from ...kernel.evidence.cover import Cover, Orbits
from ...kernel.group import Permutation, Point
from ...kernel.limits import metered, within
from ...kernel.rules import Function
from ...kernel.space import expand
from ...supply import orbits as supplied
from ..ledger import ALLOWANCE, Ledger
from . import costs, probes
from .packing import offer_bound, offer_count, pack, select

_PROBE_WORK = 1_000_000


def census(ledger: Ledger) -> None:
    if ledger.tendency.lower < ledger.wanted_tendency:
        within(costs.of_census(ledger.problem), ALLOWANCE // 2, "the work of counting every orbit")
        with metered(ALLOWANCE):
            found = supplied.census(ledger.problem)
        ledger.offer(*found)


def packings(ledger: Ledger) -> None:
    problem, n = ledger.problem, ledger.wanted_degree
    packed: list[tuple[Point, list[Permutation]]] = []
    for point in problem.space.representatives():
        if n <= ledger.degree.lower:
            return
        with metered(ALLOWANCE):
            X, Y = orbits.sides(problem, point)
        if X:
            # The first family is tried first, so that one serves every orbit where it can.
            family = select(packed[0][1], X, Y, n, problem.d) if packed else []
            if len(family) < n:
                packing = pack(ledger, X, Y, n)
                if len(Y) // len(X) < ledger.degree.upper:
                    offer_count(ledger, point)
                offer_bound(ledger, point, packing)
                family = packing.family
            n = min(n, len(family))
            packed.append((min(X), family))
    if packed and n > ledger.degree.lower:
        offer_packings(ledger, [(point, family[: int(n)]) for point, family in packed])


def offer_packings(ledger: Ledger, packed: list[tuple[Point, list[Permutation]]]) -> None:
    families: list[list[Permutation]] = []
    for _, family in packed:
        if family not in families:
            families.append(family)
    exceptions = [(point, families.index(family)) for point, family in packed if family != families[0]]
    ledger.offer(Cover(len(families[0]), tuple(map(ledger.words.family, families)), Orbits(tuple(exceptions))))


def pack_probes(ledger: Ledger) -> None:
    """The count of an orbit can allow more images than fit."""
    problem, left = ledger.problem, _PROBE_WORK
    for runs in ledger.samples:
        if ledger.degree.lower >= ledger.wanted_degree or problem.d > probes.LISTED_OUTCOMES:
            return
        size = costs.size(runs, ledger.words)
        if size <= 720 and (cost := size * (100 + costs.of_verdict(problem))) <= left:
            left -= cost
            point = expand(runs)
            offer_bound(ledger, point, pack(ledger, *orbits.sides(problem, point), ledger.wanted_degree))


def observed(ledger: Ledger) -> None:
    """The orbits on which a function was run, where it could not be traced."""
    problem, done = ledger.problem, set[Point]()
    seen = problem.rule.seen if isinstance(problem.rule, Function) else None
    for point, winner in seen.items() if isinstance(seen, dict) else ():
        if winner == "A" and point not in done:
            values = point[problem.d :]
            X, Y = orbits.sides(problem.at(values), point[: problem.d])
            done.update(p + values for p in X)
            offer_count(ledger, point)
            offer_bound(ledger, point, pack(ledger, X, Y, ledger.wanted_degree))
