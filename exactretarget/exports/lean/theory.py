"""The Lean theory that the package ships. A wheel holds proofs/lean as exports/theory."""

import re
from collections.abc import Iterable
from pathlib import Path

_EXPORTS = Path(__file__).resolve().parents[1]
FOLDER = _EXPORTS / "theory" if (_EXPORTS / "theory").is_dir() else _EXPORTS.parents[1] / "proofs" / "lean"

# What an export may hold. Each file imports only earlier ones. Spec and the checker import none of them.
FILES = ("Basic", "Problem", "Rules", "Copies", "Farkas", "Family", "Finite")
_IMPORT = re.compile(r"^import (\w+)\n+", re.MULTILINE)


def source(file: str) -> str:
    return (FOLDER / f"{file}.lean").read_text("utf-8")


def joined(files: Iterable[str]) -> str:
    """These files and all that they import, as one text that imports nothing."""
    needed = set(files)
    for file in reversed(FILES):
        if file in needed:
            needed.update(_IMPORT.findall(source(file)))
    return "\n".join(_IMPORT.sub("", source(file)) for file in FILES if file in needed)


def holds(file: str, theorem: str) -> bool:
    """Whether the file declares this theorem of `Setting`. Only Lean can say whether the proof is right."""
    try:
        text = source(file)
    except OSError:
        return False
    declared = re.search(rf"^theorem (Setting\.)?{re.escape(theorem)}\s", text, re.MULTILINE)
    return bool(declared) and not re.search(r"\b(sorry|axiom|native_decide)\b", text)
