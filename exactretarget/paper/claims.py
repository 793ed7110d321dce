"""Every claim, in the order of the audit."""

from collections.abc import Iterable

from ..errors import InputError, quoted
from . import bandits, conjectures, examples, mdps, montezuma, orbit_lemma, tables, theorems
from .audit import Audit, Claim

CLAIMS = [
    *tables.CLAIMS,
    orbit_lemma.TABLE_3,
    *theorems.SECTION_3,
    *examples.CLAIMS,
    montezuma.SECTION_4_3,
    *theorems.APPENDIX_A,
    orbit_lemma.B_7,
    theorems.B_9,
    conjectures.B_13,
    *bandits.CLAIMS,
    *montezuma.C_4_TO_7,
    conjectures.C_8,
    montezuma.C_9,
    montezuma.DQN,
    mdps.D_12,
    conjectures.D_13,
]


def select(ids: Iterable[str]) -> list[Claim]:
    """In the order asked for. A.11 stands for all of its items."""
    chosen: list[Claim] = []
    for wanted in ids:
        key = wanted.casefold()
        found = [c for c in CLAIMS if c.id.casefold() == key or (key == "a.11" and c.id.startswith("A.11."))]
        if not found:
            raise InputError(f"unknown claim {quoted(wanted)}. Use one of: {', '.join(c.id for c in CLAIMS)}.")
        chosen += [claim for claim in found if claim not in chosen]
    return chosen


def examine(claim: Claim) -> Audit:
    audit = Audit(claim)
    claim.examine(audit)
    return audit
