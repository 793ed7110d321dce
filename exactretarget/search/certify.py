"""From a problem and a question to the evidence for a certificate, within a time limit."""

import time

from ..errors import InputError
from ..formats import sizes
from ..formats.problems import Source
from ..kernel.evidence.orbit import Orbit
from ..kernel.limits import TooLarge
from ..kernel.space import Located
from ..notation.witnesses import Trial
from .advice import advise
from .arith.definedness import require_defined
from .arith.inhabitant import inhabitant
from .attempt import Attempt
from .deadline import Deadline, OutOfTime
from .ledger import Ledger, Progress, Question, Settled
from .orbits.plainer import make_plain
from .strategy import search
from .witnesses import require_in_group, try_witnesses

_FOR_TIES = 2  # seconds, for a note and no bound
_ONCE_REFUTED = 8  # seconds for a bound to move, if that is between a quarter and half of the time limit
_FOR_WITNESSES = 0.5  # of the time that is left


def require_rule(source: Source) -> None:
    source.require_sides()
    if source.document["rule"]["kind"] == "function" and source.function is None:
        raise InputError('rule: there is none. Add [rule] with name = "optimal", or pass --rule FILE.py:FUNCTION.')


def certify(source: Source, question: Question, timeout: float, progress: Progress | None = None) -> Attempt:
    require_rule(source)
    sizes.require_certifiable(source.document)
    problem = source.problem()
    question = question.about(problem)
    trial = Trial(source.witnesses) if source.witnesses else None
    ledger, point, interrupted = Ledger(problem, question, progress, trial), None, False
    end = time.monotonic() + timeout

    def witnesses_then_search() -> None:
        try_witnesses(ledger, (end - time.monotonic()) * _FOR_WITNESSES)
        search(ledger)

    def work() -> None:
        nonlocal source, point
        try:
            require_in_group(ledger)
            ledger.begin("looking for a point of the space")
            point = inhabitant(ledger.problem)
            if mdp := ledger.problem.mdp:
                from .mdp import listing, values

                ledger.begin("listing the MDP's options")
                source, ledger.problem = listing.listed_if_few(source, ledger.problem)
                if ledger.problem.unlisted:
                    values.require_selected(ledger.problem.at(point.values).mdp or mdp)
                    require_defined(ledger.problem)
                    witnesses_then_search()
                    if mdp.discounts:
                        return
                    ledger.begin("listing the MDP's options")
                    source, ledger.problem = listing.listed(source, ledger.problem)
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
            witnesses_then_search()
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
        if ledger.verdict() == "refuted":
            from .generic import blame_ties

            blame_ties(ledger, min(_FOR_TIES, (end - time.monotonic()) / 2))
        make_plain(ledger)
        if source.function:
            from .functions.observation import confirm

            counted = dict.fromkeys(
                Located(found.point, found.values) for found, _ in ledger.accepted if isinstance(found, Orbit)
            )
            confirm(ledger.problem, source.function, list(counted), timeout)

    deadline = Deadline(timeout)
    ledger.leave_time, out_of_time = deadline.keep, False
    ledger.refuted = lambda: deadline.shorten(max(timeout / 4, min(timeout / 2, _ONCE_REFUTED)))
    try:
        deadline.run(work)
    except OutOfTime:
        out_of_time = True
        ran_out = (
            "the claim is refuted, and the time for exact bounds"
            if deadline.shortened
            else f"the time limit of {timeout:g} s"
        )
        ledger.note(f"{ledger.stage}: {ran_out} ran out")
    except KeyboardInterrupt:
        ledger.note(f"{ledger.stage}: interrupted")
        interrupted = True
    advise(ledger, out_of_time)
    pieces, notes = (*ledger.examples, *ledger.needed()), tuple(ledger.notes)
    width, verdict = ledger.problem.width, ledger.verdict()
    return Attempt(
        question, source.document, width, point, pieces, verdict, notes, interrupted, ledger.trial, out_of_time
    )
