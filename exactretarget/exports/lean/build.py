"""Compiles the checker that is proved in Lean, once, into the user's cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from . import theory

Progress = Callable[[str], None]
PROGRAM = "checker.exe" if sys.platform == "win32" else "checker"
GET_LEAN = (
    "Get Lean 4.33 with `conda install -c conda-forge lean4=4.33`, or from https://lean-lang.org/install, "
    "and put `lean` on PATH."
)


def _ask(lean: str, flag: str) -> str:
    done = subprocess.run([lean, flag], capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        raise InputError(f"--lean: `lean {flag}` failed: {done.stderr.strip()[:200]} {GET_LEAN}")
    return done.stdout.strip()


@dataclass(frozen=True)
class Toolchain:
    folder: Path  # of the real `lean`, which PATH may reach through a link or elan's proxy
    version: str

    @classmethod
    def on_path(cls) -> "Toolchain":
        if (lean := shutil.which("lean")) is None:
            raise InputError(f"--lean: there is no `lean` on PATH. {GET_LEAN}")
        return cls(Path(_ask(lean, "--print-prefix"), "bin").resolve(), _ask(lean, "--version"))

    def lake(self, package: Path, *arguments: str) -> "subprocess.Popen[str]":
        """Starts Lake, with both its streams in one pipe. No setting of the user's can point it at other modules."""
        environment = {key: value for key, value in os.environ.items() if not key.startswith(("LEAN_", "LAKE_"))}
        environment |= {key: os.environ[key] for key in os.environ.keys() & {"LEAN_NUM_THREADS"}}
        environment["PATH"] = f"{self.folder}{os.pathsep}{os.environ.get('PATH', '')}"
        return subprocess.Popen(
            [self.folder / "lake", *arguments],
            cwd=package,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )


def sources() -> dict[str, bytes]:
    folder = theory.FOLDER
    named = (
        folder / name for name in ("lakefile.toml", "lake-manifest.json", "Spec.lean", "Checker.lean", "Main.lean")
    )
    paths = (*named, *sorted((folder / "Checker").rglob("*.lean")))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _cache() -> Path:
    given = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (given if given.is_absolute() else Path.home() / ".cache") / "exactretarget" / "lean"


@contextmanager
def _turn(folder: Path, progress: Progress) -> Iterator[None]:
    """Spares a second build. Without the lock both builds would finish, and either program would serve."""
    with (folder / "lock").open("w") as lock:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                progress("Waiting for another process to build Lean's checker.")
                fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _compile(files: dict[str, bytes], tools: Toolchain, target: Path, progress: Progress, modules: Path | None) -> None:
    """The program appears whole or not at all, and only if every proof and the guard on the axioms pass."""
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        for name, data in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(data)
        log = []
        with tools.lake(Path(scratch), "build", "--no-ansi", "checker") as lake:
            for line in lake.stdout or ():
                if "] Built " not in line:
                    log.append(line.strip())
                elif ":c.o" not in line:
                    progress(line[line.index("[") :].rstrip())
        if lake.returncode:
            raise InputError(f"--lean: the checker did not build. {GET_LEAN} Lake said: {' '.join(log)[:1500]}")
        if modules:
            shutil.copytree(Path(scratch, ".lake", "build", "lib", "lean"), modules, dirs_exist_ok=True)
        Path(scratch, ".lake", "build", "bin", PROGRAM).replace(target)


def program(progress: Progress, modules: Path | None = None) -> Path:
    """The compiled checker. It is linked against one installation of Lean, so that is part of its key.

    A build also leaves its compiled modules in the folder `modules`, if there is one.
    """
    try:
        tools, files = Toolchain.on_path(), sources()
        folder = _cache() / hashlib.sha256(repr((tools, files)).encode()).hexdigest()[:32]
        if not (target := folder / PROGRAM).exists():
            folder.mkdir(parents=True, exist_ok=True)
            with _turn(folder, progress):
                if not target.exists():
                    progress(f"Building Lean's checker into {folder}. This is done once, and takes a few minutes.")
                    _compile(files, tools, target, progress, modules)
    except OSError as error:
        raise InputError(f"--lean: cannot build the checker: {error}. XDG_CACHE_HOME says where it is kept.") from None
    return target
