"""The solvers at γ = 1, where an episode may go on for ever."""

from math import inf

import numpy as np
import pytest
from solving import assert_consistent, assert_exact, both_solvers, end, go, world_of

import rlnotes as rl
from rlnotes.planning._graph import Graph


@both_solvers
@pytest.mark.parametrize(
    ("states", "V"),
    [
        pytest.param([[go(0, 0), end(-1)]], [0], id="free loop beside a costly exit"),
        pytest.param([[go(0, 0), end(1)]], [1], id="free loop beside a prize"),
        pytest.param([[go(0, 0), go(1, 5)], [end(-9)]], [0, -9], id="prize before a greater cost"),
        pytest.param([[go(0, -1e-12), end(-1e3)]], [-1e3], id="cheap loop beside a costly exit"),
        pytest.param([[end(2)], [go(1, -1)]], [2, -inf], id="trap that the start avoids"),
        pytest.param(
            [[[(1e-9, 1, 0, False), (1 - 1e-9, 0, 9, True)], end(-5)], [go(1, -1)]], [-5, -inf], id="risk"
        ),
        pytest.param([[go(1, 1)], [go(0, -2)]], [-inf, -inf], id="loop that costs on balance"),
        pytest.param([[go(1, 1), end(5)], [go(0, -1)]], [5, 4], id="cancelling loop beside a prize"),
        pytest.param([[go(0, 0), go(1, -1)], [go(0, 1)]], [0, 1], id="cancelling loop tied with a free one"),
        pytest.param([[[(0.3, 0, 7, False), (0.7, 0, -3, False)]]], [0], id="fair bet"),
        pytest.param(
            [
                [go(0, 0), [(1e-7, 1, 1, False), (1 - 1e-7, 0, 1, True)]],
                [[(2**-30, 1, -1, True), (1 - 2**-30, 1, -1, False)]],
            ],
            [0, -(2**30)],
            id="prize that is worth taking only with a discount",
        ),
    ],
)
def test_loops_without_a_discount(solve, states, V):
    world = world_of(*states)
    solution = solve(world, gamma=1)
    assert_exact(solution.V, V)
    assert_exact(solution.start_value, V[0])
    assert_exact(rl.evaluate(world, solution.policy, gamma=1).V, V)


@pytest.mark.parametrize(
    ("states", "message"),
    [
        ([[go(0, 1e-12), end(5)]], "state 0 pays for ever"),
        ([[end(0)], [go(1, 1)]], "state 1 pays for ever"),
        ([[go(1, 2), end(9)], [go(0, -1)]], "pays for ever"),
        ([[go(1, 1)], [go(0, -1)]], "cancel"),
        ([[go(1, 0.1), end(-5)], [go(2, 0.2)], [go(0, -0.3)]], "cancel"),
    ],
)
def test_loops_with_no_total_are_refused(states, message):
    world = world_of(*states)
    for solve in rl.value_iteration, rl.policy_iteration:
        with pytest.raises(ValueError, match=message):
            solve(world, gamma=1)
    with pytest.raises(ValueError, match=message):
        rl.evaluate(world, [0] * world.n_states, gamma=1)


def test_exploring_can_leave_a_loop_or_fall_into_one():
    assert_exact(rl.value_iteration(world_of([go(0, 1), end(0)]), gamma=1, epsilon=0.2).V, [9])
    risky = rl.value_iteration(world_of([go(1, 0), end(1)], [go(1, -1)]), gamma=1, epsilon=0.2)
    assert (risky.start_value, risky.Q[0].tolist()) == (-inf, [-inf, 1])


@both_solvers
def test_unreachable_goal(solve):
    solution = solve(rl.gridworld("S.#.G"), gamma=1)
    assert solution.V.tolist() == [-inf, -inf, 0, -1, 0]
    assert solution.policy[0].tolist() == [0.25] * 4


def gambler(goal, p):
    """With a stake of 0 allowed, which is a loop that pays nothing."""

    def bet(s, a):
        return [(p, s + a, int(s + a == goal), s + a == goal), (1 - p, s - a, 0, s == a)]

    return world_of(
        [], *([bet(s, a) for a in range(min(s, goal - s) + 1)] for s in range(1, goal)), [], start=1
    )


@pytest.mark.parametrize("p", [0.4, 0.5, 0.55])
def test_staking_nothing_ties_but_the_policy_still_collects(p):
    world = gambler(40, p)
    solution = rl.value_iteration(world, gamma=1)
    timid = (1 - (9 / 11) ** 20) / (1 - (9 / 11) ** 40)
    assert_exact(solution.V[20], timid if p > 0.5 else p)
    assert (solution.policy[1:-1, 0] > 0).all()
    assert_consistent(world, solution, 1)


def test_likeliest_way_out_need_not_be_usable():
    """The first action advances more often, but 100 in a row would take 2**100 steps."""
    states = [
        [[(p, min(s + 1, 99), -1, s == 99), (1 - p, back, -1, False)] for p, back in ((0.5, 0), (0.4, s))]
        for s in range(100)
    ]
    assert_exact(rl.value_iteration(world_of(*states), gamma=1).start_value, -2 - 99 / 0.4)


@pytest.mark.parametrize("in_place", [False, True])
def test_a_row_of_dead_ends_takes_few_passes(monkeypatch, in_place):
    """Each state of the walk is seen to be doomed only after the one below, since it can also wait."""
    n, passes, distance = 400, [], Graph.distance
    monkeypatch.setattr(Graph, "distance", lambda *given: passes.append(1) or distance(*given))
    walk = [
        [[(0.5, s - 1, -1, False), (0.5, s + 1, -1, s + 1 == n)], [(1, s if in_place else n + s, -1, False)]]
        for s in range(1, n)
    ]
    walk[-2].append([(1, n, -7, True)])  # the only safe way out
    asides = [[[(1, s, -1, False)]] for s in range(1, n)]
    V = rl.value_iteration(rl.MDP([[[(1, 0, -1, False)]], *walk, [], *asides], start=1), gamma=1).V
    assert np.isneginf(V[: n - 2]).all()
    assert V[n - 2 : n].tolist() == pytest.approx([-7, -4.5])
    assert len(passes) < 20


@both_solvers
@pytest.mark.parametrize("slip", [0.001, 0.01, 0.1, 0.3])
def test_rounding_does_not_make_wandering_better_than_the_prize(solve, slip):
    """Every move is free, so every way is as good as any other, so long as it arrives."""
    world = rl.gridworld("S..#.\n.....\n.....\n#....\n....G", slip=slip, step_reward=0, goal_reward=10)
    assert_exact(solve(world, gamma=1).start_value, 10)
