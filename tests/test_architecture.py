"""The layers import downwards, and the kernel stays plain."""

import ast
import importlib.util
import sys

import pytest

from tests.support import ROOT, process

PACKAGE = ROOT / "exactretarget"
MAY_IMPORT = {
    "kernel": set(),
    "errors": set(),
    "rules": set(),
    "supply": {"kernel", "notation"},
    "notation": {"kernel", "errors"},
    "formats": {"kernel", "supply", "errors", "notation"},
    "trace": {"kernel", "errors", "notation"},
    "search": {"kernel", "supply", "errors", "notation", "formats", "trace"},
    "exports": {"kernel", "supply", "errors", "notation"},
    "api": {"kernel", "errors", "notation", "formats", "search", "exports", "rules"},
    "paper": {"kernel", "errors", "notation", "formats", "search", "exports", "rules", "api"},
    "cli": {"errors", "notation", "formats", "search", "exports", "api", "paper"},
}
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path.parent != PACKAGE or path.stem[0] != "_"]
KERNEL = sorted((PACKAGE / "kernel").rglob("*.py"))


def nodes(path):
    return ast.walk(ast.parse(path.read_text("utf-8")))


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def test_imports_point_down():
    assert len(MODULES) > 50
    for path in MODULES:
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imports(path) if name.startswith("exactretarget.")}
        assert used - {layer} <= MAY_IMPORT[layer], path


@pytest.mark.parametrize("path", KERNEL, ids=lambda path: path.name)
def test_kernel_is_standard_library_without_assert_or_float(path):
    assert {name.split(".")[0] for name in imports(path)} <= {*sys.stdlib_module_names, "exactretarget"}
    for node in nodes(path):
        assert not isinstance(node, ast.Assert | ast.Div), "`/` on two ints gives a float"
        assert not (isinstance(node, ast.Constant) and isinstance(node.value, float))


@pytest.mark.parametrize("arguments", [["--help"], ["check", "pacman.cert.json"]])
def test_checking_loads_no_search_and_no_heavy_library(arguments, run):
    run("certify pacman.toml")
    done = process(*arguments, python=["-X", "importtime"])
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "exactretarget.kernel.check" in loaded
    assert not loaded & {"sympy", "networkx", "flint", "numpy", "jinja2", "exactretarget.search"}
