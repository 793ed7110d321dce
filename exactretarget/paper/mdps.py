"""Appendix D, with Corollary D.12 on its case study."""

from ..api.operations import orbit
from ..api.problem import Problem
from .audit import EXACT, INSTANCES, Audit, Claim, count, figures, proved
from .problems import OPTIMAL, Keys

_CASE_STUDY = {
    "star": {"up": "empty", "left": "l_left", "right": "r_right"},
    "empty": ["empty"],
    "l_left": ["l_nw", "l_sw"],
    "l_nw": ["l_sw"],
    "l_sw": ["l_sw", "l_nw"],
    "r_right": ["r_ne", "r_se"],
    "r_ne": ["r_ne", "r_se"],
    "r_se": ["r_se", "r_ne"],
}
# Each door opens only half the time, so a loop is reached with probability 1 but within no fixed number of steps.
_DOORS = {"hall": {door: {door: "1/2", "hall": "1/2"} for door in "abcdef"}, **{door: [door] for door in "abcdef"}}


def _avoiding(loops: list[str], transitions: Keys) -> Keys:
    mdp = {"start": next(iter(transitions)), "criterion": "average", "compare": "destination"}
    return {"A": loops, "B": "rest", "rule": OPTIMAL, "mdp": {**mdp, "transitions": transitions}}


def d_12(audit: Audit) -> None:
    keys = _avoiding(["empty"], _CASE_STUDY)
    result = audit.certify("case-study", keys)
    shown = result.degree.lower >= 3 and result.distributions
    audit.test(
        shown, INSTANCES, f"The case study, one loop against three, has {figures(result)}, for distributions too."
    )
    result = audit.certify("doors", _avoiding(["a", "b"], _DOORS), n=2)
    audit.test(
        proved(result), INSTANCES, f"Two loops against four, behind doors that stick: n = 2 is {result.verdict}."
    )
    # The certificates rest on a lemma that contains the corollary, so its conclusion is also counted from the policies.
    counted = orbit(Problem(**keys), range(8))
    audit.test(counted.B >= 3 * counted.A, EXACT, f"The case study's orbit of (0, …, 7) counts {count(counted)}.")


CLAIMS = [
    Claim("D.3", "If B holds n copies of A's non-dominated options, the expected best utility has tendency n."),
    Claim(
        "D.5", "So has the chance of being optimal in C, if the involutions keep the rest of C's non-dominated options."
    ),
    Claim(
        "D.11",
        "n copies among recurrent state distributions, orthogonal to the other non-dominated ones, give tendency n.",
        remark="The printed proof restricts φ_i to the support of D′ ∪ D, which need not give a permutation. "
        "Restricting it to the support of D′ and its copies does.",
    ),
    Claim(
        "D.12",
        "If k one-state loops and nk others can each be reached with probability 1, average-optimal policies avoid the "
        "k with tendency n.",
        d_12,
    ),
]
