"""One family of permutations for all real θ, shown on the rule's decision tree.

Each goal looks at θ (bit 1) and at one permutation of it (bit 2).
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from .. import reading, splits
from ..finding import Bounds, Finding
from ..group import Permutation
from ..limits import Refused, require, spend
from ..problem import Problem
from ..splits import Leaves, Reach
from ..tree import Tree


class Goal(NamedTuple):
    name: str
    phi: Permutation
    met: Callable[[Leaves], bool]


def retargeted(leaves: Leaves) -> bool:
    return not leaves["A"] & 1 or not (leaves["A"] | leaves["tie"] | leaves["outside"]) & 2


def apart(leaves: Leaves) -> bool:
    return leaves["A"] != 3


def stays_inside(leaves: Leaves) -> bool:
    return not leaves["tie"] & 1 or not leaves["outside"] & 2


NEVER_WINS = Goal("A never wins", Permutation(), apart)


def family_goals(family: Sequence[Permutation]) -> Iterator[Goal]:
    for i, phi in enumerate(family, 1):
        yield Goal(f"items 1 and 2 for permutation {i}", phi, retargeted)
    for (i, phi), (j, psi) in itertools.combinations(enumerate(family, 1), 2):
        # φ·θ = ψ·θ′ exactly when θ′ = ψ⁻¹φ·θ.
        yield Goal(f"item 3 for permutations {i} and {j}", phi.then(psi.inverse()), apart)


def closure_goals(problem: Problem) -> list[Goal]:
    generators = problem.group.generators()
    return [Goal(f"generator {i} keeps the space", g, stays_inside) for i, g in enumerate(generators, 1)]


def space_tree(problem: Problem) -> Tree:
    return problem.guarded(Tree((), "tie"))


def pair(tree: Tree, phi: Permutation, d: int) -> Reach:
    return Reach(tree, [range(d), list(map(phi.inverse(), range(d)))])


def _require_goals(problem: Problem, goals: Iterable[Goal], proofs: Sequence[object], of_rule: bool = True) -> None:
    steps = [splits.read_proof(proof, problem.d) for proof in proofs]
    tree = problem.guarded(problem.rule_tree) if of_rule else space_tree(problem)
    start = splits.whole_space(problem.space)
    for goal, proof in zip(goals, steps, strict=True):
        try:
            for leaves, note in splits.leaves(proof, start, pair(tree, goal.phi, problem.d)):
                require(note is None and goal.met(leaves), "a region called done does not show it")
        except Refused as refusal:
            raise type(refusal)(f"{goal.name}: {refusal}") from None


def check_family(problem: Problem, value: object) -> Finding:
    data = reading.record(value, "kind", "permutations", "proofs")
    family = problem.group.read_family(data["permutations"])
    proofs = reading.items(data["proofs"], math.comb(len(family) + 1, 2))
    _require_goals(problem, family_goals(family), proofs)
    return Finding(Bounds(len(family)), one_family=True, permutations=family)


def check_never_wins(problem: Problem, value: object) -> Finding:
    proof = reading.record(value, "kind", "proof")["proof"]
    _require_goals(problem, [NEVER_WINS], [proof])
    return Finding(Bounds(math.inf), one_family=True)


def check_closed(problem: Problem, value: object) -> Finding:
    """Θ is closed under G. A finite Θ needs no proofs: its points are tried."""
    proofs = reading.record(value, "kind", "proofs")["proofs"]
    if problem.space.kind == "reals":
        goals = closure_goals(problem)
        _require_goals(problem, goals, reading.items(proofs, len(goals)), of_rule=False)
    else:
        reading.items(proofs, 0)
        members = set(problem.space.members())
        spend(len(problem.group.generators()) * (1 + len(members)) * problem.d, "permuting the space")
        for generator in problem.group.generators():
            require(members == set(map(generator.action(problem.d), members)), "a point leaves the space")
    return Finding(closed=True)
