"""From a question about a prior to its certificate, within a time limit."""

import itertools
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...errors import BeyondReach
from ...formats import sizes
from ...formats.mdp.options import selects_nothing
from ...kernel.limits import MAX_WORK, Invalid, Oversized, TooLarge, metered
from ...kernel.mdp import Mdp
from ...kernel.policies import Visits
from ...kernel.priors import decode
from ...kernel.priors.cells import Chamber
from ...kernel.priors.check import Certificate, Checked, Integral, Piece, at_atoms, established, integrand_of, span
from ...kernel.priors.integrand import Integrand, Traced
from ...kernel.rules import Function
from ...notation import priors as encoding
from ...notation.encoding import sealed
from ...supply import policies
from ..arith.definedness import require_defined
from ..deadline import OutOfTime, run_for
from .pieces import Cells, Room, Subdivision, Walk, find_cells
from .question import Question
from .some_policies import growing
from .support import narrowed

# Of the time that is left. The check then repeats the kernel's part of the work, but for the pyramids.
_FOR_CELLS, _FOR_BOXES, _FOR_TRACING = 0.45, 0.6, 0.6
_FOR_EXPECTATIONS = 1.5  # seconds, where the chances are exact already


class Attempt(NamedTuple):
    written: bytes
    checked: Checked
    notes: Sequence[str]  # why a result is not exact


