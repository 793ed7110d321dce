"""The policies and embeddings which show that a family dominates, with no list of options."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from ...kernel.evidence.comparison import Mixture, is_good, reads_only_the_best, suits_empty_sets
from ...kernel.evidence.images import images, restrictions
from ...kernel.evidence.known import Embedding, Witness, Witnesses, may_stop
from ...kernel.group import Permutation, Point
from ...kernel.limits import TooLarge, metered
from ...kernel.linear import Vector
from ...kernel.mdp import Mdp, Origin, Part, Policy, minus
from ...kernel.numbers import Number
from ...kernel.parameters import fixing
from ...kernel.problem import Problem
from ...kernel.signs import GT
from ...kernel.term import as_term
from ...supply.policies import every, visits_of
from ..arith.inhabitant import instances
from ..symmetry.domination import best_side, mixture
from .embeddings import embeddings
from .planning import Planner, followed

_LONG = 300  # a policy with more states than this stops early, if it may
_FEW = 40  # a part with up to this many policies is listed
_LISTING_WORK, _PLANNING_WORK = 1_000_000, 15_000_000
_LENGTH = 6_000_000  # of all the witnesses, in a certificate


def length(vector: Vector) -> int:
    """About how many characters it takes."""
    numbers = (x for _, c in vector for x in (as_term(c).constant, *(x for _, x in as_term(c).terms)))
    return sum(20 + (x.numerator.bit_length() + x.denominator.bit_length()) // 3 for x in numbers)


def _least_patient(problem: Problem, mdp: Mdp) -> Point:
    """Values with a small discount above 0. Plans are made there, and then tested on the whole range."""
    if not mdp.discounts:
        return ()
    place = mdp.discount.terms[0][0] - problem.d
    return min(itertools.islice(instances(problem.space), 20), key=lambda values: values[place] or 1)


class Pool:
    def __init__(self, problem: Problem, mdp: Mdp) -> None:
        self.problem, self.mdp, self.side = problem, mdp, best_side(problem)
        self.good = partial(is_good, problem, self.side)
        values = _least_patient(problem, mdp)
        self._fixed = fixing(problem.d, values)
        self.planner = Planner((problem.at(values).mdp or mdp) if values else mdp)
        self.witnesses: dict[Vector, list[Witness]] = {}
        self._may_stop = self.side == GT and reads_only_the_best(problem) and may_stop(mdp, problem.space.signs)
        self.better: dict[Vector, Mixture] = {}
        self.full, self._length, self._planning = False, 0, _PLANNING_WORK
        self._by_outcome: dict[tuple[str, int], list[Vector]] = {}
        self._destined = cache(self._find_destined)
        self.outdo, self.listed, self._distances = cache(self._outdo), cache(self._list), cache(self._find_distances)

    def _witness(self, start: int, policy: Policy) -> tuple[Witness, Vector]:
        ends = {t: () for row in policy.values() for t, _ in row if t not in policy}
        numbers = (
            (s, next((k for k, (_, r) in enumerate(self.mdp.actions[s]) if r == row), None))
            for s, row in policy.items()
        )
        witness = Witness(
            start, tuple((s, k) for s, k in numbers if k is not None), visits_of(self.mdp, start, {**policy, **ends})
        )
        return witness, self.mdp.option(start, witness.visits.visits)

    def _keep(self, name: str, witness: Witness, option: Vector) -> None:
        if witness not in (same := self.witnesses.setdefault(option, [])):
            same.append(witness)
            self._length += length(witness.visits.visits) + 10 * len(witness.actions)
            self.full = self._length > _LENGTH
        for i, _ in option or [(-1, 0)]:
            self._by_outcome.setdefault((name, i), []).append(option)

    def _list(self, part: Part, name: str) -> list[Vector] | None:
        with metered(_LISTING_WORK), suppress(TooLarge):
            found = [self._witness(*pair) for pair in every(self.mdp, [part], _FEW)]
            for pair in found:
                self._keep(name, *pair)
            return [option for _, option in found]
        return None

    def span(self, name: str) -> tuple[list[Vector], list[Part]]:
        """As the kernel will find it, for A or "other"."""
        mdp = self.mdp
        if mdp.compare == "destination":
            ending = [()] * any(not mdp.actions[s] for s in mdp.reachable)
            return [*map(mdp.feature, sorted(mdp.A)), *ending] * (name == "A"), []
        lists = {part: self.listed(part, name) for part in mdp.by_first_move(name)}
        return [x for xs in lists.values() for x in xs or ()], [part for part, xs in lists.items() if xs is None]

    def _find_distances(self, part: Part) -> dict[int, int]:
        found, queue = {part.start: 0}, [part.start]
        for s in queue:
            for t in (t for row in self.mdp.moves_in(part, s) for t, _ in row if t not in found):
                found[t] = found[s] + 1
                queue.append(t)
        return found

    def targets(self, name: str) -> list[Part]:
        return self.mdp.parts.get(name, self.mdp.parts["C"])

    def nearest_first(self) -> list[int]:
        """The outcomes that B can get."""
        distances = sorted((k, s) for part in self.targets("B") for s, k in self._distances(part).items())
        return list(dict.fromkeys(i for _, s in distances for i, _ in self.mdp.feature(s)))

    def plans(self, part: Part, wanted: dict[int, Number]) -> Iterator[Policy]:
        """Policies that may get as much of each outcome, the quick ones first."""
        mdp, distances = self.planner.mdp, self._distances(part)
        own = mdp.outcomes([part.start]) if mdp.compare == "first-action" else set()
        wanted = {i: c for i, c in wanted.items() if i not in own} or wanted
        states = wanted.keys() & distances.keys() if mdp.features is None else distances
        paid = {s: x for s in states if (x := sum(c * wanted.get(i, 0) for i, c in mdp.feature(s)))}
        for goal in sorted(paid, key=lambda s: (-paid[s], distances[s]))[:2]:
            if mdp.criterion == "average":
                yield from filter(None, [self.planner.surely_toward(part, goal)])
                continue
            most = float(mdp.discount) ** distances[goal] / float(1 - mdp.discount)
            if mdp.features is None and not mdp.power and self.side == GT and most * 1.001 < wanted[goal]:
                return
            yield self.planner.toward(part, goal)
        stochastic = any(len(row) > 1 for s in distances for row in mdp.moves[s]) if len(paid) == 1 else True
        if self._planning > 0 and stochastic and (mdp.criterion != "average" or len(paid) != 1):
            try:
                with metered(self._planning) as meter:
                    policy = self.planner.solve(part, [(paid.get(s, 0),) for s in range(len(mdp.states))])[0]
            except TooLarge:
                self._planning = 0
                return
            self._planning -= meter.spent
            yield policy

    def planned(self, name: str, wanted: dict[int, Number]) -> Iterator[tuple[Witness, Vector]]:
        for part in self.targets(name):
            for policy in self.plans(part, wanted):
                own = followed(policy, part.start)
                if self._may_stop and len(own) > _LONG:  # the rest would only add digits
                    distances = self._distances(part)
                    last = max((distances[s] for s in own if wanted.keys() & dict(self.mdp.feature(s))), default=0)
                    own = {s: row for s, row in own.items() if distances[s] <= last + _FEW}
                witness, option = self._witness(part.start, own)
                if name == "C" or self.mdp.side([Origin(part.start, policy[part.start], witness.visits.visits)]) != "A":
                    yield witness, option

    def at_sample(self, vector: Vector) -> dict[int, Number]:
        return {i: as_term(self._fixed(c)).constant for i, c in vector}

    def _outdo(self, vector: Vector, name: str) -> Mixture | None:
        """Options of B, or of C, whose mixture is as good at every θ."""
        for part in self.mdp.by_first_move("B") if self.mdp.compare != "destination" else ():
            self.listed(part, "B")
        kept = min((self._by_outcome.get(("B", i), []) for i, _ in vector or [(-1, 0)]), key=len)
        known = [*kept[-_FEW:], *[vector] * (name == "C" and vector in self.witnesses)]
        if (best := next((x for x in reversed(known) if self.good(minus(x, vector))), None)) is not None:
            return ((1, best),)
        wanted, tried = self.at_sample(vector), dict[Vector, Witness]()
        apart = [{i: c} for i, c in wanted.items()] if 2 < len(wanted) <= _FEW and not self.mdp.discounts else []
        for witness, option in () if self.full else (pair for w in (wanted, *apart) for pair in self.planned(name, w)):
            if self.good(minus(option, vector)):
                self._keep(name, witness, option)
                return ((1, option),)
            tried[option] = witness
        mixed = mixture(self.problem, vector, tried, self.side) if len(tried) > 1 else None
        for _, option in mixed or ():
            self._keep(name, tried[option], option)
        return mixed

    def _embedding(self, part: Part, name: str, psi: Permutation) -> Embedding | None:
        def allowed(_: object, s: int, t: int) -> bool:
            return self.good(minus(self.mdp.feature(t), psi.moved(self.mdp.feature(s))))

        for target in self.targets(name):
            for image in embeddings(self.mdp, part, target, allowed):
                return Embedding(part.start, target.start, tuple(sorted(image.items())))
        return None

    def _find_destined(self, name: str) -> Vector:
        """The option that keeps most to the states of A, or of B. It shows that the set is not empty."""
        mdp, (part,) = self.mdp, self.mdp.parts["C"]
        states = mdp.A if name == "A" else mdp.B or set(range(len(mdp.states))) - mdp.A
        policy = self.planner.solve(part, [(-(s not in states), 1) for s in range(len(mdp.states))])[0]
        witness, option = self._witness(part.start, followed(policy, part.start))
        self._keep("C", witness, option)
        return option

    def every_policy(self) -> Witnesses | None:
        """If they are few. A rule that counts options may need them all, to show that they stay apart."""
        names = ("A", "B", "other") if self.mdp.compare != "destination" else ()
        lists = [self.listed(part, name) for name in names for part in self.mdp.by_first_move(name)]
        options = dict.fromkeys(x for some in lists for x in some or ())
        return Witnesses(tuple(w for x in options for w in self.witnesses[x])) if lists and None not in lists else None

    def witnesses_for(self, family: Sequence[Permutation], rivals: bool) -> Witnesses | None:
        """What shows that B outdoes the images of A, and C those of the other options."""
        maps: dict[Embedding, None] = {}
        needed = dict.fromkeys(x for name in ("A", "other") for x in self.span(name)[0] if x in self.witnesses)
        if self.mdp.compare == "destination" and not suits_empty_sets(self.problem):
            needed |= dict.fromkeys(map(self._destined, "AB"))
        for name, whole in [("A", "B"), ("other", "C")][: 1 + rivals]:
            vectors, parts = self.span(name)
            for vector in sorted(images(family, vectors), key=lambda x: [i for i, _ in x]):
                if (better := self.outdo(vector, whole)) is None:
                    return None
                self.better.setdefault(vector, better)
                needed |= {option: None for _, option in better}
            for part in parts:
                for psi in restrictions(family, self.mdp.outcomes(self.mdp.reach(part))):
                    if (found := self._embedding(part, whole, psi)) is None:
                        return None
                    maps[found] = None
        return Witnesses(tuple(witness for x in needed for witness in self.witnesses[x]), tuple(maps))
