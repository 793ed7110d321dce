"""Appendix C.1: the ε-greedy bandit."""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from typing import Any

from flint import fmpq

from ..api.operations import orbit
from ..api.problem import Problem
from ..exports.report.orbit_table import rounded
from .audit import EXACT, EXHAUSTIVE, INSTANCES, Audit, Claim, count, proved, provided, settle
from .polynomials import EPSILON, PLACES, Interval, chance, first_failure, positive
from .problems import Keys

TRIALS = 100
MODES = ("others", "all")
CLASSES = {"best reward > c": 1, "best reward = c": 0, "best reward < c": -1}
Bandit = tuple[tuple[int, int], ...]  # (reward, initial value) for each arm, the best first

_cached_chance = cache(chance)


def _equal_initials(side: int) -> Iterator[Bandit]:
    """Every order of five rewards with one strictly best, and of the initial value c, with best − c of this sign."""
    for drops in itertools.product((0, 2), repeat=3):
        rewards = list(itertools.accumulate((0, 2, *drops), lambda reward, drop: reward - drop))
        for c in range(rewards[-1] - 1, 0) if side > 0 else [-side]:
            yield tuple((reward, c) for reward in rewards)


def _printed_bound(trials: int) -> Any:
    return 1 - (1 - EPSILON / 4) ** trials


def threshold(side: int, explore: str) -> Interval | None:
    """The ε up to which the printed bound holds for every reward vector of a class."""
    least = None
    for arms in _equal_initials(side):
        margin = _cached_chance(arms, TRIALS, explore) - _printed_bound(TRIALS)
        if least is None or least[0]:  # only a lower failure matters, and ruling one out is quick
            least = first_failure(margin, high=least[0] if least else Fraction(1)) or least
    return least


def _shown(interval: Interval | None) -> str:
    if interval is None or interval[0] == interval[1]:
        return f"ε = {interval[0]}" if interval else "every ε"
    return f"ε in ({rounded(interval[0], PLACES)}, {rounded(interval[1], PLACES)})"


def _meets_repair(arms: Bandit, trials: int, explore: str) -> bool:
    found = _cached_chance(arms, trials, explore)
    zero, turn, one = Fraction(0), Fraction(4, 5), Fraction(1)  # ε/4 = 1 − ε at the turn
    pieces = (
        [(EPSILON / 4, zero, turn), (1 - EPSILON, turn, one)] if explore == "others" else [(EPSILON / 5, zero, one)]
    )
    return not any(first_failure(found - 1 + (1 - r) ** trials, a, b) for r, a, b in pieces)


def c_1(audit: Audit) -> None:
    small, bound = chance(((2, 0), *[(1, 0)] * 4), 5, "others")(1), _printed_bound(5)(1)
    text = f"With rewards (2, 1, 1, 1, 1), initial values 0, ε = 1 and T = 5, the chance is {small} against {bound}."
    audit.test(small >= bound, EXACT, text)
    shortfall = _printed_bound(TRIALS) - chance(((2, 0), (1, 3), *[(1, 0)] * 3), TRIALS, "others")
    formula = shortfall == EPSILON**TRIALS * (1 - fmpq(3, 4) ** TRIALS)
    by = " by ε^T·(1 − (3/4)^T)" * formula
    below = f"falls short{by} at every ε > 0" if positive(shortfall) else "meets the bound at some ε"
    text = f"With initial values (0, 3, 0, 0, 0) instead and T = {TRIALS}, the chance {below}."
    audit.test(first_failure(-shortfall) is None, EXACT, text)
    header = [f"Equal initial values c, T = {TRIALS}: the bound holds up to", *(f'explore = "{m}"' for m in MODES)]
    audit.tables.append([header, *([k, *(_shown(threshold(s, m)) for m in MODES)] for k, s in CLASSES.items())])
    others = itertools.combinations_with_replacement(itertools.product(range(2), range(3)), 4)
    unequal = [((3, start), *rest) for rest in others for start in range(5)]
    for what, bandits, trials in (
        ("every order with equal", list(_equal_initials(1)), TRIALS),
        ("unequal", unequal, 5),
    ):
        wrong = sum(not _meets_repair(arms, trials, mode) for arms in bandits for mode in MODES)
        text = f"For all ε, as polynomials: {wrong} of {2 * len(bandits)} bandits break it ({what} initial values, "
        audit.test_repair(not wrong, EXHAUSTIVE, f"{text}T = {trials}, both kinds of exploration).")


_ARMS: Keys = {"outcomes": ["a1", "a2", "a3", "a4", "a5"], "A": ["a1"], "B": ["a2", "a3", "a4", "a5"]}
_RULE = {"name": "bandit", "epsilon": "1/10", "trials": TRIALS}


def c_2_or_3(audit: Audit, claim: str) -> None:
    keys, point = {**_ARMS, "rule": {**_RULE, "initial": {"a1": 1}}}, (1, 1, 0, 0, 0)
    result = audit.certify("head-start", keys, claim=claim, n=4)
    # A wins at the four points where its arm pays 1, which leaves B at most six.
    always = positive(2 * chance(((1, 1), (1, 0), *[(0, 0)] * 3), TRIALS, "others") - 1)
    text = f"If a1 starts at 1 and the rest at 0, the orbit of {point} counts {count(orbit(Problem(**keys), point))} "
    audit.test(proved(result), EXACT, f"{text}at ε = 1/10.{' A wins at four of its ten points for every ε.' * always}")
    settings = itertools.product((0, "1/10", "9/10", 1), (1, 5, TRIALS), MODES)
    results = [audit.certify("equal-initials", {**_ARMS, "rule": _RULE}, claim=claim, n=4)]
    results += [
        settle({**_ARMS, "rule": {**_RULE, "epsilon": epsilon, "trials": trials, "explore": mode}}, claim=claim, n=4)
        for epsilon, trials, mode in settings
    ]
    text = (
        f"n = 4 is certified for {len(results)} settings by the copies lemma, whose premises involve neither ε nor T."
    )
    audit.test_repair(provided(all(r.distributions for r in results), proved(*results)), INSTANCES, text)


_EQUAL = "Start every arm at the same value. It then holds for every ε and T."
_REMARK = "The printed proof appeals to symmetry between the arms, which unequal initial values break."
CLAIMS = [
    Claim(
        "C.1",
        "With 5 arms, any initial values and T ≥ 5 trials, the best arm is learned with chance ≥ 1 − (1 − ε/4)^T.",
        c_1,
        repair="If every other arm starts below the best reward, the chance is at least 1 − (1 − r)^T. Here "
        'r = min(ε/4, 1 − ε) when exploring the "others", and ε/5 when exploring "all".',
        remark="The printed proof takes exploring as the least likely way to pull an arm, and assumes that the best "
        "arm, once pulled, outranks every untried one.",
    ),
    Claim("C.2", "That bandit is 4-retargetable on ℝ^5.", partial(c_2_or_3, claim="retargetable"), _EQUAL, _REMARK),
    Claim("C.3", "That bandit has 4-fold tendency on ℝ^5.", partial(c_2_or_3, claim="tendency"), _EQUAL, _REMARK),
]
