"""Building a proof by splits: divide R^d until each region is absurd or meets a goal."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from flint import fmpq

from ...kernel.limits import tick, within
from ...kernel.linear import Form, form_of
from ...kernel.proof import Generic, Proof, Split, Step
from ...kernel.reach import Leaves, Reach
from ...kernel.region import Region
from ...kernel.signs import ANY, EQ, GT, LT, SIGN_SETS
from ...kernel.space import Space
from ...kernel.term import as_term, nodes_of, variable
from .obligation import Obligation, at_point, is_left_out
from .solver import Open, Refutation, Solver

_MAX_STEPS = 300_000
_TIED = 64
_WITNESSES, _NUDGE = 24, fmpq(1, 4096)
Rough = list[float]
_CUT_OFF = {LT: "<|=>", GT: "<=|>", LT | EQ: "<=|>", GT | EQ: "<|=>"}  # the split that isolates these signs


@dataclass
class _Open:
    known: dict[Form, int]
    rows: dict[Form, int]  # enough of `known` to imply the rest
    witnesses: list[Rough] = field(default_factory=list)  # points in it


def _signs(form: Form, points: Iterable[Rough]) -> Iterator[int]:
    """In floats. A wrong one only leaves a sign unpruned, or costs a solve."""
    if max(abs(form.constant), *(abs(c) for _, c in form.terms)) < 10**100:
        for point in points:
            value = sum([c * point[i] for i, c in form.terms], form.constant)
            yield GT if value > 1e-9 else LT if value < -1e-9 else EQ


class Prover:
    def __init__(self, reach: Reach, space: Space, max_steps: int = _MAX_STEPS) -> None:
        self.reach, self.space, self.solver, self.max_steps = reach, space, Solver(space.width), max_steps
        self.linear = all(form.linear for form in reach.images) and not space.generic
        self.steps: list[Step] = []
        self._regions = 0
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
        tick(sum(len(self.reach.images[form]) for form, _ in asked) * (1 + wavering.bit_length() // 4000))
        for (form, kind), bits in asked.items():
            mirrored = {"<=|>": "<|=>", "<|=>": "<=|>"}.get(kind, kind)
            for (image, negated), elements in self.reach.images[form].items():
                signs, split = region.get(image, ANY), mirrored if negated else kind
                divides = signs & (signs - 1) and all(signs & ~SIGN_SETS[part] for part in split.split("|"))
                if divides and (count := (bits & elements).bit_count()):
                    scores[image, split] += count
        return scores

    def _witness(self, region: _Open, found: Open) -> None:
        if solution := found.solution:
            point = (solution.base[i] + solution.drift[i] * _NUDGE for i in range(self.space.width))
            with suppress(OverflowError):
                region.witnesses = [list(map(float, point)), *region.witnesses[:_WITNESSES]]

    def _drop(self, region: _Open, form: Form, signs: int) -> bool:
        """Rule these signs out if no point of the region has them."""
        possible = region.known.get(form, ANY)
        if not possible & signs or not possible & ~signs:
            return False
        if form.linear and any(sign & signs for sign in _signs(form, region.witnesses)):
            return False
        tick(len(region.known) // 16)
        known = {**region.known, form: possible & signs}
        found = self.solver.solve(known, {**region.rows, form: possible & signs})
        if not isinstance(found, Refutation):
            self._witness(region, found)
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
            tick(3 + len(region.witnesses) // 4)
            if form.linear and {LT, GT} <= set(_signs(form, region.witnesses)):
                continue
            for weak, strict in ((LT | EQ, LT), (GT | EQ, GT)):
                dropped |= self._drop(region, form, weak) or self._drop(region, form, strict)
        return dropped

    def _leave_out(self, region: _Open, form: Form) -> None:
        """Where ties do not count. Each region is then open, so what holds on it holds on an open set."""
        if is_left_out(self.space, form):
            self.steps.append(Generic(form))
            region.known[form] = region.rows[form] = region.known.get(form, ANY) & ~EQ

    def _split(self, region: _Open, form: Form, split: str) -> None:
        self._leave_out(region, form)
        self.steps.append(Split(split, form))
        for part in reversed(split.split("|")):
            if signs := region.known.get(form, ANY) & SIGN_SETS[part]:
                inside = [x for x in region.witnesses if form.linear and next(_signs(form, [x]), 0) & signs]
                self.pending.append(_Open({**region.known, form: signs}, {**region.rows, form: signs}, inside))

    def _work(self, region: _Open, obligation: Obligation) -> Iterable[Step]:
        """Close the region and return the closing steps, or split it."""
        leaves = self.reach(region.known)
        if step := obligation.done(leaves):
            return [step]
        found = self.solver.solve(region.known, region.rows)
        if isinstance(found, Refutation):
            return found.steps(region.known)
        self._witness(region, found)
        self._regions += 1
        early = self._regions < 50 or self._regions % 8 == 0  # points are dear, and can wait until all is decided
        if self.linear and early and (point := found.point):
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

    def _ties(self) -> Iterator[Form]:
        """Where a maximum has two candidates, or one that equals what it is compared with."""
        forms = [image for images in self.reach.images.values() for image, _ in images] if self.space.generic else []
        candidates = {
            x for node in nodes_of(form.value for form in forms) if node.kind == "max" for x in node.arguments
        }
        rivals = {
            as_term(variable(v)) for form in forms if not form.linear for v, _ in form.terms if isinstance(v, int)
        }
        pairs = itertools.combinations(sorted(candidates | rivals), 2) if len(candidates | rivals) <= _TIED else ()
        return (form for form, _ in (form_of(x - y) for x, y in pairs) if form.terms)

    def prove(self, start: Region, obligation: Obligation) -> Generator[None, None, Proof]:
        """It pauses after each region, so that other methods get their turn."""
        self.pending.append(whole := _Open(dict(start), dict(start)))
        for form in dict.fromkeys([*start, *self._ties()]):
            self._leave_out(whole, form)
        while self.pending:
            within(len(self.steps), self.max_steps, "the number of steps in a proof")
            item = self.pending.pop()
            closing = self._work(item, obligation) if isinstance(item, _Open) else item
            self.steps += closing
            yield
        return tuple(self.steps)
