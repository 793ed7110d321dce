"""Environments, arrays and rows of floats."""

import math
from fractions import Fraction
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from scipy import sparse

import exactretarget as er
from exactretarget.errors import InputError
from exactretarget.formats.mdp.arrays import from_arrays
from exactretarget.formats.mdp.chances import read_row
from exactretarget.formats.mdp.environments import from_environment, from_table

single = np.float32


@pytest.mark.parametrize(
    ("row", "meant"),
    [
        ([0.9, 0.1, 1 - 0.9 - 0.1], "0.9 0.1 0"),
        ([0.7, 0.3, 1 - 0.7 - 0.3], "0.7 0.3 0"),
        ([single(0.9), single(0.1), 1 - single(0.9) - single(0.1)], "0.9 0.1 0"),
        ([single(0.9999), 1 - single(0.9999)], "0.9999 0.0001"),
        ([single(0.1234), single(0.8766)], "0.1234 0.8766"),
        ([float(single(1 / 3))] * 3, "1/3 1/3 1/3"),
        ([single(1e-7), single(0.9999999)], "1e-7 0.9999999"),
        ([0.3333333] * 3, "1/3 1/3 1/3"),
        ([0.3333333, 0.6666667], "1/3 2/3"),
        (["0.333333", "0.666666"], "1/3 2/3"),
        ([0.0333333, 0.0333333, 0.9333333], "1/30 1/30 14/15"),
        (["33.33333%", "66.66667%"], "1/3 2/3"),
        ([single(83 / 300), single(217 / 300)], "83/300 217/300"),
        ([0.333, 0.667], "0.333 0.667"),
        ([0.5000001, 0.4999999], "0.5000001 0.4999999"),
        ([1e-12, 1 - 1e-12], "1e-12 0.999999999999"),
        ([sum([0.001] * 700), 0.3], "0.7 0.3"),
    ],
)
def test_rows_as_people_compute_them(row, meant):
    assert read_row(row) == list(map(Fraction, meant.split()))


@pytest.mark.parametrize(
    "row", [[0.9, 0.9], [0.33] * 3, [1e-20, 1.0], [math.exp(-40), 1.0], [1.1, -0.1], [math.nan, 1], [math.inf], []]
)
def test_other_rows_are_refused(row):
    with pytest.raises(InputError):
        read_row(row)


@pytest.mark.parametrize("row", [[2**-24, 1 - 2**-24], [2**-53, 1 - 2**-53], [0.5, 0.5 - 2**-30, 2**-30]])
def test_a_small_power_of_two_is_not_rounded_away(row):
    with pytest.raises(InputError, match="exactly"):
        read_row(row)


def lake():
    return gymnasium.make("FrozenLake-v1", is_slippery=False)


class Mirror(gymnasium.ActionWrapper):
    def action(self, action):
        return 3 - action


class Aliased(Mirror):
    def __init__(self, env):
        super().__init__(env)
        self.P = env.unwrapped.P


class Narrow(gymnasium.Wrapper):
    action_space = gymnasium.spaces.Discrete(2)


class Elsewhere(gymnasium.Wrapper):
    def reset(self, **arguments):
        return 1, {}


class Windy(FrozenLakeEnv):
    def step(self, action):
        return super().step(0)


@pytest.mark.parametrize(
    "wrap",
    [
        Mirror,
        Aliased,
        Narrow,
        Elsewhere,
        wrappers.Autoreset,
        lambda env: wrappers.StickyAction(env, 0.5),
        lambda env: wrappers.TransformObservation(env, lambda state: 0, env.observation_space),
        lambda env: Windy(),
    ],
)
def test_what_may_change_the_mdp_is_refused_by_name(wrap):
    wrapped = wrap(lake())
    with pytest.raises(InputError, match=type(wrapped).__name__):
        from_environment(wrappers.TimeLimit(wrapped, 9), None)


@pytest.mark.parametrize(
    "wrap",
    [
        wrappers.RecordEpisodeStatistics,
        wrappers.FlattenObservation,
        lambda env: wrappers.ClipReward(env, 0, 1),
        Elsewhere,
    ],
)
def test_other_wrappers_are_read_through(wrap):
    assert from_environment(wrap(lake()), "0").rows == from_environment(lake(), None).rows


