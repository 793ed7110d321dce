"""An earlier certificate, and what it adds to a new search of the same problem. The kernel judges every piece."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..errors import InvalidCertificate
from ..formats.certificates import current
from ..formats.problems import Source
from ..kernel.check import Checked, combine, establish
from ..kernel.decode.values import parse
from ..kernel.limits import Refused, metered
from ..kernel.problem import Problem
from ..kernel.rules import Function
from ..search.attempt import Attempt
from ..search.ledger import Accepted, Ledger
from .agreement import require_same_problem

NOTE = "evidence from the earlier certificate of this problem was kept, since it gives more"


def _anonymous(problem: Problem) -> Problem:
    rule = replace(problem.rule, function="") if isinstance(problem.rule, Function) else problem.rule
    return replace(problem, title="", rule=rule, fixed=tuple(sorted(problem.fixed)))


def _carried(pieces: list[Accepted], origin: Problem, problem: Problem) -> list[Accepted]:
    """Evidence may number the options, so in another listing it must pass the kernel again."""
    if _anonymous(origin) == _anonymous(problem):
        return pieces
    carried = []
    for evidence, _ in pieces:
        with suppress(Refused):
            carried.append((evidence, establish(problem, evidence)))
    return carried


@dataclass(frozen=True)
class Earlier:
    data: bytes
    checked: Checked

    def is_about(self, source: Source) -> bool:
        """As far as can be told before a function has been run."""
        try:
            require_same_problem(self.checked.problem, source, bool(self.checked.evidence))
        except (InvalidCertificate, Refused):
            return False
        return True

    def incomparable(self, attempt: Attempt, source: Source) -> bool:
        """Whether the search learned too little of the function to tell if it has changed."""
        seen = attempt.document["rule"].get("seen", "")
        if not self.checked.evidence or not isinstance(seen, list):
            return bool(self.checked.evidence) and seen is None
        old, new = self.checked.problem, replace(source, document=attempt.document).problem()
        if not isinstance(new.rule, Function) or not isinstance(new.rule.seen, dict):
            return False
        for point, winner in new.rule.seen.items():
            with suppress(Refused), metered():
                if old.leaf(point) != winner:
                    return False
        return _anonymous(old).rule != _anonymous(new).rule

    def joined(self, attempt: Attempt, source: Source) -> Attempt:
        """The attempt itself, unless the earlier evidence improves on it."""
        old, new = self.checked.problem, replace(source, document=attempt.document).problem()
        if _anonymous(old).rule != _anonymous(new).rule:
            return attempt
        problem, document = new, attempt.document
        if new.unlisted and not old.unlisted:  # this search ended before it had listed the MDP's options
            written: Any = current(parse(self.data))
            problem, document = old, written["problem"] | {"title": new.title}
        earlier = _carried(list(zip(self.checked.evidence, self.checked.facts, strict=True)), old, problem)
        ledger = Ledger(problem, attempt.question, trial=attempt.trial)
        ledger.accepted = [*earlier, *_carried(list(attempt.pieces), new, problem)]
        alone = combine([fact for _, fact in attempt.pieces]), attempt.verdict
        if (combine(ledger.facts), ledger.verdict()) == alone:
            return attempt
        joint = replace(
            attempt,
            document=document,
            inhabitant=attempt.inhabitant or self.checked.inhabitant,
            pieces=tuple(ledger.needed()),
            verdict=ledger.verdict(),
            notes=(*attempt.notes, NOTE),
        )
        if any(evidence is piece for evidence, _ in joint.pieces for piece, _ in attempt.pieces):
            final = joint.checked()[1]
            if (final.degree, final.tendency) != combine(ledger.facts):  # together they pass a limit
                ledger.accepted = earlier
                if ledger.verdict() == "undecided" != attempt.verdict:
                    return attempt
                return replace(joint, pieces=tuple(earlier), verdict=ledger.verdict())
        return joint
