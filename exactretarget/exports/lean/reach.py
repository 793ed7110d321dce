"""What Lean's checker leaves unconfirmed, and what is too large for Lean's kernel to run."""

import math
from collections import Counter
from fractions import Fraction

from ...kernel.decode.certificate import element
from ...kernel.evidence.cover import counted_group
from ...kernel.group import Point, multinomial
from ...kernel.limits import Refused
from ...kernel.problem import Problem
from .blocks import MOST_OUTCOMES, cut
from .literals import Json, spelled, whole

_MOST_STEPS = 60_000  # for one theorem; Lean's kernel takes about a thousand a second
_LISTED = 4_000_000  # coordinates, as `budget` in Closure.lean
_EXP = 300  # steps
_UNIFORM = ["/", ["sum", "X", "1"], ["sum", "C", "1"]]


def _order(problem: Problem, subgroup: Json = None) -> float:
    """Of G, or of the subgroup with these generators."""
    group = counted_group(problem, None if subgroup is None else tuple(element(g, problem) for g in subgroup))
    try:
        return math.factorial(min(problem.d, 20)) if group.full else len(group.elements())
    except Refused:
        return math.inf


def _orbit(problem: Problem, point: Json) -> float:
    size = min(multinomial(Counter(map(Fraction, spelled(point)[: problem.d])).values()), 10**18)
    return size if problem.group.full else min(size, _order(problem))


def _in_orbits(problem: Problem, points: Json) -> float:
    """How many points the orbits of these hold together."""
    listed = [tuple(map(Fraction, spelled(p)))[: problem.d] for p in points]
    if problem.group.full:
        return sum(_orbit(problem, [*map(str, values)]) for values in {tuple(sorted(p)) for p in listed})
    if sum(_orbit(problem, p) for p in points) * problem.d > _LISTED:
        return math.inf
    seen: set[Point] = set()
    for p in listed:
        if p not in seen:
            seen.update(problem.group.orbit(p))
    return len(seen)


def _points(problem: Problem, space: Json, e: Json) -> float:
    """How many this evidence has Lean go through."""
    if e["kind"] == "orbit":
        return _orbit(problem, e["point"])
    if e["kind"] == "counterexample":
        return (
            2
            if e["leaving"] is not None
            else min(_order(problem), math.prod(_orbit(problem, p) for p in e["points"])) * len(e["points"])
        )
    if e["kind"] != "cover" or isinstance(e["pieces"], dict):
        return 0
    if space["kind"] == "grid":
        return float(len(space["values"]) ** min(problem.d, 40))
    return _order(problem) if space["kind"] == "distribution" else _in_orbits(problem, space["points"])


def _uncovered_in_blocks(problem: Problem, value: Json, e: Json) -> str | None:
    plain = value["rule"]["kind"] in ("score", "bandit") and value["space"]["kind"] in ("reals", "grid", "generic")
    if not plain or not problem.group.full or problem.mdp:
        return "Lean cannot write out so many outcomes"
    if e["kind"] == "best-case":
        score = value["rule"]["A"]
        known = score == value["rule"]["B"] and (score == _UNIFORM or "utility" in str(score)) and not problem.sizes
        return None if known else "Lean's checker knows no best case of this rule on blocks that are not written out"
    if e["kind"] not in ("domination", "fractional", "orbit"):
        return f"Lean's checker does not cover {e['kind']} on blocks that are not written out"
    if e["kind"] == "domination" and isinstance(e["family"], list):
        ends = {problem.d, *(stretch.first for stretch in cut(value, problem.d)[0])}
        if any(not {i, i + 1} <= ends for phi in e["family"] for cycle in phi for i in cycle):
            return "a listed permutation moves part of a block that is not written out"
    return None


