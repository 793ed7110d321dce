"""A random MDP, written as each tool would write it, is read back as the same MDP."""

import random
from fractions import Fraction
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from exactretarget.formats.mdp.arrays import from_arrays
from exactretarget.formats.mdp.dot import from_dot
from exactretarget.formats.mdp.drawing import Hints
from exactretarget.formats.mdp.environments import from_environment
from exactretarget.formats.mdp.graphs import from_networkx

SEEDS = range(25)


def random_mdp(seed):
    """Rows by state and action, and the start. A square array is ambiguous, so states outnumber actions."""
    draw = random.Random(seed)
    states, actions = draw.randint(4, 6), draw.randint(1, 3)

    def row():
        whole = draw.choice([3, 4, 6, 7, 10, 12, 30, 100])
        cuts = [0, *sorted(draw.sample(range(1, whole), draw.randint(0, 2))), whole]
        return {
            t: Fraction(cuts[k + 1] - cuts[k], whole) for k, t in enumerate(draw.sample(range(states), len(cuts) - 1))
        }

    return [[row() for _ in range(actions)] for _ in range(states)], draw.randrange(states)


def moves(mdp):
    return [(s, a, t, p) for s, rows in enumerate(mdp) for a, row in enumerate(rows) for t, p in row.items()]


def assert_same(found, mdp, start, action="{}"):
    rows = {str(s): {} for s in range(len(mdp))}
    for s, a, t, p in moves(mdp):
        rows[str(s)].setdefault(action.format(a), {})[str(t)] = p
    assert (found.start, found.rows) == (str(start), rows)


EDGES = {
    "fraction": '{s} -> {t} [label="a{a}: {p}"]',
    "percent": '{s} -> {t} [label="a{a}: {x:.5%}"]',
    "bracketed": '{s} -> {t} [label="a{a} (p={x})"]',
    "exponent": '{s} -> {t} [label="a{a}:{x:e}"]',
    "attributes": "{s} -> {t} [action=a{a}, p={x:.7f}]",
    "weight": "{s} -> {t} [label=a{a}, weight={x}]",
    "prism": '{s} -> n{s}_{a} [label="{a}:a{a}"]; n{s}_{a} [shape=point]; n{s}_{a} -> {t} [label="{x:.12g}"]',
    "powerplay": '{s} -> "a{a}__{s}"; "a{a}__{s}" -> "{t}__a{a}__{s}" [weight="{x}"]',
}


@pytest.mark.parametrize("dialect", EDGES)
def test_dot(dialect, tmp_path):
    path = tmp_path / "g.dot"
    for seed in SEEDS:
        mdp, start = random_mdp(seed)
        lines = [EDGES[dialect].format(s=s, a=a, t=t, p=p, x=float(p)) for s, a, t, p in moves(mdp)]
        lines.append(f'begin [label="", shape=none]; begin -> {start}')
        random.Random(seed).shuffle(lines)
        path.write_text("digraph {\n" + "\n".join(lines) + "\n}")
        assert_same(from_dot(path, Hints()), mdp, start, "a{}")
        assert_same(from_networkx(nx.nx_agraph.read_dot(path), None), mdp, start, "a{}")
        if seed < 2:  # pydot is slow
            assert_same(from_networkx(nx.nx_pydot.read_dot(path), None), mdp, start, "a{}")


NUMBERS = {
    "exact": lambda p: p,
    "double": float,
    "complement": lambda p: 1 - float(1 - p),
    "float32": np.float32,
    "float32 complement": lambda p: 1 - np.float32(1 - p),
    "printed": lambda p: round(float(p), 7),
}


def models(mdp, start, number):
    """What is read from each way to hold it."""
    listed = [(s, a, t, number(p)) for s, a, t, p in moves(mdp)]
    table = {s: {a: [] for a in range(len(rows))} for s, rows in enumerate(mdp)}
    P = np.zeros((len(mdp[0]), len(mdp), len(mdp)), np.array([p for *_, p in listed]).dtype)
    for s, a, t, p in listed:
        table[s][a].append((p, np.int64(t), 0.0, False))
        P[a, s, t] = p
    Q = P.swapaxes(0, 1)
    yield from_environment(SimpleNamespace(P=table, reset=lambda seed: (np.int64(start), {})), None)
    yield from_networkx(nx.MultiDiGraph([(s, t, {"action": a, "p": p}) for s, a, t, p in listed], start=start), None)
    arrays = [P, list(P), SimpleNamespace(P=tuple(P)), Q, SimpleNamespace(Q=Q, R=np.zeros(Q.shape[:2]))]
    if P.dtype != object:
        s, a = np.indices(Q.shape[:2]).reshape(2, -1)
        pairs = SimpleNamespace(Q=sparse.csr_matrix(Q[s, a]), R=np.zeros(len(s)), s_indices=s, a_indices=a)
        arrays += [list(map(sparse.csr_array, P)), np.array(list(map(sparse.lil_matrix, P))), pairs]
    yield from (from_arrays(array, str(start)) for array in arrays)


@pytest.mark.parametrize("numbers", NUMBERS)
def test_environments_graphs_and_arrays(numbers):
    for seed in SEEDS:
        mdp, start = random_mdp(seed)
        for found in models(mdp, start, NUMBERS[numbers]):
            assert_same(found, mdp, start)
