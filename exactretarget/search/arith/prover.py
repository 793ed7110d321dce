"""Building a proof by splits: divide R^d until each region is absurd or meets a goal."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...kernel.group import Point
from ...kernel.limits import within
from ...kernel.linear import Form
from ...kernel.proof import Done, Generic, Proof, Split, Step
from ...kernel.reach import Leaves, Reach
from ...kernel.region import Region
from ...kernel.signs import ANY, EQ, GT, LT, SIGN_SETS
from ...kernel.space import Space
from .points import signs_at
from .simplex import Solution
from .solver import Refutation, Solver

NO_POINT = "a region that is not piecewise linear would spoil the bound, and was neither reached nor ruled out"
_MAX_STEPS = 300_000
_CUT_OFF = {LT: "<|=>", GT: "<=|>", LT | EQ: "<=|>", GT | EQ: "<|=>"}  # the split that isolates these signs


class Obligation:
    """What a region must show."""

    prune = False  # whether to drop impossible signs before splitting, which pays with many elements

    def done(self, leaves: Leaves) -> Done | None:
        """The step that closes a region with these leaves, if any does."""
        raise NotImplementedError

    def visit(self, point: Point | None, leaves: Leaves) -> None:
        """A point of an open region, with its exact leaves. The obligation may shrink, or give up by raising.

        There is no point where the solver can neither find one nor refute the region.
        """
        raise NotImplementedError

    def wavering(self, leaves: Leaves) -> int:
        """The elements that are worth deciding."""
        raise NotImplementedError


@dataclass
class _Open:
    known: dict[Form, int]
    rows: dict[Form, int]  # enough of `known` to imply the rest
    witnesses: list[Solution] = field(default_factory=list)


def at_point(reach: Reach, point: Point) -> Leaves:
    sign = signs_at(point)
    return reach({image: sign(image) for images in reach.images.values() for image, _ in images})


class Prover:
    def __init__(self, reach: Reach, space: Space, max_steps: int = _MAX_STEPS) -> None:
        self.reach, self.space, self.solver, self.max_steps = reach, space, Solver(space.width), max_steps
        self.linear = all(form.linear for form in reach.images) and not space.generic
        self.steps: list[Step] = []
        self.pending: list[_Open | list[Step]] = []

    def _questions(self, region: Region, leaves: Leaves, wavering: int) -> Counter[tuple[Form, str]]:
        """The splits that would decide some node, with how many wavering elements may reach one."""
        asked: dict[tuple[Form, str], int] = defaultdict(int)
        for number in reversed(range(len(self.reach.tree.forks))):
            if bits := leaves[number] & wavering:
                form, (below, at, above) = self.reach.tree.forks[number]
                kind = "<=|>" if below == at else "<|=>" if at == above else "<>|=" if below == above else "<|=|>"
                asked[form, kind] |= bits
        scores: Counter[tuple[Form, str]] = Counter()
        for (form, kind), bits in asked.items():
            mirrored = {"<=|>": "<|=>", "<|=>": "<=|>"}.get(kind, kind)
            for (image, negated), elements in self.reach.images[form].items():
                signs, split = region.get(image, ANY), mirrored if negated else kind
                divides = signs & (signs - 1) and all(signs & ~SIGN_SETS[part] for part in split.split("|"))
                if divides and (count := (bits & elements).bit_count()):
                    scores[image, split] += count
        return scores

    def _drop(self, region: _Open, form: Form, signs: int) -> bool:
        """Rule these signs out if no point of the region has them."""
        possible = region.known.get(form, ANY)
        if not possible & signs or not possible & ~signs:
            return False
        if form.linear and any(witness.sign(form) & signs for witness in reversed(region.witnesses[-12:])):
            return False
        known = {**region.known, form: possible & signs}
        found = self.solver.solve(known, {**region.rows, form: possible & signs})
        if not isinstance(found, Refutation):
            region.witnesses += filter(None, [found.solution])
            return False
        self.steps.append(Split(_CUT_OFF[signs], form))
        if signs & LT:
            self.steps += found.steps(known)
        else:
            self.pending.append(list(found.steps(known)))
        region.known[form] = possible & ~signs
        if form in region.rows:
            region.rows[form] = possible & ~signs
        return True

    def _prune(self, region: _Open, forms: set[Form]) -> bool:
        dropped = False
        for form in sorted(forms):
            for weak, strict in ((LT | EQ, LT), (GT | EQ, GT)):
                dropped |= self._drop(region, form, weak) or self._drop(region, form, strict)
        return dropped

    def _leave_out(self, region: _Open, form: Form) -> None:
        """Where ties do not count. Each region is then open, so what holds on it holds on an open set."""
        if self.space.generic and form.linear and form.terms[0][0] < self.space.group.d:
            self.steps.append(Generic(form))
            region.known[form] = region.rows[form] = region.known.get(form, ANY) & ~EQ

    def _split(self, region: _Open, form: Form, split: str) -> None:
        self._leave_out(region, form)
        self.steps.append(Split(split, form))
        for part in reversed(split.split("|")):
            if signs := region.known.get(form, ANY) & SIGN_SETS[part]:
                self.pending.append(_Open({**region.known, form: signs}, {**region.rows, form: signs}))

    def _work(self, region: _Open, obligation: Obligation) -> Iterable[Step]:
        """Close the region and return the closing steps, or split it."""
        leaves = self.reach(region.known)
        if step := obligation.done(leaves):
            return [step]
        found = self.solver.solve(region.known, region.rows)
        if isinstance(found, Refutation):
            return found.steps(region.known)
        region.witnesses += filter(None, [found.solution])
        if self.linear and (point := found.point):  # other points are dear, and wait until all is decided
            obligation.visit(point, at_point(self.reach, point))
        scores = self._questions(region.known, leaves, obligation.wavering(leaves))
        if obligation.prune and self._prune(region, {form for form, _ in scores}):
            leaves = self.reach(region.known)
            scores = self._questions(region.known, leaves, obligation.wavering(leaves))
        if not scores and not obligation.done(leaves):
            found = self.solver.solve(region.known, region.rows, thorough=True)
            if isinstance(found, Refutation):
                return found.steps(region.known)
            obligation.visit(found.point, leaves)
        if step := obligation.done(leaves):
            return [step]
        self._split(region, *max(scores, key=scores.__getitem__))
        return []

    def prove(self, start: Region, obligation: Obligation) -> Proof:
        self.pending.append(whole := _Open(dict(start), dict(start)))
        for form in start:
            self._leave_out(whole, form)
        while self.pending:
            within(len(self.steps), self.max_steps, "the number of steps in a proof")
            item = self.pending.pop()
            closing = self._work(item, obligation) if isinstance(item, _Open) else item
            self.steps += closing
        return tuple(self.steps)
