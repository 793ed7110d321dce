"""Dividing a convex region under a linear tree, the worst part first. Corners give every sign, with no solver."""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...kernel.corners import Corners
from ...kernel.limits import tick, within
from ...kernel.linear import Form
from ...kernel.numbers import Extended, ratio
from ...kernel.proof import Done, Generic, Split, Step
from ...kernel.reach import Leaves, ReachByCorners
from ...kernel.region import Region
from ...kernel.signs import EQ, GT, LT, SIGN_SETS, flipped
from ...kernel.space import Space
from ..arith.obligation import Obligation, at_point, is_left_out

_MAX_REGIONS = 100_000
_VOTERS = 200  # about this many wavering elements choose a split
_VISITS = 16  # one region in so many is tried at a point
_SPLITS = {LT | EQ: "<=|>", EQ | GT: "<|=>", 0: "<|=|>"}  # by the signs that stay together
_OFF_THE_TIE = {LT | EQ: EQ | GT, EQ | GT: LT | EQ}  # what stays together, where only these signs are left
_UNSETTLED = bytes(signs.bit_count() > 1 for signs in range(256))


@dataclass
class _Part:
    least: Extended  # B surely wins at this many elements for each at which A may
    step: Split | Done = field(default_factory=Done)
    parts: tuple["_Part", ...] = ()


class Subdivision:
    """The reach's elements should be shuffled, since the first few choose the splits."""

    def __init__(self, reach: ReachByCorners, space: Space, start: Region) -> None:
        self.reach, self.space, self.regions = reach, space, 0
        self._left_out = [form for form in start if is_left_out(self.space, form)]
        start = {form: signs & ~EQ if form in self._left_out else signs for form, signs in start.items()}
        self._whole, self._newest_first = _Part(0), itertools.count(0, -1)
        self._open: list[tuple[float, int, _Part, Corners]] = [(0, 1, self._whole, reach.corners(start))]
        numbers: dict[Form, int] = {}
        self._images = [
            (k, numbers.setdefault(image, len(numbers)), negated, bits)
            for k, images in enumerate(reach.images.values())
            for (image, negated), bits in images.items()
        ]
        self._forms, places = list(numbers), {form: k for k, form in enumerate(reach.images)}
        self._forks = [
            (places[form], LT | EQ if below == at else EQ | GT if at == above else 0)
            for form, (below, at, above) in reach.tree.forks
        ]

    @property
    def least(self) -> Extended:
        """Of the regions that are still open."""
        return min((part.least for _, _, part, _ in self._open), default=math.inf)

    def _split(self, leaves: Leaves, wavering: int) -> Split | None:
        """On the image whose sign most wavering elements wait for."""
        voters = wavering & (1 << _VOTERS * wavering.bit_length() // (wavering.bit_count() or 1)) - 1 or wavering
        asked: list[dict[int, int]] = [defaultdict(int) for _ in self.reach.images]
        for number, (k, together) in enumerate(self._forks):
            if bits := leaves[number] & voters:
                asked[k][together] |= bits
        signs, votes, cast = self.reach.latest.to_bytes(len(self._images)), defaultdict[int, int](int), []
        unsettled = list(itertools.compress(zip(self._images, signs, strict=True), signs.translate(_UNSETTLED)))
        tick(len(self._forks) // 2 + len(signs) // 20 + len(unsettled) * (1 + voters.bit_length() // 8000))
        for (k, number, negated, elements), possible in unsettled:
            for together, bits in asked[k].items():
                if possible != together and (count := (bits & elements).bit_count()):
                    votes[number] += count
                    cast.append((number, negated, _OFF_THE_TIE.get(possible, together)))
        if not votes:
            return None
        best = max(votes, key=votes.__getitem__)
        kept = {flipped(together) if negated else together for number, negated, together in cast if number == best}
        return Split(_SPLITS[kept.pop() if len(kept) == 1 else 0], self._forms[best])

    def _visit(self, corners: Corners, obligation: Obligation) -> None:
        """The sum of the rays meets each strict condition."""
        *theta, t = map(sum, zip(*(ray.vector for ray in corners.rays), strict=True))
        obligation.visit(point := tuple(ratio(x, t) for x in theta), at_point(self.reach, point))

    def step(self, obligation: Obligation) -> None:
        """Close the worst region, or split it."""
        self.regions += 1
        within(self.regions, _MAX_REGIONS, "the number of regions in a proof")
        _, _, part, corners = heapq.heappop(self._open)
        leaves = self.reach.within(corners)
        part.least = ratio(self.reach.surely_b(leaves).bit_count(), x) if (x := leaves["A"].bit_count()) else math.inf
        done = obligation.done(leaves)
        split = None if done else self._split(leaves, obligation.wavering(leaves))
        if not done and (not split or self.regions % _VISITS == 1):
            self._visit(corners, obligation)
            done = None if split else obligation.done(leaves)
        if step := done or split:
            part.step = step
        if isinstance(step, Split):
            signs = [SIGN_SETS[s] & ~(EQ * is_left_out(self.space, step.form)) for s in step.parts.split("|")]
            for cut in (corners.cut(step.form, s) for s in signs if s):
                part.parts += (piece := _Part(part.least),)
                heapq.heappush(self._open, (float(part.least), next(self._newest_first), piece, cut))

    @property
    def finished(self) -> bool:
        return not self._open

    def proof(self, enough: Extended | None = None) -> Iterator[Step]:
        """A part whose ratio is `enough` is left whole."""
        yield from map(Generic, self._left_out)
        pending = [self._whole]
        while pending:
            part = pending.pop()
            if enough is not None and part.least >= enough:
                yield Done()
                continue
            if isinstance(part.step, Split) and is_left_out(self.space, part.step.form):
                yield Generic(part.step.form)
            yield part.step
            pending += reversed(part.parts)
