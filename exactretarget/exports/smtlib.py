"""A checked certificate as SMT-LIB 2 queries in QF_LRA, each a negated claim that a solver finds unsat."""

import math
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..errors import InputError
from ..kernel.check import Checked, decide
from ..kernel.finding import Bounds, Finding
from ..kernel.limits import TooLarge, budget, within
from ..kernel.problem import Problem
from ..kernel.space import expand
from ..notation.blocks import block_swaps
from ..notation.names import Names, visible
from ..notation.numbers import short
from . import explain, smtlib_inhabitant, smtlib_rules, smtlib_space, statement
from .smtlib_claims import MAX_FAMILY, Claims
from .smtlib_rules import ELSEWHERE
from .smtlib_terms import Definition, Section, call, numbered
from .templating import fill

MAX_OUTCOMES = 64
MAX_EXPANDED = 50_000_000


@dataclass(frozen=True)
class Part:
    """One thing that the certificate shows, and how to state it."""

    what: str
    finding: Finding
    state: Callable[[], Section]
    fallback: "Part | None" = None  # a weaker bound, for when this one is too large


def definitions(problem: Problem) -> list[Definition]:
    """The space, the rule, and the sets X and Y. They depend on the problem alone."""
    if problem.unlisted:
        raise InputError(f"the SMT-LIB export needs an MDP's options, and this certificate lists none. {ELSEWHERE}.")
    smtlib_rules.require_linear(problem)
    within(problem.d, MAX_OUTCOMES, "the number of outcomes")
    t = numbered("t", problem.d)
    found = [
        *smtlib_space.definitions(problem.space, t),
        *smtlib_rules.definitions(problem, t, smtlib_space.atoms(problem.space, t)),
    ]
    for name, side in (("X", "A"), ("Y", "B")):
        body = f"(and {call('in-Theta', t)} {call(f'{side}-wins', t)})"
        found.append(Definition(name, t, "Bool", body, f"{name} is the part of Θ where {side} wins."))
    return found


def _degree(checked: Checked, claims: Claims, finding: Finding, evidence: Any, n: int) -> Part:
    def state() -> Section:
        within(n, MAX_FAMILY, "the number of permutations in a family")
        if not finding.one_family:
            return claims.families([checked.problem.group.read_family(f)[:n] for f in evidence["families"]])
        return claims.one_family(list(block_swaps(finding.pairs, n)) if finding.pairs else finding.permutations[:n])

    # Any n of a family's permutations are a family, and the claim may need no more.
    fallback = _degree(checked, claims, finding, evidence, math.ceil(checked.n)) if checked.n <= n - 1 else None
    return Part(f"degree ≥ {short(n)}", Finding(Bounds(n), one_family=finding.one_family), state, fallback)


def _parts(checked: Checked, claims: Claims) -> Iterator[Part]:
    for (kind, finding), evidence in zip(checked.findings, checked.evidence, strict=True):
        degree, tendency = finding.degree, finding.tendency
        point = expand(finding.point or ())
        if math.inf in (degree.lower, tendency.lower):
            yield Part("A never wins", Finding(Bounds(math.inf)), claims.never_wins)
        elif degree.lower:
            yield _degree(checked, claims, finding, evidence, int(degree.lower))
        elif tendency.lower and not isinstance(tendency.lower, float):
            state = partial(claims.tendency, tendency.lower)
            yield Part(f"tendency ≥ {short(tendency.lower)}", Finding(tendency=Bounds(tendency.lower)), state)
        if finding.count:
            state = partial(claims.count, point, finding.count)
            yield Part(f"tendency ≤ {short(tendency.upper)}", Finding(tendency=Bounds(0, tendency.upper)), state)
        if kind == "clique":
            state = partial(claims.clique, point, int(degree.upper))
            yield Part(f"degree ≤ {short(degree.upper)}", Finding(degree), state)
        elif kind == "not-closed":
            yield Part("Θ is not closed", finding, partial(claims.not_closed, point, finding.permutations[0]))
        elif kind == "not-simple":
            yield Part("no one permutation serves every orbit", finding, partial(claims.not_simple, finding.points))


def _follows(part: Part, stated: list[Finding]) -> bool:
    """A lower bound on the degree is one on the tendency too (Theorem 3.6), and is far easier to solve."""
    return any(0 < part.finding.tendency.lower <= finding.degree.lower for finding in stated)


def _sections(checked: Checked, claims: Claims, size: int) -> tuple[list[Section], list[str]]:
    """What is stated, and what is left out with the reason."""
    sections: list[Section] = []
    stated: list[Finding] = []
    left_out = []
    part: Part | None
    for part in sorted(
        _parts(checked, claims), key=lambda p: (not p.finding.degree.lower, not p.finding.tendency.lower)
    ):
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
                stated.append(part.finding)
                break
    if checked.claim == "simple" and checked.verdict == "proved":
        sections.append(claims.closed())
        stated.append(Finding(closed=True))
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
        with budget():
            defined, claims = definitions(problem), Claims(problem)
            sections, left_out = _sections(checked, claims, sum(len(definition.body) for definition in defined))
            hints = [expand(finding.point) for _, finding in checked.findings if finding.point]
            inhabitant = smtlib_inhabitant.find(problem.space, hints)
    except TooLarge as reason:
        raise InputError(
            f"too large for the SMT-LIB export: {reason}. {ELSEWHERE}, or use a smaller problem."
        ) from None
    if inhabitant is None:
        raise InputError("the space is empty, so there is nothing to export. Loosen its constraints.")
    sections = list(_once([claims.inhabited(inhabitant), *sections]))
    return fill(
        "smtlib.smt2.j2",
        {"comment": _comment},
        title=problem.title,
        headline=explain.headline(checked),
        bounds=[("Degree", explain.between(checked.degree)), ("Tendency", explain.between(checked.tendency))],
        facts=statement.facts(problem),
        assumptions=statement.taken_as_given(problem),
        left_out=left_out,
        outcomes=zip(claims.theta, Names(problem.outcomes), strict=True),
        definitions=defined,
        sections=sections,
        queries=sum(len(section.queries) for section in sections),
    )
