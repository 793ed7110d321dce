"""The audit of the paper, on a terminal or as JSON."""

from collections.abc import Sequence
from pathlib import Path

from ..formats import files
from ..notation.encoding import Json
from ..paper import claims, lean
from ..paper.audit import Audit
from . import render
from .batch import NO, UNDECIDED, Batch

_COLOURS = {"holds": "green", "false-as-printed": "red", "not-checkable": "yellow"}
_CAVEAT = (
    "The paper is arXiv:2206.13477v2, read as an HTML transcription, so a misprint may be the transcription's. "
    "A general proof is of the statement in proofs/lean/Paper/Statements.lean, which says how it differs."
)


def _certificates(audit: Audit) -> list[str]:
    return [name for name in audit.files if name.endswith(".cert.json")]


def _fields(audit: Audit) -> Json:
    return {
        "id": audit.claim.id,
        "status": audit.status,
        "evidence": audit.evidence,
        "scope": audit.scope,
        "lean": lean.theorems(audit.claim.id),
        "statement": audit.claim.statement,
        "repair": audit.claim.repair or None,
        "repair_evidence": list(map(str, audit.repaired)),
        "remark": audit.claim.remark or None,
        "tables": audit.tables,
        "certificates": _certificates(audit),
    }


def _in_full(audit: Audit) -> None:
    claim = audit.claim
    render.say(f"{claim.id}: {audit.status}", f"bold {_COLOURS[audit.status]}")
    rows = [("Printed", claim.statement), *(("Evidence", str(test)) for test in audit.decisive)]
    rows += [("Repair", claim.repair), *(("Its evidence", str(test)) for test in audit.repaired)]
    rows += [("Remark", claim.remark), ("Certificates", ", ".join(_certificates(audit)))]
    render.pairs([row for row in rows if row[1]])
    print()
    for header, *body in audit.tables:
        render.table(header, body)


def _save(audit: Audit, folder: Path, force: bool) -> None:
    files.make_folder(folder)
    for name, data in audit.files.items():
        files.write(folder / name, data, force=force)


def run(ids: Sequence[str], folder: Path | None, force: bool, with_lean: bool, batch: Batch) -> None:
    chosen, audits, faults = claims.select(ids) or claims.CLAIMS, [], None
    names = [name for claim in chosen for name in lean.theorems(claim.id)]
    if with_lean:
        with render.progress("building the theory in Lean, which takes about a minute"):
            faults = lean.faults(names)
        for name, fault in faults.items():
            render.complain(f"{name} is not confirmed: {fault}.")
            batch.statuses.add(NO)
    for claim in chosen:
        with render.progress(f"examining {claim.id}"):
            audits.append(audit := claims.examine(claim, faults))
        if folder is not None:
            _save(audit, folder, force)
        if not audit.evaluated and not faults:
            batch.statuses.add(UNDECIDED)
        if batch.as_json:
            render.json_line(_fields(audit))
    if batch.as_json:
        return
    if not ids:
        render.table(["Claim", "Status", "Scope"], [[a.claim.id, a.status, a.scope] for a in audits], _COLOURS)
    for audit in audits:
        if ids or audit.status == "false-as-printed":
            _in_full(audit)
    if faults is not None:
        render.say(
            f"Lean confirmed {len(names) - len(faults)} of {len(names)} theorems, from its standard axioms alone."
        )
    render.say(_CAVEAT, "dim")
