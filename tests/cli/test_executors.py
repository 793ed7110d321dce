import os
import signal
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest
from distributed import Client, LocalCluster

from exactretarget.cli.processes import Processes
from exactretarget.errors import InputError
from tests.support import ROOT

FILES = ["pacman", "hedge-5", "bad-2", "cyclic", "rotation", "table3", "observations"]
BATCH = f"certify {' '.join(f'{name}.toml' for name in FILES)} --json"
CENSUS = "orbit census-11.toml --json"


def outcome(run, folder, command):
    done = run(command)
    certificates = {path.name: path.read_bytes() for path in folder.glob("*.cert.json")}
    for name in certificates:
        (folder / name).unlink()
    return done.status, done.out, certificates


def local_cluster(workers):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    return LocalCluster(n_workers=workers, threads_per_worker=1, **options)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as running:
        yield running


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize("where", ["jobs", "scheduler"])
def test_a_worker_killed_mid_run_loses_nothing(where, run, folder, cluster):
    command = "certify pacman.toml hedged.toml first-action.toml --rule stall.py:f --json"
    with Client(cluster, set_as_default=False) as client:
        workers = set(client.run(os.getpid).values())
    killed = stalling_rule(folder)
    shared = outcome(run, folder, f"{command} --{where} {2 if where == 'jobs' else cluster.scheduler_address}")
    assert len(killed) == 1 and (killed[0] in workers) == (where == "scheduler")
    assert shared == outcome(run, folder, command) and len(shared[2]) == 3


def test_a_task_outlives_its_worker_but_not_three(tmp_path):
    dies_once = f"import os\nif not os.path.exists(p := {str(tmp_path / 'died')!r}): os.mkdir(p); os._exit(9)"
    pool = Processes(2)
    try:
        assert pool.submit(exec, dies_once, {}).result() is None and (tmp_path / "died").exists()
        with pytest.raises(InputError, match=r"3 workers in turn died.*status 9"):
            pool.submit(os._exit, 9).result()
        assert pool.submit(sum, [1, 2]).result() == 3
    finally:
        pool.close()


def started(folder, flags, names):
    """`certify` as a process, once two files, or the only one, are inside a rule that never returns."""
    (folder / "slow.py").write_text(
        "import os, time\nPID = os.getpid()\ndef f(X, u):\n    os.mkdir(f'in-{PID}')\n    time.sleep(99)"
    )
    child = subprocess.Popen(
        [sys.executable, "-m", "exactretarget", "certify", *names, "--rule", "slow.py:f", "--timeout", "99", *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(list(folder.glob("in-*"))) < min(2, len(names)) and child.poll() is None:
        time.sleep(0.05)
    return child


@pytest.mark.parametrize(("where", "send"), [("jobs", os.killpg), ("jobs", os.kill), ("scheduler", os.killpg)])
def test_ctrl_c_keeps_the_running_files_and_starts_no_other(where, send, run, folder, cluster):
    names = [f"p{k}.toml" for k in range(6)]
    for name in names:
        (folder / name).write_bytes((folder / "pacman.toml").read_bytes())
    child = started(folder, [f"--{where}", "2" if where == "jobs" else cluster.scheduler_address], names)
    send(child.pid, signal.SIGINT)
    out, err = child.communicate(timeout=60)
    assert (child.returncode, out.count("interrupted"), err.count("not finished")) == (3, 2, 4), err
    written = [path.name for path in folder.glob("*.cert.json")]
    assert len(written) == len(list(folder.glob("in-*"))) == 2 and run(f"check {' '.join(written)}").status == 0


@pytest.mark.slow
def test_a_cluster_that_goes_away_is_a_clear_error(folder):
    with local_cluster(1) as doomed:
        child = started(folder, ["--scheduler", doomed.scheduler_address], ["pacman.toml"])
    err = child.communicate(timeout=60)[1]
    assert child.returncode == 2 and "cluster has gone away" in err and "Traceback" not in err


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
