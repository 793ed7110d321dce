"""Lower bounds for an MDP, as a person finds them: swap what A gets for something that B can get as much of."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from ...kernel.evidence.comparison import extreme_rule
from ...kernel.evidence.known import Witnesses
from ...kernel.group import Permutation, permutation
from ...kernel.linear import Vector
from ...kernel.mdp import Mdp
from ...kernel.rules import Score
from ..ledger import Ledger
from ..symmetry.domination import offer_family, ordering_score
from .embeddings import embeddings
from .pool import Pool

_TRIES = 2_000  # for one more permutation, where the group or the space rules some out
_SMALL = 12  # up to this many outcomes, every swap is tried as well
_A_LITTLE = Fraction(1, 1000)
Pairs = tuple[tuple[int, int], ...]


def _swapping(pairs: Sequence[tuple[int, int]]) -> Permutation:
    return permutation(move for i, j in pairs for move in ((i, j), (j, i)))


def _groups(vectors: Sequence[Vector], moving: set[int]) -> list[set[int]]:
    """The outcomes that must move, in groups that no option joins."""
    groups: list[set[int]] = []
    for own in filter(None, (moving.intersection(dict(x)) for x in vectors)):
        groups = [*(g for g in groups if not g & own), own.union(*(g for g in groups if g & own))]
    return groups


class Swaps:
    def __init__(self, ledger: Ledger, mdp: Mdp) -> None:
        self.ledger, self.mdp, self.pool = ledger, mdp, Pool(ledger.problem, mdp)
        score = ordering_score(ledger.problem)
        self.rivals = isinstance(score, Score) and extreme_rule(score) is not None

    def _allowed(self, phi: Permutation) -> bool:
        named = self.ledger.problem.by_utility.outcomes
        return (
            bool(phi) and named.isdisjoint(phi) and phi in self.ledger.words and self.ledger.problem.space.kept_by(phi)
        )

    def _partners(self, group: set[int], vectors: Sequence[Vector], taken: set[int]) -> Iterator[Pairs]:
        """Ways to swap these outcomes so that B outdoes the options that have them."""
        pool, own = self.pool, [x for x in vectors if group.intersection(dict(x))]
        needs = sorted(group, key=lambda i: -max(pool.at_sample(x).get(i, 0) for x in own))
        free = [j for j in pool.nearest_first() if j not in taken]
        for k, goal in enumerate(free):
            ways = [free[k : k + len(group)]]
            for _, option in pool.planned("B", {goal: _A_LITTLE}) if len(group) > 1 else ():
                got = pool.at_sample(option)
                ways.append(sorted(got.keys() - taken, key=got.__getitem__, reverse=True)[: len(group)])
            for pairs in (tuple(zip(needs, way, strict=True)) for way in ways if len(way) == len(group)):
                if all(pool.outdo(_swapping(pairs).moved(x), "B") is not None for x in own):
                    yield pairs

    def _by_policies(self, vectors: Sequence[Vector], moving: set[int]) -> Iterator[Permutation]:
        fixed = {i for x in vectors for i, _ in x} | self.ledger.problem.space.unwritten
        if self.rivals:
            fixed |= self.mdp.outcomes(self.mdp.reach(*self.pool.span("other")[1]))
        sources = [self._partners(group, vectors, fixed) for group in _groups(vectors, moving)]
        found: list[list[Pairs]] = [[] for _ in sources]
        used: set[int] = set()

        def ways(k: int, taken: set[int]) -> Iterator[Pairs]:
            if k == len(sources):
                yield ()
                return
            for place in itertools.count():
                found[k] += itertools.islice(sources[k], place == len(found[k]))
                if place == len(found[k]):
                    return
                if taken.isdisjoint(others := [j for _, j in found[k][place]]):
                    yield from (found[k][place] + rest for rest in ways(k + 1, taken.union(others)))

        while 0 < len(sources) < 500:
            tried = map(_swapping, itertools.islice(ways(0, used), _TRIES))
            if (phi := next((phi for phi in tried if self._allowed(phi) and self._shown([phi])), None)) is None:
                return
            used |= phi.keys() - moving
            found[:] = [[pairs for pairs in some if used.isdisjoint(j for _, j in pairs)] for some in found]
            yield phi

    def _by_embedding(self) -> Iterator[Permutation]:
        """Where the states are the outcomes, an embedding of A's side in B's is itself the swap."""
        mdp, used = self.mdp, set[int]()
        if mdp.features is not None or mdp.compare == "destination":
            return
        part, own = mdp.parts["A"][0], mdp.reach(*mdp.parts["A"])

        def allowed(image: Mapping[int, int], s: int, t: int) -> bool:
            return s == t or (t not in used and t not in own and t not in image.values())

        for target in mdp.parts["B"]:
            while True:
                swaps = (_swapping(list(image.items())) for image in embeddings(mdp, part, target, allowed))
                fitting = (phi for phi in itertools.islice(swaps, 50) if self._allowed(phi) and self._shown([phi]))
                if (phi := next(fitting, None)) is None:
                    break
                used |= phi.keys() - own
                yield phi

    def _shown(self, family: Sequence[Permutation]) -> Witnesses | None:
        return self.pool.witnesses_for(family, self.rivals)

    def offer(self, family: Sequence[Permutation], n: float | None = None) -> bool:
        """From the list if there is one, since every export can state that."""
        ledger, wanted = self.ledger, n or len(family)
        ledger.remember(list(family) * (n is None))
        if not ledger.problem.unlisted and offer_family(ledger, family, wanted):
            return True
        tried = (self._shown(family), self.pool.every_policy() if self.mdp.discounts and not self.rivals else None)
        return any(
            offer_family(ledger, family, wanted, witnesses, self.pool.better) for witnesses in tried if witnesses
        )

    def _offer_most(self, candidates: Iterator[Permutation], together: bool) -> None:
        """Each dominates alone. `together` says that they are likely to do so as a family too."""
        ledger, family = self.ledger, list[Permutation]()
        for phi in candidates:
            if together or self._shown([*family, phi]):
                family.append(phi)
            if len(family) >= ledger.wanted_degree:
                break
        while len(family) > ledger.degree.lower and not self.offer(family):
            del family[len(family) // 2 if len(family) > 4 else -1 :]

    def search(self) -> None:
        mdp, (vectors, parts) = self.mdp, self.pool.span("A")
        self.offer([Permutation()], math.inf)
        support = {i for x in vectors for i, _ in x}
        shared = [mdp.outcomes(mdp.reach(*self.pool.targets("B"))), mdp.outcomes([mdp.start]), set()]
        for moving in dict.fromkeys(frozenset(support - kept) for kept in shared) if not parts else ():
            if moving != support or not self.ledger.degree.lower:
                self._offer_most(self._by_policies(vectors, set(moving)), True)
        self._offer_most(self._by_embedding(), True)
        if self.ledger.problem.d <= _SMALL:
            self._offer_most(filter(self._allowed, self.ledger.words.swaps), False)


def dominate(ledger: Ledger) -> None:
    mdp = ledger.problem.mdp
    if mdp is not None and mdp.criterion != "final-state" and ledger.degree.lower < ledger.wanted_degree:
        if mdp.compare == "destination" and mdp.criterion != "average":
            return
        Swaps(ledger, mdp).search()
