"""About what the kernel will spend on counting, so that the search need not start what cannot finish."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from ...kernel.arithmetic import AT_A_POINT
from ...kernel.group import multinomial
from ...kernel.limits import MAX_WORK, TooLarge, metered
from ...kernel.numbers import Extended
from ...kernel.problem import Problem
from ...kernel.rules import ByUtility, Function, Score
from ...kernel.score import Entry
from ...kernel.space import Runs, tally
from ...kernel.term import Value, nodes_of
from ...kernel.tree import Cases
from ..symmetry.groups import Words

_measured: dict[tuple[ByUtility, int], int] = {}


def _of_rule(rule: ByUtility, entries: int) -> int:
    """It is measured, on a few made-up options, and scaled to their number."""
    few = min(entries, 8)
    if (rule, few) not in _measured:
        made_up = [Entry(1 + k % 4, "AB"[k % 2], 1, 0) for k in range(max(few, 2))]
        with metered(MAX_WORK) as meter, suppress(TooLarge):
            rule.simplified.values(AT_A_POINT, made_up, lambda _: 1)
        _measured[rule, few] = meter.spent
    return 10 + entries + _measured[rule, few] * entries // few


@lru_cache(maxsize=8)
def _of_tree(cases: Cases) -> int:
    """Of the nodes on its first path. An exponential or a logarithm needs an enclosure."""
    asked: list[Value] = []
    cases.follow(lambda comparison: asked.append(comparison.form.value) is None)  # type: ignore[func-returns-value]
    return sum(150 if node.kind in ("exp", "log") else 15 * len(node.arguments) for node in nodes_of(asked))


def of_verdict(problem: Problem) -> int:
    if isinstance(problem.rule, Function) and isinstance(problem.rule.seen, Cases):
        return 10 + problem.d + _of_tree(problem.rule.seen)
    if not isinstance(problem.rule, ByUtility):
        return 10 + problem.d
    terms = sum(len(o.vector) for o in problem.options) // 4
    return (_of_rule(problem.rule, sum(o.span for o in problem.options)) + terms) * (len(problem.space.weights) or 1)


def _most_deals(rows: Sequence[int], columns: Sequence[int]) -> int:
    """At least the number of tables of naturals with these margins, or past the limit on work."""
    shapes = 1
    for row in sorted(rows)[:-1]:
        shapes *= math.comb(min(row, MAX_WORK) + len(columns) - 1, min(row, len(columns) - 1, 32))
        shapes = min(shapes, MAX_WORK + 1)
    try:
        return min(shapes, multinomial(rows))
    except TooLarge:
        return shapes


def of_deals(problem: Problem, counts: Sequence[int]) -> int:
    """Of counting by cells an orbit whose values occur this often."""
    sizes = [cell.size for cell in problem.cells]
    words = multinomial(counts).bit_length() // 64
    lotteries = [o for o in problem.options if len(o.vector) != 1]
    entries = len(lotteries) + sum(len(c.units) * min(c.size, len(counts)) for c in problem.cells)
    each = _of_rule(problem.by_utility, entries) + sum(len(o.vector) for o in lotteries) // 4 + problem.space.cost
    deals = min(_most_deals(sizes, counts), _most_deals(counts, sizes))
    return deals * (each + len(sizes) * len(counts) // 2 + len(sizes) ** 2 // 64 + words * words)


def size(runs: Runs, words: Words) -> int:
    """At least the size of the orbit."""
    most = multinomial(tally(runs).values())
    return most if words.group.full else min(most, words.order)


def of_orbit(problem: Problem, runs: Runs, words: Words) -> Extended:
    try:
        if problem.symmetric:
            return of_deals(problem, list(tally(runs).values()))
        return size(runs, words) * (of_verdict(problem) + problem.d)
    except TooLarge:
        return math.inf


def of_census(problem: Problem) -> int:
    """It is too low where a grid is not filtered alike on each orbit, and then the meter decides."""
    space = problem.space
    if problem.symmetric:
        allowed = filter(space.allows, map(Counter, space.representatives()))
        shapes = Counter(tuple(sorted(values.values())) for values in allowed)
        return sum(number * of_deals(problem, shape) for shape, number in shapes.items())
    unfiltered = space.cost == 1 and not space.distinct and all(space.allows(Counter([x])) for x in space.grid)
    return int(len(space.grid) ** min(problem.d, 32)) * of_verdict(problem) * unfiltered


def of_tree(problem: Problem) -> int:
    """Of unfolding the rule, very roughly: one that ranks its options has a path for each of their weak orders."""
    if not isinstance(problem.rule, ByUtility):
        return 0
    options = min(sum(o.span for o in problem.options), 30)
    ranks = not isinstance(problem.rule, Score) or any(
        e.tally and e.tally[1].operation == "utility" for e in problem.rule.first.parts()
    )
    return 300 * int(math.factorial(options) * 3**options // 2**options if ranks else 2**options)


def of_regions(problem: Problem, words: Words) -> int:
    """Of the first hundred regions, very roughly."""
    elements = math.factorial(min(problem.d, 9)) if problem.group.full else words.order
    forms = sum(min(problem.d ** (2 * len(o.vector)), elements) for o in problem.options)
    return min(100 * forms, 8_000_000)
