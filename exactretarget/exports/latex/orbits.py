"""Arguments on single orbits, point by point: tables of a small finite space, and what bounds a result from above."""

import itertools
from collections.abc import Hashable, Sequence
from typing import Any

from ...kernel import orbits
from ...kernel.check import Checked
from ...kernel.evidence.bellman import Bellman
from ...kernel.evidence.counterexample import Counterexample
from ...kernel.evidence.cover import Cover, Orbits
from ...kernel.evidence.fact import Evidence
from ...kernel.evidence.orbit import Orbit
from ...kernel.group import Permutation, Point
from ...kernel.problem import Problem
from ...kernel.space import expand
from ...notation import ranges
from ...notation.encoding import compress
from ...notation.names import Names
from ..report import bellman, coset_table, orbit_table, refutation, support
from ..report import mdp as mdp_words
from ..report.orbit_table import MAX_ROWS, OrbitTable
from . import tex

_MOST_POINTS = 3 * MAX_ROWS  # in all the tables of a finite space
_MOST_ORBITS = 40
_MOST_TERMS = 12


def at(problem: Problem, values: Point) -> str:
    return rf"\text{{ at }} {ranges.chosen(problem, values, tex.SPELLING)}" if values else ""


def parameter(problem: Problem, point: Point) -> str:
    """The point may end with the values of the free parameters."""
    atoms = [(weight, tex.point(compress(vector))) for weight, vector in problem.space.atoms(point[: problem.d])]
    theta = atoms[0][1] if len(atoms) == 1 else "+".join(rf"{tex.number(w)}\delta_{{{p}}}" for w, p in atoms)
    return theta + at(problem, point[problem.d :])


class _Rows:
    """A table's points by number."""

    def __init__(self, problem: Problem, table: OrbitTable) -> None:
        self.problem = problem
        self.numbers = {self._key(row.point): k for k, row in enumerate(table.rows, 1)}
        self.X = {k: row.point for k, row in enumerate(table.rows, 1) if row.verdict == "A"}
        self.Y = {k for k, row in enumerate(table.rows, 1) if row.verdict == "B"}

    def _key(self, point: Point) -> Hashable:
        return frozenset(self.problem.space.atoms(point))

    def images(self, phi: Permutation) -> list[Hashable]:
        """Of X, in order. A point outside Θ has no number."""
        keys = map(self._key, map(phi.action(self.problem.d), self.X.values()))
        return [self.numbers.get(key, key) for key in keys]

    def origins(self, family: Sequence[Permutation]) -> dict[Hashable, str]:
        """Each image of X, as what it is the image of."""
        return {
            image: rf"$\varphi_{{{i}}}\cdot p_{{{k}}}$"
            for i, phi in enumerate(family, 1)
            for k, image in zip(self.X, self.images(phi), strict=True)
        }

    def every_image(self) -> list[dict[str, Any]]:
        """All the sets φ·X, each with a φ that gives it; none if they are many."""
        found, seen = [Permutation()], {frozenset[Hashable](self.X)}
        for known in found:
            for phi in map(known.then, self.problem.group.generators()):
                if (image := frozenset(self.images(phi))) not in seen:
                    seen.add(image)
                    found.append(phi)
            if len(found) > MAX_ROWS:
                return []
        images = ((phi, self.images(phi)) for phi in found)
        return [
            {
                "phi": tex.permutation(Names.of(self.problem), phi),
                "rows": sorted(k for k in image if isinstance(k, int)),
                "leaves": not all(isinstance(k, int) for k in image),
                "inside": self.Y.issuperset(image),
            }
            for phi, image in images
        ]


def _family(problem: Problem, evidence: Cover, pieces: Orbits, point: Point) -> Sequence[Permutation]:
    if not evidence.families:
        return ()
    X, _ = orbits.sides(problem, point)
    return evidence.families[min((k for p, k in dict(pieces.uses).items() if p in X), default=0)]


