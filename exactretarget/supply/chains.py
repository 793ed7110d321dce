"""Where a Markov chain spends its time. A row with no successors ends the episode."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from ..kernel.limits import MAX_DIGITS, tick, weigh, within
from ..kernel.mdp import reachable
from ..kernel.numbers import Number, ratio

Row = Mapping[int, Number]  # successor ↦ probability
Chain = Mapping[int, Row]
_ONE = -1  # stands for the constant term among the states


_UNIT = Fraction(1)


def _weigh(value: Number) -> None:
    bits = getattr(value, "denominator", 1).bit_length()  # a quotient of polynomials counts its own work
    within(bits * 3 // 10, MAX_DIGITS - 10, "the number of digits in a policy's visits or values")
    weigh(bits // 4)


def visits(chain: Chain, source: Row) -> dict[int, Number]:
    """v = source + v·P for a chain that ends for sure, by eliminating one state at a time."""
    equations: dict[int, dict[int, Number]] = {t: {_ONE: source.get(t, 0)} for t in chain}
    users = defaultdict(set)  # the equations in which a state occurs
    for s, row in chain.items():
        for t, probability in row.items():
            equations[t][s] = probability
            users[s].add(t)
    solved = []
    while equations:
        t, terms = equations.popitem()
        stay = terms.pop(t, 0)
        terms = {s: c * (_UNIT / (1 - stay)) for s, c in terms.items()} if stay else terms
        _weigh(terms[_ONE])
        for user in filter(equations.__contains__, users.pop(t, ())):
            tick(4 * len(terms))
            factor = equations[user].pop(t)
            for s, c in terms.items():
                equations[user][s] = equations[user].get(s, 0) + factor * c
                users[s].add(user)
        solved.append((t, terms))
    found: dict[int, Number] = {_ONE: 1}
    for t, terms in reversed(solved):
        tick(5 + 2 * len(terms))
        found[t] = sum(c * found[s] for s, c in terms.items())
        _weigh(found[t])
    return {t: found[t] for t in chain}


def discounted(chain: Chain, start: int, discount: Number) -> dict[int, Number]:
    """Σ γ^t P(state at t)."""
    return visits({s: {t: discount * p for t, p in row.items()} for s, row in chain.items()}, {start: 1})


def recurrent_classes(chain: Chain) -> list[set[int]]:
    """Walking backwards from each state in turn, the last state that starts a walk lies in a closed class."""
    before = defaultdict(list)
    for s, row in chain.items():
        tick(2 + len(row))
        for t in row:
            before[t].append(s)
    seen: set[int] = set()
    roots = []
    for s in chain:
        if s not in seen:
            roots.append(s)
            seen.update(reachable([s], lambda t: (r for r in before[t] if r not in seen)))
    classes, drained = [], set[int]()
    for s in reversed(roots):
        if s not in drained:
            classes.append(reachable([s], chain.__getitem__))
            drained.update(reachable([s], lambda t: (r for r in before[t] if r not in drained)))
    return sorted((states for states in classes if chain[min(states)]), key=min)


def long_run(chain: Chain, start: int) -> tuple[dict[int, Number], dict[int, Number] | None]:
    """The limit v of (1 − γ) times the discounted visits (Definition D.9).

    Where there are several ways to end up, an excess w with e = v + w − w·P comes with it.
    """
    classes = recurrent_classes(chain)
    recurrent = set[int]().union(*classes)
    entered = visits({s: {} if s in recurrent else row for s, row in chain.items()}, {start: 1})
    found: dict[int, Number] = {}
    for states in classes:
        # A class's stationary distribution is in proportion to the visits between two returns to one state.
        home = min(states)
        lap = visits({s: {t: p for t, p in chain[s].items() if t != home} for s in sorted(states)}, {home: 1})
        share = ratio(sum(entered[s] for s in states), sum(lap.values()))
        found |= {s: share * lap[s] for s in states}
    if not classes or (len(classes) == 1 and all(chain.values())):
        return found, None
    homes = set(map(min, classes))
    away = {s: {t: p for t, p in row.items() if t not in homes} for s, row in chain.items() if s not in homes}
    return found, visits(away, {s: (s == start) - found.get(s, 0) for s in away})
