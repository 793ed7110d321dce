"""Tables 1 and 2, cell by cell, and the sentence that follows them."""

from fractions import Fraction

from ..api.operations import orbit
from ..api.problem import Problem
from ..exports.report.orbit_table import rounded
from ..kernel import enclosure
from ..kernel.arithmetic import AT_A_POINT
from ..kernel.group import Permutation, Point, swap
from ..kernel.term import Value, as_term
from .audit import EXACT, INSTANCES, Audit, Claim, count, figures, proved
from .problems import ANTI_OPTIMAL, BOLTZMANN, OPTIMAL, PACMAN, SATISFICE, Keys

U = (10, 5, 0)
_RULES = (OPTIMAL, ANTI_OPTIMAL, BOLTZMANN, SATISFICE)

# As printed: each row's utilities, and the outcome in bold.
_TABLE_1 = [
    ((10, 5, 0), "ghost"),
    ((5, 10, 0), "apple"),
    ((0, 5, 10), "cherry"),
    ((10, 0, 5), "ghost"),
    ((0, 10, 5), "apple"),
    ((5, 0, 10), "cherry"),
]
_COLUMNS = [(10, 5, 0), (10, 0, 5), (5, 10, 0), (5, 0, 10), (0, 10, 5), (0, 5, 10)]
# As printed: the row for {ghost, apple}, then the row for {cherry}.
_TABLE_2 = {
    "optimal": ("1 1 1 0 1 0", "0 0 0 1 0 1"),
    "anti-optimal": ("0 1 0 1 1 1", "1 0 1 0 0 0"),
    "boltzmann": ("1 .993 1 .007 .993 .007", ".000 .007 .000 .993 .007 .993"),
    "satisfice": ("1 .5 1 .5 .5 .5", "0 .5 0 .5 .5 .5"),
}


def table_1(audit: Audit) -> None:
    problem, names = {**PACMAN, "rule": OPTIMAL}, PACMAN["outcomes"]
    swaps = {"": Permutation(), "(ghost apple)·": swap(0, 1), "(ghost cherry)·": swap(0, 2)}
    starts = {"u": U, "u′": (10, 0, 5)}
    rows = {f"{by}{name}": phi.action(3)(u) for name, u in starts.items() for by, phi in swaps.items()}

    def best(point: Point) -> str:
        alone = (Problem(**{**problem, "A": [x], "B": [y for y in names if y != x]}) for x in names)
        return " ".join(x for x, p in zip(names, alone, strict=True) if p._source.problem().verdict(point) == "A")

    found = [(point, best(point)) for point in rows.values()]
    audit.tables.append([["", *names, "best"], *([k, *map(str, p), b] for k, (p, b) in zip(rows, found, strict=True))])
    counted, result = orbit(Problem(**problem), U), audit.certify("orbit", {**problem, "space": {"orbit": U}}, n=2)
    same = sum(row == printed for row, printed in zip(found, _TABLE_1, strict=True))
    agrees = same == len(_TABLE_1) and counted.B == 2 * counted.A > 0
    audit.test(agrees and proved(result), EXACT, f"{same} of 6 rows agree, and the orbit counts {count(counted)}.")


def _rounded(value: Value) -> str:
    """Both ends of an enclosure, rounded: one number if the rounding is certain."""
    return "–".join(sorted({rounded(Fraction(end)) for end in enclosure.interval(as_term(value), 20)}))


def _cells(rule: Keys, row: int) -> list[str]:
    problem = Problem(**{**PACMAN, "A": ["ghost", "apple"], "B": ["cherry"]}, rule=rule)._source.problem()
    values = (problem.by_utility.values(AT_A_POINT, problem.entries(x), x.__getitem__) for x in _COLUMNS)
    return [_rounded(pair[row]) for pair in values]


def table_2(audit: Audit) -> None:
    table, same = [["rule", "set", *(",".join(map(str, column)) for column in _COLUMNS)]], 0
    for rule in _RULES:
        for row, label in enumerate(["{ghost, apple}", "{cherry}"]):
            cells = _cells(rule, row)
            printed = [rounded(Fraction(cell)) for cell in _TABLE_2[rule["name"]][row].split()]
            same += sum(map(str.__eq__, cells, printed))
            table.append([rule["name"], label, *cells])
    audit.tables.append(table)
    audit.test(same == 48, EXACT, f"{same} of 48 cells agree to the three printed places.")


def two_thirds(audit: Audit) -> None:
    for rule in _RULES:
        problem, name = {**PACMAN, "rule": rule}, rule["name"]
        counted = orbit(Problem(**problem), U)
        audit.test(2 * counted.size == 3 * counted.B, EXACT, f"{name} counts {count(counted)} on the orbit of {U}.")
        result = audit.certify(name, problem)
        audit.test_repair(result.tendency.lower >= 2, INSTANCES, f"Pac-Man under {name} has {figures(result)}.")


CLAIMS = [
    Claim("table-1", "On the orbit of (10, 5, 0), an optimal Pac-Man has two ways to live for each to die.", table_1),
    Claim(
        "table-2",
        "The values of the optimal, anti-optimal, Boltzmann and satisficing rules on that orbit.",
        table_2,
        remark="The printed rows are for {ghost, apple} and {cherry}, although the text compares A with B.",
    ),
    Claim(
        "two-thirds",
        "After Definition A.5: in each part of Table 2, two thirds of the columns strictly favour B.",
        two_thirds,
        repair="Under each rule, at least twice as many columns strictly favour B as strictly favour A.",
        remark="The satisficer ties in most columns. Its 2-fold tendency, which is what A.11 says, stands.",
    ),
]