def finite_space(problem: Problem, evidence: Evidence) -> dict[str, Any] | None:
    """Every orbit as a table; failing that, every orbit's count, where that is the whole argument."""
    if not (isinstance(evidence, Cover) and isinstance(pieces := evidence.pieces, Orbits)):
        return None
    points = list(itertools.islice(problem.space.representatives(), _MOST_ORBITS + 1))
    if len(points) > _MOST_ORBITS:
        return None
    counts = {p: count for p in points if any(count := orbits.count(problem, compress(p)))}
    sizes = list(map(sum, counts.values()))
    if sum(sizes) > _MOST_POINTS or max(sizes, default=0) > MAX_ROWS or problem.d > orbit_table.MAX_COLUMNS:
        listed = [(parameter(problem, p), count) for p, count in counts.items()]
        return None if evidence.families else {"counts": listed, "orbits": []}
    found = []
    for point, count in counts.items():
        if table := orbit_table.build(problem, compress(point), count):
            family = _family(problem, evidence, pieces, point) if count.A else ()
            origins = _Rows(problem, table).origins(family)
            found.append({"table": table, "count": count, "family": family, "origins": origins})
    return {"counts": [], "orbits": found}


def _by_bellman(checked: Checked, evidence: Bellman) -> dict[str, Any]:
    problem = checked.problem
    instance = problem.at(evidence.values)
    findings = [found for found in bellman.findings(problem, evidence) if found.leaf != "B"]
    states = mdp_words.states(problem.mdp) if problem.mdp else Names.of(problem)

    def written(value: bellman.Best) -> dict[str, Any]:
        short = all(len(x) <= _MOST_TERMS for x in value.solutions)
        return value._asdict() | {"solutions": [tex.vector(states, x) for x in value.solutions if short]}

    return {
        "by": bellman.method(problem),
        "count": evidence.count,
        "size": evidence.count.B + len(findings),
        "point": tex.point(bellman.winning_point(problem, evidence)) + at(problem, evidence.values),
        "points": [
            {
                "point": tex.sparse(Names.of(problem), expand(found.point)),
                "leaf": found.leaf,
                "best": list(map(written, found.best)),
                "scores": not (problem.unlisted or found.leaf == "outside")
                and orbit_table.values(instance, expand(found.point)),
            }
            for found in findings * (len(findings) <= MAX_ROWS)
        ],
        "table": None,
        "cosets": None,
        "failure": bellman.failure(checked, evidence) if evidence is support.refuting(checked) else "",
    }


def _counted(checked: Checked, orbit: Orbit) -> dict[str, Any]:
    problem = orbit.instance(checked.problem)
    coded = problem.space.kind == "distribution"
    entry: dict[str, Any] = {"count": orbit.count, "packing": orbit.packing, "failure": "", "by": ""}
    entry["point"] = parameter(problem, expand(orbit.point)) if coded else tex.point(orbit.point)
    entry["point"] += at(checked.problem, orbit.values)
    entry["table"] = table = orbit_table.build(problem, orbit.point, orbit.count)
    cosets = coset_table.build(problem, orbit.point, orbit.count)
    most = len(table.rows) - 1 if table else coset_table.MAX_ROWS  # with one for each point, it would repeat the table
    entry["cosets"] = cosets if cosets and len(cosets.found.cosets) <= most else None
    entry["images"] = _Rows(problem, table).every_image() if table and orbit.packing else []
    if orbit is support.refuting(checked):
        X = (refutation.listed_sides(problem, orbit.point) or (None,))[0]
        entry["failure"] = refutation.failure(checked, orbit, X)
    return entry


def upper_bounds(checked: Checked) -> list[dict[str, Any]]:
    return [_by_bellman(checked, x) if isinstance(x, Bellman) else _counted(checked, x) for x in support.tight(checked)]


def stoppers(problem: Problem, evidence: Counterexample) -> list[dict[str, str]]:
    """For each member of a small G: one of the points, and its image outside Y."""
    if evidence.leaving is not None or len(elements := problem.group.elements()) > MAX_ROWS:
        return []
    found, d = [], problem.d
    for p in elements:
        phi = Permutation({j: i for i, j in enumerate(p) if i != j})
        moved = ((point, phi.action(d)(point[:d]) + point[d:]) for point in evidence.points)
        point, image = next(pair for pair in moved if problem.leaf(pair[1]) != "B")
        found.append(
            {
                "phi": tex.permutation(Names.of(problem), phi),
                "point": parameter(problem, point),
                "image": parameter(problem, image),
                "leaf": problem.leaf(image),
            }
        )
    return found
