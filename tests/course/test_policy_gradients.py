"""The claims of the two policy-gradient lessons, with other seeds, settings and worlds."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from _tools.checks.page import parse
from _tools.checks.runner import Runner
from _tools.checks.suite import problems
from lesson_code import block_with

import rlnotes as rl

pytestmark = pytest.mark.slow

LESSONS = Path(__file__).parents[2] / "docs" / "lessons"
REINFORCE, PPO = LESSONS / "policy-gradients.md", LESSONS / "actor-critic-and-ppo.md"


def inside(path, words):
    """The names after the block that holds these words."""
    page, block = block_with(path, words)
    return Runner(page).inside(block)


@pytest.mark.parametrize("path", [REINFORCE, PPO], ids=lambda path: path.stem)
def test_the_page_holds_with_other_seeds(path):
    text = path.read_text(encoding="utf-8")
    moved = text.replace("rl.splitmix64(", "rl.splitmix64(1_000_000 + ")
    assert moved != text
    assert not problems(Runner(parse(moved, path)))


def test_the_value_as_baseline_lowers_the_variance_of_every_corridor_policy():
    with inside(REINFORCE, "def exact_moments") as names:
        for p in np.linspace(0.05, 0.95, 19):
            plain, centred = (names["exact_moments"](p, b) for b in (0, -4 / p - 2 / (1 - p)))
            assert centred[0] == pytest.approx(plain[0], abs=1e-6)
            assert centred[1] < 0.7 * plain[1]


class Learned(NamedTuple):
    p: float


@rl.compiled
def term_by_term(world, *, episodes, alpha, alpha_v, seed):
    """Sutton and Barto's order of updates, in the corridor. `gap` is right's preference less left's."""
    rng, gap, baseline = rl.splitmix64(seed), np.log(0.05 / 0.95), 0.0
    for _ in range(episodes):
        s, actions, terminated = world.reset(rng), [], False
        while not terminated and len(actions) < 1000:
            actions.append(int(rng.random() < (1 + np.tanh(gap / 2)) / 2))
            s, _, terminated, _ = world.step(s, actions[-1], rng)
        for t, a in enumerate(actions):
            error = t - len(actions) - baseline
            baseline += alpha_v * error
            gap += 2 * alpha * error * (a - (1 + np.tanh(gap / 2)) / 2)
    return Learned((1 + np.tanh(gap / 2)) / 2)


def test_updating_after_every_term_needs_the_baseline_at_the_large_step_size():
    with inside(REINFORCE, "run = reinforce(") as names:
        corridor, settings = names["corridor"], names["settings"]
        ours = rl.experiment(names["reinforce"], corridor, seeds=100, alpha=2**-13, **settings)
        ours = np.mean([names["softmax"](theta[0])[1] for theta in ours.theta])

        def learned(**settings):
            return rl.experiment(term_by_term, corridor, seeds=100, **settings).p

        assert learned(episodes=1000, alpha=2**-13, alpha_v=0.0).mean() == pytest.approx(ours, abs=0.03)
        final = rl.experiment(term_by_term, corridor, seeds=400, episodes=1000, alpha=2**-12, alpha_v=0.0).p
        assert 0 < (abs(final - 0.5) > 0.49).mean() < 0.1
        assert (abs(learned(episodes=200, alpha=2**-9, alpha_v=0.0) - 0.5) > 0.49).mean() > 0.5
        assert (abs(learned(episodes=200, alpha=2**-9, alpha_v=2**-6) - 0.5) > 0.49).mean() < 0.05


@pytest.mark.parametrize(
    ("changes", "others"),
    [({}, {"rounds": 200}), ({}, {"lam": 0.95}), ({"slip": 0.2}, {}), ({"goal_reward": -1}, {})],
)
def test_ppo_works_at_more_step_sizes_than_its_rivals(changes, others):
    world = rl.worlds.tiny_cliff(**changes)
    optimal = rl.value_iteration(world, gamma=0.9).start_value
    with inside(PPO, "run = ppo(") as names:

        def working(**variant):
            """How many step sizes end near the optimum, by a strict and a loose standard."""
            settings, good = names["settings"] | others | variant, []
            for alpha in 0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0:
                runs = rl.experiment(names["ppo"], world, seeds=60, alpha=alpha, **settings)
                policies = [[names["softmax"](row) for row in theta] for theta in runs.theta]
                values = [rl.evaluate(world, pi, gamma=0.9).start_value for pi in policies]
                good.append(optimal - np.mean(values) < np.array([1.2, 2.5]))
            assert not np.any([good[0], good[-1]]), "the range must be wide enough to fail at both ends"
            return np.sum(good, axis=0)

        rivals = working(epochs=10, c=np.inf), working(epochs=1, c=np.inf)
        lead = working(epochs=10, c=0.2) - np.max(rivals, axis=0)
        assert lead.min() >= 0
        assert lead.max() > 0
