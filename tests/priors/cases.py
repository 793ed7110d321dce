"""Problems with priors."""

import itertools
from unittest import mock

import exactretarget as er
from exactretarget.kernel.limits import TooLarge
from exactretarget.search.priors import certify, some_policies

UNIFORM = {"each": {"uniform": [0, 1]}}
THIRDS = {"each": {"values": [0, 1, 2]}}
CANDY = {
    "start": ["candy", "wait"],
    "candy": ["candy"],
    "wait": ["chocolate", "hug"],
    "chocolate": ["chocolate"],
    "hug": ["hug"],
}
STUDY = {
    "star": {"up": "empty", "left": "l_left", "right": "r_right"},
    "empty": ["empty"],
    "l_left": ["l_nw", "l_sw"],
    "l_nw": ["l_sw"],
    "l_sw": ["l_sw", "l_nw"],
    "r_right": ["r_ne", "r_se"],
    "r_ne": ["r_ne", "r_se"],
    "r_se": ["r_se", "r_ne"],
}


def blocks(a, b, rule, prior=UNIFORM, **keys):
    return er.Problem(outcomes={"a": a, "b": b}, A=["a"], B=["b"], rule=rule, prior=prior, **keys)


def discounted(transitions, discount="gamma", prior=UNIFORM, **sides):
    """With A and B, they are first actions under `optimal`."""
    mdp = {"criterion": "discounted", "discount": discount, "transitions": transitions}
    keys = {"rule": "optimal", **sides, "mdp": {**mdp, "start": next(iter(transitions))}} if sides else {"mdp": mdp}
    return er.Problem(**keys, prior=prior, parameters={"gamma": "0 < gamma < 1"} if discount == "gamma" else None)


def candy(discount="gamma", prior=UNIFORM):
    return discounted(CANDY, discount, prior, A=["candy"], B=["wait"])


def grid(n):
    def near(i, j):
        return [
            f"c{a}_{b}"
            for a, b in [(i - 1, j), (i, j - 1), (i, j), (i, j + 1), (i + 1, j)]
            if 0 <= a < n and 0 <= b < n
        ]

    return {f"c{i}_{j}": near(i, j) for i in range(n) for j in range(n)}


def from_below(problem, state, most):
    """POWER as if the policies were too many to list, and there were time for only some."""
    with (
        mock.patch.object(certify.policies, "derive", side_effect=TooLarge("too many")),
        mock.patch.object(certify, "growing", lambda *task: itertools.islice(some_policies.growing(*task), most)),
    ):
        return er.power(problem, [state])


def results(found):
    return [found.B, found.A, found.tie, found.expected["B"], found.expected["A"]]
