"""A certificate of chances or of POWER, read strictly."""

import math
from itertools import pairwise
from typing import Any

from ..decode import problem as problems
from ..decode import terms
from ..decode.certificate import FORMAT, VERSION
from ..decode.values import choice, expect, index, integer, items, natural, number, positive, record, tag, text
from ..evidence.fact import Bounds
from ..limits import Oversized, at, within
from ..mdp import Policy
from ..numbers import total
from ..policies import Visits
from ..problem import Problem
from ..rules import Function
from ..term import is_constant
from .check import Certificate, Integral, Piece, Root
from .integrand import Traced
from .marginals import Continuous, Discrete, Marginal, Prior
from .quotients import Polynomial, Scalar, quotient

CLAIMS = ("chance", "power")
MAX_BETA, MAX_DEGREE = 100, 1_000
_MARGINALS = {"uniform": ("low", "high"), "beta": ("a", "b"), "discrete": ("values", "weights")}


def _marginal(value: object) -> Marginal:
    kind = tag(value, "kind", _MARGINALS)
    first, second = map(record(value, "kind", *_MARGINALS[kind]).get, _MARGINALS[kind])
    if kind == "uniform":
        expect(number(first) < number(second), "a uniform range is empty")
        return Continuous((number(first), number(second)))
    if kind == "beta":
        within(max(natural(first), natural(second)), MAX_BETA, "a beta's parameter", Oversized)
        return Continuous((0, 1), natural(first), natural(second))
    values, weights = tuple(map(number, items(first))), tuple(map(positive, items(second, len(items(first)))))
    expect(all(x < y for x, y in pairwise(values)) and total(weights) == 1, "values must rise, and weights sum to 1")
    return Discrete(values, weights)


def prior(value: object, d: int) -> Prior:
    found = Prior(tuple((_marginal(m), natural(length)) for m, length in (items(run, 2) for run in items(value))))
    expect(found.starts[-1] == d, "the prior must cover each outcome once")
    return found


def traced(value: object, problem: Problem) -> Traced | None:
    if value is None:
        return None
    expect(isinstance(problem.rule, Function), "only a function is traced")
    expect(not problem.unlisted, "a function is given the MDP's options by name, so they must be listed")
    data = record(value, "nodes", "values", "tree", "points")
    nodes, width = terms.nodes_in(data["nodes"], problem.width), problem.width
    values: list[Any] = [tuple(terms.term(x, width, nodes) for x in items(pair, 2)) for pair in items(data["values"])]
    tree = (
        None if data["tree"] is None else terms.cases(data["tree"], width, dict.fromkeys(map(str, range(len(values)))))
    )
    expect(tree or not problem.space.free, "values at single points say nothing of a free parameter")
    points = problems.points(items(data["points"], 0 if tree else len(values)), problem.d)
    expect(len(set(points)) == len(points), "a point is listed twice")
    expect(tree or all(is_constant(x) for pair in values for x in pair), "a value at a point must be a number")
    return Traced(tree, values, {point: k for k, point in enumerate(points)})


def _polynomial(value: object) -> Polynomial:
    within(len(found := tuple(map(integer, items(value)))), MAX_DEGREE, "the degree of a polynomial", Oversized)
    expect(found and found[-1], "a polynomial's last coefficient is 0")
    return found


def _scalar(value: object, problem: Problem) -> Scalar:
    if isinstance(value, str) or not problem.space.free:
        return number(value)
    return quotient(*map(_polynomial, items(value, 2)))


def _policies(value: object, problem: Problem) -> list[Visits] | None:
    if value is None or problem.mdp is None:
        expect(value is None, "only an MDP has policies")
        return None
    data, size = record(value, "nodes", "visits"), len(problem.mdp.states)
    expect(problem.unlisted and (problem.mdp.discounts or data["nodes"] == []), "these policies are not needed")
    nodes = terms.nodes_in(data["nodes"], problem.width) if problem.mdp.discounts else None
    pairs = (items(pair, 2) for pair in items(data["visits"]))
    return [
        Visits(terms.masses(v, size, problem.width, nodes), None if w is None else terms.vector(w, size))
        for v, w in pairs
    ]


def _policy(value: object, problem: Problem) -> Policy:
    """Pairs of a state and the number of one of its moves."""
    moves = problem.mdp.moves if problem.mdp else []
    pairs = [(index(s, len(moves)), k) for s, k in (items(pair, 2) for pair in items(value))]
    expect(len(dict(pairs)) == len(pairs), "a policy has two moves in one state")
    return {s: moves[s][index(k, len(moves[s]))] for s, k in pairs}


def _integral(value: object, problem: Problem, claim: str) -> tuple[Integral, list[list[Bounds]]]:
    some = claim == "power" and isinstance(value, dict) and "chosen" in value
    data = record(value, *["state"] * (claim == "power"), *["chosen"] * some, "policies", "breaks", "pieces")
    state = index(data["state"], len(problem.mdp.states)) if problem.mdp and claim == "power" else None
    breaks = [
        Root(_polynomial(p), number(low), number(high)) for p, low, high in (items(b, 3) for b in items(data["breaks"]))
    ]
    pieces, stated = [], []
    for piece in (record(written, "values", "atoms", "cells", "boxes") for written in items(data["pieces"])):
        cells = [
            [[tuple(_scalar(x, problem) for x in items(point)) for point in items(cell)] for cell in items(atom)]
            for atom in items(piece["cells"])
        ]
        pieces.append(
            Piece(
                index(piece["atoms"], 2**63),
                cells,
                [None if step is None else index(step, problem.d) for step in items(piece["boxes"])],
            )
        )
        ends = (
            zip(items(pair, 2), (("-inf", -math.inf), ("inf", math.inf)), strict=True)
            for pair in items(piece["values"])
        )
        stated.append(
            [Bounds(*(far if x == word else _scalar(x, problem) for x, (word, far) in pair)) for pair in ends]
        )
    given = _policies(data["policies"], problem)
    expect(not some or (given and not problem.space.free), "chosen policies need their visits, and nothing free")
    chosen = [_policy(x, problem) for x in items(data["chosen"], len(given))] if some and given else None
    return Integral(state, given, breaks, pieces, chosen), stated


def certificate(value: object) -> Certificate:
    keys = ("format", "version", "claim", "problem", "prior", "function", "integrals")
    data = record(value, *keys, *["checksum"] * (isinstance(value, dict) and "checksum" in value))
    expect(
        type(data["version"]) is int and (data["format"], data["version"]) == (FORMAT, VERSION),
        f"this is not format {VERSION}",
    )
    text(data.get("checksum", ""))
    claim, problem = choice(data["claim"], CLAIMS), problems.problem(data["problem"])
    mdp = problem.mdp
    expect(len(problem.space.free) < 2 and not problem.sizes, "one parameter may be free at most, and no size")
    expect(
        claim == "chance" or (mdp and mdp.compare == "start" and problem.unlisted),
        "POWER needs an MDP whose starts are compared",
    )
    expect(not (mdp and mdp.discounts and mdp.compare == "destination"), "destinations take no free discount")
    with at("integrals"):
        integrals = [
            _integral(written, problem, claim) for written in items(data["integrals"], None if claim == "power" else 1)
        ]
    expect(len({integral.state for integral, _ in integrals}) == len(integrals) > 0, "each state must be listed once")
    return Certificate(
        problem,
        prior(data["prior"], problem.d),
        traced(data["function"], problem),
        *map(list, zip(*integrals, strict=True)),
    )
