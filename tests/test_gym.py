"""Converting worlds from and to Gymnasium."""

import gymnasium as gym
import numpy as np
import pytest
from environments import Echo, Table
from gymnasium.spaces import Discrete

import rlnotes as rl


@pytest.mark.parametrize(
    ("name", "gamma", "value"),
    [
        ("FrozenLake-v1", 0.99, 0.542026),
        ("FrozenLake-v1", 1, 0.823529),
        ("CliffWalking-v1", 0.99, -12.247898),
        ("Taxi-v4", 0.99, 6.327464),
    ],
)
def test_optimal_start_values(name, gamma, value):
    env = gym.wrappers.RecordEpisodeStatistics(gym.Wrapper(gym.make(name)))
    for layer in env, env.unwrapped:
        assert rl.value_iteration(rl.from_gymnasium(layer), gamma=gamma).start_value == pytest.approx(
            value, abs=1e-6
        )


def test_a_next_state_listed_twice_keeps_both_rewards():
    world = rl.from_gymnasium(gym.make("CliffWalking-v1", is_slippery=True))
    assert sorted(reward for _, after, reward, _ in world.outcomes(36, 0) if after == 36) == [-100, -1]


def test_spaces_that_start_elsewhere_and_a_start_found_by_resetting():
    env = Table(Discrete(2, start=-1), 0, P={0: {-1: [], 0: [(1, -1, 4, True)]}})
    world = rl.from_gymnasium(env)
    assert (world.outcomes(1, 1), world.start.tolist(), env.seeds) == ([(1, 0, 4, True)], [0, 1], [])


def test_an_unknown_random_start_is_asked_for():
    env = Echo(Discrete(2), 0, P=[[[(1, 0, 0, True)]]] * 2, reset=lambda seed: ((seed or 0) % 2, {}))
    env.step = lambda action: (0, 0, True, False, {})
    with pytest.raises(ValueError, match="pass its probabilities as start"):
        rl.from_gymnasium(env)
    assert rl.from_gymnasium(env, start=[0.5, 0.5]).start.tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gym.make("Blackjack-v1"), "no P table.*rl.worlds.blackjack"),
        (lambda: gym.make("CartPole-v1"), "no P table.*not solved$"),
        (lambda: gym.make("Taxi-v4", fickle_passenger=True), "fickle"),
        (lambda: gym.wrappers.ClipReward(gym.make("FrozenLake-v1"), 0, 0.5), "ClipReward"),
        (lambda: gym.wrappers.NormalizeReward(gym.make("FrozenLake-v1")), "NormalizeReward"),
        (lambda: gym.wrappers.StickyAction(gym.make("FrozenLake-v1"), 0.5), "StickyAction"),
        (lambda: gym.wrappers.DelayObservation(gym.make("FrozenLake-v1"), 1), "DelayObservation"),
        (lambda: Echo(Discrete(1), 0, P=[[[(1, 7, 0, False)]]]), r"env.P\[0\]\[0\].*7 is not from 0 to 0"),
    ],
)
def test_refusals_say_why(make, message):
    with pytest.raises(ValueError, match=message):
        rl.from_gymnasium(make())


@pytest.mark.parametrize("world", [rl.worlds.cliff(slip=0.2), rl.worlds.maximisation_bias(mean=0.5)])
def test_round_trip_and_the_table_alone_keep_the_optimal_values(world):
    env = rl.to_gymnasium(world)
    assert rl.from_gymnasium(gym.wrappers.TimeLimit(env, 5)) is world
    from_table = rl.MDP(env.P, start=env.initial_state_distrib)
    assert from_table.offered.all()
    expected = rl.value_iteration(world, gamma=0.9).V
    assert np.allclose(rl.value_iteration(from_table, gamma=0.9).V, expected)


def test_stepping_an_exported_world():
    env = rl.to_gymnasium(rl.worlds.maximisation_bias())
    with pytest.raises(gym.error.ResetNeeded):
        env.step(0)
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [1, 1] + [0] * 8
    with pytest.raises(ValueError, match="action"):
        env.step(10)
    assert env.step(np.int64(7))[:4] == (1, 0, False, False)  # as action 0, the first on offer
    assert env.step(7)[2]
    with pytest.raises(gym.error.ResetNeeded):
        env.step(0)


def test_taxi_is_small_enough_to_solve_without_iterating(monkeypatch):
    world = rl.from_gymnasium(gym.make("Taxi-v4"))
    monkeypatch.delattr("scipy.sparse.linalg.gcrotmk")
    best = rl.value_iteration(world, gamma=0.99, epsilon=0.1)
    assert np.allclose(rl.evaluate(world, best.policy, gamma=0.99).V, best.V)


def test_another_start_keeps_the_noise_and_the_original():
    world = rl.worlds.maximisation_bias()
    moved = rl.from_gymnasium(rl.to_gymnasium(world), start=1)
    assert moved.transitions.reward_sd.max() == 1
    assert (moved.reset(rl.splitmix64(0)), world.reset(rl.splitmix64(0))) == (1, 0)


@pytest.mark.parametrize("nowhere", [None, -1, "done"])
def test_an_ending_need_not_name_a_state(nowhere):
    env = Table(Discrete(1), 0, P=[[[(1, nowhere, 3, True)]]])
    assert rl.from_gymnasium(env).outcomes(0, 0) == [(1, 0, 3, True)]
    assert rl.q_learning(env, episodes=1, alpha=1, gamma=1, epsilon=0, seed=0).Q.tolist() == [[3]]


@pytest.mark.parametrize(
    ("name", "settings"), [("FrozenLake-v1", {"is_slippery": False}), ("CliffWalking-v1", {})]
)
def test_a_converted_grid_knows_which_way_its_actions_go(name, settings):
    world = rl.from_gymnasium(gym.make(name, **settings))
    for action, direction in enumerate(world.directions):
        ((_, after, _, _),) = world.outcomes(world.state(1, 2), action)
        assert world.cell(after) == tuple(np.add((1, 2), direction))
    assert world.route(rl.value_iteration(world, gamma=0.9).policy).arrives
