"""Decision trees that branch three ways on the sign of a linear form. Equal subtrees are shared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from . import linear, reading
from .group import Point
from .limits import MAX_LISTED, afford, require, spend, within
from .linear import ANY, EQ, GT, LT, SIGNS, Atom, Form, Formula
from .options import Option
from .reading import Number
from .rules import BuiltIn, Entry, winner

VERDICTS = ("A", "B", "tie")
Branch = int | str  # an earlier node's number, or a verdict, or "outside"


class Node(NamedTuple):
    form: Form
    branches: tuple[Branch, ...]  # for <, = and >


@dataclass(frozen=True)
class Tree:
    nodes: tuple[Node, ...]
    root: Branch

    def verdict(self, point: Point) -> str:
        here = self.root
        while isinstance(here, int):
            form, branches = self.nodes[here]
            here = branches[SIGNS.index(linear.sign(form.at(point)))]
        return here

    def depth(self) -> int:
        depths: dict[Branch, int] = {}
        for number, node in enumerate(self.nodes):
            depths[number] = 1 + max(depths.get(branch, 0) for branch in node.branches)
        return depths.get(self.root, 0)

    def cost(self) -> int:
        """The work of one verdict."""
        return self.depth() * (1 + max((len(node.form.terms) for node in self.nodes), default=0) // 4)


class Builder:
    def __init__(self, nodes: Sequence[Node] = ()) -> None:
        self.nodes = list(nodes)
        self._numbers: dict[Node, int] = {}

    def test(self, atom: Atom, yes: Branch, no: Branch) -> Branch:
        """The tree that goes on at `yes` where the atom holds, and at `no` elsewhere."""
        if not atom.form.terms:
            return yes if linear.sign(atom.form.constant) & atom.signs else no
        branches = []
        for position, sign in enumerate(SIGNS):
            branch = yes if sign & atom.signs else no
            if isinstance(branch, int) and self.nodes[branch].form == atom.form:
                branch = self.nodes[branch].branches[position]
            branches.append(branch)
        if len(set(branches)) == 1:
            return branches[0]
        node = Node(atom.form, tuple(branches))
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]

    def guard(self, formula: Formula, yes: Branch, no: Branch) -> Branch:
        if isinstance(formula, Atom):
            return self.test(formula, yes, no)
        for part in reversed(formula.parts):
            if formula.kind == "all":
                yes = self.guard(part, yes, no)
            else:
                no = self.guard(part, yes, no)
        return yes if formula.kind == "all" else no

    def tree(self, root: Branch) -> Tree:
        """Only the nodes that the root reaches."""
        used = {root}
        for number in reversed(range(len(self.nodes))):
            if number in used:
                used.update(self.nodes[number].branches)
        kept = [number for number in range(len(self.nodes)) if number in used]
        renumber: dict[Branch, Branch] = {old: new for new, old in enumerate(kept)}
        nodes = (self.nodes[old] for old in kept)
        renumbered = (Node(form, tuple(renumber.get(b, b) for b in branches)) for form, branches in nodes)
        return Tree(tuple(renumbered), renumber.get(root, root))


class _Undecided(Exception):
    """The rule asked something that the path does not answer yet."""


class _Utility:
    """The utility of option `number` as an unknown. Comparing it asks the current path."""

    def __init__(self, number: int, ask: Callable[[int, int | None, Number, int], bool]) -> None:
        self.number, self.ask = number, ask

    def _against(self, other: Any, signs: int) -> bool:
        if isinstance(other, _Utility):
            return self.ask(self.number, other.number, 0, signs)
        return self.ask(self.number, None, other, signs)

    def __gt__(self, other: object) -> bool:
        return self._against(other, GT)

    def __lt__(self, other: object) -> bool:
        return self._against(other, LT)

    def __eq__(self, other: object) -> bool:
        return self._against(other, EQ)


def unfold(rule: BuiltIn, options: Sequence[Option]) -> Tree:
    """A built-in rule's tree: run its definition down every path, whether or not some θ takes it."""
    paths, each = rule.paths(options), sum(2 + rule.cost // 6 + len(o.vector) // 8 for o in options)
    within(paths, MAX_LISTED, "the number of paths through the rule")
    afford(2 * paths * each, "unfolding the rule")
    builder = Builder()
    path: Mapping[Form, int] = {}

    @cache
    def comparison(first: int, second: int | None, constant: Number, signs: int) -> Atom:
        terms = dict(options[first].vector)
        for i, coefficient in () if second is None else options[second].vector:
            terms[i] = terms.get(i, 0) - coefficient
        return linear.atom(terms, -constant, signs)

    def ask(first: int, second: int | None, constant: Number, signs: int) -> bool:
        atom = comparison(first, second, constant, signs)
        possible = path.get(atom.form, ANY) if atom.form.terms else linear.sign(atom.form.constant)
        if possible & atom.signs and possible & ~atom.signs:
            raise _Undecided(atom)
        return bool(possible & atom.signs)

    def grow(known: Mapping[Form, int]) -> Branch:
        nonlocal path
        path = known
        spend(each, "unfolding the rule")
        try:
            return winner(*rule.values(entries))
        except _Undecided as undecided:
            atom: Atom = undecided.args[0]
        possible = known.get(atom.form, ANY)
        yes, no = (grow({**known, atom.form: possible & signs}) for signs in (atom.signs, ~atom.signs))
        return builder.test(atom, yes, no)

    entries = [Entry(_Utility(i, ask), o.side, o.weight, o.mark) for i, o in enumerate(options)]
    return builder.tree(grow({}))


def read_tree(value: object, d: int) -> Tree:
    data = reading.record(value, "forms", "nodes", "root")
    forms = [linear.read_form(form, d) for form in reading.items(data["forms"])]
    require(all(form.terms for form in forms), "a tree cannot branch on a constant")
    nodes: list[Node] = []

    def branch(value: object) -> Branch:
        return reading.choice(value, VERDICTS) if isinstance(value, str) else reading.index(value, len(nodes))

    for node in reading.items(data["nodes"]):
        form, *branches = reading.items(node, 4)
        nodes.append(Node(forms[reading.index(form, len(forms))], tuple(map(branch, branches))))
    return Tree(tuple(nodes), branch(data["root"]))
