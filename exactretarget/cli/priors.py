"""`chance` and `power`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path

from click import argument, command, option

from ..api import operations, priors
from ..api.priors import Chance, Power
from ..api.problem import Problem
from ..errors import InputError, InvalidCertificate, NotChecked
from ..formats import files
from . import flags, render
from .batch import DONE, UNDECIDED, Batch
from .loading import Loader
from .output import Picture

_output = option("--output", "-o", type=Path, metavar="CERTIFICATE", help="Default: <stem>.<command>.cert.json, here.")
_samples = option("--samples", type=int, metavar="N", help="Estimate from N samples, with no certificate.")


def _holds_more(target: Path, problem: Problem, result: Chance | Power) -> bool:
    """Whether the file there is about this problem, and says something that the new result does not."""
    with suppress(InputError, InvalidCertificate, NotChecked):
        if target.is_file() and isinstance(earlier := operations.check(target, problem=problem), type(result)):
            return not result._answer.covers(earlier._answer)
    return False


def _run(
    name: str,
    path: str,
    load: Loader,
    states: Sequence[str],
    output: Path | None,
    force: bool,
    timeout: float,
    samples: int | None,
    plot: Path | None,
    batch: Batch,
) -> None:
    if output is not None and samples is not None:
        raise InputError("-o: an estimate has no certificate to write. Leave out -o, or --samples.")
    problem = load(path)
    inputs = [*problem._inputs, *([load.function.path] if load.function else [])]
    target = None if samples is not None else output or Path(f"{Path(path).stem}.{name}.cert.json")
    picture = Picture(plot, [*inputs, *filter(None, [target])], force)
    if target:
        files.require_writable(target, inputs)
        if not force:
            files.require_replaceable(target)
    question = priors.ask(problem, name == "power", states)
    with render.status(path) as status, redirect_stdout(sys.stderr):
        result: Chance | Power = priors.answered(problem, question, timeout, samples, "--", status)
        if target and result.certificate:
            if not force and _holds_more(target, problem, result):
                render.remark(f"{target} holds more about this problem than the new result, so it stays.")
                target = target.with_name(
                    f"{target.name.removesuffix('.json').removesuffix('.cert')}.partial.cert.json"
                )
            result.certificate.save(target, force=force)
        shown = result._fields() if batch.as_json else result._report()
    picture.save(result.plot)
    batch.statuses.add(DONE if result.exact else UNDECIDED)
    if isinstance(shown, dict):
        render.json_line(shown | {"certificate": target and str(target), "notes": result.notes, "input": path})
    else:
        render.show_report(shown)
        render.written(Certificate=target, Plot=plot)


@command()
@argument("problem")
@flags.rule
@flags.overrides
@_output
@flags.force
@flags.timeout
@_samples
@flags.plot
@flags.as_json
def chance(
    problem: str,
    rule: str | None,
    overrides: Sequence[str],
    output: Path | None,
    force: bool,
    timeout: float,
    samples: int | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Find how likely the rule is to favour each side, under the problem's [prior]."""
    batch = Batch(as_json)
    with batch.input(problem):
        _run("chance", problem, Loader(rule, overrides), (), output, force, timeout, samples, plot, batch)
    raise batch.exit()


@command()
@argument("problem")
@option("--state", "states", multiple=True, metavar="STATE", help="Default: every state.")
@flags.overrides
@_output
@flags.force
@flags.timeout
@_samples
@flags.plot
@flags.as_json
def power(
    problem: str,
    states: Sequence[str],
    overrides: Sequence[str],
    output: Path | None,
    force: bool,
    timeout: float,
    samples: int | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Find POWER at the states of an MDP, under the problem's [prior]."""
    batch = Batch(as_json)
    with batch.input(problem):
        _run("power", problem, Loader(None, overrides), states, output, force, timeout, samples, plot, batch)
    raise batch.exit()
