"""The commands and their flags."""

import sys
import traceback
from contextlib import redirect_stdout
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..api import operations
from ..errors import InputError, InvalidCertificate, place, unknown
from ..formats import values
from . import render
from .batch import BAD_INPUT, CRASH, NO, Batch
from .importing import importing
from .loading import Loader, Rule, Set
from .output import Force, Output, deliver, prepare_streams, print_file

app = typer.Typer(
    help="Decide in exact arithmetic whether a decision rule is n-retargetable, with a checkable certificate.",
    epilog="Exit status: 0 proved, valid or done; 1 refuted or invalid; 2 bad input; 3 undecided.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Json = Annotated[bool, Option("--json", help="Print one JSON object for each input.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Share the work among N local processes.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Share the work on a running Dask cluster.")]


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"exactretarget {version('exactretarget')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def certify(
    problems: Annotated[list[str], Argument(metavar="PROBLEM...", help="Problem files.")],
    n: Annotated[str | None, Option("--n", metavar="N", help="Settle this n; do not seek the largest.")] = None,
    claim: Annotated[str, Option(metavar="retargetable|simple|tendency")] = "retargetable",
    rule: Rule = None,
    overrides: Set = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="CERTIFICATE", help="Default: <stem>.cert.json, here.")
    ] = None,
    force: Force = False,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Time for each problem's search.")] = 30,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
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
        with pool(jobs, scheduler, load.function) as workers:
            certifier.run(list(map(Path, problems)), output, workers)
    raise batch.exit()


@app.command()
def check(
    certificates: Annotated[list[str], Argument(metavar="CERTIFICATE...", help="Certificate files.")],
    problem: Annotated[str | None, Option(metavar="PROBLEM", help="It must be about this problem.")] = None,
    rule: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE.py:FUNCTION",
            help="The problem's rule. A function is run again, and must not have changed.",
        ),
    ] = None,
    overrides: Set = None,
    as_json: Json = False,
) -> None:
    """Confirm certificates, without any search."""
    batch = Batch(as_json)
    for path in certificates:
        with batch.input(path):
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
                render.json_line({"valid": True, **render.result_fields(result), "input": path})
            else:
                render.say(f"{path}: valid", "bold")
                render.show_report(result._report())
    raise batch.exit()


@app.command()
def orbit(
    problem: Annotated[str, Argument(metavar="PROBLEM", help="A problem file.")],
    at: Annotated[str | None, Option(metavar="10,5,0", help="The point. 0*99 stands for 99 zeros.")] = None,
    cosets: Annotated[bool, Option("--cosets", help="Explain the count as a table of double cosets.")] = False,
    rule: Rule = None,
    overrides: Set = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Count the permutations of one parameter at which B wins, A wins, or neither does."""
    from .executors import pool

    batch = Batch(as_json)
    with batch.input(problem):
        load = Loader(rule, overrides)
        loaded = load(problem)
        with place("--at"):
            runs = None if at is None else values.typed_point(at, loaded._source.problem().d)
        with pool(jobs, scheduler, load.function) as workers, render.progress(problem), redirect_stdout(sys.stderr):
            found = operations.survey(loaded, runs, workers.executor if workers else None, cosets)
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
def export(
    certificate: Annotated[str, Argument(metavar="CERTIFICATE", help="A certificate file.")],
    to: Annotated[str, Option(metavar="lean|smtlib|latex|html")],
    output: Output = None,
    force: Force = False,
) -> None:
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
def paper(
    ids: Annotated[list[str] | None, Argument(metavar="[ID...]", help="Claims to show in full, such as C.9.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="Write the problems and certificates here.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Recompute the claims of Turner and Tadepalli's paper, and print an audit."""
    from .paper import run

    batch = Batch(as_json)
    with batch.input():
        run(ids or [], output, force, batch)
    raise batch.exit()


app.add_typer(importing, name="import")


@app.command()
def example(name: Annotated[str | None, Argument(metavar="[NAME]")] = None) -> None:
    """List the bundled problems, or print one to start from."""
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
    try:
        app(prog_name="exactretarget")
    except InputError as error:  # from printing --help or --version
        render.complain(str(error))
        sys.exit(BAD_INPUT)
    except Exception:
        traceback.print_exc()
        sys.exit(CRASH)
