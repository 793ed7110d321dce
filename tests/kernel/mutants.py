"""Ways to corrupt a certificate, and what must then be true of it.

`python -m tests.kernel.mutants SECONDS` goes on for that long with several corruptions at once.
"""

import contextlib
import functools
import json
import math
import random
import re
import sys
import time
from collections import Counter
from fractions import Fraction

import exactretarget as er
from exactretarget.kernel import check as kernel
from exactretarget.kernel import orbits
from exactretarget.kernel.axioms import AXIOMS
from exactretarget.kernel.decode import certificate as decode
from exactretarget.kernel.decode.problem import problem as read_problem
from exactretarget.kernel.decode.terms import _ARITIES
from exactretarget.kernel.limits import Refused, metered
from exactretarget.kernel.proof import SPLITS
from exactretarget.kernel.score import REDUCTIONS
from exactretarget.kernel.signs import SIGN_SETS
from exactretarget.kernel.term import OPERATIONS
from tests.kernel.documents import form, grid, named, point, space
from tests.kernel.seeds import BITS, RULES, SEEDS
from tests.oracle.certificates import cited, least, truths
from tests.oracle.sizes import polynomial
from tests.support import check_document, established

SIDES = ["A", "B", "both", "other"]
# A word is changed into each other word of its lists. These come from the kernel, and so grow with it.
VOCABULARY = {
    "evidence": list(decode._KINDS),
    "steps": [*SPLITS, *AXIOMS, "generic", "done", "absurd"],
    "nodes": list(OPERATIONS),
    "operations": list(_ARITIES),
    "reductions": REDUCTIONS,
    "signs": list(SIGN_SETS),
    "claims": kernel.CLAIMS,
    "leaves": ["outcome", "utility", "mark"],
    "rules": ["score", "bandit", "table", "function"],
    "packing": ["pick", "colour", "room"],
    "spaces": ["reals", "generic", "grid", "orbit", "points", "distribution"],
    "criteria": ["average", "discounted", "final-state"],
    "comparisons": ["first-action", "destination", "start"],
}
_WORDS = [
    *VOCABULARY.values(),
    [*SIDES, "tie", "X", "C"],
    ["all", "any", "others"],
    ["proved", "refuted", "undecided"],
]


def _changed(value):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1, value + 2, -value, bool(value), str(value)]
    if not isinstance(value, str):
        return [[], {}, "x"]
    if re.fullmatch(r"-?\d+(/[1-9]\d*)?", value):
        x = Fraction(value)
        return [*map(str, [x + 1, x - 1, -x, x / 2, 0]), "inf", int(x)]
    if re.fullmatch("[AB=]{2,}", value):
        return [value[1:], *(value[:i] + c + value[i + 1 :] for i in range(len(value)) for c in "AB=")]
    return ["", "1", [0], *(word for words in _WORDS if value in words for word in words)]


def corrupted(value, spared=()):
    """Every field in turn: changed, emptied, dropped, duplicated and reordered."""
    if value is spared:
        return
    yield from (None, *_changed(value))
    if isinstance(value, dict):
        yield {**value, "more": 0}
        for key, part in value.items():
            yield {k: v for k, v in value.items() if k != key}
            yield from ({**value, key: other} for other in corrupted(part, spared))
    elif isinstance(value, list):
        for i, part in enumerate(value):
            before, after = value[:i], value[i + 1 :]
            yield from ([*before, *middle, *after] for middle in ([], [part, part]))
            yield [*before, *after[:1], part, *after[1:]]
            yield from ([*before, other, *after] for other in corrupted(part, spared))


def other_problems(document, d):
    """Well-formed changes that no single field can make."""
    problem = document["problem"]
    first, last = [1] + [0] * (d - 1), [0] * (d - 1) + [1]
    kept, free = problem["space"], sum(isinstance(body, list) for _, body in problem["parameters"])
    values = document["inhabitant"][-free:] if free else []
    spaces = [
        (BITS, first),
        (grid([-2, 0, 1]), first),
        (space("points", points=[point(first), point(last)]), first),
        (space("distribution", points=[point(first), point(last)], weights=["3/5", "2/5"]), [0, *[1] * (d - 2), d - 1]),
        *(({**kept, "where": [">", form({i: 1})]}, [1] * d) for i in range(d)),
        ({**kept, "where": [">", form({0: 1, 1: -1})]}, first),
    ]
    for written, inhabitant in spaces:
        yield {**document, "problem": {**problem, "space": written}, "inhabitant": point(inhabitant) + values}
    vectors = [*({i: 1} for i in range(d)), {0: 1, 1: 1}, {1: 2, d - 1: 2}]
    changes = [
        *({"rule": rule} for rule in RULES),
        *({"group": group} for group in (None, [], [[list(range(d))]], [[[0, 1]]])),
        *({"options": [*problem["options"], named("new", v, side)]} for v in vectors for side in SIDES),
    ]
    yield from ({**document, "problem": problem | change} for change in changes)


