"""The order in which methods are tried: the cheap ones first, until the question is settled."""

from collections.abc import Callable, Iterator
from functools import partial

from ..kernel.limits import Refused, TooLarge
from ..kernel.rules import BuiltIn
from . import copies, finite, lemmas, probes
from .ledger import Ledger

Stage = tuple[str, Callable[[Ledger], None]]
# Efforts are in units of the kernel's work, not in seconds, so that results do not depend on the machine.
_FIRST_PROBES, _MORE_PROBES, _LAST_PROBES = 100_000, 300_000, 20_000_000


def _all_reals(ledger: Ledger) -> Iterator[Stage]:
    from . import family, regions

    yield "looking for a point where A wins", family.never_wins
    if ledger.question.claim == "tendency":
        yield "counting by regions", regions.tendency
        yield "proving one family", family.one_family
        return
    yield "proving one family", family.one_family
    yield "packing by regions", partial(regions.degree, at_most=ledger.question.n)
    yield "counting by regions", regions.tendency
    yield "packing by regions", regions.degree


def _stages(ledger: Ledger) -> Iterator[Stage]:
    problem, claim = ledger.problem, ledger.question.claim
    probing = problem.space.kind in ("reals", "grid")
    if isinstance(problem.rule, BuiltIn):
        yield "comparing A with B", lemmas.never_wins
        yield "matching blocks", lemmas.block_copies
        if claim == "tendency" or ledger.question.largest:
            yield "fractional copies", lemmas.fractional_copies
    yield (("probing orbits", partial(probes.probe, effort=_FIRST_PROBES)) if probing else ("counting", finite.census))
    yield "matching copies", copies.copies
    if probing:
        yield "probing orbits", partial(probes.probe, effort=_MORE_PROBES)
    if claim == "simple":
        from . import simple

        yield "testing closure", simple.closure
        yield "looking for one permutation", simple.one_permutation
    if problem.space.kind == "grid":
        yield "counting", finite.census
    if claim != "tendency" and problem.space.kind != "reals":
        yield "packing orbits", finite.packings
    if claim != "tendency" and probing:
        yield "packing probes", finite.pack_probes
    ledger.begin("unfolding the rule")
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
        except Refused as refusal:
            raise RuntimeError(f"the checker refused what the search found by {stage}: {refusal}") from refusal
