"""What a user could change, when the bounds do not meet."""

from collections.abc import Iterator

from ..kernel.rules import Function
from ..notation.numbers import short
from .ledger import Ledger

_FEW_OUTCOMES = 6


def _ways(ledger: Ledger, out_of_time: bool) -> Iterator[str]:
    problem, space = ledger.problem, ledger.problem.space
    if out_of_time:
        yield "a longer --timeout"
    bounds = ledger.tendency if ledger.question.claim == "tendency" else ledger.degree
    if ledger.question.largest and bounds.lower >= 1:
        yield f"--n {short(bounds.lower)}, which asks only for what is proved"
    if problem.sizes or space.free:
        yield f"one value for each parameter, as in --set parameters.{space.free[0].name}=VALUE"
    elif problem.unlisted or space.unwritten:
        yield 'a smaller MDP, or rewards of one sign, as in each = "x >= 0"'
    elif space.kind == "reals":
        if problem.d > _FEW_OUTCOMES and not (
            isinstance(problem.rule, Function) and isinstance(problem.rule.seen, dict)
        ):
            yield "fewer outcomes, or a smaller [group]"
        yield "a finite space, as in grid = [0, 1, 2] under [space]"
    else:
        yield "fewer outcomes, or fewer points in the space"


def advise(ledger: Ledger, out_of_time: bool) -> None:
    if ledger.notes and not ledger.settled:
        ledger.note(f"what may help: {'; '.join(_ways(ledger, out_of_time))}")
