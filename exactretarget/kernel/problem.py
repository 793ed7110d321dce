"""A problem: outcomes, options, a rule, a space and a group; and who wins at a point."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from . import linear
from .answers import Answers, require_equal
from .arithmetic import AT_A_POINT, Arithmetic
from .group import Group, Point
from .limits import MAX_LISTED, MAX_OPTIONS, Invalid, at, require, tick, within
from .linear import Comparison
from .mdp import Mdp
from .nearby import Nearby
from .numbers import Number
from .options import Cell, Option, find_cells
from .parameters import fixing, samples, signs_of
from .rules import Bandit, ByUtility, Coordinate, Function, Rule, Score, Table
from .score import Entry
from .shape import Shape
from .signs import ANY, EQ, added, multiplied, sign
from .sizes import WRITTEN, Ratio, Sizes
from .space import Runs, Space, expand
from .term import Term, Value, combination, nodes_of, substitution, variable
from .tree import Builder, Cases, Tree

MAX_TREE_OUTCOMES = 256
_INSTANCES = 16  # kept at a time, since each may be as large as the problem


@dataclass(frozen=True)
class Problem:
    title: str
    outcomes: tuple[tuple[str, int | None], ...]  # (name, size of the block); None for a single outcome
    options: tuple[Option, ...]
    rule: Rule
    space: Space
    mdp: Mdp | None = None
    fixed: tuple[tuple[str, Number], ...] = ()  # parameters whose values are already in the rule and the space
    sizes: Sizes | None = None
    _instances: dict[Point, "Problem"] = field(default_factory=dict, init=False, compare=False, repr=False)
    _trees: dict[Cases | None, Tree] = field(default_factory=dict, init=False, compare=False, repr=False)
    _counts: dict[Runs, Counter[str]] = field(default_factory=dict, init=False, compare=False, repr=False)
    _by_ranks: dict[tuple[Entry, ...], str] = field(default_factory=dict, init=False, compare=False, repr=False)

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
    def width(self) -> int:
        return self.space.width

    def at(self, values: Point) -> "Problem":
        """The problem with these values for its free parameters."""
        if not (values or self.space.free):
            return self
        if values not in self._instances:
            if len(self._instances) >= _INSTANCES:
                self._instances.clear()
            tick(len(self.fixed) // 16)
            space, names = self.space.at(values), (parameter.name for parameter in self.space.free)
            fixed = (*self.fixed, *zip(names, values, strict=True))
            rule, mdp = self.rule.at(self.d, values), self.mdp
            if mdp and mdp.discounts:
                mdp = replace(mdp, discount=fixing(self.d, values)(mdp.discount), discounts=None)
            instance = replace(self, rule=rule, space=space, mdp=mdp, fixed=fixed, sizes=None)
            self._instances[values] = self._resized(instance, self.sizes, values) if self.sizes else instance
        return self._instances[values]

    def _resized(self, instance: "Problem", sizes: Sizes, values: Point) -> "Problem":
        require(all(values[i - self.d].denominator == 1 for i, _, _ in sizes.ranges), "a size is not whole")
        true = {first: int(Ratio(size).at(self.d, values)) for first, size in sizes.blocks}
        starts = itertools.accumulate((size or 1 for _, size in self.outcomes), initial=0)

        def place(i: int) -> int:
            tick(1 + len(true))
            return i + sum(size - WRITTEN for first, size in true.items() if first < i)

        def moved(o: Option) -> Option:
            span = place(o.start + o.span) - place(o.start) if o.name is None else 1
            return replace(o, vector=tuple((place(i), c) for i, c in o.vector), span=span)

        rule, space = instance.rule, instance.space
        return replace(
            instance,
            outcomes=tuple((name, true.get(i, size)) for (name, size), i in zip(self.outcomes, starts, strict=False)),
            options=tuple(map(moved, self.options)),
            rule=Score(*(x.at(self.d, (), place) for x in (rule.first, rule.second)))
            if isinstance(rule, Score)
            else rule,
            space=replace(space, group=Group(place(self.d)), where=linear.renamed(space.where, place)),
        )

    def size(self, cells: Iterable[Cell]) -> Value:
        return (self.sizes or Sizes((), ())).of(outcomes for cell in cells for outcomes in cell.ranges)

    def never_negative(self, value: Value) -> bool:
        """Of a polynomial in the sizes."""
        return (self.sizes or Sizes((), ())).never_negative(value)

    def require_steady(self, point: Point) -> None:
        """That all points near each permutation of this one are inside Θ or outside as it is, with the same winner."""
        forms = {c.form for c in linear.comparisons(self.space.condition) if c.form.terms}
        for image in self.group.orbit(point):
            tick(sum(len(form.terms) for form in forms) + 20 * len(self.listed))
            require(all(form.at(image) for form in forms), "the orbit lies on the boundary of the space")
            if image in self.space:
                self.winner(Nearby(image), self.unknown_entries, variable)

    def inhabited_near(self, runs: Runs) -> bool:
        """Where Θ is not written out, the point must pay the same for ever, so that every action is optimal."""
        if self.mdp is None or not self.space.unwritten:
            return self.space.inhabited_near(runs)
        if (point := expand(runs)) not in self.space:
            return False
        mdp = self.mdp
        states = mdp.reach(*(mdp.part(s) for s, _ in mdp.optimal))
        ended = [0] * any(not mdp.actions[s] for s in states)
        rewards = (mdp.rewards(vector) for _, vector in self.space.atoms(point))
        return all(len({*map(each.__getitem__, states), *ended}) == 1 for each in rewards)

    def leaf(self, point: Point) -> str:
        """Who wins, or "outside". The point ends with the values of the free parameters."""
        instance, theta = self.at(point[self.d :]), point[: self.d]
        return instance.verdict(theta) if theta in instance.space else "outside"

    @property
    def by_utility(self) -> ByUtility:
        if not isinstance(self.rule, ByUtility):
            raise Invalid("the rule is not known to read options only through their utilities")
        return self.rule

    @property
    def symmetric(self) -> bool:
        """Whether outcomes in one cell are interchangeable for the rule, the space and the group."""
        return isinstance(self.rule, ByUtility) and self.group.full and self.space.filtered and not self.space.unwritten

    @cached_property
    def cells(self) -> Sequence[Cell]:
        if not self.symmetric:
            within(self.d, MAX_OPTIONS, "the number of outcomes")
        named = [((i, 1),) for i in sorted(self.rule.outcomes)] if isinstance(self.rule, ByUtility) else []
        constraints = [comparison.form.terms for comparison in linear.comparisons(self.space.where)]
        on_outcomes = [tuple(term for term in vector if term[0] < self.d) for vector in (*constraints, *named)]
        return find_cells(self.d, self.options, on_outcomes, self.symmetric)

    @cached_property
    def listed(self) -> list[Option]:
        """The options one by one."""
        within(sum(o.span for o in self.options), MAX_OPTIONS, "the number of options")
        return [o.member(o.start + k) if o.span > 1 else o for o in self.options for k in range(o.span)]

    @cached_property
    def shape(self) -> Shape:
        """What the space says about signs, for reading a score."""
        each, free = self.space.signs, {i: signs_of(samples(p.range)) for i, p in enumerate(self.space.free, self.d)}
        utilities = {reduce(added, (multiplied(sign(c), each) for _, c in o.vector), EQ) for o in self.options}
        weighted = all(o.weight for o in self.options)
        return Shape(reduce(int.__or__, utilities or [ANY]), lambda i: free.get(i, each), weighted)

    def entries(self, vector: Point) -> list[Entry]:
        tick(self._terms)
        return [Entry(o.utility(vector), o.side, o.weight, o.mark) for o in self.listed]

    @cached_property
    def _terms(self) -> int:
        return 5 + sum(1 + len(o.vector) // 4 for o in self.listed)

    @cached_property
    def unknown_entries(self) -> list[Entry]:
        """With the coordinates of θ as unknowns."""
        utilities = (combination((c, variable(i)) for i, c in o.vector) for o in self.listed)
        return [Entry(u, o.side, o.weight, o.mark) for u, o in zip(utilities, self.listed, strict=True)]

    def _seen(self) -> Cases | dict[Point, str]:
        if not isinstance(self.rule, Function) or self.rule.seen is None:
            raise Invalid("the certificate does not say what the rule does on this space")
        return self.rule.seen

    def winner(self, arithmetic: Arithmetic, entries: Sequence[Entry], coordinate: Coordinate) -> str:
        if isinstance(self.rule, ByUtility):
            return arithmetic.winner(*self.rule.simplified.values(arithmetic, entries, coordinate))
        value_of = substitution(coordinate, arithmetic.extreme)

        def holds(comparison: Comparison) -> bool:
            return arithmetic.holds(value_of(comparison.form.value), comparison.signs)

        return self.cases(None).follow(holds)

    def verdict(self, point: Point) -> str:
        """Who wins at a point of Θ: "A", "B" or "tie"."""
        if isinstance(self.rule, Table):
            return AT_A_POINT.winner(*self.rule.rows[point])
        if isinstance(self.rule, Function):
            if isinstance(seen := self._seen(), Cases):
                return self.winner(AT_A_POINT, (), point.__getitem__)
            require(point in seen, "the certificate does not say what the rule does at a point")
            return seen[point]
        if self.space.kind != "distribution":
            return self.winner_among(self.entries(point), point.__getitem__)
        atoms = self.space.atoms(point)
        values = [(weight, self.rule.values(AT_A_POINT, self.entries(x), x.__getitem__)) for weight, x in atoms]
        return AT_A_POINT.winner(*(combination((weight, f[side]) for weight, f in values) for side in (0, 1)))

    def winner_among(self, entries: Sequence[Entry], coordinate: Coordinate) -> str:
        """Where only the order of the utilities matters, ranks stand in for them, and each order is decided once."""
        if not self.by_utility.ordinal:
            return self.winner(AT_A_POINT, entries, coordinate)
        tick(3 * len(entries))
        ranks = {utility: rank for rank, utility in enumerate(sorted({e.utility for e in entries}))}
        ranked = tuple(sorted([Entry(ranks[e.utility], *e[1:]) for e in entries if e.weight]))
        if ranked not in self._by_ranks:
            if len(self._by_ranks) * len(ranked) > MAX_LISTED:
                self._by_ranks.clear()
            self._by_ranks[ranked] = self.winner(AT_A_POINT, ranked, coordinate)
        return self._by_ranks[ranked]

    def winner_on_unknowns(self, answers: Answers) -> str:
        if isinstance(self.rule, Score) and self.rule.ordinal and (ranks := answers.ranks()):
            return self.winner_among([e._replace(utility=ranks[e.utility]) for e in self.unknown_entries], variable)
        return self.winner(answers, self.unknown_entries, variable)

    @cached_property
    def no_answers(self) -> Answers:
        """The start of every path. A rule ranks utilities, a bandit its marks too, and a function what it maximises."""
        ranked: list[Value] = [entry.utility for entry in self.unknown_entries]
        ranked += [entry.mark for entry in self.unknown_entries if isinstance(self.rule, Bandit)]
        if isinstance(self.rule, Function) and isinstance(self.rule.seen, Cases):
            terms = [Term(*question.comparison.form) for question in self.rule.seen.questions]
            ranked = [x for node in nodes_of(terms) if node.kind == "max" for x in node.arguments]
        return Answers(ranked)

    def cases(self, supplied: Cases | None) -> Cases:
        cases = supplied or self._seen()
        if not isinstance(cases, Cases):
            raise Invalid("the rule is known only at listed points")
        return cases

    def tree(self, supplied: Cases | None) -> Tree:
        """The rule's tree inside Θ: the supplied one, once it is shown to be the rule, or else a function's own."""
        if supplied not in self._trees:
            within(self.d, MAX_TREE_OUTCOMES, "the number of outcomes for a decision tree")
            if supplied:
                with at("tree"):
                    require_equal(supplied, self.no_answers, self.winner_on_unknowns)
            self._trees[supplied] = self.guarded(self.cases(supplied).tree)
        return self._trees[supplied]

    def guarded(self, tree: Tree) -> Tree:
        """The tree behind the space's condition, with the leaf "outside" where that fails."""
        within(self.d, MAX_TREE_OUTCOMES, "the number of outcomes for a decision tree")
        builder = Builder(tree.forks)
        return builder.tree(builder.guard(self.space.condition, tree.root, "outside"))
