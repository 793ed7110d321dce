"""Certificates written directly as JSON values, with no help from the package."""

TRUE = ["all", []]
APPLE, CHERRY = [[0, 1]], [[0, 2]]  # the swaps of the first outcome with the second and the third
BEST_CASE = {"kind": "best-case"}
DONE = ["done", None]
U = ["utility", 0]


def plain(first, span, side, weight=1, mark=0):
    return {"first": first, "span": str(span), "side": side, "weight": str(weight), "mark": str(mark)}


def named(name, vector, side, weight=1, mark=0):
    return {"name": name, "vector": terms(vector), "side": side, "weight": str(weight), "mark": str(mark)}


def terms(vector):
    """Under a free discount, a coefficient may be a form."""
    return [[i, c if isinstance(c, list) else str(c)] for i, c in vector.items()]


def form(vector, constant=0):
    return [terms(vector), str(constant)]


def point(values):
    return [[str(x[0]), str(x[1])] if isinstance(x, tuple) else str(x) for x in values]


def score(first, second=None):
    return {"kind": "score", "A": first, "B": second or first}


def share(body):
    return score(["/", ["sum", "X", body], ["sum", "C", body]])


def level(signs):
    return ["sum", "C", [signs, U, ["utility", 1]]]


def by_rank(L):
    """L takes the weight of the options up to some rank."""
    return score(["sum", "X", ["/", ["-", L(level("<=")), L(level("<"))], level("=")]])


def best_of(k):
    return by_rank(lambda w: ["**", ["/", w, SIZE], str(k)])


def bandit(trials, epsilon="1/3", explore="all"):
    return {"kind": "bandit", "epsilon": epsilon, "trials": str(trials), "explore": explore}


SIZE = ["sum", "C", "1"]
OPTIMAL = score(["=>", ["greatest", "X", U], ["greatest", "C", U]])
ANTI = score(["<=", ["least", "X", U], ["least", "C", U]])
FRAC = share(["=", U, ["greatest", "C", U]])
UNIFORM = share("1")
BOLTZMANN = share(["exp", ["/", U, "1"]])
SATISFICE = score(["/", ["sum", "X", ["=>", U, "1"]], ["max", "1", ["sum", "C", ["=>", U, "1"]]]])
QUANTILIZER = by_rank(lambda w: ["/", ["max", ["-", ["/", w, SIZE], ["-", "1", "1/2"]], "0"], "1/2"])
STUBBORN = score(["greatest", "X", ["mark", 0]])
BORDA = score(["sum", "X", level("<")])


def space(kind="reals", **keys):
    return {"kind": kind, "each": TRUE, "where": TRUE, "distinct": False, **keys}


def grid(values, **filters):
    return space("grid", values=point(values), **filters)


def function(seen):
    return {"kind": "function", "function": "f", "seen": seen, "inexact": False}


def mdp(rows, criterion, compare, A, B, **more):
    actions = [[[str(k), terms(row)] for k, row in enumerate(state)] for state in rows]
    return {
        "criterion": criterion,
        "start": 0,
        "compare": compare,
        "A": A,
        "B": B,
        "actions": actions,
        "features": None,
        "optimal": [],
        **more,
    }


def domination(*family, n=None, mixtures=(), witnesses=None, embeddings=(), nodes=()):
    """A mixture is a vector, and a list of (weight, vector or the number of a witness)."""
    mixed = [[terms(x), [[str(w), y if isinstance(y, int) else terms(y)] for w, y in ys]] for x, ys in mixtures]
    n = str(len(family) if n is None else n)
    known = {"nodes": list(nodes), "policies": list(witnesses or ()), "embeddings": list(embeddings)}
    known = known if witnesses is not None or embeddings else None
    return {"kind": "domination", "n": n, "family": list(family), "mixtures": mixed, "witnesses": known}


SUBSET = domination([], n="inf")


def blocks(n, *pairs):
    return domination(n=n) | {"family": {"pairs": list(pairs)}}


def witness(actions, option, excess=None, start=0):
    return {
        "start": start,
        "actions": actions,
        "visits": terms(option),
        "excess": None if excess is None else terms(excess),
    }


def fractional(*swaps):
    return {"kind": "fractional", "swaps": list(swaps)}


def orbit(values, count=(0, 0, 0), packing=None, listing=None):
    return {"kind": "orbit", "point": point(values), "count": point(count), "packing": packing, "listing": listing}


def shown(values, *solutions, tilt=0):
    return [point(values), str(tilt), list(map(terms, solutions))]


def bellman(count, *points, values=()):
    return {"kind": "bellman", "points": list(points), "count": point(count), "values": point(values)}


def between(low, high, closed=False):
    """The range of a free parameter. Each end is (numerator, denominator)."""
    above, below = ("=>", "<=") if closed else (">", "<")
    return ["all", [[above, form({0: low[1]}, -low[0])], [below, form({0: high[1]}, -high[0])]]]


def rotation(turn, m, n, supplied, *proofs):
    return {"kind": "rotation", "turn": turn, "m": str(m), "n": str(n), "tree": supplied, "proofs": list(proofs)}


def packing(n, images, *steps, labels=(0, 1, 2), anchored=False):
    return {"n": str(n), "labels": list(labels), "anchored": anchored, "images": images, "steps": list(steps)}


def on_orbits(n, *families, uses=()):
    pieces = [[point(values), number] for values, number in uses]
    return {"kind": "cover", "n": str(n), "families": list(families), "pieces": pieces}


def on_regions(n, families, supplied, written, labels=None, **more):
    return {
        "kind": "cover",
        "n": str(n),
        "families": families,
        "pieces": {"tree": supplied, "labels": labels, "proof": written, **more},
    }


def family(permutations, supplied, *proofs, n=None, labels=None):
    n = str(len(permutations) if n is None else n)
    return {
        "kind": "family",
        "n": n,
        "permutations": permutations,
        "tree": supplied,
        "labels": labels,
        "proofs": list(proofs),
    }


def never_wins(supplied, written):
    return family([[]], supplied, written, n="inf")


def closure(*proofs):
    return {"kind": "closure", "proofs": list(proofs)}


def counterexample(*points, leaving=None):
    return {"kind": "counterexample", "points": list(map(point, points)), "leaving": leaving}


def tree(forms, *questions, nodes=()):
    """The last question is asked first."""
    root = len(questions) - 1 if questions else "tie"
    return {"nodes": list(nodes), "forms": forms, "questions": list(questions), "root": root}


def proof(forms, *steps, nodes=()):
    return {"nodes": list(nodes), "forms": forms, "steps": list(steps)}


def certificate(d, *evidence, inhabitant=None, **problem):
    """By default, `optimal` on R^d with the first outcome against the others. It states no bounds."""
    defaults = {
        "title": "",
        "outcomes": [["o", str(d)]],
        "options": [plain(0, 1, "A"), plain(1, d - 1, "B")],
        "rule": OPTIMAL,
        "space": space(),
        "group": None,
        "mdp": None,
        "policies": [],
        "parameters": [],
    }
    return {
        "format": "exactretarget certificate",
        "version": 2,
        "claim": "tendency",
        "n": "1",
        "verdict": "undecided",
        "degree": {"lower": "0", "upper": "inf"},
        "tendency": {"lower": "0", "upper": "inf"},
        "problem": defaults | problem,
        "inhabitant": inhabitant or point([(0, d)]),
        "evidence": list(evidence),
    }
