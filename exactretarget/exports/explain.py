"""The report: what a checked certificate says, in sentences. Every format starts from it."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..kernel.check import Checked
from ..kernel.finding import Bounds, Finding
from ..kernel.group import Permutation
from ..kernel.space import expand
from ..notation.blocks import block_swaps
from ..notation.names import Names, visible
from ..notation.numbers import short
from . import orbit_table, refutation, statement
from .statement import plural

Found = tuple[str, Finding]
_SHOWN = 12


@dataclass
class Section:
    heading: str
    sentences: list[str]
    items: list[str] = field(default_factory=list)


@dataclass
class Report:
    title: str
    verdict: str
    headline: str
    bounds: list[tuple[str, str]]
    facts: list[tuple[str, str]]
    sections: list[Section]

    def text(self) -> str:
        lines = [*filter(None, [self.title]), self.headline]
        for pairs in (self.bounds, self.facts):
            lines += ["", *(f"{label}: {text}" for label, text in pairs)]
        for section in self.sections:
            lines += ["", f"{section.heading}. {' '.join(section.sentences)}".strip()]
            lines += [f"  {item}" for item in section.items]
        return "\n".join(map(visible, lines))


def between(bounds: Bounds) -> str:
    if bounds.lower == bounds.upper:
        return short(bounds.lower)
    return f"between {short(bounds.lower)} and {short(bounds.upper)}"


def lower_degree(checked: Checked) -> Found | None:
    found = (pair for pair in checked.findings if pair[1].degree.lower == checked.degree.lower > 0)
    return next(found, None)


def lower_tendency(checked: Checked) -> Found | None:
    """The evidence for the tendency, where it does not just follow from the degree's."""
    implied = checked.degree.lower if lower_degree(checked) else 0
    return next((pair for pair in checked.findings if pair[1].tendency.lower == checked.tendency.lower > implied), None)


def witnesses(checked: Checked) -> Iterator[Permutation]:
    if found := lower_degree(checked):
        yield from found[1].permutations
        if found[1].pairs:
            yield from block_swaps(found[1].pairs, int(checked.degree.lower))


def tight(checked: Checked) -> list[Found]:
    """The orbits behind the upper bounds; first the one that bears on the claim."""
    counted = [pair for pair in checked.findings if pair[1].count]
    by_degree = sorted(counted, key=lambda pair: min(pair[1].degree.upper, pair[1].tendency.upper))[:1]
    by_ratio = sorted(by_degree + counted, key=lambda pair: pair[1].tendency.upper)[:1]
    ordered = by_ratio + by_degree if checked.claim == "tendency" else by_degree + by_ratio
    return ordered[:1] if ordered and ordered[0] is ordered[1] else ordered


def claimed(checked: Checked, negated: bool = False) -> str:
    n = "n" if checked.n == math.inf else short(checked.n)
    every = " for every n" * (checked.n == math.inf)
    if checked.claim == "tendency":
        return f"the rule {'does not have' if negated else 'has'} {n}-fold tendency towards B over A{every}"
    kind = "simply retargetable" if checked.claim == "simple" else f"{n}-retargetable"
    return f"the rule is {'not ' * negated}{kind} from A to B{every}"


def headline(checked: Checked) -> str:
    if checked.verdict == "undecided":
        return f"Undecided: the evidence does not settle whether {claimed(checked)}."
    sentence = f"{checked.verdict.capitalize()}: {claimed(checked, checked.verdict == 'refuted')}"
    bounds = checked.tendency if checked.claim == "tendency" else checked.degree
    if bounds.lower == math.inf:
        return f"{sentence}, vacuously, because A never wins."
    if checked.claim != "simple" and bounds.lower > 0 and (bounds.lower == bounds.upper or bounds.lower > checked.n):
        return f"{sentence}; the largest n is {'at least ' * (bounds.lower < bounds.upper)}{short(bounds.lower)}."
    return f"{sentence}."


_WHY = {
    "copies": "B holds {n} of A, one by each involution below, so the copies lemma applies (A.7, B.9).",
    "block-copies": "B holds {n} of A, so the copies lemma applies (A.7, B.9). The i-th involution swaps:",
    "subset": "Every option of A is in B as well, so A never wins.",
    "best-case": "A does not win even when its own options are the best and B's the worst, so it never wins.",
    "loops": "Each swap below exchanges A's one-state loops with others, and for each of those a policy reaches it "
    "with probability 1 (Corollary D.12).",
    "never-wins": "Every path of the rule's decision tree on which A would win is impossible inside Θ.",
    "family": "These permutations meet items 1 to 3 at every θ, as shown on the rule's decision tree.",
    "packings": "Items 1 to 3 were checked point by point on every orbit.",
    "region-packings": "Θ was split into regions, and items 1 to 3 were checked on each.",
    "fractional": "A and B are interchangeable outcomes, so the tendency is at least |B|/|A| (fractional copies).",
    "census": "Every orbit of Θ was counted.",
    "region-counts": "Θ was split into regions, and each has that many points for B for every one for A.",
}


