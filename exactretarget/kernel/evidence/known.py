"""What is known of the sets A, B and C: their list, or some of an MDP's policies and maps between its parts."""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..group import Permutation
from ..limits import require, tick
from ..linear import Vector
from ..mdp import Mdp, Part, as_vector, minus
from ..numbers import Number
from ..options import SETS, Option, multiset
from ..policies import Visits, by_option, origin
from ..signs import EQ, LT
from .images import restrictions

Multiset = Mapping[tuple[Vector, Number], Number]
Span = tuple[Collection[Vector], Sequence[Part]]  # each option is a mixture of these vectors, or lies in these parts


@dataclass(frozen=True)
class Witness:
    """A policy, with its visits."""

    start: int
    actions: tuple[tuple[int, int], ...]  # (state, the number of its action)
    visits: Visits


class Embedding(NamedTuple):
    """Whatever can be done from the first start can be imitated from the second."""

    source: int
    target: int
    states: tuple[tuple[int, int], ...]  # (a state that is entered, the one that imitates it)


@dataclass(frozen=True)
class Witnesses:
    policies: tuple[Witness, ...]
    embeddings: tuple[Embedding, ...] = ()


class Known:
    """From a list. The set "rivals" holds at least the options that are in neither A nor B."""

    def __init__(self, options: Sequence[Option]) -> None:
        self.options = options

    def some(self, name: str) -> Multiset:
        return multiset(self.options, SETS[name])

    def counted(self, part: str, whole: str) -> tuple[Multiset, Multiset] | None:
        """At least the first set and at most the second, as multisets."""
        return self.some(part), self.some(whole)

    def fewer(self, part: str, whole: str) -> bool:
        """A list may be only a sample of the options, and so is not counted."""
        return False

    def span(self, name: str) -> Span | None:
        if name == "rivals":
            return {x for x, _ in self.some("C")} - {x for x, _ in self.some("A")}, ()
        return {x for x, _ in self.some(name)}, ()

    def imitated(self, part: Part, name: str, family: Sequence[Permutation], good: Callable[[Vector], bool]) -> bool:
        """Whether, for each ψ, the set imitates the part so that each state's lead over the moved one is good."""
        return False


def may_stop(mdp: Mdp, signs: int) -> bool:
    """Whether no reward is negative, so that a policy which stops early gets no more than one which goes on."""
    paid = not signs & LT and all(c > 0 for x in mdp.features or () for _, c in x)
    return paid and mdp.criterion == "discounted" and mdp.compare != "destination"


