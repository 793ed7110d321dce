"""`check --lean`."""

from dataclasses import asdict
from pathlib import Path

from ..api import verified
from ..errors import place
from ..exports.lean import build
from ..formats import files
from . import render
from .batch import Batch

_HEADINGS = {
    "confirmed": ("confirmed by Lean", "bold"),
    "unconfirmed": ("not wholly confirmed by Lean. That does not make it invalid.", "bold yellow"),
    "refused": ("refused", "bold red"),
}


class LeanChecker:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.program = batch, build.program(render.remark)

    def check(self, path: str) -> None:
        with place(path):
            data = files.read_bytes(Path(path))
        answer = verified.check(self.program, data)
        self.batch.statuses.add(verified.STATUSES[answer.status])
        if self.batch.as_json:
            render.json_line({**asdict(answer), "input": path})
            return
        heading, style = _HEADINGS[answer.status]
        render.say(f"{path}: {heading}" + (f": {answer.reason}" if answer.reason else ""), style)
        rows = [(label, words) for label, words in answer.problem]
        if answer.problem:
            rows.append(("confirmed", ", ".join(answer.confirmed) or "no bound"))
        rows += [("unconfirmed", part) for part in answer.unconfirmed]
        if answer.problem:
            rows.append(("trusted", "; ".join(answer.trusted)))
        rows += [("assumed", assumption) for assumption in answer.assumptions]
        if rows:
            render.pairs(rows)
