"""Decision trees on the signs of forms. Equal subtrees are shared."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .limits import MAX_LISTED, tick, within
from .linear import Comparison, Condition, Form
from .signs import ANY, SIGNS, sign

VERDICTS = ("A", "B", "tie")
Branch = int | str  # the number of an earlier question or fork, or a leaf: a verdict, or "outside"


class Question(NamedTuple):
    comparison: Comparison
    yes: Branch
    no: Branch


@dataclass(frozen=True)
class Cases:
    """A tree as a certificate gives it, in questions with two answers."""

    questions: tuple[Question, ...]
    root: Branch

    def follow(self, holds: Callable[[Comparison], bool]) -> str:
        here = self.root
        while isinstance(here, int):
            question = self.questions[here]
            tick(1 + len(question.comparison.form.terms) // 4)
            here = question.yes if holds(question.comparison) else question.no
        return here

    @cached_property
    def tree(self) -> "Tree":
        builder, built = Builder(), dict[Branch, Branch]()
        for number, (comparison, yes, no) in enumerate(self.questions):
            built[number] = builder.test(comparison, built.get(yes, yes), built.get(no, no))
        return builder.tree(built.get(self.root, self.root))


class Fork(NamedTuple):
    form: Form
    branches: tuple[Branch, ...]  # for <, = and >


@dataclass(frozen=True)
class Tree:
    """A tree as proofs use it: neighbouring questions on one form are one fork, and idle questions are gone."""

    forks: tuple[Fork, ...]
    root: Branch

    def kept_by(self, phi: Callable[[int], int]) -> bool:
        """Whether renaming the outcomes changes no leaf, whatever signs the forms have."""
        tick(sum(10 + 2 * len(fork.form.terms) for fork in self.forks))
        images = {form: form.renamed(phi) for form in dict.fromkeys(fork.form for fork in self.forks)}
        pending: list[tuple[Branch, Branch, dict[Form, int]]] = [(self.root, self.root, {})]
        while pending:
            first, second, known = pending.pop()
            tick(3 + len(known) // 8)
            within(len(pending) * len(known), 4 * MAX_LISTED, "the size of the open goals")
            if isinstance(first, int):
                (form, branches), negated = self.forks[first], False
            elif isinstance(second, int):
                (form, negated), branches = images[self.forks[second].form], self.forks[second].branches
            elif first != second:
                return False
            else:
                continue
            leading: dict[Branch, int] = defaultdict(int)
            for signs, branch in zip(SIGNS[::-1] if negated else SIGNS, branches, strict=True):
                leading[branch] |= signs & known.get(form, ANY)
            for branch, signs in leading.items():
                pair = (branch, second) if isinstance(first, int) else (first, branch)
                pending += [(*pair, {**known, form: signs})] * bool(signs)
        return True


class Builder:
    def __init__(self, forks: Sequence[Fork] = ()) -> None:
        self.forks = list(forks)
        self._numbers: dict[Fork, int] = {}

    def test(self, comparison: Comparison, yes: Branch, no: Branch) -> Branch:
        """The tree that goes on at `yes` where the comparison holds, and at `no` elsewhere."""
        form = comparison.form
        tick(5 + len(form.terms))
        if not form.terms:
            return yes if sign(form.constant) & comparison.signs else no
        branches = []
        for position, answer in enumerate(SIGNS):
            branch = yes if answer & comparison.signs else no
            if isinstance(branch, int) and self.forks[branch].form == form:
                branch = self.forks[branch].branches[position]
            branches.append(branch)
        if len(set(branches)) == 1:
            return branches[0]
        fork = Fork(form, tuple(branches))
        if fork not in self._numbers:
            self._numbers[fork] = len(self.forks)
            self.forks.append(fork)
        return self._numbers[fork]

    def guard(self, condition: Condition, yes: Branch, no: Branch) -> Branch:
        if isinstance(condition, Comparison):
            return self.test(condition, yes, no)
        for part in reversed(condition.parts):
            if condition.kind == "all":
                yes = self.guard(part, yes, no)
            else:
                no = self.guard(part, yes, no)
        return yes if condition.kind == "all" else no

    def tree(self, root: Branch) -> Tree:
        """Only the forks that the root reaches."""
        used = {root}
        for number in reversed(range(len(self.forks))):
            if number in used:
                used.update(self.forks[number].branches)
        kept = [number for number in range(len(self.forks)) if number in used]
        renumber: dict[Branch, Branch] = {old: new for new, old in enumerate(kept)}
        forks = (self.forks[old] for old in kept)
        renumbered = (Fork(form, tuple(renumber.get(b, b) for b in branches)) for form, branches in forks)
        return Tree(tuple(renumbered), renumber.get(root, root))
