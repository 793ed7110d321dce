"""A problem: outcomes, options, a rule, a space and a group; and who wins at a point."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from . import linear, reading
from .group import Group, Point, read_group
from .limits import MAX_OPTIONS, Refused, budget, raise_rate, require, spend, within
from .mdp import Mdp, read_mdp
from .options import A, B, Cell, Option, find_cells, read_options
from .reading import Number
from .rules import BUILT_IN, BuiltIn, Entry, winner
from .space import Space, read_space
from .tree import Builder, Tree, read_tree, unfold

MAX_TREE_OUTCOMES = 256
_MEMBER = re.compile(r"(.*)_([1-9][0-9]{0,1999})", re.DOTALL)
LETTERS = {"A": "A", "B": "B", "=": "tie"}


@dataclass(frozen=True)
class Table:
    """f(A) and f(B) for each listed point."""

    rows: dict[Point, tuple[Number, Number]]


@dataclass(frozen=True)
class Function:
    """What a user's function was seen to do. That it does so is an assumption: the kernel runs no code."""

    function: str
    seen: Tree | dict[Point, str] | None
    inexact: bool


Rule = BuiltIn | Table | Function


@dataclass(frozen=True)
class Problem:
    title: str
    outcomes: tuple[tuple[str, int | None], ...]  # (name, size of the block); None for a single outcome
    options: tuple[Option, ...]
    rule: Rule
    space: Space
    mdp: Mdp | None = None
    rate: int = field(default=1, compare=False)  # at which work on its numbers is charged

    @property
    def unlisted(self) -> bool:
        """Whether the options are an MDP's, and have not been written out."""
        return self.mdp is not None and not self.options

    @property
    def group(self) -> Group:
        return self.space.group

    @property
    def d(self) -> int:
        return self.space.group.d

    @property
    def built_in(self) -> BuiltIn:
        if not isinstance(self.rule, BuiltIn):
            raise Refused("only a built-in rule is known to be monotone and to read nothing but utilities")
        return self.rule

    @property
    def symmetric(self) -> bool:
        """Whether outcomes in one cell are interchangeable for the rule, the space and the group."""
        return isinstance(self.rule, BuiltIn) and self.group.full and self.space.filtered

    @cached_property
    def cells(self) -> Sequence[Cell]:
        if not self.symmetric:
            within(self.d, MAX_OPTIONS, "the number of outcomes")
        constraints = [atom.form.terms for atom in linear.atoms(self.space.where)]
        return find_cells(self.d, self.options, constraints, self.symmetric)

    @cached_property
    def listed(self) -> list[Option]:
        """The options one by one."""
        within(sum(o.span for o in self.options), MAX_OPTIONS, "the number of options")
        return [o.member(o.start + k) if o.span > 1 else o for o in self.options for k in range(o.span)]

    def entries(self, vector: Point) -> list[Entry]:
        return [Entry(o.utility(vector), o.side, o.weight, o.mark) for o in self.listed]

    @cached_property
    def cost(self) -> int:
        """The work of one verdict."""
        if isinstance(self.rule, BuiltIn):
            each = sum(self.rule.cost + len(o.vector) // 4 for o in self.listed)
            return (10 + each + self.d // 8) * (len(self.space.weights) or 1)
        seen = self.rule.seen if isinstance(self.rule, Function) else None
        return 2 + self.d // 4 + (seen.cost() if isinstance(seen, Tree) else 0)

    def verdict(self, point: Point) -> str:
        """Who wins at a point of Θ: "A", "B" or "tie"."""
        if isinstance(self.rule, BuiltIn):
            return self.rule.verdict([(w, self.entries(vector)) for w, vector in self.space.atoms(point)])
        if isinstance(self.rule, Table):
            return winner(*self.rule.rows[point])
        if self.rule.seen is None:
            raise Refused("the certificate does not say what the function does")
        return self.rule.seen.verdict(point) if isinstance(self.rule.seen, Tree) else self.rule.seen[point]

    @cached_property
    def rule_tree(self) -> Tree:
        within(self.d, MAX_TREE_OUTCOMES, "the number of outcomes for a decision tree")
        if isinstance(self.rule, Function) and isinstance(self.rule.seen, Tree):
            return self.rule.seen
        require(isinstance(self.rule, BuiltIn), "the rule has no decision tree")
        with budget(self.rate):  # its own, so that no piece of evidence pays more for coming first
            return unfold(self.built_in, self.listed)

    def guarded(self, tree: Tree) -> Tree:
        """The tree behind `each` and `where`, with the leaf "outside" where they fail."""
        within(self.d, MAX_TREE_OUTCOMES, "the number of outcomes for a decision tree")
        spend(
            30 * (self.space.cost + self.d * linear.size(self.space.each)) + 3 * len(tree.nodes),
            "building the space's tree",
        )
        builder = Builder(tree.nodes)
        root = builder.guard(self.space.where, tree.root, "outside")
        for i in reversed(range(self.d)):
            root = builder.guard(linear.renamed(self.space.each, i.__add__), root, "outside")
        return builder.tree(root)


def _read_function(value: object, space: Space) -> Function:
    data = reading.record(value, "name", "function", "seen", "inexact")
    seen: Tree | dict[Point, str] | None = None
    if data["seen"] is not None and space.kind == "reals":
        seen = read_tree(data["seen"], space.group.d)
    elif data["seen"] is not None:
        members, letters = space.members(), reading.text(data["seen"])
        require(len(letters) == len(members), f"found {len(letters)} verdicts for {len(members)} points")
        seen = {p: LETTERS[reading.choice(c, LETTERS)] for p, c in zip(members, letters, strict=True)}
        meant = {(frozenset(space.atoms(p)), verdict) for p, verdict in seen.items()}
        require(len(meant) == len(dict(meant)), "one distribution is given two verdicts")
    return Function(reading.text(data["function"]), seen, reading.flag(data["inexact"]))


def _read_rule(value: object, space: Space) -> Rule:
    name = reading.tag(value, "name", [*BUILT_IN, "table", "python"])
    if name == "python":
        return _read_function(value, space)
    if name == "table":
        require(space.kind == "points", "a table needs a space of listed points")
        rows = reading.items(reading.record(value, "name", "values")["values"], len(space.points))
        values = [(reading.number(a), reading.number(b)) for a, b in (reading.items(r, 2) for r in rows)]
        return Table(dict(zip(space.points, values, strict=True)))
    parameters = BUILT_IN[name].parameters
    data = reading.record(value, "name", *parameters)
    return BUILT_IN[name](**{key: read(data[key]) for key, read in parameters.items()})


def _read_outcome(value: object) -> tuple[str, int | None]:
    if isinstance(value, list):
        name, size = reading.items(value, 2)
        return reading.text(name), reading.natural(size)
    return reading.text(value), None


def _require_distinct_names(outcomes: Sequence[tuple[str, int | None]], options: Sequence[Option]) -> None:
    """Names decide nothing, but a report that used one name for two things could mislead."""
    names, sizes = [*(name for name, _ in outcomes), *(o.name for o in options if o.name is not None)], dict(outcomes)
    require(len(set(names)) == len(names), "one name is used twice")
    for match in filter(None, map(_MEMBER.fullmatch, names)):
        require(int(match[2]) > (sizes.get(match[1]) or 0), "a name is also that of a block's outcome")


def _require_derived(mdp: Mdp, options: Sequence[Option]) -> None:
    derived = {vector: mdp.side(vector, first) for vector, first in mdp.first_actions().items()}
    require(len(options) == len(derived), f"found {len(options)} options, but the MDP has {len(derived)}")
    require(derived == {o.vector: o.side for o in options}, "the options, or their sides, are not the MDP's")
    require(len({o.name for o in options} - {None}) == len(options), "each of an MDP's options needs its own name")


def _require_suited(rule: Rule, options: Sequence[Option]) -> None:
    require(not isinstance(rule, Table), "a table takes no options")
    require(all(any(o.side in sides for o in options) for sides in (A, B)), "A or B is empty")
    if isinstance(rule, BuiltIn):
        rule.admit(options)
    else:
        require(all(o.weight == 1 and not o.mark for o in options), "a function takes no weights or marks")


def read_problem(value: object) -> Problem:
    data = reading.record(value, "title", "outcomes", "options", "rule", "space", "group", "mdp")
    outcomes = tuple(map(_read_outcome, reading.items(data["outcomes"])))
    require(outcomes, "there are no outcomes")
    d = sum(size or 1 for _, size in outcomes)
    space = read_space(data["space"], read_group(data["group"], d))
    options, rule = read_options(data["options"], d), _read_rule(data["rule"], space)
    mdp = None if data["mdp"] is None else read_mdp(data["mdp"], d)
    require(mdp is None or not isinstance(rule, Table), "a table takes no MDP")
    _require_distinct_names(outcomes, () if mdp else options)  # an MDP's option may be named after a state
    if options or not (mdp or isinstance(rule, Table)):
        _require_suited(rule, options)
    if mdp and options:
        _require_derived(mdp, options)
    return Problem(reading.text(data["title"]), outcomes, options, rule, space, mdp, raise_rate())
