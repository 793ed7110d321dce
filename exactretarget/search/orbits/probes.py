"""Upper bounds from orbits that tend to be tight, simplest first, so that a reader can check them."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence

from ...kernel import linear, orbits
from ...kernel.evidence.orbit import Orbit
from ...kernel.limits import TooLarge, metered
from ...kernel.numbers import Number, ratio
from ...kernel.problem import Problem
from ...kernel.rules import Bandit, Function, Score
from ...kernel.score import Expression
from ...kernel.space import Runs, expand, tally
from ...kernel.term import Node, nodes_of
from ...kernel.tree import Cases
from ...notation import encoding
from .. import generic
from ..arith.inhabitant import around, boundaries
from ..ledger import Ledger
from . import costs

_LEVELS = 9
LISTED_OUTCOMES = 200


def _numbers(expression: Expression) -> list[Number]:
    return [part.detail for part in expression.parts() if part.operation == "number"]


def _landmarks(problem: Problem) -> tuple[set[Number], Number]:
    """The numbers that the rule may compare utilities with; and the scale of its exponentials, or 0."""
    rule, scales = problem.rule, list[Number]()
    anchors: set[Number] = {o.mark for o in problem.options} if isinstance(rule, Bandit) else set()
    if isinstance(rule, Score):
        for part in (part for side in (rule.simplified.first, rule.simplified.second) for part in side.parts()):
            if part.operation in ("compare", "+", "-", "max", "min") and not any(x.tally for x in part.parts()):
                anchors.update(x.detail for x in part.operands if x.operation == "number")
            if part.operation == "exp":
                scales += [1, *(max(x, -x, ratio(1, x)) for x in _numbers(part) if x)]
    elif isinstance(rule, Function) and isinstance(rule.seen, Cases):
        forms = [question.comparison.form for question in rule.seen.questions]
        anchors.update(ratio(-f.constant, f.terms[0][1]) for f in forms if len(f.terms) == 1)
        exponents = [node.arguments[0] for node in nodes_of(form.value for form in forms) if node.kind == "exp"]
        scales += [max(1, ratio(1, max(c, -c))) for x in exponents for v, c in x.terms if not isinstance(v, Node)]
    return anchors, max(scales, default=0)


def levels(problem: Problem) -> list[Number]:
    """Values on and beside everything that the rule or the space compares with."""
    space, (anchors, scale) = problem.space, _landmarks(problem)
    values = list(space.grid) or around(anchors | boundaries(space))
    if scale and not space.grid:  # a gap wide enough to outweigh all the rest
        gap = math.ceil(scale * int(sum(o.weight * o.span for o in problem.options)).bit_length())
        values[2:2] = [gap, 1000 * gap, -1000 * gap]
    allowed = [x for x in dict.fromkeys(values) if linear.holds(space.each, [x])]
    return list(dict.fromkeys([*allowed[:_LEVELS], *sorted(allowed)[:1], *sorted(allowed)[-1:]]))


def _patterns(problem: Problem) -> Iterator[Runs]:
    d, values = problem.d, levels(problem)
    size_a = sum(o.span for o in problem.options if o.side == "A")
    sizes = [k for k in dict.fromkeys([1, d - 1, *range(2, 9), size_a, d - size_a, d - 2]) if 0 < k < d]
    pairs = [(max(pair), min(pair)) for pair in itertools.combinations(values, 2)]
    yield from (((x, d),) for x in values)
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
    triples = list(itertools.combinations(values, 3))[:10]
    for (j, k), triple in itertools.product(itertools.product(sizes[:4], repeat=2), triples):
        if j + k < d:
            yield tuple(zip(sorted(triple, reverse=True), (j, k, d - j - k), strict=True))
    rng = random.Random(0)
    for width in range(40):
        pool = problem.space.grid or [*values, *range(-width, width + 1)]
        yield encoding.compress(sorted((rng.choice(pool) for _ in range(d)), reverse=True))


def candidates(problem: Problem) -> Iterator[Runs]:
    """Under a subgroup it matters where each value stands, so patterns are shuffled too."""
    rng = random.Random(0)
    for runs in _patterns(problem):
        yield runs
        if problem.space.generic and problem.d <= generic.SHAKEN_OUTCOMES:
            runs = encoding.compress(next(generic.shaken(expand(runs), problem.d)))
            yield runs
        if not problem.group.full and problem.d <= LISTED_OUTCOMES:
            point = expand(runs)
            yield from (encoding.compress(point[-k:] + point[:-k]) for k in range(1, min(problem.d, 12)))
            yield encoding.compress(rng.sample(point, problem.d))


def probe(ledger: Ledger, effort: int) -> None:
    """Count orbits until `effort` units of work are spent, leaving out those that an earlier call did."""
    problem = ledger.problem
    for runs in candidates(problem):
        if ledger.tendency.lower == ledger.tendency.upper and len(ledger.samples) > 30:
            return
        if runs in ledger.probed or not problem.space.allows(tally(runs)):
            continue
        cost = costs.of_orbit(problem, runs, ledger.words)
        if cost > effort // 2:
            continue
        effort -= int(cost)
        ledger.probed.add(runs)
        try:
            with metered(10 * effort + 1_000_000):
                count = orbits.count(problem, runs)
        except TooLarge:
            continue
        if count.A and problem.space.generic:
            wanted = count.ratio < ledger.tendency.upper or len(ledger.samples) < 3
            if not (wanted and problem.d <= LISTED_OUTCOMES and generic.steady(problem, expand(runs))):
                continue
        if count.A:
            ledger.samples.append(runs)
            if count.ratio < ledger.tendency.upper:
                ledger.offer(Orbit(runs, count))
