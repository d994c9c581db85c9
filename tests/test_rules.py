import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rlnotes as rl
from rlnotes.rng import SplitMix64, in_blocks, normal
from rlnotes.rules import choose

INF = math.inf


@pytest.mark.parametrize(
    ("q", "reward", "next_value", "alpha", "gamma", "terminated", "expected"),
    [
        (-2, -1, -1.5, 0.5, 0.99, False, (-2.485, -0.485, -2.2425)),
        (-2, -1, -2, 0.5, 0.99, False, (-2.98, -0.98, -2.49)),
        (-2, -1, -3, 0.5, 0.99, False, (-3.97, -1.97, -2.985)),
        (-15.3, -1, -12.1, 0.1, 0.9, False, (-11.89, 3.41, -14.959)),
        (0, 9, 5, 0.5, 0.99, True, (9, 9, 4.5)),
        (0, 9, -INF, 0.5, 0.99, True, (9, 9, 4.5)),
        (0, 9, 5, 0.5, 0.99, False, (13.95, 13.95, 6.975)),
        (0, -1, 5, 0.5, 0.9, False, (3.5, 3.5, 1.75)),
    ],
)
def test_worked_updates(q, reward, next_value, alpha, gamma, terminated, expected):
    update = rl.td_update(
        q=q, reward=reward, next_value=next_value, alpha=alpha, gamma=gamma, terminated=terminated
    )
    assert (update.target, update.error, update.new) == pytest.approx(expected, abs=1e-12)
    assert {type(value) for value in update} == {float}


def test_tied_actions_share_and_the_greedy_one_also_gets_its_part_of_epsilon():
    assert rl.epsilon_greedy([1, 3, 3, 0], epsilon=0.1) == pytest.approx([0.025, 0.475, 0.475, 0.025])
    assert rl.epsilon_greedy([1, 2, 3, 4], epsilon=0.1)[3] == pytest.approx(0.925)
    assert rl.greedy([[1, 1], [0, 2]]).tolist() == [[0.5, 0.5], [0, 1]]


def test_missing_actions_get_nothing():
    table = rl.epsilon_greedy([[1, -INF, 0], [-INF, -INF, -INF]], epsilon=0.2)
    assert table == pytest.approx(np.array([[0.9, 0, 0.1], [0, 0, 0]]))


def test_the_three_next_values():
    assert [rule([1, 2, 3, 4], 1, 0.1) for rule in (rl.sampled, rl.best, rl.expected)] == pytest.approx(
        [2, 4, 3.85]
    )


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.sampled_from([-INF, -1.0, 0.0, 2.5]), min_size=1, max_size=6).filter(
        lambda row: max(row) > -INF
    ),
    st.sampled_from([0, 0.1, 0.6, 1]),
)
def test_the_loops_choose_and_average_by_the_published_probabilities(row, epsilon):
    chances, rng, n = rl.epsilon_greedy(row, epsilon=epsilon), rl.splitmix64(0), 3000
    assert rl.expected(row, 0, epsilon) == pytest.approx(chances @ np.nan_to_num(row, neginf=0))
    shares = np.bincount([choose(row, epsilon, rng) for _ in range(n)], minlength=len(row)) / n
    assert (abs(shares - chances) <= 4.5 * np.sqrt(abs(chances * (1 - chances)) / n) + 1e-12).all()


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"alpha": 1.5}, ValueError),
        ({"gamma": math.nan}, ValueError),
        ({"reward": INF}, ValueError),
        ({"next_value": -INF}, ValueError),
        ({"q": "1"}, TypeError),
        ({"next_value": np.zeros(4)}, TypeError),
        ({"terminated": "no"}, TypeError),
    ],
)
def test_a_bad_update_names_its_argument(change, error):
    with pytest.raises(error, match=next(iter(change))):
        rl.td_update(**{"q": 0, "reward": 0, "next_value": 0, "alpha": 0.5, "gamma": 0.9} | change)


@pytest.mark.parametrize("Q", [[], 3, [1, math.nan], [[1, 2], [3]]])
def test_a_bad_table_is_refused(Q):
    with pytest.raises(ValueError, match="Q"):
        rl.greedy(Q)


def test_the_generators_give_their_known_streams():
    rng = rl.mulberry32(1)
    assert [rng.random(), rng.random()] == [0.6270739405881613, 0.002735721180215478]
    rng = SplitMix64([0])
    assert [rng.random(), rng.random()] == [
        (z >> 11) / 2**53 for z in (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4)
    ]


def test_normal_draws_have_the_known_expected_maxima():
    rng = rl.splitmix64(0)
    draws = np.array([normal(rng) for _ in range(80_000)])
    for size, mean in ((1, 0), (4, 1.0294), (8, 1.4236)):
        maxima = draws.reshape(-1, size).max(axis=1)
        assert abs(maxima.mean() - mean) < 4 * maxima.std() / len(maxima) ** 0.5


@pytest.mark.parametrize("seed", [0, 7, 2**63, 2**64 - 1])
def test_numbers_drawn_in_blocks_are_the_generators_own(seed):
    ahead, rng = in_blocks(seed), rl.splitmix64(seed)
    assert [ahead.random() for _ in range(2000)] == [rng.random() for _ in range(2000)]


@pytest.mark.filterwarnings("error")
def test_a_row_of_float32_never_gives_a_missing_action():
    row, rng = np.array([0, -np.inf, -3], np.float32), rl.splitmix64(0)
    assert {rl.choose(row, 1, rng) for _ in range(100)} == {0, 2}
