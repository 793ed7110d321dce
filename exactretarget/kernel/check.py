"""The checker. A certificate is accepted in one place: the last line of `check`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from .evidence.fact import Bounds, Evidence, Fact
from .limits import at, require
from .numbers import Extended
from .problem import Problem
from .sizes import Ratio, Sizes
from .space import Located

CLAIMS = ("retargetable", "simple", "tendency")


@dataclass(frozen=True)
class Certificate:
    problem: Problem
    claim: str
    n: Extended | Ratio
    verdict: str
    degree: Bounds
    tendency: Bounds
    inhabitant: Located | None
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Checked(Certificate):
    facts: tuple[Fact, ...]  # one for each piece of evidence


def establish(problem: Problem, evidence: Evidence) -> Fact:
    with at(evidence.kind):
        require(not (evidence.needs_options and problem.unlisted), "the MDP's options must be listed")
        require(not (evidence.needs_space and problem.space.unwritten), "the policies that bound Θ must be listed")
        require(evidence.every_size or not problem.sizes, "this evidence is about one size")
        require(evidence.generic or not problem.space.generic, "this evidence is about single points")
        return evidence.check(problem)


def combine(facts: Sequence[Fact]) -> tuple[Bounds, Bounds]:
    """The degree and the tendency. Theorem 3.6 puts the first at or below the second."""
    degree_lower = max((f.degree.lower for f in facts), default=0)
    tendency_lower = max([degree_lower, *(f.tendency.lower for f in facts)])
    tendency_upper = min((f.tendency.upper for f in facts), default=math.inf)
    whole = math.inf if tendency_upper == math.inf else math.floor(tendency_upper)
    degree_upper = min([whole, *(f.degree.upper for f in facts)])
    if tendency_lower == math.inf:
        degree_lower = math.inf  # A never wins
    require(degree_lower <= degree_upper and tendency_lower <= tendency_upper, "the bounds contradict")
    return Bounds(degree_lower, degree_upper), Bounds(tendency_lower, tendency_upper)


def _at_every_size(problem: Problem, sizes: Sizes, claim: str, n: Ratio, facts: Sequence[Fact]) -> str:
    side = claim == "tendency"
    if (lower := combine(facts)[side].lower) == math.inf:
        return "proved"
    growing = (fact.growing for fact in facts if fact.growing and combine([fact])[side].lower)
    if any(sizes.at_least(bound, n) for bound in (Ratio(Fraction(lower)), *growing)):
        return "proved"
    refuted = any(fact.values and combine([fact])[side].upper < n.at(problem.d, fact.values) for fact in facts)
    return "refuted" if refuted else "undecided"


def decide(problem: Problem, claim: str, n: Extended | Ratio, facts: Sequence[Fact]) -> str:
    if isinstance(n, Ratio):
        return _at_every_size(problem, problem.sizes, claim, n, facts) if problem.sizes else "undecided"
    degree, tendency = combine(facts)
    if claim != "simple":
        bounds = degree if claim == "retargetable" else tendency
        return "proved" if bounds.lower >= n else "refuted" if bounds.upper < n else "undecided"
    if degree.upper == 0 or any(f.not_simple for f in facts):
        return "refuted"
    closed = any(f.closed for f in facts) or problem.space.evidently_closed()
    one_family = degree.lower == math.inf or any(f.one_family for f in facts)
    return "proved" if closed and one_family else "undecided"


def check(certificate: Certificate) -> Checked:
    problem, inhabitant = certificate.problem, certificate.inhabitant
    if certificate.evidence or inhabitant:
        require(
            inhabitant and problem.at(inhabitant.values).inhabited_near(inhabitant.runs),
            "the inhabitant is not in the space",
        )
    facts = tuple(establish(problem, evidence) for evidence in certificate.evidence)
    degree, tendency = combine(facts)
    verdict = decide(problem, certificate.claim, certificate.n, facts)
    require(certificate.degree == degree, "the evidence gives other bounds on the degree")
    require(certificate.tendency == tendency, "the evidence gives other bounds on the tendency")
    require(certificate.verdict == verdict, f"the evidence gives the verdict {verdict}, not the stated one")
    return Checked(**vars(certificate), facts=facts)
