"""The solvers share true ties, and tell them from small gaps."""

import pytest
from pytest import approx
from solving import assert_consistent, assert_exact, both_solvers, end, open_grid, world_of

import rlnotes as rl


@both_solvers
def test_exploring_on_the_optimal_table_sees_its_ties(solve):
    for world, gamma, value in (rl.worlds.stairwell(), 0.99, -21.712285), (rl.worlds.cliff(), 1, -50.800048):
        policy = rl.epsilon_greedy(solve(world, gamma=gamma).Q, epsilon=0.1)
        assert rl.evaluate(world, policy, gamma=1).start_value == approx(value, abs=5e-7)


@both_solvers
@pytest.mark.parametrize("gamma", [0.9, 0.9999, 1])
def test_ties_survive_rounding(solve, gamma):
    world = open_grid(9, 9, slip=0.3)
    solution = solve(world, gamma=gamma)
    assert solution.policy[:80:10].tolist() == [[0, 0.5, 0.5, 0]] * 8  # the diagonal
    assert_consistent(world, solution, gamma)
    assert solve(world_of([end(0.1 + 0.2), end(0.3)]), gamma=gamma).policy.tolist() == [[0.5, 0.5]]


@both_solvers
def test_tiny_values_are_not_ties(solve):
    assert solve(open_grid(1, 60, step_reward=0, goal_reward=1), gamma=0.5).policy[0].tolist() == [0, 1, 0, 0]


@both_solvers
@pytest.mark.parametrize(("gamma", "leak", "gap"), [(0.9999, 0, 1e-10), (1, 1e-6, 1e-9), (1, 1e-9, 1e-9)])
def test_small_gaps_add_up(solve, gamma, leak, gap):
    def step(to, reward):
        return [(1 - leak, to, reward, False), (leak, to, reward, True)]

    world = world_of(*([step(to, 1), step(to, 1 + gap)] for to in (1, 0)))
    solution = solve(world, gamma=gamma)
    assert_exact(solution.V, [(1 + gap) / (1 - gamma + leak)] * 2)
    assert solution.policy.tolist() == [[0, 1], [0, 1]]
    assert_consistent(world, solution, gamma)


@both_solvers
@pytest.mark.parametrize("leak", [1e-6, 1e-9])
def test_a_true_tie_is_shared_beside_a_small_gap(solve, leak):
    def step(to, reward):
        return [(1 - leak, to, reward, False), (leak, to, reward, True)]

    world = world_of(*([step(to, 1), step(to, 1 + 1e-9), step(to, 1 + 1e-9)] for to in (1, 0)))
    assert solve(world, gamma=1).policy.tolist() == [[0, 0.5, 0.5]] * 2
