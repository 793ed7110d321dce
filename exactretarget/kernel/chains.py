"""Where a Markov chain spends its time. A row with no successors ends the episode."""

from collections.abc import Callable, Iterable, Mapping

from .limits import spend, within
from .reading import Number, ratio

Row = Mapping[int, Number]  # successor ↦ probability
Chain = Mapping[int, Row]
Solver = Callable[[Chain, int], dict[int, Number]]
MAX_STATES = 2_000
_ONE = -1  # stands for the constant term among the states


def cost(values: Iterable[Number]) -> int:
    """How many times slower than short fractions the longest of these is."""
    return (1 + max((x.denominator.bit_length() for x in values), default=0) // 256) ** 2


def reachable(start: int, successors: Callable[[int], Iterable[int]]) -> set[int]:
    found, queue = {start}, [start]
    while queue:
        fresh = set(successors(queue.pop())) - found
        found |= fresh
        queue += fresh
    return found


def visits(chain: Chain, start: int) -> dict[int, Number]:
    """The expected visits v = e_start + v·P of a chain that ends for sure, by eliminating one state at a time."""
    equations: dict[int, dict[int, Number]] = {t: {_ONE: int(t == start)} for t in chain}
    for s, row in chain.items():
        for t, probability in row.items():
            equations[t][s] = probability
    solved = []
    while equations:
        t, terms = equations.popitem()
        stay = terms.pop(t, 0)
        terms = {s: ratio(c, 1 - stay) for s, c in terms.items()} if stay else terms
        users = [other for other in equations.values() if t in other]
        spend(len(equations) // 16 + 4 * (1 + len(users)) * len(terms) * cost(terms.values()), "solving a chain")
        for other in users:
            factor = other.pop(t)
            other.update((s, other.get(s, 0) + factor * c) for s, c in terms.items())
        solved.append((t, terms))
    found: dict[int, Number] = {_ONE: 1}
    for t, terms in reversed(solved):
        spend(2 * len(terms) * cost(found[s] for s in terms), "solving a chain")
        found[t] = sum(c * found[s] for s, c in terms.items())
    return {t: found[t] for t in chain}


def discounted(chain: Chain, start: int, discount: Number, solve: Solver) -> dict[int, Number]:
    """Σ γ^t P(state at t)."""
    return solve({s: {t: discount * p for t, p in row.items()} for s, row in chain.items()}, start)


def recurrent_classes(chain: Chain) -> list[set[int]]:
    within(len(chain), MAX_STATES, "the number of states in a chain")
    spend(len(chain) * sum(map(len, chain.values())) // 4, "finding recurrent classes")
    onward = {s: reachable(s, chain.__getitem__) for s in chain}
    return [after for s, after in onward.items() if chain[s] and s == min(after) and all(s in onward[t] for t in after)]


def long_run(chain: Chain, start: int, solve: Solver) -> dict[int, Number]:
    """The limit of (1 − γ) times the discounted visits (Definition D.9)."""
    classes = recurrent_classes(chain)
    recurrent = set[int]().union(*classes)
    entered = solve({s: {} if s in recurrent else row for s, row in chain.items()}, start)
    found: dict[int, Number] = {}
    for states in classes:
        # A class's stationary distribution is in proportion to the visits between two returns to one state.
        home = min(states)
        lap = solve({s: {t: p for t, p in chain[s].items() if t != home} for s in sorted(states)}, home)
        share = ratio(sum(entered[s] for s in states), sum(lap.values()))
        found |= {s: share * lap[s] for s in states}
    return found
