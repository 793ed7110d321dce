import errno
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import exactretarget as er
from exactretarget.formats import files
from tests.support import ROOT, process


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


WRITERS = {  # a command, and one that writes something else to the same place
    "certify pacman.toml -o out": "certify cyclic.toml -o out",
    "import dot g.dot -o out": "import dot h.dot -o out",
    **{
        f"export pacman.cert.json --to {to} -o out": f"export first-action.cert.json --to {to} -o out"
        for to in ("lean", "smtlib", "latex", "html")
    },
}


@pytest.mark.parametrize(("first", "second"), WRITERS.items())
def test_only_untouched_output_is_replaced(run, folder, first, second):
    run("certify pacman.toml first-action.toml")
    (folder / "g.dot").write_text("digraph { a -> a }")
    (folder / "h.dot").write_text("digraph { b -> b }")
    out = folder / "out"
    out.touch()
    assert run(first).status == 0
    ours = out.read_bytes()
    assert run(second).status in (0, 1) and out.read_bytes() != ours
    assert run(first).status == 0 and out.read_bytes() == ours
    for edited in (ours + b"# mine\n", b"\n" + ours, ours.replace(b"a", b"b", 1), b"my notes", b"\xff\0"):
        out.write_bytes(edited)
        done = run(first)
        assert done.status == 2 and "--force" in done.err and out.read_bytes() == edited
    assert run(f"{first} --force").status == 0 and out.read_bytes() == ours
    out.write_bytes(ours)
    out.chmod(0o444)
    done = run(second)
    assert done.status == 2 and "read-only" in done.err and out.read_bytes() == ours


def test_paper_and_save_keep_an_edited_file(run, folder):
    assert run("paper B.7 -o audit").status == run("paper B.7 -o audit").status == 0
    mine = folder / "audit/B.7-two-points.toml"
    ours = mine.read_bytes()
    mine.write_text("# mine")
    certificate = er.certify("pacman.toml").certificate
    with pytest.raises(er.InputError, match="force=True"):
        certificate.save(mine)
    assert run("paper B.7 -o audit").status == 2 and mine.read_text() == "# mine"
    assert run("paper B.7 -o audit --force").status == 0 and mine.read_bytes() == ours
    certificate.save(mine, force=True)
    assert mine.read_bytes() == bytes(certificate)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["example pacman", "certify pacman.toml --json", "certify pacman.toml", "--help"])
def test_a_full_standard_output_is_one_clear_error(folder, command):
    with open("/dev/full", "w") as full:
        words, environment = [sys.executable, "-m", "exactretarget", *command.split()], {"PYTHONPATH": str(ROOT)}
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True, env=os.environ | environment)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and line.startswith("error: standard output: cannot write it")


def test_a_result_is_not_a_truth_value(folder):
    with pytest.raises(TypeError, match="verdict"):
        bool(er.certify("cyclic.toml"))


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
        files.write(folder / "pacman.toml", b"new", force=True)
    assert contents(folder) == before


@pytest.mark.slow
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
