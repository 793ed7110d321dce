"""What the search has established so far, and what it is still after."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from ..errors import place
from ..formats.free_sizes import read_target
from ..kernel.check import combine, decide, establish
from ..kernel.evidence.counterexample import Counterexample
from ..kernel.evidence.fact import Bounds, Evidence, Fact
from ..kernel.evidence.orbit import Listing, Orbit
from ..kernel.group import Permutation, Point
from ..kernel.limits import Invalid, TooLarge
from ..kernel.numbers import Extended
from ..kernel.problem import Problem
from ..kernel.sizes import Ratio
from ..kernel.space import Runs
from ..kernel.tree import Cases
from ..notation.witnesses import Trial, shows
from .deadline import OutOfTime
from .symmetry.groups import Words
from .work import counted

ALLOWANCE = 40_000_000  # of the kernel's work, for one piece of evidence
_NEGLIGIBLE = 0.5
Accepted = tuple[Evidence, Fact]
Progress = Callable[[str, Bounds, Bounds], object]  # the stage, the degree, the tendency


@dataclass(frozen=True)
class Question:
    claim: str
    n: Extended
    largest: bool  # go on after the verdict, until the bounds meet
    expression: tuple[str, str] | None = None  # the key and the text, of an n that names parameters
    growing: Ratio | None = None  # takes the place of n, once that has been read

    @property
    def has_verdict(self) -> bool:
        """Whether the user asked about a claim, and not only for the bounds."""
        return not self.largest or self.claim == "simple"

    @property
    def target(self) -> Extended | Ratio:
        return self.growing or self.n

    def about(self, problem: Problem) -> "Question":
        if self.expression is None:
            return self
        with place(self.expression[0]):
            n = read_target(self.expression[1], self.claim, problem)
        return replace(self, expression=None, growing=n) if isinstance(n, Ratio) else Question(self.claim, n, False)


class Settled(BaseException):
    """Nothing is left to find out. It ends whichever method is running."""


class Ledger:
    def __init__(
        self, problem: Problem, question: Question, progress: Progress | None = None, trial: Trial | None = None
    ) -> None:
        self.trial = trial  # of the user's own permutations
        self.problem, self.question, self._progress = problem, question, progress
        self.accepted: list[Accepted] = []
        self.examples: list[Accepted] = []  # not needed, but easier to follow than what is
        self.hints: list[list[Permutation]] = []  # families that worked somewhere, the latest first
        self.samples: list[Runs] = []  # orbits on which A wins somewhere
        self.probed: set[Runs] = set()
        self.notes: list[str] = []  # why a method gave up
        self.stage = ""
        self.leave_time: Callable[[float], bool] = lambda seconds: True
        self._seconds, self._unfolding = dict[int, float](), 0.0
        self.refuted: Callable[[], None] = lambda: None
        self.cases: Cases | None = None  # the tree that evidence supplies
        self._has_tree: bool | None = None
        self.instances: dict[Point, Ledger] = {} if problem.space.free else {(): self}

    def at(self, values: Point) -> "Ledger":
        """For the methods that look at single orbits."""
        if values not in self.instances:
            self.instances[values] = _Instance(self, values)
        return self.instances[values]

    def unfold(self) -> bool:
        """Whether the rule has a tree, which the methods for all real θ need. It is made when it is first wanted."""
        from .arith.unfolding import supplied_tree

        if self._has_tree is None:
            self._has_tree = False
            try:
                started = time.monotonic()
                self.cases = supplied_tree(self.problem)
                self._has_tree, self._unfolding = True, (time.monotonic() - started) / 2
            except TooLarge as limit:
                self.note(f"unfolding the rule: {limit}")
        return self._has_tree

    def listed_at(self, values: Point, listing: Listing) -> "Ledger":
        """Likewise, with the options that an MDP has at these values."""
        return _Instance(self, values, listing)

    @cached_property
    def words(self) -> Words:
        return Words(self.problem.group)

    @property
    def facts(self) -> list[Fact]:
        return [fact for _, fact in self.accepted]

    @property
    def degree(self) -> Bounds:
        return combine(self.facts)[0]

    @property
    def tendency(self) -> Bounds:
        return combine(self.facts)[1]

    def verdict(self, facts: list[Fact] | None = None) -> str:
        chosen = self.facts if facts is None else facts
        return decide(self.problem, self.question.claim, self.question.target, chosen)

    def _target(self, bounds: Bounds) -> Extended:
        return min(bounds.upper, math.inf if self.question.largest else self.question.n)

    @property
    def wanted_degree(self) -> Extended:
        """The highest lower bound that is still worth proving."""
        target = self._target(self.degree)
        return target if target == math.inf else math.ceil(target)

    @property
    def wanted_tendency(self) -> Extended:
        return self._target(self.tendency)

    @property
    def settled(self) -> bool:
        sought = [self.tendency] if self.question.claim == "tendency" else [self.degree, self.tendency]
        met = not self.question.largest or all(bounds.lower == bounds.upper for bounds in sought)
        return met and self.verdict() != "undecided"

    def begin(self, stage: str) -> None:
        self.stage = stage
        if self._progress:
            self._progress(stage, self.degree, self.tendency)

    def offer(self, *found: Evidence) -> None:
        """Evidence that the search believes in. The kernel's refusal is passed on."""
        for evidence in found:
            started = time.monotonic()
            with counted(ALLOWANCE):
                self.accepted.append((evidence, establish(self.problem, evidence)))
            self._seconds[id(evidence)] = time.monotonic() - started
            if not self.leave_time(self._to_check()):
                self.accepted.pop()
                raise OutOfTime
        self.begin(self.stage)
        if self.settled:
            raise Settled
        if self.verdict() == "refuted":
            self.refuted()

    def _to_check(self) -> float:
        """About how many seconds the certificate will take to write, read and check."""
        seconds = sum(self._seconds.get(id(evidence), 0) for evidence, _ in self.accepted) + self._unfolding
        if seconds > _NEGLIGIBLE:
            seconds = sum(self._seconds.get(id(evidence), 0) for evidence, _ in self.needed()) + self._unfolding
        return 1.6 * seconds

    def attempt(self, evidence: Evidence) -> bool:
        """Evidence whose hypotheses are as quick for the kernel to test as for the search."""
        try:
            self.offer(evidence)
        except Invalid:
            return False
        return True

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def remember(self, family: list[Permutation]) -> None:
        if family:
            self.hints[:] = [family, *(known for known in self.hints if known != family)]

    def needed(self) -> list[Accepted]:
        """The evidence without which the result would be weaker. Earlier pieces are simpler, so they stay."""

        def result(pieces: list[Accepted]) -> object:
            facts = [fact for _, fact in pieces]
            upheld = self.trial and any(shows(evidence, self.trial.family) for evidence, _ in pieces)
            return combine(facts), self.verdict(facts), upheld

        kept = list(self.accepted)
        whole = result(kept)
        for piece in reversed(self.accepted):
            rest = [other for other in kept if other is not piece]
            if result(rest) == whole:
                kept = rest
        return kept


class _Instance(Ledger):
    """One value of each free parameter. What bounds it from above bounds the whole problem, and the rest is no use."""

    def __init__(self, whole: Ledger, values: Point, listing: Listing | None = None) -> None:
        problem = whole.problem.at(values)
        super().__init__(replace(problem, options=listing[0]) if listing else problem, whole.question)
        self.listing = listing
        self.whole, self.values, self.words = whole, values, whole.words
        self.accepted, self.hints, self.notes = whole.accepted, whole.hints, whole.notes

    def offer(self, *found: Evidence) -> None:
        for evidence in found:
            if isinstance(evidence, Orbit):
                self.whole.offer(replace(evidence, values=self.values, listing=self.listing))
            elif isinstance(evidence, Counterexample):
                self.whole.offer(replace(evidence, points=tuple(p + self.values for p in evidence.points)))
