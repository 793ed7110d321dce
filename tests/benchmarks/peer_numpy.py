"""The count of an orbit of distinct integers under `optimal`: int64 matrix products over chunks of 8! permutations."""

import itertools
import json
import math
import sys

import numpy as np
from plain import read


def main(path, at):
    d, A, B = read(path)
    values = [int(x) for x in at.split(",")]
    scale = math.lcm(*(c.denominator for option in A + B for c in option.values()))
    matrix = np.array([[int(option.get(i, 0) * scale) for i in range(d)] for option in A + B], dtype=np.int64)
    if int(np.abs(matrix).sum(axis=1).max()) * max(map(abs, values)) >= 2**63:
        sys.exit("int64 could overflow")
    tails = np.array(list(itertools.permutations(range(8))))
    a = b = 0
    for head in itertools.permutations(values, d - 8):
        rest = np.array([x for x in values if x not in head], dtype=np.int64)
        utilities = matrix[:, d - 8 :] @ rest[tails].T + (matrix[:, : d - 8] @ np.array(head))[:, None]
        lead = utilities[: len(A)].max(axis=0) - utilities[len(A) :].max(axis=0)
        a, b = a + np.count_nonzero(lead > 0), b + np.count_nonzero(lead < 0)
    print(json.dumps({"B": str(b), "A": str(a), "tie": str(math.factorial(d) - a - b)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
