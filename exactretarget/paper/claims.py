"""Every claim, in the order of the audit."""

from collections.abc import Iterable, Mapping

from ..errors import InputError, quoted
from . import bandits, conjectures, examples, lean, mdps, montezuma, orbit_lemma, tables, theorems
from .audit import GENERAL, Audit, Claim

CLAIMS = [
    *tables.CLAIMS,
    orbit_lemma.TABLE_3,
    *theorems.SECTION_3,
    *examples.CLAIMS,
    montezuma.SECTION_4_3,
    *theorems.APPENDIX_A,
    *theorems.B_1_TO_6,
    orbit_lemma.B_7,
    theorems.B_9,
    *theorems.B_10_AND_11,
    conjectures.B_13,
    *bandits.CLAIMS,
    *montezuma.C_4_TO_7,
    conjectures.C_8,
    montezuma.C_9,
    montezuma.DQN,
    *mdps.CLAIMS,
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


def _cite(audit: Audit, faults: Mapping[str, str] | None) -> None:
    names = lean.theorems(audit.claim.id)
    roles = [(audit.test, False, "refutes it"), (audit.test_repair, True, "proves it for every size")]
    if len(names) == 1:
        roles = [(audit.test, True, "proves it for every size")]
    for name, (record, passed, does) in zip(names, roles, strict=False):
        if faults is None and lean.declared(name):
            record(passed, GENERAL, f"{name} {does}. Lean was not run: `paper --lean` runs it.")
        elif faults is None:
            record(None, GENERAL, f"{name} is missing from this installation.")
        elif name in faults:
            record(None, GENERAL, f"{name} is not confirmed: {faults[name]}.")
        else:
            record(passed, GENERAL, f"{name} {does}. Lean confirmed it, from its standard axioms alone.")


def examine(claim: Claim, faults: Mapping[str, str] | None = None) -> Audit:
    """`faults` is what Lean found wrong with the theorems, if it was run."""
    audit = Audit(claim)
    claim.examine(audit)
    _cite(audit, faults)
    return audit
