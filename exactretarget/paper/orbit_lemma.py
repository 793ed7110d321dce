"""Lemma B.7, and Table 3, which illustrates it."""

import itertools
from collections.abc import Mapping, Sequence

from ..kernel.group import Group, Permutation, Point, swap
from .audit import EXACT, EXHAUSTIVE, Audit, Claim, figures, proved, provided

Values = Mapping[Point, Sequence[int]]  # θ ↦ f(A), then f(B*_i) for each i, then f(B)


def failing_items(f: Values, family: Sequence[Permutation], everywhere: bool = False) -> set[int]:
    """Which of the lemma's four items fail. `everywhere` asks for item 1 even where A does not win."""
    failing = set()
    for theta, (a, *stars, b) in f.items():
        for i, phi in enumerate(family):
            image = f.get(phi.action(len(theta))(theta))
            if image is None:
                failing |= {2} if a > b else set()
                continue
            tests = {
                1: a <= image[1 + i] or not (everywhere or a > b),
                3: stars[i] <= b,
                4: a >= b or all(stars[j] <= image[1 + j] for j in range(len(stars)) if j != i),
            }
            failing.update(item for item, holds in tests.items() if not holds)
    return failing


def _csv(outcomes: Sequence[str], f: Values) -> str:
    rows: list[Sequence[object]] = [
        [*outcomes, "A", "B"],
        *([*theta, values[0], values[-1]] for theta, values in f.items()),
    ]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


# As printed: θ, then f of {ghost}, {apple}, {cherry} and {apple, cherry}.
_TABLE_3 = {
    (1, 3, 2): (1, 0, 0, 0),
    (3, 1, 2): (0, 2, 2, 2),
    (2, 3, 1): (0, 2, 2, 2),
    (2, 1, 3): (1, 0, 0, 0),
    (1, 2, 3): (0, 2, 2, 2),
    (3, 2, 1): (1, 0, 0, 0),
}


def table_3(audit: Audit) -> None:
    outcomes, family = ["ghost", "apple", "cherry"], [swap(0, 1), swap(0, 2)]
    one, two = (phi.action(3) for phi in family)
    first, second, star = (1, 3, 2), (2, 1, 3), (3, 2, 1)
    rows = {"θ′": first, "φ1·θ′": one(first), "φ2·θ′": two(first), "θ″": second, "φ1·θ″": one(second), "θ*": star}
    f: Values = {theta: (0, 2, 2, 2) if "φ" in name else (1, 0, 0, 0) for name, theta in rows.items()}
    header = ["", "θ", "{ghost}", "{apple}", "{cherry}", "{apple, cherry}"]
    audit.tables.append([header, *([name, str(theta), *map(str, f[theta])] for name, theta in rows.items())])
    agrees = list(f.items()) == list(_TABLE_3.items()) and one(first) == two(second)
    result, failing = audit.certify("table", {"outcomes": outcomes}, _csv(outcomes, f)), failing_items(f, family)
    audit.test(
        agrees and failing == {4} and 1 <= result.tendency.lower <= result.tendency.upper < 2,
        EXACT,
        f"The rows {'agree' if agrees else 'differ'}; of B.7's items {sorted(failing)} fail; {figures(result)}.",
    )


def _repaired(seed: Point, n: int, levels: int) -> tuple[int, int]:
    """Over every f on one orbit: how many meet the repaired items, and how many of those lack the tendency."""
    d = len(seed)
    points, involutions = (
        Group(d).orbit(seed),
        [Permutation(), *itertools.starmap(swap, itertools.combinations(range(d), 2))],
    )
    rows = [row for row in itertools.product(range(levels), repeat=n + 2) if max(row[1:-1]) <= row[-1]]
    met = wrong = 0
    for values in itertools.product(rows, repeat=len(points)):
        f = dict(zip(points, values, strict=True))
        x, y = sum(row[0] > row[-1] for row in values), sum(row[0] < row[-1] for row in values)
        if x and any(not failing_items(f, family, True) for family in itertools.product(involutions, repeat=n)):
            met, wrong = met + 1, wrong + (y < n * x)
    return met, wrong


def lemma_b7(audit: Audit) -> None:
    f: Values = {(1, 0): (1, 0, 0), (0, 1): (1, 1, 1)}
    result = audit.certify("two-points", {"outcomes": ["x", "y"]}, _csv("xy", f), claim="tendency")
    audit.test(
        provided(not failing_items(f, [swap(0, 1)]), proved(result)),
        EXACT,
        "Two points that a swap exchanges, with (f(A), f(B)) = (1, 0) and (1, 1), meet all four items with "
        f"B* = B. They have {figures(result)}.",
    )
    for seed, n, levels in [((1, 0), 1, 4), ((1, 0, 0), 1, 3), ((1, 0, 0), 2, 2)]:
        met, wrong = _repaired(seed, n, levels)
        scope = f"on the orbit of {seed} with n = {n} and values below {levels}"
        text = f"Of the {met} functions {scope} that meet the items and let A win, {wrong} lack the tendency."
        audit.test_repair(provided(met > 0, not wrong), EXHAUSTIVE, text)


TABLE_3 = Claim(
    "table-3", "A tabulated f meets Lemma B.7 except for item 4, and has 1-fold but not 2-fold tendency.", table_3
)
B_7 = Claim(
    "B.7",
    "Four conditions on n involutions give tendency n. The first, f(A|θ) ≤ f(B*_i|φ_i·θ), is asked only where A wins.",
    lemma_b7,
    repair="Ask for item 1 at every point of the orbit.",
    remark="The printed proof uses item 1 at φ_i·θ, where A need not win. Lemma B.9 supplies it everywhere, so "
    "B.9 and the theorems that rest on it are unaffected.",
)
