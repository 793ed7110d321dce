"""Why a family dominates. The kernel's own comparison is asked again, so the text states only what was shown."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from ...kernel.evidence.comparison import Comparison, extreme_rule
from ...kernel.evidence.domination import Blocks, Domination
from ...kernel.evidence.images import images
from ...kernel.evidence.known import FromPolicies
from ...kernel.limits import TooLarge, metered
from ...kernel.linear import Vector
from ...kernel.options import B
from ...kernel.problem import Problem
from ...kernel.rules import Bandit, Score
from ...kernel.score import REDUCTIONS, UTILITY, Expression
from ...kernel.shape import FALLS, RISES
from ...kernel.signs import EQ, GT, LT, among
from ...notation.names import Names
from ..report import mdp
from . import folds, tex

_MOST_STEPS = 24
_MOST_TERMS = 12
_PATIENCE = 200_000
_EXTREMES = {"greatest": GT, "least": LT}
_CHANGES = {EQ: "=", RISES: r"\le", FALLS: r"\ge"}
Pair = tuple[Expression, Expression]


def _matched(first: Expression, second: Expression) -> Iterator[Pair]:
    """The parts that `Shape.change` sets side by side, each pair after those inside it."""
    if (first.operation, len(first.operands)) == (second.operation, len(second.operands)):
        for pair in zip(first.operands, second.operands, strict=True):
            yield from _matched(*pair)
    elif second.operation in ("+", "-"):
        yield from _matched(first, second.operands[0])
    elif first.operation in ("+", "-"):
        yield from _matched(first.operands[0], second)
    yield first, second


def _by_shape(problem: Problem, comparison: Comparison, score: Score) -> dict[str, Any]:
    names, inclusions, steps = Names.of(problem), set(), []
    outdone, bettered = set(), set()
    for first, second in dict.fromkeys(_matched(score.first, score.second)):
        terms = ""
        if first.operation == second.operation and first.operation in REDUCTIONS:
            sets = first.detail.replace("X", "A"), second.detail.replace("X", "B")
            nested = {pair for pair in (sets, sets[::-1]) if comparison.inside(*pair)}
            inclusions |= nested
            side = _EXTREMES.get(first.operation) if first.operands == second.operands == (UTILITY,) else None
            if not nested and side and comparison.reached(*sets, side):
                outdone.add((*sets, side == GT))
            elif not nested and comparison.below(*sets):
                bettered.add(sets)
            if first.operation == "sum" and len(nested) == 1 and sets[0] != sets[1]:
                signs = problem.shape.signs(first.operands[0]) | problem.shape.signs(second.operands[0])
                terms = "negative" if among(signs, RISES) else "positive" if among(signs, FALLS) else ""
        closed = not (first.visited or second.visited)
        if closed and (first.operands or second.operands) and (sign := _CHANGES.get(comparison.change(first, second))):
            before, after = folds.score(first, names, "A", r"\theta'"), folds.score(second, names, "B")
            steps.append((f"{before} {sign} {after}", terms))
    found = {"inclusions": sorted(inclusions), "outdone": sorted(outdone), "bettered": sorted(bettered)}
    return found | {"steps": steps[-_MOST_STEPS:], "skipped": len(steps) > _MOST_STEPS}


class _Labels:
    """A vector by the name of its option, or of the policy that gives it; failing that, written out."""

    def __init__(self, problem: Problem, comparison: Comparison) -> None:
        self.names, known = Names.of(problem), comparison.known
        self.policies = known.vectors if isinstance(known, FromPolicies) else []
        listed = () if isinstance(known, FromPolicies) else known.options
        self.labels = {o.vector: tex.name(self.names.option(o)) for o in sorted(listed, key=lambda o: o.side in B)}
        self.labels |= {x: f"x_{{{k}}}" for k, x in enumerate(self.policies[:_MOST_STEPS], 1) if len(x) <= _MOST_TERMS}

    def fits(self, vector: Vector) -> bool:
        return vector in self.labels or len(vector) <= _MOST_TERMS

    def __call__(self, vector: Vector) -> str:
        return self.labels.get(vector) or folds.visits(self.names, vector)


def _moves(comparison: Comparison, sets: Iterable[str], label: _Labels) -> list[tuple[str, str]] | None:
    """Where Ψ sends each member of these sets that it moves. None if that is too much to list."""
    spans = {name: span[0] for name in sets if (span := comparison.known.span(name))}
    if "rivals" in spans:
        spans["rivals"] = set(spans["rivals"]) - {x for x, _ in comparison.known.some("B")}
    found: list[tuple[str, str]] = []
    for x in dict.fromkeys(x for vectors in spans.values() for x in sorted(vectors, key=lambda x: [i for i, _ in x])):
        if (sent := images(comparison.family, [x])) - {x}:
            if len(found) == _MOST_STEPS or len(sent) > _MOST_STEPS or not all(map(label.fits, (x, *sent))):
                return None
            ordered = sorted(sent, key=lambda y: [i for i, _ in y])
            found.append((label(x), tex.listing(map(label, ordered), _MOST_STEPS)))
    return found


def _mixtures(comparison: Comparison, sides: Iterable[int], label: _Labels) -> list[str] | None:
    """None if they are too long. The kernel checks one only if it needs it, so a certificate may hold false ones."""
    found: list[str] = []
    for side, (x, parts) in itertools.product(sides, comparison.mixtures.items()):
        options = [y for _, y in parts]
        if x not in options and comparison.outdone(x, options, side):
            if len(found) == _MOST_STEPS or not all(map(label.fits, (x, *options))):
                return None
            mixed = (label(y) if y in label.labels or len(parts) == 1 else f"({label(y)})" for y in options)
            relation = r"\preceq" if side == GT else r"\succeq"
            found.append(f"{label(x)} {relation} {tex.combination(zip(mixed, (w for w, _ in parts), strict=True))}")
    return found


def _listed(
    problem: Problem, evidence: Domination, comparison: Comparison, sets: Iterable[str], sides: Iterable[int]
) -> dict[str, Any]:
    """What a reader needs to go through the options."""
    label = _Labels(problem, comparison)
    moves = [] if isinstance(evidence.family, Blocks) else _moves(comparison, sets, label)
    found: dict[str, Any] = {"moves": moves, "mixtures": _mixtures(comparison, sides, label), "policies": None}
    found["complete"] = None not in (moves, found["mixtures"])
    if problem.mdp and evidence.witnesses:
        found["policies"] = mdp.witnessed(problem.mdp, evidence.witnesses, _MOST_STEPS, 2 * _MOST_STEPS)
        found["visits"] = [
            folds.visits(label.names, x) if x in label.labels else "" for x in label.policies[:_MOST_STEPS]
        ]
        found["complete"] &= len(label.policies) <= _MOST_STEPS and all(found["visits"])
    return found


def _quickly_by_shape(comparison: Comparison, score: Score) -> bool:
    """That argument is the shorter to read. The kernel had no need of it, and to try it can take far longer."""
    with metered(_PATIENCE), suppress(TooLarge):
        return comparison.by_shape(score)
    return False


def reasons(problem: Problem, evidence: Domination, exact: bool) -> dict[str, Any]:
    """`exact` says that the inequality holds for f itself, and not just for scores with the same order."""
    rule, comparison = problem.by_utility, evidence.comparison(problem)
    found: dict[str, Any] = {"pairs": evidence.family.cells(problem) if isinstance(evidence.family, Blocks) else []}
    listed = partial(_listed, problem, evidence, comparison)
    if isinstance(rule, Bandit):
        return found | {"by": "bandit", "scores": None} | listed("AC", ())
    score = rule if exact else Score(*problem.shape.same_order(rule.first, rule.second))
    sides = zip((score.first, score.second), "AB", strict=True)
    found["scores"] = score != rule and [folds.score(x, Names.of(problem), side) for x, side in sides]
    extreme = extreme_rule(score)
    if extreme is None or (exact and not extreme[1]) or _quickly_by_shape(comparison, score):
        shape = _by_shape(problem, comparison, score)
        sets = sorted({part for key in ("inclusions", "outdone", "bettered") for part, *_ in shape[key]})
        ways = {GT if best else LT for *_, best in shape["outdone"]} | {GT for _ in shape["bettered"]}
        return found | {"by": "shape"} | shape | listed(sets, sorted(ways))
    side, holds = extreme
    return found | {"by": "extremes", "best": side == GT, "holds": holds} | listed(["A", "rivals"], [side])
