"""Proofs about all real θ: split on signs until each region is absurd, or meets the goal.

A region is a map from forms to the signs that they may still have.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import linear, reading
from .limits import Refused, afford, require, spend, within
from .linear import ANY, EQ, GT, LT, SIGN_SETS, Form
from .space import Space
from .tree import Branch, Tree

Region = Mapping[Form, int]
Leaves = Mapping[Branch, int]
Step = tuple[str, Any]  # a split and its form, "absurd" and its terms, or "done" and its note
SPLITS = ("<|=|>", "<=|>", "<|=>", "<>|=")
MAX_MASK_BYTES = 250_000_000


def whole_space(space: Space) -> dict[Form, int]:
    """What holds at every permutation of every point of Θ, before any split."""
    require(space.kind == "reals", "a proof by splits needs a space cut from R^d")
    pairs = itertools.combinations(range(space.group.d), 2) if space.distinct else ()
    return {linear.difference(i, j): LT | GT for i, j in pairs}


class Reach:
    """Runs a tree at g·θ for many g at once, knowing only θ's region. A set of g's is the bits of an int."""

    def __init__(self, tree: Tree, elements: Sequence[Sequence[int]]) -> None:
        self.tree, self.everything = tree, (1 << len(elements)) - 1
        d, forms = len(elements[0]), list(dict.fromkeys(node.form for node in tree.nodes))
        most = {form: min(len(elements), math.perm(d, len(form.terms))) for form in forms}
        masks = sum(most.values()) + 3 * len(forms) + len(tree.nodes)
        within(masks * len(elements) // 8, MAX_MASK_BYTES, "the bytes for a tree's images")
        words, choices = 1 + len(elements) // 10_000, min(d, len(elements))
        images = sum(n * (20 + len(form.terms) * (2 + choices * words // 4 + d // 64)) for form, n in most.items())
        spend(images + d * (5 + len(elements) // 8 + choices * (1 + len(elements) // 500)), "permuting a tree")
        # sources[i][j] holds the elements with (g·θ)[i] = θ[j].
        columns = [bytes(column)[::-1] for column in zip(*elements, strict=True)]
        sources = [
            {j: int(column.translate(b"0" * j + b"1" + b"0" * (255 - j)), 2) for j in sorted(set(column))}
            for column in columns
        ]
        self.images = {form: self._images(form, sources) for form in forms}
        lookups = sum((3 + len(found)) * (words + len(form.terms) // 16) for form, found in self.images.items())
        self.cost = 3 + lookups + sum(3 * words + len(node.form.terms) // 16 for node in tree.nodes)

    def _images(self, form: Form, sources: Sequence[Mapping[int, int]]) -> dict[tuple[Form, bool], int]:
        """The elements g, sorted by what `form` at g·θ is as a form in θ, and whether it is negated."""
        partial: list[tuple[dict[int, int], int]] = [({}, self.everything)]
        for i, _ in form.terms:
            steps = ((names, j, bits & more) for names, bits in partial for j, more in sources[i].items())
            partial = [({**names, i: j}, bits) for names, j, bits in steps if bits]
        images: dict[tuple[Form, bool], int] = defaultdict(int)
        for names, bits in partial:
            images[form.renamed(names.__getitem__)] |= bits
        return images

    def _possible(self, form: Form, region: Region) -> list[int]:
        """For each of <, = and >: the elements g at which `form` may have that sign."""
        by_signs = [0] * 8
        for (image, negated), bits in self.images[form].items():
            signs = region.get(image, ANY)
            by_signs[linear.flipped(signs) if negated else signs] |= bits
        s = by_signs
        return [s[1] | s[3] | s[5] | s[7], s[2] | s[3] | s[6] | s[7], s[4] | s[5] | s[6] | s[7]]

    def __call__(self, region: Region) -> Leaves:
        """For each node and leaf: the elements g for which g·θ may get there, with θ in the region."""
        spend(self.cost, "running a tree on a region")
        possible = {form: self._possible(form, region) for form in self.images}
        reached: dict[Branch, int] = defaultdict(int, {self.tree.root: self.everything})
        for number in reversed(range(len(self.tree.nodes))):
            form, branches = self.tree.nodes[number]
            for branch, bits in zip(branches, possible[form], strict=True):
                reached[branch] |= reached[number] & bits
        return reached

    def surely_b(self, leaves: Leaves) -> int:
        return self.everything & ~(leaves["A"] | leaves["tie"] | leaves["outside"])


def _require_absurd(terms: Sequence[tuple[Form, int]], region: Region) -> None:
    """Farkas: terms that are each known to be ≥ 0 add up to a constant that they cannot equal."""
    variables: Counter[int] = Counter()
    constant, strict = 0, False
    for form, multiplier in terms:
        require(multiplier, "a Farkas multiplier is zero")
        spend(1 + len(form.terms), "adding up forms")
        signs = region.get(form, ANY)
        signs = signs if multiplier > 0 else linear.flipped(signs)
        require(not signs & LT, "a Farkas term is not known to be at least 0 in its region")
        strict = strict or not signs & EQ
        constant += multiplier * form.constant
        for i, coefficient in form.terms:
            variables[i] += multiplier * coefficient
    require(not any(variables.values()), "the variables of a Farkas sum do not cancel")
    require(constant < 0 or (constant == 0 and strict), "a Farkas sum is not absurd")


def read_proof(value: object, d: int) -> list[Step]:
    data = reading.record(value, "forms", "steps")
    forms = [linear.read_form(form, d) for form in reading.items(data["forms"])]
    steps: list[Step] = []
    for kind, body in (reading.items(step, 2) for step in reading.items(data["steps"])):
        if reading.choice(kind, [*SPLITS, "absurd", "done"]) == "absurd":
            pairs = (reading.items(pair, 2) for pair in reading.items(body))
            body = [(forms[reading.index(i, len(forms))], reading.integer(m)) for i, m in pairs]
        steps.append((kind, forms[reading.index(body, len(forms))] if kind in SPLITS else body))
    require(steps, "the proof ends with a region still open")
    return steps


def leaves(proof: Sequence[Step], start: Region, reach: Reach) -> Iterator[tuple[Leaves, object]]:
    """What each region that the proof calls done can reach, with its note. Together they cover `start`.

    The caller must run this to its end: only then is it known that no region was left open.
    """
    afford(reach.cost * sum(kind == "done" for kind, _ in proof), "running a tree on each region")
    pending = [start]
    for number, (kind, body) in enumerate(proof):
        try:
            require(pending, "no region is left for this step")
            region = pending.pop()
            if kind == "absurd":
                _require_absurd(body, region)
            elif kind in SPLITS:
                spend(4 + (len(region) + len(body.terms)) // 8, "splitting a region")
                parts = [region.get(body, ANY) & SIGN_SETS[part] for part in reversed(kind.split("|"))]
                pending += [{**region, body: signs} for signs in parts if signs]
                within(len(pending) * (8 + len(region)), 4_000_000, "the number of signs in open regions")
        except Refused as refusal:
            raise type(refusal)(f"step {number}: {refusal}") from None
        if kind == "done":
            yield reach(region), body
    require(not pending, "the proof ends with a region still open")
