"""A format 1 certificate's problem and evidence, rewritten."""

from functools import cached_property
from typing import Any

from ...errors import InputError
from ...kernel import orbits
from ...kernel.decode import problem as decode
from ...kernel.decode.certificate import element
from ...kernel.decode.values import choice, expect, extended, items, natural, number, record, tag
from ...kernel.limits import Malformed, Oversized, at, require, within
from ...kernel.problem import Problem
from ...kernel.proof import SPLITS
from ...kernel.space import expand
from ...notation import encoding
from ...notation.definitions import RULES, built_in
from ...notation.encoding import Json
from ...notation.evidence import encoded
from ...notation.numbers import exact
from ...supply import policies
from ...supply.orbits import anchored, census, labels
from .trees import built_in_tree, traced_tree

_SCORES = "optimal anti-optimal frac-optimal boltzmann satisfice best-of-k quantilizer uniform stubborn".split()  # noqa: SIM905
_KEYS = {
    "copies": ("involutions",),
    "block-copies": ("n", "pairs"),
    "subset": (),
    "fractional": ("swaps",),
    "best-case": (),
    "loops": ("swaps", "policies"),
    "count": ("point",),
    "census": (),
    "packings": ("n", "families", "points", "uses"),
    "clique": ("point", "n", "images", "steps"),
    "family": ("permutations", "proofs"),
    "never-wins": ("proof",),
    "closed": ("proofs",),
    "region-counts": ("n", "proof"),
    "region-packings": ("n", "families", "proof"),
    "not-closed": ("point", "permutation"),
    "not-simple": ("points",),
}


def _proof(value: object) -> Json:
    data = record(value, "forms", "steps")
    for step in items(data["steps"]):
        choice(items(step, 2)[0], [*SPLITS, "absurd", "done"])
    return {"nodes": [], **data}


def _domination(n: object, family: object, witnesses: object = None) -> Json:
    return {"kind": "domination", "n": n, "family": family, "mixtures": [], "witnesses": witnesses}


