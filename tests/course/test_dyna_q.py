"""The Dyna-Q lesson's claims beyond its figures. The page ties its own agent to `rl.dyna_q`."""

from pathlib import Path

import numpy as np
import pytest
from lesson_code import names_after

import rlnotes as rl

pytestmark = pytest.mark.slow
PAGE = Path(__file__).parents[2] / "docs/lessons/dyna-q.md"


@pytest.mark.parametrize("alpha", [0.02, 0.5])
@pytest.mark.parametrize("rewards", [dict(step_reward=0, goal_reward=1), dict(step_reward=-1)])
def test_the_first_planning_steps_bring_most_of_the_saving(rewards, alpha):
    maze = rl.gridworld(rl.worlds.dyna_maze().text, **rewards)
    settings = dict(seeds=100, episodes=50, alpha=alpha, gamma=0.95, epsilon=0.1)
    none, few, many = (
        rl.experiment(rl.dyna_q, maze, planning_steps=n, **settings).steps.mean() for n in (0, 5, 50)
    )
    assert none - few > few - many > 0


def test_a_smaller_step_size_or_a_counting_model_cures_last_outcomes():
    names = names_after(PAGE, "def plan_from_counts")
    world, gamma = names["world"], names["gamma"]
    settings = dict(episodes=300, gamma=gamma, epsilon=0.1)
    best = rl.value_iteration(world, gamma=gamma).start_value

    def median_shortfall(tables):
        values = [rl.evaluate(world, Q.argmax(axis=1), gamma=gamma).start_value for Q in tables]
        return best - np.median(values)

    def plan(seed):
        rule = dict(next_value=rl.best, choose_first=False, record=True)
        run = rl.td_control(world, alpha=0.1, seed=seed, **rule, **settings)
        return names["plan_from_counts"](run.updates, world, gamma)

    q_learning, large, small = (
        median_shortfall(
            rl.experiment(rl.dyna_q, world, seeds=100, planning_steps=n, alpha=alpha, **settings).Q
        )
        for n, alpha in [(0, 0.1), (50, 0.1), (50, 0.002)]
    )
    assert median_shortfall(map(plan, range(100))) < 1e-6
    assert 0.01 < q_learning < 1
    assert large > 5
    assert small < large / 4


def test_a_closer_choice_needs_a_smaller_step_size_still():
    world = rl.MDP([[[(1.0, 1, 0, True)], [(0.6, 1, 1, True), (0.4, 1, -1, True)]], []], start=0)
    settings = dict(seeds=200, episodes=3000, planning_steps=50, gamma=1, epsilon=0.1)
    small, smaller = (rl.experiment(rl.dyna_q, world, alpha=a, **settings).Q[:, 0] for a in (0.002, 0.0002))
    assert small.argmax(axis=1).mean() < 0.5
    assert smaller.argmax(axis=1).mean() > 0.95


@pytest.mark.parametrize("n", [5, 20])
def test_dividing_the_step_size_by_the_planning_steps_restores_the_right_choice(n):
    world = rl.MDP([[[(1.0, 1, 0, True)], [(0.8, 1, 1, True), (0.2, 1, -1, True)]], []], start=0)
    settings = dict(seeds=1000, episodes=300, planning_steps=n, gamma=1, epsilon=0.1)
    kept, divided = (rl.experiment(rl.dyna_q, world, alpha=a, **settings).Q[:, 0] for a in (0.1, 0.1 / n))
    assert kept.argmax(axis=1).mean() < 0.5
    assert divided.argmax(axis=1).mean() > 0.9
