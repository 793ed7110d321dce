"""MDPs that between them use every key, and every kind of evidence that needs no list of options."""


def grid(size, prefix="c"):
    def near(i, j):
        places = [(i - 1, j), (i, j - 1), (i, j), (i, j + 1), (i + 1, j)]
        return [f"{prefix}{a}_{b}" for a, b in places if 0 <= a < size and 0 <= b < size]

    return {f"{prefix}{i}_{j}": near(i, j) for i in range(size) for j in range(size)}


def corridor(length):
    return {f"r{i}": [f"r{j}" for j in (i, i + 1) if j <= length] for i in range(1, length + 1)}


def shutdown(rooms, discount="0.9", more=None, optimal=None, **keys):
    """The rooms are entered at the first. A discount that is a range is left free."""
    transitions = {"new": {"shutdown": "off", "go": next(iter(rooms))}, "off": [], **rooms, **(more or {})}
    free = {"parameters": {"gamma": discount}} if "gamma" in discount else {}
    mdp = {"start": "new", "criterion": "discounted", "discount": "gamma" if free else discount}
    space = {"each": "x >= 0", **({"optimal": optimal} if optimal else {})}
    problem = {"A": ["shutdown"], "B": "rest", "rule": "optimal", "space": space, **free}
    return {**problem, "mdp": {**mdp, "transitions": transitions}, **keys}


def changed(problem, **keys):
    """In [mdp]. None removes a key."""
    return {**problem, "mdp": {key: x for key, x in (problem["mdp"] | keys).items() if x is not None}}


def wings(left, right):
    transitions = {"s": {"left": "a0_0", "right": "b0_0"}, **grid(left, "a"), **grid(right, "b")}
    mdp = {"start": "s", "criterion": "discounted", "discount": "gamma", "transitions": transitions}
    return {"A": ["left"], "B": ["right"], "rule": "optimal", "parameters": {"gamma": "0 < gamma < 1"}, "mdp": mdp}


POWER = changed(wings(1, 2), compare="start", start=None) | {
    "A": ["a0_0"],
    "B": ["b0_0"],
    "rule": {"formula": "max(X)"},
}
FEATURES = changed(
    shutdown(corridor(2), "1/2", outcomes=["rest", "gold", "tea"]),
    features={"off": {"rest": 1}, "r1": {"gold": 1}, "r2": {"tea": 2, "gold": "1/2"}},
)
LOOPS = changed(
    shutdown(grid(4), more={"off": ["off"]}, A=["off"], space={}),
    criterion="average",
    discount=None,
    compare="destination",
)
# At gamma = 1/2 alone, waiting in `x` and tossing a coin give one vector.
MERGING = {
    "A": ["a", "b", "c", "d"],
    "B": ["x", "toss"],
    "rule": "uniform",
    "parameters": {"gamma": "1/4 <= gamma <= 3/4"},
    "mdp": {
        "start": "s",
        "criterion": "discounted",
        "discount": "gamma",
        "transitions": {
            "s": {**{name: name for name in "abcdx"}, "toss": {"x": "2/3", "y": "1/3"}},
            **{name: [name] for name in "abcdy"},
            "x": {"leave": "y", "wait": {"x": "2/3", "y": "1/3"}},
        },
    },
}
TRAINING = {"desk": ["coin", "wall"], "coin": ["coin"], "wall": []}
MDPS = {
    "unlisted": (LOOPS, {}),
    "large-grid": (shutdown(grid(4)), {}),
    "large-grid-refuted": (shutdown(grid(4)), {"n": 17}),
    "any-discount": (shutdown(grid(3), "0.9 <= gamma < 1"), {}),
    "embedded": (wings(3, 4), {"n": 1}),
    "wrong-way": (wings(3, 4) | {"A": ["right"], "B": ["left"]}, {}),
    "power": (POWER, {}),
    "average-power": (changed(POWER, criterion="average", discount=None) | {"parameters": {}}, {}),
    "features": (FEATURES, {}),
    "features-any-discount": (changed(FEATURES, discount="gamma") | {"parameters": {"gamma": "0.5 <= gamma < 1"}}, {}),
    "bettered": (shutdown(corridor(2), rule={"name": "boltzmann", "temperature": 1}), {"n": 2}),
    "merging": (MERGING, {}),
    "trained": (shutdown(corridor(2), more=TRAINING, optimal={"desk": "coin"}), {}),
    "trained-at-large": (shutdown(corridor(2), more=grid(4, "t"), optimal={"t0_0": "t0_1"}), {}),
    "final-state": (changed(shutdown(corridor(2)), criterion="final-state", discount=None, horizon=2), {}),
}
