"""On a finite space, every answer is the oracle's."""

import itertools
import tempfile
from pathlib import Path

import pytest

from tests.oracle import Model
from tests.properties import generators
from tests.properties.comparison import assert_count, assert_exact, certify, family
from tests.properties.functions import Function
from tests.properties.generators import seeded

KINDS = ["orbit", "grid", "points", "distribution"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@seeded(60)
def test_built_in_rules(kind, rng):
    assert_exact(rng, generators.finite_problem(rng, kind))


@pytest.mark.slow
@seeded(40)
def test_blocks(rng):
    assert_exact(rng, generators.finite_problem(rng, rng.choice(KINDS), generators.blocks, sizes=(3, 4, 4, 5)))


@pytest.mark.slow
@seeded(50)
def test_python_functions(rng):
    problem = generators.options(rng, rng.randint(2, 4))
    problem |= generators.finite_space(rng, problem, rng.choice(KINDS)) | generators.group(rng, problem)
    assert_exact(rng, problem | {"rule": Function.random(rng, problem)})


@pytest.mark.slow
@seeded(50)
def test_tables(rng):
    """Arbitrary winners, mostly B, leave the packing as the only difficulty."""
    outcomes = list("pqrs"[: rng.randint(3, 4)])
    points = sorted({p for _ in range(2) for p in itertools.permutations(generators.point(rng, len(outcomes)))})
    values = rng.choices([(1, 0), (0, 1), (1, 1)], [rng.randint(1, 4), 12, rng.randint(0, 2)], k=len(points))
    rows = [(*point, *pair) for point, pair in zip(points, values, strict=True)]
    rows = [(*outcomes, "A", "B"), *rows[rng.random() < 0.2 :]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        problem = {"outcomes": outcomes, "rule": {"name": "table", "file": str(path)}}
        assert_exact(rng, problem | generators.group(rng, problem))


@seeded(100)
def test_orbit_counts(rng):
    build = rng.choice([generators.options, generators.blocks])
    problem = build(rng, rng.randint(2, 5))
    problem |= generators.rule(rng, problem) | generators.group(rng, problem, 0.2)
    point = generators.point(rng, Model(problem).d)
    filtered = problem | {"space": generators.filters(rng, problem)}
    problem = filtered if Model(filtered).orbit(point) else problem
    assert_count(problem, Model(problem), point)


@pytest.mark.parametrize("space", [{}, {"orbit": [2, 1, 0]}, {"grid": [0, 1, 2]}], ids=["reals", "orbit", "grid"])
@pytest.mark.parametrize("generator", ["(p q r)", "(p r q)"])
@pytest.mark.parametrize(("target", "images"), [("q", [1, 2, 0]), ("r", [2, 0, 1])])
def test_a_three_cycle_retargets_and_its_inverse_does_not(space, generator, target, images):
    problem = {
        "outcomes": ["p", "q", "r"],
        "A": ["p"],
        "B": [target],
        "other": sorted({"q", "r"} - {target}),
        "rule": "optimal",
        "space": space,
        "group": {"generators": [generator]},
    }
    result, model = certify(problem), Model(problem)
    assert family(result) == [images]
    assert model.degree((2, 1, 0)) == 1
    assert model.retargets([images], (2, 1, 0))
    assert not model.retargets([(~result.permutations[0]).array_form], (2, 1, 0))
