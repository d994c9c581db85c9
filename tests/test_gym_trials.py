"""Trying copies of an environment: its wrappers, its own step and its action masks."""

import gymnasium as gym
import numpy as np
import pytest
from environments import Echo, Table
from gymnasium.envs.toy_text import FrozenLakeEnv, TaxiEnv
from gymnasium.spaces import Discrete

import rlnotes as rl
from rlnotes.worlds.live import Live


class Counting(gym.Wrapper):
    """Counts the steps, and gives what `change` makes of each."""

    def __init__(self, env, change=lambda self, step: step):
        super().__init__(env)
        self.change, self.count = change, 0

    def step(self, action):
        self.count += 1
        return self.change(self, self.env.step(action))


@pytest.mark.parametrize("name", ["FrozenLake-v1", "Taxi-v4"])
def test_a_wrapper_that_only_watches_is_read_through_and_left_alone(name):
    env = Counting(gym.wrappers.TransformReward(gym.make(name), float))
    assert all(map(np.array_equal, *(rl.from_gymnasium(e).transitions for e in (env, env.unwrapped))))
    assert env.count == 0 and not hasattr(env.unwrapped, "s")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda self, step: (step[0], 10 * step[1], *step[2:]), "changes"),  # only at the far goal
        (lambda self, step: (step[0], step[1] - (self.unwrapped.s == 62), *step[2:]), "changes"),
        (lambda self, step: (*step[:2], False, *step[3:]), "changes"),
        (lambda self, step: self.env.step(0), "changes"),
        (lambda self, step: 1 / 0, "could not be tried.*ZeroDivisionError"),
    ],
)
def test_a_wrapper_of_ones_own_that_changes_the_task_is_refused(change, words):
    with pytest.raises(ValueError, match=f"Counting {words}"):
        rl.from_gymnasium(Counting(gym.make("FrozenLake8x8-v1"), change))


def test_a_wrapper_is_refused_however_rare_or_far_the_move_that_it_changes():
    far = FrozenLakeEnv(desc=["S" + "F" * 6000 + "G"], is_slippery=False)  # beyond what exploring reaches
    rare = rl.to_gymnasium(rl.MDP([[[(1e-9, 0, 1, True), (1 - 1e-9, 0, 0, True)]]], start=0))
    for env in far, rare:
        with pytest.raises(ValueError, match="ClipReward changes"):
            rl.from_gymnasium(gym.wrappers.ClipReward(env, 0, 0.5))


def lake(change, desc=("SHG",), **settings):
    """A FrozenLake whose step gives what `change` makes of the real one, and whose P does not know."""

    class Changed(FrozenLakeEnv):
        def step(self, action):
            return change(self, super().step, action)

    return Changed(desc=desc and list(desc), **settings)


def costly_holes(env, step, action):
    after, reward, ends, *rest = step(action)
    return after, -4 if ends and not reward else reward, ends, *rest


def larger_prize(env, step, action):
    after, reward, *rest = step(action)
    return after, 10 * reward, *rest


def often_left(env, step, action):
    return step(0 if env.np_random.random() < 0.3 else action)


def never_slips(env, step, action):
    _, env.s, reward, ends = env.P[env.s][action][1]
    return env.s, reward, ends, False, {}


@pytest.mark.parametrize(
    ("env", "message"),
    [
        (lake(costly_holes, is_slippery=False), "state 0 with action 2 gave an ending and reward -4"),
        (lake(larger_prize, desc=None, map_name="8x8"), "reward 10"),
        (lake(often_left, is_slippery=False), "rule out"),
        (lake(never_slips), "as often"),
        (lake(lambda *_: 1 / 0), "could not be tried.*ZeroDivisionError"),
        (
            Table(Discrete(2), 1, P=[[[(1, 0, 0, True)]]] * 2, initial_state_distrib=[1, 0]),
            "reset gave state 1",
        ),
    ],
)
def test_a_step_or_reset_that_departs_from_its_table_is_refused(env, message):
    with pytest.raises(ValueError, match=message):
        rl.from_gymnasium(env)


def test_a_subclass_that_keeps_to_its_table_is_read_and_left_alone():
    env = lake(lambda env, step, action: step(action), desc=None)
    assert rl.value_iteration(rl.from_gymnasium(env), gamma=1).start_value == pytest.approx(14 / 17)
    assert not hasattr(env, "s")


def test_an_environment_may_bring_its_own_generator():
    env = lake(lambda env, step, action: (*env.P[env.s][action][env.own.integers(3)][1:], False, {}), ["SG"])
    env.own = np.random.default_rng(0)
    assert rl.from_gymnasium(env).n_states == 2


def test_an_action_mask_is_honoured_only_when_asked():
    taxi = TaxiEnv()
    env = rl.use_action_mask(gym.make("Taxi-v4"))
    world = rl.from_gymnasium(env)
    entered = world.offered.any(axis=1)
    assert entered.sum() == 400 and rl.from_gymnasium(taxi).offered.all()
    assert all((world.offered[s] == taxi.action_mask(s)).all() for s in entered.nonzero()[0])
    assert rl.value_iteration(world, gamma=0.99).start_value == pytest.approx(6.327464)
    run = rl.q_learning(env, episodes=3, alpha=1, gamma=1, epsilon=1, seed=0)
    assert (np.isfinite(run.Q) == world.offered).all()
    assert (run.returns >= -run.steps).all()  # no illegal pick-up or drop-off, which costs 10


def test_a_mask_that_is_missing_or_changes_is_refused():
    with pytest.raises(ValueError, match="must give info"):
        rl.use_action_mask(gym.make("FrozenLake-v1"))
    env = Echo(Discrete(2), 0, step=lambda action: (0, 0, True, False, {}))
    env.reset = lambda **_: (0, {"action_mask": [1, 0]})
    masked = rl.use_action_mask(env)
    env.reset = lambda **_: (0, {"action_mask": [0, 1]})
    with pytest.raises(ValueError, match="observation alone"):
        Live(masked, 0).reset(None)
