"""Runs the checker that is proved in Lean on a certificate's bytes."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..formats.certificates import any_checked, current, is_about_a_prior
from ..kernel.decode.values import parse
from ..kernel.limits import Invalid, Refused, TooLarge

SECONDS = 300
STATUSES = {"confirmed": 0, "refused": 1, "unconfirmed": 3}
TRUSTED = ("the specification, Spec.lean", "the decoder", "Lean's kernel and compiler")


@dataclass(frozen=True)
class Answer:
    """Lean's own words, unless it gave none. The status is "confirmed" only if nothing is unconfirmed."""

    status: str
    reason: str | None = None  # for a refusal
    problem: Sequence[Sequence[str]] = ()  # labels and their texts
    confirmed: Sequence[str] = ()
    unconfirmed: Sequence[str] = ()
    assumptions: Sequence[str] = ()
    trusted: Sequence[str] = TRUSTED


def _migrated(data: bytes) -> bytes | None:
    """None unless it is in format 1. Text that Python cannot parse is left for Lean to judge."""
    try:
        value = parse(data)
    except Refused:
        return None
    migrated = current(value)
    return None if migrated is value else json.dumps(migrated).encode()


def _run(program: Path, data: bytes) -> Answer:
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "certificate.json")).write_bytes(data)
        try:
            done = subprocess.run([program, path], capture_output=True, timeout=SECONDS, check=False)
        except subprocess.TimeoutExpired:
            return Answer("unconfirmed", unconfirmed=[f"everything: Lean's checker ran for more than {SECONDS} s"])
    try:
        answer = Answer(**json.loads(done.stdout))
        if STATUSES[answer.status] == done.returncode:
            return answer
    except (ValueError, TypeError, KeyError):
        pass
    cause = done.stderr.decode(errors="replace").strip()[:200] or f"status {done.returncode}"
    return Answer("unconfirmed", unconfirmed=[f"everything: Lean's checker stopped with no answer: {cause}"])


def confirm(program: Path, data: bytes) -> Answer:
    """Lean's answer alone."""
    with suppress(Refused):
        if is_about_a_prior(parse(data)):
            return Answer(
                "unconfirmed", unconfirmed=["everything: Lean does not cover chances and POWER under a prior"]
            )
    try:
        migrated = _migrated(data)
    except TooLarge as limit:
        return Answer("unconfirmed", unconfirmed=[f"everything: the migration from format 1: {limit}"])
    except Invalid as refusal:
        return Answer("refused", f"the migration from format 1, before Lean ran: {refusal}")
    if migrated is None:
        return _run(program, data)
    return replace(_run(program, migrated), trusted=(*TRUSTED, "the migration from format 1"))


def check(program: Path, data: bytes) -> Answer:
    """Spec.lean gives a meaning even to problems that the format forbids, so the kernel may veto, but never confirm."""
    answer = confirm(program, data)
    if answer.status != "refused":
        try:
            any_checked(data)
        except TooLarge:
            pass
        except Invalid as refusal:
            return Answer("refused", f"by the Python kernel, though not by Lean: {refusal}")
    return answer
