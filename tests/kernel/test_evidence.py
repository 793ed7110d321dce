from collections import Counter

import pytest

from exactretarget.kernel.check import EVIDENCE, establish
from exactretarget.kernel.limits import Refused
from tests.kernel import lemma_cases, loop_cases, orbit_cases, split_cases
from tests.support import kernel_problem

MODULES = (lemma_cases, loop_cases, orbit_cases, split_cases)
ACCEPTED = [case for module in MODULES for case in module.ACCEPTED]
REFUSED = [case for module in MODULES for case in module.REFUSED]


def label(value):
    return value.get("kind", "") if isinstance(value, dict) else None


@pytest.mark.parametrize(("problem", "evidence", "field", "expected"), ACCEPTED, ids=label)
def test_accepts(problem, evidence, field, expected):
    _, finding = establish(kernel_problem(problem), evidence)
    assert getattr(finding, field) == expected


@pytest.mark.parametrize(("problem", "evidence", "reason"), REFUSED, ids=label)
def test_refuses(problem, evidence, reason):
    loaded = kernel_problem(problem)
    with pytest.raises(Refused, match=reason):
        establish(loaded, evidence)


@pytest.mark.parametrize("kind", EVIDENCE)
def test_each_kind_is_refused_more_often_than_accepted(kind):
    accepted, refused = (Counter(case[1]["kind"] for case in cases) for cases in (ACCEPTED, REFUSED))
    assert refused[kind] > accepted[kind] > 0


@pytest.mark.parametrize(
    ("problem", "involution", "covered"),
    [("pacman", [[0, 1]], True), ("resources", [[1, 2]], False), ("resources-boltzmann", [[1, 2]], False)],
)
def test_only_involutions_that_keep_c_cover_distributions(problem, involution, covered):
    assert establish(kernel_problem(problem), lemma_cases.copies(involution))[1].distributions is covered
