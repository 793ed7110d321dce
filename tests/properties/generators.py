"""Random small problems, as plain dicts.

Uniformly random problems nearly all have degree 0. So most of these are built to meet a lemma's hypotheses, or
to miss them by one detail, which is where a wrong proof would be.
"""

import itertools
from fractions import Fraction

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.oracle import Model, act

ORDER_RULES = ["optimal", "anti-optimal", "frac-optimal", "satisfice", "best-of-k", "quantilizer"]
LINEAR_RULES = [*ORDER_RULES * 3, "uniform", "stubborn"]
RULES = [*LINEAR_RULES, *["boltzmann", "bandit"] * 3]
VALUES = [-2, -1, 0, 0, 1, 1, 2, 3, Fraction(1, 2)]
WEIGHTS = [["1/2", "1/2"], ["1/3", "2/3"], ["1/4", "1/4", "1/2"]]
COEFFICIENTS = [0, 0, 0, 1, 1, 2, -1, "1/2", "1/3", "2/3", "-3/2"]


def seeded(examples):
    """Runs a test with this many random generators as its `rng`, the same ones on every run."""
    fixed = settings(
        max_examples=examples,
        phases=[Phase.generate],  # a smaller seed is no smaller problem
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: fixed(given(rng=st.randoms(use_true_random=True))(test))


def point(rng, d):
    return tuple(rng.choices(VALUES, k=d) if rng.random() < 0.6 else rng.sample(range(-2, 7), d))


def atoms(rng, d):
    weights = rng.choice(WEIGHTS)
    first = point(rng, d)
    points = [rng.sample(first, d) if rng.random() < 0.5 else list(point(rng, d)) for _ in weights]
    return [{"weight": weight, "point": p} for weight, p in zip(weights, points, strict=True)]


def _sides(rng, names):
    """B tends to be the larger. It may overlap A, and some names may be left out of C."""
    names = rng.sample(names, len(names))
    a = rng.randint(1, max(1, len(names) // 2)) if rng.random() < 0.9 else rng.randint(1, len(names))
    b = len(names) if rng.random() < 0.5 else rng.randint(min(a + 1, len(names)), len(names))
    B = names[a:b] + [name for name in names[:a] if rng.random() < 0.15]
    return {"A": names[:a], "B": B or names[:1], "other": [name for name in names[b:] if rng.random() < 0.7]}


def _vector(rng, d):
    return tuple(rng.choices(COEFFICIENTS, k=d))


def _named(outcomes, vectors):
    return {f"v{i}": dict(zip(outcomes, vector, strict=True)) for i, vector in enumerate(vectors)}


def _lotteries(rng, outcomes, most):
    vectors = [_vector(rng, len(outcomes)) for _ in range(rng.randint(1, most))]
    vectors[-1] = rng.choice([vectors[-1], vectors[-1], vectors[0], (0,) * len(outcomes)])
    options = _named(outcomes, vectors)
    names = [*options, *rng.sample(outcomes, min(len(outcomes), rng.randint(len(vectors) == 1, most - len(vectors))))]
    return {"options": options, **_sides(rng, names)}


def _copies(rng, outcomes, most):
    """B holds moved copies of A, and `other` may complete the symmetry or break it."""
    d = len(outcomes)
    A = [_vector(rng, d) for _ in range(rng.choice([1, 1, 2]))]
    moves = [rng.sample(range(d), d) for _ in range(rng.randint(1, 3))]
    B = [act(phi, v) for phi in moves for v in A]
    if rng.random() < 0.7:
        B = [v for v in dict.fromkeys(B) if v not in A] or B
    B = B[: most - len(A)]
    rest = [v for v in dict.fromkeys(itertools.permutations(A[0])) if v not in A + B]
    other = rng.choice([[], rest, [(1,) * d], [_vector(rng, d)], B[:1], A[:1]])[: most - len(A + B)]
    options = _named(outcomes, A + B + other)
    names, cut = list(options), len(A + B) + (rng.random() < 0.3)
    return {"options": options, "A": names[: len(A)], "B": names[len(A) : cut], "other": names[cut:]}


def options(rng, d, most=6):
    outcomes = list("pqrst"[:d])
    if (build := rng.choice([None, _lotteries, _copies])) is None:
        return {"outcomes": outcomes, **_sides(rng, outcomes)}
    return {"outcomes": outcomes, **build(rng, outcomes, most)}


def blocks(rng, d):
    cuts = [0, *sorted(rng.sample(range(1, d), rng.randint(1, min(3, d - 1)))), d]
    sizes = dict(zip("pqrs", sorted(j - i for i, j in itertools.pairwise(cuts)), strict=False))
    names = list(sizes)
    found = {"A": names[:1], "B": names[-1:], "other": []}
    for name in names[1:-1]:
        found.get(rng.choice(["A", "B", "B", "other", "none"]), []).append(name)
    if rng.random() < 0.25:
        found["B"].append(rng.choice([names[0], f"{names[0]}_1"]))
    if rng.random() < 0.2:
        found["options"] = {"v": {name: rng.choice(COEFFICIENTS) for name in names}}
        found[rng.choice(["A", "B", "other"])].append("v")
    return {"outcomes": sizes, **found}


def _model(problem):
    return Model({**problem, "rule": "uniform"})


def rule(rng, problem, names=RULES):
    """The keys `rule` and perhaps `multiplicity`."""
    C = _model(problem).options
    found = {"name": rng.choice([name for name in names if name != "bandit" or len(C) > 1] or ["optimal"])}
    match found["name"]:
        case "boltzmann":
            found["temperature"] = rng.choice([1, "1/2", 3])
        case "satisfice":
            found["threshold"] = rng.choice(VALUES)
        case "best-of-k":
            found["k"] = rng.randint(1, 4)
        case "quantilizer":
            found["q"] = rng.choice(["1/4", "1/3", 0.4, "1/2", "2/3", 1])
            if rng.random() < 0.4:
                masses = rng.choices([0, 1, 1, 1, 1, 2], k=len(C))
                masses[-1] = masses[-1] or 1
                found["base"] = {o: Fraction(mass, sum(masses)) for o, mass in zip(C, masses, strict=True)}
        case "stubborn":
            found["choice"] = rng.choice(C)
        case "bandit":
            found["epsilon"], found["trials"] = rng.choice([0, 0.1, "1/2", 1]), rng.randint(1, 4)
            found["explore"] = rng.choice(["others", "all"])
            found["initial"] = rng.choice([0, 1, {o: rng.choice([0, 0, 1]) for o in C}])
    if found["name"] == "bandit" or "base" in found or rng.random() < 0.65:
        return {"rule": found}
    return {"rule": found, "multiplicity": {o: rng.randint(2, 3) for o in rng.sample(C, rng.randint(1, len(C)))}}


def group(rng, problem, chance=0.35):
    outcomes = _model(problem).outcomes
    if len(outcomes) < 2 or rng.random() >= chance:
        return {}

    def generator():
        moved = rng.sample(outcomes, rng.randint(2, len(outcomes)))
        cycles = [moved[:2], moved[2:]] if len(moved) > 3 and rng.random() < 0.5 else [moved]
        return "".join(f"({' '.join(cycle)})" for cycle in cycles)

    return {"group": {"generators": [generator() for _ in range(rng.choice([1, 1, 2]))]}}


def _where(rng, outcomes, depth=0):
    if depth < 2 and rng.random() < 0.3:
        left, right = (_where(rng, outcomes, depth + 1) for _ in range(2))
        return rng.choice([f"({left}) or ({right})", f"({left}) and ({right})", f"not ({left})"])
    x, y = rng.choices(outcomes, k=2)
    sign, bound = rng.choice(["<", "<=", ">", ">=", "<", "<=", ">", ">=", "==", "!="]), rng.choice(VALUES)
    left = rng.choice([x, f"{x} - {y}", f"{x} + {y}", f"2*{x} - {y}/2", " + ".join(outcomes)])
    return f"{left} {sign} {bound}"


def filters(rng, problem, chance=0.25):
    found = {}
    if rng.random() < chance:
        found["each"] = rng.choice(["0 <= x <= 1", "x > 0", "x <= 2", "x != 0", "x == 0 or x >= 1", "-1 < x < 3"])
    if rng.random() < chance:
        found["where"] = [_where(rng, _model(problem).outcomes) for _ in range(rng.choice([1, 1, 2]))]
    if rng.random() < chance:
        found["distinct"] = True
    return found


def finite_space(rng, problem, kind):
    d = _model(problem).d
    match kind:
        case "orbit":
            listed = list(point(rng, d))
        case "grid":
            listed = rng.sample(sorted(set(VALUES)), rng.randint(2, 3 if d > 3 else 4))
        case "points":
            every = sorted({p for _ in range(rng.randint(1, 3)) for p in itertools.permutations(point(rng, d))})
            listed = [list(p) for p in rng.sample(every, max(1, len(every) - rng.choice([0, 0, 1, len(every) // 2])))]
        case "distribution":
            listed = atoms(rng, d)
    return {"space": {kind: listed, **filters(rng, problem, 0.15)}}


def finite_problem(rng, kind, build=options, sizes=(2, 3, 3, 4, 4)):
    problem = build(rng, rng.choice(sizes))
    return problem | rule(rng, problem) | finite_space(rng, problem, kind) | group(rng, problem)


def real_problem(rng, d, names=LINEAR_RULES, most=4):
    problem = blocks(rng, d) if rng.random() < 0.15 else options(rng, d, most)
    return problem | rule(rng, problem, names) | {"space": filters(rng, problem)} | group(rng, problem)
