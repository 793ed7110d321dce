"""What the operations return."""

import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..exports.report import explain, hyperplanes, orbit_table, support, witnesses
from ..formats import files
from ..kernel.check import Checked
from ..kernel.evidence.fact import Bounds
from ..kernel.limits import MAX_COORDINATES
from ..kernel.orbits import Count
from ..kernel.sizes import Ratio
from ..notation import ranges
from ..notation.names import Names
from ..notation.numbers import exact
from ..notation.witnesses import Trial
from . import examples
from .cosets import Coset, Decomposition


class Certificate:
    """The bytes of a certificate. `check` says whether they are valid.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal")
    >>> er.certify(problem).certificate.save("p.cert.json")
    >>> er.check("p.cert.json").verdict
    'proved'
    """

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._inputs: Iterable[Path] = ()

    def __bytes__(self) -> bytes:
        return self._data

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Without `force`, only exactretarget's own untouched output is replaced."""
        files.write(Path(path), self._data, self._inputs, force)


class Witnesses:
    """What became of a problem's own `witnesses`. `hold` is True, False, or None where neither was shown.

    If they fail, `item` is that of Definition 3.5, and `which` numbers the permutations at fault from 1: two for
    item 3, and otherwise one. For each of those, `theta` has a point where A wins, at the values in `parameters`.
    In a space of distributions, a point is a list of (weight, vector) pairs.
    """

    def __init__(self, checked: Checked, trial: Trial) -> None:
        problem, failure = checked.problem, trial.failure
        self.hold: bool | None = witnesses.hold(checked, trial)
        self.reason: str = " ".join(witnesses.sentences(checked, trial))
        self.item: int | None = failure.item if failure else None
        self.which: list[int] = list(failure.numbers) if failure else []
        points = failure.points if failure else ()
        self.theta: list[Any] = [examples.shown(problem, point[: problem.d]) for point in points]
        self.parameters: dict[str, int | Fraction] = examples.named(problem, points[0][problem.d :] if points else ())

    def __bool__(self) -> bool:
        raise TypeError("witnesses are neither true nor false. Test result.witnesses.hold.")

    def __repr__(self) -> str:
        return f"<Witnesses: {self.reason}>"


