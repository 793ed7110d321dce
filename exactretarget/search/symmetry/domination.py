"""From a family of permutations to evidence that it dominates."""

from collections.abc import Collection, Sequence

from ...kernel.evidence.domination import Domination, Mixture, extreme_rule, images
from ...kernel.group import Permutation
from ...kernel.linear import Form, Vector, normal
from ...kernel.numbers import Extended
from ...kernel.options import OTHER, SETS, C, multiset
from ...kernel.problem import Problem
from ...kernel.rules import Function, Score
from ...kernel.signs import ANY, EQ, GT, LT, among, flipped, multiplied
from ..ledger import Ledger

_MAX_OPTIONS = 5_000
_MAX_MIXED = 60  # options that one mixture may draw on
_MAX_MIXTURES = 2_000


def _extreme(problem: Problem) -> tuple[int, bool] | None:
    rule = problem.rule
    return extreme_rule(Score(*problem.shape.same_order(rule.first, rule.second))) if isinstance(rule, Score) else None


def kept_sides(problem: Problem) -> list[Sequence[str]]:
    """What a family may have to map onto itself. Keeping more is tried first, since it also covers distributions."""
    if _extreme(problem):
        return [C, OTHER, ()] if any(o.side == "other" for o in problem.options) else [C, ()]
    rule = problem.rule
    scores = problem.shape.same_order(rule.first, rule.second) if isinstance(rule, Score) else ()
    free = isinstance(rule, Function) or (scores and all("C" not in score.sets for score in scores))
    return [C, ()] if free else [C]


def mixture(vector: Vector, options: Collection[Vector], slack: int) -> Mixture | None:
    """Weights that sum to 1, such that the mixture minus the vector has coordinates of these signs."""
    from ..arith.simplex import Simplex

    support = {i for i, _ in vector}
    near = sorted(options, key=lambda x: (support.isdisjoint(dict(x)), x))[:_MAX_MIXED]
    conditions = [({k: 1}, 0, EQ | GT) for k in range(len(near))] + [(dict.fromkeys(range(len(near)), 1), -1, EQ)]
    for i in sorted(support.union(*map(dict, near))):
        conditions.append(({k: dict(x).get(i, 0) for k, x in enumerate(near)}, -dict(vector).get(i, 0), slack))  # type: ignore[misc,arg-type]
    rows: dict[Form, int] = {}
    for terms, constant, signs in conditions:
        form, negated = normal(terms, constant)
        rows[form] = rows.get(form, ANY) & (flipped(signs) if negated else signs)
    weights = Simplex(len(near)).point(rows) if all(rows.values()) else None
    return tuple((weight, x) for weight, x in zip(weights, near, strict=True) if weight) if weights else None


def _mixtures(problem: Problem, family: Sequence[Permutation]) -> dict[Vector, Mixture]:
    """For a rule that reads the best options: what outdoes each moved option that is not an option itself."""
    extreme = _extreme(problem)
    if extreme is None or sum(o.span for o in problem.options) > _MAX_OPTIONS:
        return {}
    side, holds = extreme
    slack = sum(s for s in (LT, EQ, GT) if among(multiplied(s, problem.space.signs), side | EQ))
    a, b, c = ({x for x, _ in multiset(problem.listed, SETS[name])} for name in "ABC")
    found: dict[Vector, Mixture] = {}

    def outdone(vector: Vector, options: Collection[Vector]) -> bool:
        wanted = vector not in options and vector not in found and len(found) < _MAX_MIXTURES
        if wanted and (mixed := mixture(vector, options, slack)):
            found[vector] = mixed
        return vector in options or vector in found

    if holds and not all(outdone(x, b) for x in sorted(images(family, a))):
        return {}
    rivals = [x for x in sorted(c - a) if not (images(family, [x]) <= c or outdone(x, b))]
    return found if all(outdone(x, c) for x in sorted(images(family, rivals))) else {}


def offer_family(ledger: Ledger, family: Sequence[Permutation], n: Extended | None = None) -> None:
    """As it stands, and failing that with mixtures."""
    n, elements = n or len(family), ledger.words.family(family)
    ledger.attempt(Domination(n, elements))
    lotteries = any(len(o.vector) != 1 or o.vector[0][1] != 1 for o in ledger.problem.options)
    if ledger.degree.lower < n and lotteries and (mixtures := _mixtures(ledger.problem, family)):
        ledger.attempt(Domination(n, elements, tuple(mixtures.items())))
