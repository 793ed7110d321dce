"""The Lake package that we ship. A wheel holds proofs/lean as exports/theory."""

import re
from collections.abc import Iterable
from pathlib import Path

_EXPORTS = Path(__file__).resolve().parents[1]
FOLDER = _EXPORTS / "theory" if (_EXPORTS / "theory").is_dir() else _EXPORTS.parents[1] / "proofs" / "lean"

_EVERYTHING = ("Checker.Export", "Checker.ExportWhole")
_IMPORT = re.compile(r"^import ([\w.]+)\n+", re.MULTILINE)


def source(module: str) -> str:
    return (FOLDER / f"{module.replace('.', '/')}.lean").read_text("utf-8")


def needed(modules: Iterable[str]) -> list[str]:
    """These and all that they import, each after its imports."""
    found: dict[str, None] = {}

    def visit(module: str) -> None:
        if module not in found:
            for imported in () if module.startswith("Std.") else _IMPORT.findall(source(module)):
                visit(imported)
            found[module] = None

    for module in modules:
        visit(module)
    return list(found)


def joined(modules: Iterable[str]) -> str:
    """As one text, which imports only what comes with Lean. A section keeps each module's `open`s to itself.

    A module sees the names of all that come before it. So they keep one order, in which the whole set is tested.
    """
    wanted = set(needed(modules))
    every = [module for module in needed(_EVERYTHING) if module in wanted]
    imports = [f"import {module}\n" for module in every if module.startswith("Std.")]
    ours = [module for module in every if not module.startswith("Std.")]
    bodies = [f"section -- {module}\n{_IMPORT.sub('', source(module))}end\n" for module in ours]
    return "\n".join([*imports, "set_option autoImplicit false\n", *bodies])
