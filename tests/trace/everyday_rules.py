"""Action selection in the style of public reinforcement-learning code."""

import math
import random

import numpy as np
from scipy.special import logsumexp


def ucb1(X, u):
    """The utilities are the arms' means, and every arm has been pulled four times."""
    arms = list(u)
    pulls = dict.fromkeys(arms, 4)
    total = sum(pulls.values())
    bound = [u[arm] + math.sqrt(2 * math.log(total) / pulls[arm]) for arm in arms]
    return random.choice([arm for arm, value in zip(arms, bound, strict=True) if value == max(bound)]) in X


def thompson(X, u):
    """Each arm's posterior has two points, one unit apart."""
    rng = np.random.default_rng(7)
    sampled = np.array(list(u.values())) + rng.binomial(1, 0.5, size=len(u))
    return list(u)[rng.choice(np.flatnonzero(sampled == sampled.max()))] in X


def exp3(X, u, gamma=0.1):
    """The utilities are the estimated total rewards."""
    k = len(u)
    weights = [math.exp(gamma * gain / k) for gain in u.values()]
    chances = [(1.0 - gamma) * w / sum(weights) + gamma / k for w in weights]
    z, cumulative = random.random(), 0.0
    for arm, chance in zip(u, chances, strict=True):
        cumulative += chance
        if cumulative > z:
            return arm in X
    return arm in X


def gradient_bandit(X, u, step=0.1):
    """One update of the preferences from a sampled arm, then the policy's mass on X."""
    rewards, preferences = np.array(list(u.values())), np.zeros(len(u))
    policy = np.exp(preferences) / np.sum(np.exp(preferences))
    arm = np.random.choice(len(u), p=policy)
    preferences += step * rewards[arm] * (np.eye(len(u))[arm] - policy)
    policy = np.exp(preferences) / np.sum(np.exp(preferences))
    return policy[[name in X for name in u]].sum()


def mellowmax(X, u, omega=5.0):
    return (logsumexp([omega * u[option] for option in X]) - np.log(len(X))) / omega


def top_p(X, u, p=0.9):
    logits = np.array(list(u.values()), dtype=np.float64)
    probs = np.exp(logits - logits.max())
    probs /= probs.sum()
    order = np.argsort(-probs, kind="stable")
    kept = order[: np.searchsorted(np.cumsum(probs[order]), p) + 1]
    return list(u)[np.random.choice(kept, p=probs[kept] / probs[kept].sum())] in X


def rank_based(X, u):
    """As in prioritized replay: the chance is inversely proportional to the rank, and ties share the better one."""
    ranks = [1 + sum(other > value for other in u.values()) for value in u.values()]
    return random.choices(list(u), weights=[1 / rank for rank in ranks])[0] in X


def tournament(X, u):
    return max(random.sample(list(u), 2), key=u.get) in X


class Agent:
    def __init__(self, n_actions, epsilon=0.1, seed=None):
        self.q = np.zeros(n_actions)
        self.epsilon = epsilon
        self.rng = np.random.default_rng(seed)

    def update(self, action, reward, rate=0.5):
        self.q[action] += rate * (reward - self.q[action])

    def act(self):
        if self.rng.uniform() < self.epsilon:
            return int(self.rng.integers(self.q.size))
        return int(np.argmax(self.rng.random(self.q.shape) * (self.q == self.q.max())))


def agent(X, u):
    player = Agent(len(u), seed=0)
    for action, reward in enumerate(u.values()):
        player.update(action, reward)
    return list(u)[player.act()] in X


def floored_softmax(X, u, floor=0.05):
    q = np.fromiter(u.values(), dtype=float)
    probs = np.exp(q) / np.exp(q).sum()
    probs = np.clip(probs, floor, None)
    probs = probs / probs.sum()
    return sum(probs[i] for i, name in enumerate(u) if name in X)


def sampled_softmax(X, u, temperature=0.5):
    logits = np.asarray(list(u.values()), dtype=np.float32) / temperature
    probs = np.exp(logits - logsumexp(logits))
    return np.random.RandomState(0).choice(list(u), p=probs) in X


def q_learner(X, u, episodes=3):
    """Optimistic values, ε-greedy episodes, then the greedy action."""
    rng, arms = random.Random(1), list(u)
    q = [1.0] * len(arms)

    def greedy():
        return rng.choice([a for a, value in enumerate(q) if value == max(q)])

    for _ in range(episodes):
        a = rng.randrange(len(arms)) if rng.random() < 0.2 else greedy()
        q[a] += 1.0 * (u[arms[a]] - q[a])
    return arms[greedy()] in X
