"""The permutations that a user proposes as the φ_i of Definition 3.5, and what became of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..kernel.evidence.cover import Cover
from ..kernel.evidence.domination import Domination
from ..kernel.evidence.fact import Evidence
from ..kernel.evidence.family import Family
from ..kernel.group import Permutation, Point


@dataclass(frozen=True)
class Failure:
    item: int  # of Definition 3.5
    numbers: tuple[int, ...]  # of the permutations, from 1: two for item 3, and otherwise one
    points: tuple[Point, ...]  # for each of those, a point where A wins; it ends with the free parameters


@dataclass(frozen=True)
class Trial:
    """That they hold is never recorded here: it is read off the checked certificate."""

    family: tuple[Permutation, ...]
    failure: Failure | None = None
    obstacles: tuple[str, ...] = ()


def _unordered(family: Iterable[Permutation]) -> Counter[frozenset[tuple[int, int]]]:
    return Counter(frozenset(phi.items()) for phi in family)


def shows(evidence: Evidence, family: Sequence[Permutation]) -> bool:
    """Whether this evidence, once accepted, says that exactly these permutations serve every orbit."""
    match evidence:
        case Domination(family=tuple(own)) | Family(permutations=own) | Cover(families=(own,)):
            return bool(family) and len(own) == len(family) and _unordered(own) == _unordered(family)
    return False
