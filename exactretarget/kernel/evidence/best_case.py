"""A never wins, because it does not win even when the options only in A are best and those only in B worst.

The first ranking gives A's own options the most that these rules can, and the second gives B's the least.
"""

import math

from .. import reading
from ..finding import Bounds, Finding
from ..limits import require, spend
from ..problem import Problem
from ..rules import BestOfK, Entry, Quantilizer, Uniform

_RANK = {"A": 1, "both": 0, "other": 0, "B": -1}


def check_best_case(problem: Problem, value: object) -> Finding:
    reading.record(value, "kind")
    rule = problem.built_in
    require(isinstance(rule, BestOfK | Quantilizer | Uniform), f"no best case is known for {rule.name}")
    spend(len(problem.options) * rule.cost, "deciding the best case")
    entries = [Entry(_RANK[o.side], o.side, o.weight * o.span, o.mark) for o in problem.options]
    require(rule.verdict([(1, entries)]) != "A", "A wins in its best case")
    return Finding(Bounds(math.inf), one_family=True)
