"""An MDP's options by trying every policy in full, with dense matrices."""

import itertools

from sympy import Matrix, Rational, eye, zeros


def _row(written, states):
    chances = written if isinstance(written, dict) else {written: 1}
    return [Rational(str(chances.get(state, 0))) for state in states]


def _limit(P, start):
    """The x with x = x·P for which start − x lies in the row space of I − P."""
    n, gap = P.rows, (eye(P.rows) - P).T
    system = Matrix.vstack(Matrix.hstack(gap, zeros(n)), Matrix.hstack(eye(n), gap))
    solution, free = system.gauss_jordan_solve(Matrix.vstack(zeros(n, 1), start.T))
    return solution.subs(dict.fromkeys(free, 0))[:n, 0]


def options(mdp):
    """Each option, with the first actions that give it."""
    states = list(mdp["transitions"])
    actions = [{name: _row(row, states) for name, row in mdp["transitions"][s].items()} for s in states]
    first = states.index(mdp["start"])
    start, found = eye(len(states))[first, :], {}
    policies = [
        (names[first], Matrix([rows.get(name, [0] * len(states)) for rows, name in zip(actions, names, strict=True)]))
        for names in itertools.product(*(list(rows) or [None] for rows in actions))
    ]
    for action, P in policies:
        if mdp["criterion"] == "average":
            vectors = {tuple(_limit(P, start))}
        elif mdp["criterion"] == "discounted":
            vectors = {tuple(start * (eye(len(states)) - Rational(mdp["discount"]) * P).inv())}
        else:
            vectors = {tuple(start * P)}
            for _ in range(mdp["horizon"] - 1):
                vectors = {tuple(Matrix([v]) * later) for v in vectors for _, later in policies}
        for vector in vectors:
            found.setdefault(vector, set()).add(action)
    return found
