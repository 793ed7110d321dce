"""A checked certificate as SMT-LIB 2 queries, each a negated claim for a solver to find unsat."""

import itertools
import math
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ...errors import InputError
from ...kernel import orbits
from ...kernel.check import Checked, decide
from ...kernel.evidence.bellman import Bellman
from ...kernel.evidence.counterexample import Counterexample
from ...kernel.evidence.cover import Cover
from ...kernel.evidence.fact import Bounds, Fact
from ...kernel.evidence.family import Rotation
from ...kernel.evidence.orbit import Orbit
from ...kernel.limits import TooLarge, metered, within
from ...kernel.problem import Problem
from ...kernel.space import expand
from ...notation import ranges
from ...notation.names import Names, visible
from ...notation.numbers import short
from ..report import explain, statement
from ..report.support import Support, supports, value_at
from ..templating import fill
from . import rules, space
from .claims import MAX_FAMILY, Claims
from .folds import Writer
from .rules import ELSEWHERE
from .terms import Section, call, numbered

MAX_OUTCOMES = 64
MAX_EXPANDED = 50_000_000


@dataclass(frozen=True)
class Part:
    """One thing that the certificate shows, and how to state it."""

    what: str
    fact: Fact
    state: Callable[[], Section]
    fallback: "Part | None" = None  # a weaker bound, for when this one is too large


def definitions(problem: Problem) -> Writer:
    """The space, the rule, and the sets X and Y. They depend on the problem alone."""
    if problem.sizes:
        raise InputError(f"the SMT-LIB export cannot state free sizes. {ELSEWHERE}, or give each size a value.")
    if problem.space.generic:
        raise InputError(f'the SMT-LIB export cannot state "for almost every θ" (space.generic). {ELSEWHERE}.')
    if problem.unlisted:
        raise InputError(f"the SMT-LIB export needs an MDP's options, and this certificate lists none. {ELSEWHERE}.")
    if problem.space.unwritten:
        raise InputError(
            f"the SMT-LIB export needs the policies behind space.optimal, and none is listed. {ELSEWHERE}."
        )
    within(problem.d, MAX_OUTCOMES, "the number of outcomes")
    writer, t = Writer(), numbered("t", problem.width)
    space.define(writer, problem.space, t)
    rules.define(writer, problem, t)
    for name, side in (("X", "A"), ("Y", "B")):
        body = f"(and {call('in-Theta', t)} {call(f'{side}-wins', t)})"
        writer.define(name, t, "Bool", body, f"{name} is the part of Θ where {side} wins.")
    return writer


def _degree(checked: Checked, claims: Claims, support: Support, n: int) -> Part:
    def state() -> Section:
        within(n, MAX_FAMILY, "the number of permutations in a family")
        if isinstance(support.evidence, Cover) and not support.fact.one_family:
            return claims.families([family[:n] for family in support.evidence.families])
        return claims.one_family(list(itertools.islice(support.family(checked.problem), n)))

    # Any n of a family's permutations are a family, and the claim may need no more.
    asked = value_at(checked.problem, checked.n, ())
    fallback = _degree(checked, claims, support, math.ceil(asked)) if asked <= n - 1 else None
    return Part(f"degree ≥ {short(n)}", Fact(Bounds(n), one_family=support.fact.one_family), state, fallback)


def _counted(problem: Problem, claims: Claims, evidence: Bellman) -> Section:
    """The options are listed here, so the orbit's exact count can stand for the bounds on it."""
    runs = evidence.points[0].point
    return claims.count(expand(runs) + evidence.values, orbits.count(problem.at(evidence.values), runs))


