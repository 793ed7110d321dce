"""Whatever the kernel accepts as copies does retarget.

`certify` probes orbits before it looks for copies, so it would seldom reach a lemma that accepts too much.
"""

import itertools

import pytest

from exactretarget.kernel.limits import Invalid
from tests.kernel.documents import domination
from tests.oracle import Distribution, Model
from tests.properties import generators
from tests.properties.generators import seeded
from tests.support import established, kernel_problem

MOVES = {(1, 0, 2): [[0, 1]], (2, 1, 0): [[0, 2]], (0, 2, 1): [[1, 2]], (1, 2, 0): [[0, 1, 2]], (2, 0, 1): [[0, 2, 1]]}
FAMILIES = [family for size in (1, 2) for family in itertools.combinations(MOVES, size)]


def _problem(rng):
    problem = generators.options(rng, 3)
    if rng.random() < 0.6:
        vector = dict(zip("pqr", rng.choices([0, 1, 1, 2], k=3), strict=True))
        problem |= {"A": ["p"], "B": ["q", "r"][: rng.randint(1, 2)], "other": ["v"], "options": {"v": vector}}
    space = generators.filters(rng, problem, 0.15)
    if rng.random() < 0.4:
        p, q, r = generators.point(rng, 3)
        mirrored = [{"weight": "1/2", "point": point} for point in ([p, q, r], [q, p, r])]
        space["distribution"] = rng.choice([mirrored, generators.atoms(rng, 3)])
    return problem | generators.rule(rng, problem, [*generators.RULES, *["boltzmann"] * 6]) | {"space": space}


@pytest.mark.slow
@seeded(10)
def test_accepted_families_retarget(rng):
    accepted = 0
    for problem in (_problem(rng) for _ in range(30)):
        model, read = Model(problem), kernel_problem(problem)
        for family in FAMILIES:
            try:
                finding = established(read, domination(*(MOVES[phi] for phi in family)))
            except Invalid:
                continue
            accepted += 1
            points = model.representatives() if model.finite else [generators.point(rng, 3) for _ in range(5)]
            if finding.distributions and not model.finite:
                points.append(Distribution.of(zip(points, ["1/3", "2/3"], strict=False)))
            for point in points:
                assert model.retargets(family, point), (problem, family, point)
    assert accepted
