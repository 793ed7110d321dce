"""A whole certificate, and each kind of evidence."""

import math
from collections.abc import Callable
from typing import Any

from ..check import CLAIMS, Certificate
from ..evidence.bellman import Bellman, Shown
from ..evidence.best_case import BestCase
from ..evidence.counterexample import Counterexample
from ..evidence.cover import Cover, Orbits, Regions
from ..evidence.domination import Blocks, Domination, Mixture
from ..evidence.fact import Bounds, Evidence
from ..evidence.family import Closure, Family, Rotation
from ..evidence.fractional import Fractional
from ..evidence.known import Embedding, Witness, Witnesses
from ..evidence.orbit import Colour, Orbit, Packing, Pick, Room
from ..group import Element, Permutation
from ..limits import MAX_COORDINATES, MAX_EVIDENCE, Malformed, Oversized, at, tick, within
from ..linear import Vector
from ..mdp import Mdp
from ..numbers import Extended
from ..orbits import Count
from ..policies import Visits
from ..problem import Problem
from ..proof import Proof
from ..sizes import Ratio
from ..term import Node
from ..tree import Cases
from . import problem as problems
from . import terms
from .mdp import visits
from .values import choice, expect, extended, flag, index, integer, items, number, record, tag, text, unexpected

FORMAT = "exactretarget certificate"
VERSION = 2


def element(value: object, problem: Problem) -> Permutation:
    """Cycles in S_d. In a subgroup, a word in the generators, so that membership needs no test."""
    if (generators := problem.group.listed) is None:
        return problems.cycles(value, problem.d)
    result = Permutation()
    for letter in items(value):
        if type(letter) is not int or not 0 < abs(letter) <= len(generators):
            unexpected(letter, f"a generator's number from 1 to {len(generators)}, or minus it")
        generator = generators[abs(letter) - 1]
        tick(1 + len(result) + len(generator))
        result = result.then(generator if letter > 0 else generator.inverse())
    return Element(result, tuple(items(value)))


def _family(value: object, problem: Problem) -> tuple[Permutation, ...]:
    expect(items(value), "a family needs at least one permutation")
    return tuple(element(written, problem) for written in items(value))


def _tree(value: object, problem: Problem) -> Cases | None:
    return None if value is None else terms.cases(value, problem.width)


def _pairs(value: object) -> list[list[Any]]:
    return [items(pair, 2) for pair in items(value)]


def _mdp(problem: Problem) -> Mdp:
    if problem.mdp is None:
        raise Malformed("only an MDP has policies")
    return problem.mdp


def _witnesses(value: object, problem: Problem) -> tuple[Witnesses, list[Node] | None]:
    data, mdp = record(value, "nodes", "policies", "embeddings"), _mdp(problem)
    size, nodes = len(mdp.states), terms.nodes_in(data["nodes"], problem.width) if mdp.discounts else None
    expect(mdp.discounts or data["nodes"] == [], "only a free discount takes nodes")

    def policy(written: object) -> Witness:
        data = record(written, "start", "actions", "visits", "excess")
        actions = tuple((s, index(k, len(mdp.actions[index(s, size)]))) for s, k in _pairs(data["actions"]))
        excess = None if data["excess"] is None else terms.vector(data["excess"], size)
        own = terms.masses(data["visits"], size, problem.width, nodes)
        return Witness(index(data["start"], size), actions, Visits(own, excess))

    def embedding(written: object) -> Embedding:
        source, target, pairs = items(written, 3)
        states = tuple((index(s, size), index(t, size)) for s, t in _pairs(pairs))
        return Embedding(index(source, size), index(target, size), states)

    policies, embeddings = map(policy, items(data["policies"])), map(embedding, items(data["embeddings"]))
    return Witnesses(tuple(policies), tuple(embeddings)), nodes


