"""A naive second implementation of the theory, which imports nothing from the package.

A problem is a plain dict with a problem file's keys. `Model` answers questions about one point or one orbit,
and `decide` about the whole space.
"""

from dataclasses import dataclass

from tests.oracle.model import Distribution, Model, act, ratio
from tests.oracle.reals import representatives

__all__ = ["Distribution", "Model", "Truth", "act", "decide", "ratio"]


@dataclass(frozen=True)
class Truth:
    degree: object
    tendency: object
    simple: bool
    closed: bool
    points: list  # one from each orbit; on R^d, one from each kind of orbit
    retargeting: set  # the permutations that serve every orbit


def decide(problem, formula=None, sample=None):
    """The exact answers, or None if the space is empty.

    On R^d, `boltzmann` is out of reach, and a Python rule needs `formula`: the same f(X, u) on z3 terms.
    Or `sample` gives points, and the answers are those on their orbits, which can only be higher than the true ones.
    """
    model = Model(problem)
    if sample is not None and not model.finite:
        points = sorted({min(orbit) for orbit in map(model.orbit, sample) if orbit})
    else:
        points = model.representatives() if model.finite else representatives(model, formula)
    if not points:
        return None
    closed = all(model.contains(act(g, point)) for point in points for g in model.group)
    retargeting = {g for g in model.group if all(model.retargets([g], point) for point in points)}
    return Truth(
        degree=min(map(model.degree, points)),
        tendency=min(ratio(model.count(point)) for point in points),
        simple=closed and bool(retargeting),
        closed=closed,
        points=points,
        retargeting=retargeting,
    )
