"""One Lean 4 file: the modules of the checker that the evidence needs, the problem, and its theorems."""

import json
import math
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...kernel.check import Checked, combine, establish
from ...kernel.evidence.domination import Blocks, Domination
from ...kernel.evidence.fact import Fact
from ...kernel.group import cycles
from ...kernel.limits import Refused
from ...kernel.numbers import Extended
from ...kernel.sizes import Ratio
from ...notation.assumptions import assumptions
from ...notation.blocks import block_swaps
from ...notation.names import Names, visible
from ..report import statement
from ..templating import fill
from . import blocks, problems, reach, theory
from .literals import Json, listed, number, wrapped
from .pieces import piece


class Target(NamedTuple):
    name: str
    meaning: str
    bound: str
    given: Callable[[Fact], bool]  # whether this one piece of evidence is enough
    statement: str = "{}.Satisfies ({})"
    proof: str = "{}"


def _lower(name: str, degree: bool, n: Extended) -> Target:
    def given(fact: Fact) -> bool:
        return combine([fact])[not degree].lower >= n

    if n == math.inf:
        return Target(name, "A never wins, so every n holds.", ".neverA", given)
    if degree:
        return Target(name, f"The rule is {n}-retargetable.", f".degreeAtLeast {n}", given)
    return Target(name, f"The rule has {n}-fold tendency.", f".tendencyAtLeast {number(n)}", given)


def _upper(name: str, degree: bool, n: Extended) -> Target:
    def given(fact: Fact) -> bool:
        return combine([fact])[not degree].upper <= n

    if degree:
        return Target(name, f"The rule is not {n + 1}-retargetable.", f".degreeAtMost {n}", given)
    return Target(name, f"The rule has no n-fold tendency for any n above {n}.", f".tendencyAtMost {number(n)}", given)


def _claim(checked: Checked, document: Json) -> Target:
    holds, n, degree = checked.verdict == "proved", checked.n, checked.claim == "retargetable"
    if checked.claim == "simple":
        if holds:
            meaning = "The rule is simply retargetable."
            return Target("claim", meaning, ".simple", lambda f: f.one_family or f.tendency.lower == math.inf)
        meaning = "The rule is not simply retargetable."
        return Target("claim", meaning, ".notSimple", lambda f: f.not_simple or combine([f])[0].upper == 0)
    if isinstance(n, Ratio):
        above, below = (blocks.polynomial(part, checked.problem.d) for part in document["n"])
        meaning = f"The {'degree' if degree else 'tendency'} is {'not ' * (not holds)}at least n at every size."
        return Target("claim", meaning, f".growing {json.dumps(degree)} {json.dumps(holds)} {above} {below}", bool)
    if holds:
        return _lower("claim", degree, n)
    if degree and n < math.inf:
        return _upper("claim", degree, n - 1)
    upper = (checked.degree if degree else checked.tendency).upper
    target, kind = _upper("claim", degree, upper), "degreeAtMost" if degree else "tendencyAtMost"
    if n == math.inf:
        words = "is not n-retargetable" if degree else "does not have n-fold tendency"
        text, proof = f"∃ n, {{}}.Satisfies (.{kind} n)", f"⟨{upper}, {{}}⟩"
        return target._replace(meaning=f"The rule {words} for every n.", statement=text, proof=proof)
    text, proof = f"∃ n < {number(n)}, {{}}.Satisfies (.{kind} n)", f"⟨{upper}, by decide +kernel, {{}}⟩"
    return target._replace(meaning=f"The rule does not have {n}-fold tendency.", statement=text, proof=proof)


def _targets(checked: Checked, document: Json) -> Iterator[Target]:
    if checked.verdict != "undecided":
        yield _claim(checked, document)
    for name, bounds in (("degree", checked.degree), ("tendency", checked.tendency)):
        if bounds.lower > 0:
            yield _lower(f"{name}_lower", name == "degree", bounds.lower)
        if bounds.upper < math.inf:
            yield _upper(f"{name}_upper", name == "degree", bounds.upper)


@dataclass
class Run:
    """One run of the checker: on one piece of evidence, or on the whole certificate if that is None."""

    evidence: Json
    fact: Fact
    steps: float = math.inf
    native: bool = True
    bounds: dict[str, None] = field(default_factory=dict)


def _by_itself(checked: Checked, k: int, e: Json) -> Json:
    """The piece as it is checked from the listed options alone, or None."""
    problem, evidence = checked.problem, checked.evidence[k]
    if problem.sizes or problem.space.generic or problem.d > blocks.MOST_OUTCOMES:
        return None
    if problem.unlisted or problem.space.unwritten or e["kind"] == "bellman":
        return None
    if isinstance(evidence, Domination) and evidence.witnesses is not None:
        try:
            establish(problem, replace(evidence, witnesses=None, mixtures=()))
        except Refused:
            return None
        e = e | {"mixtures": []}
    if isinstance(evidence, Domination) and isinstance(
        evidence.family, Blocks
    ):  # which Lean's kernel is slow to spell out
        return e | {"family": [*map(cycles, block_swaps(evidence.family.cells(problem), evidence.n))]}
    return e


