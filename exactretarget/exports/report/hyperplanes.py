"""The hyperplanes that a certificate about almost every θ leaves out."""

from ...kernel.check import Checked
from ...kernel.evidence.cover import Cover, Regions
from ...kernel.evidence.fact import Evidence
from ...kernel.evidence.family import Closure, Family, Rotation
from ...kernel.linear import Comparison
from ...kernel.proof import Generic, Proof
from ...kernel.signs import EQ


def _proofs(evidence: Evidence) -> tuple[Proof, ...]:
    if isinstance(evidence, Cover) and isinstance(evidence.pieces, Regions):
        return (evidence.pieces.proof,)
    return evidence.proofs if isinstance(evidence, Family | Rotation | Closure) else ()


def left_out(checked: Checked) -> list[Comparison]:
    """One for all those that differ only by a permutation of the outcomes."""
    d, found = checked.problem.d, dict[object, Comparison]()
    steps = (step for evidence in checked.evidence for proof in _proofs(evidence) for step in proof)
    for form in dict.fromkeys(step.form for step in steps if isinstance(step, Generic)):
        shapes = ((*sorted((max(i, d - 1), s * c) for i, c in form.terms), s * form.constant) for s in (1, -1))
        found.setdefault(frozenset(shapes), Comparison(form, EQ))
    return list(found.values())
