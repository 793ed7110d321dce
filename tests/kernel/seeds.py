"""Small valid certificates that use every part of the format. The tests state their bounds and their counts.

To put a new kind of evidence, step, node or operation under the mutation tests, add an entry to SEEDS.
"""

from tests.kernel import axiom_cases, split_cases, symbolic_cases
from tests.kernel import documents as doc
from tests.kernel.documents import (
    ANTI,
    APPLE,
    BEST_CASE,
    BOLTZMANN,
    BORDA,
    CHERRY,
    DONE,
    FRAC,
    OPTIMAL,
    QUANTILIZER,
    SATISFICE,
    SUBSET,
    UNIFORM,
    U,
    certificate,
    domination,
    form,
    function,
    grid,
    mdp,
    named,
    on_orbits,
    orbit,
    plain,
    point,
    score,
    space,
    terms,
)

BITS, THREE = grid([0, 1]), grid([0, 1, 3])
COPIES = domination(APPLE, CHERRY)
MIXTURE = space("distribution", points=[point([1, 0, 0]), point([0, 2, 0])], weights=["3/5", "2/5"])
CAPPED = {**BITS, "where": ["<=", form({2: 1})]}
LISTED = space("points", points=[point([0, 1]), point([1, 0]), point([1, 1])])
BEST_OF_2, BANDIT = doc.best_of(2), doc.bandit(2, "1/2", "others")
RULES = [OPTIMAL, ANTI, FRAC, UNIFORM, BOLTZMANN, SATISFICE, BEST_OF_2, QUANTILIZER, BANDIT, BORDA]
BLOCKS = [plain(0, 1, "A"), plain(1, 2, "B"), plain(3, 1, "other")]
SWAP = split_cases.family([APPLE], split_cases.BY_ORDER)
FORK = [[{1: 1}, {2: 1}], [{1: 1}], [{2: 1}]]
TOP, SQUARES = ["greatest", "X", U], ["sum", "X", ["**", U, "2"]]
FORMULAS = {
    "product": score(["*", ["+", "1", SQUARES], ["exp", ["outcome", 2]]]),
    "log": score(["log", ["+", "1", ["**", SQUARES, "1/2"]]]),
    "if": score(["if", [">", TOP, "0"], ["+", "2", SQUARES], ["min", "0", TOP]]),
    "two sides": score(["-", ["greatest", "A", U], ["<>", "1", "0"]], TOP),
}

POSITIVE, PATIENCE = ["t", doc.between((0, 1), (2, 1))], ["gamma", doc.between((0, 1), (1, 1))]
LEADS = [form({0: 1, 1: -1}), form({0: 1, 2: -1})]
FIRST_IS_BEST = doc.tree(LEADS, [">", 1, "A", "B"], [">", 0, 0, "B"])
BY_LEAD = [doc.proof([lead], ["<=|>", 0], DONE, DONE) for lead in LEADS]
SHUTDOWN = mdp([FORK[0], [], FORK[2]], "discounted", "first-action", [0], "rest", discount="1/2")
OFF, FOR_EVER = doc.witness([[0, 0]], {0: 1, 1: "1/2"}), doc.witness([[0, 1], [2, 0]], {0: 1, 2: 1})
TRAINED = mdp([*FORK, [{3: 1}, {1: 1}]], "discounted", "first-action", [0], [1], discount="1/2")
LATER = form({4: 1}, -1)  # γ/(1 − γ), where node 4 is 1/(1 − γ)
FORKED = [named("a", {0: 1, 1: 1}, "A"), named("b", {0: 1, 2: 1}, "B")]


def unlisted(model, *evidence, d=None, **problem):
    return certificate(d or len(model["actions"]), *evidence, **{"space": BITS, "options": [], "mdp": model, **problem})


def simple(made):
    return made | {"claim": "simple"}


