"""The checker for `chance` and `power`. A certificate is accepted in one place: the last line of `check`."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .. import linear
from ..arithmetic import AT_A_POINT
from ..evidence.fact import Bounds
from ..limits import at, require, tick
from ..linear import Condition
from ..mdp import Mdp, Origin, Policy
from ..numbers import Number, plus, ratio
from ..options import Option
from ..policies import Visits, by_option, origin, origins
from ..problem import Problem
from ..signs import EQ
from ..term import Term, Value
from .boxes import UNBOUNDED, Enclosures, enclosed
from .ceiling import Ceiling
from .cells import Chamber, InCell
from .integrand import CHANCES, RESULTS, Integrand, Theta, Traced, dealt
from .marginals import Prior
from .pyramids import Row
from .quotients import Polynomial, Quotient, Scalar, over, roots, sign_at, times

_PLACES = 10**15  # a bound that is not exact is rounded outwards to this


class Root(NamedTuple):
    """The polynomial's one root above `low` and at most at `high`."""

    polynomial: Polynomial
    low: Number
    high: Number


class Piece(NamedTuple):
    atoms: int  # the first so many are evaluated, where nothing is continuous or free
    cells: Sequence[Sequence[Sequence[Row]]]  # for each of the first so many atoms
    boxes: Sequence[int | None]  # none, or the steps of a subdivision


class Integral(NamedTuple):
    """With a free parameter there is a piece between each two break points. Otherwise there is one, and no break."""

    state: int | None  # for POWER
    policies: Sequence[Visits] | None  # from that state; or of an MDP whose discount is free
    breaks: Sequence[Root]
    pieces: Sequence[Piece]
    chosen: Sequence[Policy] | None = None  # for POWER: if `policies` are only these, which bound it from below


class Found(NamedTuple):
    """What one piece establishes."""

    bounds: Sequence[Bounds]  # on each result
    closed: tuple[bool, ...] = ()  # whether they hold at its two break points too


@dataclass(frozen=True)
class Certificate:
    problem: Problem
    prior: Prior
    traced: Traced | None
    integrals: Sequence[Integral]
    stated: Sequence[Sequence[Sequence[Bounds]]]  # for each integral, piece and result


@dataclass(frozen=True)
class Checked(Certificate):
    found: Sequence[Sequence[Found]]


def _origins(mdp: Mdp, integral: Integral, given: Sequence[Visits]) -> Iterator[Origin]:
    state, chosen = integral.state, integral.chosen
    if state is None or chosen is None:
        return origins(mdp, mdp.parts["C"] if state is None else [mdp.part(state)], given)
    for policy in chosen:
        tick(sum(2 + len(row) for row in policy.values()))
        closed = all(t in policy for row in policy.values() for t, _ in row)
        require(closed and state in policy, "a policy has no move in a state that it gets to")
    return (origin(mdp, state, *pair) for pair in zip(chosen, given, strict=True))


def integrand_of(problem: Problem, prior: Prior, traced: Traced | None, integral: Integral) -> Integrand:
    options, mdp, state = problem.options, problem.mdp, integral.state
    if mdp and integral.policies is not None:
        found = by_option(mdp, _origins(mdp, integral, integral.policies))
        options = tuple(Option("", x, mdp.side(giving) if state is None else "both") for x, giving in found.items())
        sides = {o.side for o in options}
        require("both" in sides or sides >= {"A", "B"}, "A or B is empty")
    return Integrand(problem, prior, options, state is not None, traced)


def _outer(problem: Problem, prior: Prior, is_power: bool) -> list[Bounds]:
    """What is known everywhere. POWER is a mean of rewards, among which the end of an episode counts as 0."""
    if not (is_power and (mdp := problem.mdp)):
        return [Bounds(0, 1) if name in CHANCES else UNBOUNDED for name in RESULTS]
    ends: list[Number] = [0] * (not all(mdp.actions))
    for feature in map(mdp.feature, range(len(mdp.states))):
        tick(5 + 10 * len(feature))
        ends += [sum(pick(c * x for x in prior.of(i).support) for i, c in feature) for pick in (min, max)]
    return [Bounds(min(ends), max(ends))]


def _added(total: Any, x: Any) -> Any:
    """An infinite bound stays so, whatever is added to it."""
    if isinstance(total, float) or isinstance(x, float):
        return total if isinstance(total, float) else x
    return total + x if isinstance(total, Quotient) or isinstance(x, Quotient) else plus(total, x)


def _weighted(totals: Sequence[Bounds], weight: Scalar, each: Sequence[Bounds]) -> list[Bounds]:
    """The weight is not negative."""
    tick(20 * len(totals))
    return [
        Bounds(
            *(
                _added(t, x if isinstance(x, float) else weight * x) if weight else t
                for t, x in zip(total, bounds, strict=True)
            )
        )
        for total, bounds in zip(totals, each, strict=True)
    ]


