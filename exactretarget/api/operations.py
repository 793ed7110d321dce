"""certify, check, orbit and export."""

import importlib
import math
import os
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import BeyondReach, InputError, InvalidCertificate, NotChecked, place
from ..exports.report import orbit_table
from ..formats import certificates, files, values
from ..kernel.check import CLAIMS, Checked
from ..kernel.decode.values import parse
from ..kernel.limits import Invalid, TooLarge
from ..kernel.space import Runs
from ..notation.assumptions import assumptions
from ..notation.encoding import compress
from ..notation.numbers import read_positive
from .agreement import require_same_function, require_same_problem
from .cosets import Decomposition
from .problem import Function, Problem, load
from .results import Certificate, Orbit, Result, Witnesses

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..search.attempt import Attempt
    from ..search.ledger import Question
    from .priors import Chance, Power

EXPORTS = ("lean", "smtlib", "latex", "html", "svg")
Place = str | os.PathLike[str]


def loaded(problem: Problem | Place, rule: Function | None = None, changes: Mapping[str, Any] | None = None) -> Problem:
    if isinstance(problem, Problem):
        return problem._changed(changes) if changes else problem
    if not isinstance(problem, str | os.PathLike):
        raise InputError(f"problem: found a {type(problem).__name__}, expected a path or a Problem(**keys).")
    return load(problem, rule=rule, set=changes)


def _certificate(certificate: Certificate | Place) -> Certificate:
    if isinstance(certificate, Certificate):
        return certificate
    if not isinstance(certificate, str | os.PathLike):
        expected = "a path, a result's .certificate, or Certificate(data)"
        raise InputError(f"certificate: found a {type(certificate).__name__}, expected {expected}.")
    with place(certificate):
        return Certificate(files.read_bytes(Path(certificate)))


def require_timeout(timeout: object, dashes: str = "") -> None:
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError(f"{dashes}timeout: found {timeout!r}, expected a number of seconds above 0, or inf.")


def question(n: object, claim: str, timeout: float, dashes: str = "") -> "Question":
    from ..search.ledger import Question

    with place(f"{dashes}claim"):
        claim = values.spelling(claim, "claim", CLAIMS)
    require_timeout(timeout, dashes)
    if isinstance(n, str) and n != "inf" and re.search(r"(?<![\w.])[^\W\d]", n):  # it names a parameter
        return Question(claim, 1, largest=False, expression=(f"{dashes}n", n))
    with place(f"{dashes}n"):
        target = 1 if n is None else math.inf if n in ("inf", math.inf) else read_positive(n)
        if claim == "simple" and target != 1:
            raise InputError("the claim simple is about one permutation. Leave n out.")
        if claim == "retargetable" and isinstance(target, Fraction):
            raise InputError(f"{target} is no number of permutations. Use the claim tendency for fractions.")
    return Question(claim, target, largest=n is None)


def conclude(problem: Problem, attempt: "Attempt") -> Result:
    """Wherever the search ran, its certificate is checked here, from its bytes."""
    written, checked, notes = attempt.checked()
    result = Result(checked, Certificate(written), assumptions(checked.problem), attempt.question.has_verdict)
    result.certificate._inputs = problem._inputs
    result.notes = list(notes)
    result.witnesses = Witnesses(checked, attempt.trial) if attempt.trial else None
    return result


def workers(executor: "Executor", problem: Problem) -> "Executor":
    from ..search.workers.executor import Workers

    return Workers(executor, problem._source.function)


def certify(
    problem: Problem | Place,
    *,
    n: int | Fraction | float | str | None = None,
    claim: str = "retargetable",
    timeout: float = 30,
    executor: "Executor | None" = None,
) -> Result:
    """Decide whether the rule is n-retargetable (Definition 3.5), "simple" (3.3) or has "tendency" n (3.2).

    With `n`, the search stops once that claim is settled. Without it, the verdict is about n = 1 and the
    search goes on to the largest n. After `timeout` seconds, the result holds the bounds found so far.
    With `executor`, the search runs there, and only the check runs here.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal")
    >>> er.certify(problem)
    <Result proved: degree 2, tendency 2>
    >>> er.certify(problem, n=3).verdict
    'refuted'
    """
    from ..search.certify import certify as search

    problem = loaded(problem)
    task = problem._source, question(n, claim, timeout), timeout
    with place(problem._path):
        attempt = workers(executor, problem).submit(search, *task).result() if executor else search(*task)
        return conclude(problem, attempt)


