"""The functions that some of these certificates are about."""

import math
import random


def softmax(X, u):
    return sum(math.exp(u[x]) for x in X) / sum(math.exp(value) for value in u.values())


def draws(X, u):
    best = [x for x in u if u[x] == max(u.values())]
    return random.choice(list(u) if random.random() < 0.1 else best) in X
