"""An earlier certificate, and what it adds to a new search of the same problem. The kernel judges every piece."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace

from ..errors import InvalidCertificate
from ..formats.problems import Source
from ..kernel.check import Checked, combine, establish
from ..kernel.limits import Refused
from ..kernel.problem import Function, Problem
from ..kernel.space import read_runs
from ..search.attempt import Attempt
from ..search.ledger import Ledger, Piece
from .agreement import require_same_problem

NOTE = "evidence from the earlier certificate of this problem was kept, since it gives more"


def _anonymous(problem: Problem) -> Problem:
    rule = replace(problem.rule, function="") if isinstance(problem.rule, Function) else problem.rule
    return replace(problem, title="", rule=rule)


def _carried(pieces: list[Piece], origin: Problem, problem: Problem) -> list[Piece]:
    """Evidence may number the options, so in another listing it must pass the kernel again."""
    if _anonymous(origin) == _anonymous(problem):
        return pieces
    carried = []
    for evidence, _ in pieces:
        with suppress(Refused):
            carried.append((evidence, establish(problem, evidence)[1]))
    return carried


@dataclass(frozen=True)
class Earlier:
    data: bytes
    checked: Checked

    def is_about(self, source: Source) -> bool:
        """As far as can be told before a function has been run."""
        try:
            require_same_problem(self.checked.problem, source)
        except (InvalidCertificate, Refused):
            return False
        return True

    def incomparable(self, attempt: Attempt) -> bool:
        """Whether the search ended before it knew what the function does, which may or may not have changed."""
        return bool(self.checked.evidence) and attempt.document["rule"].get("seen", "") is None

    def joined(self, attempt: Attempt, source: Source) -> Attempt:
        """The attempt itself, unless the earlier evidence improves on it."""
        old, new = self.checked.problem, replace(source, document=attempt.document).problem()
        if _anonymous(old).rule != _anonymous(new).rule:
            return attempt
        written, problem, document = json.loads(self.data), new, attempt.document
        if new.unlisted and not old.unlisted:  # this search ended before it had listed the MDP's options
            problem, document = old, written["problem"] | {"title": new.title}
        pieces = [(e, finding) for e, (_, finding) in zip(self.checked.evidence, self.checked.findings, strict=True)]
        earlier = _carried(pieces, old, problem)
        ledger = Ledger(problem, attempt.question)
        ledger.accepted = [*earlier, *_carried(list(attempt.pieces), new, problem)]
        alone = combine([finding for _, finding in attempt.pieces]), attempt.verdict
        if (combine(ledger.findings), ledger.verdict()) == alone:
            return attempt
        joint = replace(
            attempt,
            document=document,
            inhabitant=attempt.inhabitant or read_runs(written["inhabitant"], problem.d),
            pieces=tuple(ledger.needed()),
            verdict=ledger.verdict(),
            notes=(*attempt.notes, NOTE),
        )
        if any(evidence is piece for evidence, _ in joint.pieces for piece, _ in attempt.pieces):
            final = joint.checked()[1]
            if (final.degree, final.tendency) != combine(ledger.findings):  # together they pass a limit
                ledger.accepted = earlier
                if ledger.verdict() == "undecided" != attempt.verdict:
                    return attempt
                return replace(joint, pieces=tuple(earlier), verdict=ledger.verdict())
        return joint
