"""Runs exactretarget beside z3, GAP and numpy as whole processes, and checks that the answers agree.

Usage: bench.py [WORD...], to run only the rows whose names hold one of the words. Times are CPU seconds, the least
of five runs, for us and for a peer alike. A missed target is reported; only a wrong answer fails.
"""

import importlib.util
import json
import math
import os
import random
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

import tomli_w

HERE = Path(__file__).resolve().parent
AT = "9,16,18,33,49,58,61,64,73,84,98"


@dataclass
class Run:
    seconds: float
    megabytes: float
    answer: dict

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def once(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL) as child:
        out = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3 * ("--samples" in command)):
        sys.exit(f"{' '.join(map(str, command))} failed: {out[-500:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(usage.ru_utime + usage.ru_stime, megabytes, json.loads(out))


def measure(*command):
    return min((once(*command) for _ in range(5)), key=lambda run: run.seconds)


def ours(arguments):
    return measure(sys.executable, "-m", "exactretarget", *arguments.split(), "--json")


def line(label, text, met=None):
    print(f"  {label:<14} {text}{ {True: '  [met]', False: '  [MISSED]', None: ''}[met] }", flush=True)


def expect(run, **answers):
    for key, value in answers.items():
        if run.answer[key] not in (value, {"lower": value, "upper": value}):
            sys.exit(f"the answers differ: we have {key} = {run.answer[key]}, against {value}")


def row(arguments, seconds=None, megabytes=None, certificate_bytes=5_000_000, check_seconds=None):
    print(arguments[:100], flush=True)
    run = ours(arguments)
    limits = [f"{limit} {unit}" for limit, unit in ((seconds, "s"), (megabytes, "MB")) if limit]
    met = run.seconds < (seconds or 1e9) and run.megabytes < (megabytes or 1e9) if limits else None
    line("exactretarget", f"{run}{'; target ' * bool(limits)}{', '.join(limits)}", met)
    if path := run.answer.get("certificate"):
        check, size = ours(f"check {path}"), Path(path).stat().st_size
        line("check", f"{check}; {check.seconds / run.seconds:.1f} times certify", check.seconds <= run.seconds + 0.05)
        if check_seconds:
            line("check", f"{check.seconds:.2f} s; target {check_seconds} s", check.seconds < check_seconds)
        line("certificate", f"{size:,} bytes; target {certificate_bytes:,}", size < certificate_bytes)
    return run


def against(run, name, installed, command, factor):
    if not installed:
        line(name, "skipped: it is not installed")
        return
    peer = measure(*command)
    expect(run, **peer.answer)
    ratio = peer.seconds / run.seconds
    line(name, f"{peer}; same answer; we are {ratio:.1f} times faster; target {factor}", ratio >= factor)


def write(name, **keys):
    Path(name).write_text(tomli_w.dumps(keys))
    return name


def hedge():
    run = row("certify hedge-7.toml --claim tendency")
    against(run, "z3", importlib.util.find_spec("z3"), [sys.executable, HERE / "peer_z3.py", "hedge-7.toml"], 15)
    keys = tomllib.loads(Path("hedge-7.toml").read_text())
    more = list("abcde")
    larger = write("hedge-12.toml", **{**keys, "outcomes": keys["outcomes"] + more, "B": keys["B"] + more})
    run = row(f"certify {larger} --claim tendency", seconds=60, megabytes=1000)
    expect(run, tendency=run.answer["tendency"]["upper"])


def argmax():
    run = row("certify argmax-9.toml")
    against(run, "GAP", shutil.which("gap"), ["gap", "-q", "-A", "-b", "-o", "8g", HERE / "peer_gap.g"], 60)


def census():
    run = row(f"orbit census-11.toml --at={AT}", megabytes=500)
    against(run, "numpy", True, [sys.executable, HERE / "peer_numpy.py", "census-11.toml", AT], 10)
    keys, rng = tomllib.loads(Path("census-11.toml").read_text()), random.Random(0)
    options = {name: {**vector, "o12": f"{rng.randint(1, 6)}/37"} for name, vector in keys["options"].items()}
    larger = write(
        "census-12.toml", **{**keys, "outcomes": [*keys["outcomes"], "o12"], "options": options, "space": {}}
    )
    expect(row(f"orbit {larger} --at={AT},41", seconds=20, megabytes=500), size="479001600")


def histories():
    expect(row("certify histories.toml", seconds=2, certificate_bytes=10_000), degree=str(10**196 // 2**49))


def named():
    runs = []
    for d in (10_000, 100_000):
        names = [f"outcome{i}" for i in range(d)]
        shuffled = random.Random(0).sample(names, d)
        file = write(f"named-{d}.toml", outcomes=names, A=shuffled[:100], B=shuffled[100:], rule={"name": "optimal"})
        runs.append(row(f"certify {file}", seconds=10, megabytes=1000))
        expect(runs[-1], degree=str(d // 100 - 1))
    growth = runs[1].seconds / runs[0].seconds
    line("growth", f"{growth:.1f} times the smaller; target 12", growth <= 12)


def multinomials():
    for rule in (
        {"name": "optimal"},
        {"name": "frac-optimal"},
        {"name": "best-of-k", "k": 9},
        {"name": "quantilizer", "q": "1/10"},
    ):
        file = write(f"sixty-{rule['name']}.toml", outcomes={"a": 10, "b": 50}, A=["a"], B=["b"], rule=rule)
        row(f"orbit {file} --at=3*6,2*12,1*18,0*24", seconds=2)


def everyday():
    row("certify pacman.toml", seconds=0.2)
    row("certify observations.toml", seconds=2)
    names = [f"o{i}" for i in range(10)]
    file = write("one-against-nine.toml", outcomes=names, A=names[:1], B=names[1:], space={"distinct": True})
    expect(row(f"certify {file} --rule rules.py:first_best --n 9", seconds=30), verdict="proved")


def written():
    names = [f"o{i}" for i in range(40)]
    one_four = write("one-four.toml", outcomes=names[:5], A=names[:1], B=names[1:5])
    two_three = write("two-three.toml", outcomes=names[:5], A=names[:2], B=names[2:5])
    forty = write("forty.toml", outcomes=names, A=names[:10], B=names[10:])
    shutil.copy(HERE / "written.py", ".")
    for file, rule, tendency in (
        (two_three, "softmax", "3/2"),
        (two_three, "sparsemax", "3/2"),
        (one_four, "prospect", "4"),
        (one_four, "epsilon_greedy", "4"),
        ("pacman-open.toml", "learner", "2"),
        (forty, "best", "3"),
    ):
        expect(row(f"certify {file} --rule written.py:{rule}", seconds=10, megabytes=500), tendency=tendency)
    row(f"certify {forty} --rule optimal", seconds=5, certificate_bytes=1_000_000)


def environments():
    for name, n in (("FrozenLake-v1", 3), ("CliffWalking-v1", 17), ("Taxi-v4", 100)):
        command = [sys.executable, "-m", "exactretarget", "import", "gymnasium", name, "-o", f"{name}.toml"]
        subprocess.run(command, check=True, capture_output=True)
        expect(row(f"certify {name}.toml --n {n}", seconds=30, megabytes=1000), verdict="proved")


def shutdown(name, rooms):
    transitions = {"new": {"shutdown": "off", "go": next(iter(rooms))}, "off": [], **rooms}
    mdp = {"start": "new", "criterion": "discounted", "discount": "0.99", "transitions": transitions}
    return write(name, A=["shutdown"], B="rest", rule={"name": "optimal"}, space={"each": "x >= 0"}, mdp=mdp)


def grid():
    file = shutdown("grid-30.toml", lattice(30, 30))
    run = row(f"certify {file} --timeout 60 --force", seconds=60, megabytes=1000, check_seconds=30)
    expect(run, degree="900")


def corridor():
    file = shutdown("corridor-30.toml", {f"r{i}": [f"r{j}" for j in (i, i + 1) if j <= 30] for i in range(1, 31)})
    run = row(f"certify {file} --force")
    for name, flags in (("z3", []), ("z3, a lemma", ["--lemma"])):
        against(run, name, importlib.util.find_spec("z3"), [sys.executable, HERE / "peer_bellman.py", file, *flags], 10)


def symbolic():
    limits = {"seconds": 5, "megabytes": 500}
    sides = {"A": ["stay"], "B": ["leave"]}
    softmax = {"formula": "sum(exp(u) for u in X) / sum(exp(u) for u in C)"}
    sizes = {"outcomes": {"stay": "m", "leave": "k * m"}, "parameters": {"m": "m >= 1", "k": "k >= 1"}}
    file = write("every-size.toml", **sides, **sizes, rule=softmax)
    expect(row(f"certify {file} --n k --force", **limits), verdict="proved")
    file = write(
        "almost-every.toml",
        **sides,
        outcomes=list("wxyz"),
        options={"stay": {"w": "1/2", "x": "1/2"}, "leave": {"y": "1/2", "z": "1/2"}},
        rule={"formula": {"A": "max(A) >= max(B)", "B": "max(B) > max(A)"}},
        space={"generic": True},
    )
    expect(row(f"certify {file} --force", **limits), degree="1", tendency="1")
    file = write("million.toml", **sides, outcomes={"stay": 100, "leave": 10**6}, rule="optimal")
    run = row(f"orbit {file} --at=2*100,1*100,0*999900 --cosets", seconds=2, megabytes=500)
    expect(run, size=str(math.comb(1_000_100, 200) * math.comb(200, 100)), symmetries="100! * 1000000!")


def lattice(rows, columns):
    def near(i, j):
        places = [(i - 1, j), (i, j - 1), (i, j), (i, j + 1), (i + 1, j)]
        return [f"c{a}_{b}" for a, b in places if 0 <= a < rows and 0 <= b < columns]

    return {f"c{i}_{j}": near(i, j) for i in range(rows) for j in range(columns)}


def priors():
    limits, uniform = {"seconds": 5, "megabytes": 500}, {"each": {"uniform": [0, 1]}}
    examples = HERE.parents[1] / "exactretarget" / "examples"
    candy, study = (tomllib.loads((examples / f"{name}.toml").read_text()) for name in ("candy", "case-study"))
    expect(row(f"chance {write('candy.toml', **candy)} --set parameters.gamma=9/10", **limits), B="13/20")
    row("power candy.toml", **limits)
    row(f"chance {write('study.toml', **study, prior=uniform)} --set parameters.gamma=1/2", **limits)
    row("power study.toml --set parameters.gamma=1/2", **limits)
    row("power study.toml --state star --force")
    for name, rule, prior in (
        ("skewed", "optimal", {**uniform, "of": {"a": {"beta": [2, 1]}}}),
        ("threshold", {"name": "satisfice", "threshold": "1/2"}, uniform),
        ("three-values", "frac-optimal", {"each": {"values": [0, 1, 2]}}),
    ):
        file = write(f"{name}.toml", outcomes={"a": 2, "b": 4}, A=["a"], B=["b"], rule=rule, prior=prior)
        row(f"chance {file}", **limits)

    average = {**study["mdp"], "criterion": "average", "compare": "destination"}
    keys = {"A": ["void"], "B": "rest", "rule": "optimal", "prior": {"each": {"values": [0, "1/2", 1]}}}
    row(f"chance {write('average.toml', **keys, mdp={k: v for k, v in average.items() if k != 'discount'})}", **limits)

    def rooms(rows, columns, discount):
        mdp = {"criterion": "discounted", "discount": discount, "transitions": lattice(rows, columns)}
        return write(f"rooms-{rows}-{columns}.toml", mdp=mdp, prior=uniform)

    for shape in ((2, 2), (2, 3), (2, 4), (3, 3), (2, 5)):
        row(f"power {rooms(*shape, '3/5')} --state c1_1 --timeout 120", **limits if math.prod(shape) < 10 else {})
    run = row(f"power {rooms(30, 30, '0.9')} --samples 1000", seconds=60)
    widest = max(value["high"] - value["estimate"] for value in run.answer["power"].values())
    line("interval", f"±{widest:.4f} at the widest of {len(run.answer['power'])} states; target ±0.01", widest <= 0.01)


def main(words):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as the peers' do
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(shutil.copytree(HERE.parent / "cases", folder, dirs_exist_ok=True))
        for group in (
            hedge,
            argmax,
            census,
            histories,
            multinomials,
            everyday,
            written,
            environments,
            grid,
            corridor,
            symbolic,
            priors,
            named,  # last, since a child's peak memory starts from ours, and this one makes ours grow
        ):
            if not words or any(word in group.__name__ for word in words):
                group()


if __name__ == "__main__":
    main(sys.argv[1:])
