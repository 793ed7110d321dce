"""What can be read off a score's shape, for every θ at once: its signs, and whether one score is below another."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce

from .limits import tick
from .score import EXTREMES, REDUCTIONS, UTILITY, ZERO, Expression
from .signs import ANY, EQ, GT, LT, added, among, flipped, greater, lesser, multiplied, sign

RISES, FALLS = EQ | GT, EQ | LT


def _nested(inside: bool, around: bool) -> int:
    return (RISES if inside else ANY) & (FALLS if around else ANY)


@dataclass(frozen=True)
class Change:
    """How the setting of a second score relates to that of a first."""

    inside: Callable[[str, str], bool]  # whether this set of the first lies in that set of the second
    around: Callable[[str, str], bool]  # whether it holds that set
    keeps: Callable[[int], bool]  # whether this outcome has the same coordinate in both
    below: Callable[[str, str], bool] = lambda s, t: False  # like `inside`, but the utilities may rise
    fewer: Callable[[str, str], bool] = lambda s, t: False  # whether the first has no more weight
    reached: Callable[[str, str, int], bool] = lambda s, t, side: False  # whether the second's extreme is as extreme

    def of_sets(self, first: str, second: str) -> int:
        return _nested(self.inside(first, second), self.around(first, second))


NO_CHANGE = Change(lambda s, t: t in (s, "C"), lambda s, t: s in (t, "C"), lambda _: True)
# X grows, and the rest stays.
GROWTH = Change(lambda s, t: s == t, lambda s, t: s == t != "X", lambda _: True)


def _counts_someone(expression: Expression) -> bool:
    """Whether this counts the options at a utility that some option of its set has."""
    signs, pivot = expression.tally or (0, UTILITY)
    attained = pivot.operation in ("greatest", "least") and pivot.operands == (UTILITY,)
    own = expression.detail == "C" and (attained or pivot.operation == "utility")
    return bool(signs & EQ) and (own or (attained and pivot.detail == expression.detail))


@dataclass
class Shape:
    utility: int = ANY  # the signs that an option's utility may have
    coordinate: Callable[[int], int] = lambda _: ANY
    weighted: bool = False  # whether every option has some weight, and not just C as a whole
    _signs: dict[int, tuple[Expression, int]] = field(default_factory=dict)

    def signs(self, expression: Expression) -> int:
        """All the signs that it can have, and perhaps more."""
        if id(expression) not in self._signs:
            self._signs[id(expression)] = expression, self._find_signs(expression)
        return self._signs[id(expression)][1]

    def _find_signs(self, expression: Expression) -> int:
        operands = expression.operands
        x, y, z = [*map(self.signs, operands), 0, 0, 0][:3]
        match expression.operation:
            case "number":
                return sign(expression.detail)
            case "outcome":
                return self.coordinate(expression.detail)
            case "utility":
                return self.utility
            case "+":
                return added(x, y)
            case "-":
                return added(x, flipped(y)) & self.change(operands[1], operands[0], NO_CHANGE)
            case "*" | "/":
                return multiplied(x, y) & (RISES if operands[0] == operands[1] else ANY)
            case "**":
                odd = operands[1].operation != "number" or operands[1].detail % 2 == 1
                return GT if x == GT else RISES if among(x, RISES) or not odd else ANY
            case "exp":
                return GT
            case "max" if operands[1:] == (Expression("-", (ZERO, operands[0])),):  # an absolute value
                return RISES if x & EQ else GT
            case "max" | "min":
                return reduce(greater if expression.operation == "max" else lesser, map(self.signs, operands))
            case "compare":
                return RISES
            case "if":
                return y | z
            case "sum" if self.weighted or expression.detail == "C":
                return GT if _counts_someone(expression) else added(x, x)
            case "sum":
                return added(x, x) | EQ
            case "greatest" | "least":
                return x
        return ANY

    def change(self, first: Expression, second: Expression, setting: Change, visited: tuple[int, ...] = ()) -> int:
        """EQ, RISES, FALLS or ANY: the signs of the second's value minus the first's, each in its own setting.

        `visited` is the change in the utility that each reduction around them is visiting, innermost first.
        """
        tick(5)
        operation = first.operation
        if (operation, len(first.operands)) != (second.operation, len(second.operands)):
            return self._unalike(first, second, setting, visited)
        if operation in REDUCTIONS:
            return self._reduced(first, second, setting, visited)
        changes = [self.change(x, y, setting, visited) for x, y in zip(first.operands, second.operands, strict=True)]
        x, y, z = [*changes, EQ, EQ, EQ][:3]
        before, after = ([self.signs(operand) for operand in e.operands] for e in (first, second))
        if operation == "number":
            return sign(second.detail - first.detail) | EQ
        if operation == "compare" and x == y == EQ:
            return _nested(among(first.detail, second.detail), among(second.detail, first.detail))
        if first.detail != second.detail or (operation == "outcome" and not setting.keeps(first.detail)):
            return ANY
        if operation == "utility" and first.detail < len(visited):
            return visited[int(first.detail)]
        if all(change == EQ for change in changes):
            return EQ
        match operation:
            case "+" | "exp" | "max" | "min":
                return reduce(added, changes)
            case "-":
                return added(x, flipped(y))
            case "compare" if first.detail in (GT, RISES):
                return added(x, flipped(y))
            case "compare" if first.detail in (LT, FALLS):
                return added(flipped(x), y)
            case "*":
                return added(multiplied(x, after[1]), multiplied(before[0], y))
            case "/" if y == EQ or before[1] == after[1] == GT:
                return added(multiplied(x, after[1]), multiplied(before[0], flipped(y)))
            case "log" if before == after == [GT]:
                return x
            case "**" if y == EQ and before[1] == GT and among(before[0] | after[0], RISES):
                return x
            case "if":
                turning = x if x == EQ or among(before[0] | after[0], RISES) else ANY
                return added(y | z, multiplied(turning, added(before[1], flipped(before[2]))))
        return ANY

    def _reduced(self, first: Expression, second: Expression, setting: Change, visited: tuple[int, ...]) -> int:
        """Its body changes, and one set may have options that the other lacks."""
        (before,), (after,), names = first.operands, second.operands, (first.detail, second.detail)
        side, sets, utility = EXTREMES.get(first.operation), setting.of_sets(*names), EQ
        if sets == ANY and side and before == after == UTILITY and setting.reached(*names, side):
            return side | EQ
        if sets == ANY and setting.below(*names):
            sets = utility = RISES
        if sets == ANY and 0 not in before.visited | after.visited and setting.fewer(*names):
            sets = RISES
        each = side or self.signs(before) | self.signs(after)
        return added(self.change(before, after, setting, (utility, *visited)), multiplied(sets, each))

    def _unalike(self, first: Expression, second: Expression, setting: Change, visited: tuple[int, ...]) -> int:
        """One may be the other with something added or taken away."""
        for longer, turn in ((second, GT), (first, LT)):
            if longer.operation in ("+", "-"):
                main, extra = longer.operands
                pair = (first, main) if longer is second else (main, second)
                more = multiplied(self.signs(extra), turn if longer.operation == "+" else flipped(turn))
                return added(self.change(*pair, setting, visited), more) | EQ
        return added(self.signs(second), flipped(self.signs(first))) | EQ

    def same_order(self, first: Expression, second: Expression) -> tuple[Expression, Expression]:
        """Scores that order A and B as these do at each θ, without a normaliser or a term that both share."""
        while first.operation == second.operation and first.operation in ("+", "-", "*", "/"):
            for own in (0, 1) if first.operation in ("+", "*") else (0,):
                shared = first.operands[1 - own]
                harmless = first.operation in ("+", "-") or self.signs(shared) == GT
                if harmless and shared == second.operands[1 - own] and "X" not in shared.sets:
                    first, second = first.operands[own], second.operands[own]
                    break
            else:
                break
        return first, second
