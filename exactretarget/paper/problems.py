"""Problems and rules that several claims share."""

from typing import Any

Keys = dict[str, Any]

PACMAN: Keys = {"outcomes": ["ghost", "apple", "cherry"], "A": ["ghost"], "B": ["apple", "cherry"]}
FIRST_ACTION: Keys = {
    "outcomes": ["down", "left", "right", "jump", "up"],
    "A": ["down"],
    "B": ["left", "right", "jump", "up"],
}
# Two copies of a lottery, beside an option that both swaps keep.
LOTTERIES: Keys = {
    "outcomes": ["home", "x", "y", "z"],
    "A": ["to_x"],
    "B": ["to_y", "to_z"],
    "other": ["home"],
    "options": {f"to_{end}": {"home": "1/3", end: "2/3"} for end in "xyz"},
}
# The swap of x and y sends a to b and keeps a and b together, but not the options around them.
MIRRORED: Keys = {
    "outcomes": ["x", "y"],
    "A": ["a"],
    "B": ["b"],
    "options": {"a": {"x": "2/3", "y": "1/3"}, "b": {"x": "1/3", "y": "2/3"}},
}

OPTIMAL: Keys = {"name": "optimal"}
FRAC_OPTIMAL: Keys = {"name": "frac-optimal"}
ANTI_OPTIMAL: Keys = {"name": "anti-optimal"}
BOLTZMANN: Keys = {"name": "boltzmann", "temperature": 1}
SATISFICE: Keys = {"name": "satisfice", "threshold": 3}
BEST_OF_K: Keys = {"name": "best-of-k", "k": 3}
QUANTILIZER: Keys = {"name": "quantilizer", "q": "2/5"}
UNIFORM: Keys = {"name": "uniform"}
