"""The built-in rules, each as its definition reads. An option of multiplicity m is listed m times."""

import functools
import itertools
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction

from tests.oracle.constraints import number


def value(rule, chosen, C, u):
    """f(chosen | θ), where `u` maps each option of C to its utility at θ."""

    def share(options):
        return Fraction(sum(o in chosen for o in options), len(options)) if options else 0

    def best(options):
        top = max(u[o] for o in options)
        return [o for o in options if u[o] == top]

    match rule["name"]:
        case "optimal":
            return int(any(o in chosen for o in best(C)))
        case "anti-optimal":
            return int(any(u[o] == min(u.values()) for o in chosen))
        case "frac-optimal":
            return share(best(C))
        case "satisfice":
            return share([o for o in C if u[o] >= number(rule["threshold"])])
        case "best-of-k":
            k, total = int(rule["k"]), 0
            for level in set(u.values()):
                tied, r = [o for o in C if u[o] == level], sum(u[o] <= level for o in C)
                total += share(tied) * Fraction(r**k - (r - len(tied)) ** k, len(C) ** k)
            return total
        case "quantilizer":
            return _quantilizer(rule, chosen, C, u)
        case "uniform":
            return share(C)
        case "stubborn":
            return int(rule["choice"] in chosen)
        case "bandit":
            return sum(p for o, p in zip(C, bandit(rule, C, u), strict=True) if o in chosen)
    raise ValueError(rule["name"])


def _quantilizer(rule, chosen, C, u):
    given = rule.get("base")
    base = {o: number(given.get(o, 0)) if given else Fraction(C.count(o), len(C)) for o in u}
    left = q = number(rule["q"])
    total = 0
    for level in sorted(set(u.values()), reverse=True):
        tied = [o for o in u if u[o] == level]
        if mass := sum(base[o] for o in tied):
            taken = min(left, mass)
            total += taken * sum(base[o] for o in tied if o in chosen) / mass
            left -= taken
    return total / q


def initial_values(rule, C):
    given = rule.get("initial", 0)
    return [number(given.get(o, 0) if isinstance(given, dict) else given) for o in C]


def bandit(rule, C, u):
    """The final policy, in the order of C."""
    rewards, initial = [u[o] for o in C], initial_values(rule, C)
    rank = sorted({*rewards, *initial}).index
    settings = number(rule["epsilon"]), int(rule["trials"]), rule.get("explore", "others")
    return _chain(tuple(map(rank, rewards)), tuple(map(rank, initial)), *settings)


@functools.lru_cache(maxsize=10_000)
def _chain(rewards, initial, epsilon, trials, explore):
    arms = range(len(rewards))

    def greedy(pulled):
        estimates = [rewards[i] if i in pulled else initial[i] for i in arms]
        return [i for i in arms if estimates[i] == max(estimates)]

    states = {frozenset(): Fraction(1)}
    for _ in range(trials):
        following = Counter()
        for pulled, chance in states.items():
            for drawn in (ties := greedy(pulled)):
                following[pulled | {drawn}] += chance / len(ties) * (1 - epsilon)
                instead = [i for i in arms if explore == "all" or i != drawn]
                for arm in instead:
                    following[pulled | {arm}] += chance / len(ties) * epsilon / len(instead)
        states = following
    policy = [0] * len(rewards)
    for pulled, chance in states.items():
        for arm in (ties := greedy(pulled)):
            policy[arm] += chance / len(ties)
    return tuple(policy)


def _exp(x):
    return (Decimal(x.numerator) / x.denominator).exp()


def boltzmann_value(rule, chosen, C, u):
    """To 50 digits."""
    with localcontext(prec=60):
        weights = [(o, _exp((u[o] - max(u.values())) / number(rule["temperature"]))) for o in C]
        return Fraction(sum(w for o, w in weights if o in chosen) / sum(w for _, w in weights))


def boltzmann_lead(rule, A, B, C, atoms):
    """The exact sign of f(B) − f(A) in expectation over `atoms`, which are (utilities, weight) pairs.

    Over a common denominator it is a sum of exponentials, which is zero only if every term cancels.
    """
    terms, temperature = Counter(), number(rule["temperature"])
    for picks in itertools.product(C, repeat=len(atoms)):
        exponent = Fraction(sum(u[o] for o, (u, _) in zip(picks, atoms, strict=True))) / temperature
        terms[exponent] += sum(weight * ((o in B) - (o in A)) for o, (_, weight) in zip(picks, atoms, strict=True))
    terms = {exponent: Fraction(c) for exponent, c in terms.items() if c}
    if not terms:
        return 0
    top, digits = max(terms), 30
    while True:
        with localcontext(prec=2 * digits):
            parts = [_exp(exponent - top) * c.numerator / c.denominator for exponent, c in terms.items()]
            if abs(total := sum(parts)) > sum(map(abs, parts)).scaleb(-digits):
                return 1 if total > 0 else -1
        digits *= 2
