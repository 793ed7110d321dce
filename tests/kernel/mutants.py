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
from exactretarget.kernel.limits import Refused
from exactretarget.kernel.problem import read_problem
from tests.kernel.documents import form, named, point, space
from tests.kernel.seeds import BITS, RULES, SEEDS
from tests.oracle.certificates import truth
from tests.support import check_document

_WORDS = [
    ["A", "B", "both", "other", "tie"],
    ["<", "=", ">", "<=", "=>", "<>"],
    ["<|=|>", "<=|>", "<|=>", "<>|=", "done", "absurd"],
    ["all", "any", "others"],
    ["branch", "colour", "room"],
    ["reals", "grid", "orbit", "points", "distribution"],
    ["average", "discounted", "final-state"],
    ["first-action", "destination"],
    ["proved", "refuted", "undecided"],
    kernel.CLAIMS,
    list(kernel.EVIDENCE),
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


def corrupted(value):
    """Every field in turn: changed, emptied, dropped, duplicated and reordered."""
    yield from (None, *_changed(value))
    if isinstance(value, dict):
        yield {**value, "more": 0}
        for key, part in value.items():
            yield {k: v for k, v in value.items() if k != key}
            yield from ({**value, key: other} for other in corrupted(part))
    elif isinstance(value, list):
        for i, part in enumerate(value):
            before, after = value[:i], value[i + 1 :]
            yield from ([*before, *middle, *after] for middle in ([], [part, part]))
            yield [*before, *after[:1], part, *after[1:]]
            yield from ([*before, other, *after] for other in corrupted(part))


def other_problems(document, d):
    """Well-formed changes that no single field can make."""
    problem = document["problem"]
    first, last = [1] + [0] * (d - 1), [0] * (d - 1) + [1]
    kept = problem["space"]
    spaces = [
        (BITS, first),
        (space("points", points=[point(first), point(last)]), first),
        (space("distribution", points=[point(first), point(last)], weights=["3/5", "2/5"]), [0, *[1] * (d - 2), d - 1]),
        *(({**kept, "where": [">", form({i: 1})]}, [1] * d) for i in range(d)),
        ({**kept, "where": [">", form({0: 1, 1: -1})]}, first),
    ]
    for written, inhabitant in spaces:
        yield {**document, "problem": {**problem, "space": written}, "inhabitant": point(inhabitant)}
    vectors = [*({i: 1} for i in range(d)), {0: 1, 1: 1}, {1: 2, d - 1: 2}]
    changes = [
        *({"rule": rule} for rule in RULES),
        *({"group": group} for group in (None, [], [[list(range(d))]], [[[0, 1]]])),
        *({"options": [*problem["options"], named("new", v, side)]} for v in vectors for side in _WORDS[0][:4]),
    ]
    yield from ({**document, "problem": problem | change} for change in changes)


def mutants(document):
    d = read_problem(document["problem"]).d
    return map(json.loads, dict.fromkeys(map(json.dumps, [*corrupted(document), *other_problems(document, d)])))


def _extended(text):
    return math.inf if text == "inf" else Fraction(text)


def restated(document):
    """The same certificate, stating whatever the kernel now makes of its evidence."""
    problem = read_problem(document["problem"])
    findings = [kernel.establish(problem, piece)[1] for piece in document["evidence"]]
    degree, tendency = ({end: str(x) for end, x in pair._asdict().items()} for pair in kernel.combine(findings))
    verdict = kernel.decide(problem, document["claim"], _extended(document["n"]), findings)
    return {**document, "degree": degree, "tendency": tendency, "verdict": verdict}


@functools.cache
def _truth(problem):
    return truth(json.loads(problem))


def is_true(document):
    found = _truth(json.dumps({**document["problem"], "title": ""}))
    if found is None:
        return not document["evidence"]  # with no evidence, a certificate does not say that Θ has a point
    n = _extended(document["n"])
    holds = {"simple": found.simple, "retargetable": found.degree >= n, "tendency": found.tendency >= n}
    return document["verdict"] in ("undecided", "proved" if holds[document["claim"]] else "refuted") and all(
        _extended(document[key]["lower"]) <= getattr(found, key) <= _extended(document[key]["upper"])
        for key in ("degree", "tendency")
    )


def accepts(document):
    try:
        return bool(check_document(document)._report().text())
    except er.InvalidCertificate:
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
    except NotImplementedError:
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
