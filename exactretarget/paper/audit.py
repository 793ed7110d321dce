"""What is found out about one claim. Its status follows from the tests that were run, and from nothing else."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from ..api.operations import certify
from ..api.problem import Problem, load
from ..api.results import Orbit, Result
from ..exports.report.explain import between

Keys = Mapping[str, Any]
GENERAL = "general proof"
INSTANCES = "all θ for named instances"
EXHAUSTIVE = "exhaustive up to a size"
EXACT = "exact values"
COUNTEREXAMPLE = "counterexample"
_TIMEOUT = 600  # far more than is needed, so that a slow machine writes the same certificates


@dataclass(frozen=True)
class Test:
    passed: bool | None  # None: it could not be evaluated
    kind: str
    text: str

    def __str__(self) -> str:
        return f"{ {True: self.kind, False: COUNTEREXAMPLE, None: 'not evaluated'}[self.passed] }: {self.text}"


@dataclass(frozen=True)
class Claim:
    id: str
    statement: str
    examine: Callable[["Audit"], None] = lambda audit: None
    repair: str = ""
    remark: str = ""


@dataclass
class Audit:
    claim: Claim
    printed: list[Test] = field(default_factory=list)
    repaired: list[Test] = field(default_factory=list)
    tables: list[list[list[str]]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)

    def test(self, passed: bool | None, kind: str, text: str) -> None:
        """A test of the statement as it is printed."""
        self.printed.append(Test(passed, kind, text))

    def test_repair(self, passed: bool | None, kind: str, text: str) -> None:
        self.repaired.append(Test(passed, kind, text))

    def certify(self, name: str, keys: Keys, table: str = "", **question: Any) -> Result:
        """Certify a problem from the very file that is kept for the reader. `table` is its CSV, if any."""
        stem = f"{self.claim.id}-{name}"
        keys = {**keys, "rule": {"name": "table", "file": f"{stem}.csv"}} if table else keys
        files = {f"{stem}.toml": tomli_w.dumps(keys).encode(), **({f"{stem}.csv": table.encode()} if table else {})}
        with tempfile.TemporaryDirectory() as folder:
            for file, data in files.items():
                Path(folder, file).write_bytes(data)
            result = certify(load(Path(folder, f"{stem}.toml")), timeout=_TIMEOUT, **question)
        self.files |= {**files, f"{stem}.cert.json": bytes(result.certificate)}
        return result

    @property
    def status(self) -> str:
        outcomes = {test.passed for test in self.printed}
        return "false-as-printed" if False in outcomes else "holds" if outcomes == {True} else "not-checkable"

    @property
    def scope(self) -> str:
        """How far the status reaches."""
        if any(test.passed and test.kind == GENERAL for test in self.repaired):
            return "refuted, and its repair proved in general"
        if self.status == "holds":
            return "proved in general" if any(test.kind == GENERAL for test in self.printed) else "checked on instances"
        return "refuted" if self.status == "false-as-printed" else "none"

    @property
    def evaluated(self) -> bool:
        return all(test.passed is not None for test in (*self.printed, *self.repaired))

    @property
    def decisive(self) -> Sequence[Test]:
        return [test for test in self.printed if not test.passed] or self.printed

    @property
    def evidence(self) -> str:
        return " ".join(map(str, self.decisive)) or self.claim.remark


def settle(keys: Keys, **question: Any) -> Result:
    """A checked result that is one of many, so its files are not kept."""
    return certify(Problem(**keys), timeout=_TIMEOUT, **question)


def proved(*results: Result) -> bool | None:
    verdicts = {result.verdict for result in results}
    return False if "refuted" in verdicts else True if verdicts == {"proved"} else None


def refuted(result: Result) -> bool | None:
    return None if result.verdict == "undecided" else result.verdict == "refuted"


def provided(premises: bool, conclusion: bool | None) -> bool | None:
    """An instance says something about a claim only if it meets the claim's premises."""
    return conclusion if premises else None


def count(orbit: Orbit) -> str:
    return f"(B, A, tie) = ({orbit.B}, {orbit.A}, {orbit.tie})"


def figures(result: Result) -> str:
    return f"degree {between(result.degree)}, tendency {between(result.tendency)}"
