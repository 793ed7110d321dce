"""A small valid certificate of every kind of evidence, rule and space. The tests state their bounds."""

from tests.kernel import split_cases
from tests.kernel.documents import (
    APPLE,
    CENSUS,
    CHERRY,
    SUBSET,
    certificate,
    count,
    form,
    function,
    grid,
    mdp,
    named,
    plain,
    point,
    rule,
    space,
)

BITS, THREE = grid([0, 1]), grid([0, 1, 3])
COPIES = {"kind": "copies", "involutions": [APPLE, CHERRY]}
MIXTURE = space("distribution", points=[point([1, 0, 0]), point([0, 2, 0])], weights=["3/5", "2/5"])
CAPPED = {**BITS, "where": ["<=", form({2: 1})]}
LISTED = space("points", points=[point([0, 1]), point([1, 0]), point([1, 1])])
RULES = [
    *map(rule, ["optimal", "anti-optimal", "frac-optimal", "uniform"]),
    rule("boltzmann", temperature=1),
    rule("satisfice", threshold=1),
    rule("best-of-k", k=2),
    rule("quantilizer", q="1/2"),
    rule("bandit", epsilon="1/2", trials=2, explore="others"),
]
OPTIMAL, ANTI, FRAC, UNIFORM, BOLTZMANN, SATISFICE, BEST_OF_2, QUANTILIZER, BANDIT = RULES
BLOCKS = [plain(0, 1, "A"), plain(1, 2, "B"), plain(3, 1, "other")]
SWAP = split_cases.family([APPLE], split_cases.BY_ORDER)


def simple(made):
    return made | {"claim": "simple"}


