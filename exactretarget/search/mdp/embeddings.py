"""Backtracking for maps under which one part of an MDP can imitate another."""

import itertools
from collections.abc import Callable, Iterator, Mapping

from ...kernel.limits import tick
from ...kernel.linear import Vector
from ...kernel.mdp import Mdp, Part, as_vector

Allowed = Callable[[Mapping[int, int], int, int], bool]  # whether a map may go on to send this state to that one

_STEPS = 20_000


def _duties(mdp: Mdp, part: Part) -> list[tuple[int | None, Vector]]:
    """Each move that must be imitated, as soon as its successors have images. None is the start, at step 0."""
    duties: list[tuple[int | None, Vector]] = []
    order: list[int | None] = [None]
    place, when = {order[0]: 0}, []
    for s in order:
        for row in part.first if s is None else mdp.moves_in(part, s):
            fresh = [t for t, _ in row if t not in place]
            place |= dict.fromkeys(fresh, len(duties) + 1)
            order += fresh
            duties.append((s, row))
            when.append(max([place[s], *(place[t] for t, _ in row)]))
    return [duties[k] for k in sorted(range(len(duties)), key=when.__getitem__)]


def embeddings(mdp: Mdp, part: Part, target: Part, allowed: Allowed) -> Iterator[dict[int, int]]:
    duties = _duties(mdp, part)

    def extensions(image: dict[int, int], s: int | None, row: Vector) -> Iterator[dict[int, int]]:
        fresh = [t for t, _ in row if t not in image]
        for theirs in mdp.moves_in(target, target.start if s is None else image[s]):
            for chosen in itertools.islice(itertools.product(dict(theirs), repeat=len(fresh)), 1000):
                tick(5 + len(image) * bool(fresh) // 16)
                wider = dict(image) if fresh else image
                for t, r in zip(fresh, chosen, strict=True):
                    if not allowed(wider, t, r):
                        break
                    wider[t] = r
                else:
                    if as_vector((wider[t], p) for t, p in row) == theirs:
                        yield wider

    stack: list[Iterator[dict[int, int]]] = [iter([{}])]
    for _ in range(_STEPS + 20 * len(duties)):
        if not stack:
            return
        if (image := next(stack[-1], None)) is None:
            stack.pop()
        elif len(stack) > len(duties):
            yield image
        else:
            stack.append(extensions(image, *duties[len(stack) - 1]))
