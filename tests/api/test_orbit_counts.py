"""Large orbits are counted on a linear tree, which must be the rule's."""

import math

import exactretarget as er

NAMES = [f"o{k}" for k in range(10)]
TEN = {"outcomes": NAMES, "A": NAMES[:2], "B": NAMES[2:5], "other": NAMES[5:]}


def test_a_traced_maximum_is_not_lost():
    found = er.orbit(er.Problem(**TEN, rule=lambda X, u: max(u[o] for o in X)), range(10))
    assert (found.B, found.A, found.tie) == (math.factorial(10) * 3 // 5, math.factorial(10) * 2 // 5, 0)
