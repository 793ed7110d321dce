"""Small problems and helpers that many tests share."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import exactretarget as er
from exactretarget.kernel.check import establish
from exactretarget.kernel.decode.certificate import evidence
from exactretarget.kernel.limits import metered

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
OPEN = {"outcomes": ["ghost", "apple", "cherry"], "A": ["ghost"], "B": ["apple", "cherry"]}
PACMAN = {**OPEN, "rule": "optimal"}


def case(name, rule=None):
    return er.load(CASES / f"{name}.toml", rule=rule)


def problem(given):
    return case(given) if isinstance(given, str) else er.Problem(**given) if isinstance(given, dict) else given


def kernel_problem(given):
    return problem(given)._source.problem()


def established(read, written):
    """What the kernel makes of one piece of evidence, given as JSON values."""
    with metered():
        return establish(read, evidence(written, read))


def document(given, **question):
    """A certificate as plain JSON values."""
    return json.loads(bytes(er.certify(problem(given), **question).certificate))


def check_document(value, **expected):
    return er.check(er.Certificate(json.dumps(value).encode()), **expected)


def bounds(result):
    return tuple(result.degree), tuple(result.tendency)


def process(*arguments, python=(), **options):
    """The command as a whole process."""
    command = [sys.executable, *python, "-m", "exactretarget", *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **options.pop("env", {})}
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120, **options)


def digest(folder):
    found = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.iterdir()), key=lambda path: path.name):
        found.update(path.name.encode() + b"\0" + path.read_bytes())
    return found.hexdigest()
