"""Outcomes that the problem cannot tell apart, so that like cases need one proof."""

from contextlib import suppress

from ...kernel.evidence.family import is_symmetry
from ...kernel.group import swap
from ...kernel.limits import TooLarge, metered
from ...kernel.problem import Problem
from ...kernel.rules import Function
from ...kernel.tree import Cases
from ..ledger import Ledger

_WORK = 2_000_000


def labels(problem: Problem, cases: Cases | None) -> tuple[int, ...]:
    """For each outcome, the first whose swap with it plainly changes neither Θ nor the winner."""
    found: list[int] = []
    with metered(_WORK), suppress(TooLarge):
        for i in range(problem.d):
            latest = sorted(set(found), reverse=True)[: None if problem.symmetric else 4]
            found.append(next((j for j in latest if is_symmetry(problem, cases, swap(i, j))), i))
    return (*found, *range(len(found), problem.d))


def cover_labels(ledger: Ledger) -> tuple[int, ...] | None:
    problem = ledger.problem
    if not problem.group.full or not (problem.symmetric or isinstance(problem.rule, Function)):
        return None
    found = labels(problem, None)
    return found if len(set(found)) < problem.d else None
