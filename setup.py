"""Ships the Lake package proofs/lean inside the wheel. All else is in pyproject.toml."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

THEORY = Path("proofs/lean")


class WithTheory(build_py):
    def run(self) -> None:
        super().run()
        for path in THEORY.rglob("*"):
            if path.is_file() and ".lake" not in path.parts:
                target = Path(self.build_lib, "exactretarget/exports/theory", path.relative_to(THEORY))
                self.mkpath(str(target.parent))
                self.copy_file(str(path), str(target))


setup(cmdclass={"build_py": WithTheory})
