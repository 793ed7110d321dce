"""The report: what a checked certificate says, in sentences. Every format starts from it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...kernel import linear
from ...kernel.check import Checked
from ...kernel.evidence.bellman import Bellman
from ...kernel.evidence.counterexample import Counterexample
from ...kernel.evidence.domination import Blocks, Domination
from ...kernel.evidence.fact import Bounds
from ...kernel.evidence.family import Closure, Rotation
from ...kernel.problem import Problem
from ...kernel.rules import Function
from ...kernel.sizes import Ratio
from ...kernel.space import expand
from ...kernel.tree import Cases
from ...notation import ranges, trees
from ...notation.assumptions import run_only_at
from ...notation.names import Names, visible
from ...notation.numbers import short
from ...notation.remarks import INSTANCE, TIES
from . import bellman, hyperplanes, mdp, orbit_table, refutation, statement
from .support import Bounding, Support, degree_bound, lower_bounds, lower_degree, refuting, tight
from .words import listing, plural

_SHOWN = 12
MOST_LINES = 2_000  # of a traced tree, in a document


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
    on_claim: str = ""  # the verdict in a sentence, if a claim was asked about

    @property
    def tables(self) -> list[list[tuple[str, str]]]:
        """What follows the first lines of plain text, where the title must not come before the answer."""
        return [pairs for pairs in (self.bounds, [("Title", self.title)] * bool(self.title) + self.facts) if pairs]

    def text(self) -> str:
        lines = [self.headline, *filter(None, [self.on_claim])]
        for pairs in self.tables:
            lines += ["", *(f"{label}: {text}" for label, text in pairs)]
        for section in self.sections:
            lines += ["", f"{section.heading}. {' '.join(section.sentences)}".strip()]
            lines += [f"  {item}" for item in section.items]
        return "\n".join(map(visible, lines))


def between(bounds: Bounds) -> str:
    if bounds.lower == bounds.upper:
        return short(bounds.lower)
    return f"between {short(bounds.lower)} and {short(bounds.upper)}"


def claimed(checked: Checked, negated: bool = False) -> str:
    n = "n" if checked.n == math.inf else Names.of(checked.problem).amount(checked.n, bracketed=True)
    every = " for every n" * (checked.n == math.inf)
    if checked.claim == "tendency":
        return f"the rule {'does not have' if negated else 'has'} {n}-fold tendency towards B over A{every}"
    kind = "simply retargetable" if checked.claim == "simple" else f"{n}-retargetable"
    return f"the rule is {'not ' * negated}{kind} from A to B{every}"


def _never(checked: Checked) -> str:
    return "A wins only on the hyperplanes that are left out" if hyperplanes.left_out(checked) else "A never wins"


def _fails(problem: Problem, orbit: Bounding | None) -> str:
    where = " on an open set" * problem.space.generic + ranges.at(problem, orbit.values if orbit else ())
    return f"; it fails{where}" if orbit and where else ""


def headline(checked: Checked) -> str:
    """The answer, whatever claim the certificate is about."""
    degree, every = checked.degree, f" {ranges.scope(checked.problem)}".rstrip()
    answer = f"Degree {between(degree)}, tendency {between(checked.tendency)}"
    if degree.lower == math.inf:
        return f"{answer}: {_never(checked)}{every}, so every n works."
    if degree.lower:
        return f"{answer}: the rule is {short(degree.lower)}-retargetable from A to B{every}."
    if not degree.upper:
        denial = "it is false that the rule is" if every else "the rule is not"
        orbit = next((orbit for orbit in tight(checked) if degree_bound(orbit) < 1), None)
        return f"{answer}: {denial} retargetable from A to B{every}{_fails(checked.problem, orbit)}."
    return f"{answer}: it is undecided whether the rule is retargetable from A to B{every}."


def on_claim(checked: Checked) -> str:
    every = f" {ranges.scope(checked.problem)}".rstrip()
    if every and checked.n == math.inf:
        every = f" and{every}"
    if checked.verdict == "undecided":
        return f"Undecided: the evidence does not settle whether {claimed(checked)}{every}."
    sentence = f"{checked.verdict.capitalize()}: {claimed(checked, checked.verdict == 'refuted')}{every}"
    if every and checked.verdict == "refuted":
        sentence = f"Refuted: it is false that {claimed(checked)}{every}{_fails(checked.problem, refuting(checked))}"
    bounds = checked.tendency if checked.claim == "tendency" else checked.degree
    if bounds.lower == math.inf:
        return f"{sentence}, vacuously, because {_never(checked)}."
    return f"{sentence}."


_WHY = {
    "domination": "After each permutation below, A does no better than B did before it, and likewise from one of "
    "them to another. That is domination, which extends the paper's copies (A.7, B.9).",
    "blocks": "B holds {n} of A, which gives domination (A.7, B.9). The i-th involution swaps:",
    "outdone": "B matches or outdoes every option of A, so A never wins.",
    "best-case": "A does not win even when its own options are the best and B's the worst, so it never wins.",
    "never-wins": "Every path of the rule's decision tree on which A would win is impossible inside Θ.",
    "family": "These permutations meet items 1 to 3 at every θ, as shown on the rule's decision tree.",
    "orbit-packings": "Items 1 to 3 were checked point by point on every orbit.",
    "region-packings": "Θ was split into regions, and items 1 to 3 were checked on each.",
    "fractional": "A and B are interchangeable outcomes, so the tendency is at least |B|/|A| (fractional copies).",
    "rotation": "The permutation φ below comes round in {round} turns, so the points θ, φ·θ, φ²·θ, … lie on a circle. "
    "Wherever A wins, B wins after each of {m} to {n} turns, as shown on the rule's decision tree. So if A wins at "
    "k ≥ 1 places of a circle, B wins at k + {gap} or more. Then k ≤ {m}, and B has at least {ratio} times as many "
    "places, as with fractional copies.",
    "orbit-counts": "Every orbit of Θ was counted.",
    "region-counts": "Θ was split into regions, and each has that many points for B for every one for A.",
}


def _cell(names: Names, stretches: Sequence[range]) -> str:
    return listing([name for r in stretches[:7] for name in names.stretch(r.start, r.stop)], 6)


def _policies(problem: Problem, evidence: Domination) -> Iterator[Section]:
    if problem.mdp is None or evidence.witnesses is None:
        return
    found = mdp.witnessed(problem.mdp, evidence.witnesses)
    sentences = ["This needs no list of options."]
    sentences += ["The certificate gives these policies, each with its visits."] * bool(found.policies)
    sentences += ["No reward is negative, so one that is cut short gets no more than if it went on."] * found.stops
    sentences += ["An embedding maps states so that each move has a counterpart."] * bool(found.embeddings)
    if found.policies or found.embeddings:
        yield Section("Policies", sentences, [*found.policies, *found.embeddings])


def _bounded(checked: Checked, evidence: Bellman) -> list[str]:
    problem, count = checked.problem, evidence.count
    at = orbit_table.readable(problem, expand(bellman.winning_point(problem, evidence)))
    at += f" and {ranges.chosen(problem, evidence.values)}" * bool(evidence.values)
    sentences = [
        f"By {bellman.method(problem)}, A wins at θ = {at}.",
        f"On its orbit, A wins at {plural(count.A, 'point')} or more, and B at {short(count.B)} at most.",
    ]
    return [*sentences, bellman.failure(checked, evidence)] if evidence is refuting(checked) else sentences


def _lower_bound(checked: Checked, found: Support) -> Iterator[Section]:
    names = Names.of(checked.problem)
    n, off = names.amount(found.bound), ["This is off the hyperplanes below."] * bool(hyperplanes.left_out(checked))
    if found.fact.degree.lower:
        family = found.permutations
        sentences = [_WHY[found.method].format(n=f"{n} cop{'y' if n == '1' else 'ies'}")]
        if found.method.endswith("packings"):
            one = "These permutations serve them all:"
            sentences.append(one if found.fact.one_family else "The permutations vary; the first family is:")
        if found.alike:
            classes = listing([f"{{{listing(list(map(names.outcome, c)), 6)}}}" for c in found.alike], 6)
            sentences.insert(
                0,
                f"Exchanging outcomes within {classes} changes neither Θ nor the winner, "
                "so cases that differ only by that have one proof.",
            )
        items = [f"φ{i} = {names.permutation(phi)}" for i, phi in enumerate(family[:_SHOWN], 1)]
        items += [f"and {len(family) - _SHOWN} more"] * (len(family) > _SHOWN)
        if isinstance(found.evidence, Domination) and isinstance(blocks := found.evidence.family, Blocks):
            for a, b in blocks.cells(checked.problem)[:_SHOWN]:
                size = names.amount(checked.problem.size([a]), bracketed=True)
                items.append(f"{_cell(names, a.ranges)} with the i-th {size} of {_cell(names, b.ranges)}")
        yield Section("Why every n works" if n == "inf" else f"Why the degree is at least {n}", off + sentences, items)
        if isinstance(found.evidence, Domination):
            yield from _policies(checked.problem, found.evidence)
    else:
        why, items = _WHY[found.method], []
        if isinstance(turns := found.evidence, Rotation):
            why = why.format(round=turns.m + turns.n, m=turns.m, n=turns.n, gap=turns.n - turns.m, ratio=n)
            items = [f"φ = {names.permutation(turns.turn)}"]
        if found.subgroup:
            why += " That holds even under the subgroup that these generate, and each orbit is a union of its orbits:"
            items = [listing(list(map(names.permutation, found.subgroup)), 12)]
        yield Section("Why A never wins" if n == "inf" else f"Why the tendency is at least {n}", [*off, why], items)


def _upper_bounds(checked: Checked) -> Iterator[Section]:
    problem, bounding = checked.problem, tight(checked)
    for orbit in bounding:
        which = "tendency" if orbit.count.ratio == checked.tendency.upper else "degree"
        heading = (
            "Counterexample" if orbit is refuting(checked) else "Upper bound" + f" on the {which}" * (len(bounding) > 1)
        )
        if isinstance(orbit, Bellman):
            yield Section(heading, _bounded(checked, orbit))
            continue
        runs, count, packing = orbit.point, orbit.count, orbit.packing
        at = orbit_table.parameter_of_runs(problem, runs, orbit.values)
        sentences = [f"The orbit of {at} counts (B, A, tie) = ({', '.join(map(short, count))})."]
        if problem.sizes:
            outcomes = dict(statement.facts(orbit.instance(problem)))["Outcomes"]
            sentences.insert(0, f"At {ranges.chosen(problem, orbit.values)} the outcomes are {outcomes}.")
        if problem.space.generic:
            sentences.append("It lies on no tie, so its bounds hold on an open set of θ around it.")
        if packing and packing.images:
            images = plural(len(packing.images), "image")
            sentences.append(f"A's points have {images} among B's, of which at most {packing.n} are disjoint.")
        elif packing:
            sentences.append("No permutation sends all of A's points to B's.")
        if orbit is refuting(checked):
            X = (refutation.listed_sides(orbit.instance(problem), runs) or (None,))[0]
            sentences += [refutation.example(problem, orbit, X)] if X else []
            sentences.append(refutation.failure(checked, orbit, X))
        yield Section(heading, sentences)


def _simple(checked: Checked) -> Iterator[Section]:
    problem = checked.problem
    for found in checked.evidence:
        if isinstance(found, Counterexample) and found.leaving is not None:
            at, phi = orbit_table.parameter(problem, found.points[0]), found.leaving
            leaves = f"{Names.of(problem).permutation(phi)} sends θ = {at} out of it"
            yield Section("Counterexample", [f"Definition 3.3 needs Θ to be closed under the group, but {leaves}."])
        elif isinstance(found, Counterexample):
            why = "A wins at each of these points, and every permutation sends one of them to where B does not:"
            yield Section(
                "Counterexample",
                [why],
                [f"θ = {orbit_table.parameter(problem, p)}" for p in found.points[:_SHOWN]],
            )
        elif isinstance(found, Closure):
            yield Section("Closure", ["Each generator of the group maps Θ into itself."])


def _left_out(checked: Checked) -> Iterator[Section]:
    heading, names = "Hyperplanes left out", Names.of(checked.problem)
    if planes := hyperplanes.left_out(checked):
        why = (
            "What is proved holds on each orbit that misses these, and all their permutations. That is almost every θ."
        )
        more = [f"and {len(planes) - _SHOWN} more, which the certificate lists"] * (len(planes) > _SHOWN)
        yield Section(heading, [why], [*map(names.condition, planes[:_SHOWN]), *more])
    elif checked.problem.space.generic and lower_bounds(checked):
        yield Section(heading, ["None: the lower bounds hold at every θ."])


def _scope(checked: Checked) -> Section:
    problem = checked.problem
    space = statement.space(problem)
    if problem.space.kind in ("orbit", "distribution"):
        sentences = [f"This is about one orbit only, {space}, and says nothing of other parameters."]
    elif problem.space.kind == "reals":
        sentences = [f"This is about {'almost every θ of ' * problem.space.generic}the whole space: {space}."]
    else:
        sentences = [f"This is about every orbit of a finite space, {space}, and says nothing of other parameters."]
    if (points := run_only_at(problem)) is not None:
        sentences = [
            f"The function was only run, at {plural(points, 'point')}. Their orbits give upper bounds for {space}.",
            "Nothing is known of it at any other θ, so no lower bound is proved.",
        ]
    if problem.space.free:
        sentences.append(
            f"The degree and the tendency are the least {ranges.every(problem).replace('for', 'over', 1)}."
        )
        crowded = problem.sizes and problem.space.distinct and problem.space.kind == "grid"
        if crowded or any(i >= problem.d for c in linear.comparisons(problem.space.where) for i, _ in c.form.terms):
            sentences.append("A value that leaves the space empty bounds nothing.")
    if (found := lower_degree(checked)) and found.fact.distributions:
        sentences.append("The degree's lower bound covers every distribution over it too.")
    elif found and problem.mdp and problem.space.kind != "distribution":
        sentences.append("The lower bounds are shown for single reward functions, not for distributions over them.")
    return Section("Scope", sentences)


def _traced(problem: Problem, in_full: bool) -> Iterator[Section]:
    """A terminal gets only a tree that is short and not linear."""
    cases = problem.rule.seen if isinstance(problem.rule, Function) else None
    if not isinstance(cases, Cases) or not ((nodes := trees.nodes(cases)) or in_full):
        return
    if len(nodes) + len(cases.questions) > (MOST_LINES if in_full else _SHOWN):
        size = f"Its decision tree has {plural(len(cases.questions), 'question')} about {plural(len(nodes), 'term')}."
        listed = in_full or len(nodes) + len(cases.questions) > MOST_LINES
        yield Section(
            "The traced rule", [size, "The certificate lists them." if listed else "The exports state it in full."]
        )
        return
    sentences = [f"At any θ in Θ, {trees.step(cases, cases.root)}."]
    sentences += ["Here 1/0 = 0, and log x = 0 for x ≤ 0."] * any(node.kind in ("inverse", "log") for node in nodes)
    yield Section("The traced rule", sentences, list(trees.lines(cases, Names.of(problem))))


def _notes(notes: Sequence[str]) -> Iterator[Section]:
    if instances := [note.removeprefix(INSTANCE) for note in notes if note.startswith(INSTANCE)]:
        why = "These are single instances. They are not in the certificate, and say nothing of other sizes."
        yield Section("The first sizes", [why], instances)
    yield from (Section("Ties", [note[0].upper() + note[1:]]) for note in notes if note.startswith(TIES))
    if others := [note for note in notes if not note.startswith((INSTANCE, TIES))]:
        yield Section("Where the search stopped", [], others)


def report(
    checked: Checked,
    assumptions: Sequence[str],
    notes: Sequence[str] = (),
    in_full: bool = False,
    witnesses: str = "",
    asked: bool = False,
) -> Report:
    """`witnesses` says what became of the user's own permutations. A certificate does not say if n = 1 was `asked`."""
    lower, names = lower_bounds(checked), Names.of(checked.problem)
    growing = [
        f"{'degree' if found.fact.degree.lower else 'tendency'} at least {names.amount(found.bound)}"
        for found in lower
        if isinstance(found.bound, Ratio)
    ]
    bounds = [("At each size", "; ".join(growing))] * bool(growing)
    sections = [section for found in lower for section in _lower_bound(checked, found)]
    sections += [*_upper_bounds(checked), *_simple(checked), *_left_out(checked)]
    sections += [_scope(checked)] * bool(sections)
    sections[:0] = [Section("The given witnesses", [witnesses])] * bool(witnesses)
    sections += _traced(checked.problem, in_full)
    sections += [Section("Assumes", [], list(assumptions))] * bool(assumptions)
    sections += _notes(notes)
    problem = checked.problem
    claim = on_claim(checked) if asked or (checked.claim, checked.n) != ("retargetable", 1) else ""
    return Report(problem.title, checked.verdict, headline(checked), bounds, statement.facts(problem), sections, claim)
