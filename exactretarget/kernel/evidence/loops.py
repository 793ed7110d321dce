"""Corollary D.12: an average-optimal agent tends to avoid k one-state loops, if it can reach nk others."""

from collections import defaultdict

from .. import chains, reading
from ..finding import Bounds, Finding
from ..limits import Refused, require, spend
from ..mdp import Mdp
from ..problem import Problem
from ..rules import Optimal


def applicable(problem: Problem) -> Mdp:
    mdp = problem.mdp
    if mdp is None or type(problem.rule) is not Optimal:
        raise Refused("the lemma is about the rule optimal on an MDP")
    require((mdp.criterion, mdp.compare) == ("average", "destination"), "the lemma compares average destinations")
    require(mdp.B is None, 'the lemma needs B = "rest"')
    require(problem.space.kind != "distribution", "the lemma is about single parameters")
    require(all(((s, 1),) in mdp.moves[s] for s in mdp.A), "A lists a state that is not a one-state loop")
    require(all(mdp.actions[s] for s in mdp.reachable), "the episode can end")
    return mdp


def _require_reached(mdp: Mdp, loop: int, value: object) -> None:
    """The policy stays on its own states, each of which can get to the loop, where it stays for ever."""
    chain = {}
    for written, action in (reading.items(pair, 2) for pair in reading.items(value)):
        s = reading.index(written, len(mdp.actions))
        require(s not in chain, f"the policy acts twice in state {s}")
        chain[s] = dict(mdp.actions[s][reading.index(action, len(mdp.actions[s]))][1])
        spend(1 + len(chain[s]), "following a policy")
    require(mdp.start in chain and chain.get(loop) == {loop: 1}, f"the policy does not start, or stay in state {loop}")
    before = defaultdict(list)
    for s, row in chain.items():
        for t in row:
            require(t in chain, f"the policy can get to state {t}, and does not say what to do there")
            before[t].append(s)
    require(chains.reachable(loop, before.__getitem__) == set(chain), f"state {loop} is not reached for sure")


def check_loops(problem: Problem, value: object) -> Finding:
    data, mdp = reading.record(value, "kind", "swaps", "policies"), applicable(problem)
    family = problem.group.read_family(data["swaps"])
    spend(len(family) * len(mdp.A), "reading the swaps")
    loops = [phi(s) for phi in family for s in sorted(mdp.A)]
    require(len(set(loops) - mdp.A) == len(loops), "the swaps must send A to other states, each used once")
    for number, phi in enumerate(family, 1):
        require(phi == phi.inverse() and len(phi) == 2 * len(mdp.A), f"permutation {number} does more than swap A")
        require(problem.space.kept_by(phi), f"permutation {number} does not evidently keep the space")
    for loop, policy in zip(loops, reading.items(data["policies"], len(loops)), strict=True):
        _require_reached(mdp, loop, policy)
    return Finding(Bounds(len(family)), one_family=True, permutations=family)
