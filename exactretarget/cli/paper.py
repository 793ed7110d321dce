"""The audit of the paper, on a terminal or as JSON."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..formats import files
from ..notation.encoding import Json
from ..paper import claims
from ..paper.audit import Audit
from . import render
from .batch import UNDECIDED, Batch

_COLOURS = {"holds": "green", "false-as-printed": "red", "not-checkable": "yellow"}
_CAVEAT = (
    "The paper is arXiv:2206.13477v2, read as an HTML transcription, so a misprint may be the transcription's. "
    "Instances and finite checks support a general theorem, but do not prove it."
)


def _certificates(audit: Audit) -> list[str]:
    return [name for name in audit.files if name.endswith(".cert.json")]


def _fields(audit: Audit) -> Json:
    return {
        "id": audit.claim.id,
        "status": audit.status,
        "evidence": audit.evidence,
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
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make the folder: {error.strerror}. Choose another place.") from None
    for name, data in audit.files.items():
        files.write(folder / name, data, force=force)


def run(ids: Sequence[str], folder: Path | None, force: bool, batch: Batch) -> None:
    audits = []
    for claim in claims.select(ids) or claims.CLAIMS:
        with render.progress(f"examining {claim.id}"):
            audits.append(audit := claims.examine(claim))
        if folder is not None:
            _save(audit, folder, force)
        if not audit.evaluated:
            batch.statuses.add(UNDECIDED)
        if batch.as_json:
            render.json_line(_fields(audit))
    if batch.as_json:
        return
    if not ids:
        render.table(["Claim", "Status", "Evidence"], [[a.claim.id, a.status, a.kinds] for a in audits], _COLOURS)
    for audit in audits:
        if ids or audit.status == "false-as-printed":
            _in_full(audit)
    render.say(_CAVEAT, "dim")
