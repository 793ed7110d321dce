"""Exact points at which given permutations fail an item of Definition 3.5."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial

from ..kernel.arithmetic import AT_A_POINT
from ..kernel.evidence import bellman
from ..kernel.group import Permutation, Point
from ..kernel.limits import Invalid, Refused, TooLarge, metered, tick
from ..kernel.mdp import Mdp, Part
from ..kernel.numbers import Number, ratio
from ..kernel.options import A, B, Option, multiset
from ..kernel.problem import Problem
from ..kernel.rules import Function
from ..kernel.space import Runs, expand, tally
from ..notation import mixtures
from ..notation.witnesses import Failure
from .arith.inhabitant import instances
from .generic import steady
from .orbits import costs, probes
from .symmetry.groups import Words

_INSTANCES = 8
_WHOLE_ORBIT = 120  # of a larger one, only some points are tried
_SHUFFLES = 4
_POLICIES, _LISTING = 500, 3_000_000
_PAIRED = 40  # up to this many permutations, item 3 is tried for each pair at each point
_TILT = ratio(1, 10**12)


class Failed(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def _with_few_options(problem: Problem, mdp: Mdp) -> Problem:
    """At one value of a free discount they can be listed, which every rule but `optimal` needs."""
    from ..supply import policies

    with metered(_LISTING), suppress(TooLarge):
        found = policies.derive(mdp, mdp.parts["C"], _POLICIES)[0]
        options = tuple(Option(f"option {k}", x, mdp.side(found[x])) for k, x in enumerate(sorted(found), 1))
        if all(multiset(options, sides) for sides in (A, B)):
            return replace(problem, options=options)
    return problem


class _Planned:
    """Who wins in an MDP whose options, or whose condition on Θ, are not written out. A "tie" may be a win for A."""

    def __init__(self, problem: Problem, mdp: Mdp) -> None:
        from .mdp.planning import Planner

        self.problem, self.mdp, self.planner = problem, mdp, Planner(mdp)

    def _best(self, part: Part, rewards: Sequence[Number]) -> Number:
        return self.planner.best(part, [(r,) for r in rewards])[0]

    def leaf(self, theta: Point) -> str:
        from .mdp import values

        problem, space = self.problem, self.problem.space
        if theta not in space:
            return "outside"
        if space.kind != "distribution":
            with suppress(Invalid):
                return bellman.leaf(problem, theta, _TILT, self._best)
        if not (problem.unlisted or space.unwritten):
            return problem.verdict(theta)
        if space.unwritten or not values.can_plan(problem, self.mdp):
            raise TooLarge("the winner at a point needs the list of policies")
        return AT_A_POINT.winner(*mixtures.expectation(space, partial(values.values, problem, self.planner), theta))


class Examiner:
    def __init__(self, problem: Problem, family: Sequence[Permutation], words: Words) -> None:
        self.problem, self.family, self.words = problem, family, words
        self.order = list(range(len(family)))  # the likeliest to fail first
        self._planned: dict[Point, _Planned] = {}
        self._images: dict[Point, tuple[int, Point]] = {}
        self._leaf = cache(self._find_leaf)

    def _find_leaf(self, point: Point) -> str | None:
        """None for a function that was not run there."""
        problem, d = self.problem, self.problem.d
        tick(5 + d // 4)
        if problem.unlisted or problem.space.unwritten:
            instance = problem.at(point[d:])
            if (mdp := instance.mdp) and point[d:] not in self._planned:
                free = problem.mdp and problem.mdp.discounts
                self._planned[point[d:]] = _Planned(_with_few_options(instance, mdp) if free else instance, mdp)
            return self._planned[point[d:]].leaf(point[:d])
        try:
            return problem.leaf(point)
        except Invalid:
            return None

    def _moved(self, phi: Permutation, point: Point) -> Point:
        tick(2 + len(point) // 8)
        image = list(point)
        for i, j in phi.items():
            image[j] = point[i]
        return tuple(image)

    def examine(self, point: Point, pairs: bool = True) -> None:
        """Raises Failed. Without `pairs`, item 3 is tried only against the points that were examined before."""
        if self._leaf(point) != "A" or (self.problem.space.generic and not steady(self.problem, point)):
            return
        images = {i: self._moved(self.family[i], point) for i in self.order}
        few = len(images) <= _PAIRED
        if not few:  # comparing images costs far less than finding who wins at them
            self._require_apart(point, images, pairs=False)
        for i, image in images.items():
            if (leaf := self._leaf(image)) not in ("B", None):
                raise Failed(Failure(2 if leaf == "outside" else 1, (i + 1,), (point,)))
        if few:
            self._require_apart(point, images, pairs)

    def _require_apart(self, point: Point, images: Mapping[int, Point], pairs: bool) -> None:
        for i, image in images.items():
            met = [self._images.setdefault(image, (i, point))]
            met += [(j, self._moved(phi.inverse(), image)) for j, phi in enumerate(self.family if pairs else ())]
            for j, other in met:
                if j != i and self._leaf(other) == "A":
                    (i, first), (j, second) = sorted([(i, point), (j, other)])
                    raise Failed(Failure(3, (i + 1, j + 1), (first, second)))

    def every_orbit(self) -> None:
        """Of a finite space."""
        space = self.problem.space
        for seed in space.representatives():
            for point in space.orbit(seed):
                self.examine(point, pairs=False)
            self._images.clear()
            self._leaf.cache_clear()

    @cached_property
    def _favoured(self) -> list[int]:
        """The outcomes, with A's first and then those that the permutations move."""
        problem, mdp = self.problem, self.problem.mdp
        own = {i + k for o in problem.options if o.side in A for i, _ in o.vector for k in range(o.span)}
        shared = set[int]()
        if mdp:
            own = mdp.outcomes(mdp.A if mdp.compare == "destination" else mdp.reach(*mdp.parts["A"]))
            shared = mdp.outcomes(mdp.reach(*mdp.parts.get("B", ())))
        moved = set(itertools.chain(*self.family))
        return sorted(range(problem.d), key=lambda i: (i not in own, i in shared, i not in moved))

    def _arrangements(self, problem: Problem, runs: Runs, rng: random.Random) -> Iterator[Point]:
        point = expand(runs)
        with suppress(Refused):
            if costs.size(runs, self.words) <= _WHOLE_ORBIT:
                yield from sorted(problem.space.orbit(point), reverse=True)
                return
        places = self._favoured
        for ordered in (sorted(point, reverse=True), sorted(point)):
            yield tuple(x for _, x in sorted(zip(places, ordered, strict=True)))
        yield from (tuple(rng.sample(point, len(point))) for _ in range(_SHUFFLES))

    def probe(self) -> None:
        """Simple points first, so that a reader can check the failure by hand."""
        problem, rng = self.problem, random.Random(0)
        if isinstance(problem.rule, Function) and isinstance(problem.rule.seen, dict):
            for point in problem.rule.seen:
                self.examine(point)
            return

        def points(values: Point) -> Iterator[list[Point]]:
            instance = problem.at(values)
            space = instance.space
            if space.kind not in ("reals", "grid"):
                yield from ([p + values for p in space.orbit(seed)] for seed in space.representatives())
                return
            for runs in probes.candidates(instance):
                if space.allows(tally(runs)):
                    yield [p + values for p in self._arrangements(instance, runs, rng)]

        some = map(points, itertools.islice(instances(problem.space), _INSTANCES))
        for batches in itertools.zip_longest(*some, fillvalue=()):
            for point in itertools.chain(*batches):
                self.examine(point)
