"""For each axiom, a function under which A wins only where the axiom would fail, and the proof that it never does."""

from typing import NamedTuple

from tests.kernel.documents import DONE, certificate, form, function, never_wins, proof, tree

X, Y, GAP = form({0: 1}), form({1: 1}), form({0: 1, 1: -1})
FIRST, NODE_GAP = form({2: 1}), form({2: 1, 3: -1})  # the first node, and it minus the second


class Use(NamedTuple):
    nodes: list
    terms: list
    premises: list  # (signs, form); each is needed
    denial: tuple  # of the conclusion


USES = {
    "product": Use([["product", [X, Y]]], [X, Y], [(">", X), ("<", Y)], ("=>", FIRST)),
    "maximum": Use([["max", [X, Y]]], [FIRST, X], [("<", GAP)], ("=>", form({0: 1, 2: -1}))),
    "inverse": Use([["inverse", [X]], ["product", [X, FIRST]]], [X], [("<>", X)], ("<>", form({3: 1}, -1))),
    "inverse-sign": Use([["inverse", [X]]], [X], [(">", X)], ("<=", FIRST)),
    "exp-rises": Use([["exp", [X]], ["exp", [Y]]], [X, Y], [(">", GAP)], ("<=", NODE_GAP)),
    "exp-tangent": Use([["exp", [X]]], [X, form({})], [], (">", form({0: 1, 2: -1}, 1))),
    "log-rises": Use([["log", [X]], ["log", [Y]]], [X, Y], [(">", X), (">", Y), ("<>", GAP)], ("=", NODE_GAP)),
    "exp-log": Use([["log", [X]], ["exp", [FIRST]]], [X], [(">", X)], ("<>", form({0: 1, 3: -1}))),
}
# A split, and whether the part with these signs comes first.
_SPLITS = {">": ("<=|>", False), "=>": ("<|=>", False), "<": ("<|=>", True), "<=": ("<=|>", True), "<>": ("<>|=", True)}


def using(name, **changes):
    use = USES[name]._replace(**changes)
    forms = [written for _, written in (*use.premises, use.denial)]
    questions, steps = [[use.denial[0], len(use.premises), "A", "tie"]], [[name, use.terms], DONE]
    for number, (signs, _) in enumerate(use.premises):
        questions.append([signs, number, len(questions) - 1, "tie"])
        split, first = _SPLITS[signs]
        steps = [[split, number], *steps, DONE] if first else [[split, number], DONE, *steps]
    evidence = never_wins(None, proof(forms[:-1], *steps, nodes=use.nodes))
    return certificate(2, evidence, rule=function(tree(forms, *questions, nodes=use.nodes)))
