"""What a search hands back: a certificate that the kernel has seen piece by piece, but not yet whole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import BeyondReach
from ..formats import certificates
from ..kernel.check import Checked, combine, decide
from ..kernel.decode import problem as decode
from ..kernel.decode.certificate import FORMAT, VERSION
from ..kernel.limits import Oversized, Refused, TooLarge
from ..kernel.space import Located
from ..notation import encoding
from ..notation.encoding import Json
from ..notation.evidence import encoded
from ..notation.witnesses import Trial
from .ledger import Accepted, Question


@dataclass(frozen=True)
class Attempt:
    question: Question
    document: Json  # the problem, with whatever the search listed or traced
    width: int
    inhabitant: Located | None
    pieces: tuple[Accepted, ...]
    verdict: str
    notes: tuple[str, ...]  # why bounds that do not meet were left so
    interrupted: bool
    trial: Trial | None = None  # of the user's own permutations
    out_of_time: bool = False

    def _written(self) -> bytes:
        degree, tendency = combine([fact for _, fact in self.pieces])
        return encoding.sealed(
            {
                "format": FORMAT,
                "version": VERSION,
                "claim": self.question.claim,
                "n": encoding.target(self.question.target),
                "verdict": self.verdict,
                "degree": encoding.bounds(degree),
                "tendency": encoding.bounds(tendency),
                "problem": self.document,
                "inhabitant": self.inhabitant and encoding.located(*self.inhabitant),
                "evidence": [encoded(evidence, self.width) for evidence, _ in self.pieces],
            }
        )

    def _shortened(self, limit: Refused) -> "Attempt":
        """Without the longest piece if it is too long, and otherwise without the last, which is the costliest."""
        longest = max(self.pieces, key=lambda piece: len(repr(encoded(piece[0], self.width))))
        dropped = longest if isinstance(limit, Oversized) else self.pieces[-1]
        pieces = tuple(piece for piece in self.pieces if piece is not dropped)
        verdict = decide(
            decode.problem(self.document), self.question.claim, self.question.target, [f for _, f in pieces]
        )
        note = f"the evidence of kind {dropped[0].kind} was left out: {limit}"
        return replace(self, pieces=pieces, verdict=verdict, notes=(*self.notes, note))

    def checked(self) -> tuple[bytes, Checked, Sequence[str]]:
        """The certificate, what the kernel made of its bytes, and the notes. Pieces that do not fit are left out."""
        written = self._written()
        try:
            return written, certificates.checked(written), self.notes
        except (TooLarge, Oversized) as limit:
            if not self.pieces:
                raise BeyondReach(f"its certificate cannot be checked: {limit}. Simplify the problem.") from None
            return self._shortened(limit).checked()
