"""What the search has established so far, and what it is still after."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..kernel.check import combine, decide, establish
from ..kernel.finding import Bounds, Finding
from ..kernel.group import Permutation
from ..kernel.limits import Refused, TooLarge
from ..kernel.problem import Problem
from ..kernel.reading import Extended
from ..kernel.space import Runs
from ..notation.encoding import Json
from .groups import Words

Piece = tuple[Json, Finding]
Progress = Callable[[str, Bounds, Bounds], None]  # the stage, the degree, the tendency


@dataclass(frozen=True)
class Question:
    claim: str
    n: Extended
    largest: bool  # go on after the verdict, until the bounds meet


class Settled(BaseException):
    """Nothing is left to find out. It ends whichever method is running."""


class Ledger:
    def __init__(self, problem: Problem, question: Question, progress: Progress | None = None) -> None:
        self.problem, self.question, self._progress = problem, question, progress
        self.accepted: list[Piece] = []
        self.hints: list[list[Permutation]] = []  # families that worked somewhere, the latest first
        self.samples: list[Runs] = []  # orbits on which A wins somewhere
        self.probed: set[Runs] = set()
        self.notes: list[str] = []  # why a method gave up
        self.stage = ""

    @cached_property
    def words(self) -> Words:
        return Words(self.problem.group)

    @cached_property
    def has_tree(self) -> bool:
        """Whether the methods for all real θ apply."""
        if self.problem.space.kind != "reals":
            return False
        try:
            return bool(self.problem.rule_tree)
        except Refused as refusal:
            self.note(f"no decision tree: {refusal}")
            return False

    @property
    def findings(self) -> list[Finding]:
        return [finding for _, finding in self.accepted]

    @property
    def degree(self) -> Bounds:
        return combine(self.findings)[0]

    @property
    def tendency(self) -> Bounds:
        return combine(self.findings)[1]

    def verdict(self, findings: list[Finding] | None = None) -> str:
        chosen = self.findings if findings is None else findings
        return decide(self.problem, self.question.claim, self.question.n, chosen)

    def _aim(self, bounds: Bounds) -> Extended:
        return min(bounds.upper, math.inf if self.question.largest else self.question.n)

    @property
    def wanted_degree(self) -> Extended:
        """The highest lower bound that is still worth proving."""
        aim = self._aim(self.degree)
        return aim if aim == math.inf else math.ceil(aim)

    @property
    def wanted_tendency(self) -> Extended:
        return self._aim(self.tendency)

    @property
    def settled(self) -> bool:
        sought = [self.tendency] if self.question.claim == "tendency" else [self.degree, self.tendency]
        met = not self.question.largest or all(bounds.lower == bounds.upper for bounds in sought)
        return met and self.verdict() != "undecided"

    def begin(self, stage: str) -> None:
        self.stage = stage
        if self._progress:
            self._progress(stage, self.degree, self.tendency)

    def offer(self, evidence: Json) -> None:
        """Evidence that the search believes in. The kernel's refusal is passed on."""
        self.accepted.append((evidence, establish(self.problem, evidence)[1]))
        self.begin(self.stage)
        if self.settled:
            raise Settled

    def attempt(self, evidence: Json) -> None:
        """Evidence whose hypotheses are as quick for the kernel to test as for the search."""
        try:
            self.offer(evidence)
        except TooLarge:
            raise
        except Refused:
            pass

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def remember(self, family: list[Permutation]) -> None:
        if family:
            self.hints = [family, *(known for known in self.hints if known != family)]

    def needed(self) -> list[Piece]:
        """The evidence without which the result would be weaker. Earlier pieces are simpler, so they stay."""

        def result(pieces: list[Piece]) -> object:
            findings = [finding for _, finding in pieces]
            return combine(findings), self.verdict(findings)

        kept = list(self.accepted)
        whole = result(kept)
        for piece in reversed(self.accepted):
            rest = [other for other in kept if other is not piece]
            if result(rest) == whole:
                kept = rest
        return kept
