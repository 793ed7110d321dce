"""Whether f(A|ψ·θ) ≤ f(B|θ), for all the ψ of a family at once."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial

from ..group import Permutation
from ..limits import tick
from ..linear import Vector
from ..mdp import minus
from ..numbers import Number, total
from ..problem import Problem
from ..rules import Bandit, Score
from ..score import REDUCTIONS, UTILITY, Expression
from ..shape import RISES, Change
from ..signs import EQ, GT, LT, among, flipped, multiplied, sign
from .images import images, restrictions
from .known import Known

Mixture = tuple[tuple[Number, Vector], ...]  # (weight, option)


def _extreme_rules(side: int) -> tuple[list[Expression], list[Expression]]:
    """The ways to write "X holds a best option", and "the weight of X's best options". LT is for the worst."""
    own, every = (Expression("greatest" if side == GT else "least", (UTILITY,), name) for name in "XC")

    def reaches(x: Expression) -> list[Expression]:
        orders = (((x, every), side), ((every, x), flipped(side)))
        return [Expression("compare", pair, signs) for pair, way in orders for signs in (EQ, EQ | way)]

    return reaches(own), [Expression("sum", (test,), "X") for test in reaches(UTILITY)]


def extreme_rule(score: Score) -> tuple[int, bool] | None:
    """For a score that reads only the best or the worst options: which, and whether it only asks if X holds one."""
    for side in (GT, LT):
        holds, weighs = _extreme_rules(side)
        if score.first == score.second and score.first in (*holds, *weighs):
            return side, score.first in holds
    return None


def suits_empty_sets(problem: Problem) -> bool:
    """Whether the rule is "X holds a best option", or a worst. Shapes are read as if A and B each had one."""
    return isinstance(problem.rule, Score) and (extreme_rule(problem.rule) or (0, False))[1]


def reads_only_the_best(problem: Problem) -> bool:
    """Whether the winner depends on the options only through each set's greatest utility."""
    if not isinstance(rule := problem.rule, Score):
        return False
    reductions = (e for side in (rule.first, rule.second) for e in side.parts() if e.operation in REDUCTIONS)
    return all((e.operation, e.operands) == ("greatest", (UTILITY,)) for e in reductions)


def is_good(problem: Problem, side: int, lead: Vector) -> bool:
    """Whether lead·θ is at least 0 on all of Θ; for LT, at most 0."""
    tick(3 + len(lead))
    signs = problem.mdp.signs if problem.mdp else sign
    return all(among(multiplied(signs(c), problem.space.signs), side | EQ) for _, c in lead)


class Comparison:
    """The inverse of each ψ is among them, so either way of moving serves."""

    def __init__(
        self, problem: Problem, family: Sequence[Permutation], known: Known, mixtures: Mapping[Vector, Mixture]
    ) -> None:
        self.problem, self.rule, self.family = problem, problem.by_utility, family
        self.known, self.mixtures = known, mixtures
        self.inside, self.below, self.reached = cache(self._inside), cache(self._below), cache(self._reached)

    def outdone(self, vector: Vector, options: Collection[Vector], side: int) -> bool:
        """Whether, at each θ, one of these options is at least as good as the vector; for LT, at least as bad."""
        if vector in options or vector not in self.mixtures:
            return vector in options
        mixture = self.mixtures[vector]
        tick(sum(1 + len(x) for _, x in mixture))
        is_mixture = total([w for w, _ in mixture]) == 1 and all(w > 0 and x in options for w, x in mixture)
        return is_mixture and is_good(self.problem, side, minus(((i, w * c) for w, x in mixture for i, c in x), vector))

    def _inside(self, part: str, whole: str) -> bool:
        """Whether each ψ moves the first set into the second, as multisets of vectors with their marks."""
        if (sets := self.known.counted(part, whole)) is None:
            return False
        alike = defaultdict(list)
        for (vector, mark), weight in sets[0].items():
            alike[mark, weight].append(vector)
        families = self.family[:1], self.family  # most failures show at once
        moved = ((x, *key) for family in families for key, xs in alike.items() for x in images(family, xs))
        return all(weight <= sets[1].get((x, mark), 0) for x, mark, weight in moved)

    def _below(self, part: str, whole: str) -> bool:
        """Likewise, once each image is replaced by the one option that its mixture names, if that is as good."""
        if not self.mixtures or (sets := self.known.counted(part, whole)) is None:
            return False
        for psi in restrictions(self.family, {i for x, _ in sets[0] for i, _ in x}):
            used: Counter[tuple[Vector, Number]] = Counter()
            for (x, mark), weight in sets[0].items():
                tick(3 + len(x))
                better = self.mixtures.get(image := psi.moved(x), ((1, image),))[0][1]
                used[better if self.outdone(image, [better], GT) else image, mark] += weight  # type: ignore[assignment]
            if any(weight > sets[1].get(key, 0) for key, weight in used.items()):
                return False
        return True

    def _reached(self, part: str, whole: str, side: int) -> bool:
        """Whether the second set outdoes every image of the first. A rival that B outdoes needs no image."""
        if (span := self.known.span(part)) is None:
            return False
        (vectors, parts), (b, options) = span, ({x for x, _ in self.known.some(name)} for name in ("B", whole))
        moving = [x for x in vectors if part != "rivals" or not self.outdone(x, b, side)]
        imitated = (self.known.imitated(p, whole, self.family, partial(is_good, self.problem, side)) for p in parts)
        return all(imitated) and all(self.outdone(x, options, side) for x in images(self.family, moving))

    def change(self, before: Expression, after: Expression) -> int:
        """From the first at ψ·θ, with X as A, to the second at θ, with X as B."""

        def named(first: str, second: str) -> tuple[str, str]:
            return "A" if first == "X" else first, "B" if second == "X" else second

        setting = Change(
            inside=lambda first, second: self.inside(*named(first, second)),
            around=lambda first, second: self.inside(*named(first, second)[::-1]),
            keeps=lambda outcome: not any(outcome in phi for phi in self.family),
            below=lambda first, second: self.below(*named(first, second)),
            fewer=lambda first, second: self.known.fewer(*named(first, second)),
            reached=lambda first, second, side: self.reached(*named(first, second), side),
        )
        return self.problem.shape.change(before, after, setting)

    def by_shape(self, score: Score) -> bool:
        return among(self.change(score.first, score.second), RISES)

    def _by_extremes(self, side: int, holds: bool) -> bool:
        """If A has a best option at ψ·θ, then B has one at θ that is as good."""
        a_is_matched = self.reached("A", "B", side) if holds else self.inside("A", "B")
        return a_is_matched and self.reached("rivals", "C", side)

    def of_values(self) -> bool:
        """The inequality for f itself, which passes to every distribution."""
        if isinstance(self.rule, Bandit):
            return self.inside("A", "B") and self.inside("C", "C")
        side, holds = extreme_rule(self.rule) or (0, False)
        return self._by_extremes(side, holds) if holds else self.by_shape(self.rule)

    def of_order(self) -> bool:
        """The inequality for other scores, which order A and B as f does at each single θ."""
        if isinstance(self.rule, Bandit):
            return False
        score = Score(*self.problem.shape.same_order(self.rule.first, self.rule.second))
        extreme = extreme_rule(score)
        return self._by_extremes(*extreme) if extreme else self.by_shape(score)
