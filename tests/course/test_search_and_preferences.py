"""The lessons on changing worlds, tree search and preferences, with other seeds and at other settings."""

import functools

import numpy as np
import pytest
from _tools.checks.page import parse
from _tools.checks.runner import Runner
from _tools.checks.suite import ROOT, problems
from lesson_code import defined

import rlnotes as rl

pytestmark = pytest.mark.slow
CHANGING, SEARCH, PREFERENCES = (
    ROOT / f"docs/lessons/{name}.md" for name in ("changing-worlds", "tree-search", "preferences")
)


BLOCKING, SHORTCUT = ("########.", ".########", 1000), (".########", ".#######.", 3000)


def goals(before, after, change, *, cost=0, **changes):
    """For each seed and step, whether it reached the goal."""
    maze, agent = defined(CHANGING, "maze"), defined(CHANGING, "dyna_q_plus")
    world, later = (
        rl.gridworld(maze(barrier).text, step_reward=-cost, goal_reward=1 + cost)
        for barrier in (before, after)
    )
    settings = dict(steps=6000, planning_steps=10, alpha=1.0, gamma=0.95, epsilon=0.1) | changes
    return rl.experiment(agent, world, later=later, change=change, seeds=100, **settings).rewards > 0


def late_goals(*task, **settings):
    return goals(*task, **settings)[:, -1000:].sum(axis=1)


def long_way():
    return defined(CHANGING, "best_rate")(defined(CHANGING, "maze")(".########"), 0.1)


@pytest.mark.parametrize(("alpha", "planning_steps"), [(0.5, 10), (1.0, 30)])
def test_only_the_bonus_copes_with_both_changes(alpha, planning_steps):
    late = functools.partial(late_goals, alpha=alpha, planning_steps=planning_steps)
    assert late(*BLOCKING, kappa=0.001).min() > 0.5 * long_way()
    assert (late(*BLOCKING, kappa=0.0) == 0).mean() > 0.1
    assert late(*SHORTCUT, kappa=0.001).mean() > 1.2 * long_way()
    assert late(*SHORTCUT, kappa=0.0).mean() < 1.05 * long_way()


@pytest.mark.parametrize("settings", [dict(steps=60_000), dict(cost=1)])
def test_dyna_q_still_misses_the_shortcut(settings):
    assert late_goals(*SHORTCUT, kappa=0.0, **settings).mean() < 1.05 * long_way()


@pytest.mark.parametrize("settings", [dict(steps=30_000), dict(steps=3000, cost=1)])
def test_dyna_q_recovers_from_the_block_given_time_or_a_cost(settings):
    assert late_goals(*BLOCKING, kappa=0.0, **settings).mean() > 0.9 * long_way()


def test_with_a_small_step_size_the_bonus_starts_slowly_and_often_stays_stuck():
    plain, plus = (goals(*BLOCKING, kappa=kappa, alpha=0.1, steps=3000) for kappa in (0.0, 0.001))
    assert plus[:, :1000].mean() < plain[:, :1000].mean() / 2
    assert all((~runs[:, -1000:].any(axis=1)).mean() > 0.3 for runs in (plain, plus))


@pytest.mark.parametrize("rewards", [dict(step_reward=0, goal_reward=1), dict(step_reward=-1)])
def test_sweeping_reaches_the_optimal_values_with_rewards_of_either_sign(rewards):
    world, agent = (
        rl.gridworld(rl.worlds.dyna_maze().text, **rewards),
        defined(CHANGING, "prioritised_sweeping"),
    )
    run = agent(world, episodes=200, planning_steps=5, theta=1e-9, gamma=0.95, epsilon=1.0, seed=0)
    assert np.allclose(run.Q, rl.value_iteration(world, gamma=0.95).Q, atol=1e-6)


@pytest.mark.parametrize(("c", "least", "most"), [(0.0, 0.3, 0.95), (0.5, 0.97, 1), (2.0, 0.97, 1)])
def test_tree_search_escapes_the_trap_unless_it_has_no_bonus(c, least, most):
    trap = np.array(defined(SEARCH, "trap"))
    runs = rl.experiment(defined(SEARCH, "mcts"), trap, seeds=200, simulations=2000, c=c)
    assert least <= np.isin(runs.choices[:, -1], [1, 3, 5, 7]).mean() <= most


def test_the_game_has_its_known_value_against_a_random_player():
    legal, step = defined(SEARCH, "legal"), defined(SEARCH, "step")

    @functools.cache
    def value(cells, careful):
        outcomes = [step(np.array(cells), a) for a in legal(cells)]
        values = [reward if over else -value(tuple(after), not careful) for after, reward, over in outcomes]
        return max(values) if careful else np.mean(values)

    assert value((0,) * 9, True) == pytest.approx(191 / 192)


def test_ten_times_the_comparisons_do_not_save_the_line():
    r, pi_ref, best_policy = (defined(PREFERENCES, name) for name in ("r", "pi_ref", "best_policy"))
    settings = dict(x=np.arange(1.0, 9).reshape(8, 1), pi_ref=pi_ref, comparisons=50_000, alpha=0.005)
    models = rl.experiment(defined(PREFERENCES, "fit_reward"), r, seeds=100, **settings).r_hat
    assert max(best_policy(r_hat, pi_ref, 0.1) @ r for r_hat in models) < -2.9


def test_mending_the_model_can_take_both_new_features_and_new_comparisons():
    r, pi_ref, best_policy = (defined(PREFERENCES, name) for name in ("r", "pi_ref", "best_policy"))
    length = np.arange(1.0, 9)
    line, curve = length.reshape(8, 1), np.column_stack([length / 2, (length / 3) ** 2])
    with_tuned = (pi_ref + best_policy(0.8 * length, pi_ref, 0.5)) / 2

    def earned(x, asked):
        settings = dict(seeds=100, x=x, pi_ref=asked, comparisons=5000, alpha=0.02)
        models = rl.experiment(defined(PREFERENCES, "fit_reward"), r, **settings).r_hat
        return np.mean([best_policy(r_hat, pi_ref, 0.1) @ r for r_hat in models])

    assert max(earned(curve, pi_ref), earned(line, with_tuned)) < pi_ref @ r
    assert earned(curve, with_tuned) > 2


def test_a_weak_penalty_can_leave_tuning_short_of_a_rare_best_answer():
    pi_ref, r_hat = defined(PREFERENCES, "pi_ref"), 0.8 * np.arange(8)
    settings = dict(seeds=100, pi_ref=pi_ref, beta=0.1, steps=5000, alpha=0.1)
    policies = rl.experiment(defined(PREFERENCES, "tune_policy"), r_hat, **settings).pi
    assert defined(PREFERENCES, "best_policy")(r_hat, pi_ref, 0.1)[-1] > 0.99
    assert (policies[:, -1] < 0.1).mean() > 0.5


def test_the_preferences_lesson_holds_with_other_seeds():
    text = PREFERENCES.read_text(encoding="utf-8")
    text = text.replace("seeds=1000", "seeds=range(5000, 6000)").replace("seed=0", "seed=7000")
    # A range of seeds is no longer the setting that a count in the prose is compared with.
    found = [str(problem) for problem in problems(Runner(parse(text, PREFERENCES)))]
    assert [message for message in found if "1,000" not in message] == []
