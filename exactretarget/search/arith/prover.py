"""Building a proof by splits: divide R^d until each region is absurd or meets a goal."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ...kernel.group import Point
from ...kernel.limits import within
from ...kernel.linear import Form
from ...kernel.proof import Absurd, Done, Proof, Split, Step
from ...kernel.reach import Leaves, Reach
from ...kernel.region import Region
from ...kernel.signs import ANY, EQ, GT, LT, SIGN_SETS, sign
from .simplex import Simplex, Solution

_MAX_STEPS = 300_000
_CUT_OFF = {LT: "<|=>", GT: "<=|>", LT | EQ: "<=|>", GT | EQ: "<|=>"}  # the split that isolates these signs


class Obligation:
    """What a region must show."""

    prune = False  # whether to drop impossible signs before splitting, which pays with many elements

    def done(self, leaves: Leaves) -> Done | None:
        """The step that closes a region with these leaves, if any does."""
        raise NotImplementedError

    def visit(self, point: Point, leaves: Leaves) -> None:
        """A point of an open region, with its exact leaves. The obligation may shrink, or give up by raising."""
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
    forms = (image for images in reach.images.values() for image, _ in images)
    return reach({form: sign(form.at(point)) for form in forms})


class Prover:
    def __init__(self, reach: Reach, d: int, max_steps: int = _MAX_STEPS) -> None:
        self.reach, self.simplex, self.max_steps = reach, Simplex(d), max_steps
        self.steps: list[Step] = []
        self.pending: list[_Open | Step] = []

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
        if any(witness.sign(form) & signs for witness in reversed(region.witnesses[-12:])):
            return False
        found = self.simplex.solve({**region.rows, form: possible & signs})
        if isinstance(found, Solution):
            region.witnesses.append(found)
            return False
        self.steps.append(Split(_CUT_OFF[signs], form))
        (self.steps if signs & LT else self.pending).append(Absurd(tuple(found)))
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

    def _split(self, region: _Open, form: Form, split: str) -> None:
        self.steps.append(Split(split, form))
        for part in reversed(split.split("|")):
            if signs := region.known.get(form, ANY) & SIGN_SETS[part]:
                self.pending.append(_Open({**region.known, form: signs}, {**region.rows, form: signs}))

    def _work(self, region: _Open, obligation: Obligation) -> Step | None:
        """Close the region and return the closing step, or split it."""
        leaves = self.reach(region.known)
        if step := obligation.done(leaves):
            return step
        solution = self.simplex.solve(region.rows)
        if not isinstance(solution, Solution):
            return Absurd(tuple(solution))
        region.witnesses.append(solution)
        broken = (f for f, signs in region.rows.items() if signs == LT | GT and solution.sign(f) == EQ)
        zero = next(broken, None)
        point = (
            self.simplex.coordinates(solution.values(region.rows)) if zero is None else self.simplex.point(region.rows)
        )
        if point is None and zero is not None:
            # Only "not zero" rows empty this region, so one of them is zero all over it.
            for form in [f for f, signs in region.rows.items() if signs == LT | GT]:
                if not any(isinstance(self.simplex.solve({**region.rows, form: s}), Solution) for s in (LT, GT)):
                    zero = form
            self._split(region, zero, "<|=|>")
            return None
        obligation.visit(point or (), at_point(self.reach, point or ()))
        scores = self._questions(region.known, leaves, obligation.wavering(leaves))
        if obligation.prune and self._prune(region, {form for form, _ in scores}):
            leaves = self.reach(region.known)
            scores = self._questions(region.known, leaves, obligation.wavering(leaves))
        if step := obligation.done(leaves):
            return step
        self._split(region, *max(scores, key=scores.__getitem__))
        return None

    def prove(self, start: Region, obligation: Obligation) -> Proof:
        self.pending.append(_Open(dict(start), dict(start)))
        while self.pending:
            within(len(self.steps), self.max_steps, "the number of steps in a proof")
            item = self.pending.pop()
            step = self._work(item, obligation) if isinstance(item, _Open) else item
            if step:
                self.steps.append(step)
        return tuple(self.steps)
