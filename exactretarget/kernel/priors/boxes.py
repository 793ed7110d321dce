"""Boxes: bounds on any rule's results, by enclosures on the parts of a subdivision of the prior's support."""

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from .. import enclosure
from ..answers import Answers, Unanswered
from ..arithmetic import Arithmetic
from ..evidence.fact import Bounds
from ..limits import require, tick, within
from ..linear import asking
from ..numbers import Number
from ..signs import ANY, EQ, GT, LT
from ..term import Term, Value, variable
from .integrand import CHANCES, Integrand, Theta
from .marginals import Continuous, Side

MAX_SIDES = MAX_DEPTH = 1_000
_PATHS, _DIGITS = 200, 20
UNBOUNDED = Bounds(-math.inf, math.inf)
Box = tuple[Side, ...]


def enclosed(value: Value, box: enclosure.Box = ()) -> Bounds:
    if not isinstance(value, Term):
        return Bounds(value, value)
    try:
        low, high = enclosure.interval(value, _DIGITS, box)
    except ArithmeticError:
        return UNBOUNDED
    # A huge exponent would make a fraction of as many digits.
    if max(low.adjusted(), high.adjusted()) > 100:
        return UNBOUNDED
    return Bounds(
        *(
            Fraction(int(x.scaleb(30)) + step, 10**30) if x.adjusted() < -30 else Fraction(x)
            for x, step in ((low, -1), (high, 1))
        )
    )


class _OnPath(Answers):
    extreme = Arithmetic.extreme  # a maximum that stayed a term could never be seen to equal one of its parts


class Enclosures:
    def __init__(self, integrand: Integrand) -> None:
        within(sum(alike.size for alike in integrand.classes), MAX_SIDES, "the number of outcomes")
        self.integrand = integrand
        self.outcomes = sorted(i for alike in integrand.classes for i in itertools.chain(*alike.ranges))
        self.marginals = list(map(integrand.prior.of, self.outcomes))
        self.whole: Box = tuple(marginal.support for marginal in self.marginals)
        self._theta = Theta(integrand.problem.d, [(range(i, i + 1), variable(k)) for k, i in enumerate(self.outcomes)])
        ranked = [e.utility for e in self._theta.entries(integrand.options)]
        self._answers: dict[tuple[bool, ...], Answers | None] = {(): _OnPath(ranked)}
        self._steps: dict[tuple[bool, ...], Unanswered | Sequence[Value] | None] = {}

    def step(self, path: tuple[bool, ...]) -> Unanswered | Sequence[Value] | None:
        """After these answers: the next question, or the results, or None if no θ gives them."""
        if path not in self._steps:
            try:
                known = self._answers[path]
                self._steps[path] = None if known is None else self.integrand.results(known, self._theta)
            except Unanswered as question:
                self._steps[path], asked = question, asking(question.value, question.signs)
                self._answers |= {(*path, yes): self._answers[path].given(asked, yes) for yes in (True, False)}  # type: ignore[union-attr]
        return self._steps[path]

    def _signs(self, value: Term, box: enclosure.Box) -> int:
        """Those that it has with a chance above 0."""
        low, high = enclosed(value, box)
        linear = all(isinstance(v, int) for v, _ in value.terms)
        if linear and any(isinstance(self.marginals[k], Continuous) for k, _ in value.terms):  # type: ignore[index]
            return LT * (low < 0) | GT * (high > 0)
        return ANY & ~(LT * (low >= 0) | GT * (high <= 0) | EQ * (low > 0 or high < 0))

    def ranges(self, box: Box) -> list[Bounds]:
        """Of each result, almost everywhere in the box."""
        tick(10 * len(box))
        sides, found, pending = enclosure.box(box, _DIGITS), list[list[Bounds]](), [tuple[bool, ...]()]
        for _ in range(_PATHS):
            if isinstance(step := self.step(path := pending.pop()), Unanswered):
                signs = self._signs(step.value, sides)
                pending += [(*path, yes) for yes in (True, False) if signs & (step.signs if yes else ~step.signs)]
            elif step:
                found.append([enclosed(value, sides) for value in step])
            if not pending:
                return [
                    Bounds(min(b.lower for b in each), max(b.upper for b in each)) for each in zip(*found, strict=True)
                ]
        return [Bounds(0, 1) if name in CHANCES else UNBOUNDED for name in self.integrand.names]

    def mass(self, box: Box) -> Number:
        return math.prod(marginal.mass(side) for marginal, side in zip(self.marginals, box, strict=True))

    def halves(self, box: Box, k: int) -> list[Box]:
        return [(*box[:k], side, *box[k + 1 :]) for side in self.marginals[k].halves(box[k])]

    def leaves(self, steps: Sequence[int | None]) -> Iterator[Box]:
        """Each step halves the next box along one side, the lower half first, or leaves it whole."""
        pending = [self.whole]
        for step in steps:
            tick(5 + len(self.whole))
            within(len(pending), MAX_DEPTH, "the number of halvings in a row")
            require(pending, "a step has no box left")
            if step is None:
                yield pending.pop()
            else:
                require(step < len(self.whole), "a step halves a side that the boxes do not have")
                pending += reversed(self.halves(pending.pop(), step))
        require(not pending, "a box is left over")
