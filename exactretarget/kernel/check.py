"""The checker. A certificate is accepted in one place: the last line of `check`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from . import reading
from .evidence import best_case, clique, copies, counts, family, fractional, loops, not_simple, packings, regions
from .finding import Bounds, Finding
from .limits import MAX_EVIDENCE, Refused, budget, require, within
from .problem import Problem, read_problem
from .reading import Extended
from .space import read_runs

FORMAT = "exactretarget certificate"
VERSION = 1
CLAIMS = ("retargetable", "simple", "tendency")

EVIDENCE: dict[str, Callable[[Problem, object], Finding]] = {
    "copies": copies.check_copies,
    "block-copies": copies.check_block_copies,
    "subset": copies.check_subset,
    "fractional": fractional.check_fractional,
    "best-case": best_case.check_best_case,
    "loops": loops.check_loops,
    "count": counts.check_count,
    "census": counts.check_census,
    "packings": packings.check_packings,
    "clique": clique.check_clique,
    "family": family.check_family,
    "never-wins": family.check_never_wins,
    "closed": family.check_closed,
    "region-counts": regions.check_region_counts,
    "region-packings": regions.check_region_packings,
    "not-closed": not_simple.check_not_closed,
    "not-simple": not_simple.check_not_simple,
}
_WITHOUT_OPTIONS = ("loops", "closed", "not-closed")


@dataclass(frozen=True)
class Checked:
    problem: Problem
    claim: str
    n: Extended
    verdict: str
    degree: Bounds
    tendency: Bounds
    findings: tuple[tuple[str, Finding], ...]  # with the kind of evidence that gave each
    evidence: tuple[Any, ...]  # as it was written, in the same order


def establish(problem: Problem, evidence: object) -> tuple[str, Finding]:
    kind = reading.tag(evidence, "kind", EVIDENCE)
    require(kind in _WITHOUT_OPTIONS or not problem.unlisted, f"{kind}: the MDP's options must be listed")
    try:
        with budget(problem.rate):
            return kind, EVIDENCE[kind](problem, evidence)
    except Refused as refusal:
        raise type(refusal)(f"{kind}: {refusal}") from None


def combine(findings: Sequence[Finding]) -> tuple[Bounds, Bounds]:
    """The degree and the tendency. Theorem 3.6 puts the first at or below the second."""
    degree_lower = max((f.degree.lower for f in findings), default=0)
    tendency_lower = max([degree_lower, *(f.tendency.lower for f in findings)])
    tendency_upper = min((f.tendency.upper for f in findings), default=math.inf)
    whole = math.inf if tendency_upper == math.inf else math.floor(tendency_upper)
    degree_upper = min([whole, *(f.degree.upper for f in findings)])
    if tendency_lower == math.inf:
        degree_lower = math.inf  # A never wins
    require(degree_lower <= degree_upper and tendency_lower <= tendency_upper, "the bounds contradict")
    return Bounds(degree_lower, degree_upper), Bounds(tendency_lower, tendency_upper)


def decide(problem: Problem, claim: str, n: Extended, findings: Sequence[Finding]) -> str:
    degree, tendency = combine(findings)
    if claim != "simple":
        bounds = degree if claim == "retargetable" else tendency
        return "proved" if bounds.lower >= n else "refuted" if bounds.upper < n else "undecided"
    if degree.upper == 0 or any(f.not_simple for f in findings):
        return "refuted"
    with budget(problem.rate):
        closed = any(f.closed for f in findings) or problem.space.evidently_closed()
    one_family = degree.lower == math.inf or any(f.one_family for f in findings)
    return "proved" if closed and one_family else "undecided"


def _require_stated(value: object, found: Bounds, name: str) -> None:
    data = reading.record(value, "lower", "upper")
    for end, bound in found._asdict().items():
        require(reading.extended(data[end]) == bound, f"the evidence gives another {end} bound on the {name}")


@budget(whole=True)
def check(data: bytes) -> Checked:
    value = reading.parse(data)
    reading.tag(value, "format", [FORMAT])
    version = value.get("version") if isinstance(value, dict) else None
    if type(version) is not int or version != VERSION:
        reading.unexpected(version, f"format version {VERSION}; a newer version needs a newer exactretarget")
    keys = ("format", "version", "claim", "n", "verdict", "degree", "tendency")
    certificate = reading.record(value, *keys, "problem", "inhabitant", "evidence")
    claim, n = reading.choice(certificate["claim"], CLAIMS), reading.extended(certificate["n"])
    require(n > 0, "n must be positive")
    require(claim != "retargetable" or n == math.inf or isinstance(n, int), "n must be whole")
    require(claim != "simple" or n == 1, "the claim simple has n = 1")
    stated = reading.choice(certificate["verdict"], ["proved", "refuted", "undecided"])
    evidence = reading.items(certificate["evidence"])
    within(len(evidence), MAX_EVIDENCE, "the number of pieces of evidence")
    with budget():
        problem = read_problem(certificate["problem"])
    if evidence or certificate["inhabitant"] is not None:
        with budget(problem.rate):
            inhabitant = read_runs(certificate["inhabitant"], problem.d)
            require(problem.space.inhabited_near(inhabitant), "the inhabitant is not in the space")
    findings = tuple(establish(problem, piece) for piece in evidence)
    degree, tendency = combine([finding for _, finding in findings])
    verdict = decide(problem, claim, n, [finding for _, finding in findings])
    _require_stated(certificate["degree"], degree, "degree")
    _require_stated(certificate["tendency"], tendency, "tendency")
    require(stated == verdict, f"the evidence gives the verdict {verdict}, not the stated one")
    return Checked(problem, claim, n, verdict, degree, tendency, findings, tuple(evidence))
