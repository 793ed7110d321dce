"""Running a tree at g·θ for many g at once, knowing only θ's region. A set of g's is the bits of an int."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from .corners import Corners, Signs, row
from .limits import require, tick, within
from .linear import Form
from .region import Region
from .signs import ANY, SIGNS, flipped
from .tree import Branch, Tree

Leaves = Mapping[Branch, int]
MAX_MASK_BYTES = 250_000_000


class Reach:
    def __init__(self, tree: Tree, elements: Sequence[Sequence[int]]) -> None:
        """An element p stands for the g with (g·θ)[i] = θ[p[i]]."""
        self.tree, self.everything = tree, (1 << len(elements)) - 1
        self._words, self._masks = 1 + len(elements) // 10_000, 0
        self._hold(len(tree.forks))
        tick(len(elements[0]) * (5 + len(elements) // 8))
        # _sources[i][j] holds the elements with (g·θ)[i] = θ[j].
        self._sources = [
            {j: int(column.translate(b"0" * j + b"1" + b"0" * (255 - j)), 2) for j in sorted(set(column))}
            for column in (bytes(column)[::-1] for column in zip(*elements, strict=True))
        ]
        self.images = {form: self._images(form) for form in dict.fromkeys(fork.form for fork in tree.forks)}

    def _hold(self, masks: int) -> None:
        size = (self._masks + masks) * self.everything.bit_length() // 8
        within(size, MAX_MASK_BYTES, "the number of bytes for a tree's images")

    def _images(self, form: Form) -> dict[tuple[Form, bool], int]:
        """The elements g, sorted by what `form` at g·θ is as a form in θ, and whether it is negated."""
        partial: list[tuple[dict[int, int], int]] = [({}, self.everything)]
        for i in form.coordinates():
            sources = self._sources[i] if i < len(self._sources) else {i: self.everything}  # a free parameter stays
            tick(len(partial) * len(sources) * self._words)
            self._hold(min(len(partial) * len(sources), self.everything.bit_length()))
            steps = ((names, j, bits & more) for names, bits in partial for j, more in sources.items())
            partial = [({**names, i: j}, bits) for names, j, bits in steps if bits]
        tick(len(partial) * (20 + 2 * len(form.terms)))
        images: dict[tuple[Form, bool], int] = defaultdict(int)
        for names, bits in partial:
            images[form.renamed(names.__getitem__)] |= bits
        self._masks += 3 + len(images)
        return images

    def _possible(self, form: Form, region: Region) -> list[int]:
        """For each of <, = and >: the elements g at which `form` may have that sign."""
        by_signs = [0] * 8
        for (image, negated), bits in self.images[form].items():
            signs = region.get(image, ANY)
            by_signs[flipped(signs) if negated else signs] |= bits
        s = by_signs
        return [s[1] | s[3] | s[5] | s[7], s[2] | s[3] | s[6] | s[7], s[4] | s[5] | s[6] | s[7]]

    def __call__(self, region: Region) -> Leaves:
        """For each fork and leaf: the elements g for which g·θ may get there, with θ in the region."""
        tick(self._masks * self._words)
        return self._run({form: self._possible(form, region) for form in self.images})

    def _run(self, possible: Mapping[Form, Sequence[int]]) -> Leaves:
        tick(3 + 3 * len(self.tree.forks) * self._words)
        reached: dict[Branch, int] = defaultdict(int, {self.tree.root: self.everything})
        for number in reversed(range(len(self.tree.forks))):
            form, branches = self.tree.forks[number]
            for branch, bits in zip(branches, possible[form], strict=True):
                reached[branch] |= reached[number] & bits
        return reached

    def surely_b(self, leaves: Leaves) -> int:
        return self.everything & ~(leaves["A"] | leaves["tie"] | leaves["outside"])


class ReachByCorners(Reach):
    """It does not look an image's signs up in the region, but works them out."""

    def __init__(self, tree: Tree, elements: Sequence[Sequence[int]], width: int) -> None:
        require(all(fork.form.linear for fork in tree.forks), "corners need a tree whose forms are linear")
        super().__init__(tree, elements)
        tick(self._masks * (2 + width // 4))
        images = [(form, *key, bits) for form in self.images for key, bits in self.images[form].items()]
        self._signs = Signs([row(image, width, -1 if negated else 1) for _, image, negated, _ in images])
        self._sets = {form: [0, 0, 0] for form in self.images}  # what `_possible` gives, for the signs in `latest`
        self._images_in_sets = [(self._sets[form], bits) for form, _, _, bits in images]
        self.latest = 0  # a byte for each image of each form, negated if it is: its signs in the latest region
        self._everywhere, self._cut = Corners.of_everything(width), lru_cache(200)(Corners.cut)

    def corners(self, region: Region) -> Corners:
        tick(len(region))
        corners = self._everywhere
        for form, signs in region.items():
            corners = self._cut(corners, form, signs)
        return corners

    def __call__(self, region: Region) -> Leaves:
        return self.within(self.corners(region))

    def within(self, corners: Corners) -> Leaves:
        """Neighbouring regions differ in few signs. A form's images share no element, so each can be switched alone."""
        signs = self._signs.on(corners)
        changes = [(signs ^ self.latest) & self._signs.ones * sign for sign in SIGNS]
        tick(len(self._images_in_sets) // 16 + sum(map(int.bit_count, changes)) * self._words // 3)
        for position, changed in enumerate(changes):
            for sets, bits in itertools.compress(self._images_in_sets, changed.to_bytes(len(self._images_in_sets))):
                sets[position] ^= bits
        self.latest = signs
        return self._run(self._sets)