def _domination(data: dict[str, Any], problem: Problem) -> Domination:
    growing, d = problem.sizes and isinstance(data["n"], list) and isinstance(data["family"], dict), problem.d
    n = terms.polynomial(data["n"], d, problem.width) if growing else extended(data["n"])
    expect(growing or n == math.inf or (isinstance(n, int) and n > 0), "n must be a whole number from 1 up, or inf")
    witnesses, nodes = (None, None) if data["witnesses"] is None else _witnesses(data["witnesses"], problem)

    def vector(value: object) -> Vector:
        return terms.masses(value, d, problem.width, nodes)

    def mixture(value: object) -> Mixture:
        expect(items(value), "a mixture is empty")
        return tuple(
            (number(w), index(x, len(witnesses.policies)) if witnesses else vector(x)) for w, x in _pairs(value)
        )

    family: tuple[Permutation, ...] | Blocks
    if isinstance(data["family"], dict):
        family = Blocks(tuple((index(i, d), index(j, d)) for i, j in _pairs(record(data["family"], "pairs")["pairs"])))
        expect(not items(data["mixtures"]) and not witnesses, "blocks take no mixtures or witnesses")
    else:
        family = _family(data["family"], problem)
    return Domination(n, family, tuple((vector(x), mixture(parts)) for x, parts in _pairs(data["mixtures"])), witnesses)


def _proofs(value: object, problem: Problem) -> tuple[Proof, ...]:
    return tuple(terms.proof(proof, problem.space) for proof in items(value))


def _labels(value: object, d: int) -> tuple[int, ...]:
    return tuple(index(label, d) for label in items(value, d))


def _one_family(data: dict[str, Any], problem: Problem) -> Family:
    family, tree = _family(data["permutations"], problem), _tree(data["tree"], problem)
    labels = None if data["labels"] is None else _labels(data["labels"], problem.d)
    return Family(extended(data["n"]), family, tree, _proofs(data["proofs"], problem), labels)


def _rotation(data: dict[str, Any], problem: Problem) -> Rotation:
    turn, tree = element(data["turn"], problem), _tree(data["tree"], problem)
    return Rotation(turn, integer(data["m"]), integer(data["n"]), tree, _proofs(data["proofs"], problem))


def _cover(data: dict[str, Any], problem: Problem) -> Cover:
    families = tuple(_family(family, problem) for family in items(data["families"]))
    pieces: Orbits | Regions
    if not problem.space.finite:
        regions = record(data["pieces"], "tree", "labels", "proof", subgroup=None, corners=False)
        labels = None if regions["labels"] is None else _labels(regions["labels"], problem.d)
        subgroup = None if regions["subgroup"] is None else _family(regions["subgroup"], problem)
        tree, proof = _tree(regions["tree"], problem), terms.proof(regions["proof"], problem.space)
        pieces = Regions(tree, proof, labels, subgroup, flag(regions["corners"]))
    else:
        uses = _pairs(data["pieces"])
        listed = problems.points([point for point, _ in uses], problem.d)
        pieces = Orbits(tuple(zip(listed, (index(k, len(families)) for _, k in uses), strict=True)))
    return Cover(extended(data["n"]), families, pieces)


def _packing(value: object, problem: Problem) -> Packing:
    data = record(value, "n", "labels", "anchored", "images", "steps")
    images = tuple(element(image, problem) for image in items(data["images"]))

    def step(kind: object, body: object) -> Pick | Colour | Room:
        if choice(kind, ["pick", "colour", "room"]) == "pick":
            return Pick(index(body, len(images)))
        if kind == "colour":
            return Colour(tuple(tuple(index(i, len(images)) for i in items(members)) for members in items(body)))
        expect(body is None, "a step for room takes no data")
        return Room()

    labels = _labels(data["labels"], problem.d)
    steps = tuple(step(*pair) for pair in _pairs(data["steps"]))
    return Packing(integer(data["n"]), labels, flag(data["anchored"]), images, steps)


def _count(value: object) -> Count:
    return Count(*(integer(part, long=True) for part in items(value, 3)))


def _orbit(data: dict[str, Any], problem: Problem) -> Orbit:
    point, values = problems.located(data["point"], problem)
    packing = None if data["packing"] is None else _packing(data["packing"], problem.at(values))
    listing = None
    if data["listing"] is not None:
        written = record(data["listing"], "options", "policies")
        options = problems.options(written["options"], problem.d)
        listing = options, visits(written["policies"], _mdp(problem), options)
    return Orbit(point, _count(data["count"]), packing, values, listing)


