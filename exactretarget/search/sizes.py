"""Every size at once by lemmas, and the first sizes one by one."""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..kernel.evidence.domination import Blocks, Domination
from ..kernel.evidence.orbit import Orbit
from ..kernel.group import Permutation, Point
from ..kernel.options import Cell
from ..kernel.problem import Problem
from ..kernel.sizes import Ratio, Sizes
from ..kernel.term import Term, Value, as_term, factors, monomial
from ..notation import ranges
from ..notation.numbers import short
from ..notation.remarks import INSTANCE
from .arith.inhabitant import instances
from .deadline import OutOfTime, run_for
from .ledger import Ledger, Question, Settled
from .strategy import search
from .symmetry import lemmas
from .symmetry.domination import kept_sides, offer_family

_MATCHINGS, _SIZES, _SHOWN = 200, 60, 6
_SECONDS = 2  # for one size


def _quotient(above: Value, below: Value) -> Value:
    """The summands of the first that the second's leading summand divides, each divided and rounded down."""
    term = as_term(below)
    *_, (lead, scale) = sorted(
        [((), term.constant), *((factors(v), c) for v, c in term.terms)], key=lambda x: len(x[0])
    )
    found: Value = 0
    for own, c in [((), as_term(above).constant), *((factors(v), c) for v, c in as_term(above).terms)]:
        rest = list(own)
        with suppress(ValueError):
            for factor in lead:
                rest.remove(factor)
            found += c // scale * monomial(rest)
    return found


def _copies(ledger: Ledger, sizes: Sizes, pairs: list[tuple[Cell, Cell]]) -> list[Value]:
    """Numbers of copies that there may be room for."""
    rooms = [Ratio(ledger.problem.size([b]), ledger.problem.size([a])) for a, b in pairs]
    asked = ledger.question.growing
    found = [*([asked.above] if asked and asked.below == 1 else []), *(_quotient(*room) for room in rooms)]
    found.append(min(math.floor(sizes.least(room)) for room in rooms))
    return [n for n in dict.fromkeys(found) if all(sizes.at_least(room, Ratio(n)) for room in rooms)]


def by_lemmas(ledger: Ledger) -> None:
    problem = ledger.problem
    offer_family(ledger, [Permutation()], math.inf)
    for kept in kept_sides(problem) if problem.sizes else ():
        sources, fits = lemmas.fitting(problem.cells, kept)
        ways = itertools.product(*([b for a, b in fits if a is source] for source in sources))
        for targets in itertools.islice(ways, _MATCHINGS) if sources and problem.sizes else ():
            pairs = list(zip(sources, targets, strict=True))
            for n in _copies(ledger, problem.sizes, pairs) if problem.sizes else ():
                if isinstance(n, Term) or n > ledger.degree.lower:
                    ledger.attempt(Domination(n, Blocks(tuple((a.first, b.first) for a, b in pairs))))
    if ledger.question.claim == "tendency" or ledger.question.largest:
        lemmas.fractional_copies(ledger)


def _first_sizes(problem: Problem) -> Iterator[Point]:
    some = list(itertools.islice(instances(problem.space, problem.sizes), 10 * _SIZES))
    return iter(sorted(some, key=lambda values: problem.at(values).d)[:_SIZES])


def _settle(ledger: Ledger, values: Point) -> Ledger:
    question = ledger.question
    n = question.growing.at(ledger.problem.d, values) if question.growing else question.n
    instance = Ledger(ledger.problem.at(values), Question(question.claim, n, largest=True))
    with suppress(Settled, OutOfTime):
        run_for(_SECONDS, lambda: search(instance))
    return instance


def one_by_one(ledger: Ledger) -> None:
    """An orbit of one size bounds them all. The rest of what a size shows is only worth a note."""
    for number, values in enumerate(_first_sizes(ledger.problem)):
        instance = _settle(ledger, values)
        if number < _SHOWN:
            shown = (
                f"{name} {short(low)}" + f" to {short(high)}" * (low < high)
                for name, (low, high) in (("degree", instance.degree), ("tendency", instance.tendency))
            )
            ledger.note(f"{INSTANCE}at {ranges.chosen(ledger.problem, values)}, {' and '.join(shown)}")
        for evidence, _ in instance.needed():
            tighter = instance.degree.upper < ledger.degree.upper or instance.tendency.upper < ledger.tendency.upper
            if isinstance(evidence, Orbit) and (tighter or instance.verdict() == "refuted" != ledger.verdict()):
                ledger.offer(replace(evidence, values=values))