def _by_the_best(integrand: Integrand) -> list[Bounds]:
    """Each outcome is as likely as any other to be the sole best, or the sole worst."""
    totals, classes = [Bounds(0, 0)] * len(integrand.names), integrand.classes
    for chosen in classes:
        shares = ([(integrand.decisive_end, c is chosen), (0, c.size - (c is chosen))] for c in classes)
        theta = Theta(
            integrand.problem.d, [run for c, values in zip(classes, shares, strict=True) for run in dealt(c, values)]
        )
        results = list(map(enclosed, integrand.results(AT_A_POINT, theta)))
        totals = _weighted(totals, ratio(chosen.size, sum(c.size for c in classes)), results)
    return totals


def at_atoms(integrand: Integrand) -> Iterator[tuple[Number, tuple[Value, ...]]]:
    """Each atom's chance, and the results there."""
    require(
        integrand.discrete and not integrand.problem.space.free, "atoms alone need a discrete prior and nothing free"
    )
    for chance, runs in integrand.atoms():
        yield chance, tuple(integrand.results(AT_A_POINT, Theta(integrand.problem.d, runs)))


def _by_atoms(integrand: Integrand, count: int, outer: Sequence[Bounds]) -> list[Bounds]:
    chances: dict[tuple[Value, ...], Number] = {}
    totals, left, atoms = [Bounds(0, 0)] * len(outer), 1, at_atoms(integrand)
    for _ in range(count):
        require(atom := next(atoms, None), "the prior has fewer atoms")
        chances[atom[1]] = plus(chances.get(atom[1], 0), atom[0])  # type: ignore[index]
    for results, chance in chances.items():
        totals, left = _weighted(totals, chance, list(map(enclosed, results))), _added(left, -chance)
    return _weighted(totals, left, outer)


def _integral(found: Scalar | Term | None, mass: Scalar, loose: Bounds) -> Bounds:
    if found is None:
        return _weighted([Bounds(0, 0)], mass, [loose])[0]
    return enclosed(found) if isinstance(found, Term) else Bounds(found, found)


def _by_cells(chamber: Chamber, cells: Sequence[Sequence[Sequence[Row]]], outer: Sequence[Bounds]) -> list[Bounds]:
    totals, left, atoms = [Bounds(0, 0)] * len(outer), 1, chamber.integrand.atoms()
    for listed in cells:
        require(atom := next(atoms, None), "there are more lists of cells than the prior has atoms")
        (chance, runs), seen = atom, set[tuple[int, ...]]()  # type: ignore[misc]
        theta = chamber.theta(runs)
        for points in listed:
            require(all(len(point) == 1 + len(chamber.outcomes) for point in points), "a point has the wrong length")
            cell = InCell(chamber, points)
            mass, integrals = cell.integrals(cell.results(theta))
            require(tuple(cell.answers) not in seen, "two cells have the same answers")
            seen.add(tuple(cell.answers))
            each = [_integral(x, mass, loose) for x, loose in zip(integrals, outer, strict=True)]
            totals, left = _weighted(totals, chance, each), _added(left, -chance * mass)
    return _weighted(totals, left, outer)


def _by_boxes(enclosures: Enclosures, steps: Sequence[int | None]) -> list[Bounds]:
    totals = [Bounds(0, 0)] * len(enclosures.integrand.names)
    for box in enclosures.leaves(steps):
        totals = _weighted(totals, enclosures.mass(box), enclosures.ranges(box))
    return totals


def _rounded(bounds: Bounds) -> Bounds:
    if bounds.lower == bounds.upper or any(isinstance(x, Quotient) for x in bounds):
        return Bounds(*(x if isinstance(x, float) else over(x, 1) for x in bounds))
    ways = zip(bounds, (math.floor, math.ceil), strict=True)
    return Bounds(
        *(x if isinstance(x, float) or x.denominator < _PLACES else ratio(way(x * _PLACES), _PLACES) for x, way in ways)
    )


def require_apart(chamber: Chamber) -> None:
    """Policies whose options are equal give one option, so the results may jump where two of them meet."""
    for first, second in itertools.combinations([dict(o.vector) for o in chamber.integrand.options], 2):
        gaps = [chamber.row(first.get(i, 0))[0] - chamber.row(second.get(i, 0))[0] for i in {*first, *second}]
        require(any(chamber.constraint(gaps)), "two options are equal at every discount")


