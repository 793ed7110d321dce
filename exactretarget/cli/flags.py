"""The flags that several commands share."""

from pathlib import Path

from click import option

as_json = option("--json", "as_json", is_flag=True, help="Print one JSON object for each input.")
n = option("--n", metavar="N", help="Settle this n; do not seek the largest.")
claim = option("--claim", metavar="retargetable|simple|tendency", default="retargetable", show_default=True)
jobs = option("--jobs", type=int, metavar="N", help="Share the work among N local processes.")
scheduler = option("--scheduler", metavar="ADDRESS", help="Share the work on a running Dask cluster.")
rule = option("--rule", metavar="NAME|FILE.py:FUNCTION", help="Use this built-in rule, or this function.")
overrides = option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    help="Replace one dotted key of the problem file, such as parameters.T=1.",
)
output = option("--output", "-o", type=Path, metavar="FILE", help="Default: standard output.")
force = option("--force", is_flag=True, help="Replace a file even if it was edited, or written by something else.")
timeout = option(
    "--timeout", type=float, metavar="SECONDS", default=30, show_default=True, help="Time for each search."
)
plot = option("--plot", type=Path, metavar="FILE", help="Draw the result, as .svg, .png or .pdf.")