class Result:
    """What the checker accepted. `print` gives the report.

    `degree` and `tendency` each have a `lower` and an `upper` bound: an int, a Fraction or `math.inf`. Where
    parameters are free, the bounds are on the least over their ranges. `parameters` gives each its number or its range,
    and `bounded_at` holds their values on each orbit behind an upper bound, the counterexample first.

    `sizes` gives each block whose size is free its expression, as text; `n` is text too if it depends on them. If
    `generic`, the bounds are about almost every θ, and `hyperplanes` are left out, with all their permutations.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal")
    >>> result = er.certify(problem)
    >>> result.permutations, result.distributions
    ([Permutation(2)(0, 1), Permutation(0, 2)], True)
    >>> result.orbits[0].theta, result.images([1, 0, 0])
    ((1, 0, 0), [{(1, 0, 0)}, {(0, 1, 0)}, {(0, 0, 1)}])
    >>> er.certify(problem, n=3).counterexample.theta
    (1, 0, 0)
    """

    def __init__(self, checked: Checked, certificate: Certificate, assumptions: Sequence[str], asked: bool) -> None:
        self._checked, self._asked = checked, asked  # whether the report gives the verdict, and not only the bounds
        self.verdict: str = checked.verdict
        self.claim: str = checked.claim
        names = Names.of(checked.problem)
        self.n: int | Fraction | float | str = names.amount(checked.n) if isinstance(checked.n, Ratio) else checked.n
        self.sizes: dict[str, str] = {
            names.outcomes[names.block(i)][0]: names.amount(x) for i, x in names.sizes.items()
        }
        self.generic: bool = checked.problem.space.generic
        self.hyperplanes: list[str] = list(map(names.condition, hyperplanes.left_out(checked)))
        self.degree: Bounds = checked.degree
        self.tendency: Bounds = checked.tendency
        self.assumptions: list[str] = list(assumptions)
        free = checked.problem.space.free
        self.parameters: dict[str, int | Fraction | str] = {p.name: ranges.written(*p) for p in free}
        self.parameters |= checked.problem.fixed
        self.bounded_at: list[dict[str, int | Fraction]] = [
            examples.named(checked.problem, orbit.values) for orbit in support.tight(checked) if free
        ]
        self.notes: list[str] = []  # why the search left bounds apart
        self.witnesses: Witnesses | None = None  # from `certify`, if the problem gives some
        self.certificate = certificate

    @property
    def counterexample(self) -> examples.Counterexample | None:
        """For a refuted claim: its `theta`, the free `parameters` there, and the `reason` in words."""
        return examples.counterexample(self._checked)

    @property
    def orbits(self) -> list[examples.BoundingOrbit]:
        """Those behind the upper bounds, each with a point `theta`, its `parameters`, and counts `B`, `A` and `tie`."""
        return examples.bounding(self._checked)

    @property
    def distributions(self) -> bool:
        """Whether the degree's lower bound also holds for every distribution over the space."""
        found = support.lower_degree(self._checked)
        return found is not None and found.fact.distributions

    @property
    def permutations(self) -> list[Any]:
        """The witnesses of the degree's lower bound, as sympy Permutations of the outcomes' positions.

        Where orbits need different families, this is the first. It is empty where none is needed, or where
        there are too many outcomes to write them out, or their number is free.
        """
        from sympy.combinatorics import Permutation

        d = self._checked.problem.d
        if self.sizes or d * self.degree.lower > MAX_COORDINATES:
            return []
        return [Permutation(list(map(phi, range(d)))) for phi in support.witnesses(self._checked)]

    def images(self, at: Iterable[Any] | None = None, *, parameters: dict[str, Any] | None = None) -> list[Any]:
        """On the orbit of `at`: the set X where A wins, then φ_1·X, ..., φ_n·X, as sympy `FiniteSet`s of points.

        n is the degree's lower bound; where that is infinite, there is only the empty X. `parameters` gives each
        free parameter a value.
        """
        from . import algebra

        return algebra.images(self._checked, at, parameters or {})

    def __bool__(self) -> bool:
        raise TypeError('a Result is neither true nor false. Test its verdict, as in result.verdict == "proved".')

    @property
    def _on_witnesses(self) -> str:
        return "" if self.witnesses is None else self.witnesses.reason

    def _report(self) -> explain.Report:
        return explain.report(
            self._checked, self.assumptions, self.notes, witnesses=self._on_witnesses, asked=self._asked
        )

    def __str__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        from ..exports.html import document as html

        return html.fragment(self._checked, self.assumptions, self._on_witnesses)

    def __repr__(self) -> str:
        degree, tendency = map(explain.between, (self.degree, self.tendency))
        return f"<Result {self.verdict}: degree {degree}, tendency {tendency}>"


class Orbit:
    """How many of an orbit's distinct points inside Θ favour `B`, favour `A`, or `tie`.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal")
    >>> orbit = er.orbit(problem, [1, 0, 0])
    >>> orbit.ratio, orbit.stabiliser.order(), sorted((coset.winner, coset.size) for coset in orbit.cosets)
    (2, 2, [('A', 1), ('B', 2)])
    """

    def __init__(self, count: Count, table: orbit_table.OrbitTable | None, parts: Decomposition) -> None:
        self._table, self._parts = table, parts
        self.assumptions: list[str] = []
        self.B: int = count.B
        self.A: int = count.A
        self.tie: int = count.tie
        self.size: int = sum(count)
        self.ratio: int | Fraction | float = count.ratio

    @property
    def stabiliser(self) -> Any:
        """The subgroup K of G that fixes θ, as a sympy `PermutationGroup`."""
        return self._parts.stabiliser

    @property
    def cosets(self) -> list[Coset]:
        """The double cosets HgK inside Θ, where H is the problem's `symmetries`. They partition the orbit."""
        return list(self._parts.cosets)

    def __repr__(self) -> str:
        return f"<Orbit B={exact(self.B)} A={exact(self.A)} tie={exact(self.tie)}>"
