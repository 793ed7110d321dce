"""Problem files that are just past a limit. `python -m tests.formats.oversized` times their refusals."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HEAD = 'outcomes = ["a", "b"]\nA = ["a"]\nB = ["b"]\nrule = "optimal"\n'
BLOCKS = 'outcomes = {{ a = {}, b = {} }}\nA = ["a"]\nB = ["b"]\nrule = "optimal"\nspace = "{}"\n'


def many(pattern, count, between="\n"):
    return between.join(pattern.replace("#", str(k)) for k in range(count))


OVERSIZED = {  # the limit, and the file
    "options": ("100,000", lambda: f"{HEAD}[options]\n{many('o# = { a = #, b = 1 }', 100_001)}"),
    "quoted-options": ("100,000", lambda: HEAD + "[options]\n" + many('"o #" = [#, 1]', 100_001)),
    "inline-options": ("100,000", lambda: f"{HEAD}options = {{{many('o# = { a = # }', 100_001, ',')}}}"),
    "option-tables": ("100,000", lambda: HEAD + many("[options.o#]\na = #", 100_001)),
    "outcomes": ("100,000", lambda: "outcomes = [" + many('"o#",', 100_001) + "]"),
    "points": ("500,000", lambda: f"{HEAD}[space]\npoints = [{many('[#, 0],', 500_001)}]"),
    "fractions": ("500,000", lambda: HEAD + "space.points = [" + many('["#/7", "1/3"],', 500_001) + "]"),
    "points-in-a-certificate": ("1,000,000", lambda: f"{HEAD}space.points = [{many('[#, 0],', 400_000)}]"),
    "atoms": ("500,000", lambda: f"{HEAD}space.distribution = [{many('{weight=1,point=[#,0]},', 500_001)}]"),
    "grid": ("500,000", lambda: f"{HEAD}space.grid = [{many('#,', 500_001)}]"),
    "rows": ("500,000", lambda: "a,b,A,B\n" + many("#,0,0.5,0.25", 500_001)),
    "block": ("100,000", lambda: BLOCKS.format(1, 100_001, "b <= 1")),
    "two-blocks": ("100,000", lambda: BLOCKS.format(400, 400, "a <= b")),
    "block-in-a-certificate": ("1,000,000", lambda: BLOCKS.format(1, 100_000, "0 <= b <= 1")),
}


def write(name, folder):
    path, text = folder / f"{name}.toml", OVERSIZED[name][1]()
    if name == "rows":
        (folder / "rows.csv").write_text(text)
        text = 'outcomes = ["a", "b"]\nrule = { name = "table", file = "rows.csv" }'
    path.write_text(text)
    return path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for case in OVERSIZED:
            command = [sys.executable, "-m", "exactretarget", "certify", write(case, Path(scratch))]
            start = time.monotonic()
            _, status, used = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
            clock, cpu = time.monotonic() - start, used.ru_utime + used.ru_stime
            print(f"{case:24} exit {status >> 8}  {clock:.1f} s  ({cpu:.1f} s of CPU)  {used.ru_maxrss // 1000} MB")