class FromPolicies(Known):
    """With no list. `plain` says that each option has weight 1 and mark 0; `stopping`, that a witness may stop."""

    def __init__(self, mdp: Mdp, witnesses: Witnesses, plain: bool, stopping: bool) -> None:
        require(mdp.criterion != "final-state", "final states have no stationary policies")
        self.mdp, self.embeddings, self.plain, self._listed = mdp, witnesses.embeddings, plain, cache(self._list)
        self._options: dict[object, Vector] = {}
        self._stopped = False
        self.vectors, found, starts = list[Vector](), [], {part.start for part in mdp.parts["C"]}
        for witness in witnesses.policies:
            policy = {s: mdp.actions[s][k][1] for s, k in witness.actions}
            require(len(policy) == len(witness.actions), "a policy acts twice in one state")
            ends = {witness.start, *(t for row in policy.values() for t, _ in row)} - policy.keys()
            whole = not any(mdp.actions[s] for s in ends)
            require(whole or stopping, "a policy can get to a state where it does not say what to do")
            self._stopped |= not whole
            require(witness.start in policy or whole, "a policy does not say how it starts")
            require(witness.start in starts, "a policy has another start")
            policy |= dict.fromkeys(ends, ())
            found.append(origin(mdp, witness.start, policy, witness.visits))
            self.vectors.append(mdp.option(witness.start, witness.visits.visits))
            self._options[witness.start, frozenset(policy.items())] = self.vectors[-1]
        sides = {vector: mdp.side(origins) for vector, origins in by_option(mdp, found).items()}
        of_a = mdp.outcomes(mdp.A if mdp.compare == "destination" else mdp.reach(*mdp.parts["A"]))
        unsure = {x for x, side in sides.items() if side == "B" and mdp.B is None and not self._outside_a(x, of_a)}
        self.options = [Option(None, x, "other" if x in unsure else side) for x, side in sides.items()]

    def has_an_option(self, name: str) -> bool:
        is_its_parts = self.mdp.b_is_its_parts if name == "B" else name in self.mdp.parts
        return is_its_parts or bool(self.some(name))

    def _list(self, part: Part) -> set[Vector] | None:
        """Its options, if every one of its policies is a witness."""
        found = set()
        for policy in self.mdp.policies(part):
            if (key := (part.start, frozenset(policy.items()))) not in self._options:
                return None
            found.add(self._options[key])
        return found

    def _all(self, name: str) -> set[Vector] | None:
        lists = list(map(self._listed, self.mdp.by_first_move(name))) if name in self.mdp.parts else [None]
        return None if None in lists else set[Vector]().union(*filter(None, lists))

    def _apart(self, x: Vector, y: Vector) -> bool:
        """At every discount."""
        tick(2 * (len(x) + len(y)))
        return any(not self.mdp.signs(c) & EQ for _, c in minus(x, y))

    def _outside_a(self, x: Vector, of_a: Collection[int]) -> bool:
        if self.mdp.b_is_its_parts or any(i not in of_a and not self.mdp.signs(c) & EQ for i, c in x):
            return True
        return not self._stopped and (a := self._all("A")) is not None and all(self._apart(x, y) for y in a)

    def counted(self, part: str, whole: str) -> tuple[Multiset, Multiset] | None:
        if not self.plain or (every := self._all(part)) is None:
            return None
        some = self.some(whole)
        if self.mdp.discounts and not all(self._apart(x, y) for (x, _), (y, _) in itertools.combinations(some, 2)):
            return None
        return {(x, 0): 1 for x in every}, some

    def fewer(self, part: str, whole: str) -> bool:
        return (sets := self.counted(part, whole)) is not None and len(sets[0]) <= len(sets[1])

    def span(self, name: str) -> Span | None:
        mdp = self.mdp
        if mdp.compare == "destination":
            if name == "A" and mdp.criterion == "average":  # its visits sum to 1, or to less if the episode can end
                return [*map(mdp.feature, mdp.A), *[()] * any(not mdp.actions[s] for s in mdp.reachable)], ()
            return ((), ()) if name == "rivals" and mdp.B is None else None
        parts = mdp.by_first_move("other" if name == "rivals" else name)
        return {x for p in parts for x in self._listed(p) or ()}, [p for p in parts if self._listed(p) is None]

    def _imitates(self, part: Part, target: Part, image: Mapping[int, int]) -> bool:
        mdp, entered = self.mdp, self.mdp.entered(part)
        tick(len(entered) + len(image))
        if not entered <= image.keys():
            return False
        for s, t in [(part.start, target.start), *((s, image[s]) for s in entered)]:
            for row in mdp.moves_in(part, s):
                tick(5 + (2 + len(mdp.moves[t])) * (1 + len(row)))
                if as_vector((image[r], p) for r, p in row) not in mdp.moves_in(target, t):
                    return False
        return True

    def imitated(self, part: Part, name: str, family: Sequence[Permutation], good: Callable[[Vector], bool]) -> bool:
        mdp = self.mdp
        if name == "B" and not mdp.b_is_its_parts:
            return False
        entered = mdp.entered(part)
        tick(sum(1 + len(states) // 8 for *_, states in self.embeddings) * len(mdp.parts[name]))
        at_once = (mdp.criterion, mdp.compare) == ("discounted", "first-action")  # whether step 0 is paid
        ways = [
            [*[(source, target)] * at_once, *((s, t) for s, t in states if s in entered)]
            for source, target, states in self.embeddings
            for whole in mdp.parts[name]
            if (source, target) == (part.start, whole.start) and self._imitates(part, whole, dict(states))
        ]

        def fits(psi: Permutation, pairs: Sequence[tuple[int, int]]) -> bool:
            tick(sum(2 + len(mdp.feature(s)) + len(mdp.feature(t)) for s, t in pairs))
            return all(good(minus(mdp.feature(t), psi.moved(mdp.feature(s)))) for s, t in pairs)

        paid = mdp.outcomes([*[part.start] * at_once, *entered])
        return bool(ways) and all(any(fits(psi, pairs) for pairs in ways) for psi in restrictions(family, paid))
