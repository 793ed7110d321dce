"""Fuzz the checker: whatever the bytes, it accepts and reports, or raises InvalidCertificate or NotChecked.

Run `pip install atheris`, then `python -m tests.fuzz.certificates -max_total_time=120` from the repository's root.
"""

import contextlib
import functools
import json
import random
import sys

import atheris

with atheris.instrument_imports(include=["exactretarget"]):
    import exactretarget as er
    from exactretarget.formats import certificates
    from exactretarget.kernel import bandit, limits
    from tests.kernel.mutants import accepts, restated
    from tests.kernel.seeds import SEEDS

DOCUMENTS = [json.dumps(restated(seed)).encode() for seed in SEEDS.values()]
ODD = [None, True, -1, 0, 1, 2, 2**64, "0", "-1", "2", "1/3", "inf", str(10**30), str(10**1999), "", [], {}, [[]]]


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def mutate(data, size, seed):
    """Mostly graft values, since few changes of bytes get past the JSON parser."""
    rng = random.Random(seed)
    try:
        document = json.loads(data)
        holder, key = rng.choice(list(slots(document)))
    except (ValueError, IndexError, RecursionError):
        return rng.choice(DOCUMENTS)
    if rng.random() < 0.1:
        return atheris.Mutate(data, size)
    donors = list(slots(json.loads(rng.choice(DOCUMENTS))))
    alike = [donor[k] for donor, k in donors if k == key and type(donor[k]) is type(holder[key])]
    holder[key] = rng.choice(alike if alike and rng.random() < 0.7 else ODD)
    return json.dumps(document).encode()[:size]


def run(data):
    try:
        er.check(er.Certificate(data))._report().text()
    except er.NotChecked:
        return
    except er.InvalidCertificate as refusal:
        # Where only what it states is wrong, try the report as well.
        if "the evidence gives" in str(refusal) or "another count" in str(refusal):
            with contextlib.suppress(limits.Refused):
                accepts(restated(json.loads(data)))


if __name__ == "__main__":
    bandit.MAX_WORK = 200_000  # instrumented code is slow
    certificates.metered = functools.partial(limits.metered, 200_000)
    atheris.Setup([*sys.argv, "-max_len=8000", "-len_control=0", "-timeout=20"], run, custom_mutator=mutate)
    atheris.Fuzz()
