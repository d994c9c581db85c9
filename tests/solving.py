"""Small worlds and assertions that the solvers' tests share."""

from math import inf

import numpy as np
import pytest

import rlnotes as rl

both_solvers = pytest.mark.parametrize("solve", [rl.value_iteration, rl.policy_iteration])


def go(state, reward):
    return [(1, state, reward, False)]


def end(reward):
    return [(1, 0, reward, True)]


def world_of(*states, start=0):
    return rl.MDP(list(states), start=start)


def open_grid(height, width, **settings):
    cells = "S" + "." * (height * width - 2) + "G"
    return rl.gridworld([cells[i : i + width] for i in range(0, len(cells), width)], **settings)


def assert_exact(values, expected):
    expected = np.asarray(expected, float)
    allowed = max(1e-8, 1e-11 * abs(expected[expected > -inf]).max(initial=0))
    np.testing.assert_allclose(values, expected, rtol=0, atol=allowed)


def assert_consistent(world, solution, gamma):
    assert_exact(rl.evaluate(world, solution.policy, gamma=gamma).V, solution.V)
    np.testing.assert_array_equal(rl.greedy(solution.Q), solution.policy)
