"""Certificates written directly as JSON values, with no help from the package."""

TRUE = ["all", []]
APPLE, CHERRY = [[0, 1]], [[0, 2]]  # the swaps of the first outcome with the second and the third
CENSUS, SUBSET = {"kind": "census"}, {"kind": "subset"}


def plain(first, span, side, weight=1, mark=0):
    return {"first": first, "span": str(span), "side": side, "weight": str(weight), "mark": str(mark)}


def named(name, vector, side, weight=1, mark=0):
    return {"name": name, "vector": terms(vector), "side": side, "weight": str(weight), "mark": str(mark)}


def terms(vector):
    return [[i, str(c)] for i, c in vector.items()]


def form(vector, constant=0):
    return [terms(vector), str(constant)]


def point(values):
    return [[str(x[0]), str(x[1])] if isinstance(x, tuple) else str(x) for x in values]


def rule(name, **parameters):
    return {"name": name, **{key: str(value) for key, value in parameters.items()}}


def space(kind="reals", **keys):
    return {"kind": kind, "each": TRUE, "where": TRUE, "distinct": False, **keys}


def grid(values, **filters):
    return space("grid", values=point(values), **filters)


def function(seen):
    return {"name": "python", "function": "f", "seen": seen, "inexact": False}


def mdp(rows, criterion, compare, A, B, **more):
    actions = [[[str(k), terms(row)] for k, row in enumerate(state)] for state in rows]
    return {"criterion": criterion, "start": 0, "compare": compare, "A": A, "B": B, "actions": actions, **more}


def count(values):
    return {"kind": "count", "point": point(values)}


def certificate(d, *evidence, inhabitant=None, **problem):
    """By default, `optimal` on R^d with the first outcome against the others. It states no bounds."""
    defaults = {
        "title": "",
        "outcomes": [["o", str(d)]],
        "options": [plain(0, 1, "A"), plain(1, d - 1, "B")],
        "rule": rule("optimal"),
        "space": space(),
        "group": None,
        "mdp": None,
    }
    return {
        "format": "exactretarget certificate",
        "version": 1,
        "claim": "tendency",
        "n": "1",
        "verdict": "undecided",
        "degree": {"lower": "0", "upper": "inf"},
        "tendency": {"lower": "0", "upper": "inf"},
        "problem": defaults | problem,
        "inhabitant": inhabitant or point([(0, d)]),
        "evidence": list(evidence),
    }
