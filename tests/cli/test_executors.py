import os
import socket
import sys
import threading
import time

import psutil
import pytest
from distributed import Client, LocalCluster

FILES = ["pacman", "hedge-5", "bad-2", "cyclic", "rotation", "table3", "observations"]
BATCH = f"certify {' '.join(f'{name}.toml' for name in FILES)} --json"
CENSUS = "orbit census-11.toml --json"


def outcome(run, folder, command):
    done = run(command)
    certificates = {path.name: path.read_bytes() for path in folder.glob("*.cert.json")}
    for name in certificates:
        (folder / name).unlink()
    return done.status, done.out, certificates


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running


@pytest.mark.parametrize("command", [BATCH, CENSUS])
def test_results_are_the_same_bytes_however_they_are_run(command, run, folder, cluster):
    alone = outcome(run, folder, command)
    assert len(alone[2]) == (len(FILES) - 1 if command == BATCH else 0)  # the bad file loses no other result
    assert outcome(run, folder, f"{command} --jobs 2") == alone
    assert outcome(run, folder, f"{command} --scheduler {cluster.scheduler_address}") == alone


def stalling_rule(folder):
    """Its first call anywhere writes down the worker that asked for it, and waits for that to be killed."""
    mark = folder / "pid"
    (folder / "stall.py").write_text(
        "import os, time\n"
        "try:\n"
        f"    with open({str(mark)!r}, 'x') as file:\n"
        "        print(worker := os.getppid(), file=file)\n"
        "    end = time.monotonic() + 30\n"
        "    while os.getppid() == worker and time.monotonic() < end:\n"
        "        time.sleep(0.05)\n"
        "    os._exit(0)\n"
        "except FileExistsError:\n"
        "    pass\n"
        "def f(X, u):\n"
        "    return max(u[o] for o in X)\n"
    )
    killed = []

    def kill():
        for _ in range(1200):
            if mark.exists() and mark.read_text().endswith("\n"):
                # Only a process that this test started is ever killed.
                for child in psutil.Process().children(recursive=True):
                    if child.pid == int(mark.read_text()):
                        killed.append(child.pid)
                        child.kill()
                return
            time.sleep(0.05)

    threading.Thread(target=kill, daemon=True).start()
    return killed


@pytest.mark.parametrize("where", ["jobs", "scheduler"])
def test_a_worker_killed_mid_run_loses_nothing(where, run, folder, cluster):
    command = "certify pacman.toml hedged.toml first-action.toml --rule stall.py:f --json"
    with Client(cluster, set_as_default=False) as client:
        workers = set(client.run(os.getpid).values())
    killed = stalling_rule(folder)
    shared = outcome(run, folder, f"{command} --{where} {2 if where == 'jobs' else cluster.scheduler_address}")
    assert len(killed) == 1 and (killed[0] in workers) == (where == "scheduler")
    assert shared == outcome(run, folder, command) and len(shared[2]) == 3


def test_an_unreachable_scheduler_is_a_clear_error(run):
    with socket.socket() as reserved:  # bound but not listening, so the port is ours and refuses connections
        reserved.bind(("127.0.0.1", 0))
        done = run(f"certify pacman.toml --scheduler tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert done.status == 2 and "cannot reach a Dask scheduler" in done.err


def test_a_missing_extra_names_its_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[dask]"' in run("certify pacman.toml --scheduler tcp://127.0.0.1:1").err


@pytest.mark.parametrize("flags", ["--jobs 0", "--jobs 2 --scheduler tcp://127.0.0.1:1"])
def test_bad_flags(run, flags):
    assert run(f"certify pacman.toml {flags}").status == 2
