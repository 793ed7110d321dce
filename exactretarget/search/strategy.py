"""The order in which methods are tried: the cheap ones first, until the question is settled."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial

from ..kernel.limits import Invalid, TooLarge, tick
from ..kernel.rules import ByUtility, Function, Table
from .arith.inhabitant import instances
from .ledger import Ledger
from .orbits import costs, finite, probes
from .symmetry import copies, lemmas
from .turns import in_turns

Stage = tuple[str, Callable[[Ledger], None]]
# Efforts are in units of the kernel's work, not in seconds, so that results do not depend on the machine.
_FIRST_PROBES, _MORE_PROBES, _LAST_PROBES = 100_000, 500_000, 20_000_000
_INSTANCES = 8
_SOON, _HEAD_START = 100_000, 1_500_000


def _after(work: int, task: Iterator[None]) -> Iterator[None]:
    """It lets the others do this much first."""
    for _ in range(work // 1000):
        tick(1000)
        yield
    yield from task


def _at_once(method: Callable[[Ledger], None], ledger: Ledger) -> Iterator[None]:
    method(ledger)
    yield


def _has_regions(ledger: Ledger) -> bool:
    space = ledger.problem.space
    return not space.finite and space.kind != "distribution" and not isinstance(ledger.problem.rule, Table)


def _packs_slowly(ledger: Ledger) -> bool:
    """Listing the images of X may then take seconds, which the methods for all real θ should not wait for."""
    return _has_regions(ledger) and ledger.problem.d in (7, 8, 9) and ledger.problem.group.full


def _few_regions(ledger: Ledger) -> bool:
    problem = ledger.problem
    return not problem.space.finite and costs.of_tree(problem) + costs.of_regions(problem, ledger.words) < _HEAD_START


def _guesses(ledger: Ledger) -> None:
    from .regions import family

    if ledger.tendency.upper < math.inf:
        first = family.one_family(ledger, hinted=True) if ledger.question.claim != "tendency" else iter(())
        for _ in itertools.chain(first, family.rotation(ledger)):
            pass


def _all_reals(ledger: Ledger) -> None:
    from .orbits.descent import descend
    from .regions import cover, family

    n, counting = ledger.question.n, ledger.question.claim == "tendency"
    # Without a tree at hand, orbits and lemmas may well settle the question before one is made.
    wait = _HEAD_START * (
        costs.of_tree(ledger.problem) > _HEAD_START or (ledger.tendency.upper == math.inf and ledger.problem.d > 5)
    )
    listing = costs.of_regions(ledger.problem, ledger.words)
    guesses = family.never_wins(ledger), family.one_family(ledger), family.rotation(ledger)
    tasks = {
        "proving one family": _after(wait, itertools.chain(*guesses)),
        "counting by regions": _after(wait // 4 + listing // 16 + _SOON * (not counting), cover.tendency(ledger)),
        "packing by regions": _after(
            wait + 4 * listing + 2 * _SOON, itertools.chain(cover.degree(ledger, n), cover.degree(ledger))
        ),
        "descending among orbits": _after(0 if wait or listing > _HEAD_START else 4 * _SOON, descend(ledger)),
    }
    if _packs_slowly(ledger):
        tasks["packing probes"] = _after(3 * _HEAD_START, _at_once(partial(_at_values, finite.pack_probes), ledger))
    in_turns(ledger, {stage: task for stage, task in tasks.items() if not (counting and stage.startswith("packing"))})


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
        yield "proving one family", _guesses
    # Where regions are cheap and some orbit bounds them, they find a worse orbit sooner than more probes would.
    if probing and not (claim == "tendency" and ledger.tendency.upper < math.inf and _few_regions(ledger)):
        yield "probing orbits", _probe(_MORE_PROBES)
    if claim == "simple" and not space.generic:
        from .regions import simple

        yield "testing closure", simple.closure
        yield "looking for one permutation", simple.one_permutation
    if space.kind == "grid":
        yield "counting", partial(_at_values, finite.census)
    if claim != "tendency" and space.kind != "reals":
        yield "packing orbits", partial(_at_values, finite.packings)
    if claim != "tendency" and probing and not _packs_slowly(ledger):
        yield "packing probes", partial(_at_values, finite.pack_probes)
    if _has_regions(ledger):
        yield "searching all real θ", _all_reals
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
