"""Evidence as the JSON that the kernel decodes."""

from typing import Any

from ..kernel.evidence.bellman import Bellman
from ..kernel.evidence.counterexample import Counterexample
from ..kernel.evidence.cover import Cover, Orbits
from ..kernel.evidence.domination import Blocks, Domination
from ..kernel.evidence.fact import Evidence
from ..kernel.evidence.family import Closure, Family, Rotation
from ..kernel.evidence.fractional import Fractional
from ..kernel.evidence.known import Witness
from ..kernel.evidence.orbit import Colour, Orbit, Packing, Pick
from ..kernel.group import Element, Permutation, cycles
from ..kernel.linear import Vector
from ..kernel.term import Term
from ..kernel.tree import Cases
from . import encoding
from .encoding import Json
from .numbers import exact


def element(phi: Permutation) -> list[Any]:
    return list(phi.word) if isinstance(phi, Element) else cycles(phi)


def _family(family: tuple[Permutation, ...]) -> list[Any]:
    return list(map(element, family))


def _vector(vector: Vector | None) -> list[Any] | None:
    return None if vector is None else encoding.vector(vector)


def _tree(cases: Cases | None, d: int) -> Json | None:
    return None if cases is None else encoding.cases(cases, d)


def _packing(packing: Packing) -> Json:
    def step(found: object) -> list[Any]:
        if isinstance(found, Colour):
            return ["colour", list(map(list, found.classes))]
        return ["pick", found.image] if isinstance(found, Pick) else ["room", None]

    return {
        "n": exact(packing.n),
        "labels": list(packing.labels),
        "anchored": packing.anchored,
        "images": _family(packing.images),
        "steps": list(map(step, packing.steps)),
    }


def _domination(evidence: Domination, tables: encoding.Tables) -> Json:
    def policy(witness: Witness) -> Json:
        visits, excess = tables.masses(witness.visits.visits), _vector(witness.visits.excess)
        return {"start": witness.start, "actions": list(map(list, witness.actions)), "visits": visits, "excess": excess}

    family, witnesses = evidence.family, evidence.witnesses
    return {
        "n": encoding.polynomial(evidence.n) if isinstance(evidence.n, Term) else exact(evidence.n),
        "family": {"pairs": list(map(list, family.pairs))} if isinstance(family, Blocks) else _family(family),
        "mixtures": [
            [tables.masses(x), [[exact(w), y if isinstance(y, int) else _vector(y)] for w, y in parts]]
            for x, parts in evidence.mixtures
        ],
        "witnesses": witnesses
        and {
            "nodes": tables.nodes,
            "policies": list(map(policy, witnesses.policies)),
            "embeddings": [[s, t, list(map(list, pairs))] for s, t, pairs in witnesses.embeddings],
        },
    }


def _fields(evidence: Evidence, d: int) -> Json:
    match evidence:
        case Domination():
            return _domination(evidence, encoding.Tables(d))
        case Fractional(swaps):
            return {"swaps": _family(swaps)}
        case Family(n, family, tree, proofs, labels):
            return {
                "n": exact(n),
                "permutations": _family(family),
                "tree": _tree(tree, d),
                "labels": labels and list(labels),
                "proofs": [encoding.proof(proof, d) for proof in proofs],
            }
        case Rotation(turn, m, n, tree, proofs):
            written = [encoding.proof(proof, d) for proof in proofs]
            return {"turn": element(turn), "m": exact(m), "n": exact(n), "tree": _tree(tree, d), "proofs": written}
        case Cover(n, families, pieces):
            by_piece: object
            if isinstance(pieces, Orbits):
                by_piece = [[encoding.point(point), number] for point, number in pieces.uses]
            else:
                by_piece = {
                    "tree": _tree(pieces.tree, d),
                    "labels": pieces.labels and list(pieces.labels),
                    "subgroup": None if pieces.subgroup is None else _family(pieces.subgroup),
                    "corners": pieces.corners,
                    "proof": encoding.proof(pieces.proof, d),
                }
            return {"n": exact(n), "families": list(map(_family, families)), "pieces": by_piece}
        case Orbit(point, count, packing, values, listing):
            return {
                "point": encoding.located(point, values),
                "count": list(map(exact, count)),
                "packing": packing and _packing(packing),
                "listing": listing
                and {
                    "options": list(map(encoding.option, listing[0])),
                    "policies": encoding.visits(listing[1], listing[0]),
                },
            }
        case Bellman(points, count, values):
            return {
                "points": [[encoding.runs(p), exact(tilt), list(map(_vector, xs))] for p, tilt, xs in points],
                "count": list(map(exact, count)),
                "values": list(map(exact, values)),
            }
        case Closure(proofs):
            return {"proofs": [encoding.proof(proof, d) for proof in proofs]}
        case Counterexample(points, leaving):
            return {
                "points": list(map(encoding.point, points)),
                "leaving": None if leaving is None else element(leaving),
            }
    return {}


def encoded(evidence: Evidence, d: int) -> Json:
    """`d` counts the free parameters too."""
    return {"kind": evidence.kind, **_fields(evidence, d)}
