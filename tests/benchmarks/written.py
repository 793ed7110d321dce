"""Rules in the style of an experiment's code, for the benchmarks."""

import random

import numpy as np


def chance_of(X, u, policy):
    return sum(p for name, p in zip(u, policy, strict=True) if name in X)


def softmax(X, u):
    logits = np.array(list(u.values()), dtype=float) * 2
    weights = np.exp(logits - np.max(logits))
    return chance_of(X, u, weights / np.sum(weights))


def sparsemax(X, u):
    z = np.array(list(u.values()))
    falling = np.sort(z)[::-1]
    totals = np.cumsum(falling)
    support = int(np.sum(1 + np.arange(1, len(z) + 1) * falling > totals))
    return chance_of(X, u, np.maximum(z - (totals[support - 1] - 1) / support, 0))


def prospect(X, u):
    def value(x):
        return x**0.88 if x >= 0 else -2.25 * abs(x) ** 0.88

    return max(value(u[name]) for name in X) == max(map(value, u.values()))


def epsilon_greedy(X, u):
    names, top = list(u), max(u.values())
    return random.choice(names if random.random() < 0.1 else [name for name in names if u[name] == top]) in X


def learner(X, u):
    seen = dict.fromkeys(u, 0)

    def exploit():
        top = max(seen.values())
        return random.choice([name for name in seen if seen[name] == top])

    for _ in range(2):
        pulled = exploit() if random.random() > 0.2 else random.choice(list(u))
        seen[pulled] = u[pulled]
    return exploit() in X


def best(X, u):
    return max(u[name] for name in X) == max(u.values())
