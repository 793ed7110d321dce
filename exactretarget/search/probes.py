"""Upper bounds from orbits that tend to be tight, simplest first, so that a reader can check them."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence

from ..kernel import linear, orbits
from ..kernel.group import multinomial
from ..kernel.limits import TooLarge
from ..kernel.problem import Function, Problem
from ..kernel.reading import Extended, Number, ratio
from ..kernel.rules import Bandit, Boltzmann, Satisfice
from ..kernel.space import Runs, expand, tally
from ..kernel.tree import Tree
from ..notation import encoding
from .inhabitant import around, boundaries
from .ledger import Ledger

_LEVELS = 9
LISTED_OUTCOMES = 200


def _levels(problem: Problem) -> list[Number]:
    """Values on and beside everything that the rule or the space compares with."""
    rule, space = problem.rule, problem.space
    anchors = boundaries(space)
    if isinstance(rule, Satisfice):
        anchors.add(rule.threshold)
    elif isinstance(rule, Bandit):
        anchors.update(o.mark for o in problem.options)
    elif isinstance(rule, Function) and isinstance(rule.seen, Tree):
        forms = (node.form for node in rule.seen.nodes)
        anchors.update(ratio(-f.constant, f.terms[0][1]) for f in forms if len(f.terms) == 1)
    values = list(space.grid) or around(anchors)
    if isinstance(rule, Boltzmann) and not space.grid:  # a gap wide enough to outweigh all the rest
        gap = math.ceil(rule.temperature * int(sum(o.weight * o.span for o in problem.options)).bit_length())
        values[2:2] = [gap, 1000 * gap, -1000 * gap]
    allowed = [x for x in dict.fromkeys(values) if linear.holds(space.each, [x])]
    return list(dict.fromkeys([*allowed[:_LEVELS], *sorted(allowed)[:1], *sorted(allowed)[-1:]]))


def _patterns(problem: Problem) -> Iterator[Runs]:
    d, levels = problem.d, _levels(problem)
    size_a = sum(o.span for o in problem.options if o.side == "A")
    sizes = [k for k in dict.fromkeys([1, d - 1, *range(2, 9), size_a, d - size_a, d - 2]) if 0 < k < d]
    pairs = [(max(pair), min(pair)) for pair in itertools.combinations(levels, 2)]
    yield from (((x, d),) for x in levels)
    yield from (((high, k), (low, d - k)) for k in sizes for high, low in pairs)
    if d > LISTED_OUTCOMES:
        return
    if not problem.space.grid:
        spreads: list[Sequence[int]] = [range(d), [10**k for k in range(d)], [-(10**k) for k in range(d)]]
        for spread in spreads:
            yield encoding.compress(sorted(spread, reverse=True))
        for spread, (high, low) in itertools.product(spreads, pairs[:6]):
            steps = (ratio(x - min(spread) + 1, max(spread) - min(spread) + 2) for x in spread)
            yield encoding.compress(sorted((low + step * (high - low) for step in steps), reverse=True))
    triples = list(itertools.combinations(levels, 3))[:10]
    for (j, k), triple in itertools.product(itertools.product(sizes[:4], repeat=2), triples):
        if j + k < d:
            yield tuple(zip(sorted(triple, reverse=True), (j, k, d - j - k), strict=True))
    rng = random.Random(0)
    for width in range(40):
        pool = problem.space.grid or [*levels, *range(-width, width + 1)]
        yield encoding.compress(sorted((rng.choice(pool) for _ in range(d)), reverse=True))


def _candidates(problem: Problem) -> Iterator[Runs]:
    """Under a subgroup it matters where each value stands, so patterns are shuffled too."""
    rng = random.Random(0)
    for runs in _patterns(problem):
        yield runs
        if not problem.group.full and problem.d <= LISTED_OUTCOMES:
            point = expand(runs)
            yield from (encoding.compress(point[-k:] + point[:-k]) for k in range(1, min(problem.d, 12)))
            yield encoding.compress(rng.sample(point, problem.d))


def size(ledger: Ledger, runs: Runs) -> int:
    """At least the size of the orbit."""
    most = multinomial(tally(runs).values())
    return most if ledger.problem.group.full else min(most, ledger.words.order)


def work(ledger: Ledger, runs: Runs) -> Extended:
    """About what the kernel spends on counting this orbit."""
    problem = ledger.problem
    try:
        if problem.symmetric:
            return orbits.counting_work(problem, list(tally(runs).values()))
        return size(ledger, runs) * (problem.cost + problem.d)
    except TooLarge:
        return math.inf


def probe(ledger: Ledger, effort: int) -> None:
    """Count orbits until `effort` units of work are spent, leaving out those that an earlier call did."""
    problem = ledger.problem
    for runs in _candidates(problem):
        if ledger.tendency.lower == ledger.tendency.upper and len(ledger.samples) > 30:
            return
        if runs in ledger.probed or not problem.space.allows(tally(runs)):
            continue
        cost = work(ledger, runs)
        if cost > effort // 2:
            continue
        effort -= int(cost)
        ledger.probed.add(runs)
        try:
            count = orbits.count(problem, runs)
        except TooLarge:
            continue
        if count.A:
            ledger.samples.append(runs)
            if count.ratio < ledger.tendency.upper:
                ledger.offer({"kind": "count", "point": encoding.runs(runs)})
