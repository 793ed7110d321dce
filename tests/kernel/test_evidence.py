import pytest

from exactretarget.kernel.limits import Invalid
from tests.kernel import lemma_cases, loop_cases, orbit_cases, split_cases
from tests.kernel.documents import domination
from tests.support import established, kernel_problem

MODULES = (lemma_cases, loop_cases, orbit_cases, split_cases)
ACCEPTED = [case for module in MODULES for case in module.ACCEPTED]
REFUSED = [case for module in MODULES for case in module.REFUSED]


def label(value):
    return value.get("kind", "") if isinstance(value, dict) else None


@pytest.mark.parametrize(("problem", "evidence", "field", "expected"), ACCEPTED, ids=label)
def test_accepts(problem, evidence, field, expected):
    assert getattr(established(kernel_problem(problem), evidence), field) == expected


@pytest.mark.parametrize(("problem", "evidence", "reason"), REFUSED, ids=label)
def test_refuses(problem, evidence, reason):
    loaded = kernel_problem(problem)
    with pytest.raises(Invalid, match=reason):
        established(loaded, evidence)


@pytest.mark.parametrize(
    ("problem", "involution", "covered"),
    [("pacman", [[0, 1]], True), ("resources", [[1, 2]], True), ("resources-boltzmann", [[1, 2]], False)],
)
def test_an_argument_from_order_alone_does_not_cover_distributions(problem, involution, covered):
    assert established(kernel_problem(problem), domination(involution)).distributions is covered
