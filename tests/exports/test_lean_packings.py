"""Packings where X has too many images to list them all: Lean's checker against the Python kernel."""

import pytest

from exactretarget.exports.lean import reach
from exactretarget.kernel.decode.problem import problem as read_problem
from tests.exports.test_lean_checker import answer
from tests.exports.tools import with_lean
from tests.kernel import documents as doc
from tests.kernel.mutants import accepts, restated

SHARES = [f"{weight}/32" for weight in (1, 1, 2, 3, 5, 6, 7, 7)]
MIRROR = [[0, 7], [1, 6], [2, 5], [3, 4]]
GENERATORS = [MIRROR, doc.APPLE, [list(range(8))]]


def mirrored(n, images, group=None, d=8, count=(192, 192, 36)):
    """B is A's mirror image. X has 10,080 images under S_8, and only its mirror image lies inside Y."""
    options = [doc.named("L", dict(enumerate(SHARES)), "A"), doc.named("R", dict(enumerate(SHARES[::-1])), "B")]
    colours = ["colour", [[i] for i in range(len(images))]]
    packing = doc.packing(n, images, colours, labels=(0, 0, 2, 3, 4, 5, 6, 6, *[8] * (d - 8)))
    orbit = doc.orbit([2, 2, 1, 1] + [0] * (d - 4), count, packing)
    return doc.certificate(d, orbit, options=options, group=group)


TAMPERED = {
    "an image is not listed": mirrored(0, []),
    "a listed image leaves Y": mirrored(2, [MIRROR, doc.CHERRY]),
    "the steps do not bound": mirrored(0, [MIRROR]),
}


@with_lean
@pytest.mark.parametrize("document", [mirrored(1, [MIRROR]), mirrored(1, [[1]], GENERATORS)], ids=["full", "listed"])
def test_a_packing_is_confirmed(program, document):
    stating = restated(document)
    found = answer(program, stating)
    assert stating["evidence"] == document["evidence"] and stating["degree"]["upper"] == "1"
    assert found.status == "confirmed", (found.reason, found.unconfirmed)


@with_lean
@pytest.mark.parametrize("reason", TAMPERED)
def test_a_tampered_packing_is_refused(program, reason):
    found = answer(program, TAMPERED[reason])
    assert not accepts(TAMPERED[reason]) and found.status == "refused" and reason in found.reason


@pytest.mark.parametrize(("d", "images", "left"), [(9, 3000, False), (10, 1, False), (10, 3000, True)])
def test_an_export_leaves_out_many_images_only_if_the_group_is_large_too(d, images, left):
    document = mirrored(images, [MIRROR] * images, d=d)
    value, (evidence,) = document["problem"], document["evidence"]
    assert bool(reach.uncovered(read_problem(value), value, evidence)) == left
