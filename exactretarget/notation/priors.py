"""A certificate of chances or POWER as the JSON that the kernel reads."""

import math
from collections.abc import Sequence
from typing import Any

from ..kernel.decode.certificate import FORMAT, VERSION
from ..kernel.decode.values import parse
from ..kernel.policies import Visits
from ..kernel.priors.check import Found, Integral
from ..kernel.priors.integrand import Traced
from ..kernel.priors.quotients import Quotient, Scalar
from ..kernel.problem import Problem
from . import encoding
from .encoding import Json, Tables
from .numbers import exact


def scalar(x: Scalar) -> Any:
    if isinstance(x, Quotient):
        return [list(map(exact, x.above)), list(map(exact, x.below))]
    return "-inf" if x == -math.inf else exact(x)


def policies(given: Sequence[Visits] | None, problem: Problem) -> Json | None:
    if given is None:
        return None
    tables = Tables(problem.width)
    visits = [[tables.masses(v), None if w is None else encoding.vector(w)] for v, w in given]
    return {"nodes": tables.nodes, "visits": visits}


def traced(found: Traced | None, problem: Problem) -> Json | None:
    if found is None:
        return None
    tables = Tables(problem.width)
    values = [list(map(tables.term, pair)) for pair in found.values]
    tree = found.tree and encoding.cases(found.tree, problem.width)
    return {"nodes": tables.nodes, "values": values, "tree": tree, "points": list(map(encoding.point, found.points))}


def written(integral: Integral, problem: Problem) -> Json:
    moves = problem.mdp.moves if problem.mdp else []
    chosen = [[[s, moves[s].index(row)] for s, row in policy.items()] for policy in integral.chosen or ()]
    return {
        **({} if integral.state is None else {"state": integral.state}),
        **({"chosen": chosen} if chosen else {}),
        "breaks": [[list(map(exact, p)), exact(low), exact(high)] for p, low, high in integral.breaks],
        "pieces": [
            {
                "values": [],
                "atoms": atoms,
                "cells": [[[list(map(scalar, p)) for p in cell] for cell in atom] for atom in cells],
                "boxes": list(boxes),
            }
            for atoms, cells, boxes in integral.pieces
        ],
        "policies": policies(integral.policies, problem),
    }


def certificate(
    document: Json, prior: object, problem: Problem, function: Traced | None, integrals: Sequence[Integral]
) -> Json:
    """With no values yet."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "claim": "chance" if integrals[0].state is None else "power",
        "problem": document,
        "prior": prior,
        "function": traced(function, problem),
        "integrals": [written(integral, problem) for integral in integrals],
    }


def with_values(document: Json, found: Sequence[Sequence[Found]]) -> Json:
    def filled(integral: Json, pieces: Sequence[Found]) -> Json:
        values = ([list(map(scalar, bounds)) for bounds in piece.bounds] for piece in pieces)
        return {
            **integral,
            "pieces": [{**piece, "values": x} for piece, x in zip(integral["pieces"], values, strict=True)],
        }

    return {**document, "integrals": list(map(filled, document["integrals"], found))}


def parsed(document: Json) -> object:
    return parse(encoding.certificate(document))
