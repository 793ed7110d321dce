"""A certificate's problem as the oracle's input, read straight from the format's specification."""

from fractions import Fraction

import z3

from tests.oracle import Model, decide, policies
from tests.oracle.reals import real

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


def _built_in(rule, options, names):
    keyed = {f"c{k}": option for k, option in enumerate(options)}
    weights, marks = ({name: Fraction(o[field]) for name, o in keyed.items()} for field in (2, 3))
    base = {name: weight / sum(weights.values()) for name, weight in weights.items()}
    sides = {"A": ("A", "both"), "B": ("B", "both"), "other": ("other",)}
    return {
        **{key: [name for name, o in keyed.items() if o[1] in wanted] for key, wanted in sides.items()},
        "options": {name: dict(zip(names, o[0], strict=True)) for name, o in keyed.items()},
        "multiplicity": {} if rule["name"] == "quantilizer" else weights,
        "rule": {**rule, "base": base, "initial": marks, "choice": max(marks, key=marks.get)},
    }


def _walk(tree, side, theta, number, choose):
    """1 where the tree's leaf is this side, and 0 elsewhere."""

    def value(branch):
        if isinstance(branch, str):
            return number(int(branch == side))
        index, below, at, above = tree["nodes"][branch]
        terms, constant = tree["forms"][index]
        x = sum(number(c) * theta[i] for i, c in terms) + number(constant)
        return choose(x < 0, value(below), choose(x == 0, value(at), value(above)))

    return value(tree["root"])


def _given(problem, rule, written_space):
    """A table or a function, as f on two stand-in options, and the same on z3 terms."""
    seen = rule.get("seen") or {"root": "tie"}
    if rule["name"] == "table":
        rows = zip(written_space["points"], rule["values"], strict=True)
        table = {tuple(_point(point)): dict(zip("AB", row, strict=True)) for point, row in rows}
    elif isinstance(seen, str):
        model = Model({**problem, "rule": "uniform"})
        members = sorted(p for point in model.representatives() for p in model.orbit(point))
        table = {p: {side: int(letter == side) for side in "AB"} for p, letter in zip(members, seen, strict=True)}
    else:
        return (
            lambda X, u: _walk(seen, *X, list(u.outcomes.values()), Fraction, lambda c, yes, no: yes if c else no),
            lambda X, u: _walk(seen, *X, list(u.outcomes.values()), real, z3.If),
        )
    return lambda X, u: table[tuple(u.outcomes.values())][next(iter(X))], None


def truth(written):
    """What `decide` says of a certificate's `problem`."""
    d = sum(int(entry[1]) if isinstance(entry, list) else 1 for entry in written["outcomes"])
    names = [f"x{i}" for i in range(d)]
    problem = {"outcomes": names, "space": _space(written["space"], names)}
    if written["group"] is not None:
        spelled = [[" ".join(names[i] for i in cycle) for cycle in cycles] for cycles in written["group"]]
        problem["group"] = {"generators": ["".join(f"({cycle})" for cycle in cycles) for cycles in spelled]}
    if written["rule"]["name"] in ("table", "python"):
        problem |= {"A": ["A"], "B": ["B"], "options": {"A": {}, "B": {}}}
        rule, formula = _given(problem, written["rule"], written["space"])
        return decide({**problem, "rule": rule}, formula)
    options = list(_options(written["options"], d))
    options = list(_derived(written["mdp"], options)) if written["mdp"] else options
    if written["rule"]["name"] == "boltzmann" and written["space"]["kind"] == "reals":
        raise NotImplementedError("the oracle cannot decide boltzmann on R^d")
    return decide(problem | _built_in(written["rule"], options, names))