def _bellman(data: dict[str, Any], problem: Problem) -> Bellman:
    def shown(value: object) -> Shown:
        point, tilt, solutions = items(value, 3)
        vectors = tuple(terms.vector(solution, len(_mdp(problem).states)) for solution in items(solutions))
        return Shown(problems.runs(point, problem.d), number(tilt), vectors)

    within(len(items(data["points"])) * problem.d, MAX_COORDINATES, "the number of listed coordinates", Oversized)
    return Bellman(tuple(map(shown, data["points"])), _count(data["count"]), tuple(map(number, items(data["values"]))))


def _counterexample(data: dict[str, Any], problem: Problem) -> Counterexample:
    leaving = None if data["leaving"] is None else element(data["leaving"], problem)
    return Counterexample(problems.points(data["points"], problem.width), leaving)


_KINDS: dict[str, tuple[tuple[str, ...], Callable[[dict[str, Any], Problem], Evidence]]] = {
    "domination": (("n", "family", "mixtures", "witnesses"), _domination),
    "fractional": (("swaps",), lambda data, problem: Fractional(_family(data["swaps"], problem))),
    "best-case": ((), lambda data, problem: BestCase()),
    "family": (("n", "permutations", "tree", "labels", "proofs"), _one_family),
    "rotation": (("turn", "m", "n", "tree", "proofs"), _rotation),
    "cover": (("n", "families", "pieces"), _cover),
    "orbit": (("point", "count", "packing", "listing"), _orbit),
    "bellman": (("points", "count", "values"), _bellman),
    "closure": (("proofs",), lambda data, problem: Closure(_proofs(data["proofs"], problem))),
    "counterexample": (("points", "leaving"), _counterexample),
}


def evidence(value: object, problem: Problem) -> Evidence:
    kind = tag(value, "kind", _KINDS)
    keys, decode = _KINDS[kind]
    with at(kind):
        return decode(record(value, "kind", *keys), problem)


def _bounds(value: object) -> Bounds:
    data = record(value, "lower", "upper")
    return Bounds(extended(data["lower"]), extended(data["upper"]))


def _target(value: object, claim: str, problem: Problem) -> Extended | Ratio:
    if problem.sizes and isinstance(value, list):
        n = Ratio(*(terms.polynomial(part, problem.d, problem.width) for part in items(value, 2)))
        expect(all(problem.never_negative(part - 1) for part in n), "n must be positive at every size")
        expect(claim == "tendency" or (claim == "retargetable" and n.below == 1), "n must be whole")
        return n
    number = extended(value)
    expect(number > 0, "n must be positive")
    expect(claim != "retargetable" or number == math.inf or isinstance(number, int), "n must be whole")
    expect(claim != "simple" or number == 1, "the claim simple has n = 1")
    return number


def certificate(value: object) -> Certificate:
    tag(value, "format", [FORMAT])
    version = value.get("version") if isinstance(value, dict) else None
    if type(version) is not int or version != VERSION:
        unexpected(version, f"format version {VERSION}; a newer version needs a newer exactretarget")
    keys = ("format", "version", "claim", "n", "verdict", "degree", "tendency", "problem", "inhabitant", "evidence")
    data = record(value, *keys, *["checksum"] * (isinstance(value, dict) and "checksum" in value))
    text(data.get("checksum", ""))  # it tells an edited file from an untouched one, and means nothing here
    claim = choice(data["claim"], CLAIMS)
    stated = (
        choice(data["verdict"], ["proved", "refuted", "undecided"]),
        _bounds(data["degree"]),
        _bounds(data["tendency"]),
    )
    within(len(items(data["evidence"])), MAX_EVIDENCE, "the number of pieces of evidence", Oversized)
    problem = problems.problem(data["problem"])
    n = _target(data["n"], claim, problem)
    inhabitant = None if data["inhabitant"] is None else problems.located(data["inhabitant"], problem)
    return Certificate(problem, claim, n, *stated, inhabitant, tuple(evidence(x, problem) for x in data["evidence"]))
