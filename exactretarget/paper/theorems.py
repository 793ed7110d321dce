"""The general results: Proposition 3.4, Theorem 3.6, Proposition A.11, Theorem A.13 and the lemmas of Appendix B."""

import itertools
from collections.abc import Iterator, Mapping, Set
from functools import cache, partial
from typing import Any

from ..api.operations import orbit
from ..api.problem import Problem
from ..api.results import Orbit
from ..kernel.group import Group, Point
from . import problems
from .audit import EXHAUSTIVE, INSTANCES, Audit, Claim, figures, proved, settle
from .problems import FIRST_ACTION, LOTTERIES, PACMAN, Keys

_SEEDS = [(2, 1, 0), (1, 0, 0), (1, 0, 0, 0), (1, 1, 0, 0)]


def _most_disjoint(images: list[frozenset[Point]]) -> int:
    rests = ([other for other in images[i + 1 :] if not other & image] for i, image in enumerate(images))
    return max((1 + _most_disjoint(rest) for rest in rests), default=0)


@cache
def _labellings() -> list[tuple[int, int, int, bool]]:
    """(degree, |X|, |Y|, whether Θ is closed) for every f on a few orbits, by Definition 3.5 alone.

    The checker takes Theorem 3.6 for granted, so it has no part in this.
    """
    found = []
    for seed in _SEEDS:
        group = Group(len(seed))
        points, elements = group.orbit(seed), group.elements()
        for labels in itertools.product(("A", "B", "tie", "outside"), repeat=len(points)):
            X, Y = ({p for p, label in zip(points, labels, strict=True) if label == side} for side in "AB")
            images = {frozenset(tuple(x[i] for i in g) for x in X) for g in elements}
            if X:
                degree = _most_disjoint([image for image in images if image <= Y])
                found.append((degree, len(X), len(Y), "outside" not in labels))
    return found


def _counting(audit: Audit, simple: bool) -> None:
    cases = [(1 if simple else n, x, y) for n, x, y, closed in _labellings() if n and (closed or not simple)]
    wrong = sum(y < n * x for n, x, y in cases)
    text = f"Of the {len(cases)} retargetable ways to assign winners on {len(_SEEDS)} orbits of up to 6 points, "
    audit.test(bool(cases) and not wrong, EXHAUSTIVE, f"{text}{wrong} lack the tendency.")


def _distributions(rule: Keys) -> Iterator[Orbit]:
    vectors = list(itertools.product((0, 3, 4), repeat=3))
    for first in itertools.combinations_with_replacement((0, 3, 4), 3):
        for second, weights in itertools.product(vectors, (("1/2", "1/2"), ("1/3", "2/3"))):
            atoms = [{"weight": w, "point": p} for w, p in zip(weights, (first, second), strict=True)]
            yield orbit(Problem(**PACMAN, rule=rule, space={"distribution": atoms}))


def _points(keys: Keys) -> Iterator[Orbit]:
    problem = Problem(**keys)
    return (orbit(problem, p) for p in itertools.combinations_with_replacement(range(5), len(keys["outcomes"])))


def _recount(audit: Audit, orbits: Iterator[Orbit], n: int, what: str) -> None:
    """A copies certificate never evaluates the rule, so the conclusion is also counted out."""
    counted = list(orbits)
    wrong, ties = sum(n * o.A > o.B for o in counted), sum(o.tie > 0 for o in counted)
    text = f"Of {len(counted)} orbits of {what}, {ties} of them with exact ties, {wrong} lack {n}-fold tendency."
    audit.test(not wrong, EXHAUSTIVE, text)


def a_11(audit: Audit, rule: Keys, distributions: bool) -> None:
    named = {"pacman": (PACMAN, 2), "first-action": (FIRST_ACTION, 4), "lotteries": (LOTTERIES, 2)}
    results = [audit.certify(name, {**keys, "rule": rule}, n=n) for name, (keys, n) in named.items()]
    covered = not distributions or all(r.distributions or r.degree.lower == float("inf") for r in results)
    text = "Pac-Man at n = 2, the first action at n = 4 and two copies of a lottery at n = 2 are certified"
    audit.test(proved(*results) if covered else None, INSTANCES, f"{text}{' for every distribution' * distributions}.")
    _recount(audit, _points({**LOTTERIES, "rule": rule}), 2, "the lotteries on {0, …, 4}^4")
    if distributions:
        _recount(audit, _distributions(rule), 2, "two-atom distributions on {0, 3, 4}^3 for Pac-Man")


