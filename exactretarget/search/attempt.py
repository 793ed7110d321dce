"""What a search hands back: a certificate that the kernel has seen piece by piece, but not yet whole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import BeyondReach
from ..kernel.check import FORMAT, VERSION, Checked, check, combine, decide
from ..kernel.limits import TooLarge
from ..kernel.problem import read_problem
from ..kernel.space import Runs
from ..notation import encoding
from ..notation.encoding import Json
from ..notation.numbers import exact
from .ledger import Piece, Question


@dataclass(frozen=True)
class Attempt:
    question: Question
    document: Json  # the problem, with whatever the search listed or traced
    inhabitant: Runs | None
    pieces: tuple[Piece, ...]
    verdict: str
    notes: tuple[str, ...]  # why bounds that do not meet were left so
    interrupted: bool

    def _written(self) -> bytes:
        degree, tendency = combine([finding for _, finding in self.pieces])
        return encoding.certificate(
            {
                "format": FORMAT,
                "version": VERSION,
                "claim": self.question.claim,
                "n": exact(self.question.n),
                "verdict": self.verdict,
                "degree": encoding.bounds(degree),
                "tendency": encoding.bounds(tendency),
                "problem": self.document,
                "inhabitant": self.inhabitant and encoding.runs(self.inhabitant),
                "evidence": [evidence for evidence, _ in self.pieces],
            }
        )

    def _shortened(self, limit: TooLarge) -> "Attempt":
        # A refusal for size comes before any piece is read. One for work falls on the later, costlier pieces.
        by_work = "work" in str(limit)
        dropped = self.pieces[-1] if by_work else max(self.pieces, key=lambda piece: len(repr(piece[0])))
        pieces = tuple(piece for piece in self.pieces if piece is not dropped)
        verdict = decide(read_problem(self.document), self.question.claim, self.question.n, [f for _, f in pieces])
        note = f"the evidence of kind {dropped[0]['kind']} was left out: {limit}"
        return replace(self, pieces=pieces, verdict=verdict, notes=(*self.notes, note))

    def checked(self) -> tuple[bytes, Checked, Sequence[str]]:
        """The certificate, what the kernel made of its bytes, and the notes. Pieces that do not fit are left out."""
        written = self._written()
        try:
            return written, check(written), self.notes
        except TooLarge as limit:
            if not self.pieces:
                raise BeyondReach(f"its certificate cannot be checked: {limit}. Simplify the problem.") from None
            return self._shortened(limit).checked()