def _require_steady(chamber: Chamber, left: Root, right: Root) -> tuple[bool, ...]:
    """That no sign which was used changes between the break points."""
    ends = times(left.polynomial, right.polynomial)
    for guard in chamber.guards | chamber.singular:
        require(roots(times(guard, ends), left.low, right.high) == 2, "a sign changes between two break points")
    return tuple(not any(roots(p, end.low, end.high) for p in chamber.singular) for end in (left, right))


def _establish(integrand: Integrand, outer: Sequence[Bounds], piece: Piece, ends: Sequence[Root]) -> Found:
    mdp, found, closed = integrand.problem.mdp, outer, (True,) * len(ends)
    require(not (piece.atoms and piece.cells), "a piece has atoms or cells, and not both")
    if (mdp and not integrand.options) or integrand.decisive_end:
        require(not any(piece), "there are no options to use this evidence on, or it is not needed")
    if integrand.decisive_end:
        found = _by_the_best(integrand)
    elif piece.atoms:
        found = _by_atoms(integrand, piece.atoms, outer)
    elif piece.cells:
        chamber = Chamber(integrand, ends[0].high if ends else 0)
        if mdp and mdp.discounts and not integrand.is_power:
            require_apart(chamber)
        found = _by_cells(chamber, piece.cells, outer)
        closed = _require_steady(chamber, *ends) if ends else ()
    if piece.boxes:
        require(not ends, "boxes take no free parameter")
        pairs = zip(found, _by_boxes(Enclosures(integrand), piece.boxes), strict=True)
        found = [Bounds(max(x.lower, y.lower), min(x.upper, y.upper)) for x, y in pairs]
    return Found(list(map(_rounded, found)), closed)


def span(condition: Condition) -> list[Number]:
    """The ends of the least interval that holds a parameter's range; fewer if there is none, or it is one point."""
    forms = [comparison.form for comparison in linear.comparisons(condition) if comparison.form.terms]
    ends = sorted({ratio(-form.constant, form.terms[0][1]) for form in forms})
    tick(len(ends) * linear.size(condition))
    if not ends or linear.holds(condition, [ends[0] - 1]) or linear.holds(condition, [ends[-1] + 1]):
        return []
    met = [x for x in ends if linear.holds(condition, [x])]
    met += [x for pair in itertools.pairwise(ends) if linear.holds(condition, [ratio(sum(pair), 2)]) for x in pair]
    return sorted({*sorted(met)[:1], *sorted(met)[-1:]})


def _require_breaks(problem: Problem, breaks: Sequence[Root]) -> None:
    if not problem.space.free:
        require(not breaks, "only a free parameter has break points")
        return
    ends = span(problem.space.free[0].range)
    require(len(ends) == 2 and len(breaks) > 1, "the free parameter needs a range with two ends")
    require(all(b.polynomial and b.low < b.high and roots(*b) == 1 for b in breaks), "a break point is not one root")
    require(all(a.high <= b.low for a, b in itertools.pairwise(breaks)), "the break points are not in order")
    for x, b in zip(ends, (breaks[0], breaks[-1]), strict=True):
        require(b.low < x <= b.high and sign_at(b.polynomial, x) == EQ, "the break points do not span the range")


def established(certificate: Certificate) -> list[list[Found]]:
    problem, prior, found = certificate.problem, certificate.prior, []
    outer = _outer(problem, prior, certificate.integrals[0].state is not None)
    for number, integral in enumerate(certificate.integrals, 1):
        with at(f"integral {number}"):
            _require_breaks(problem, integral.breaks)
            between: list[Sequence[Root]] = [*itertools.pairwise(integral.breaks)] or [()]
            require(len(integral.pieces) == len(between), "there must be one piece between each two break points")
            integrand = integrand_of(problem, prior, certificate.traced, integral)
            found.append([_establish(integrand, outer, *pair) for pair in zip(integral.pieces, between, strict=True)])
    if problem.mdp and certificate.integrals[0].state is not None and not problem.space.free:
        ceiling = Ceiling(problem.mdp, prior, *outer[0])  # type: ignore[arg-type]
        return [[_capped(*pair, ceiling)] for pair in zip(certificate.integrals, found, strict=True)]
    return found


def _capped(integral: Integral, pieces: Sequence[Found], ceiling: Ceiling) -> Found:
    ((lower, upper),) = pieces[0].bounds
    upper = upper if integral.chosen is None else math.inf
    return Found([_rounded(Bounds(lower, upper if lower == upper else min(upper, ceiling.at(integral.state or 0))))])


def check(certificate: Certificate) -> Checked:
    found = established(certificate)
    given = [[piece.bounds for piece in pieces] for pieces in found]
    require(certificate.stated == given, "the evidence gives other values than the stated ones")
    return Checked(**vars(certificate), found=found)
