"""Conjectures B.13, C.8 and D.13."""

import itertools
from collections.abc import Iterator
from fractions import Fraction

from ..api.operations import orbit
from ..api.problem import Problem
from . import problems
from .audit import EXACT, EXHAUSTIVE, INSTANCES, Audit, Claim, count, proved, provided, settle
from .problems import LOTTERIES, MIRRORED, PACMAN, Keys


def _bases() -> Iterator[tuple[Keys, int]]:
    """Problems that meet the repaired B.13, with masses in proportion to 1, 2 or 3."""
    pairs = {"outcomes": list("abcd"), "A": ["a", "b"], "B": ["c", "d"]}
    for keys, n in ((PACMAN, 2), (LOTTERIES, 2), (pairs, 1)):
        a, b, other = keys["A"], keys["B"], keys.get("other", [])
        for in_a in itertools.combinations_with_replacement((1, 2, 3), len(a)):
            for in_b in itertools.combinations_with_replacement(range(max(in_a), 4), len(b)):
                masses = [*in_a, *in_b, *[2] * len(other)]
                base = {x: Fraction(m, sum(masses)) for x, m in zip([*a, *b, *other], masses, strict=True)}
                for q in ("1/5", "2/5", "3/5"):
                    yield {**keys, "rule": {"name": "quantilizer", "q": q, "base": base}}, n


def b_13(audit: Audit) -> None:
    crowded = {**MIRRORED, "other": ["x", "y"]}
    base = {"a": "1/5", "b": "1/5", "x": "1/5", "y": "2/5"}
    keys = {**crowded, "rule": {**problems.QUANTILIZER, "base": base}}
    # With a uniform base the copy is certified, and keeps C: those are A.11's premises.
    uniform = settle({**crowded, "rule": problems.QUANTILIZER}, n=1)
    premises = uniform.distributions and Fraction(base["b"]) >= Fraction(base["a"])
    result = audit.certify("crowded-quantilizer", keys, claim="tendency", n=1)
    audit.test(
        provided(premises, proved(result)),
        EXACT,
        "A = {(2/3, 1/3)} and B = {(1/3, 2/3)} with mass 1/5 each, and (1, 0) and (0, 1) with masses 1/5 and 2/5. "
        f"At q = 2/5 the orbit of (1, 0) counts {count(orbit(Problem(**keys), (1, 0)))}.",
    )
    results = [settle(keys, claim="tendency", n=n) for keys, n in _bases()]
    text = f"{sum(r.verdict == 'proved' for r in results)} of {len(results)} are certified: Pac-Man, two copies of a "
    audit.test_repair(proved(*results), INSTANCES, f"{text}lottery and two pairs, over bases and three values of q.")


def _set_systems(m: int, n: int) -> tuple[int, int]:
    """The lemma's core. Monotonicity makes each m-set lose that is disjoint from a winning one."""
    sets = list(map(frozenset, itertools.combinations(range(m + n), m)))
    families: list[list[frozenset[int]]] = [[]]
    for candidate in sets:
        families += [[*winning, candidate] for winning in families if all(candidate & w for w in winning)]
    losing = (sum(any(not s & w for w in winning) for s in sets) for winning in families)
    return len(families), sum(m * lost < n * len(winning) for winning, lost in zip(families, losing, strict=True))


def d_13(audit: Audit) -> None:
    keys = {**MIRRORED, "other": ["y"], "rule": problems.OPTIMAL}
    premises = settle({**MIRRORED, "rule": problems.OPTIMAL}, n=1).distributions  # B holds one copy of A
    result = audit.certify("third-option", keys, claim="tendency", n=1)
    audit.test(
        provided(premises, proved(result)),
        EXACT,
        "With m = n = 1, A = {(2/3, 1/3)}, B = {(1/3, 2/3)} and the further option (0, 1), the orbit of (1, 0) "
        f"counts {count(orbit(Problem(**keys), (1, 0)))}.",
    )
    tried, wrong = map(sum, zip(*(_set_systems(m, n) for m in (1, 2, 3) for n in range(m, 7 - m)), strict=True))
    text = f"Of the {tried} ways in which any monotone rule could pick winning sets for m + n ≤ 6, {wrong} break it."
    audit.test_repair(not wrong, EXHAUSTIVE, text)
    natural = {"outcomes": {"few": 2, "many": 3}, "A": ["few"], "B": ["many"], "rule": problems.OPTIMAL}
    result = audit.certify("two-against-three", natural, claim="tendency", n="3/2")
    audit.test_repair(proved(result), INSTANCES, f"The paper's example, 2 against 3 at 3/2, is {result.verdict}.")


B_13 = Claim(
    "B.13",
    "Conjecture: A.11.7 holds for any base that gives each option of B at least the mass of each option of A.",
    b_13,
    repair="Also ask that each φ_i maps A ∪ B onto itself, and keeps the base outside it.",
    remark="The authors offer it as a conjecture; nothing in the paper rests on it.",
)
C_8 = Claim(
    "C.8",
    "How can Lemma C.7 be unified with a lemma of an earlier paper?",
    remark="This is a question, so there is nothing to check.",
)
D_13 = Claim(
    "D.13",
    "Conjecture: if A has m parts and B holds n copies of each, optimal has tendency n/m, whatever C is.",
    d_13,
    repair="It holds when A and B are m and n ≥ m distinct outcomes, and every permutation of those keeps C and Θ. "
    "This is the fractional copies lemma, which the manual proves for any monotone rule that reads only utilities.",
    remark="The authors offer it as a conjecture; nothing in the paper rests on it.",
)
