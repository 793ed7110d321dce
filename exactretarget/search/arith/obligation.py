"""What each region of a proof must show. It is apart from the prover, whose solver is slow to import."""

from ...kernel.corners import Corners, Ray
from ...kernel.group import Point
from ...kernel.limits import tick
from ...kernel.linear import Form
from ...kernel.numbers import common_denominator
from ...kernel.proof import Done
from ...kernel.reach import Leaves, Reach, ReachByCorners
from ...kernel.signs import EQ, GT, LT
from ...kernel.space import Space
from .points import signs_at

NO_POINT = "a region that is not piecewise linear would spoil the bound, and was neither reached nor ruled out"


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


def is_left_out(space: Space, form: Form) -> bool:
    """Whether the points at which this form is 0 do not count."""
    return space.generic and form.linear and form.terms[0][0] < space.group.d


def at_point(reach: Reach, point: Point) -> Leaves:
    scale = common_denominator(point)
    whole, of_any = [int(x * scale) for x in point], signs_at(point)
    if isinstance(reach, ReachByCorners):
        return reach.within(Corners(len(point), (), [Ray((*whole, scale), 0)], 1, (1,)))

    def sign(form: Form) -> int:
        value = sum([c * whole[i] for i, c in form.terms], form.constant * scale) if form.linear else None
        return of_any(form) if value is None else GT if value > 0 else LT if value else EQ

    tick(sum(map(len, reach.images.values())) * 2)
    return reach({image: sign(image) for images in reach.images.values() for image, _ in images})