def _cell(names: Names, ranges: Sequence[range]) -> str:
    return statement.listing([name for r in ranges[:7] for name in names.stretch(r.start, r.stop)], 6)


def _lower_bounds(checked: Checked) -> Iterator[Section]:
    names = Names(checked.problem.outcomes)
    if found := lower_degree(checked):
        kind, finding = found
        n = short(checked.degree.lower)
        sentences = [_WHY[kind].format(n=f"{n} cop{'y' if n == '1' else 'ies'}")]
        if kind.endswith("packings"):
            one = "These permutations serve them all:"
            sentences.append(one if finding.one_family else "The permutations vary; the first family is:")
        shown = itertools.islice(enumerate(finding.permutations, 1), _SHOWN)
        items = [f"φ{i} = {names.permutation(phi)}" for i, phi in shown]
        items += [f"and {len(finding.permutations) - _SHOWN} more"] * (len(finding.permutations) > _SHOWN)
        items += [
            f"{_cell(names, a.ranges)} with the i-th {short(a.size)} of {_cell(names, b.ranges)}"
            for a, b in finding.pairs[:_SHOWN]
        ]
        yield Section("Why every n works" if n == "inf" else f"Why the degree is at least {n}", sentences, items)
    if found := lower_tendency(checked):
        n = short(checked.tendency.lower)
        yield Section("Why A never wins" if n == "inf" else f"Why the tendency is at least {n}", [_WHY[found[0]]])


def _upper_bounds(checked: Checked) -> Iterator[Section]:
    problem = checked.problem
    for position, (kind, finding) in enumerate(tight(checked)):
        runs, count = finding.point, finding.count
        if runs is None or count is None:
            continue
        at = orbit_table.parameter_of_runs(problem, runs)
        sentences = [f"The orbit of {at} counts (B, A, tie) = ({', '.join(map(short, count))})."]
        if kind == "clique" and finding.permutations:
            images = plural(len(finding.permutations), "image")
            sentences.append(
                f"A's points have {images} among B's, of which at most {finding.degree.upper} are disjoint."
            )
        elif kind == "clique":
            sentences.append("No permutation sends all of A's points to B's.")
        bounds = checked.tendency if checked.claim == "tendency" else checked.degree
        refutes = position == 0 and bounds.upper < checked.n
        if refutes:
            X = (refutation.listed_sides(problem, runs) or (None,))[0]
            sentences += [refutation.example(problem, X)] if X else []
            sentences.append(refutation.failure(checked, finding, count, X))
        yield Section("Counterexample" if refutes else "Upper bound", sentences)


def _simple(checked: Checked) -> Iterator[Section]:
    problem = checked.problem
    for kind, finding in checked.findings:
        if kind == "not-closed" and finding.point:
            at, phi = orbit_table.parameter(problem, expand(finding.point)), finding.permutations[0]
            leaves = f"{Names(problem.outcomes).permutation(phi)} sends θ = {at} out of it"
            yield Section("Counterexample", [f"Definition 3.3 needs Θ to be closed under the group, but {leaves}."])
        elif kind == "not-simple":
            why = "A wins at each of these points, and every permutation sends one of them to where B does not:"
            yield Section(
                "Counterexample",
                [why],
                [f"θ = {orbit_table.parameter(problem, p)}" for p in finding.points[:_SHOWN]],
            )
        elif kind == "closed":
            yield Section("Closure", ["Each generator of the group maps Θ into itself."])


def _scope(checked: Checked) -> Section:
    space = statement.space(checked.problem)
    if checked.problem.space.kind in ("orbit", "distribution"):
        sentences = [f"This is about one orbit only, {space}, and says nothing of other parameters."]
    elif checked.problem.space.kind == "reals":
        sentences = [f"This is about the whole space: {space}."]
    else:
        sentences = [f"This is about every orbit of a finite space, {space}, and says nothing of other parameters."]
    if (found := lower_degree(checked)) and found[1].distributions:
        sentences.append("The involutions keep C, so the degree's lower bound covers every distribution too.")
    return Section("Scope", sentences)


def report(checked: Checked, assumptions: Sequence[str], notes: Sequence[str] = ()) -> Report:
    bounds = []
    for label, pair in (("Degree", checked.degree), ("Tendency", checked.tendency)):
        remark = " (A never wins, so every n works)" if pair.lower == math.inf else ""
        bounds.append((label, between(pair) + (remark if pair.lower == pair.upper else " (the bounds do not meet)")))
    sections = [*_lower_bounds(checked), *_upper_bounds(checked), *_simple(checked)]
    sections += [_scope(checked)] * bool(sections)
    sections += [Section("Assumes", [], list(assumptions))] * bool(assumptions)
    sections += [Section("Where the search stopped", [], list(notes))] * bool(notes)
    problem = checked.problem
    return Report(problem.title, checked.verdict, headline(checked), bounds, statement.facts(problem), sections)
