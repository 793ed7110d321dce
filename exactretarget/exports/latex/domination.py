"""Why a family dominates. The kernel's own comparison is asked again, so the text states only what was shown."""

from collections.abc import Iterator
from typing import Any

from ...kernel.evidence.comparison import Comparison, extreme_rule
from ...kernel.evidence.domination import Blocks, Domination
from ...kernel.problem import Problem
from ...kernel.rules import Bandit, Score
from ...kernel.score import REDUCTIONS, UTILITY, Expression
from ...kernel.shape import FALLS, RISES
from ...kernel.signs import EQ, GT, LT, among
from ...notation.names import Names
from ..report import mdp
from . import folds

_MOST_STEPS = 24
_MOST_TERMS = 12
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


def reasons(problem: Problem, evidence: Domination, exact: bool) -> dict[str, Any]:
    """`exact` says that the inequality holds for f itself, and not just for scores with the same order."""
    rule, comparison = problem.by_utility, evidence.comparison(problem)
    found: dict[str, Any] = {"pairs": evidence.family.cells(problem) if isinstance(evidence.family, Blocks) else []}
    found["policies"] = problem.mdp and evidence.witnesses and mdp.witnessed(problem.mdp, evidence.witnesses)
    if isinstance(rule, Bandit):
        return found | {"by": "bandit", "scores": None}
    score = rule if exact else Score(*problem.shape.same_order(rule.first, rule.second))
    sides = zip((score.first, score.second), "AB", strict=True)
    found["scores"] = score != rule and [folds.score(x, Names.of(problem), side) for x, side in sides]
    extreme = extreme_rule(score)
    if extreme is None or comparison.by_shape(score):
        return found | {"by": "shape", **_by_shape(problem, comparison, score)}
    side, holds = extreme
    # The kernel checks a mixture only if it needs it, so a certificate may list false ones.
    mixed = ((x, parts) for x, parts in comparison.mixtures.items() if x not in (y for _, y in parts))
    mixtures = [(x, parts) for x, parts in mixed if comparison.outdone(x, [y for _, y in parts], side)]
    vectors = (vector for x, parts in mixtures for vector in (x, *(y for _, y in parts)))
    free = problem.mdp and problem.mdp.discounts
    written = not free and not (evidence.witnesses and any(len(vector) > _MOST_TERMS for vector in vectors))
    return found | {"by": "extremes", "best": side == GT, "holds": holds, "mixtures": mixtures, "written": written}