def _parts(checked: Checked, claims: Claims) -> Iterator[Part]:
    for support in supports(checked):
        evidence, fact = support
        degree, tendency = fact.degree, fact.tendency
        if math.inf in (degree.lower, tendency.lower):
            yield Part("A never wins", Fact(Bounds(math.inf)), claims.never_wins)
        elif degree.lower:
            yield _degree(checked, claims, support, int(degree.lower))
        elif isinstance(evidence, Rotation):
            state = partial(claims.rotation, evidence.turn, evidence.m, evidence.n)
            yield Part(f"tendency ≥ {short(tendency.lower)}", fact, state)
        elif tendency.lower and not isinstance(tendency.lower, float):
            yield Part(f"tendency ≥ {short(tendency.lower)}", fact, partial(claims.tendency, tendency.lower))
        elif isinstance(evidence, Orbit):
            point = expand(evidence.point) + evidence.values
            state = partial(claims.count, point, evidence.count)
            yield Part(f"tendency ≤ {short(tendency.upper)}", Fact(tendency=tendency), state)
            if packing := evidence.packing:
                yield Part(f"degree ≤ {short(packing.n)}", Fact(degree), partial(claims.clique, point, packing.n))
        elif isinstance(evidence, Bellman):
            yield Part(
                f"tendency ≤ {short(tendency.upper)}", fact, partial(_counted, checked.problem, claims, evidence)
            )
        elif isinstance(evidence, Counterexample) and evidence.leaving is not None:
            yield Part("Θ is not closed", fact, partial(claims.not_closed, evidence.points[0], evidence.leaving))
        elif isinstance(evidence, Counterexample):
            yield Part("no one permutation serves every orbit", fact, partial(claims.not_simple, evidence.points))


def _follows(part: Part, stated: list[Fact]) -> bool:
    """A lower bound on the degree is one on the tendency too (Theorem 3.6), and is far easier to solve."""
    return any(0 < part.fact.tendency.lower <= fact.degree.lower for fact in stated)


def _sections(checked: Checked, claims: Claims, size: int) -> tuple[list[Section], list[str]]:
    """What is stated, and what is left out with the reason."""
    sections: list[Section] = []
    stated: list[Fact] = []
    left_out = []
    part: Part | None
    for part in sorted(_parts(checked, claims), key=lambda p: (not p.fact.degree.lower, not p.fact.tendency.lower)):
        while part and not _follows(part, stated):
            try:
                section = part.state()
                expanded = size * sum(query.points for query in section.queries)
                within(expanded, MAX_EXPANDED, "the length of the definitions times the number of their uses")
            except TooLarge as reason:
                left_out.append(f"{part.what}, because {reason}")
                part = part.fallback
            else:
                sections.append(section)
                stated.append(part.fact)
                break
    if checked.claim == "simple" and checked.verdict == "proved":
        sections.append(claims.closed())
        stated.append(Fact(closed=True))
    if decide(checked.problem, checked.claim, checked.n, stated) != checked.verdict or (left_out and not stated):
        raise TooLarge(f"it would leave out {'; and '.join(left_out)}")
    return sections, left_out


def _once(sections: list[Section]) -> Iterator[Section]:
    """Several bounds may rest on one query."""
    seen: set[int] = set()
    for section in sections:
        fresh = [query for query in section.queries if id(query) not in seen]
        seen.update(map(id, fresh))
        yield replace(section, queries=fresh)


def _comment(text: str) -> str:
    """A comment ends at a line break, and `visible` leaves none."""
    return "\n".join(f"; {line}" for line in textwrap.wrap(visible(text), 116, break_on_hyphens=False)) or ";"


def render(checked: Checked) -> str:
    problem = checked.problem
    try:
        with metered():
            writer = definitions(problem)
            claims = Claims(problem, bool(writer.uninterpreted))
            sections, left_out = _sections(checked, claims, sum(len(d.body) for d in writer.definitions))
            if checked.inhabitant:
                sections.insert(0, claims.inhabited(space.member(problem.space, checked.inhabitant)))
    except TooLarge as reason:
        raise InputError(
            f"too large for the SMT-LIB export: {reason}. {ELSEWHERE}, or use a smaller problem."
        ) from None
    sections = list(_once(sections))
    return fill(
        "smtlib/smtlib.smt2.j2",
        {"comment": _comment},
        title=problem.title,
        headline=explain.on_claim(checked),
        bounds=[("Degree", explain.between(checked.degree)), ("Tendency", explain.between(checked.tendency))],
        facts=statement.facts(problem),
        assumptions=statement.taken_as_given(problem),
        left_out=left_out,
        outcomes=zip(claims.theta, Names.of(problem), strict=False),
        free=[
            (x, p.name, ranges.written(*p)) for x, p in zip(claims.theta[problem.d :], problem.space.free, strict=True)
        ],
        writer=writer,
        sections=sections,
        queries=sum(len(section.queries) for section in sections),
    )
