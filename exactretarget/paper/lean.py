"""The general proofs, in proofs/lean/Paper: which theorems settle each claim, and Lean's word on them."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..exports.lean import build, theory

NAMESPACE = "ExactRetarget.Paper"
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}

PROVED = {
    "3.4": "proposition_3_4",
    "3.6": "theorem_3_6",
    **{f"A.11.{item}": f"proposition_A11_{item}" for item in range(1, 8)},
    "A.13": "theorem_A13",
    **{f"B.{number}": f"lemma_B{number}" for number in (1, 2, 3, 5, 6, 9, 10, 11)},
    "C.4": "proposition_C4",
    "C.5": "lemma_C5",
    "C.6": "corollary_C6",
    "C.7": "lemma_C7",
    "D.3": "lemma_D3",
    "D.5": "lemma_D5",
    "D.11": "theorem_D11",
    "D.12": "corollary_D12",
}
# Each has a theorem whose name ends in _false, and one whose name ends in _repaired.
REPAIRED = {
    "B.7": "lemma_B7",
    "B.13": "conjecture_B13",
    "C.1": "lemma_C1",
    "C.2": "proposition_C2",
    "C.3": "corollary_C3",
    "C.9": "proposition_C9",
    "D.13": "conjecture_D13",
}


def theorems(id: str) -> list[str]:
    """The claim's proof; or its refutation, and then the proof of its repair."""
    if id in REPAIRED:
        return [f"{NAMESPACE}.{REPAIRED[id]}_{ending}" for ending in ("false", "repaired")]
    return [f"{NAMESPACE}.{PROVED[id]}"] if id in PROVED else []


def declared(name: str) -> bool:
    """Whether Paper.lean states this theorem. Only Lean can say whether its proof is right."""
    index = theory.FOLDER / "Paper.lean"
    text = index.read_text("utf-8") if index.is_file() else ""
    return f"\ntheorem {name.removeprefix(f'{NAMESPACE}.')} " in text


def _lake(folder: Path, *arguments: str) -> tuple[str, int]:
    with build.Toolchain.on_path().lake(folder, *arguments) as lake:
        return lake.communicate()[0], lake.returncode


def faults(names: Sequence[str], package: Path = theory.FOLDER) -> dict[str, str]:
    """Builds the theory afresh, and says what is wrong with each theorem that Lean does not wholly prove."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(package, Path(scratch, "theory"), ignore=shutil.ignore_patterns(".lake"))
        said, status = _lake(folder, "build", "--no-ansi", "Paper")
        if status:
            errors = [line for line in said.splitlines() if line.startswith("error")]
            raise InputError(f"--lean: the theory did not build. {build.GET_LEAN} Lake said: {' '.join(errors)[:1000]}")
        # A `sorry`, `native_decide` or new axiom builds without error, and shows only here.
        (folder / "Axioms.lean").write_text("import Paper\n" + "".join(f"#print axioms {name}\n" for name in names))
        said, _ = _lake(folder, "env", "lean", "Axioms.lean")
    answers = re.findall(r"'(\S+)' (?:does not depend on any axioms|depends on axioms: \[([^]]*)\])", said)
    extra = {name: sorted(set(axioms.replace(",", " ").split()) - STANDARD_AXIOMS) for name, axioms in answers}
    missing = {name: "Lean does not find it" for name in names if name not in extra}
    return missing | {name: f"it rests on {', '.join(axioms)}" for name, axioms in extra.items() if axioms}
