"""The reward lesson's claims beyond its figures, run on the page's own code."""

from fractions import Fraction
from pathlib import Path

import pytest
from lesson_code import names_after

import rlnotes as rl

pytestmark = pytest.mark.slow
PAGE = Path(__file__).parents[2] / "docs/lessons/reward-design.md"


@pytest.fixture(scope="module")
def names():
    return names_after(PAGE, "near = ")


@pytest.mark.parametrize("alpha", [0.1, 1])
def test_a_good_guess_saves_steps_and_a_low_one_costs_them(names, alpha):
    maze, gamma, near = names["maze"], names["gamma"], names["near"]
    minus_distance = [-names["distance"](s) for s in range(maze.n_states)]
    settings = dict(seeds=100, episodes=100, alpha=alpha, gamma=gamma, epsilon=0.1, max_steps=2000)
    good, none, low = (
        rl.experiment(rl.q_learning, names["shaped"](maze, phi, gamma), **settings).steps.mean()
        for phi in (near, 0 * near, minus_distance)
    )
    assert good < 0.8 * none
    assert low > 2 * none


@pytest.mark.parametrize("seed", range(5))
def test_shaping_and_a_starting_table_act_alike_in_exact_arithmetic(names, seed):
    maze, gamma = names["maze"], Fraction(19, 20)
    phi = [gamma ** (int(names["distance"](s)) - 1) for s in range(maze.n_states)]

    def actions(hint, start):
        rng, Q, taken = rl.splitmix64(seed), [[value] * 4 for value in start], []
        for _ in range(5):
            s, terminated = maze.reset(rng), False
            while not terminated:
                a = rl.choose(Q[s], 0.1, rng)
                s_next, reward, terminated, _ = maze.step(s, a, rng)
                rest = 0 if terminated else gamma * (hint[s_next] + max(Q[s_next]))
                Q[s][a] += (Fraction(reward) - hint[s] + rest - Q[s][a]) / 2
                taken.append(a)
                s = s_next
        return taken

    zeros = [Fraction(0)] * maze.n_states
    assert actions(hint=phi, start=zeros) == actions(hint=zeros, start=phi)


def test_a_high_potential_that_points_nowhere_also_overtakes_no_shaping(names):
    maze, gamma = names["maze"], names["gamma"]
    settings = dict(seeds=200, episodes=15, alpha=0.5, gamma=gamma, epsilon=0.1)
    level, none = (
        rl.experiment(rl.q_learning, names["shaped"](maze, [height] * maze.n_states, gamma), **settings).steps
        for height in (0.5, 0)
    )
    assert level[:, 5:].mean() < none[:, 5:].mean()
