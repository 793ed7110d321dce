"""Everyday Python and numpy: each rule here is `max` in disguise, or is refused with its line."""

import functools
import math
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pytest

import exactretarget as er
from tests.support import OPEN, bounds

SPACES = [None, {"grid": [0, "0.1", 2]}]
CANCELLING = [1e16, 1.0, -1e16]


def best(X, u):
    return max(u[o] for o in X)


def best_if(condition):
    return lambda X, u: best(X, u) if condition() else -best(X, u)


@functools.singledispatch
def tenths_add_up(items):
    return False


@tenths_add_up.register
def _(items: str):
    return 0.1 * len(items) == 0.3


@dataclass(frozen=True)
class Key:
    name: str
    scale: float = 0.5

    def __call__(self, X, u):
        return self.scale * best(X, u)


WEIGHTS = {Key(name): 0.1 for name in OPEN["outcomes"]}


class Attributes:
    def __init__(self, entries):
        self.entries = entries

    def __getattr__(self, name):
        if name in self.entries:
            return self.entries[name]
        raise AttributeError(name)


def matching_names(X, u):
    match next(iter(X)):
        case float():
            return 0
        case str(name):
            return max(u[name], best(X, u))


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize(
    "rule",
    [
        best_if(lambda: tenths_add_up("abc")),
        best_if(lambda: np.sum([1e17, 1.0, -1e17]) == 1),
        Key("callable"),
        lambda X, u: max(WEIGHTS.get(Key(o), -1) * u[o] for o in X),
        lambda X, u: max(u[key.name] for key in {Key(o) for o in X}),
        lambda X, u: max(getattr(Attributes(u), o) for o in X),
        matching_names,
        lambda X, u: max(Decimal(u[o]) * Decimal("0.1") for o in X),
        lambda X, u: np.nanmax([u[o] if o in X else np.nan for o in u]),
        lambda X, u: -np.nanmin([-u[o] if o in X else np.nan for o in u]),
        lambda X, u: np.nansum([best(X, u), np.nan]),
        lambda X, u: np.max([u[o] for o in X]).astype(float).sum(),
    ],
)
def test_max_in_disguise(rule, space):
    found, right = (er.certify(er.Problem(**OPEN, rule=r, space=space)) for r in (rule, best))
    assert bounds(found) == bounds(right) == ((2, 2), (2, 2))
    assert er.check(right.certificate, rule=rule).assumptions == []


@pytest.mark.parametrize(
    ("rule", "point", "count"),
    [
        (lambda X, u: np.logaddexp.reduce([u[o] for o in X]), [800, 800, 1], (3, 0, 0)),
        (lambda X, u: math.dist([u[o] for o in X], [0] * len(X)), ["0.5", "0.4", "0.3"], (4, 0, 2)),
    ],
)
def test_at_a_point(rule, point, count):
    found = er.orbit(er.Problem(**OPEN, rule=rule), point)
    assert (found.B, found.A, found.tie) == count


visits, visited, GROUPS = np.zeros(1), set(), [{"ghost", "apple"}]


def counting_in_an_array(X, u):
    visits[0] += 1
    return best(X, u) * (visits[0] < 100)


def remembering_in_a_set(X, u):
    visited.add(len(visited))
    return best(X, u) * (len(visited) < 100)


def unpacking_a_set(X, u):
    for first, _ in GROUPS:
        return first in X


def matching_floats(X, u):
    match best(X, u):
        case float(value):
            return value
    return 0


def pooled(X, u):
    with ThreadPoolExecutor(1) as pool:
        return max(pool.map(u.get, X))


@pytest.mark.parametrize("space", SPACES)
@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (counting_in_an_array, "not deterministic"),
        (remembering_in_a_set, "not deterministic"),
        (unpacking_a_set, "order of a set"),
        (matching_floats, "float or a fraction"),
        (best_if(lambda: sum(CANCELLING) == 1), "unlike floats"),
        (pooled, "another thread"),
        (lambda X, u: threading.Thread(target=best, args=(X, u)).start(), "another thread"),
        (lambda X, u: np.nanmax([np.nan]), "nan"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(rule, cause, space):
    with pytest.raises(er.InputError, match=rf"test_idioms.py, line \d+ \(`.*`\): .*{cause}"):
        er.certify(er.Problem(**OPEN, rule=rule, space=space))