FORK = [[{1: 1}, {2: 1}], [{1: 1}], [{2: 1}]]
SEEDS = {
    "copies": certificate(3, COPIES, count([1, 0, 0]), space=THREE) | {"claim": "retargetable", "n": "2"},
    "copies, reals": certificate(2, {"kind": "copies", "involutions": [APPLE]}, rule=ANTI),
    "copies, distribution": certificate(3, COPIES, rule=SATISFICE, space=MIXTURE, inhabitant=point([0, 1, 2])),
    "copies, subgroup": certificate(
        3,
        {"kind": "copies", "involutions": [[1]]},
        rule=BOLTZMANN,
        space=THREE,
        group=[APPLE],
        options=[named("a", {0: 1, 2: 1}, "A"), named("b", {1: 1, 2: 1}, "B"), named("c", {1: 2}, "other")],
    ),
    "block-copies": certificate(
        4, {"kind": "block-copies", "n": "2", "pairs": [[0, 1]]}, rule=FRAC, space=BITS, options=BLOCKS
    ),
    "block-copies, lottery": certificate(
        4,
        {"kind": "block-copies", "n": "2", "pairs": [[0, 1]]},
        rule=BANDIT,
        space={**BITS, "where": ["=>", form({0: 1, 1: 1, 2: 1})]},
        options=[*BLOCKS[:2], named("all", {0: 1, 1: 1, 2: 1, 3: -1}, "both")],
    ),
    "subset": certificate(
        3,
        SUBSET,
        rule=FRAC,
        space=THREE,
        options=[plain(0, 1, "A"), named("again", {0: 1}, "B"), named("sum", {1: 1, 2: 1}, "both")],
    ),
    "fractional": certificate(
        4, {"kind": "fractional", "swaps": [APPLE]}, rule=QUANTILIZER, space=BITS, options=BLOCKS
    ),
    "fractional, subgroup": certificate(
        3, {"kind": "fractional", "swaps": [[1], [2]]}, rule=BEST_OF_2, space=THREE, group=[APPLE, CHERRY]
    ),
    "best-case": certificate(
        3,
        {"kind": "best-case"},
        rule=BEST_OF_2,
        space=THREE,
        options=[plain(0, 1, "A"), plain(1, 1, "B", 4), plain(2, 1, "other")],
    ),
    "best-case, stubborn": certificate(
        2,
        {"kind": "best-case"},
        rule=rule("stubborn"),
        space=BITS,
        options=[plain(0, 1, "A"), plain(1, 1, "B", mark=1)],
    ),
    "loops": certificate(
        3,
        {"kind": "loops", "swaps": [[[1, 2]]], "policies": [[[0, 1], [2, 0]]]},
        space=THREE,
        options=[],
        mdp=mdp([[{1: 1}, {0: "1/2", 2: "1/2"}], *FORK[1:]], "average", "destination", [1], "rest"),
    ),
    "census, discounted": certificate(
        3,
        CENSUS,
        space=BITS,
        options=[named("a", {0: 1, 1: 1}, "A"), named("b", {0: 1, 2: 1}, "B")],
        mdp=mdp(FORK, "discounted", "first-action", [0], [1], discount="1/2"),
    ),
    "census, final state": certificate(
        3,
        CENSUS,
        rule=UNIFORM,
        space=BITS,
        options=[named("a", {1: 1}, "A", 2), named("b", {2: 1}, "B")],
        mdp=mdp(FORK, "final-state", "destination", [1], "rest", horizon="2"),
    ),
    "census, distribution": certificate(3, CENSUS, rule=BOLTZMANN, space=MIXTURE, inhabitant=point([0, 1, 2])),
    "count, orbit": certificate(
        3,
        count([2, 1, 0]),
        rule=BANDIT,
        space=space("orbit", points=[point([2, 1, 0])], distinct=True, each=["=>", form({0: 1})]),
        inhabitant=point([0, 1, 2]),
    ),
    "packings, table": simple(
        certificate(
            2,
            {"kind": "packings", "n": "1", "families": [[APPLE]], "points": [point([1, 0])], "uses": [0]},
            {"kind": "closed", "proofs": []},
            rule={"name": "table", "values": [point([0, 1]), point([1, 0]), point([1, 1])]},
            space=LISTED,
            options=[],
            inhabitant=point([1, 1]),
        )
    ),
    "packings, tabulated": certificate(
        2,
        {"kind": "packings", "n": "1", "families": [[[]], [APPLE]], "points": [point([1, 0])], "uses": [1]},
        rule=function("=BA="),
        space=BITS,
    ),
    "clique": certificate(
        3,
        {
            "kind": "clique",
            "point": point([1, 0, 0]),
            "n": "2",
            "images": [APPLE, CHERRY],
            "steps": [["branch", 0], ["colour", [[1]]], ["room", None]],
        },
        space=BITS,
    ),
    "not-closed": simple(
        certificate(3, {"kind": "not-closed", "point": point([1, 0, 0]), "permutation": CHERRY}, space=CAPPED)
    ),
    "not-simple": simple(
        certificate(3, {"kind": "not-simple", "points": [point([1, 0, 0])]}, space=BITS, group=[[[1, 2]]])
    ),
    "family, traced": simple(
        certificate(
            2, SWAP, rule=function({"forms": [form({0: 1, 1: -1})], "nodes": [[0, "B", "tie", "A"]], "root": 0})
        )
    ),
    "never-wins": certificate(
        2,
        split_cases.below(*split_cases.FARKAS),
        space=space(where=["all", [["<", form({0: 1})], [">", form({1: 1})]]]),
        inhabitant=point([-1, 1]),
    ),
    "closed": simple(
        certificate(
            2,
            split_cases.closed(split_cases.proof(["<>|=", 0], *[split_cases.DONE] * 2, forms=[form({0: 1, 1: -1})])),
            {"kind": "copies", "involutions": [[1]]},
            space=space(where=["<>", form({0: 1, 1: -1})]),
            group=[APPLE],
            inhabitant=point([0, 1]),
        )
    ),
    "region-counts": certificate(2, split_cases.counts(1, ["<=|>", 0], *[split_cases.DONE] * 2), rule=FRAC),
    "region-packings": certificate(2, split_cases.packings(1, [[APPLE]], ["<=|>", 0], *[split_cases.FIRST] * 2)),
}
