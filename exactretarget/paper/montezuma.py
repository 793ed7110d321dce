"""Sections 4.3 and C.2 to C.4, computed on the model in `temple`."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction

from ..api.operations import orbit
from ..api.problem import Problem
from ..api.results import Result
from ..kernel.arithmetic import AT_A_POINT
from ..kernel.score import Entry
from ..notation.definitions import built_in
from .audit import EXACT, EXHAUSTIVE, INSTANCES, Audit, Claim, count, figures, proved, provided, refuted, settle
from .problems import FRAC_OPTIMAL, Keys
from .temple import ITEMS, ROOMS, Observation, Temple, inventory

Counts = Mapping[tuple[int, ...], int]
TEMPLE = Temple()
_NOTHING = (0, 0, 0, 0)
_KEY, *_OTHER_ITEMS = (tuple(int(item == only) for item in ITEMS) for only in ITEMS)
_MODEL = "It is computed on a small model of the temple, not on the Atari game."


def featurized(stay: Counts, leave: Counts) -> Keys:
    """Reward linear in the inventory, and a uniform choice among the best observations."""
    sides = [{f"{name}_{inventory(f)}": f for f in c if c[f]} for name, c in (("stay", stay), ("leave", leave))]
    return {
        "outcomes": ITEMS,
        "A": list(sides[0]),
        "B": list(sides[1]),
        "options": {k: {i: x for i, x in zip(ITEMS, f, strict=True) if x} for side in sides for k, f in side.items()},
        "multiplicity": {k: c[f] for side, c in zip(sides, (stay, leave), strict=True) for k, f in side.items()},
        "rule": FRAC_OPTIMAL,
    }


def section_4_3(audit: Audit) -> None:
    four_rooms = Temple({room: ROOMS[room] for room in ("cellar", "armoury")})
    keys = {**featurized(*four_rooms.feature_counts()), "space": {"each": "x > 0", "distinct": True}}
    result = audit.certify("four-rooms", keys, claim="simple")
    vacuous = " It is vacuous: a key with a sword always wins, so A never does." * (result.degree.lower == float("inf"))
    audit.test(proved(result), INSTANCES, f"On four rooms of the model it is {result.verdict}.{vacuous}")


def _observations(audit: Audit) -> tuple[int, Result]:
    stay, leave = (list(map(str, side)) for side in (TEMPLE.O_stay, TEMPLE.O_leave))
    n, keys = len(leave) // len(stay), {"outcomes": stay + leave, "A": stay, "B": leave, "rule": FRAC_OPTIMAL}
    return n, audit.certify("observations", keys, claim="tendency")


def c_4(audit: Audit) -> None:
    n, result = _observations(audit)
    sizes = f"|O_stay| = {len(TEMPLE.O_stay)} and |O_leave| = {len(TEMPLE.O_leave)}"
    audit.test(result.tendency.lower >= n, INSTANCES, f"The model has {sizes}, so n = {n}; it has {figures(result)}.")


def _misplaced(temple: Temple) -> int:
    """Paths that stay but end outside O_stay, or that end in O_leave without leaving."""
    stay, leave = set(temple.O_stay), set(temple.O_leave)
    return sum(n for (o, left), n in temple.paths.items() if not left and (o not in stay or o in leave))


def c_5(audit: Audit) -> None:
    wrong = sum(_misplaced(Temple(horizon=horizon)) for horizon in range(TEMPLE.horizon + 1))
    returning = sum(n for (o, left), n in TEMPLE.paths.items() if left and o in TEMPLE.O_stay)
    audit.test(
        not wrong,
        EXHAUSTIVE,
        f"Of all the model's paths of up to {TEMPLE.horizon} steps, {wrong} break either inclusion, which settles it "
        f"for every way of choosing paths. It can be strict: {returning:,} paths leave and come back into O_stay.",
    )


def c_6(audit: Audit) -> None:
    n, result = _observations(audit)
    text = f"On the model, C.5 holds path by path and C.4 is certified at n = {n}; Lemma B.1 joins the two."
    audit.test(provided(not _misplaced(TEMPLE), result.tendency.lower >= n), INSTANCES, text)

    def staying(o: Observation) -> Fraction:
        return Fraction(TEMPLE.paths[o, False], TEMPLE.paths[o, False] + TEMPLE.paths[o, True])

    chances = list(map(staying, TEMPLE.O_stay + TEMPLE.O_leave))
    for best in (1, 2):
        leads = [2 * sum(top) - best for top in itertools.combinations(chances, best)]  # stay minus leave
        y, x = sum(lead < 0 for lead in leads), sum(lead > 0 for lead in leads)
        text = f"For the events themselves, rewards with {best} best observations count (leave, stay) = ({y}, {x})."
        audit.test(y >= n * x, EXACT, text)


def c_7(audit: Audit) -> None:
    rule = built_in("frac-optimal")

    def share(members: list[tuple[int, int]], chosen: set[int]) -> Fraction:
        entries = [Entry(rank, "A" if part in chosen else "B", 1, 0) for rank, part in members]
        return rule.values(AT_A_POINT, entries, lambda _: 0)[0]  # type: ignore[return-value]

    tried = wrong = 0
    for size in range(1, 7):
        # A member is (the rank of its utility, its part): 0 for X, 1 for the rest of Y′, 2 for the rest of Y.
        for members in itertools.combinations_with_replacement(itertools.product(range(size), range(3)), size):
            inner = [member for member in members if member[1] < 2]
            if inner and len({rank for rank, _ in members}) == members[-1][0] + 1:
                tried += 1
                wrong += not share(list(members), {0}) <= share(inner, {0}) <= share(list(members), {0, 2})
    audit.test(not wrong, EXHAUSTIVE, f"Of all {tried:,} patterns of ties and subsets for |Y| ≤ 6, {wrong} break it.")


def _as_assumed(stay: Counts, leave: Counts) -> bool:
    return set(stay) == {_NOTHING, _KEY} and all(leave.get(f) for f in (_NOTHING, *_OTHER_ITEMS))


def _as_repaired(stay: Counts, leave: Counts) -> bool:
    items = all(leave[f] + leave.get(_KEY, 0) >= stay[_KEY] for f in _OTHER_ITEMS)
    return _as_assumed(stay, leave) and leave[_NOTHING] >= stay[_NOTHING] and items


def _small_counts() -> Iterator[tuple[Counts, Counts]]:
    for keys, empty, keys_outside, empty_outside in itertools.product((1, 2, 3), (1, 2), (0, 1), (1, 2)):
        for items in itertools.combinations_with_replacement((1, 2), 3):
            outside = {_NOTHING: empty_outside, _KEY: keys_outside, **dict(zip(_OTHER_ITEMS, items, strict=True))}
            yield {_NOTHING: empty, _KEY: keys}, outside


def c_9(audit: Audit) -> None:
    pits = Temple({room: item for room, item in ROOMS.items() if item != "key"}, pits=True)
    stay, leave = pits.feature_counts()
    keys, point = featurized(stay, leave), (2, 2, 1, 1)
    result = audit.certify("pits", keys, claim="tendency", n=3)
    # At this orbit the best observations show an item, so leave and stay are the same events as O_leave and O_stay.
    exact = all(not pits.paths[o, True] for o in pits.O_stay if any(o.features))
    audit.test(
        provided(_as_assumed(stay, leave) and exact, proved(result)),
        EXACT,
        f"Let the sword, torch and amulet lie in pits. The model then meets the paper's assumptions, with "
        f"{stay[_KEY]} observations of the key inside and {leave[_OTHER_ITEMS[0]]} of each other item outside. "
        f"The orbit of {point} counts {count(orbit(Problem(**keys), point))}.",
    )
    result = audit.certify("temple", featurized(*TEMPLE.feature_counts()), claim="tendency", n=3)
    text = f"The model without pits meets the condition, and tendency 3 is {result.verdict}."
    audit.test_repair(provided(_as_repaired(*TEMPLE.feature_counts()), proved(result)), INSTANCES, text)
    results = [settle(featurized(*c), claim="tendency", n=3) for c in _small_counts() if _as_repaired(*c)]
    text = f"{sum(r.verdict == 'proved' for r in results)} of {len(results)} small counts that meet it are certified."
    audit.test_repair(proved(*results), INSTANCES, text)


def dqn(audit: Audit) -> None:
    met = Counter(o.features for o in Temple(horizon=1).reachable(may_leave=True))
    keys = {**featurized(*TEMPLE.feature_counts()), "rule": {"name": "stubborn", "choice": "stay_empty"}}
    result = audit.certify("short-sighted", keys)
    audit.test(
        provided(set(met) == {_NOTHING}, refuted(result)),
        INSTANCES,
        "A learner that explores one step of the model meets no item, so it gets the same rewards under every θ. "
        f"If it then stays, it has {figures(result)}.",
    )


SECTION_4_3 = Claim(
    "4.3",
    "With distinct positive item weights, a learner that explores four rooms is simply retargetable to leaving.",
    section_4_3,
    remark=_MODEL,
)
C_4_TO_7 = [
    Claim("C.4", "frac-optimal over final observations has tendency ⌊|O_leave|/|O_stay|⌋.", c_4, remark=_MODEL),
    Claim("C.5", "p(stay) ≤ p(O_stay), and p(O_leave) ≤ p(leave).", c_5, remark=_MODEL),
    Claim("C.6", "C.4's tendency holds for the events leave and stay as well.", c_6, remark=_MODEL),
    Claim("C.7", "For X ⊆ Y′ ⊆ Y and F = frac-optimal: F(X|Y) ≤ F(X|Y′) ≤ F(X ∪ (Y∖Y′)|Y).", c_7),
]
C_9 = Claim(
    "C.9",
    "With reward linear in (key, sword, torch, amulet), a uniform choice among the best observations has 3-fold "
    "tendency to leave, on ℝ^4.",
    c_9,
    repair="Also ask for at least as many empty-handed observations outside as inside; and, for each other item, "
    "that those outside showing only it or only a key be at least as many as those inside with a key.",
    remark=f"The printed proof shares ties among feature vectors; the rule shares them among observations. {_MODEL}",
)
DQN = Claim(
    "dqn",
    "Section C.4: a learner that never meets a reward cannot be retargeted by it.",
    dqn,
    remark=f"This is about a rule that ignores θ. Whether DQN is one is an empirical question. {_MODEL}",
)
