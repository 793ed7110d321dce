"""Outcome and option names, and the notation that is written with them."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from ..errors import unknown
from ..kernel.group import Permutation, cycles
from ..kernel.linear import Comparison, Condition, Vector
from ..kernel.options import Option
from ..kernel.problem import Problem
from ..kernel.signs import SIGN_SETS
from ..kernel.sizes import WRITTEN
from ..kernel.space import Runs
from ..kernel.term import Value
from . import polynomials
from .numbers import short

RELATIONS = dict(zip(SIGN_SETS.values(), ["<", "==", ">", "<=", ">=", "!="], strict=True))


def composed(name: str) -> str:
    """An accent may be typed as one character or as two."""
    return unicodedata.normalize("NFC", name)


def visible(text: str) -> str:
    """Control characters as escapes, so that users' text cannot steer a terminal or break a line."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


class Names:
    def __init__(
        self,
        outcomes: Sequence[tuple[str, int | None]],
        free: Sequence[str] = (),
        sizes: Iterable[tuple[int, Value]] = (),
    ) -> None:
        self.outcomes, self.free = outcomes, free
        self.sizes = dict(sizes)  # the free ones, by their blocks' first outcomes
        self.starts = [0, *accumulate(size or 1 for _, size in outcomes)]
        self.d = self.starts[-1]
        self._numbers = {name: number for number, (name, _) in enumerate(outcomes)}

    @staticmethod
    def of(problem: Problem) -> "Names":
        return Names(
            problem.outcomes,
            [parameter.name for parameter in problem.space.free],
            problem.sizes.blocks if problem.sizes else (),
        )

    def member(self, name: str) -> int | None:
        """The outcome that a name such as `stay_3` means, if that block has it."""
        match = re.fullmatch(r"(.*)_([1-9][0-9]{0,999})", name, re.DOTALL)
        block = self._numbers.get(match[1]) if match else None
        if match and block is not None and int(match[2]) <= (self.outcomes[block][1] or 0):
            return self.starts[block] + int(match[2]) - 1
        return None

    def find(self, name: str) -> range | None:
        name = composed(name)
        if (number := self._numbers.get(name)) is not None:
            return range(self.starts[number], self.starts[number + 1])
        member = self.member(name)
        return None if member is None else range(member, member + 1)

    def coordinates(self, name: str) -> range | None:
        """Those of an outcome, a block or a free parameter."""
        if composed(name) not in self.free:
            return self.find(name)
        i = self.d + self.free.index(composed(name))
        return range(i, i + 1)

    def require(self, name: object) -> range:
        found = self.find(name) if isinstance(name, str) else None
        if found is None:
            raise unknown("outcome", name, self._numbers)
        return found

    def outcome(self, i: int) -> str:
        """From d on, a free parameter."""
        if i >= self.d:
            return self.free[i - self.d]
        number = self.block(i)
        name, size = self.outcomes[number]
        return name if size is None else f"{name}_{i - self.starts[number] + 1}"

    def __iter__(self) -> Iterator[str]:
        return map(self.outcome, range(self.d))

    def amount(self, value: polynomials.Amount, bracketed: bool = False) -> str:
        return polynomials.written(value, self.outcome, polynomials.Style(), bracketed)

    def block(self, i: int) -> int:
        """The number of the entry that holds this outcome."""
        return bisect_right(self.starts, i) - 1

    def pieces(self, start: int, stop: int) -> Iterable[tuple[int, int]]:
        """Consecutive outcomes, cut so that each block whose size is free stands alone."""
        cuts = (i for first in self.sizes if start <= first < stop for i in (first, first + WRITTEN))
        return pairwise(sorted({start, stop, *cuts}))

    def stretch(self, start: int, stop: int) -> list[str]:
        """Consecutive outcomes: a few by name, and more by their first and last."""
        return [name for piece in self.pieces(start, stop) for name in self._piece(*piece)]

    def _piece(self, start: int, stop: int) -> list[str]:
        number = self.block(start)
        if start in self.sizes:
            return [f"{self.outcomes[number][0]} ({self.amount(self.sizes[start])} outcomes)"]
        if stop - start <= 6:
            return [self.outcome(i) for i in range(start, stop)]
        if (start, stop) == (self.starts[number], self.starts[number + 1]):
            return [f"{self.outcomes[number][0]} ({short(stop - start)} outcomes)"]
        return [f"{self.outcome(start)} … {self.outcome(stop - 1)} ({short(stop - start)} outcomes)"]

    def option(self, option: Option) -> str:
        return self.outcome(option.start) if option.name is None else option.name

    def options(self, options: Sequence[Option], sides: Sequence[str]) -> list[str]:
        found = []
        for o in options:
            if o.side in sides:
                found += self.stretch(o.start, o.start + o.span) if o.name is None else [o.name]
        return found

    def token(self, i: int) -> str:
        """An outcome as a cycle writes it: in quotes where it would not read back otherwise."""
        name = self.outcome(i)
        return name if re.fullmatch(r"""[^\s(),"']+""", name) else repr(name)

    def permutation(self, phi: Permutation) -> str:
        return "".join(f"({' '.join(map(self.token, cycle))})" for cycle in cycles(phi)) or "()"

    def point(self, runs: Runs) -> str:
        if self.d <= 12:
            return f"({', '.join(short(value) for value, length in runs for _ in range(length))})"
        parts = [short(value) + (f" × {short(length)}" if length > 1 else "") for value, length in runs]
        return f"({', '.join(parts)})"

    def combination(self, vector: Vector) -> str:
        text = ""
        for i, coefficient in vector:
            name = self.outcome(i) if self.outcome(i).isidentifier() else repr(self.outcome(i))
            term = name if coefficient in (1, -1) else f"{short(max(coefficient, -coefficient))}*{name}"
            text += f" {'-' if coefficient < 0 else '+'} {term}" if text else "-" * (coefficient < 0) + term
        return text or "0"

    def condition(self, condition: Condition) -> str:
        if isinstance(condition, Comparison):
            form = condition.form
            return f"{self.combination(form.terms)} {RELATIONS[condition.signs]} {short(-form.constant)}"
        if len(condition.parts) < 2:
            return self.condition(condition.parts[0]) if condition.parts else str(condition.kind == "all")
        parts = (self.condition(p) if isinstance(p, Comparison) else f"({self.condition(p)})" for p in condition.parts)
        return (" and " if condition.kind == "all" else " or ").join(parts)
