"""What each built-in rule means.

A rule reads utilities through `>` and `==` alone, so the same code runs on numbers and on linear forms.
The order of those comparisons fixes the rule's decision tree, which stored certificates rely on.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from . import bandit, exponentials, reading
from .limits import Refused, require, spend
from .options import OTHER, A, B, C, Option
from .reading import Number, ratio


class Entry(NamedTuple):
    """An option as a rule sees it."""

    utility: Any
    side: str
    weight: Number
    mark: Number


Entries = Sequence[Entry]
Values = tuple[Number, Number]


def winner(f_a: Number, f_b: Number) -> str:
    return "A" if f_a > f_b else "B" if f_b > f_a else "tie"


def mass(entries: Entries, sides: Sequence[str] = C) -> Number:
    return sum(e.weight for e in entries if e.side in sides)


def shares(entries: Entries) -> Values:
    whole = mass(entries)
    return (ratio(mass(entries, A), whole), ratio(mass(entries, B), whole)) if whole else (0, 0)


def ranking(utilities: Sequence[Any]) -> list[list[int]]:
    """The positions in levels of equal utility, best level first, by binary insertion."""
    levels: list[list[int]] = []
    for position, utility in enumerate(utilities):
        low, high = 0, len(levels)
        while low < high:
            middle = (low + high) // 2
            if utility > utilities[levels[middle][0]]:
                high = middle
            elif utility == utilities[levels[middle][0]]:
                levels[middle].append(position)
                break
            else:
                low = middle + 1
        else:
            levels.insert(low, [position])
    return levels


def _by_level(entries: Entries, top: Callable[[Number], Number]) -> Values:
    """`top(p)` is the chance of ending among the best fraction p of C. A level shares by weight."""
    whole = mass(entries)
    above: Number = 0
    f_a: Number = 0
    f_b: Number = 0
    for positions in ranking([e.utility for e in entries]):
        level = [entries[i] for i in positions]
        chance = top(ratio(above + mass(level), whole)) - top(ratio(above, whole))
        share_a, share_b = shares(level)
        above, f_a, f_b = above + mass(level), f_a + chance * share_a, f_b + chance * share_b
    return f_a, f_b


def _orderings(m: int) -> int:
    """At least the number of ways to rank m things, ties allowed."""
    return math.factorial(m) * 3**m >> m if m < 32 else 1 << 128


class BuiltIn:
    """A rule whose f(S) grows with S, and reads only the utilities, weights and marks of S and C."""

    name: ClassVar[str]
    parameters: ClassVar[dict[str, Callable[[object], Any]]] = {}
    keeps: ClassVar[tuple[str, ...]] = C  # what a copy's involution must map onto itself, for single θ
    cost: ClassVar[int] = 2  # the work for each option at one point

    def values(self, entries: Entries) -> Values:
        """f(A) and f(B)."""
        raise NotImplementedError

    def paths(self, options: Sequence[Option]) -> int:
        """About how many paths the decision tree has, before equal subtrees are merged."""
        return _orderings(len(options))

    def verdict(self, mixture: Sequence[tuple[Number, Entries]]) -> str:
        weighted = [(weight, self.values(entries)) for weight, entries in mixture]
        return winner(sum(w * f[0] for w, f in weighted), sum(w * f[1] for w, f in weighted))

    def admit(self, options: Sequence[Option]) -> None:
        require(all(isinstance(o.weight, int) and o.weight > 0 for o in options), "a bad multiplicity")
        require(not any(o.mark for o in options), f"the rule {self.name} takes no marks")


@dataclass(frozen=True)
class Optimal(BuiltIn):
    name, keeps = "optimal", OTHER

    def beats(self, first: Any, second: Any) -> bool:
        return bool(first > second)

    def values(self, entries: Entries) -> Values:
        best, sides = entries[0].utility, {entries[0].side}
        for e in entries[1:]:
            if self.beats(e.utility, best):
                best, sides = e.utility, {e.side}
            elif e.side not in sides and e.utility == best:
                sides.add(e.side)
        return int(not sides.isdisjoint(A)), int(not sides.isdisjoint(B))

    def paths(self, options: Sequence[Option]) -> int:
        return 2 << min(len(options), 128)


@dataclass(frozen=True)
class AntiOptimal(Optimal):
    name = "anti-optimal"

    def beats(self, first: Any, second: Any) -> bool:
        return bool(second > first)


@dataclass(frozen=True)
class FracOptimal(BuiltIn):
    name, keeps = "frac-optimal", OTHER

    def values(self, entries: Entries) -> Values:
        best = [entries[0]]
        for e in entries[1:]:
            if e.utility > best[0].utility:
                best = [e]
            elif e.utility == best[0].utility:
                best.append(e)
        return shares(best)

    def paths(self, options: Sequence[Option]) -> int:
        return math.prod([3] * min(len(options) - 1, 128))


@dataclass(frozen=True)
class Boltzmann(BuiltIn):
    """Its values are irrational, so it gives verdicts only, and has no decision tree."""

    temperature: Number
    name, keeps, cost = "boltzmann", (), 30
    parameters: ClassVar = {"temperature": reading.positive}

    def verdict(self, mixture: Sequence[tuple[Number, Entries]]) -> str:
        # f(A) − f(B) as one fraction, whose denominator is positive.
        numerator: exponentials.Sum = {}
        denominator: exponentials.Sum = {0: 1}
        for chance, entries in mixture:
            terms = [(ratio(e.utility, self.temperature), e) for e in entries]
            lead = exponentials.add((x, chance * (mass([e], A) - mass([e], B))) for x, e in terms)
            if len(mixture) == 1:
                return winner(exponentials.sign(lead), 0)
            normaliser = exponentials.add((x, e.weight) for x, e in terms)
            parts = exponentials.times(numerator, normaliser), exponentials.times(denominator, lead)
            numerator = exponentials.add([*parts[0].items(), *parts[1].items()])
            denominator = exponentials.times(denominator, normaliser)
        return winner(exponentials.sign(numerator), 0)

    def paths(self, options: Sequence[Option]) -> int:
        raise Refused("the rule boltzmann is not piecewise linear")


@dataclass(frozen=True)
class Satisfice(BuiltIn):
    threshold: Number
    name, keeps = "satisfice", ()
    parameters: ClassVar = {"threshold": reading.number}

    def values(self, entries: Entries) -> Values:
        return shares([e for e in entries if not self.threshold > e.utility])

    def paths(self, options: Sequence[Option]) -> int:
        return 1 << min(len(options), 128)


@dataclass(frozen=True)
class BestOfK(BuiltIn):
    k: int
    name, cost = "best-of-k", 30
    parameters: ClassVar = {"k": reading.natural}

    def values(self, entries: Entries) -> Values:
        words = self.k * int(mass(entries)).bit_length() // 64
        spend(len(entries) * words * words // 16, "raising to the power k")
        return _by_level(entries, lambda p: 1 - (1 - p) ** self.k)


@dataclass(frozen=True)
class Quantilizer(BuiltIn):
    q: Number
    name, cost = "quantilizer", 30
    parameters: ClassVar = {"q": reading.positive}

    def __post_init__(self) -> None:
        require(self.q <= 1, "q must be at most 1")

    def values(self, entries: Entries) -> Values:
        return _by_level(entries, lambda p: ratio(min(p, self.q), self.q))

    def admit(self, options: Sequence[Option]) -> None:
        require(all(o.weight >= 0 and not o.mark for o in options), "a negative base mass, or a mark")
        require(reading.total([o.weight for o in options]) > 0, "the base has no mass")


@dataclass(frozen=True)
class Uniform(BuiltIn):
    name = "uniform"

    def values(self, entries: Entries) -> Values:
        return shares(entries)

    def paths(self, options: Sequence[Option]) -> int:
        return 1


@dataclass(frozen=True)
class Stubborn(Uniform):
    name = "stubborn"

    def values(self, entries: Entries) -> Values:
        return shares([e for e in entries if e.mark])

    def admit(self, options: Sequence[Option]) -> None:
        require(all(isinstance(o.weight, int) and o.weight > 0 for o in options), "a bad multiplicity")
        require([(o.mark, o.span) for o in options if o.mark] == [(1, 1)], "stubborn needs one choice")


@dataclass(frozen=True)
class Bandit(BuiltIn):
    epsilon: Number
    trials: int
    explore: str
    name, cost = "bandit", 20
    parameters: ClassVar = {
        "epsilon": reading.number,
        "trials": reading.natural,
        "explore": lambda value: reading.choice(value, ["others", "all"]),
    }

    def __post_init__(self) -> None:
        require(0 <= self.epsilon <= 1, "epsilon must lie between 0 and 1")

    def values(self, entries: Entries) -> Values:
        initials = sorted({e.mark for e in entries})
        levels = ranking([*initials, *(e.utility for e in entries)])
        ranks = {position: -depth for depth, level in enumerate(levels) for position in level}
        kinds = [(ranks[len(initials) + i], ranks[bisect_left(initials, e.mark)]) for i, e in enumerate(entries)]
        arms: dict[tuple[int, int], list[Entry]] = {kind: [] for kind in sorted(kinds)}
        for kind, e in zip(kinds, entries, strict=True):
            arms[kind].append(e)
        policy = bandit.policy(
            tuple(bandit.Arms(*kind, int(mass(alike))) for kind, alike in arms.items()),
            self.epsilon,
            self.trials,
            self.explore,
        )
        parts = list(zip(policy, map(shares, arms.values()), strict=True))
        return sum(p * share[0] for p, share in parts), sum(p * share[1] for p, share in parts)

    def paths(self, options: Sequence[Option]) -> int:
        return _orderings(len(options) + len({o.mark for o in options})) * 4

    def admit(self, options: Sequence[Option]) -> None:
        require(all(o.weight == 1 for o in options), "a bandit's arms have no multiplicity")


BUILT_IN: dict[str, type[BuiltIn]] = {
    rule.name: rule
    for rule in (
        *(Optimal, AntiOptimal, FracOptimal, Boltzmann, Satisfice),
        *(BestOfK, Quantilizer, Uniform, Stubborn, Bandit),
    )
}