def _runs(checked: Checked, document: Json) -> tuple[list[Run], list[tuple[Fact, str]]]:
    """The ways to a bound, the kernel's first; and the evidence that Lean does not cover, with the reason."""
    problem, value, runs, gaps = checked.problem, document["problem"], [], []
    for k, (e, fact) in enumerate(zip(document["evidence"], checked.facts, strict=True)):
        if e["kind"] == "closure":  # it gives no bound, and Lean decides closure by itself
            continue
        if reason := reach.uncovered(problem, value, e):
            gaps.append((fact, reason))
            continue
        if (alone := _by_itself(checked, k, e)) is None:
            runs.append(Run(None, fact))
        elif reach.affordable(problem, value, alone):
            runs.append(Run(alone, fact, reach.steps(problem, value, alone), native=False))
        elif problem.mdp:  # where the compiler is trusted anyway, it may as well derive the options
            runs.append(Run(None, fact))
        else:
            runs.append(Run(alone, fact, reach.steps(problem, value, alone)))
    return sorted(runs, key=lambda run: (run.native, run.steps)), gaps


def _comment(text: str) -> str:
    """Line comments end only at a line break, so no name can close one."""
    return "\n".join(textwrap.wrap(visible(text), 116, initial_indent="-- ", subsequent_indent="--     "))


def _string(document: Json) -> str:
    """Printable ASCII, in which Lean's escapes are those of JSON."""
    return json.dumps(json.dumps(document, separators=(",", ":")))


class Lemma(NamedTuple):
    name: str
    problem: str
    bounds: str
    proof: str
    native: bool


def render(checked: Checked, document: Json) -> str:
    """`document` is the certificate in format 2."""
    problem, value = checked.problem, document["problem"]
    (runs, gaps), whole = _runs(checked, document), Run(None, Fact())
    chosen, left_out = [], []
    for target in _targets(checked, document):
        if run := next((run for run in runs if target.given(run.fact)), None):
            chosen.append((target, run if run.evidence else whole))
            chosen[-1][1].bounds[target.bound] = None
        else:
            left_out.append((target, next(reason for fact, reason in gaps if target.given(fact))))

    parts = [run for run in runs if run.bounds]
    in_blocks = bool(problem.sizes) or problem.d > blocks.MOST_OUTCOMES
    stretches, value = blocks.cut(value, problem.d) if in_blocks else ([], value)
    seen = value["rule"].get("seen")
    definitions = [*problems.tree(seen, problem.space.width)] if isinstance(seen, dict) else []
    subject = "listed" if parts and whole.bounds and problem.mdp else "problem"
    if whole.bounds or not (parts and problem.mdp):
        definitions.append(problems.definition("problem", problem, value, stretches))
    if parts and problem.mdp:
        space = value["space"] | {"where": problems.written(problem.space.where)}
        definitions.append(problems.definition(subject, problem, value | {"mdp": None, "space": space}))

    modules, lemmas = ["Checker.Export"], {}
    for k, run in enumerate(parts, 1):
        module, sound = piece(subject, value, problem.d, run.evidence)
        modules.append(f"Checker.{module}")
        tactic = "native_decide" if run.native else "decide +kernel"
        proof = wrapped(f"yielded ({sound})", 4) + f"\n    (by {tactic})"
        lemmas[id(run)] = Lemma(f"evidence_{k}", subject, listed(run.bounds), proof, run.native)
    if whole.bounds:
        modules.append("Checker.ExportWhole")
        proof = f"confirmed {_string(document)}\n    (by native_decide)"
        lemmas[id(whole)] = Lemma("certificate", "problem", listed(whole.bounds), proof, True)

    theorems = [(target, lemmas[id(run)]) for target, run in chosen]
    free = [name for name, body in value["parameters"] if isinstance(body, list)]
    return fill(
        "lean/lean.j2",
        {"comment": _comment},
        checked=checked,
        facts=statement.facts(problem),
        assumptions=statement.taken_as_given(problem) if parts else assumptions(problem),
        coordinates=[*([s.name for s in stretches] or Names(problem.outcomes)), *free],
        theory=theory.joined(modules),
        definitions=definitions,
        lemmas=lemmas.values(),
        theorems=theorems,
        native=[target.name for target, lemma in theorems if lemma.native],
        from_list=[target.name for target, lemma in theorems if lemma.problem == "listed"],
        left_out=left_out,
    )
