"""The little of a problem file that the peers need. They share no code with the package."""

import tomllib
from fractions import Fraction
from pathlib import Path


def read(path):
    """d, and the options of A and B as {outcome: coefficient}."""
    data = tomllib.loads(Path(path).read_text())
    place = {name: i for i, name in enumerate(data["outcomes"])}

    def vector(name):
        return {place[key]: Fraction(c) for key, c in data["options"].get(name, {name: 1}).items()}

    return len(place), list(map(vector, data["A"])), list(map(vector, data["B"]))
