"""A rule's decision tree: evaluate it on unknowns, and ask whatever it is stuck on."""

import random
from collections.abc import Callable

from ...kernel.answers import Answers, Unanswered
from ...kernel.limits import TooLarge, metered, within
from ...kernel.linear import Comparison, asking
from ...kernel.problem import MAX_TREE_OUTCOMES, Problem
from ...kernel.rules import Function, Score
from ...kernel.signs import EQ, GT, LT
from ...kernel.term import Node, nodes_of, variable
from ...kernel.tree import Cases, Tree
from ...supply.cases import levels, unfold

_MAX_PATHS = 60_000
_ALLOWANCE = 80_000_000
_DESCENTS = 12
Step = Callable[[Answers], Comparison | str]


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

    def step(answers: Answers) -> Comparison | str:
        try:
            levels(ranked, answers)
            return problem.winner_on_unknowns(answers)
        except Unanswered as stuck:
            return _about_maxima(answers, stuck) or asking(stuck.value, stuck.signs)

    return step


def _paths(start: Answers, step: Step, most: int) -> int:
    """Knuth's estimate, from a few random descents."""
    rng, total = random.Random(0), 0
    for _ in range(_DESCENTS):
        answers, weight = start, 1
        while isinstance(asked := step(answers), Comparison) and weight < 1000 * most:
            open_ways = [way for answer in (True, False) if (way := answers.given(asked, answer))]
            if not open_ways:
                break
            answers, weight = rng.choice(open_ways), weight * len(open_ways)
        total += weight
    return total // _DESCENTS


def unfolded(problem: Problem, most: int = _MAX_PATHS, allowance: int = _ALLOWANCE) -> Cases:
    within(max(problem.d, len(problem.listed)), MAX_TREE_OUTCOMES, "the number of outcomes or options for a tree")
    with metered(allowance):
        step = _stepper(problem)
        within(_paths(problem.no_answers, step, most), most, "the number of paths through the rule")
        return unfold(problem.no_answers, step)


def supplied_tree(problem: Problem) -> Cases | None:
    """None for a function, whose own tree serves. The kernel checks the tree when it checks the certificate."""
    if isinstance(problem.rule, Function):
        return None
    cases = unfolded(problem)
    problem._trees[cases] = problem.guarded(cases.tree)
    return cases


def linear_tree(problem: Problem, most: int) -> Tree | None:
    """Behind the space's constraints, if it has so few paths and asks about linear forms alone."""
    try:
        tree = problem.guarded(unfolded(problem, min(most, _MAX_PATHS), _ALLOWANCE // 10).tree)
    except TooLarge:
        return None
    return tree if all(fork.form.linear for fork in tree.forks) else None
