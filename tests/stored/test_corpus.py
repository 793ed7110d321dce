"""Certificates of format 1: the valid ones must keep their answers, and the others must stay refused.

The corpus was made once, with the released commit 119d865, and is never regenerated: its worth is that no later
code had a part in it. If a test here fails, mend the code. Each line of the file is a JSON object with a `name`, a
`certificate` as text, the CPU `seconds` that 119d865 took to check it, `slow` if those are above 0.3, and `expect`:

- `valid`: 119d865 accepts it, and the line also holds what `check --json` answered. Its search wrote most of them,
  for random and stored problems, often held to one method so that a lemma could not take the place of a proof by
  splits. The rest are the kernel's test cases, mutants that it accepts, and forms that the search never writes.
- `unsound`: a mutant that 119d865 refuses, and whose bounds or verdict are false of its own problem, by the oracle
  or by a valid certificate of that problem. Most keep their evidence under a changed problem, or strengthen the
  evidence and its bounds together, so that only the check of that evidence can refuse them.
- `malformed`: a valid certificate with its shape damaged at the place that the name gives.
"""

import functools
import hashlib
import json
import lzma
import math
from fractions import Fraction
from pathlib import Path

import pytest

import exactretarget as er

CORPUS = Path(__file__).with_name("corpus-1.jsonl.xz")
CHUNKS = 3


@functools.cache
def entries():
    with lzma.open(CORPUS) as lines:
        return [json.loads(line) for line in lines]


def extended(text):
    return math.inf if text == "inf" else Fraction(text)


def differences(entry, result):
    answers = {key: (getattr(result, key), entry[key]) for key in ("verdict", "claim", "assumptions")}
    answers["n"] = result.n, extended(entry["n"])
    for key in ("degree", "tendency"):
        for end, bound in entry[key].items():
            answers[f"{key}.{end}"] = getattr(getattr(result, key), end), extended(bound)
    if entry["distributions"]:  # a later checker may find that more bounds cover distributions, but never fewer
        answers["distributions"] = result.distributions, True
    return [f"{key} is {found}, not {stored}" for key, (found, stored) in answers.items() if found != stored]


def faults(entry):
    valid = entry["expect"] == "valid"
    try:
        result = er.check(er.Certificate(entry["certificate"].encode()))
        return differences(entry, result) if valid else ["accepted"]
    except er.InvalidCertificate as refusal:
        return [f"refused: {refusal}"] if valid else []
    except Exception as error:  # a crash is no refusal, and must not hide the entries after it
        return [f"crashed: {error!r}"]


def assert_kept(chosen):
    assert chosen
    failed = [f"{entry['name']}: {'; '.join(found)}" for entry in chosen if (found := faults(entry))]
    if failed:
        pytest.fail("\n".join([f"{len(failed)} of {len(chosen)} entries failed:", *failed]), pytrace=False)


@pytest.mark.slow
@pytest.mark.parametrize("chunk", range(CHUNKS))
@pytest.mark.parametrize("expect", ["valid", "unsound", "malformed"])
def test_a_certificate_keeps_its_answer(expect, chunk):
    assert_kept([entry for entry in entries() if entry["expect"] == expect and not entry["slow"]][chunk::CHUNKS])


@pytest.mark.slow
@pytest.mark.parametrize("chunk", range(CHUNKS))
def test_a_slow_certificate_keeps_its_answer(chunk):
    assert_kept([entry for entry in entries() if entry["slow"]][chunk::CHUNKS])


def test_the_corpus_is_unchanged():
    digest = hashlib.sha256(CORPUS.read_bytes())
    assert digest.hexdigest() == "7b2f525ea7c621bca1634766f127f19116a3d65fd0e3cb006fc899372ee239b8"
