"""The claims of "Your own world" beyond its figures, run on the page's own code."""

from pathlib import Path

import pytest
from lesson_code import defined

import rlnotes as rl

pytestmark = pytest.mark.slow
PAGE = Path(__file__).parents[2] / "docs/lessons/your-own-world.md"


@pytest.mark.parametrize("goal_reward", [10, -1])
@pytest.mark.parametrize("alpha", [0.01, 0.05, 0.25])
def test_the_bias_outlasts_long_runs_and_small_step_sizes(alpha, goal_reward):
    world = rl.worlds.tiny_cliff(slip=0.3, goal_reward=goal_reward)
    settings = dict(seeds=100, episodes=10_000, alpha=alpha, alpha_down=alpha / 5, gamma=0.9, epsilon=0.1)
    learned = rl.experiment(defined(PAGE, "hopeful"), world, **settings).Q[:, 3].max(axis=1)
    assert learned.min() > rl.value_iteration(world, gamma=0.9).start_value


def test_a_compiled_agent_can_use_the_braking_world():
    @rl.compiled
    def brake_at_once(world, *, seed):
        rng = rl.splitmix64(seed)
        state, terminated = world.reset(rng), False
        while not terminated:
            state, reward, terminated, _ = world.step(state, 1, rng)
        return reward

    world = defined(PAGE, "Braking")()
    assert brake_at_once(world, seed=0) == pytest.approx(brake_at_once.__wrapped__(world, seed=0))


def test_q_learning_is_low_on_the_slippery_cliff_only_while_it_avoids_low_entries():
    world = rl.worlds.tiny_cliff(slip=0.3)
    settings = dict(seeds=1000, episodes=1000, alpha=0.05, gamma=0.9)
    avoiding, at_random = (
        rl.summarise(rl.experiment(rl.q_learning, world, epsilon=epsilon, **settings).Q[:, 3].max(axis=1))
        for epsilon in (0.1, 1)
    )
    assert avoiding.high < rl.value_iteration(world, gamma=0.9).start_value < at_random.high
