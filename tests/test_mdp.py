"""Building an MDP, and stepping through it."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

import rlnotes as rl

END = (1, 0, 0, True)


def scripted(*draws):
    left = list(draws)
    return SimpleNamespace(random=lambda: left.pop(0), left=left)


def test_lists_and_dicts_agree_and_actions_may_be_missing():
    world = rl.MDP({1: {}, 0: {2: [(1, 1, 5, True)], 0: [END]}}, start=0)
    assert world.offered.tolist() == [[True, False, True], [False] * 3]
    assert world.outcomes(0, 2) == rl.MDP([[[(1, 1, 5, True)]], []], start=0).outcomes(0, 0)
    with pytest.raises(ValueError, match="does not offer action 1"):
        world.step(0, 1, rl.splitmix64(0))


@pytest.mark.parametrize(
    ("outcomes", "error", "message"),
    [
        ([[[(0.5, 0, 0, True)]]], ValueError, r"outcomes\[0\]\[0\].*total 0.5"),
        ([[[(1.5, 0, 0, True), (-0.5, 0, 0, True)]]], ValueError, "negative"),
        ([[[(1, 3, 0, False)]]], ValueError, "next state 3 does not exist"),
        ([[[(1, 0.5, 0, True)]]], TypeError, "next state"),
        ([[[(1, 0, np.nan, True)]]], ValueError, "reward must be finite"),
        ([[[(1, 0, 0, "no")]]], TypeError, "terminated"),
        ([[[(1, 0, 0, True, -1)]]], ValueError, "standard deviation"),
        ([[[(1, 0, 0)]]], ValueError, "each outcome"),
        ([[END]], TypeError, "each outcome"),
        ([[[(1, 1, 0, False)]], []], ValueError, "state 1, which has no action"),
        ({0: [[END]], 2: [[END]]}, ValueError, "no state 1"),
        ({0: [[(1, 2, 0, True)]], 2: []}, ValueError, "no state 1"),
        ([{10**12: [END]}], ValueError, "memory"),
        ([], ValueError, "no state with an action"),
        ("S.G", TypeError, "outcomes"),
    ],
)
def test_bad_outcomes(outcomes, error, message):
    with pytest.raises(error, match=message):
        rl.MDP(outcomes, start=0)


@pytest.mark.parametrize("start", [2, -1, 1, [1], [0.5, 0], [0.5, 0.5], [2, -1], {2: 1}, {0: 0.5}])
def test_bad_starts(start):
    with pytest.raises(ValueError, match="start"):
        rl.MDP([[[END]], []], start=start)


def test_each_step_draws_once_and_a_reset_only_with_several_starts():
    outcomes = [[[END]], [[(0.25, 0, 1, False), (0, 0, 2, False), (0.75, 0, 3, True)]]]
    world, rng = rl.MDP(outcomes, start=1), scripted(0.9, 0.24, 0.25, 1 - 2**-53)
    assert world.reset(rng) == 1
    assert [world.step(state, 0, rng)[1] for state in (0, 1, 1, 1)] == [0, 1, 3, 3]
    assert not rng.left
    assert [rl.MDP(outcomes, start=[0.3, 0.7]).reset(scripted(u)) for u in (0.29, 0.31)] == [0, 1]


def test_a_start_distribution_may_be_a_dict():
    assert rl.MDP([[[END]]] * 3, start={2: 0.75, np.int64(0): 0.25}).start.tolist() == [0.25, 0, 0.75]


def test_noisy_rewards():
    world, rng = rl.MDP([[[(1, 0, 3, True, 2)]]], start=0), rl.splitmix64(0)
    rewards = [world.step(0, 0, rng)[1] for _ in range(4000)]
    assert (np.mean(rewards), np.std(rewards)) == pytest.approx((3, 2), abs=4 * 2 / 4000**0.5)


def test_a_seed_is_not_a_generator():
    with pytest.raises(TypeError, match="rng"):
        rl.worlds.cliff().reset(0)


def test_rounding_may_leave_a_probability_just_below_zero():
    rest = 1 - 0.8 - 0.2
    outcomes = [[[(0.8, 0, 1, True), (0.2, 1, 2, True), (rest, 2, 3, True)]]] * 3
    world = rl.MDP(outcomes, start=[0.8, 0.2, rest])
    assert rest < 0 and len(world.outcomes(0, 0)) == 2 and world.start[2] == 0


@pytest.mark.parametrize("nowhere", [None, -1, 2])
def test_an_ending_need_not_name_a_next_state(nowhere):
    world = rl.MDP([[[(1, 1, 0, False)]], [[(1, nowhere, 5, True)]]], start=0)
    assert world.outcomes(1, 0) == [(1, 1, 5, True)]


# The forest of pymdptoolbox's documentation: wait, or cut.
FOREST = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
TIMBER = np.array([[0, 0], [0, 1], [4, 2]])
EACH = np.broadcast_to(TIMBER.T[:, :, None], FOREST.shape)


@pytest.mark.parametrize(
    ("P", "R", "first"),
    [
        (FOREST, TIMBER, "action"),
        (FOREST.tolist(), EACH.tolist(), "action"),
        (FOREST.swapaxes(0, 1), TIMBER, "state"),
        (FOREST.swapaxes(0, 1), EACH.swapaxes(0, 1), "state"),
        ([sparse.csr_matrix(x) for x in FOREST], sparse.csr_matrix(TIMBER), "action"),
        (np.array([sparse.lil_matrix(x) for x in FOREST]), [sparse.coo_matrix(x) for x in EACH], "action"),
        ((sparse.coo_array(FOREST[0]), FOREST[1]), [sparse.csr_array(x) for x in EACH], "action"),
    ],
)
def test_arrays_in_every_form(P, R, first):
    world = rl.MDP.from_arrays(P, R, start=0, first=first)
    assert pytest.approx([26.244, 29.484, 33.484]) == rl.value_iteration(world, gamma=0.9).V


@pytest.mark.parametrize("unused", [[0.5, 0.5], [0, 0]])
def test_minus_infinity_marks_a_missing_action(unused):
    P, R = [[[0.5, 0.5], [0, 1]], [[0, 1], unused]], [[5, 10], [-1, -np.inf]]
    world = rl.MDP.from_arrays(P, R, start=0, first="state")
    assert world.offered.tolist() == [[True, True], [True, False]]
    assert pytest.approx([-60 / 7, -20]) == rl.value_iteration(world, gamma=0.95).V


def test_a_state_that_nothing_leaves_ends_the_episode_unless_it_pays():
    for last, ends in (0, True), (1, False):
        world = rl.MDP.from_arrays([[[0, 1], [0, 1]]], [3, last], start=0, first="action")
        assert world.outcomes(0, 0) == [(1, 1, 3, ends)]


@pytest.mark.parametrize(
    ("P", "R", "first", "message"),
    [
        (FOREST, TIMBER, "state", r"first='state', P must have shape \(states, actions, states\)"),
        (FOREST, TIMBER.T, "action", r"R must have shape \(3, 2\)"),
        (FOREST, TIMBER, "row", "first must be"),
        (FOREST * [[[1]], [[0]]], TIMBER, "action", "state 0 and action 1: .* total 0, not 1.*-inf"),
        ([[[1.5, -0.5], [0, 1]]], [0, 0], "action", "P for state 0 and action 0: .* negative"),
        ([[[1]]], [np.inf], "action", "R must be finite"),
        ([[[1]]], [-np.inf], "action", "R must be finite"),
        ([sparse.csr_array([[np.nan]])], [0], "action", "P holds NaN"),
        ([sparse.eye(2), sparse.eye(3)], [0, 0], "action", "different shapes"),
    ],
)
def test_bad_arrays(P, R, first, message):
    with pytest.raises(ValueError, match=message):
        rl.MDP.from_arrays(P, R, start=0, first=first)