def check(
    certificate: Certificate | Place, *, problem: Problem | Place | None = None, rule: Function | None = None
) -> "Result | Chance | Power":
    """Confirm a certificate without any search, or raise InvalidCertificate; or NotChecked, past the limits on work.

    With `problem`, it must be about that problem. With `rule`, or a problem that has a function as its rule,
    the function is run again and must do what the certificate assumes.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal")
    >>> er.check(er.certify(problem).certificate, problem=problem)
    <Result proved: degree 2, tendency 2>
    """
    certificate = _certificate(certificate)
    expected = None if problem is None else loaded(problem, rule)._source
    try:
        checked = certificates.any_checked(bytes(certificate))
    except TooLarge as limit:
        raise NotChecked(str(limit)) from None
    except Invalid as refusal:
        raise InvalidCertificate(str(refusal)) from None
    if not isinstance(checked, Checked):
        from .priors import confirmed

        return confirmed(checked, certificate, expected, rule)
    if expected is not None:
        require_same_problem(checked.problem, expected, bool(checked.evidence))
        rule = rule or expected.function
    assumed = assumptions(checked.problem) if rule is None else require_same_function(checked.problem, rule)
    return Result(checked, certificate, assumed, asked=True)


def survey(
    problem: Problem, at: Runs | None, executor: "Executor | None", by_cosets: bool = False, tabled: bool = False
) -> Orbit:
    from ..search.orbits.counting import OrbitCounter

    with place(problem._path):
        problem._source.require_sides()
        try:
            counter = OrbitCounter.prepare(problem._source)
            runs = counter.start(at)
            parts = Decomposition(problem._source, runs)
            if by_cosets:
                return Orbit(parts.table.found.count, None, parts)
            count = counter.count(runs, executor)
            table = orbit_table.build(counter.problem, runs, count, counter.values) if tabled else None
            return Orbit(count, table, parts)
        except TooLarge as limit:
            raise BeyondReach(f"{limit}. Try a smaller problem, or a point with more equal coordinates.") from None


def orbit(problem: Problem | Place, at: Iterable[Any] | None = None, *, executor: "Executor | None" = None) -> Orbit:
    """Count the distinct permutations of `at` inside the space at which B wins, A wins, or neither does.

    A space that is one orbit, or one distribution's orbit, needs no `at`. A large count is shared out on `executor`.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal")
    >>> er.orbit(problem, [10, 5, 0])
    <Orbit B=4 A=2 tie=0>
    """
    problem = loaded(problem)
    with place("at"):
        runs = None if at is None else compress(values.point(at, problem._source.problem().d))
    return survey(problem, runs, workers(executor, problem) if executor else None)


def export(certificate: Certificate | Place, to: str) -> str:
    """Check a certificate, then return it as one self-contained "lean", "smtlib", "latex", "html" or "svg" file.

    What a format cannot state is refused by name, with InputError.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal")
    >>> er.export(er.certify(problem).certificate, "html")[:15]
    '<!DOCTYPE html>'
    """
    with place("to"):
        to = values.spelling(to, "format", EXPORTS)
    if not isinstance(result := check(certificate), Result):
        with place(None if isinstance(certificate, Certificate) else certificate):
            return result._export(to)
    writer = importlib.import_module(f"..exports.{to}.document", __package__)
    with place(None if isinstance(certificate, Certificate) else certificate):
        if to == "lean":  # its checker reads the evidence as it is written
            return str(writer.render(result._checked, certificates.current(parse(bytes(result.certificate)))))
        return str(writer.render(result._checked))
