"""A problem's symmetries H, and the stabiliser K of a point."""

import itertools
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from ..kernel import linear
from ..kernel.group import Permutation
from ..kernel.limits import metered, tick
from ..kernel.numbers import Number
from ..kernel.options import Option, options_on
from ..kernel.problem import Problem
from ..kernel.rules import ByUtility, Function, Table
from ..kernel.space import Runs, expand
from .subgroups import Class, Row, Subgroup, keeping

_ALLOWANCE = 5_000_000


def _label(option: Option) -> Hashable:
    return option.side, option.weight, option.mark


def _keeps(problem: Problem, phi: Permutation) -> bool:
    """Whether φ evidently keeps Θ, each set of options with its weights and marks, and the rule."""
    rule = problem.rule
    if isinstance(rule, Table):
        tick(len(rule.rows) * problem.d)
        act = phi.action(problem.d)
        if any(rule.rows.get(act(point)) != values for point, values in rule.rows.items()):
            return False
    elif not isinstance(rule, ByUtility) or not rule.outcomes.isdisjoint(phi):
        return False
    touched = options_on(problem.options, set(phi))
    tick(sum(5 + 2 * len(o.vector) for o in touched))
    before, after = (Counter((move(o.vector), _label(o)) for o in touched) for move in (Permutation().moved, phi.moved))
    return before == after and problem.space.kept_by(phi)


def _rows(problem: Problem) -> Iterator[Row]:
    for option in problem.options:
        if len(option.vector) > 1:
            yield _label(option), dict(option.vector)
    # Renaming may negate a form.
    for form in {comparison.form for comparison in linear.comparisons(problem.space.where)}:
        yield abs(form.constant), {i: abs(c) for i, c in form.terms}
    if isinstance(problem.rule, Table):
        yield from ((values, dict(enumerate(point))) for point, values in problem.rule.rows.items())
    elif problem.space.kind == "points" and problem.space.finite:
        yield from ((None, dict(enumerate(point))) for point in problem.space.members())


def symmetries(problem: Problem) -> Subgroup:
    """The subgroup of G that is shown to keep A, B, C, Θ and the rule.

    A function may read names, and unlisted options are unknown, so nothing is shown of those.
    """
    unknown = problem.unlisted or problem.space.unwritten or (problem.mdp and problem.mdp.discounts)
    if unknown or isinstance(problem.rule, Function):
        return Subgroup()
    cells = sorted((r.start, cell.units) for cell in problem.cells for r in cell.ranges)
    named = problem.rule.outcomes if isinstance(problem.rule, ByUtility) else frozenset()

    def own(i: int) -> Hashable:
        return cells[bisect_right(cells, i, key=lambda cell: cell[0]) - 1][1], i if i in named else None

    classes = [cell.ranges for cell in problem.cells]
    with metered(_ALLOWANCE):
        return keeping(problem.group, classes, own, _rows(problem), lambda phi: _keeps(problem, phi), whole=False)


def level_sets(runs: Runs) -> dict[Number, Class]:
    """The outcomes that hold each value."""
    found: dict[Number, list[range]] = defaultdict(list)
    for (value, length), stop in zip(runs, itertools.accumulate(length for _, length in runs), strict=True):
        found[value].append(range(stop - length, stop))
    return {value: tuple(ranges) for value, ranges in found.items()}


def stabiliser(problem: Problem, runs: Runs) -> Subgroup:
    """All of G that fixes the point, or the distribution that it codes."""
    space, classes = problem.space, tuple(level_sets(runs).values())
    if problem.group.full and space.kind != "distribution":
        return Subgroup(classes)
    point = expand(runs)
    atoms = set(space.atoms(point))

    def fixes(phi: Permutation) -> bool:
        tick(problem.d * len(atoms))
        return set(space.atoms(phi.action(problem.d)(point))) == atoms

    rows = [(weight, dict(enumerate(vector))) for weight, vector in atoms]
    return keeping(problem.group, classes, lambda _: None, rows, fixes, whole=True)