def uncovered(problem: Problem, value: Json, e: Json) -> str | None:
    """Why Lean's checker would leave this evidence unconfirmed, as far as that can be seen without running it."""
    rule, space, in_blocks = value["rule"], value["space"], problem.sizes or problem.d > MOST_OUTCOMES
    nearby = problem.space.generic and e["kind"] == "orbit"
    if nearby and (in_blocks or problem.unlisted or problem.space.unwritten or _order(problem) * problem.d > _LISTED):
        return "Lean's checker cannot list an orbit near the certificate's"
    if in_blocks:
        return _uncovered_in_blocks(problem, value, e)
    points, regions = _points(problem, space, e), e["kind"] == "cover" and isinstance(e["pieces"], dict)
    if rule["kind"] == "bandit" and (points or regions or e.get("tree")):
        arms = sum(o.span for o in problem.options)
        if arms > 12 or 2**arms * whole(rule["trials"]) > 100_000:
            return "the bandit has too many arms or trials for Lean's checker"
    counted = e["kind"] in ("orbit", "cover") and not (e.get("packing") or e.get("families") or regions)
    by_classes = counted and problem.group.full and rule["kind"] != "table" and space["kind"] != "distribution"
    if not by_classes and (_order(problem, e["pieces"].get("subgroup")) if regions else points) * problem.d > _LISTED:
        return "Lean's checker would have to list too many points or permutations"
    if e.get("packing"):
        images = len(e["packing"]["images"]) * whole(e["count"][1])  # their points; X may have more images, outside Y
        if images * problem.d > _LISTED and _order(problem) * problem.d > _LISTED:
            return "Lean's checker can list neither the group nor the packing's images"
    return None


def _score(value: Json, sizes: dict[str, int]) -> int:
    if not isinstance(value, list) or value[0] in ("outcome", "utility", "mark"):
        return 0
    if value[0] in ("sum", "greatest", "least"):
        return sizes[value[1]] * (1 + _score(value[2], sizes))
    slow = value[0] in ("exp", "log") or (value[0] == "**" and not str(value[2]).isdigit())
    return (_EXP if slow else 1) + sum(_score(operand, sizes) for operand in value[1:])


def _tree(tree: Json) -> int:
    terms = [*tree["forms"], *(term for _, terms in tree["nodes"] for term in terms)]
    return sum(2 + 2 * len(vector) for vector, _ in terms) + len(tree["questions"])


def _winner(problem: Problem, value: Json) -> float:
    """At one point."""
    rule, n = value["rule"], sum(o.span for o in problem.options)
    if rule["kind"] == "bandit":
        return float(2 ** min(n, 30) * n * n * 5 * whole(rule["trials"]))
    if rule["kind"] == "score":
        sizes = {side: sum(o.span for o in problem.options if o.side in (side, "both")) for side in "AB"}
        return n * problem.d / 3 + sum(_score(rule[side], sizes | {"X": sizes[side], "C": n}) for side in "AB") * 0.7
    if isinstance(seen := rule.get("seen"), dict):
        return _tree(seen) + _EXP * sum(kind in ("exp", "log") for kind, _ in seen["nodes"])
    return len(rule.get("values") or seen or ())


def affordable(problem: Problem, value: Json, e: Json) -> bool:
    """For Lean's kernel. Regions, supplied trees, and orbits that are wide or need an exp take it much more memory."""
    if isinstance(e.get("pieces"), dict) and e["pieces"].get("corners"):  # they use a hash table, which it cannot run
        return False
    wide = e["kind"] == "orbit" and (_order(problem) > 120 or "'exp'" in str(value["rule"]))
    heavy = wide or isinstance(e.get("pieces"), dict) or e.get("tree")
    return steps(problem, value, e) <= _MOST_STEPS / (6 if heavy else 1)


def steps(problem: Problem, value: Json, e: Json) -> float:
    """Roughly how many Lean's kernel would take."""
    d, n, winner = problem.d, sum(o.span for o in problem.options), _winner(problem, value)
    if points := _points(problem, value["space"], e):
        atoms = len(value["space"].get("weights", "1"))
        copies = 2 if e.get("packing") else 1 + whole(e["n"]) / 2 if e.get("families") else 0
        return points * (atoms * winner + 15 * d * (1 + copies))
    if e["kind"] in ("domination", "fractional"):
        members = d if e["kind"] == "fractional" else 1 if e["n"] == "inf" else whole(e["n"])
        sides = sum(o.span for o in problem.options if o.side == "A")
        by_copies = value["rule"]["kind"] == "score" and not e.get("mixtures")
        each: float = n * (sides / 8 if by_copies else d)
        return float(n * d + members * (members * each + d * d * (e["kind"] == "fractional")))
    if e["kind"] == "best-case":
        return n * d
    body = e["pieces"] if e["kind"] == "cover" else e
    tree = body["tree"] or value["rule"]["seen"]
    lines = sum(len(proof["steps"]) for proof in body.get("proofs") or [body["proof"]])
    images = _order(problem, body.get("subgroup")) if e["kind"] == "cover" else 2
    agreeing = 2 * d * winner * len(tree["questions"]) if body["tree"] else 0
    return agreeing + images * (50 * d + 25 * lines) + 3 * d * _tree(tree) + len(e.get("permutations", ())) ** 2 * d * d
