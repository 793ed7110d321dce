"""Proofs about all real θ: split on signs, and cite axioms, until each region is absurd or is left to the evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from .axioms import AXIOMS
from .limits import at, require, tick, within
from .linear import Form, form_of
from .region import Region, form_signs, signs_in
from .signs import ANY, EQ, LT, SIGN_SETS, flipped
from .term import Value, Variable

SPLITS = ("<|=|>", "<=|>", "<|=>", "<>|=")


@dataclass(frozen=True)
class Split:
    parts: str  # one of SPLITS
    form: Form


@dataclass(frozen=True)
class Axiom:
    name: str
    terms: tuple[Value, ...]


@dataclass(frozen=True)
class Absurd:
    multiples: tuple[tuple[Form, int], ...]


@dataclass(frozen=True)
class Generic:
    """The hyperplane on which the form is 0 is left out."""

    form: Form


@dataclass(frozen=True)
class Done:
    note: int | None = None


Step = Split | Axiom | Generic | Absurd | Done
Proof = tuple[Step, ...]


def _require_absurd(multiples: Sequence[tuple[Form, int]], region: Region) -> None:
    """Farkas: terms that are each known to be ≥ 0 add up to a constant that they cannot equal."""
    variables: Counter[Variable] = Counter()
    constant, strict = 0, False
    for form, multiplier in multiples:
        require(multiplier, "a Farkas multiplier is zero")
        tick(1 + len(form.terms))
        signs = form_signs(region, form) if multiplier > 0 else flipped(form_signs(region, form))
        require(not signs & LT, "a Farkas term is not known to be at least 0 in its region")
        strict = strict or not signs & EQ
        constant += multiplier * form.constant
        for v, coefficient in form.terms:
            variables[v] += multiplier * coefficient
    require(not any(variables.values()), "the variables of a Farkas sum do not cancel")
    require(constant < 0 or (constant == 0 and strict), "a Farkas sum is not absurd")


def conclusion(axiom: Axiom, region: Region) -> tuple[Form, int]:
    value, signs = AXIOMS[axiom.name][1](partial(signs_in, region), *axiom.terms)
    form, negated = form_of(value)
    return form, (flipped(signs) if negated else signs) & form_signs(region, form)


def _parts(step: Split | Axiom | Generic, region: Region) -> list[Region]:
    """The regions that take this one's place, the first of them last."""
    if isinstance(step, Split):
        form, known = step.form, region.get(step.form, ANY)
        parts = [known & SIGN_SETS[part] for part in reversed(step.parts.split("|"))]
    elif isinstance(step, Generic):
        form, parts = step.form, [region.get(step.form, ANY) & ~EQ]
    else:
        form, signs = conclusion(step, region)
        parts = [signs]
    tick(4 + (len(region) + len(form.terms)) // 8)
    return [{**region, form: signs} for signs in parts if signs]


def done_regions(proof: Proof, start: Region) -> Iterator[tuple[Region, int | None]]:
    """Each region that the proof calls done, with its note. Together they hold every point of `start`.

    The caller must run this to its end: only then is it known that no region was left open.
    """
    pending = [start]
    for number, step in enumerate(proof):
        require(pending, f"no region is left for step {number}")
        region = pending.pop()
        if isinstance(step, Done):
            yield region, step.note
        elif isinstance(step, Absurd):
            with at(f"step {number}"):
                _require_absurd(step.multiples, region)
        else:
            pending += _parts(step, region)
            within(len(pending) * (8 + len(region)), 4_000_000, "the number of signs in open regions")
    require(not pending, "the proof ends with a region still open")
