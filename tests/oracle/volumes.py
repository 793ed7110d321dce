"""Integrals under a prior, by methods that share no idea with the package's: Lasserre's recursion, and plain sums."""

import functools
import itertools
import math
from fractions import Fraction

from tests.oracle.rules import value


@functools.cache
def _volume(rows):
    """Of the x with a·x ≤ b for each (b, *a). The volume is Σ b·(the facet's volume)/(d·|a|)."""
    tightest = {}
    for b, *a in rows:
        if scale := next((abs(c) for c in a if c), 0):
            key = tuple(Fraction(c) / scale for c in a)
            tightest[key] = min(tightest.get(key, math.inf), Fraction(b) / scale)
        elif b < 0:
            return 0
    if len(next(iter(tightest))) == 1:
        return max(tightest[1,] + tightest[-1,], 0)
    total = 0
    for a, b in tightest.items():
        j = next(k for k, c in enumerate(a) if c)
        facet = (
            (
                b2 - a2[j] / a[j] * b,
                *(c2 - a2[j] / a[j] * c for k, (c, c2) in enumerate(zip(a, a2, strict=True)) if k != j),
            )
            for a2, b2 in tightest.items()
            if a2 != a
        )
        total += b and b * _volume(frozenset(facet))
    return total / len(a)


def chance(rows, ranges):
    """That each a·θ ≤ b, for θ uniform on a box."""
    units = [[int(i == j) for j in range(len(ranges))] for i in range(len(ranges))]
    walls = [
        row for e, (low, high) in zip(units, ranges, strict=True) for row in ((high, *e), (-low, *(-c for c in e)))
    ]
    return _volume(frozenset([*walls, *map(tuple, rows)])) / math.prod(high - low for low, high in ranges)


def expected_maximum(vectors, ranges):
    """It is `top` less the volume between the maximum's graph and that level."""
    top = max(sum(max(c * low, c * high) for c, (low, high) in zip(x, ranges, strict=True)) for x in vectors) + 1
    bottom = min(sum(min(c * low, c * high) for c, (low, high) in zip(x, ranges, strict=True)) for x in vectors) - 1
    return top - (top - bottom) * chance([(0, *x, -1) for x in vectors], [*ranges, (bottom, top)])


def _results(rule, A, B, C, u):
    a, b = value(rule, A, C, u), value(rule, B, C, u)
    return b > a, a > b, a == b, b, a


def _total(weighted):
    return [
        sum(column) for column in zip(*([weight * x for x in results] for weight, results in weighted), strict=True)
    ]


def by_orders(rule, options, A, B, ranges):
    """For a rule that reads only the order of the utilities and its threshold: a term for each such order."""
    forms = {name: (0, *x) for name, x in options.items()}
    forms["threshold"] = (Fraction(rule.get("threshold", 1000)), *[0] * len(ranges))
    weighted = []
    for order in itertools.permutations(set(forms.values())):
        rows = [
            (y[0] - x[0], *(p - q for p, q in zip(x[1:], y[1:], strict=True))) for x, y in itertools.pairwise(order)
        ]
        if weight := chance(rows, ranges):
            u = {name: order.index(forms[name]) - order.index(forms["threshold"]) for name in options}
            weighted.append((weight, _results({**rule, "threshold": 0}, A, B, list(options), u)))
    return _total(weighted)


def by_points(rule, options, A, B, marginals):
    """Each marginal maps a value to its chance."""
    weighted = []
    for theta in itertools.product(*marginals):
        u = {name: sum(c * t for c, t in zip(x, theta, strict=True)) for name, x in options.items()}
        weighted.append(
            (math.prod(m[t] for m, t in zip(marginals, theta, strict=True)), _results(rule, A, B, list(options), u))
        )
    return _total(weighted)
