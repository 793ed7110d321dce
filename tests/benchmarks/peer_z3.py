"""The exact tendency of `optimal` over R^d, in z3.

θ is sorted, since every orbit has a sorted point. Each permutation gets one Boolean for "A wins" and one for "B wins".
A pseudo-Boolean bound on their ratio is tightened to each model's ratio, until it is unsatisfiable.
"""

import itertools
import json
import sys
from fractions import Fraction

import z3
from plain import read


def main(path):
    d, A, B = read(path)
    theta = z3.Reals([f"t{i}" for i in range(d)])
    solver = z3.Solver()
    solver.add([theta[i] >= theta[i + 1] for i in range(d - 1)])
    utilities, beats = {}, {}

    def utility(vector):
        if vector not in utilities:
            utilities[vector] = z3.Sum([z3.RealVal(str(c)) * theta[i] for i, c in vector])
        return utilities[vector]

    def better(x, y):
        if (x, y) not in beats:
            beats[x, y] = utility(x) > utility(y)
        return beats[x, y]

    wins = [], []
    for number, g in enumerate(itertools.permutations(range(d))):
        sides = [[tuple(sorted((g[i], c) for i, c in option.items())) for option in side] for side in (A, B)]
        for own in (0, 1):
            flag = z3.Bool(f"w{own}_{number}")
            solver.add(flag == z3.Or([z3.And([better(x, y) for y in sides[1 - own]]) for x in sides[own]]))
            wins[own].append(flag)
    solver.add(z3.Or(wins[0]))
    ratio = "inf"
    while solver.check() == z3.sat:
        model = solver.model()
        x, y = (sum(z3.is_true(model.eval(flag, True)) for flag in side) for side in wins)
        ratio = Fraction(y, x)
        solver.add(z3.PbLe([(b, ratio.denominator) for b in wins[1]] + [(a, -ratio.numerator) for a in wins[0]], -1))
    print(json.dumps({"tendency": str(ratio)}))


if __name__ == "__main__":
    main(sys.argv[1])
