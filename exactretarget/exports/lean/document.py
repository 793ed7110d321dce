"""One Lean 4 file: the theory, the problem, the claim, and each bound that Lean can afford."""

import math
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import BeyondReach, InputError
from ...kernel.check import Checked
from ...kernel.numbers import Extended
from ...notation.names import Names, visible
from ..report import statement
from ..report.support import value_at
from ..templating import fill
from . import terms as lean_terms
from . import theory as lean_theory
from .costs import CLAIM, FILE, SLIGHT
from .proofs import OVER, Derivation, Theorem, Way, Ways

_INSTEAD = (
    "Lean takes copies under the built-in rules but boltzmann and bandit, one family for a Python function, "
    "and a finite space to d = 5. Try a smaller problem or n, the rule as a Python function, a space such as orbit or "
    "grid, or another format."
)


class Target(NamedTuple):
    name: str
    meaning: str
    statement: str
    ways: Iterator[Way]


def _retargetable(ways: Ways, name: str, n: Extended, holds: bool) -> Target:
    text = f"∀ n : Nat, {OVER}.Retargetable n" if n == math.inf else f"{OVER}.Retargetable {n}"
    words = "n-retargetable for every n" if n == math.inf else f"{n}-retargetable"
    if holds:
        return Target(name, f"The rule is {words}.", text, ways.retargetable(n))
    return Target(name, f"The rule is not {words}.", f"¬ {text}", ways.not_retargetable(n))


def _tendency(ways: Ways, name: str, n: Extended, holds: bool) -> Target:
    text = f"∀ n : Rat, {OVER}.Tendency n" if n == math.inf else f"{OVER}.Tendency {lean_terms.number(n)}"
    words = "n-fold tendency for every n" if n == math.inf else f"{n}-fold tendency"
    if holds:
        return Target(name, f"The rule has {words}.", text, ways.tendency(n))
    return Target(name, f"The rule does not have {words}.", f"¬ {text}", ways.not_tendency(n))


def _claim(ways: Ways, checked: Checked) -> Target:
    holds = checked.verdict == "proved"
    if checked.claim != "simple":
        n = value_at(checked.problem, checked.n, ())
        return (_tendency if checked.claim == "tendency" else _retargetable)(ways, "claim", n, holds)
    if holds:
        return Target("claim", "The rule is simply retargetable.", f"{OVER}.SimplyRetargetable", ways.simple())
    return Target("claim", "The rule is not simply retargetable.", f"¬ {OVER}.SimplyRetargetable", ways.not_simple())


def _bounds(ways: Ways, checked: Checked) -> Iterator[Target]:
    degree, tendency = checked.degree, checked.tendency
    if degree.lower > 0:
        yield _retargetable(ways, "degree_lower", degree.lower, True)
    if degree.upper < math.inf:
        yield _retargetable(ways, "degree_upper", degree.upper + 1, False)
    if tendency.lower > 0:
        yield _tendency(ways, "tendency_lower", tendency.lower, True)
    if tendency.upper < math.inf:
        text = f"∀ n : Rat, {lean_terms.number(tendency.upper)} < n → ¬ {OVER}.Tendency n"
        meaning = f"The rule has no n-fold tendency for any n above {tendency.upper}."
        yield Target("tendency_upper", meaning, text, ways.tendency_at_most(tendency.upper))


class Plan:
    """The theorems of a file. Targets share their lemmas, so the kernel checks each witness once."""

    def __init__(self) -> None:
        self.lemmas: dict[str, Theorem] = {}
        self.theorems: list[Theorem] = []
        self.cost = 0.0

    def _added(self, proof: Derivation) -> float:
        return proof.cost + (0 if proof.lemma.name in self.lemmas else proof.lemma.cost)

    def prove(self, target: Target, budget: float) -> None:
        proofs, reasons = [], []
        for way in target.ways:
            try:
                proofs.append(way())
            except BeyondReach as reason:
                reasons.append(str(reason))
        if not proofs:
            # The last way is the most general, so its reason is the one that matters.
            raise BeyondReach(
                reasons[-1] if reasons else "the Lean theory has no checker for evidence of the kind bellman"
            )
        proof = min(proofs, key=self._added)
        if (added := self._added(proof)) > SLIGHT and self.cost + added > budget:
            raise BeyondReach("it would take Lean's kernel too much time and memory")
        self.cost += added
        self.lemmas.setdefault(proof.lemma.name, proof.lemma)
        self.theorems.append(Theorem(target.name, target.meaning, target.statement, proof.term))


def _comment(text: str) -> str:
    """Line comments end only at a line break, so no name can close one."""
    return "\n".join(textwrap.wrap(visible(text), 116, initial_indent="-- ", subsequent_indent="--     "))


def render(checked: Checked) -> str:
    problem, plan, left_out = checked.problem, Plan(), []
    if problem.sizes or problem.space.generic:
        what = "free sizes" if problem.sizes else '"for almost every θ" (space.generic)'
        instead = ", or give each size a value" * bool(problem.sizes)
        raise InputError(
            f"cannot export this claim to Lean: its theory lacks {what}. Export to latex or html{instead}."
        )
    try:
        space, (file, data, rule) = lean_terms.space(problem), lean_terms.rule(problem)
        ways = Ways(checked)
        if checked.verdict != "undecided":
            plan.prove(_claim(ways, checked), CLAIM)
        for target in _bounds(ways, checked):
            try:
                plan.prove(target, FILE)
            except BeyondReach as reason:
                left_out.append((target, str(reason)))
        if not plan.theorems:
            raise BeyondReach(f"it is undecided, and {left_out[0][1] if left_out else 'the certificate has no bound'}")
    except BeyondReach as reason:
        raise InputError(f"cannot export this claim to Lean: {reason}. {_INSTEAD}") from None
    return fill(
        "lean/lean.j2",
        {"comment": _comment},
        checked=checked,
        problem=problem,
        facts=statement.facts(problem),
        assumptions=statement.taken_as_given(problem),
        outcomes=Names(problem.outcomes),
        theory=lean_theory.joined([file, *(lemma.file for lemma in plan.lemmas.values())]),
        data=data,
        group=lean_terms.group(problem),
        space=space,
        rule=rule,
        plan=plan,
        left_out=left_out,
    )