class _Search:
    def __init__(self, question: Question, timeout: float, progress: Callable[[str], object]) -> None:
        self.question, self.progress, self.timeout = question, progress, timeout
        self.end, self.work = time.monotonic() + timeout, MAX_WORK * 9 // 10
        self.notes: dict[str, None] = {}
        self.traced: Traced | None = None
        self.room = Room(sizes.count_values(question.source.document))

    def stage(self, name: str, seconds: float, work: Callable[[], object]) -> bool:
        """Whether it came to an end. After Ctrl-C nothing more is begun."""
        self.progress(name)
        with metered(self.work) as meter:
            try:
                if seconds <= 0:
                    raise OutOfTime
                run_for(seconds, work)
                return True
            except OutOfTime:
                self.notes[f"{name}: its share of the time limit of {self.timeout:g} s ran out"] = None
            except TooLarge as limit:
                self.notes[f"{name}: {limit}"] = None
            except KeyboardInterrupt:
                self.notes[f"{name}: interrupted"], self.end = None, 0
            finally:
                self.work -= meter.spent
        return False

    def left(self, share: float) -> float:
        return (self.end - time.monotonic()) * share

    def prepare(self) -> None:
        """Lists a fixed MDP's options, and finds out what the rule does."""
        from ..mdp import listing

        def list_options() -> None:
            self.question = Question(listing.listed(self.question.source, self.question.problem)[0], None)

        def trace() -> None:
            from ..functions import values

            self.traced = values.record(problem, self.question.prior, function, self.left(_FOR_TRACING))  # type: ignore[arg-type]

        if (mdp := self.question.problem.mdp) and not mdp.discounts:
            self.stage("listing the MDP's options", self.left(_FOR_CELLS), list_options)
        problem, function = self.question.problem, self.question.source.function
        if function and not problem.unlisted:
            self.stage("running the rule", self.left(_FOR_TRACING), trace)
        elif not function:
            name = "showing that the formula has a value everywhere"
            self.stage(name, self.left(0.2), lambda: require_defined(narrowed(problem, self.question.prior)))
        self.room = Room(sizes.count_values([self.question.source.document, encoding.traced(self.traced, problem)]))

    def _integrand(self, state: int | None, seconds: float) -> tuple[Integrand, list[Visits] | None]:
        problem, mdp = self.question.problem, self.question.problem.mdp
        found: list[tuple[Integrand, list[Visits] | None]] = [
            (integrand_of(problem, self.question.prior, self.traced, Integral(state, None, (), ())), None)
        ]

        def list_policies() -> None:
            if mdp is None:
                return
            given = policies.derive(mdp, mdp.parts["C"] if state is None else [mdp.part(state)])[1]
            try:
                integrand = integrand_of(problem, self.question.prior, None, Integral(state, given, (), ()))
            except Invalid:
                raise selects_nothing(mdp, "B") from None
            self.room.take(sizes.count_values(encoding.policies(given, problem)))
            found.append((integrand, given))

        if mdp and (mdp.discounts or state is not None):
            self.stage("listing the MDP's policies", seconds, list_policies)
        return found[-1]

    def _from_below(self, mdp: Mdp, partial: Integral, state: int, seconds: float) -> Integral:
        """POWER by more and more policies, unless the cells that were found for all of them leave less in doubt."""
        question, found = self.question, [partial]

        def doubt(integral: Integral) -> Any:
            ((piece,),) = established(Certificate(question.problem, question.prior, None, [integral], ()))
            return piece.bounds[0].upper - piece.bounds[0].lower

        self.stage("trying some policies", seconds, lambda: found.extend(growing(question, mdp, state, self.room)))
        best = found[-1]
        if partial.policies and best is not partial:
            self.stage("comparing bounds", self.left(0.5), lambda: found.append(min(best, partial, key=doubt)))
            best = found[-1]
        with suppress(TooLarge):
            self.room.take(sizes.count_values(encoding.written(best, question.problem)) * (best is not partial))
            return best
        return partial

    def integral(self, state: int | None, share: float) -> Integral:
        integrand, given = self._integrand(state, self.left(share * _FOR_CELLS))
        problem = integrand.problem
        idle = (problem.mdp and not integrand.options) or (isinstance(problem.rule, Function) and not self.traced)
        searching = not idle and not integrand.decisive_end
        if searching:
            searching = self.stage("finding alike outcomes", self.left(share * 0.2), lambda: integrand.classes)
            idle = not searching
        if problem.space.free:
            walk = Walk(integrand, span(problem.space.free[0].range))
            if searching:
                self.stage("finding the pieces", self.left(share * _FOR_CELLS), lambda: walk.run(self.room))
            return Integral(state, given, *walk.evidence())
        cells, subdivision, unintegrated = Cells(), Subdivision(integrand), list[object]()

        atoms = 0

        def cut() -> None:
            unintegrated.extend(find_cells(Chamber(integrand, 0), cells, self.room))

        def count() -> None:
            nonlocal atoms
            listed = len(self.traced.points) if self.traced and not self.traced.tree else None
            for _ in itertools.islice(at_atoms(integrand), listed):
                atoms += 1
            if listed is not None and next(itertools.islice(integrand.atoms(), listed, None), None):
                raise TooLarge("the time ran out before the rule was run at every point")

        method = (
            ("going through the prior's atoms", count)
            if searching and integrand.discrete
            else ("finding the cells", cut)
        )
        covered = not searching or self.stage(method[0], self.left(share * _FOR_CELLS), method[1])
        if problem.mdp and state is not None and not (searching and covered):
            partial = Integral(
                state, given if atoms or any(cells) else None, (), [Piece(atoms, cells * any(cells), ())]
            )
            return self._from_below(problem.mdp, partial, state, self.left(share * _FOR_CELLS))
        if (unintegrated or not covered) and not idle and (not self.traced or self.traced.tree):
            seconds = self.left(share * _FOR_BOXES * (0.3 if (atoms or any(cells)) and not covered else 1))
            seconds = min(seconds, _FOR_EXPECTATIONS) if covered else seconds
            self.stage("halving boxes", seconds, lambda: subdivision.refine(self.room))
        return Integral(state, given, (), [Piece(atoms, cells if any(cells) else [], subdivision.steps())])


def certify(question: Question, timeout: float, progress: Callable[[str], object] = str) -> Attempt:
    sizes.require_certifiable(question.source.document)
    search, mdp = _Search(question, timeout, progress), question.problem.mdp
    if question.states is None or mdp is None:
        search.prepare()
        integrals = [search.integral(None, 1)]
    else:
        # The easy states go first, and leave their time to the others.
        order = sorted(
            question.states, key=lambda s: len(question.states or ()) < 200 and len(mdp.entered(mdp.part(s)))
        )
        done = {s: search.integral(s, min(1, 2 / (len(order) - k))) for k, s in enumerate(order)}
        integrals = [done[s] for s in question.states]
    source = search.question.source
    document = encoding.certificate(source.document, source.prior, search.question.problem, search.traced, integrals)
    progress("checking")
    try:
        with metered():
            # The kernel reads the bytes and works out the values, which are then written in.
            found = established(decode.certificate(encoding.parsed(document)))
            stated = decode.certificate(encoding.parsed(document := encoding.with_values(document, found)))
    except (TooLarge, Oversized) as limit:
        raise BeyondReach(f"its certificate cannot be checked: {limit}. Lower --timeout, or use --samples.") from None
    checked = Checked(**vars(stated), found=found)
    return Attempt(sealed(document), checked, list(search.notes))
