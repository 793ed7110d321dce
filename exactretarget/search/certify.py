"""From a problem and a question to the evidence for a certificate, within a time limit."""

from ..errors import InputError
from ..formats import sizes
from ..formats.problems import Source
from ..kernel.evidence.orbit import Orbit
from ..kernel.limits import TooLarge
from ..kernel.space import Located
from .arith.definedness import require_defined
from .arith.inhabitant import inhabitant
from .attempt import Attempt
from .deadline import OutOfTime, run_for
from .ledger import Ledger, Progress, Question, Settled
from .strategy import search


def require_rule(source: Source) -> None:
    if source.document["rule"]["kind"] == "function" and source.function is None:
        raise InputError('rule: there is none. Add [rule] with name = "optimal", or pass --rule FILE.py:FUNCTION.')


def certify(source: Source, question: Question, timeout: float, progress: Progress | None = None) -> Attempt:
    require_rule(source)
    sizes.require_certifiable(source.document)
    ledger, point, interrupted = Ledger(source.problem(), question, progress), None, False

    def work() -> None:
        nonlocal source, point
        try:
            ledger.begin("looking for a point of the space")
            point = inhabitant(ledger.problem.space)
            if mdp := ledger.problem.mdp:
                from .mdp import loops

                ledger.begin("looking for loops")
                loops.require_selected(mdp)
                loops.dominate(ledger, mdp)
                ledger.begin("listing the MDP's options")
                source, ledger.problem = loops.listed(source, ledger.problem)
                ledger.notes.clear()
            if source.function:
                from .functions.observation import observe

                ledger.begin("running the rule" if ledger.problem.space.finite else "tracing the rule")
                observed, obstacle = observe(source, source.function, timeout)
                source, ledger.problem = observed, observed.problem()
                if obstacle:
                    ledger.note(f"tracing the rule: {obstacle}, so it was only run on single orbits")
            else:
                ledger.begin("showing that the formula has a value everywhere")
                require_defined(ledger.problem)
            search(ledger)
        except Settled:
            ledger.notes.clear()
            if (
                not question.largest
                and ledger.degree.lower < ledger.degree.upper
                and ledger.tendency.lower < ledger.tendency.upper
            ):
                ledger.note("at the n that was asked for; leave n out to look for the largest")
        except TooLarge as limit:
            ledger.note(f"{ledger.stage}: {limit}")
        if source.function:
            from .functions.observation import confirm

            counted = dict.fromkeys(
                Located(found.point, found.values) for found, _ in ledger.accepted if isinstance(found, Orbit)
            )
            confirm(ledger.problem, source.function, list(counted), timeout)

    try:
        run_for(timeout, work)
    except OutOfTime:
        ledger.note(f"{ledger.stage}: the time limit of {timeout:g} s ran out")
    except KeyboardInterrupt:
        ledger.note(f"{ledger.stage}: interrupted")
        interrupted = True
    pieces, notes = tuple(ledger.needed()), tuple(ledger.notes)
    return Attempt(question, source.document, ledger.problem.width, point, pieces, ledger.verdict(), notes, interrupted)
