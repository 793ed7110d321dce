"""Arithmetic on unknowns, from the answers along one path of a tree. It checks that a supplied tree is the rule."""

import copy
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from . import term
from .arithmetic import Arithmetic
from .limits import Invalid, require, tick
from .linear import Comparison, Form, form_of
from .region import evident
from .signs import EQ, GT, LT, among, flipped, greater, lesser, sign
from .term import Node, Term, Value, variable
from .tree import Branch, Cases


class Unanswered(Exception):
    """The answers so far do not say whether this term has one of these signs."""

    def __init__(self, value: Term, signs: int) -> None:
        self.value, self.signs = value, signs


class _Opened(NamedTuple):
    """A term, made ready for looking up."""

    form: Form
    negated: bool
    # A term with a maximum in it is the greatest, or the least, of the terms with each candidate in that place.
    alternatives: tuple[Value, ...]
    rising: bool


@lru_cache(maxsize=200_000)
def _opened(value: Term) -> _Opened:
    maxima = [(v, c) for v, c in value.terms if isinstance(v, Node) and v.kind == "max"]
    if not 0 < len(maxima) <= 2:
        return _Opened(*form_of(value), (), True)
    node, factor = maxima[0]
    rest = value - factor * variable(node)
    return _Opened(*form_of(value), tuple(rest + x * factor for x in node.arguments), factor > 0)


@lru_cache(maxsize=200_000)
def _difference(left: Value, right: Value) -> Value:
    return left - right


@lru_cache(maxsize=100_000)
def _extreme(values: tuple[Value, ...], side: int) -> Value:
    return term.maximum(values) if side == GT else -term.maximum(-value for value in values)


class Answers(Arithmetic):
    """Knows the answers, and what follows from them by transitivity among the values that are `ranked`."""

    def __init__(self, ranked: Iterable[Value]) -> None:
        self._values = values = list(dict.fromkeys(ranked))
        tick(20 * len(values) ** 2)
        self._region: dict[Form, int] = {}
        # For each value, as bits: the values that are known to be at least as great, and to be greater.
        self._at_least, self._above = [1 << i for i in range(len(values))], [0] * len(values)
        self._pairs: dict[Form, list[tuple[int, int]]] = defaultdict(list)  # the form is like values[i] − values[j]
        for i, j in itertools.combinations(range(len(values)), 2):
            form, negated = form_of(values[i] - values[j])
            self._pairs[form].append((j, i) if negated else (i, j))
        self._shared = [form for form, pairs in self._pairs.items() if len(pairs) > 1]
        for form in self._pairs:
            self._learn(form, evident(form))

    def _learn(self, form: Form, signs: int) -> None:
        self._region[form] = signs
        for i, j in self._pairs.get(form, ()):
            for low, high in [(j, i)] * (not signs & LT) + [(i, j)] * (not signs & GT):
                tick(len(self._above) // 2)
                at_least, above = self._at_least[high], self._above[high]
                for k, known in enumerate(self._at_least):
                    if known >> low & 1:
                        self._above[k] |= at_least if not signs & EQ or self._above[k] >> low & 1 else above
                        self._at_least[k] |= at_least

    def given(self, comparison: Comparison, answer: bool) -> "Answers | None":
        """None if no θ gives this answer as well."""
        signs = self._of_form(comparison.form) & (comparison.signs if answer else ~comparison.signs)
        if not signs:
            return None
        tick(5 + len(self._region) // 16 + len(self._shared))
        longer = copy.copy(self)
        longer._region, longer._at_least, longer._above = dict(self._region), self._at_least[:], self._above[:]
        longer._learn(comparison.form, signs)
        # What follows for one pair of values holds for every pair with the same difference.
        while news := [(f, s) for f in self._shared if (s := longer._of_form(f)) != longer._region[f]]:
            if not all(signs for _, signs in news):
                return None
            longer._learn(*news[0])
        return None if any(above >> i & 1 for i, above in enumerate(longer._above)) else longer

    def _of_form(self, form: Form) -> int:
        signs = self._region.get(form) or evident(form)
        if len(pairs := self._pairs.get(form, ())) > 1:
            tick(len(pairs) // 2)
        for i, j in pairs:
            if self._at_least[j] >> i & 1:
                signs &= GT if self._above[j] >> i & 1 else EQ | GT
            if self._at_least[i] >> j & 1:
                signs &= LT if self._above[i] >> j & 1 else EQ | LT
        return signs

    def ranks(self) -> dict[Value, int] | None:
        """Numbers in the order of the ranked values, if all of that order is known."""
        tick(len(self._above) ** 2 // 8)
        ranks = [-above.bit_count() for above in self._above]
        at_least = (sum(1 << j for j, other in enumerate(ranks) if other >= rank) for rank in ranks)
        above = (sum(1 << j for j, other in enumerate(ranks) if other > rank) for rank in ranks)
        known = list(at_least) == self._at_least and list(above) == self._above
        return dict(zip(self._values, ranks, strict=True)) if known else None

    def signs(self, value: Value) -> int:
        if not isinstance(value, Term):
            return sign(value)
        tick(2)
        form, negated, alternatives, rising = _opened(value)
        signs = flipped(self._of_form(form)) if negated else self._of_form(form)
        if alternatives and signs & (signs - 1):
            signs &= reduce(greater if rising else lesser, map(self.signs, alternatives))
        return signs

    def decide(self, value: Term, signs: int) -> bool:
        possible = self.signs(value)
        if possible & signs and possible & ~signs:
            raise Unanswered(value, signs)
        return bool(possible & signs)

    def compare(self, left: Value, right: Value, signs: int) -> bool:
        return self.holds(_difference(left, right), signs)

    def extreme(self, values: Sequence[Value], side: int) -> Value:
        """It drops the values that are known not to matter, and keeps the rest as one term."""
        kept: list[Value] = []
        for value in values:
            known = [self.signs(_difference(value, other)) for other in kept]
            if all(signs & side for signs in known):
                kept = [other for other, signs in zip(kept, known, strict=True) if not among(signs, side | EQ)]
                kept.append(value)
        return kept[0] if len(kept) == 1 else _extreme(tuple(kept), side)


def require_equal(cases: Cases, start: Answers, winner: Callable[[Answers], str]) -> None:
    """On each path that some θ may take, the answers must settle who wins, and the leaf must name that side."""
    pending: list[tuple[Branch, Answers | None]] = [(cases.root, start)]
    while pending:
        here, answers = pending.pop()
        if answers is None:
            continue
        if isinstance(here, int):
            comparison, yes, no = cases.questions[here]
            pending += [(yes, answers.given(comparison, True)), (no, answers.given(comparison, False))]
            continue
        try:
            found = winner(answers)
        except Unanswered:
            raise Invalid("a path of the tree does not settle who wins") from None
        require(found == here, f"a path of the tree ends in {here}, where the rule gives {found}")
