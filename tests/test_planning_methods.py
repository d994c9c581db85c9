"""Long episodes and large worlds, and the methods and libraries that they need."""

import subprocess
import sys

import numpy as np
import pytest
from solving import assert_exact, both_solvers, open_grid, world_of

import rlnotes as rl
from rlnotes.planning import _iteration as iteration
from rlnotes.planning import _linear as linear
from rlnotes.planning import _model as model


def test_astronomically_long_episodes_are_exact_or_refused():
    def needs_heads_in_a_row(n, actions=1):
        return world_of(
            *([[(0.75, min(s + 1, n - 1), -1, s == n - 1), (0.25, 0, -1, False)]] * actions for s in range(n))
        )

    assert_exact(rl.evaluate(needs_heads_in_a_row(200), [0] * 200, gamma=1).start_value, 4 - 4 / 0.75**200)
    with pytest.raises(ValueError, match="too long"):
        rl.evaluate(needs_heads_in_a_row(1100), [0] * 1100, gamma=1)
    with pytest.raises(ValueError, match="too long"):
        rl.value_iteration(needs_heads_in_a_row(200, actions=2), gamma=1)


def test_long_random_walk():
    n = 5_001
    world = world_of(
        *([[(0.5, max(s - 1, 0), -1, s == 0), (0.5, min(s + 1, n - 1), -1, s == n - 1)]] for s in range(n))
    )
    k = np.arange(1, n + 1)
    assert_exact(rl.evaluate(world, [0] * n, gamma=1).V, -k * (n + 1 - k))


@both_solvers
@pytest.mark.parametrize("gamma", [0.9999, 1])
def test_long_corridor(solve, gamma):
    steps = (gamma * 0.8 / (1 - gamma * 0.2)) ** np.arange(4_999) / (1 - gamma * 0.2)
    assert_exact(solve(open_grid(1, 5_000, slip=0.2), gamma=gamma).start_value, -steps.sum())


def test_sparse_methods_agree_with_the_dense_one(monkeypatch):
    rng = np.random.default_rng(0)
    jumps = world_of(
        *([[(1 / 3, to, rng.normal(), False) for to in row]] for row in rng.integers(400, size=(400, 3)))
    )
    for world in jumps, open_grid(15, 15, slip=0.2):
        monkeypatch.setattr(linear, "DENSE", 1000)
        dense = rl.policy_iteration(world, gamma=0.9999)
        with monkeypatch.context() as patch:
            patch.setattr(linear, "DENSE", 100)
            patch.setattr(linear, "MOST_HUBS", 100)
            assert_exact(rl.policy_iteration(world, gamma=0.9999).Q, dense.Q)


@pytest.mark.parametrize(("gamma", "epsilon"), [(0.9, 0), (0.9, 0.1), (1, 0)])
def test_compiled_loops_agree_with_plain_ones(monkeypatch, gamma, epsilon):
    world = rl.worlds.cliff(slip=0.2)
    plain = rl.value_iteration(world, gamma=gamma, epsilon=epsilon)
    monkeypatch.setattr(model, "LARGE", 0)
    np.testing.assert_equal(rl.value_iteration(world, gamma=gamma, epsilon=epsilon), plain)


def in_a_new_process(code):
    result = subprocess.run([sys.executable, "-W", "error", "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def test_small_worlds_import_neither_numba_nor_scipy():
    code = """
import sys, rlnotes as rl
for gamma in 0.9999, 1:
    rl.value_iteration(rl.worlds.gambler(), gamma=gamma)
print({"numba", "scipy"} & set(sys.modules))"""
    assert in_a_new_process(code) == ["set()"]


def test_without_numba_and_scipy():
    code = """
import sys
sys.modules["numba"] = sys.modules["scipy"] = None
import rlnotes as rl
print(round(rl.value_iteration(rl.gridworld("S" + "." * 1100 + "G"), gamma=1).start_value, 8))
corridor = rl.gridworld("S" + "." * 6000 + "G")
print(round(rl.value_iteration(corridor, gamma=0.9).V[-3], 8))
try:
    rl.policy_iteration(corridor, gamma=0.9)
except ValueError as error:
    print(error)"""
    refusal = "world has 6,002 states, and solving more than 4,000 needs SciPy"
    assert in_a_new_process(code) == ["-1101.0", "-1.9", refusal]


@pytest.mark.parametrize(("gamma", "epsilon"), [(0.99, 0), (0.999, 0), (0.99, 0.1)])
def test_values_that_creep_are_extrapolated_to_the_exact_ones(gamma, epsilon):
    """With random costs, lingering among cheap cells beats going far, so plain sweeps converge slowly."""
    grid = rl.gridworld(["S".ljust(40, "."), *["." * 40] * 28, "G".rjust(40, ".")], slip=0.2)
    cost = np.random.default_rng(0).uniform(0.1, 2, grid.n_states)
    outcomes = [
        [[(p, t, -cost[s], end) for p, t, _, end in grid.outcomes(s, a)] for a in row.nonzero()[0]]
        for s, row in enumerate(grid.offered)
    ]
    world = rl.MDP(outcomes, start=0)
    best = rl.value_iteration(world, gamma=gamma, epsilon=epsilon)
    exact = rl.evaluate(world, best.policy, gamma=gamma)
    acts = world.offered.any(axis=1)
    backed_up = (1 - epsilon) * exact.Q[acts].max(axis=1) + epsilon * exact.Q[acts].mean(axis=1)
    assert abs(best.V - exact.V).max() < 1e-8
    assert abs(backed_up - exact.V[acts]).max() < 1e-8 * (1 - gamma)


def random_jumps(rng, n=1_100):
    """Nothing ends, so the values converge only as fast as the discount shrinks."""
    return world_of(
        *(
            [[(1 / 3, to, reward, False) for to in rng.integers(n, size=3)] for reward in rng.random(4)]
            for _ in range(n)
        )
    )


def thin_ice(rng):
    """Costs and a prize, which cancel in some cells to a value near 0."""
    cells = rng.choice(list(".#H"), (50, 50), p=[0.88, 0.1, 0.02])
    cells[0, 0], cells[25, 25] = "S", "G"
    return rl.gridworld(list(map("".join, cells)), slip=0.4, step_reward=-0.04, goal_reward=1)


@pytest.mark.parametrize("epsilon", [0, 0.1])
@pytest.mark.parametrize("make", [random_jumps, thin_ice])
def test_sweeps_settle_without_a_linear_solve(monkeypatch, make, epsilon):
    for seed in range(3):
        world = make(np.random.default_rng(seed))
        with monkeypatch.context() as patch:
            patch.setattr(iteration, "solve", lambda *_, **__: pytest.fail("the sweeps gave up"))
            best = rl.value_iteration(world, gamma=0.99, epsilon=epsilon)
        assert_exact(best.V, rl.evaluate(world, best.policy, gamma=0.99).V)