class _Migration:
    def __init__(self, value: object) -> None:
        self.old = record(value, "title", "outcomes", "options", "rule", "space", "group", "mdp")
        self.name = tag(self.old["rule"], "name", [*_SCORES, "bandit", "table", "python"])
        self.settings: Json = {}
        self.new = {**self.old, "rule": self._rule(), "parameters": [], "policies": []}
        blocks = (outcome for outcome in items(self.old["outcomes"]) if isinstance(outcome, list))
        expect(not any(isinstance(x, list) for block in blocks for x in block), "a malformed block")
        expect(not isinstance(space := self.old["space"], dict) or space.get("kind") != "generic", "a malformed space")
        if isinstance(mdp := self.old["mdp"], dict):
            known = not {"features", "optimal"} & mdp.keys() and mdp.get("compare") != "start"
            expect(known, "a malformed MDP")
            self.new["mdp"] = {**mdp, "features": None, "optimal": []}
        if mdp is not None and items(self.old["options"]):
            unlisted = decode.problem({**self.new, "options": []})
            given = policies.derive(unlisted.mdp, unlisted.mdp.parts["C"])[1] if unlisted.mdp else []
            self.new["policies"] = encoding.visits(given, decode.options(self.old["options"], unlisted.d))
        if self.name in _SCORES:
            expect(RULES[self.name].suits(self.problem.options), f"the weights or marks do not suit {self.name}")

    @cached_property
    def problem(self) -> Problem:
        return decode.problem(self.new)

    def _rule(self) -> Json:
        rule = self.old["rule"]
        if self.name in _SCORES:
            settings = RULES[self.name].settings
            record(rule, "name", *settings)
            try:
                self.settings = {key: setting.read(number(rule[key])) for key, setting in settings.items()}
            except InputError as error:
                raise Malformed(f"the rule's setting: {error}") from None
            return encoding.score(built_in(self.name, **self.settings))
        expect("kind" not in rule, 'unknown key "kind"')
        new = {"kind": "function" if self.name == "python" else self.name} | {k: rule[k] for k in rule if k != "name"}
        expect(not isinstance(new.get("seen"), list) and isinstance(new.get("epsilon", ""), str), "a malformed rule")
        return {**new, "seen": traced_tree(new["seen"])} if isinstance(new.get("seen"), dict) else new

    @cached_property
    def tree(self) -> Json | None:
        if self.name == "python":
            return None
        require(not self.problem.unlisted, "the MDP's options must be listed")
        return encoding.cases(built_in_tree({"name": self.name, **self.settings}, self.problem), self.problem.d)

    def _loops(self, data: Json) -> Json:
        mdp = self.problem.mdp
        loops = [element(swap, self.problem)(s) for swap in items(data["swaps"]) for s in sorted(mdp.A if mdp else ())]
        expect(loops, "loops need an MDP, and a swap")
        pairs = zip(loops, items(data["policies"], len(loops)), strict=True)
        start = mdp and mdp.start
        found = [{"start": start, "actions": policy, "visits": [[loop, "1"]], "excess": None} for loop, policy in pairs]
        return _domination(str(len(data["swaps"])), data["swaps"], {"nodes": [], "policies": found, "embeddings": []})

    def _orbit(self, data: Json) -> Json:
        problem = self.problem
        require(not problem.unlisted, "the MDP's options must be listed")
        point, packing = decode.runs(data["point"], problem.d), None
        count = orbits.count(problem, point)
        if "images" in data and count.A:
            X, Y = orbits.sides(problem, expand(point))
            steps = (items(step, 2) for step in items(data["steps"]))
            packing = {
                "n": data["n"],
                "labels": list(alike := labels(X, problem.d)),
                "anchored": anchored(X, Y, alike),
                "images": data["images"],
                "steps": [
                    [choice(kind, ["branch", "colour", "room"]).replace("branch", "pick"), x] for kind, x in steps
                ],
            }
        return {
            "kind": "orbit",
            "point": data["point"],
            "count": list(map(exact, count)),
            "packing": packing,
            "listing": None,
        }

    def _cover(self, data: Json) -> Json:
        if "families" in data:
            expect(natural(data["n"]) and items(data["families"]), "there is no family")
        expect(extended(data["n"]) > 0, "the bound must be positive")
        pieces: object
        if "proof" in data:
            pieces = {"proof": _proof(data["proof"]), "tree": self.tree, "labels": None}
        else:
            points = items(data["points"])
            pieces = list(map(list, zip(points, items(data["uses"], len(points)), strict=True)))
        return {"kind": "cover", "n": data["n"], "families": data.get("families", []), "pieces": pieces}

    def _family(self, n: str, permutations: object, proofs: object) -> Json:
        family = {"kind": "family", "n": n, "permutations": permutations, "labels": None}
        return family | {"proofs": list(map(_proof, items(proofs))), "tree": self.tree, "labels": None}

    def evidence(self, kind: str, data: Json) -> list[Json]:
        match kind:
            case "copies":
                return [_domination(str(len(items(data["involutions"]))), data["involutions"])]
            case "block-copies":
                return [_domination(exact(natural(data["n"])), {"pairs": data["pairs"]})]
            case "subset":
                return [_domination("inf", [[]])]
            case "loops":
                return [self._loops(data)]
            case "count" | "clique":
                return [self._orbit(data)]
            case "census":
                require(not self.problem.unlisted, "the MDP's options must be listed")
                return [encoded(evidence, self.problem.d) for evidence in census(self.problem)]
            case "packings" | "region-counts" | "region-packings":
                return [self._cover(data)]
            case "family":
                return [self._family(str(len(items(data["permutations"]))), data["permutations"], data["proofs"])]
            case "never-wins":
                return [self._family("inf", [[]], [data["proof"]])]
            case "closed":
                return [{"kind": "closure", "proofs": list(map(_proof, items(data["proofs"])))}]
            case "not-closed":
                return [{"kind": "counterexample", "points": [data["point"]], "leaving": items(data["permutation"])}]
            case "not-simple":
                return [{"kind": "counterexample", "points": data["points"], "leaving": None}]
        return [data]


def migrated(value: dict[str, Any]) -> Json:
    keys = ("format", "version", "claim", "n", "verdict", "degree", "tendency", "problem", "inhabitant", "evidence")
    data = record(value, *keys)
    within(len(items(data["evidence"])), 8, "the number of pieces of evidence", Oversized)
    migration, evidence = _Migration(data["problem"]), []
    for piece in data["evidence"]:
        with at(kind := tag(piece, "kind", _KEYS)):
            evidence += migration.evidence(kind, record(piece, "kind", *_KEYS[kind]))
    return {**data, "version": 2, "problem": migration.new, "evidence": evidence}
