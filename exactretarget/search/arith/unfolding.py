"""A rule's decision tree: evaluate it on unknowns, and ask whatever it is stuck on."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from ...kernel.answers import Answers, Unanswered
from ...kernel.evidence.comparison import extreme_rule
from ...kernel.limits import TooLarge, within
from ...kernel.linear import Comparison, Condition, Junction, asking
from ...kernel.numbers import ratio
from ...kernel.options import A, B
from ...kernel.problem import MAX_TREE_OUTCOMES, Problem
from ...kernel.rules import Function, Score
from ...kernel.signs import EQ, GT, LT
from ...kernel.term import Node, Term, candidates, combination, nodes_of, variable
from ...kernel.tree import Builder, Cases, Tree
from ...supply.cases import levels, unfold
from ..work import counted

_MAX_PATHS = 60_000
_ALLOWANCE = 80_000_000
_DESCENTS = 12
_FEW_OPTIONS = 64


class _Path(NamedTuple):
    answers: Answers
    levels: list[list[int]]  # of the values that are sorted so far

    def given(self, comparison: Comparison, answer: bool) -> "_Path | None":
        longer = self.answers.given(comparison, answer)
        return _Path(longer, [level[:] for level in self.levels]) if longer else None


Step = Callable[[_Path], Comparison | str]


def _across(answers: Answers, value: Term) -> Comparison | None:
    """Of two maxima, one candidate of each. Which of one side's own is best would split regions for nothing."""
    above, below = (combination((c * way, variable(v)) for v, c in value.terms if c * way > 0) for way in (1, -1))
    if value.constant or any(node.kind != "max" for node in nodes_of([value])):
        return None
    node, factor = value.terms[-1]
    if isinstance(node, Node) and len(nodes_of([value])) == 1:
        above, below = variable(node), variable(node) - value * ratio(1, factor)
    few, many = sorted(map(candidates, (above, below)), key=len)
    if nodes_of([*few, *many]):
        return None
    leads = (y - x for x in few for y in many if y not in few)
    open_lead = next((lead for lead in leads if answers.signs(lead) & GT and answers.signs(lead) != GT), None)
    return None if open_lead is None else asking(open_lead, GT)


def _about_maxima(answers: Answers, stuck: Unanswered) -> Comparison | None:
    """A question with no maximum in it, that brings one of this term's nearer to being known."""
    maxima = [node for node in nodes_of([stuck.value]) if node.kind == "max"]
    innermost = [node for node in maxima if not any(inner.kind == "max" for inner in nodes_of(node.arguments))]
    factors = dict(stuck.value.terms)
    if len(maxima) == 1 and maxima[0] in factors and answers.signs(stuck.value) in (LT | EQ, GT | EQ):
        # Only a tie is open, so it does not matter which of the losers is best.
        node, factor = maxima[0], factors[maxima[0]]
        each = (stuck.value + factor * (candidate - variable(node)) for candidate in node.arguments)
        if tied := next((x for x in each if answers.signs(x) == answers.signs(stuck.value)), None):
            return asking(tied, EQ)
    if across := _across(answers, stuck.value):
        return across
    if not innermost:
        return None
    widest: Node = max(innermost, key=lambda node: len(node.arguments))
    return asking(widest.arguments[1] - widest.arguments[0], GT)


def _ranks_options(problem: Problem) -> bool:
    """Whether the rule compares every two utilities, so that sorting them first saves questions."""
    rule = problem.rule
    if not isinstance(rule, Score):
        return not isinstance(rule, Function)
    tallies = (part.tally for part in rule.first.parts())
    return any(tally and tally[1].operation == "utility" for tally in tallies)


def _stepper(problem: Problem) -> Step:
    entries = problem.unknown_entries
    ranked = [
        *sorted({e.mark for e in entries if not isinstance(problem.rule, Score)}),
        *(e.utility for e in entries if e.weight),
    ]
    ranked *= _ranks_options(problem)
    ask = cache(asking)

    def step(path: _Path) -> Comparison | str:
        try:
            levels(ranked, answers := path.answers, path.levels)
            return problem.winner_on_unknowns(answers)
        except Unanswered as stuck:
            plain = ask(stuck.value, stuck.signs)
            return plain if plain.form.linear else _about_maxima(answers, stuck) or plain

    return step


def _paths(start: _Path, step: Step, most: int) -> int:
    """Knuth's estimate, from a few random descents."""
    rng, total = random.Random(0), 0
    for _ in range(_DESCENTS):
        path, weight = start, 1
        while isinstance(asked := step(path), Comparison) and weight < 1000 * most:
            open_ways = [way for answer in (True, False) if (way := path.given(asked, answer))]
            if not open_ways:
                break
            path, weight = rng.choice(open_ways), weight * len(open_ways)
        total += weight
    return total // _DESCENTS


def unfolded(problem: Problem, most: int = _MAX_PATHS, allowance: int = _ALLOWANCE) -> Cases:
    within(max(problem.d, len(problem.listed)), MAX_TREE_OUTCOMES, "the number of outcomes or options for a tree")
    with counted(allowance):
        start, step = _Path(problem.no_answers, []), _stepper(problem)
        within(_paths(start, step, most), most, "the number of paths through the rule")
        return unfold(start, step)


def supplied_tree(problem: Problem) -> Cases | None:
    """None for a function, whose own tree serves. The kernel checks the tree when it checks the certificate."""
    if isinstance(problem.rule, Function):
        return None
    cases = unfolded(problem)
    problem._trees[cases] = problem.guarded(cases.tree)
    return cases


def _of_extremes(problem: Problem, side: int) -> Tree:
    """ "X holds a best option" is a condition as it stands, and so needs no unfolding."""
    entries, builder = problem.unknown_entries, Builder()

    def holds(sides: Sequence[str]) -> Condition:
        rivals = [e.utility for e in entries if e.side not in sides]
        own = (e.utility for e in entries if e.side in sides)
        return Junction("any", tuple(Junction("all", tuple(asking(x - y, side | EQ) for y in rivals)) for x in own))

    neither = builder.guard(holds(B), "B", "tie") if any(e.side == "other" for e in entries) else "B"
    return builder.tree(builder.guard(holds(A), builder.guard(holds(B), "tie", "A"), neither))


def linear_tree(problem: Problem, most: int) -> Tree | None:
    """Behind the space's constraints, if it has so few paths and asks about linear forms alone."""
    side, holds = (isinstance(problem.rule, Score) and extreme_rule(problem.rule)) or (0, False)
    if holds and len(problem.listed) <= _FEW_OPTIONS:
        return problem.guarded(_of_extremes(problem, side))
    try:
        tree = problem.guarded(unfolded(problem, min(most, _MAX_PATHS), _ALLOWANCE // 10).tree)
    except TooLarge:
        return None
    return tree if all(fork.form.linear for fork in tree.forks) else None
