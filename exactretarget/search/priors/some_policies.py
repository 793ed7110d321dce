"""A lower bound on POWER from a few policies, each of which goes to one state and keeps coming back to it."""

import itertools
from collections.abc import Iterator

from ...kernel.mdp import Mdp, Policy
from ...kernel.priors.cells import Chamber
from ...kernel.priors.check import Integral, Piece, integrand_of
from ...supply.policies import visits_of
from ..mdp.planning import Planner, followed
from .pieces import Cells, Room, find_cells
from .question import Question


def _nearest_first(mdp: Mdp, state: int) -> Iterator[Policy]:
    planner, goals, seen = Planner(mdp), [state], {state}
    for goal in goals:
        yield followed(planner.toward(mdp.part(state), goal), state)
        fresh = sorted({t for row in mdp.moves[goal] for t, _ in row} - seen)
        goals += fresh
        seen.update(fresh)


def growing(question: Question, mdp: Mdp, state: int, room: Room) -> Iterator[Integral]:
    """Each has one policy more than the last."""
    chosen: list[Policy] = []
    for policy in itertools.filterfalse(chosen.__contains__, _nearest_first(mdp, state)):
        chosen.append(policy)
        visits, cells = [visits_of(mdp, state, each) for each in chosen], Cells()
        integral = Integral(state, visits, (), [Piece(0, cells, ())], list(chosen))
        find_cells(Chamber(integrand_of(question.problem, question.prior, None, integral), 0), cells, Room(room.used))
        yield integral
