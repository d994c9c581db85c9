"""Running a reader's loop on a real world."""

import numpy as np
import pytest
from grading import TRAINING

import rlnotes as rl
from rlnotes.labs import TASKS, train


def test_training_learns_the_exact_values_and_keeps_the_time_limit():
    world, loop = rl.gridworld("S..G"), TASKS["q-learning"].function
    assert pytest.approx(rl.value_iteration(world, gamma=0.9).Q) == train(loop, world, **TRAINING).Q
    assert train(loop, world, **TRAINING, max_steps=2).returns.tolist() == [-2] * 200


@pytest.mark.parametrize("change", [{"alpha": 2}, {"episodes": 0}, {"max_steps": 0}, {"initial": np.nan}])
def test_training_names_a_bad_setting(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        train(TASKS["sarsa"].function, rl.gridworld("SG"), **TRAINING | change)


@pytest.mark.parametrize(
    ("gives", "error"), [(None, TypeError), (2, TypeError), ([1, 0], ValueError), ([np.nan] * 4, ValueError)]
)
def test_training_refuses_a_policy_that_gives_no_probabilities(gives, error):
    with pytest.raises(error, match="policy must give 4 probabilities"):
        train(TASKS["sarsa"].function, rl.gridworld("SG"), policy=lambda row, epsilon: gives, **TRAINING)


def test_training_refuses_missing_actions_before_it_starts():
    with pytest.raises(ValueError, match="world must offer every action, but state 0"):
        train(lambda *_: None, rl.worlds.maximisation_bias(), **TRAINING)


@pytest.mark.parametrize("action", [4, -1, 0.5, None, np.array([1, 2])])
def test_training_refuses_what_is_not_an_action(action):
    with pytest.raises(ValueError, match="action must be a number from 0 to 3"):
        train(lambda env, *_: (env.reset(), env.step(action)), rl.gridworld("SG"), **TRAINING)
