"""The order in which methods are tried: the cheap ones first, until the question is settled."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial

from ..kernel.limits import Invalid, TooLarge
from ..kernel.rules import ByUtility, Function, Table
from .arith.inhabitant import instances
from .ledger import Ledger
from .orbits import finite, probes
from .symmetry import copies, lemmas

Stage = tuple[str, Callable[[Ledger], None]]
# Efforts are in units of the kernel's work, not in seconds, so that results do not depend on the machine.
_FIRST_PROBES, _MORE_PROBES, _LAST_PROBES = 100_000, 500_000, 20_000_000
_INSTANCES = 8


def _unfold(ledger: Ledger) -> None:
    from .arith.unfolding import supplied_tree

    ledger.cases = supplied_tree(ledger.problem)
    ledger.has_tree = True


def _guesses(ledger: Ledger) -> Iterator[Stage]:
    from .regions import family

    if ledger.tendency.upper < math.inf:
        if ledger.question.claim != "tendency":
            yield "proving one family", partial(family.one_family, hinted=True)
        yield "turning A and B in a circle", family.rotation


def _all_reals(ledger: Ledger) -> Iterator[Stage]:
    from .regions import cover, family

    yield "looking for a point where A wins", family.never_wins
    if ledger.question.claim == "tendency":
        yield "turning A and B in a circle", family.rotation
        yield "counting by regions", cover.tendency
        yield "proving one family", family.one_family
        return
    yield "proving one family", family.one_family
    yield "packing by regions", partial(cover.degree, at_most=ledger.question.n)
    yield "turning A and B in a circle", family.rotation
    yield "counting by regions", cover.tendency
    yield "packing by regions", cover.degree


def _at_values(method: Callable[[Ledger], None], ledger: Ledger) -> None:
    """A method for single orbits, at some values of the free parameters."""
    for values in itertools.islice(instances(ledger.problem.space), _INSTANCES):
        method(ledger.at(values))


def _probe(effort: int) -> Callable[[Ledger], None]:
    def probe(ledger: Ledger) -> None:
        if ledger.problem.space.kind in ("reals", "grid"):
            probes.probe(ledger, effort)
        elif effort == _FIRST_PROBES:
            finite.census(ledger)

    return partial(_at_values, probe)


def _unlisted(ledger: Ledger) -> Iterator[Stage]:
    """For an MDP whose options, or whose condition on Θ, are not written out."""
    from .mdp import bounds, discounts, swaps, values

    problem = ledger.problem
    if isinstance(problem.rule, ByUtility):
        yield "matching copies", copies.copies
        yield "swapping states", swaps.dominate
    if problem.space.generic:
        return
    if problem.mdp and (not problem.unlisted or values.can_plan(problem, problem.mdp)):
        yield "planning on orbits", bounds.orbits
    if problem.mdp and problem.mdp.discounts and not problem.space.unwritten:
        yield "listing the options at single discounts", discounts.orbits


def _stages(ledger: Ledger) -> Iterator[Stage]:
    problem, claim, space = ledger.problem, ledger.question.claim, ledger.problem.space
    probing = space.kind in ("reals", "grid")
    if problem.sizes:
        from . import sizes

        yield "matching blocks of every size", sizes.by_lemmas
        yield "trying the first sizes", sizes.one_by_one
        return
    if problem.unlisted or space.unwritten:
        yield from _unlisted(ledger)
        return
    if isinstance(problem.rule, Function) and isinstance(problem.rule.seen, dict) and not space.finite:
        yield "counting the orbits that were run", finite.observed
        return
    if isinstance(problem.rule, ByUtility):
        yield "comparing A with B", lemmas.never_wins
        yield "matching blocks", lemmas.block_copies
        if claim == "tendency" or ledger.question.largest:
            yield "fractional copies", lemmas.fractional_copies
    yield "probing orbits" if probing else "counting", _probe(_FIRST_PROBES)
    yield "matching copies", copies.copies
    if problem.mdp and isinstance(problem.rule, ByUtility):
        from .mdp import bounds, swaps

        yield "swapping states", swaps.dominate
        if ledger.tendency.upper == math.inf and not space.generic:
            yield "planning on orbits", bounds.orbits
    traced = isinstance(problem.rule, Function) and not space.finite
    if traced:  # its tree is at hand, and a good guess is quicker to prove than more orbits are to count
        yield "unfolding the rule", _unfold
        yield from _guesses(ledger)
    if probing:
        yield "probing orbits", _probe(_MORE_PROBES)
    if claim == "simple" and not space.generic:
        from .regions import simple

        yield "testing closure", simple.closure
        yield "looking for one permutation", simple.one_permutation
    if space.kind == "grid":
        yield "counting", partial(_at_values, finite.census)
    if claim != "tendency" and space.kind != "reals":
        yield "packing orbits", partial(_at_values, finite.packings)
    if claim != "tendency" and probing:
        yield "packing probes", partial(_at_values, finite.pack_probes)
    if not space.finite and space.kind != "distribution" and not isinstance(problem.rule, Table):
        yield "unfolding the rule", _unfold
    if ledger.has_tree:
        yield from _all_reals(ledger)
    if probing:
        yield "probing larger orbits", _probe(_LAST_PROBES)


def search(ledger: Ledger) -> None:
    """Returns when no method is left, and raises Settled when none is needed."""
    for stage, method in _stages(ledger):
        ledger.begin(stage)
        try:
            method(ledger)
        except TooLarge as limit:
            ledger.note(f"{stage}: {limit}")
        except Invalid as refusal:
            raise RuntimeError(f"the checker refused what the search found by {stage}: {refusal}") from refusal
