"""One problem, with every orbit and the whole group written out."""

import csv
import itertools
import math
import re
from collections import Counter
from fractions import Fraction

from tests.oracle import rules
from tests.oracle.constraints import holds, number


class Distribution(frozenset):
    """(point, weight) pairs. It is accepted wherever a point is."""

    @classmethod
    def of(cls, atoms):
        merged = Counter()
        for point, weight in atoms:
            merged[tuple(map(number, point))] += number(weight)
        return cls(merged.items())


class Utilities(dict):
    outcomes: dict


def act(phi, point):
    """φ·θ, where (φ·θ)[φ[i]] = θ[i]."""
    if isinstance(point, Distribution):
        return Distribution((act(phi, atom), weight) for atom, weight in point)
    moved = [None] * len(point)
    for i, x in enumerate(point):
        moved[phi[i]] = x
    return tuple(moved)


def ratio(count):
    B, A, _ = count
    return Fraction(B, A) if A else math.inf


def _atoms(point):
    return point if isinstance(point, Distribution) else [(tuple(point), 1)]


def _largest_packing(sets, room):
    """The most of these sets that are pairwise disjoint, given that no more than `room` fit."""
    best = 0
    for i, first in enumerate(sets):
        if best >= min(room, len(frozenset().union(*sets[i:])) // len(first)):
            break
        best = max(best, 1 + _largest_packing([s for s in sets[i + 1 :] if not s & first], room - 1))
    return best


class Model:
    """A point is a sequence of ints or Fractions, and a permutation is the sequence of its images."""

    def __init__(self, problem):
        outcomes = problem["outcomes"]
        sizes = outcomes if isinstance(outcomes, dict) else {}
        self._blocks = {name: [f"{name}_{i + 1}" for i in range(int(size))] for name, size in sizes.items()}
        self.outcomes = self._expand(outcomes)
        self.d = len(self.outcomes)
        self.A, self.B, other = (self._expand(problem.get(key, [])) for key in ("A", "B", "other"))
        self.options = list(dict.fromkeys([*self.A, *self.B, *other]))
        written = {name: {name: 1} for name in self.outcomes} | problem.get("options", {})
        self.vectors = {o: [number(self._spread(written[o]).get(x, 0)) for x in self.outcomes] for o in self.options}
        multiplicity = self._spread(problem.get("multiplicity", {}))
        self.C = [o for o in self.options for _ in range(int(multiplicity.get(o, 1)))]
        self.rule = self._read_rule(problem["rule"])
        self.space = problem.get("space", {})
        self._table = self._read_table() if self.name == "table" else None
        self.group = self._generate(problem.get("group"))
        self._listed = self._list()
        self.finite = self._listed is not None
        self._winners = {}
        self._tolerance = problem.get("tolerance", 0)  # for a function that rounds: a smaller lead is a tie

    def _expand(self, names):
        return [member for name in names for member in self._blocks.get(name, [name])]

    def _spread(self, table):
        return {member: value for name, value in table.items() for member in self._expand([name])}

    def _read_rule(self, rule):
        rule = {"name": rule} if isinstance(rule, str) else rule
        self.name = None if callable(rule) else rule["name"]
        return rule if callable(rule) else {k: self._spread(v) if isinstance(v, dict) else v for k, v in rule.items()}

    def _read_table(self):
        with open(self.rule["file"], newline="", encoding="utf-8") as file:
            rows = [{key: number(cell) for key, cell in row.items()} for row in csv.DictReader(file)]
        return {tuple(row[x] for x in self.outcomes): (row["A"], row["B"]) for row in rows}

    def _generate(self, group):
        if group is None:
            return list(itertools.permutations(range(self.d)))
        generators = []
        for text in group["generators"]:
            phi = list(range(self.d))
            for cycle in re.findall(r"\((.*?)\)", text):
                places = [self.outcomes.index(name) for name in cycle.split()]
                for i, j in zip(places, places[1:] + places[:1], strict=True):
                    phi[i] = j
            generators.append(phi)
        found = {tuple(range(self.d))}
        while new := {tuple(phi[i] for i in g) for g in found for phi in generators} - found:
            found |= new
        return sorted(found)

    def _list(self):
        """A finite space before its filters."""
        space = self.space
        if self._table is not None:
            return set(self._table)
        if "orbit" in space:
            return {act(g, tuple(map(number, space["orbit"]))) for g in self.group}
        if "grid" in space:
            return set(itertools.product(map(number, space["grid"]), repeat=self.d))
        if "points" in space:
            return {tuple(map(number, point)) for point in space["points"]}
        if "distribution" in space:
            start = Distribution.of((atom["point"], atom["weight"]) for atom in space["distribution"])
            return {act(g, start) for g in self.group}
        return None

    def filters(self, point, **logic):
        """What `each`, `where` and `distinct` demand of a point."""
        each, where = ([c] if isinstance(c := self.space.get(key, []), str) else c for key in ("each", "where"))
        yield from (holds(text, {"x": x}, **logic) for text in each for x in point)
        yield from (holds(text, dict(zip(self.outcomes, point, strict=True)), **logic) for text in where)
        if self.space.get("distinct"):
            yield from (x != y for x, y in itertools.combinations(point, 2))

    def contains(self, point):
        """A space of points contains the distributions whose atoms it contains."""
        point = point if isinstance(point, Distribution) else tuple(point)
        atoms = [atom for atom, _ in _atoms(point)]
        if self.finite and not self._listed.issuperset([point] if "distribution" in self.space else atoms):
            return False
        return all(all(self.filters(atom)) for atom in atoms)

    def utilities(self, point):
        u = Utilities({o: sum(c * x for c, x in zip(v, point, strict=True)) for o, v in self.vectors.items()})
        u.outcomes = dict(zip(self.outcomes, point, strict=True))
        return u

    def _f(self, chosen, point):
        u = self.utilities(point)
        if self.name is None:
            return number(self.rule(dict.fromkeys(chosen).keys(), u))
        return (rules.boltzmann_value if self.name == "boltzmann" else rules.value)(self.rule, chosen, self.C, u)

    def values(self, point):
        """f(A) and f(B). They are exact, except that `boltzmann` gives 50 digits."""
        if self._table is not None:
            return self._table[tuple(point)]
        return tuple(sum(w * self._f(chosen, atom) for atom, w in _atoms(point)) for chosen in (self.A, self.B))

    def winner(self, point):
        """Exactly one of "A", "B" and "tie", for `boltzmann` too."""
        point = point if isinstance(point, Distribution) else tuple(point)
        if point not in self._winners:
            if self.name == "boltzmann":
                atoms = [(self.utilities(atom), weight) for atom, weight in _atoms(point)]
                lead = rules.boltzmann_lead(self.rule, self.A, self.B, self.C, atoms)
            else:
                a, b = self.values(point)
                lead = b - a if abs(b - a) > self._tolerance else 0
            self._winners[point] = "B" if lead > 0 else "A" if lead < 0 else "tie"
        return self._winners[point]

    def orbit(self, point):
        """Its distinct points inside Θ."""
        return set(filter(self.contains, {act(g, point) for g in self.group}))

    def count(self, point):
        """(B, A, tie)."""
        found = Counter(map(self.winner, self.orbit(point)))
        return found["B"], found["A"], found["tie"]

    def _sides(self, point):
        orbit = self.orbit(point)
        return ({p for p in orbit if self.winner(p) == side} for side in "AB")

    def retargets(self, family, point):
        """Whether these permutations of G meet Definition 3.5 on the point's orbit."""
        X, Y = self._sides(point)
        images = [act(phi, x) for phi in family for x in X]
        in_group = all(tuple(phi) in self.group for phi in family)
        return in_group and set(images) <= Y and len(set(images)) == len(images)

    def degree(self, point):
        """Of the point's orbit alone."""
        X, Y = self._sides(point)
        if not X:
            return math.inf
        index = {y: i for i, y in enumerate(Y)}
        images = {frozenset(index.get(act(g, x)) for x in X) for g in self.group}
        return _largest_packing([image for image in images if None not in image], len(Y) // len(X))

    def representatives(self):
        """One point from each orbit of a finite space."""
        seen, found = set(), []
        for point in self._listed:
            if point not in seen and self.contains(point):
                found.append(point)
                seen |= {act(g, point) for g in self.group}
        return found