def closest_to_seven(X: Set[str], u: Mapping[str, Any]) -> Any:
    gap = min(abs(value - 7) for value in u.values())
    nearest = [option for option in u if abs(u[option] - 7) == gap]
    return sum(option in X for option in nearest) / len(nearest)


def median(X: Set[str], u: Mapping[str, Any]) -> Any:
    middle = [option for option in u if u[option] == sorted(u.values())[len(u) // 2]]
    return sum(option in X for option in middle) / len(middle)


def best_utility(X: Set[str], u: Mapping[str, Any]) -> Any:
    return max(u[option] for option in X)


def total_gain(X: Set[str], u: Mapping[str, Any]) -> Any:
    return sum(max(u[option], 0) for option in X)


def _traced(audit: Audit, *functions: Any) -> None:
    for function in functions:
        results = [settle({**keys, "rule": function}, n=2) for keys in (PACMAN, LOTTERIES)]
        text = f"The traced rule {function.__name__} at n = 2, on Pac-Man and on two copies of a lottery: "
        audit.test(proved(*results), INSTANCES, f"{text}{' and '.join(r.verdict for r in results)}.")


def a_13(audit: Audit) -> None:
    _traced(audit, closest_to_seven, median)


def b_9(audit: Audit) -> None:
    _traced(audit, best_utility, total_gain)
    shared = {**PACMAN, "A": ["ghost", "nothing"], "B": ["apple", "cherry", "nothing"], "options": {"nothing": {}}}
    result = audit.certify("shared-option", {**shared, "rule": problems.FRAC_OPTIMAL}, n=2)
    audit.test(proved(result), INSTANCES, f"Two copies that share an option have {figures(result)}.")


SECTION_3 = [
    Claim("3.4", "A simply retargetable function has 1-fold tendency.", partial(_counting, simple=True)),
    Claim("3.6", "An n-retargetable function has n-fold tendency.", partial(_counting, simple=False)),
]
_ITEMS = [
    problems.OPTIMAL,
    problems.FRAC_OPTIMAL,
    problems.ANTI_OPTIMAL,
    problems.BOLTZMANN,
    problems.BEST_OF_K,
    problems.SATISFICE,
    problems.QUANTILIZER,
]
APPENDIX_A = [
    *(
        Claim(
            f"A.11.{item}",
            f"If B holds n copies of A by involutions that keep C, then {rule['name']} has n-fold tendency over "
            + ("distributions." if item < 7 else "ℝ^d, under a uniform base."),
            partial(a_11, rule=rule, distributions=item < 7),
        )
        for item, rule in enumerate(_ITEMS, 1)
    ),
    Claim("A.13", "The same holds for any selection probability that reads only expected utilities.", a_13),
]
B_9 = Claim("B.9", "n copies give tendency n to any f that grows with its set and moves along with θ.", b_9)
# These speak of arbitrary functions, so Lean's proof is all their evidence.
B_1_TO_6 = [
    Claim("B.1", "Raising f(B) and lowering f(A) keeps a tendency."),
    Claim("B.2", "Negating both sides turns a tendency round."),
    Claim("B.3", "Tendency n gives f(B) ≥ f(A) on at least n/(n + 1) of each orbit."),
    Claim("B.5", "If f rises under joint permutation, or is invariant, then so is its expectation."),
    Claim("B.6", "An increasing function of such functions is one too, and grows with its set if they do."),
]
B_10_AND_11 = [
    Claim("B.10", "Fixing an argument that the permutations keep leaves a function rising under them, or invariant."),
    Claim("B.11", "A function that reads only expected utilities is invariant under joint permutation."),
]