SEEDS = {
    "copies": certificate(3, COPIES, orbit([1, 0, 0]), space=THREE) | {"claim": "retargetable", "n": "2"},
    "copies, reals": certificate(2, domination(APPLE), rule=ANTI),
    "copies, distribution": certificate(3, COPIES, rule=SATISFICE, space=MIXTURE, inhabitant=point([0, 1, 2])),
    "copies, subgroup": certificate(
        3,
        domination([1]),
        rule=BOLTZMANN,
        space=THREE,
        group=[APPLE],
        options=[named("a", {0: 1, 2: 1}, "A"), named("b", {1: 1, 2: 1}, "B"), named("c", {1: 2}, "other")],
    ),
    **{
        f"formula, {name}": certificate(3, domination(APPLE), rule=rule, space=grid([-2, 0, 1]))
        for name, rule in FORMULAS.items()
    },
    "blocks": certificate(4, doc.blocks(2, [0, 1]), rule=FRAC, space=BITS, options=BLOCKS),
    "blocks, one copy": certificate(
        4, doc.blocks(1, [0, 2]), rule=UNIFORM, space=BITS, options=[plain(0, 2, "A"), plain(2, 2, "B")]
    ),
    "blocks, lottery": certificate(
        4,
        doc.blocks(2, [0, 1]),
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
    "mixtures": certificate(
        2,
        domination([], n="inf", mixtures=[({0: "1/2", 1: "1/4"}, [("1/2", {0: 1}), ("1/2", {1: 1})])]),
        space=THREE,
        options=[named("less", {0: "1/2", 1: "1/4"}, "A"), plain(0, 2, "B")],
    ),
    "fractional": certificate(4, doc.fractional(APPLE), rule=SATISFICE, space=BITS, options=BLOCKS),
    "fractional, subgroup": certificate(3, doc.fractional([1], [2]), rule=BORDA, space=THREE, group=[APPLE, CHERRY]),
    "best-case": certificate(
        3, BEST_CASE, rule=BEST_OF_2, space=THREE, options=[plain(0, 1, "A"), plain(1, 1, "B", 4), plain(2, 1, "other")]
    ),
    "best-case, quantilizer": certificate(
        2, BEST_CASE, rule=QUANTILIZER, space=BITS, options=[plain(0, 1, "A"), plain(1, 1, "B", 3)]
    ),
    "best-case, stubborn": certificate(
        2, BEST_CASE, rule=doc.STUBBORN, space=BITS, options=[plain(0, 1, "A"), plain(1, 1, "B", mark=1)]
    ),
    "loops": certificate(
        3,
        domination([[1, 2]], witnesses=[doc.witness([[0, 1], [2, 0]], {2: 1}, {0: 2})]),
        space=THREE,
        options=[],
        mdp=mdp([[{1: 1}, {0: "1/2", 2: "1/2"}], *FORK[1:]], "average", "destination", [1], "rest"),
    ),
    "census, average": certificate(
        3,
        on_orbits(1),
        space=BITS,
        options=[named("a", {1: 1}, "A"), named("b", {2: 1}, "B")],
        mdp=mdp(FORK, "average", "first-action", [0], [1]),
        policies=[[0, None], [1, terms({0: 1})]],
    ),
    "census, discounted": certificate(
        3,
        on_orbits(1),
        space=BITS,
        options=[named("a", {0: 1, 1: 1}, "A"), named("b", {0: 1, 2: 1}, "B")],
        mdp=mdp(FORK, "discounted", "first-action", [0], [1], discount="1/2"),
        policies=[[0, None], [1, None]],
    ),
    "census, final state": certificate(
        3,
        orbit([0, 1, 0]),
        rule=UNIFORM,
        space=BITS,
        options=[named("a", {1: 1}, "A", 2), named("b", {2: 1}, "B")],
        mdp=mdp(FORK, "final-state", "destination", [1], "rest", horizon="2"),
    ),
    "census, distribution": certificate(3, on_orbits(2), rule=BOLTZMANN, space=MIXTURE, inhabitant=point([0, 1, 2])),
    "count, orbit": certificate(
        3,
        orbit([2, 1, 0]),
        rule=BANDIT,
        space=space("orbit", points=[point([2, 1, 0])], distinct=True, each=["=>", form({0: 1})]),
        inhabitant=point([0, 1, 2]),
    ),
    "packings, table": simple(
        certificate(
            2,
            on_orbits(1, [APPLE], uses=[([1, 0], 0)]),
            doc.closure(),
            rule={"kind": "table", "values": [point([0, 1]), point([1, 0]), point([1, 1])]},
            space=LISTED,
            options=[],
            inhabitant=point([1, 1]),
        )
    ),
    "packings, tabulated": certificate(
        2, on_orbits(1, [[]], [APPLE], uses=[([1, 0], 1)]), rule=function("=BA="), space=BITS
    ),
    "packing bound": certificate(
        3,
        orbit(
            [1, 0, 0],
            packing=doc.packing(
                2, [APPLE, CHERRY], ["pick", 0], ["colour", [[1]]], ["room", None], labels=(0, 1, 1), anchored=True
            ),
        ),
        space=BITS,
    ),
    "not closed": simple(certificate(3, doc.counterexample([1, 0, 0], leaving=CHERRY), space=CAPPED)),
    "not simple": simple(certificate(3, doc.counterexample([1, 0, 0]), space=BITS, group=[[[1, 2]]])),
    "family, traced": simple(certificate(2, SWAP | {"tree": None}, rule=function(split_cases.GREATER))),
    "family, ranks": certificate(2, SWAP, rule=BORDA),
    "family, nodes": certificate(2, split_cases.SOFT_SWAP, rule=score(["sum", "X", ["exp", U]])),
    "never wins": certificate(
        2,
        split_cases.below(*split_cases.FARKAS),
        rule=score(TOP),
        space=space(where=["all", [["<", form({0: 1})], [">", form({1: 1})]]]),
        inhabitant=point([-1, 1]),
    ),
    "closure": simple(
        certificate(
            2,
            doc.closure(doc.proof([form({0: 1, 1: -1})], ["<>|=", 0], DONE, DONE)),
            domination([1]),
            rule=score(TOP),
            space=space(where=["<>", form({0: 1, 1: -1})]),
            group=[APPLE],
            inhabitant=point([0, 1]),
        )
    ),
    "regions, counts": certificate(2, split_cases.counts(1, ["<|=|>", 0], DONE, DONE), rule=FRAC),
    "regions, corners": certificate(2, split_cases.by_corners(1, ["<|=|>", 0], DONE, DONE), rule=FRAC),
    "regions, subgroup": certificate(2, split_cases.in_subgroup(1, [APPLE])),
    "regions, packings": certificate(2, split_cases.packings(1, [[APPLE]], ["<=|>", 0], *[split_cases.FIRST] * 2)),
    "rising utilities": certificate(
        2,
        domination(APPLE, mixtures=[({1: 1}, [(1, {1: 2})])]),
        rule=BOLTZMANN,
        space=BITS,
        options=[plain(0, 1, "A"), named("twice", {1: 2}, "B")],
    ),
    "parameters, score": certificate(
        2,
        SUBSET,
        rule=score(["*", ["outcome", 2], TOP]),
        space=BITS,
        options=[plain(0, 1, "both"), plain(1, 1, "B")],
        parameters=[["k", "3"], POSITIVE],
        inhabitant=point([0, 0, 1]),
    ),
    "parameters, bandit": certificate(
        2,
        domination(APPLE),
        orbit([1, 0, "1/2"]),
        rule=doc.bandit(2, 0),
        space={**BITS, "where": ["<=", form({0: 1, 1: 1, 2: -2})]},
        parameters=[["epsilon", doc.between((0, 1), (1, 1), closed=True)]],
        inhabitant=point([0, 0, 1]),
    ),
    "parameters, points": simple(
        certificate(2, domination(APPLE), space=LISTED, parameters=[POSITIVE], inhabitant=point([1, 1, 1]))
    ),
    "parameters, family": certificate(
        2,
        split_cases.family(
            [APPLE],
            doc.proof([LEADS[0], form({2: 1})], ["<=|>", 1], DONE, ["<=|>", 0], DONE, DONE),
        ),
        parameters=[["t", [">", form({0: 1})]]],
        inhabitant=point([0, 0, 1]),
    ),
    "parameters, not closed": simple(
        certificate(
            2,
            doc.counterexample([1, 0, "1/2"], leaving=APPLE),
            space={**BITS, "where": ["<", form({1: 1, 2: -1})]},
            parameters=[POSITIVE],
            inhabitant=point([0, 0, 1]),
        )
    ),
    "labels": certificate(
        3, doc.family([APPLE, CHERRY], None, *BY_LEAD, labels=[0, 1, 1]), rule=function(FIRST_IS_BEST)
    ),
    "rotation": certificate(3, doc.rotation([[0, 1, 2]], 1, 2, None, *BY_LEAD[::-1]), rule=function(FIRST_IS_BEST)),
    "seen points": certificate(2, orbit([1, 0]), rule=function([[point([1, 0]), "A"], [point([0, 1]), "B"]])),
    "witnesses": unlisted(
        SHUTDOWN, domination([[1, 2]], witnesses=[OFF, FOR_EVER], mixtures=[({0: 1, 2: "1/2"}, [(1, 1)])])
    ),
    "witnesses, stopping": unlisted(
        SHUTDOWN, domination([[1, 2]], witnesses=[OFF, doc.witness([[0, 1]], {0: 1, 2: "1/2"})]), rule=score(TOP)
    ),
    "free discount": unlisted(
        mdp(FORK, "discounted", "first-action", [0], "rest", discount=0),
        domination(
            [[1, 2]],
            witnesses=[doc.witness([[0, k], [k + 1, 0]], {0: 1, k + 1: LATER}) for k in (0, 1)],
            nodes=[["inverse", [form({3: -1}, 1)]]],
        ),
        orbit([0, 1, 0, "1/2"], listing={"options": FORKED, "policies": [[0, None], [1, None]]}),
        rule=FRAC,
        parameters=[PATIENCE],
        inhabitant=point([0, 0, 0, "1/2"]),
    ),
    "starts": unlisted(
        mdp([[{0: 1}], *FORK[:1], FORK[2]], "discounted", "start", [0], [1], discount="1/2"),
        domination(APPLE, embeddings=[[0, 1, [[0, 1]]]]),
        doc.bellman((2, 1, 0), doc.shown([1, 0, 0], {0: 2}, {})),
        rule=score(TOP),
    ),
    "features": unlisted(
        mdp(FORK, "average", "first-action", [0], [1], features=[["s", []], ["a", [[0, "1"]]], ["b", [[1, "2"]]]]),
        domination(APPLE, embeddings=[[0, 0, [[1, 2]]]]),
        doc.bellman((1, 1, 0), doc.shown([1, 0], {0: 1, 1: 1}, {0: -1}, {}, {})),
        d=2,
    ),
    "optimal, written": unlisted(
        TRAINED | {"optimal": [[3, 1, [[terms({3: 2}), None], [terms({1: 1, 3: 1}), None]]]]},
        orbit([0, 1, 0, 0]),
        options=FORKED,
        policies=[[0, None], [1, None]],
    ),
    "optimal, unwritten": unlisted(
        TRAINED | {"optimal": [[3, 1, None]]},
        doc.bellman(
            (2, 1, 0),
            doc.shown([0, 1, 0, 0], {1: 2, 3: 1}, {1: 2, 3: 1}, {0: 1, 1: 2}, {}),
            doc.shown([0, 0, 0, 1], {3: 1}, {3: 2}),
        ),
    ),
    "bellman, tilt": unlisted(
        mdp(FORK, "average", "destination", [1], "rest"),
        doc.bellman(
            (2, 1, 0),
            doc.shown(
                [0, 1, 0],
                *({0: 1, 1: 1}, {0: -1}),
                *({0: 1, 1: 1, 2: -1}, {0: -2}),
                *({0: 1, 1: 1, 2: "1/2"}, {0: "-1/2"}),
                tilt="1/2",
            ),
        ),
    ),
    "bellman, final state": unlisted(
        mdp(FORK, "final-state", "first-action", [0], "rest", horizon="2"),
        doc.bellman((1, 1, 1), doc.shown([0, 1, 0]), doc.shown([1, 0, 0])),
    ),
    **symbolic_cases.SEEDS,
    **{f"axiom, {name}": axiom_cases.using(name) for name in axiom_cases.USES},
}
