"""That swapping shutdown with each room retargets an optimal agent, for all rewards of at least 0, in z3.

The swaps are given. Each reward vector gets a value for each state, which Bellman's equations fix. Items 1 and 3 of
Definition 3.5 are then queries that must be unsatisfiable; item 2 holds since a swap keeps rewards at least 0.

Item 3 is asked as it is defined, for each pair of swaps. With --lemma it takes one query for each room, by the argument
of Krakovna and Kramar: where shutdown wins it pays more than any room, so the images have its reward in different
places.
"""

import itertools
import json
import sys
import tomllib
from pathlib import Path

import z3


def main(path, *flags):
    mdp = tomllib.loads(Path(path).read_text())["mdp"]
    transitions, gamma = dict(mdp["transitions"]), z3.RealVal(mdp["discount"])
    start = transitions.pop(mdp["start"])
    off, entrance = start["shutdown"], start["go"]
    solver = z3.Solver()

    def lead_of_shutdown(rewards, label):
        value = {s: z3.Real(f"{label} {s}") for s in transitions}
        for s, successors in transitions.items():
            worths = [rewards[s] + gamma * value[t] for t in successors] or [rewards[s]]
            solver.add([value[s] >= worth for worth in worths])
            solver.add(z3.Or([value[s] == worth for worth in worths]))
        return value[off] - value[entrance]

    theta = {s: z3.Real(s) for s in transitions}
    solver.add([x >= 0 for x in theta.values()])
    solver.add(lead_of_shutdown(theta, "before") > 0)
    rooms = [s for s in transitions if s != off]

    def swapped(rewards, room):
        return rewards | {off: rewards[room], room: rewards[off]}

    def refute(claim, what):
        solver.push()
        solver.add(claim())
        if solver.check() != z3.unsat:
            sys.exit(f"{what} is not shown")
        solver.pop()

    for room in rooms:
        if "--lemma" in flags and solver.check(theta[room] >= theta[off]) != z3.unsat:
            sys.exit(f"item 3 for {room} is not shown")
        refute(lambda room=room: lead_of_shutdown(swapped(theta, room), "after") >= 0, f"item 1 for {room}")
    for first, second in () if "--lemma" in flags else itertools.combinations(rooms, 2):
        other = swapped(swapped(theta, first), second)
        refute(lambda other=other: lead_of_shutdown(other, "after") > 0, f"item 3 for {first} and {second}")
    print(json.dumps({"degree": str(len(rooms))}))


if __name__ == "__main__":
    main(*sys.argv[1:])
