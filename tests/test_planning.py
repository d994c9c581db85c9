"""The exact solvers on worlds with known answers, and on bad arguments."""

from math import inf

import gymnasium
import numpy as np
import pytest
from pytest import approx
from solving import assert_consistent, assert_exact, both_solvers, end, go, world_of

import rlnotes as rl


@both_solvers
def test_optimal_values_of_the_courses_worlds(solve):
    assert solve(rl.worlds.stairwell(), gamma=0.99).start_value == approx(0.579172, abs=5e-7)
    assert_exact(solve(rl.worlds.cliff(), gamma=1).start_value, -13)
    assert_exact(solve(rl.worlds.windy(), gamma=1).start_value, -15)
    assert_exact(solve(rl.worlds.windy(king_moves=True), gamma=1).start_value, -7)
    assert_exact(solve(rl.worlds.dyna_maze(), gamma=0.95).start_value, 0.95**13)
    assert_exact(solve(rl.worlds.gambler(), gamma=1).V[[25, 50, 75]], [0.16, 0.4, 0.64])
    assert_exact(solve(rl.worlds.random_walk(), gamma=1).V[1:-1], np.arange(1, 6) / 6)
    top_row = solve(rl.worlds.five_by_five(), gamma=0.9).V[:5]
    assert top_row == approx([21.9775, 24.4194, 21.9775, 19.4194, 17.4775], abs=5e-5)


def test_random_policies_of_the_book():
    top_row = rl.evaluate(rl.worlds.five_by_five(), np.full((25, 4), 0.25), gamma=0.9).V[:5]
    assert top_row == approx([3.3090, 8.7893, 4.4276, 5.3224, 1.4922], abs=5e-5)
    assert_exact(
        rl.evaluate(rl.worlds.four_by_four(), np.full((16, 4), 0.25), gamma=1).V[:4], [0, -14, -20, -22]
    )


@pytest.mark.parametrize(
    ("arrows", "greedy", "exploring"),
    [
        (">>>>>>>v >>>>>>>v >>>>>>>v", 0.579172, -19.919585),
        (">>>>>>>v >>>>>>>v ^^^^^^>v", -1.422354, -5.854120),
        (">>>>>>>v ^>>>>>>v ^^^^^^>v", -3.384049, -7.169769),
    ],
)
def test_routes_on_the_stairwell(arrows, greedy, exploring):
    world = rl.worlds.stairwell()
    actions = ["^>v<".index(arrow) for arrow in arrows.replace(" ", "") + "^" * 8]
    assert rl.evaluate(world, actions, gamma=0.99).start_value == approx(greedy, abs=5e-7)
    policy = rl.epsilon_greedy(np.eye(4)[actions], epsilon=0.1)
    assert rl.evaluate(world, policy, gamma=1).start_value == approx(exploring, abs=5e-7)


def test_best_epsilon_greedy_policies():
    stairwell, cliff = rl.worlds.stairwell(), rl.worlds.cliff()
    best = rl.value_iteration(stairwell, gamma=0.99, epsilon=0.1)
    assert (best.start_value, best.Q[24, 0]) == approx((-6.1917, -3.41292), abs=5e-5)
    assert best.policy[24] == approx([0.925, 0.025, 0.025, 0.025])
    policies = (
        rl.value_iteration(stairwell, gamma=0.99, epsilon=e).policy for e in (0.013, 0.014, 0.209, 0.21)
    )
    assert [stairwell.route(policy).moves for policy in policies] == [9, 11, 11, 13]
    best = rl.value_iteration(cliff, gamma=1, epsilon=0.1)
    assert (best.start_value, cliff.route(best.policy).moves) == approx((-20.708, 15), abs=5e-4)


@both_solvers
@pytest.mark.parametrize(
    ("name", "gamma", "value"),
    [
        ("FrozenLake-v1", 0.99, 0.542026),
        ("FrozenLake-v1", 1, 0.823529),
        ("FrozenLake8x8-v1", 1, 1),
        ("CliffWalking-v1", 0.99, -12.247898),
        ("Taxi-v4", 0.99, 6.327464),
    ],
)
def test_gymnasium(solve, name, gamma, value):
    world = rl.from_gymnasium(gymnasium.make(name))
    solution = solve(world, gamma=gamma)
    assert solution.start_value == approx(value, abs=5e-7)
    assert_consistent(world, solution, gamma)


@both_solvers
def test_missing_actions_and_endings(solve):
    world = world_of({0: [(1, 1, 1, True)], 2: [(1, 2, 3, True)]}, [go(1, 100)], [])
    solution = solve(world, gamma=0.5)
    assert_exact(solution.V, [3, 200, 0])
    assert_exact(solution.Q, [[1, -inf, 3], [200, -inf, -inf], [-inf] * 3])
    assert solution.policy.tolist() == [[0, 0, 1], [1, 0, 0], [0, 0, 0]]
    exploring = rl.value_iteration(world, gamma=0.5, epsilon=0.5)
    assert (exploring.start_value, exploring.policy[0].tolist()) == (2.5, [0.25, 0, 0.75])


def test_bad_arguments_are_named():
    world = world_of([end(1)])
    for solve in rl.value_iteration, rl.policy_iteration, lambda w, gamma: rl.evaluate(w, [0], gamma=gamma):
        for gamma, error in (1.01, ValueError), (-0.1, ValueError), (np.nan, ValueError), ("1", TypeError):
            with pytest.raises(error, match="gamma"):
                solve(world, gamma=gamma)
        with pytest.raises(TypeError, match="world must be an MDP"):
            solve("SG", gamma=1)
        with pytest.raises(ValueError, match="overflow"):
            solve(world_of([go(0, 1e308)]), gamma=0.9)
    with pytest.raises(ValueError, match="epsilon"):
        rl.value_iteration(world, gamma=1, epsilon=2)
    with pytest.raises(ValueError, match="policy must have shape"):
        rl.evaluate(world, [0, 0], gamma=1)
