"""Learning on a running Gymnasium environment."""

import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from environments import Echo
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple

import rlnotes as rl
from rlnotes.worlds.live import Live


def test_live_keeps_missing_actions():
    world = rl.worlds.gambler()
    env = gym.wrappers.ClipReward(rl.to_gymnasium(world), 0, 1)
    assert (Live(env, 0).offered == world.offered).all()


def test_live_seeds_once_and_gives_plain_types():
    env = Echo(Discrete(3, start=5), np.int64(6))
    world = Live(env, 42)
    assert [world.reset(None) for _ in range(3)] == [1, 1, 1]
    assert env.seeds == [42, None, None]
    step = world.step(1, 2, None)
    assert (step, env.last) == ((2, 1, False, True), 7)
    assert list(map(type, step)) == [int, float, bool, bool]


@pytest.mark.parametrize(
    "space", [Tuple([Discrete(2, start=1), Discrete(3, start=-1)]), MultiDiscrete([2, 3], start=[1, -1])]
)
def test_live_numbers_in_c_order(space):
    env = Echo(space, None)
    world = Live(env, 0)
    assert (world.n_states, world.n_actions) == (6, 6)
    for number, member in enumerate([(1, -1), (1, 0), (1, 1), (2, -1), (2, 0), (2, 1)]):
        assert (world.step(0, number, None)[0], tuple(env.last)) == (number, member)


def test_live_refusals():
    for observation in 2, -1, 0.5, None:
        with pytest.raises(ValueError, match="outside its space"):
            Live(Echo(Discrete(2), observation), 0).reset(None)
    with pytest.raises(ValueError, match="outside its space"):
        Live(Echo(MultiDiscrete([2, 2]), [0]), 0).reset(None)
    with pytest.raises(ValueError, match="reward nan"):
        Live(Echo(Discrete(2), 0, reward=np.nan), 0).step(0, 0, None)
    with pytest.raises(ValueError, match="memory"):
        Live(Echo(MultiDiscrete([10] * 30), None), 0)
    with pytest.raises(ValueError, match="world's observation space is Box"):
        Live(gym.make("CartPole-v1"), 0)
    with pytest.raises(TypeError, match="vector"):
        Live(gym.make_vec("FrozenLake-v1", 2), 0)


def test_a_non_environment_is_refused_without_gymnasium():
    code = (
        "import sys; sys.modules['gymnasium'] = None; from rlnotes.worlds import gym; gym.Live('Taxi-v4', 0)"
    )
    errors = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "TypeError: world must be an MDP or a Gymnasium environment, not str" in errors


def test_a_learner_on_a_live_environment_learns_what_it_learns_on_the_mdp():
    settings = {"episodes": 100, "alpha": 1, "gamma": 1, "epsilon": 1, "seed": 0}
    world = rl.gridworld("...\nSCG")
    Q = rl.q_learning(rl.to_gymnasium(world), **settings).Q
    assert np.allclose(Q, rl.value_iteration(world, gamma=1).Q)


@pytest.mark.parametrize(
    ("space", "size"),
    [
        (Dict(agent=Box(0, 2, (2,), int), target=Box(0, 2, (2,), int)), 81),
        (MultiBinary([2, 2]), 16),
        (Box(np.array([-1, 3]), np.array([1, 4]), dtype=np.int8), 6),
        (Box(0, 1, (2,), bool), 4),
        (Tuple([Dict(key=MultiBinary(1)), Discrete(3)]), 6),
    ],
)
def test_every_finite_space_is_numbered(space, size):
    world = Live(Echo(space, None), 0)
    assert [world.step(0, number, None)[0] for number in range(world.n_actions)] == list(range(size))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("wrap", [lambda env: env, lambda env: gym.wrappers.TimeLimit(env, 5)])
@pytest.mark.parametrize(
    ("old", "message"),
    [
        ({"reset": lambda seed, options=None: 0}, r"reset gave 0.*\(observation, info\)"),
        ({"reset": lambda seed, options=None: (0, 1)}, "reset gave"),
        ({"step": lambda action: (0, 0, True, {})}, "step gave.*terminated, truncated"),
        ({}, "reset takes the old arguments"),
    ],
)
def test_the_old_gym_forms_are_named(old, message, wrap):
    class Old(Echo):
        def reset(self):
            return 0

    env = wrap((Echo if old else Old)(Discrete(2), 0, **old))
    with pytest.raises(TypeError, match=message):
        rl.sarsa(env, episodes=1, alpha=1, gamma=1, epsilon=0, seed=0)


def test_the_advice_for_cart_pole_works():
    env = gym.make("CartPole-v1")
    with pytest.raises(ValueError, match=r"TransformObservation, then.*DiscretizeObservation"):
        Live(env, 0)
    clipped = gym.wrappers.TransformObservation(env, lambda x: x.clip(-3, 3), Box(-3, 3, (4,)))
    assert Live(gym.wrappers.DiscretizeObservation(clipped, 3), 0).reset(None) == 40


def test_without_a_table_a_state_may_be_floats():
    world = Live(gym.make("CartPole-v1"), 0, table=False)
    state, *_ = world.step(world.reset(None), 1, None)
    assert list(map(type, state)) == [float] * 4
