"""A seed with one change that breaks one hypothesis."""

import copy

import pytest

import exactretarget as er
from tests.kernel import documents as doc
from tests.kernel.documents import ANTI, BOLTZMANN, FRAC, UNIFORM, form, grid, named, plain, point, score, space, terms
from tests.kernel.mutants import restated
from tests.kernel.seeds import FORK, OFF, PATIENCE, SEEDS, SHUTDOWN, TOP, unlisted
from tests.support import check_document

NO = "not shown to dominate"
SIGNED, RULE, SPACE, MDP = grid([-1, 0, 1]), "problem.rule", "problem.space", "problem.mdp"
FIRST, SECOND, POLICIES = "evidence.0", "evidence.1", "evidence.0.witnesses.policies"
FROM_ZERO = doc.between((0, 1), (1, 2), closed=True)
BOTH_WAYS = doc.between((-1, 1), (2, 1))
MIXED = space("distribution", points=[point([1, 0, 0])], weights=["1"])

CHANGES = [
    ("rising utilities", {SPACE: SIGNED}, NO),
    ("rising utilities", {RULE: score(["sum", "X", ["exp", ["-", "0", doc.U]]])}, NO),
    ("rising utilities", {"problem.options": [plain(0, 1, "A", 2), named("twice", {1: 2}, "B")]}, NO),
    ("rising utilities", {"problem.options.1.mark": "1"}, NO),
    ("parameters, score", {"problem.parameters.1.1": BOTH_WAYS}, NO),
    ("parameters, score", {"inhabitant": point([0, 0, 2])}, "outside its parameter's range"),
    ("parameters, bandit", {"problem.parameters.0.1": BOTH_WAYS}, "between 0 and 1"),
    ("parameters, bandit", {f"{SECOND}.point": point([1, 0, 2])}, "outside its parameter's range"),
    ("parameters, bandit", {f"{SPACE}.where": ["<=", form({0: 1, 2: -2})]}, "keep the space"),
    ("parameters, points", {FIRST: doc.on_orbits(1)}, "expected an object"),
    ("parameters, points", {f"{SPACE}.points": [point([1, 0]), point([1, 1])]}, "keep the space"),
    ("parameters, not closed", {f"{FIRST}.points": [point([1, 0, "3/2"])]}, "stays in the space"),
    ("labels", {f"{FIRST}.labels": [0, 0, 0]}, "not like its label"),
    ("labels", {f"{SPACE}.where": ["<=", form({2: 1})]}, "not like its label"),
    ("labels", {f"{RULE}.seen.forms.1": form({0: 1, 2: -2})}, "not like its label"),
    ("labels", {f"{FIRST}.labels": None}, "one proof for each goal"),
    ("rotation", {f"{FIRST}.m": "2", f"{FIRST}.n": "1"}, "between 1 and n"),
    ("rotation", {f"{FIRST}.n": "1", f"{FIRST}.proofs.1": ...}, "not the identity"),
    ("seen points", {f"{RULE}.seen.1": ...}, "does not say what the rule does"),
    ("seen points", {f"{RULE}.seen.1.0": point([1, 0])}, "listed twice"),
    ("witnesses", {SPACE: SIGNED}, NO),
    ("witnesses", {RULE: ANTI}, NO),
    ("witnesses", {f"{POLICIES}.0": doc.witness([[0, 1], [2, 0]], {0: 1, 2: 1})}, NO),
    ("witnesses", {f"{POLICIES}.1": doc.witness([[2, 0]], {2: 2}, start=2)}, "another start"),
    ("witnesses", {f"{POLICIES}.0.excess": []}, "takes no excess"),
    ("witnesses", {f"{FIRST}.witnesses.nodes": [["exp", [form({0: 1})]]]}, "only a free discount"),
    ("witnesses", {f"{MDP}.actions.0": [["0", [[1, "1"]]], ["1", [[2, "1"]]], ["2", [[0, "1"]]]], f"{MDP}.B": [1]}, NO),
    ("witnesses, stopping", {SPACE: SIGNED}, "does not say what to do"),
    ("witnesses, stopping", {RULE: BOLTZMANN}, "does not say what to do"),
    ("witnesses, stopping", {f"{MDP}.compare": "destination"}, "does not say what to do"),
    ("witnesses, stopping", {f"{MDP}.features": [["s", []], ["a", []], ["b", [[2, "-1"]]]]}, "does not say what to do"),
    ("witnesses, stopping", {f"{POLICIES}.1": doc.witness([], {0: 1})}, "how it starts"),
    ("free discount", {"problem.parameters.0.1": FROM_ZERO, "inhabitant.3": "0"}, "B is not shown to have an option"),
    ("free discount", {"problem.parameters.0.1": doc.between((0, 1), (1, 1), closed=True)}, "below 1"),
    ("free discount", {f"{POLICIES}.0.visits": terms({0: 1, 1: 1})}, "v is not e"),  # right at γ = 1/2 alone
    ("free discount", {f"{SECOND}.point.3": "1/3"}, "v is not e"),
    ("free discount", {f"{SECOND}.listing": None}, "must be listed"),
    ("free discount", {f"{SECOND}.listing.options.0.weight": "2"}, "no weights or marks"),
    ("free discount", {f"{SECOND}.listing.options.0.side": "both"}, "not the MDP's"),
    ("free discount", {f"{MDP}.optimal": [[0, 0, []]]}, "under a free discount"),
    ("free discount", {"problem.options": SEEDS["census, discounted"]["problem"]["options"]}, "under a free discount"),
    ("starts", {f"{MDP}.discount": "0"}, "POWER needs a discount"),
    ("starts", {f"{MDP}.B": "rest"}, "starts must be listed"),
    ("starts", {f"{FIRST}.witnesses.embeddings.0.2": []}, NO),
    ("starts", {f"{FIRST}.witnesses.embeddings.0.2": [[0, 2]]}, NO),
    ("starts", {f"{MDP}.actions.1.0.1": terms({1: "1/2", 2: "1/2"})}, NO),
    ("starts", {RULE: UNIFORM, FIRST: ...}, "more than each set's best"),
    ("starts", {f"{SECOND}.points.0.2.0": terms({0: 3})}, "equation fails"),
    ("starts", {f"{SECOND}.points.0.2.1": ...}, "is missing"),
    ("starts", {f"{SECOND}.points.0.2": [terms({0: 2}), [], []]}, "left over"),
    ("starts", {f"{SECOND}.points.0.0": point([2, 0, 0])}, "one orbit in the space"),
    ("starts", {f"{SECOND}.count": point([1, 1, 1])}, "another count"),
    ("starts", {SPACE: MIXED, "inhabitant": point([0, 1, 1])}, "single parameters"),
    ("features", {SPACE: SIGNED}, NO),
    ("features", {f"{MDP}.B": "rest"}, NO),
    ("features", {f"{MDP}.B": "rest", RULE: score(TOP), FIRST: ...}, "not that of its policies"),
    ("features", {f"{SECOND}.points.0.2.1": []}, "gain or bias"),
    ("optimal, written", {f"{MDP}.optimal.0.2.1": ...}, "one entry for each policy"),
    ("optimal, written", {f"{MDP}.optimal.0.2.0.0": terms({3: 1})}, "v is not e"),
    ("optimal, written", {"inhabitant": point([0, 0, 0, 1])}, "not in the space"),
    ("optimal, unwritten", {"inhabitant": point([0, 0, 0, 1])}, "not in the space"),
    ("optimal, unwritten", {FIRST: doc.closure()}, "bound Θ must be listed"),
    ("optimal, unwritten", {FIRST: doc.domination([[1, 2]], embeddings=[[0, 0, [[1, 2]]]])}, "keep the space"),
    (
        "optimal, unwritten",
        {SPACE: MIXED | {"points": [point([0] * 4)]}, "inhabitant.0": ["9", "4"]},
        "not in the space",
    ),
    ("bellman, tilt", {f"{FIRST}.points.0.1": "0"}, "and a tilt"),
    ("bellman, tilt", {f"{MDP}.actions.2": []}, "an episode with no end"),
    ("bellman, tilt", {f"{MDP}.features": [[str(s), terms({s: 1})] for s in range(3)]}, "with features"),
    ("bellman, tilt", {RULE: score(TOP)}, "not that of its policies"),
    ("bellman, final state", {f"{FIRST}.points.1": doc.shown([0, 1, 0])}, "listed twice"),
    ("bellman, final state", {f"{FIRST}.points.1": doc.shown([1, 1, 0])}, "one orbit"),
    ("bellman, final state", {f"{FIRST}.points.0": ..., f"{FIRST}.count": point([2, 0, 1])}, "A wins at none"),
]


