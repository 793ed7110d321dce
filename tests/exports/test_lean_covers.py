"""Covers that read signs off corners, or count a subgroup: Lean's checker against the Python kernel."""

import json
import random
from collections import Counter

import pytest

import exactretarget as er
from tests.exports.test_lean import header, stated, trusting
from tests.exports.test_lean_checker import answer
from tests.exports.tools import own_part, with_lean
from tests.kernel import documents as doc
from tests.kernel.documents import APPLE, CHERRY, DONE, form
from tests.kernel.mutants import accepts, restated

GAP, SPREAD, ABOVE_THE_MEAN = form({0: 1, 1: -1}), form({0: 1, 2: -1}), form({0: 2, 1: -1, 2: -1})
WHOLE = doc.proof([], DONE)


def cover(d, n, asked, proof, families=(), nodes=(), problem=(), **pieces):
    """A wins where the form that is asked is above 0, and B where it is below."""
    tree = doc.tree([asked], ["<", 0, "B", "tie"], [">", 0, "A", 0], nodes=nodes)
    evidence = doc.on_regions(n, list(families), None, proof)
    evidence["pieces"] |= pieces
    stating = {"lower": str(n), "upper": "inf"}
    document = doc.certificate(d, evidence, rule=doc.function(tree), **dict(problem))
    return document | {"n": "3", "tendency": stating} | ({"degree": stating} if families else {})


def by_corners(d=3, n="1/2", proof=None, **keys):
    """Unless all three tie, the greatest is above the mean and the least below it."""
    proof = proof or doc.proof([SPREAD], ["<=|>", 0], DONE, DONE)
    return cover(d, n, ABOVE_THE_MEAN, proof, **{"corners": True} | keys)


def by_subgroup(d=20, n=1, note=None, **keys):
    proof = doc.proof([GAP], ["<=|>", 0], ["done", note], ["done", note])
    return cover(d, n, GAP, proof, **{"subgroup": [APPLE]} | keys)


VALID = {
    "corners": by_corners(),
    "corners and labels": by_corners(labels=[0, 1, 1]),
    "corners and a family": by_subgroup(2, note=0, families=[[APPLE]], subgroup=None, corners=True),
    "corners and a subgroup": by_corners(20, subgroup=[APPLE, CHERRY]),
    "subgroup": by_subgroup(),
    "subgroup, with corners denied": by_subgroup(corners=False),
    "subgroup of a listed group": by_subgroup(3, subgroup=[[2]], problem={"group": [CHERRY, APPLE]}),
    "generic": by_corners(
        20,
        proof=doc.proof([SPREAD], ["generic", 0], DONE),
        subgroup=[APPLE, CHERRY],
        problem={"space": doc.space("generic")},
    ),
}
TAMPERED = {
    "corners, n raised": by_corners(n="2/3"),
    "corners, a split removed": by_corners(proof=WHOLE),
    "corners denied": by_corners(corners=False),
    "corners null": by_corners(corners=None),
    "corners and a node": cover(2, 0, form({2: 1}), WHOLE, nodes=[["max", [form({0: 1}), form({1: 1})]]], corners=True),
    "subgroup, n raised": by_subgroup(n="11/10"),
    "subgroup, a split removed": cover(20, 1, GAP, WHOLE, subgroup=[APPLE]),
    "subgroup too small": by_corners(20, subgroup=[APPLE]),
    "subgroup with no generator": by_subgroup(n=0, subgroup=[]),
    "subgroup and a family": by_subgroup(2, note=0, families=[[APPLE]]),
    "subgroup and labels": by_subgroup(2, labels=[0, 1]),
    "subgroup outside G, in cycles": by_subgroup(3, problem={"group": [CHERRY]}),
    "subgroup outside G, as a word": by_subgroup(3, subgroup=[[2]], problem={"group": [CHERRY]}),
    "another key": by_corners(edges=True),
}


def export(document):
    return er.export(er.Certificate(json.dumps(document).encode()), "lean")


@with_lean
@pytest.mark.parametrize("name", VALID)
def test_a_cover_is_confirmed(program, name):
    found = answer(program, VALID[name])
    assert accepts(VALID[name]) and found.status == "confirmed" and found.confirmed, (found.reason, found.unconfirmed)


@with_lean
@pytest.mark.parametrize("name", TAMPERED)
def test_a_tampered_cover_is_refused(program, name):
    found = answer(program, TAMPERED[name])
    assert not accepts(TAMPERED[name]) and found.status == "refused" and "stated" not in found.reason


def never_has_a_sign(rng):
    """That a random form never has some sign on a random polyhedron. The proof only cuts the polyhedron out."""
    d = rng.choice([2, 3, 4])
    inside, count, vectors = [rng.choice([0, 0, 1]) for _ in range(d)], rng.randint(2, d + 3), []
    while len(vectors) <= count:
        vector = [rng.choice([-1, 0, 1, 2]) for _ in range(d)] + [rng.choice([-1, 0, 0])]
        if len(vectors) == count and rng.random() < 0.9:  # the form that is asked, so that it often touches a face
            (x, y), a, b = rng.sample(vectors, 2), rng.randint(-1, 2), rng.randint(-1, 1)
            vector = [a * u + b * v for u, v in zip(x, y, strict=True)]
        if next(filter(None, vector[:d]), 0) == 1 and vector not in vectors:
            vectors.append(vector)
    *forms, asked = (form({i: c for i, c in enumerate(vector[:d]) if c}, vector[d]) for vector in vectors)
    where, before, after = [], [], []
    for k, vector in enumerate(vectors[:-1]):
        value = sum(c * x for c, x in zip(vector, [*inside, 1], strict=True))
        parts = (split := rng.choice(["<|=|>", "<=|>", "<|=>", "<>|="])).split("|")
        place = next(i for i, part in enumerate(parts) if "<=>"[(value >= 0) + (value > 0)] in part)
        where.append([parts[place], forms[k]])
        before += [[split, k], *[DONE] * place]
        after += [DONE] * (len(parts) - 1 - place)
    evidence = doc.on_regions("inf", [], None, doc.proof(forms, *before, DONE, *after))
    evidence["pieces"]["corners"] = True
    rule = doc.function(doc.tree([asked], [rng.choice("<==>"), 0, "A", "tie"]))
    keys = {"rule": rule, "space": doc.space(where=["all", where]), "group": [], "inhabitant": doc.point(inside)}
    never = {"lower": "inf", "upper": "inf"}
    return doc.certificate(d, evidence, **keys) | {"verdict": "proved", "degree": never, "tendency": never}


@with_lean
def test_lean_and_the_kernel_read_the_same_signs_off_corners(program):
    seen = Counter()
    for seed in range(200):
        document = never_has_a_sign(random.Random(seed))
        status = answer(program, document).status
        assert status == ("confirmed" if accepts(document) else "refused"), seed
        seen[status] += 1
    assert min(seen["confirmed"], seen["refused"]) > 20


def test_only_an_export_with_corners_holds_their_modules():
    corners, subgroup = export(VALID["corners"]), export(VALID["subgroup"])
    assert "section -- Checker.Rays" in corners and "section -- Checker.Rays" not in subgroup
    assert trusting(corners) == {"tendency_lower"}


@with_lean
@pytest.mark.parametrize("name", VALID)
def test_lean_accepts_the_export(name, built, tmp_path):
    text = export(restated(VALID[name]))
    done = own_part(text, built, tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "tendency_lower" in stated(text) and "left out" not in header(text)
