import errno
import os
import resource
import signal
from pathlib import Path

import pytest

from exactretarget.formats import files
from tests.support import process


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "certify pacman.toml -o pacman.toml",
        "certify pacman.toml -o link",
        "certify table3.toml -o table3.csv",
        "certify pacman-open.toml --rule rules.py:needle -o ./rules.py",
        "export pacman.cert.json --to html -o pacman.cert.json",
        "import dot g.dot -o g.dot",
    ],
)
def test_an_input_is_never_overwritten(run, folder, command):
    run("certify pacman.toml")
    (folder / "link").symlink_to("pacman.toml")
    (folder / "g.dot").write_text("digraph { a -> a }")
    before, done = contents(folder), run(command)
    assert done.status == 2 and "is an input" in done.err and contents(folder) == before


def test_two_problems_with_one_name_do_not_share_a_certificate(run, folder):
    (folder / "other").mkdir()
    (folder / "other/pacman.toml").write_bytes((folder / "cyclic.toml").read_bytes())
    assert "also writes" in run("certify pacman.toml other/pacman.toml").err
    assert run("check pacman.cert.json --problem pacman.toml").status == 0


def test_a_full_disk_leaves_the_earlier_certificate(run, folder):
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    run("certify pacman.toml")
    before = contents(folder)
    done = process("certify", "pacman.toml", "--n", "3", python=["-B"], preexec_fn=no_room)
    assert done.returncode == 2 and "cannot write it" in done.stderr and contents(folder) == before


def test_a_read_only_folder_leaves_the_earlier_certificate(run, folder, monkeypatch):
    """Permissions do not stop root, so the refusal is staged."""
    run("certify pacman.toml")
    before, real = contents(folder), Path.open

    def read_only(path, mode="r", *arguments, **options):
        if "r" not in mode:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", read_only)
    done = run("certify pacman.toml --n 3")
    assert done.status == 2 and "Permission denied" in done.err and contents(folder) == before


def test_ctrl_c_during_a_write_leaves_the_earlier_file(folder, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    before = contents(folder)
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        files.write(folder / "pacman.toml", b"new")
    assert contents(folder) == before


def test_the_same_input_gives_the_same_bytes(folder):
    problems = [f"{name}.toml" for name in ("hedge-5", "per-orbit", "rotation", "gamble", "quantilizer-spare")]
    runs = []
    for seed in ("1", "2"):
        options = {"env": {"PYTHONHASHSEED": seed}}
        printed = [
            process("certify", *problems, **options).stdout,
            process("certify", "pacman-open.toml", "--rule", "rules.py:closest_to_seven", **options).stdout,
            *(process("export", "gamble.cert.json", "--to", to, **options).stdout for to in ("html", "latex")),
        ]
        runs.append((printed, contents(folder)))
    assert runs[0] == runs[1] and all(runs[0][0])
