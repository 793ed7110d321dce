"""An MDP, the visits of its policies, and what it adds to the space."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..limits import at, tick
from ..linear import Condition, Junction, Vector
from ..mdp import Mdp
from ..numbers import total
from ..options import Option
from ..parameters import samples
from ..policies import Visits, optimality
from ..space import Space
from ..term import variable
from . import terms
from .values import choice, expect, index, items, natural, number, record, tag, text

_CRITERIA = {"average": (), "discounted": ("discount",), "final-state": ("horizon",)}


def _action(value: object, size: int) -> tuple[str, Vector]:
    name, written = items(value, 2)
    row = terms.vector(written, size)
    expect(total([p for _, p in row]) == 1 and all(p > 0 for _, p in row), "an action's row is not a distribution")
    return text(name), row


def _discount(value: object, space: Space, positive: bool) -> tuple[Any, Condition | None]:
    """A number, or the index of a free parameter."""
    free = None if isinstance(value, str) else space.free[k := index(value, len(space.free))].range
    values = samples(free, 1) if free else [number(value)]
    expect(all(0 <= x < 1 for x in values), "the discount must be at least 0 and below 1")
    expect(all(values) or not positive, "POWER needs a discount above 0")
    return (variable(space.group.d + k) if free else values[0]), free


def visits(value: object, mdp: Mdp, listed: Sequence[Option] = ()) -> tuple[Visits, ...]:
    """Visits that are those of a listed option may be given by its number."""
    found, size = [], len(mdp.states)
    for own, excess in (items(entry, 2) for entry in items(value)):
        tick(5)
        vector = terms.vector(own, size) if isinstance(own, list) else listed[index(own, len(listed))].vector
        found.append(Visits(vector, None if excess is None else terms.vector(excess, size)))
    return tuple(found)


def with_mdp(value: object, outcomes: Sequence[tuple[str, int | None]], space: Space) -> tuple[Mdp, Space]:
    criterion, d = tag(value, "criterion", _CRITERIA), space.group.d
    data = record(
        value, "criterion", *_CRITERIA[criterion], "start", "compare", "A", "B", "actions", "features", "optimal"
    )
    features, size = None, d
    if data["features"] is not None:
        pairs = [items(pair, 2) for pair in items(data["features"])]
        features, size = tuple(terms.vector(vector, d) for _, vector in pairs), len(pairs)
    actions = tuple(tuple(_action(action, size) for action in items(row)) for row in items(data["actions"], size))
    if features is None:
        states = tuple(name if k is None else f"{name}_{i + 1}" for name, k in outcomes for i in range(k or 1))
    else:
        states = tuple(text(name) for name, _ in pairs)
    expect(len(set(states)) == size, "two states have the same name")
    expect(all(len(dict(row)) == len(row) for row in actions), "two actions of one state have the same name")
    start, compare = index(data["start"], size), choice(data["compare"], ["first-action", "destination", "start"])
    discount = _discount(data.get("discount", "0"), space, (compare, criterion) == ("start", "discounted"))

    def listed(indices: object) -> frozenset[int]:
        expect(items(indices), "A or B is empty")
        return frozenset(index(i, len(actions[start]) if compare == "first-action" else size) for i in items(indices))

    a, b = listed(data["A"]), None if data["B"] == "rest" else listed(data["B"])
    if compare == "start":
        expect(b and start == min(a | b) and criterion != "final-state", "starts must be listed, and have a POWER")
    trained = [items(entry, 3) for entry in items(data["optimal"])]
    optimal = tuple((index(s, size), index(k, len(actions[s]))) for s, k, _ in trained)
    horizon = natural(data.get("horizon", "1"))
    mdp = Mdp(states, actions, features, start, criterion, *discount, horizon, compare, a, b, optimal)
    if any(given is None for *_, given in trained):
        expect(all(given is None for *_, given in trained), "list the policies for every optimal action, or for none")
        return mdp, replace(space, unwritten=frozenset(mdp.outcomes(mdp.reach(*(mdp.part(s) for s, _ in optimal)))))
    with at("optimal"):
        conditions = [optimality(mdp, s, k, visits(given, mdp)) for s, k, given in trained]
    return mdp, replace(space, where=Junction("all", (space.where, *conditions))) if conditions else space