def other_scores(written):
    """Well-formed changes of one part of a score."""
    if isinstance(written, str):
        yield from (x for x in _changed(written) if isinstance(x, str) and x != "inf")
        return
    head, *rest = written
    yield from (["-", "0", written], ["+", written, "1"])
    yield from ([word, *rest] for word in _changed(head)[3:])
    for i, part in enumerate(rest):
        if isinstance(part, int):
            others = [part + 1, abs(part - 1)]
        elif head in REDUCTIONS and i == 0:
            others = "XABC"
        else:
            others = other_scores(part)
            yield part
        yield from ([head, *rest[:i], other, *rest[i + 1 :]] for other in others)


def _other_rules(rule, most):
    """A lemma asks for one score on both sides, so they are changed together as well as apart."""
    alone = list(corrupted(rule))
    if rule["kind"] != "score":
        return alone
    together = [{**rule, "A": other, "B": other} for other in other_scores(rule["A"])]
    return [x for found in (alone, together) for x in random.Random(0).sample(found, min(most, len(found)))]


def mutants(document, most=math.inf):
    """Scores are long, so `most` bounds the number of each sort of change to one."""
    problem = document["problem"]
    rules = _other_rules(problem["rule"], most)
    found = [{**document, "problem": {**problem, "rule": rule}} for rule in rules]
    found += [*corrupted(document, spared=problem["rule"]), *other_problems(document, read_problem(problem).d)]
    return map(json.loads, dict.fromkeys(map(json.dumps, found)))


def _extended(text):
    return math.inf if text == "inf" else Fraction(text)


def _counted(problem, piece):
    with metered():
        read = decode.evidence(piece, problem)
        count = orbits.count(read.instance(problem), read.point) if piece["kind"] == "orbit" else read.counted(problem)
        return {**piece, "count": point(count)}


def restated(document):
    """The same certificate, stating whatever the kernel now makes of its evidence."""
    problem = read_problem(document["problem"])
    evidence = [_counted(problem, piece) if "count" in piece else piece for piece in document["evidence"]]
    findings = [established(problem, piece) for piece in evidence]
    degree, tendency = ({end: str(x) for end, x in pair._asdict().items()} for pair in kernel.combine(findings))
    n = decode._target(document["n"], document["claim"], problem)
    verdict = kernel.decide(problem, document["claim"], n, findings)
    return {**document, "degree": degree, "tendency": tendency, "verdict": verdict, "evidence": evidence}


@functools.cache
def _truths(question):
    return truths(*json.loads(question))


def _asked(document, values):
    if isinstance(document["n"], str):
        return _extended(document["n"])
    return Fraction(*(polynomial(part, document["problem"], values) for part in document["n"]))


def is_true(document, exact=True):
    each = _truths(json.dumps([{**document["problem"], "title": ""}, cited(document), exact]))
    if (found := least(document["problem"], each)) is None:
        return not document["evidence"]  # with no evidence, a certificate does not say that Θ has a point
    holds = {
        "simple": found.simple,
        "retargetable": all(x.degree >= _asked(document, values) for values, x in each.items()),
        "tendency": all(x.tendency >= _asked(document, values) for values, x in each.items()),
    }
    return document["verdict"] in ("undecided", "proved" if holds[document["claim"]] else "refuted") and all(
        _extended(document[key]["lower"]) <= getattr(found, key) <= _extended(document[key]["upper"])
        for key in ("degree", "tendency")
    )


def accepts(document):
    try:
        return bool(check_document(document)._report().text())
    except (er.InvalidCertificate, er.NotChecked):
        return False


def judge(document):
    """One of "refused", "true", "false" and "unknown", for the mutant as it stands or as it can be restated."""
    versions = [document]
    # A malformed mutant cannot be restated. It is still offered as it is, where only a refusal is caught.
    with contextlib.suppress(Refused, LookupError, TypeError, ValueError):
        versions += [restated(document), restated({**document, "claim": "simple", "n": "1"})]
    accepted = list(filter(accepts, versions))
    try:
        return "refused" if not accepted else "true" if all(map(is_true, accepted)) else "false"
    except OverflowError:
        return "unknown"


def wander(seconds):
    """Corrupt again what was accepted, so that the problem and the evidence drift together."""
    rng, tally, end = random.Random(0), Counter(), time.monotonic() + seconds
    while time.monotonic() < end:
        document = restated(rng.choice(list(SEEDS.values())))
        for _ in range(8):
            choices = list(mutants(document))
            for mutant in rng.sample(choices, min(150, len(choices))):
                with contextlib.suppress(Refused, LookupError, TypeError):
                    if read_problem(mutant["problem"]).d > (3 if mutant["problem"]["space"]["kind"] == "reals" else 5):
                        continue
                tally[verdict := judge(mutant)] += 1
                if verdict == "false":
                    sys.exit(f"accepted, but false: {json.dumps(mutant)}")
                if verdict == "true" and mutant["evidence"] and read_problem(mutant["problem"]).d > 1:
                    document = restated(mutant)
    print(dict(tally))


if __name__ == "__main__":
    wander(float(sys.argv[1]))
