"""A certificate's problem as the oracle's input, read straight from the format's specification."""

import functools
import itertools
import json
import random
from collections import defaultdict
from fractions import Fraction

from tests.oracle import Model, Truth, decide, policies, scores, sizes
from tests.oracle.constraints import holds

_SAMPLE = [Fraction(x) for x in ("-3", "-1", "-1/2", "0", "1/2", "1", "2", "5")]
_VALUES = [Fraction(x) for x in ("-1", "0", "1/4", "1/2", "2/3", "1", "2")]
_MOST_OUTCOMES = 5  # where sizes are free
_RELATIONS = {"<": "<", "=": "==", ">": ">", "<=": "<=", "=>": ">=", "<>": "!="}


def _point(written):
    return [Fraction(x) for run in written for x in ([run[0]] * int(run[1]) if isinstance(run, list) else [run])]


def _constraint(formula, names):
    head, body = formula
    if head in _RELATIONS:
        return " + ".join([*(f"({c}) * {names[i]}" for i, c in body[0]), f"({body[1]}) {_RELATIONS[head]} 0"])
    parts = [f"({_constraint(part, names)})" for part in body]
    return " and ".join([*parts, "0 < 1"]) if head == "all" else " or ".join([*parts, "1 < 0"])


def _space(space, names):
    found = {"each": _constraint(space["each"], ["x"]), "where": _constraint(space["where"], names)}
    points = [_point(point) for point in space.get("points", [])]
    match space["kind"]:
        case "grid":
            found["grid"] = space["values"]
        case "orbit":
            (found["orbit"],) = points
        case "points":
            found["points"] = points
        case "distribution":
            found["distribution"] = [{"point": p, "weight": w} for p, w in zip(points, space["weights"], strict=True)]
    return found | {"distinct": space["distinct"]}


def _options(written, d):
    """(vector, side, weight, mark) for each option."""
    for o in written:
        vectors = [dict(o["vector"])] if "name" in o else [{o["first"] + k: 1} for k in range(int(o["span"]))]
        for vector in vectors:
            yield tuple(Fraction(vector.get(i, 0)) for i in range(d)), o["side"], o["weight"], o["mark"]


@functools.cache
def _visits(written, start):
    """Each vector of visits from this state, with the first actions that give it."""
    mdp = json.loads(written)
    transitions = {s: {k: dict(row) for k, (_, row) in enumerate(rows)} for s, rows in enumerate(mdp["actions"])}
    found = policies.options({**mdp, "start": start, "transitions": transitions, "horizon": int(mdp.get("horizon", 1))})
    return {tuple(Fraction(str(x)) for x in visits): first for visits, first in found.items()}


def _from(mdp, start):
    return _visits(json.dumps({k: mdp[k] for k in ("actions", "criterion", "discount", "horizon") if k in mdp}), start)


def _featured(mdp, visits, d):
    if mdp["features"] is None:
        return visits
    rows = [dict(vector) for _, vector in mdp["features"]]
    return tuple(sum(x * Fraction(row.get(i, 0)) for x, row in zip(visits, rows, strict=True)) for i in range(d))


def derived(mdp, d, listed=()):
    """The MDP alone gives the vectors and sides. What is listed gives only their weights and marks."""
    labels, found = {vector: (weight, mark) for vector, _, weight, mark in listed}, defaultdict(set)
    for start in {*mdp["A"], *mdp["B"]} if mdp["compare"] == "start" else [mdp["start"]]:
        for visits, first in _from(mdp, start).items():
            support = {s for s, x in enumerate(visits) if x}
            if (mdp["compare"], mdp["criterion"]) == ("start", "discounted"):
                gamma = Fraction(mdp["discount"])
                visits = tuple((1 - gamma) / gamma * (x - (s == start)) for s, x in enumerate(visits))
            for key in "AB":
                chosen = set(mdp[key])
                selected = {
                    "start": start in chosen,
                    "first-action": first & chosen,
                    "destination": support and support <= chosen,
                }
                found[_featured(mdp, visits, d)].update(key * bool(selected[mdp["compare"]]))
    for vector, keys in found.items():
        a = "A" in keys
        b = not a if mdp["B"] == "rest" else "B" in keys
        yield vector, [["other", "B"], ["A", "both"]][a][b], *labels.get(vector, ("1", "0"))


def _optimal(mdp, state, action, d):
    """The condition that some policy which begins so is as good as any."""
    found = [(_featured(mdp, visits, d), first) for visits, first in _from(mdp, state).items()]

    def as_good(x, y):
        return ["=>", [[[i, a - b] for i, (a, b) in enumerate(zip(x, y, strict=True))], 0]]

    return ["any", [["all", [as_good(x, y) for y, _ in found]] for x, first in found if action in first]]


def _bandit(rule, options, names):
    keyed = {f"c{k}": option for k, option in enumerate(options)}
    sides = {"A": ("A", "both"), "B": ("B", "both"), "other": ("other",)}
    return {
        **{key: [name for name, o in keyed.items() if o[1] in wanted] for key, wanted in sides.items()},
        "options": {name: dict(zip(names, o[0], strict=True)) for name, o in keyed.items()},
        "rule": {**rule, "name": "bandit", "initial": {name: Fraction(o[3]) for name, o in keyed.items()}},
    }


