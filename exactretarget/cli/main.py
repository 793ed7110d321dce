"""The commands and their flags."""

import gc
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from click import argument, group, option, version_option

from ..api import operations
from ..api.results import Result
from ..errors import InputError, InvalidCertificate, place, unknown
from ..formats import values
from . import flags, render
from .batch import BAD_INPUT, CRASH, NO, Batch
from .importing import importing
from .loading import Loader
from .output import deliver, prepare_streams, print_file
from .priors import chance, power
from .sweep import sweep


@group(epilog="Exit status: 0 proved, valid or done; 1 refuted or invalid; 2 bad input; 3 undecided.")
@version_option(package_name="exactretarget", message="%(package)s %(version)s", help="Print the version.")
def app() -> None:
    """Decide in exact arithmetic whether a decision rule is n-retargetable, with a checkable certificate."""


@app.command()
@argument("problems", nargs=-1, required=True, metavar="PROBLEM...")
@flags.n
@flags.claim
@flags.rule
@flags.overrides
@option("--output", "-o", metavar="CERTIFICATE", help="Default: <stem>.cert.json, here.")
@flags.force
@flags.timeout
@flags.jobs
@flags.scheduler
@flags.as_json
def certify(
    problems: Sequence[str],
    n: str | None,
    claim: str,
    rule: str | None,
    overrides: Sequence[str],
    output: str | None,
    force: bool,
    timeout: float,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Find the largest n, or settle a given one, and write a certificate."""
    from .certify import Certifier
    from .executors import pool

    batch = Batch(as_json)
    with batch.input():
        if output is not None and len(problems) > 1:
            raise InputError("-o: it takes one problem only. Leave it out, and each gets <stem>.cert.json.")
        load = Loader(rule, overrides)
        certifier = Certifier(batch, operations.question(n, claim, timeout, "--"), timeout, load, force)
        with pool(jobs, scheduler) as workers:
            certifier.run(list(map(Path, problems)), output, workers)
    raise batch.exit()


@app.command()
@argument("certificates", nargs=-1, required=True, metavar="CERTIFICATE...")
@option("--problem", metavar="PROBLEM", help="It must be about this problem.")
@option("--rule", metavar="NAME|FILE.py:FUNCTION", help="The problem's rule. A function must not have changed.")
@flags.overrides
@option("--lean", is_flag=True, help="Use the checker that is proved in Lean.")
@flags.as_json
def check(
    certificates: Sequence[str],
    problem: str | None,
    rule: str | None,
    overrides: Sequence[str],
    lean: bool,
    as_json: bool,
) -> None:
    """Confirm certificates, without any search."""
    batch, checker = Batch(as_json), None
    if lean:
        from .verified import LeanChecker

        with batch.input():
            if problem is not None or rule is not None or overrides:
                raise InputError("--lean: Lean reads only the certificate. Check --problem and --rule without it.")
            checker = LeanChecker(batch)
        if checker is None:
            raise batch.exit()
    for path in certificates:
        with batch.input(path):
            if checker:
                checker.check(path)
                continue
            load = Loader(rule, overrides)
            if problem is None and (load.name or load.overrides):
                flag = "--rule" if load.name else "--set"
                raise InputError(f"{flag}: it changes a problem file, and none is given. Add --problem PROBLEM.")
            try:
                with redirect_stdout(sys.stderr):
                    expected = None if problem is None else load(problem)
                    result = operations.check(path, problem=expected, rule=load.function)
            except InvalidCertificate as reason:
                batch.statuses.add(NO)
                if as_json:
                    render.json_line({"valid": False, "reason": str(reason), "input": path})
                else:
                    render.say(f"{path}: invalid: {reason}", "bold red")
                continue
            if as_json:
                fields = render.result_fields(result) if isinstance(result, Result) else result._fields()
                render.json_line({"valid": True, **fields, "input": path})
            else:
                render.say(f"{path}: valid", "bold")
                render.show_report(result._report())
    raise batch.exit()


@app.command()
@argument("problem")
@option("--at", metavar="10,5,0", help="The point. 0*99 stands for 99 zeros.")
@option("--cosets", is_flag=True, help="Explain the count as a table of double cosets.")
@flags.rule
@flags.overrides
@flags.jobs
@flags.scheduler
@flags.as_json
def orbit(
    problem: str,
    at: str | None,
    cosets: bool,
    rule: str | None,
    overrides: Sequence[str],
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Count the permutations of one parameter at which B wins, A wins, or neither does."""
    from .executors import pool

    batch = Batch(as_json)
    with batch.input(problem):
        load = Loader(rule, overrides)
        loaded = load(problem)
        with place("--at"):
            runs = None if at is None else values.typed_point(at, loaded._source.problem().d)
        with pool(jobs, scheduler) as workers, render.progress(problem), redirect_stdout(sys.stderr):
            found = operations.survey(loaded, runs, workers and workers.executor(load.function), cosets, not as_json)
        table = found._parts.table if cosets else None
        if as_json:
            render.json_line(render.orbit_fields(found) | (table.fields() if table else {}) | {"input": problem})
        else:
            if table and found.size:
                render.say(table.summary)
                render.table(table.headings, table.rows, render.COLOURS)
            render.show_orbit(found)
    raise batch.exit()


@app.command()
@argument("certificate")
@option("--to", metavar="lean|smtlib|latex|html|svg", required=True)
@flags.output
@flags.force
def export(certificate: str, to: str, output: Path | None, force: bool) -> None:
    """Check a certificate, then write it as one self-contained file."""
    batch = Batch()
    with batch.input(certificate):
        with place("--to"):
            to = values.spelling(to, "format", operations.EXPORTS)
        try:
            deliver(operations.export(certificate, to), output, [Path(certificate)], force, to)
        except InvalidCertificate as reason:
            batch.statuses.add(NO)
            render.complain(f"{certificate}: invalid, so nothing was exported: {reason}")
    raise batch.exit()


@app.command()
@argument("ids", nargs=-1, metavar="[ID...]")
@option("--output", "-o", type=Path, metavar="FOLDER", help="Write the problems and certificates here.")
@option("--lean", is_flag=True, help="Build the general proofs, and confirm each with Lean.")
@flags.force
@flags.as_json
def paper(ids: Sequence[str], output: Path | None, lean: bool, force: bool, as_json: bool) -> None:
    """Recompute the claims of Turner and Tadepalli's paper, and print an audit. An ID such as C.9 shows one in full."""
    from .paper import run

    batch = Batch(as_json)
    with batch.input():
        run(list(ids), output, force, lean, batch)
    raise batch.exit()


app.add_command(importing)
app.add_command(chance)
app.add_command(power)
app.add_command(sweep)


@app.command()
@argument("name", required=False)
def example(name: str | None) -> None:
    """List the bundled problems, or print one to start from."""
    from importlib import resources

    batch = Batch()
    bundled = {
        file.name.removesuffix(".toml"): file.read_text("utf-8")
        for file in sorted((resources.files("exactretarget") / "examples").iterdir(), key=lambda f: f.name)
        if file.name.endswith(".toml")
    }
    with batch.input():
        if name is None:
            render.pairs([(key, text.partition("\n")[0].removeprefix("# ")) for key, text in bundled.items()])
        elif (key := name.removesuffix(".toml").casefold()) in bundled:
            print_file(bundled[key])
        else:
            raise unknown("example", name, bundled)
    raise batch.exit()


def main() -> None:
    prepare_streams()
    gc.set_threshold(20_000)  # a search makes many small objects, and few cycles
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads cost more to start than our arrays gain
    try:
        app(prog_name="exactretarget")
    except InputError as error:  # from printing --help or --version
        render.complain(str(error))
        sys.exit(BAD_INPUT)
    except Exception:
        traceback.print_exc()
        sys.exit(CRASH)
