"""The worked examples of Sections 2 and 4.1."""

from .audit import INSTANCES, Audit, Claim, figures, proved, refuted
from .problems import FIRST_ACTION, FRAC_OPTIMAL, OPTIMAL, PACMAN, UNIFORM


def section_2(audit: Audit) -> None:
    # A parameter from 1 to 6 is written one-hot, and only 1 picks A.
    numerical = {"outcomes": {"one": 1, "higher": 5}, "A": ["one"], "B": ["higher"], "rule": OPTIMAL}
    rules = {
        "p_max": {**PACMAN, "rule": OPTIMAL},
        "p_rand": {**PACMAN, "rule": UNIFORM},
        "p_numerical": {**numerical, "space": {"orbit": [1, 0, 0, 0, 0, 0]}},
        "p_stubborn": {**PACMAN, "rule": {"name": "stubborn", "choice": "ghost"}},
    }
    for name, keys in rules.items():
        result = audit.certify(name, keys, claim="simple")
        expected = refuted if name == "p_stubborn" else proved
        audit.test(expected(result), INSTANCES, f"For {name}, simple retargetability is {result.verdict}.")


def section_4_1(audit: Audit) -> None:
    for name, rule in {"p_rand": UNIFORM, "p_max": FRAC_OPTIMAL}.items():
        result = audit.certify(name, {**FIRST_ACTION, "rule": rule}, n=4)
        audit.test(proved(result), INSTANCES, f"For {name}, n = 4 is {result.verdict}.")
    result = audit.certify("p_stubborn", {**FIRST_ACTION, "rule": {"name": "stubborn", "choice": "down"}})
    audit.test(refuted(result), INSTANCES, f"p_stubborn has {figures(result)}.")


CLAIMS = [
    Claim("2", "For Pac-Man, p_max, p_rand and p_numerical are retargetable, and p_stubborn is not.", section_2),
    Claim(
        "4.1", "For one first action against four, p_rand and p_max are 4-retargetable; p_stubborn is not.", section_4_1
    ),
]