def _values(problem, written, options, d):
    """The map from a side and θ, with the free parameters, to f, for any rule but the bandit."""
    rule = written["rule"]
    if rule["kind"] == "score":
        return lambda side, theta: scores.score(rule[side], side, options, theta)
    if rule["kind"] == "table":
        rows = zip(written["space"]["points"], rule["values"], strict=True)
        table = {tuple(_point(point)): dict(zip("AB", row, strict=True)) for point, row in rows}
        return lambda side, theta: table[theta[:d]][side]
    if isinstance(rule["seen"], str):
        model = Model({**problem, "rule": "uniform"})
        members = sorted(p for point in model.representatives() for p in model.orbit(point))
        letters = dict(zip(members, rule["seen"], strict=True))
        return lambda side, theta: int(letters[theta] == side)
    if isinstance(rule["seen"], list):  # a tie elsewhere, which no evidence may rely on
        seen = {tuple(_point(point)): winner for point, winner in rule["seen"]}
        return lambda side, theta: int(seen.get(tuple(map(scores.plain, theta))) == side)
    return lambda side, theta: scores.reaches(rule["seen"], side, theta) if rule["seen"] else 0


def cited(document):
    """The points that a certificate relies on, each with its values of the free parameters."""
    found = [document["inhabitant"]] if document["inhabitant"] else []
    for piece in document["evidence"]:
        if piece["kind"] == "bellman":
            found += [[*point, *piece["values"]] for point, *_ in piece["points"]]
        else:
            found += [piece["point"]] if "point" in piece else piece.get("points", [])
    return found


def truth(written, points=(), exact=True):
    """What `decide` says of a certificate's `problem`.

    Free parameters are judged at some values and at those in `points`. So is a rule on R^d that is not piecewise
    linear, and any rule unless `exact`. If the points are the cited ones, a true certificate agrees with the answers.
    """
    return least(written, truths(written, points, exact))


def truths(written, points=(), exact=True):
    """For each choice of values that leaves a point in the space."""
    ranges = [_constraint(body, ["x"]) for _, body in written["parameters"] if isinstance(body, list)]
    points, found = [tuple(_point(point)) for point in points], {}
    given = {point[len(point) - len(ranges) :] for point in points}
    for values in {*itertools.product(_VALUES, repeat=len(ranges)), *given}:
        inside = all(holds(text, {"x": x}) for text, x in zip(ranges, values, strict=True))
        if not inside or not (instance := sizes.resized(written, values)):
            continue
        d = sizes.written_outcomes(instance)
        if sizes.are_free(written) and d > _MOST_OUTCOMES:
            if values in given:
                raise OverflowError("too many outcomes")
            continue
        thetas = [point[:d] for point in points if len(point) == d + len(values)]
        found[values] = _truth_at(instance, d, values, thetas, exact)
    return {values: x for values, x in found.items() if x}


def least(written, each):
    """Over all the values. One permutation must serve all those that give the same sizes."""
    if not (found := list(each.values())):
        return None
    by_size = defaultdict(list)
    for values, x in each.items():
        by_size[json.dumps(sizes.resized(written, values)["outcomes"])].append(x.retargeting)
    closed, serving = all(x.closed for x in found), [set.intersection(*sets) for sets in by_size.values()]
    degree, tendency = min(x.degree for x in found), min(x.tendency for x in found)
    return Truth(degree, tendency, closed and all(serving), closed, found[0].points, serving[0])


def _nudged(points):
    """Each a little way off in several directions, and so on no hyperplane with short coefficients."""
    rng = random.Random(0)
    return [tuple(x + Fraction(rng.randint(-(10**6), 10**6), 10**12) for x in p) for p in points for _ in range(3)]


def _few(d):
    """Points of each sign, with and without ties."""
    steps = [[int(i < k) for i in range(d)] for k in range(d)]
    shapes = [*steps, range(d), [i**3 for i in range(d)], [10 + i for i in range(d)]]
    return [
        tuple(factor * x + shift for x in shape) for shape in shapes for factor, shift in ((1, 0), (-1, 0), (2, -1))
    ]


def _truth_at(written, d, values, points, exact):
    def fixed(part, key):
        return part | {key: str(values[part[key]])} if isinstance(part.get(key), int) else part

    names, space = [f"x{i}" for i in range(d)], written["space"]
    options = list(_options(written["options"], d))
    if mdp := written["mdp"] and fixed(written["mdp"], "discount"):
        options = list(derived(mdp, d, options))
        space = space | {"where": ["all", [space["where"], *(_optimal(mdp, s, k, d) for s, k, _ in mdp["optimal"])]]}
    problem = {"outcomes": names, "space": _space(space, [*names, *(f"({x})" for x in values)])}
    if written["group"] is not None:
        spelled = [[" ".join(names[i] for i in cycle) for cycle in cycles] for cycles in written["group"]]
        problem["group"] = {"generators": ["".join(f"({cycle})" for cycle in cycles) for cycles in spelled]}
    typical = _nudged([*_few(d), *points]) if space["kind"] == "generic" else None
    if written["rule"]["kind"] == "bandit":
        return decide(problem | _bandit(fixed(written["rule"], "epsilon"), options, names), sample=typical)
    problem |= {"A": ["A"], "B": ["B"], "options": {"A": {}, "B": {}}, "tolerance": scores.TOLERANCE}
    f = _values(problem, written, options, d)
    problem["rule"] = lambda X, u: f(*X, (*u.outcomes.values(), *values))
    if typical:
        return decide(problem, sample=typical)
    if not exact:
        return decide(problem, sample=[*_few(d), *points])
    try:
        return decide(problem, lambda X, u: scores.lifted(problem["rule"](X, u)))
    except NotImplementedError:
        return decide(problem, sample=[*itertools.product(_SAMPLE, repeat=d), *points])
