import json
import shlex
import shutil
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

from exactretarget.cli.main import app
from tests.support import CASES


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (line,) = self.lines
        return line


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, holding a copy of every case."""
    shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(folder):
    def invoke(command):
        done = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
        return Ran(done.exit_code, done.stdout, done.stderr)

    return invoke
