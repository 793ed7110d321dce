"""The order in which methods are tried: the cheap ones first, until the question is settled."""

from collections.abc import Callable, Iterator
from functools import partial

from ..kernel.limits import Invalid, TooLarge
from ..kernel.rules import ByUtility
from .ledger import Ledger
from .orbits import finite, probes
from .symmetry import copies, lemmas

Stage = tuple[str, Callable[[Ledger], None]]
# Efforts are in units of the kernel's work, not in seconds, so that results do not depend on the machine.
_FIRST_PROBES, _MORE_PROBES, _LAST_PROBES = 100_000, 500_000, 20_000_000


def _unfold(ledger: Ledger) -> None:
    from .arith.unfolding import supplied_tree

    ledger.cases = supplied_tree(ledger.problem)
    ledger.has_tree = True


def _all_reals(ledger: Ledger) -> Iterator[Stage]:
    from .regions import cover, family

    yield "looking for a point where A wins", family.never_wins
    if ledger.question.claim == "tendency":
        yield "counting by regions", cover.tendency
        yield "proving one family", family.one_family
        return
    yield "proving one family", family.one_family
    yield "packing by regions", partial(cover.degree, at_most=ledger.question.n)
    yield "counting by regions", cover.tendency
    yield "packing by regions", cover.degree


def _stages(ledger: Ledger) -> Iterator[Stage]:
    problem, claim = ledger.problem, ledger.question.claim
    probing = problem.space.kind in ("reals", "grid")
    if isinstance(problem.rule, ByUtility):
        yield "comparing A with B", lemmas.never_wins
        yield "matching blocks", lemmas.block_copies
        if claim == "tendency" or ledger.question.largest:
            yield "fractional copies", lemmas.fractional_copies
    yield (("probing orbits", partial(probes.probe, effort=_FIRST_PROBES)) if probing else ("counting", finite.census))
    yield "matching copies", copies.copies
    if probing:
        yield "probing orbits", partial(probes.probe, effort=_MORE_PROBES)
    if claim == "simple":
        from .regions import simple

        yield "testing closure", simple.closure
        yield "looking for one permutation", simple.one_permutation
    if problem.space.kind == "grid":
        yield "counting", finite.census
    if claim != "tendency" and problem.space.kind != "reals":
        yield "packing orbits", finite.packings
    if claim != "tendency" and probing:
        yield "packing probes", finite.pack_probes
    if problem.space.kind == "reals":
        yield "unfolding the rule", _unfold
    if ledger.has_tree:
        yield from _all_reals(ledger)
    if probing:
        yield "probing larger orbits", partial(probes.probe, effort=_LAST_PROBES)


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
