"""The claims of the two lessons on features and their figures, with other seeds and at other settings."""

import math
import re

import numpy as np
import pytest
from _tools.checks.page import parse
from _tools.checks.runner import Runner
from _tools.checks.suite import ROOT, problems
from lesson_code import defined

import rlnotes as rl

pytestmark = pytest.mark.slow
PREDICTION, CONTROL = (ROOT / f"docs/lessons/{name}-with-features.md" for name in ("prediction", "control"))
CHAPTERS = [ROOT / f"docs/book/chapter-{number}.md" for number in (9, 10, 12)]


@pytest.mark.parametrize("path", [PREDICTION, CONTROL, *CHAPTERS], ids=lambda path: path.stem)
def test_the_page_holds_with_other_seeds(path):
    text = path.read_text(encoding="utf-8")
    text = re.sub(r"\bseeds=(\w+)", r"seeds=range(5000, 5000 + \1)", text).replace("seed=0", "seed=7000")
    # A range of seeds is no longer the setting that a count in the prose is compared with.
    found = [str(problem) for problem in problems(Runner(parse(text, path)))]
    assert [message for message in found if not re.search(r"\d runs", message)] == []


def test_the_walk_has_the_model_that_is_solved():
    walk, fixed_point = defined(PREDICTION, "Walk")(), defined(PREDICTION, "fixed_point")
    P, rewards = (fixed_point.__globals__[name] for name in ("P", "rewards"))
    rng, draws = rl.splitmix64(0), 20_000
    for s in 0, 60, 499, 950:
        steps = [walk.step(s, 0, rng) for _ in range(draws)]
        reached = np.bincount([after for after, _, ended, _ in steps if not ended], minlength=len(P))
        assert np.array_equal(reached > 0, P[s] > 0)
        assert np.mean([step[1] for step in steps]) == pytest.approx(rewards[s], abs=0.015)
    first_group = fixed_point(np.eye(10)[np.arange(1000) // 100], gamma=1)[0]
    assert first_group == pytest.approx(-0.693224, abs=1e-6)


def test_a_lambda_in_between_beats_both_ends_at_their_best_step_sizes():
    td_lambda, value_error = defined(PREDICTION, "td_lambda"), defined(PREDICTION, "value_error")
    walk, X = defined(PREDICTION, "Walk")(), defined(PREDICTION, "groups")(10)

    def error(lam, alpha):
        runs = rl.experiment(td_lambda, walk, seeds=100, X=X, episodes=500, alpha=alpha, gamma=1.0, lam=lam)
        return rl.summarise(value_error(runs.V))

    between = error(0.8, 0.005)
    for lam, alphas in (0.0, [0.015, 0.04, 0.1]), (1.0, [0.0005, 0.001, 0.002]):
        small, best, large = (error(lam, alpha) for alpha in alphas)
        assert between.high < best.low
        assert best.mean < min(small.mean, large.mean)


def both_agents(**settings):
    car, settings = rl.worlds.mountain_car(), dict(gamma=1.0, epsilon=0.0, **settings)
    return (
        rl.experiment(defined(CONTROL, "tile_sarsa"), car, **settings).steps,
        rl.experiment(defined(CONTROL, "tile_sarsa_lambda"), car, lam=0.9, **settings).steps,
    )


@pytest.mark.parametrize("share", [0.1, 1.0])
def test_traces_help_at_other_step_sizes(share):
    one_step, traces = both_agents(seeds=100, episodes=100, alpha=share / 8)
    assert rl.summarise(traces[:, -20:].mean(axis=1)).high < rl.summarise(one_step[:, -20:].mean(axis=1)).low


def test_longer_training_leaves_one_step_sarsa_short_of_the_grid():
    settings = dict(seeds=100, episodes=1000, alpha=0.5 / 8, gamma=1.0, epsilon=0.0)
    steps = rl.experiment(defined(CONTROL, "tile_sarsa"), rl.worlds.mountain_car(), **settings).steps
    blocks = steps.reshape(len(steps), -1, 50).mean(axis=2)
    assert rl.summarise(blocks[:, -1]).low > 105
    assert np.mean(np.diff(blocks[:, 4:]).max(axis=1) > 5) > 0.5  # a good run can get worse


def test_an_undivided_step_size_diverges():
    settings = dict(seeds=100, episodes=1, max_steps=200, alpha=0.5, gamma=1.0, epsilon=0.0)
    runs = rl.experiment(defined(CONTROL, "tile_sarsa"), rl.worlds.mountain_car(), **settings)
    assert (abs(runs.w).max(axis=(1, 2)) > 1e6).all()


def test_the_grid_survives_another_machines_rounding():
    car, solve_grid, drive = (
        rl.worlds.mountain_car(),
        defined(CONTROL, "solve_grid"),
        defined(CONTROL, "drive"),
    )

    class Rounded(type(car)):
        def step(self, s, a, rng):
            return car.step((s[0], math.nextafter(s[1], 1)), a, rng)

    starts = [(position, 0.0) for position in np.linspace(-0.5975, -0.4025, 40)]
    for size in 25, 50:
        ours, theirs = solve_grid(car, size), solve_grid(Rounded(), size)
        assert [drive(car, ours, size, s) for s in starts] == [
            drive(Rounded(), theirs, size, s) for s in starts
        ]