def changed(document, changes):
    """Each change is a path and a new value. An ellipsis removes what is there."""
    document = copy.deepcopy(document)
    for path, value in changes.items():
        *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
        place = document
        for key in keys:
            place = place[key]
        if value is ...:
            del place[last]
        else:
            place[last] = copy.deepcopy(value)
    return document


@pytest.mark.parametrize(("name", "changes", "reason"), CHANGES, ids=[f"{name}: {why}" for name, _, why in CHANGES])
def test_is_refused(name, changes, reason):
    with pytest.raises(er.InvalidCertificate, match=reason):
        check_document(changed(restated(SEEDS[name]), changes))


def test_an_option_that_a_also_gives_is_not_in_the_rest():
    features = [["s", []], ["off", terms({0: 2})], ["on", terms({0: 1})]]
    witnesses = [OFF, doc.witness([[0, 1], [2, 0]], {0: 1, 2: 1})]
    for given in (witnesses, witnesses[1:]):
        evidence = doc.domination([], n="inf", witnesses=given)
        with pytest.raises(er.InvalidCertificate, match=NO):
            check_document(unlisted(SHUTDOWN | {"features": features}, evidence, d=2))


@pytest.mark.parametrize(("low", "apart"), [((1, 4), False), ((1, 2), True)])
def test_options_that_merge_at_one_discount_are_not_counted_twice(low, apart):
    """Through the features, B's options are γ and 1/2·γ/(1 − γ) of one outcome, which meet at γ = 1/2."""
    features = [["s", []], *([str(s), terms({int(s > 2): "1" if s % 2 else "1/2"})] for s in range(1, 5))]
    rows = [[{s: 1} for s in range(1, 5)], [], FORK[2], [], [{4: 1}]]
    model = doc.mdp(rows, "discounted", "first-action", [0, 1], [2, 3], discount=0, features=features)
    witnesses = [
        doc.witness([[0, s - 1], *[[s, 0]] * (1 - s % 2)], {0: 1, s: form({2: 1}) if s % 2 else form({3: 1}, -1)})
        for s in range(1, 5)
    ]
    evidence = doc.domination(doc.APPLE, witnesses=witnesses, nodes=[["inverse", [form({2: -1}, 1)]]])
    parameters, bounds = [[PATIENCE[0], doc.between(low, (1, 1))]], {"lower": "1", "upper": "inf"}
    made = unlisted(model, evidence, d=2, rule=FRAC, parameters=parameters, inhabitant=point([0, 0, "3/4"]))
    made |= {"degree": bounds, "tendency": bounds, "verdict": "proved"}
    if apart:
        assert check_document(made).verdict == "proved"
    else:
        with pytest.raises(er.InvalidCertificate, match=NO):
            check_document(made)
