"""The claims of the lessons on bandits and on off-policy learning, with other seeds and settings."""

import functools
import re

import numpy as np
import pytest
from _tools.checks.page import parse
from _tools.checks.runner import Runner
from _tools.checks.suite import ROOT, problems
from lesson_code import block_with, names_after

import rlnotes as rl

pytestmark = pytest.mark.slow
BANDITS, OFF_POLICY, FIGURES = (
    ROOT / f"docs/{name}.md" for name in ("lessons/bandits", "lessons/off-policy", "book/chapter-2")
)


def regret(agent, *, centre=0.0, arms=10, seeds=1000, steps=1000, **settings):
    """The mean regret after each step."""
    names = names_after(BANDITS, f"def {agent}(")
    runs = rl.experiment(names[agent], names["Testbed"](arms, centre), seeds=seeds, steps=steps, **settings)
    return names_after(BANDITS, "def gaps(")["gaps"](runs).mean(axis=0).cumsum()


@pytest.mark.parametrize("path", [BANDITS, FIGURES], ids=["lesson", "figures"])
def test_the_bandit_pages_hold_with_other_seeds(path):
    text = re.sub(r"\bseeds=(\d+)", r"seeds=range(5000, 5000 + \1)", path.read_text(encoding="utf-8"))
    # A range of seeds is no longer the setting that a count in the prose is compared with.
    found = [str(problem) for problem in problems(Runner(parse(text, path)))]
    assert [message for message in found if not re.search(r"\d (runs|seeds)", message)] == []


@pytest.mark.parametrize(
    "name", ["class Testbed", "def gaps", "def epsilon_greedy", "def ucb", "def gradient_bandit"]
)
def test_the_figures_use_the_code_of_the_lesson(name):
    source = block_with(BANDITS, name)[1].source.partition("def report")[0]
    assert source.strip() in block_with(FIGURES, name)[1].source


@pytest.mark.parametrize(
    "agent, settings", [("epsilon_greedy", dict(epsilon=0.1)), ("ucb", dict(c=1.0)), ("thompson", {})]
)
def test_the_printed_runs_do_not_hang_on_the_last_digits_of_a_draw(agent, settings, monkeypatch):
    names = names_after(BANDITS, f"def {agent}(")
    run = functools.partial(names[agent].__wrapped__, names["Testbed"](), steps=1000, seed=0, **settings)
    usual, jitter = run(), np.random.default_rng(0)
    generator = type(rl.splitmix64(0))
    normal = generator.normal
    monkeypatch.setattr(generator, "normal", lambda rng: normal(rng) + 1e-10 * jitter.normal())
    elsewhere = run()
    assert (usual.rewards != elsewhere.rewards).any()
    assert (usual.actions == elsewhere.actions).all()


@pytest.mark.parametrize("arms", [3, 10])
def test_regret_bends_only_if_exploring_fades(arms):
    def growth(agent, **settings):
        total = regret(agent, arms=arms, seeds=100, steps=20_000, **settings)
        return total[-1] / total[9_999]

    assert min(growth("epsilon_greedy", epsilon=epsilon) for epsilon in (0.05, 0.2)) > 1.7
    assert max(growth("ucb", c=1.0), growth("ucb", c=2.0), growth("thompson")) < 1.4


def test_a_longer_run_favours_a_smaller_epsilon():
    small, large = (regret("epsilon_greedy", seeds=100, steps=20_000, epsilon=e) for e in (1 / 64, 1 / 16))
    assert small[499] > large[499]
    assert small[-1] < large[-1]


@pytest.mark.parametrize(
    "agent, settings", [("thompson", {}), ("epsilon_greedy", dict(epsilon=0.0, initial=1.0, alpha=0.1))]
)
def test_expecting_too_little_costs_more_than_expecting_too_much(agent, settings):
    lowered, usual, raised = (regret(agent, centre=centre, **settings)[-1] for centre in (-4.0, 0.0, 4.0))
    assert usual < lowered < raised / 3


@pytest.mark.parametrize("pulls, wins", [(2, 13 / 12), (10, 6.021786), (50, 31.996712)])
def test_the_bayes_optimal_player(pulls, wins):
    value = names_after(BANDITS, "def value(")["value"]
    assert value((0, 0), (0, 0), pulls) == pytest.approx(wins, abs=1e-6)
    value.cache_clear()


def test_the_chance_that_one_arm_is_better():
    player = names_after(BANDITS, "def thompson_player(")["thompson_player"]
    first, second = np.random.default_rng(0).beta([[4], [2]], [[3], [6]], size=(2, 200_000))
    assert player((3, 2), (1, 5)) == pytest.approx(np.mean(first > second), abs=0.003)


@pytest.mark.parametrize("hand", [(13, 2, True), (16, 10, False), (20, 2, False)])
@pytest.mark.parametrize("hits", [0.3, 0.7])
def test_importance_sampling_from_other_hands_and_logs(hand, hits):
    names = names_after(OFF_POLICY, "STICK, HIT = ")
    agent = names_after(OFF_POLICY, "def importance_sampling(")["importance_sampling"]
    world, target = rl.MDP(names["rules"], start=names["game"].state(*hand)), names["pi"]
    behaviour = np.tile([1 - hits, hits], (world.n_states, 1))
    exact = rl.evaluate(world, target, gamma=1).start_value
    runs = rl.experiment(agent, world, seeds=1000, pi=target, b=behaviour, episodes=500, gamma=1.0)
    last = runs.ordinary[:, -1]
    assert abs(last.mean() - exact) < 4 * last.std() / len(last) ** 0.5
    assert runs.weighted[:, -1].mean() == pytest.approx(exact, abs=0.02)
    assert runs.mean_ratio.mean() == pytest.approx(1, abs=0.03)
    assert abs(runs.weighted).max() <= 1 + 1e-12
    assert np.mean((runs.weighted[:, :5] - exact) ** 2) < np.mean((runs.ordinary[:, :5] - exact) ** 2)
