"""A certificate's problem as the oracle's input, read straight from the format's specification."""

import itertools
from fractions import Fraction

from tests.oracle import Model, decide, policies, scores

_SAMPLE = [Fraction(x) for x in ("-3", "-1", "-1/2", "0", "1/2", "1", "2", "5")]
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


def _derived(mdp, listed):
    """The MDP alone gives the vectors and sides. What is listed gives only their weights and marks."""
    labels = {vector: (weight, mark) for vector, _, weight, mark in listed}
    transitions = {s: {k: dict(row) for k, (_, row) in enumerate(rows)} for s, rows in enumerate(mdp["actions"])}
    for found, first in policies.options(
        {**mdp, "transitions": transitions, "horizon": int(mdp.get("horizon", 1))}
    ).items():
        vector = tuple(Fraction(str(x)) for x in found)
        support = {s for s, x in enumerate(vector) if x}

        def selected(chosen, first=first, support=support):
            return bool(first & set(chosen) if mdp["compare"] == "first-action" else support and support <= set(chosen))

        a = selected(mdp["A"])
        b = not a if mdp["B"] == "rest" else selected(mdp["B"])
        yield vector, [["other", "B"], ["A", "both"]][a][b], *labels.get(vector, ("1", "0"))


def _bandit(rule, options, names):
    keyed = {f"c{k}": option for k, option in enumerate(options)}
    sides = {"A": ("A", "both"), "B": ("B", "both"), "other": ("other",)}
    return {
        **{key: [name for name, o in keyed.items() if o[1] in wanted] for key, wanted in sides.items()},
        "options": {name: dict(zip(names, o[0], strict=True)) for name, o in keyed.items()},
        "rule": {**rule, "name": "bandit", "initial": {name: Fraction(o[3]) for name, o in keyed.items()}},
    }


def _values(problem, written, options):
    """The map from a side and θ to f, for any rule but the bandit."""
    rule = written["rule"]
    if rule["kind"] == "score":
        return lambda side, theta: scores.score(rule[side], side, options, theta)
    if rule["kind"] == "table":
        rows = zip(written["space"]["points"], rule["values"], strict=True)
        table = {tuple(_point(point)): dict(zip("AB", row, strict=True)) for point, row in rows}
        return lambda side, theta: table[theta][side]
    if isinstance(rule["seen"], str):
        model = Model({**problem, "rule": "uniform"})
        members = sorted(p for point in model.representatives() for p in model.orbit(point))
        letters = dict(zip(members, rule["seen"], strict=True))
        return lambda side, theta: int(letters[theta] == side)
    return lambda side, theta: scores.reaches(rule["seen"], side, theta) if rule["seen"] else 0


def cited(document):
    """The points that a certificate relies on."""
    found = [document["inhabitant"]] if document["inhabitant"] else []
    for piece in document["evidence"]:
        found += [piece["point"]] if "point" in piece else piece.get("points", [])
    return found


def truth(written, points=()):
    """What `decide` says of a certificate's `problem`.

    A rule on R^d that is not piecewise linear is judged on a grid and on `points`. If those are the cited ones, a
    true certificate agrees with the answers.
    """
    d = sum(int(entry[1]) if isinstance(entry, list) else 1 for entry in written["outcomes"])
    names = [f"x{i}" for i in range(d)]
    problem = {"outcomes": names, "space": _space(written["space"], names)}
    if written["group"] is not None:
        spelled = [[" ".join(names[i] for i in cycle) for cycle in cycles] for cycles in written["group"]]
        problem["group"] = {"generators": ["".join(f"({cycle})" for cycle in cycles) for cycles in spelled]}
    options = list(_options(written["options"], d))
    options = list(_derived(written["mdp"], options)) if written["mdp"] else options
    if written["rule"]["kind"] == "bandit":
        return decide(problem | _bandit(written["rule"], options, names))
    problem |= {"A": ["A"], "B": ["B"], "options": {"A": {}, "B": {}}, "tolerance": scores.TOLERANCE}
    f = _values(problem, written, options)
    problem["rule"] = lambda X, u: f(*X, tuple(u.outcomes.values()))
    try:
        return decide(problem, lambda X, u: scores.lifted(problem["rule"](X, u)))
    except NotImplementedError:
        return decide(problem, sample=[*itertools.product(_SAMPLE, repeat=d), *(tuple(_point(p)) for p in points)])