def test_a_wrapper_with_a_table_of_its_own():
    mirror = Mirror(lake())
    mirror.P = {state: {a: rows[3 - a] for a in rows} for state, rows in mirror.unwrapped.P.items()}
    found = from_environment(wrappers.RecordEpisodeStatistics(mirror), None)
    assert (found.start, found.transitions["0"]) == ("0", {"0": "0", "1": "1", "2": "4", "3": "0"})


def test_falling_back_to_the_start_ends_the_episode():
    table = {0: {0: [(1.0, 1, 0, False)]}, 1: {0: [(0.5, 0, 0, True), (0.5, 0, 0, False)]}}
    assert from_table(table, "0").transitions == {
        "0": {"0": "1"},
        "1": {"0": {"0_end": "1/2", "0": "1/2"}},
        "0_end": ["0_end"],
    }


@pytest.mark.parametrize("reset", [lambda: (0, 0), lambda seed: (0, 0), lambda seed: 0])
def test_the_old_reset_asks_for_a_start(reset):
    old = SimpleNamespace(P={(0, 0): {0: [(1.0, (np.int64(0), np.int64(0)), 0, False)]}}, reset=reset)
    with pytest.raises(InputError, match="Name the start"):
        from_environment(old, None)
    assert from_environment(old, "(0, 0)").transitions == {"(0, 0)": {"0": "(0, 0)"}}


def degree(transitions, start, A, B):
    mdp = {"transitions": transitions, "start": start, "criterion": "average"}
    return er.certify(er.Problem(mdp=mdp, A=A, B=B, rule="optimal")).degree


def test_numpy_integers_and_tuples_name_states():
    s, x, y, z = (0, 0), (0, np.int64(1)), np.int64(7), (1, 1)
    assert degree({s: [(0, 1), 7, z], x: [x], y: [y], z: [z]}, s, [x], [y, z]) == (2, 2)
    with pytest.raises(InputError, match="same name"):
        degree({1: [1], "1": [1]}, 1, [1], "rest")


def test_floats_in_a_dict_are_read_with_a_note():
    transitions = {"s": {"a": "x", "b": {"y": single(0.1), "z": single(0.9)}}, "x": ["x"], "y": ["y"], "z": ["y"]}
    with pytest.warns(UserWarning, match="became 1/10"):
        assert degree(transitions, "s", ["a"], ["b"]) == (1, 1)


@pytest.mark.filterwarnings("ignore:The ")
@pytest.mark.parametrize("hold", [np.array, lambda P: list(map(sparse.csr_matrix, P)), np.ndarray.tolist])
def test_arrays_are_transitions(hold):
    P = np.array([np.eye(4)] * 3)
    P[:, 0] = np.eye(4)[1:]
    assert degree(hold(P), 0, [0], [1, 2]) == (2, 2)


def test_quantecon_leaves_out_actions_that_are_not_available():
    model = SimpleNamespace(R=[[5, 10], [-1, -math.inf]], Q=[[(0.5, 0.5), (0, 1)], [(0, 1), (0.5, 0.5)]])
    assert from_arrays(model, "0").transitions == {"0": {"0": {"0": "1/2", "1": "1/2"}, "1": "1"}, "1": {"0": "1"}}


@pytest.mark.parametrize(
    ("array", "start", "message"),
    [
        (np.ones((1, 1, 1)), None, '"start"'),
        (np.eye(2), "0", r"shape \(2, 2\)"),
        (np.ones((2, 2, 3)), "0", r"shape \(2, 2, 3\)"),
        ([np.eye(2), np.eye(3)], "0", "one shape"),
        ([[[1], [0, 1]]], "0", "differ in length"),
        (np.full((1, 2, 2), 0.9), "0", "state '0', action '0': the probabilities sum to 9/5"),
        (np.zeros((1, 2, 2)), "0", "sum to 0"),
        (np.ones((1, 800, 800)), "0", "limit of 500,000"),
    ],
)
def test_bad_arrays(array, start, message):
    with pytest.raises(InputError, match=message):
        from_arrays(array, start)
