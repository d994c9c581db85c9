"""Code that gives the right result in every ordinary case, but is wrong all the same, is told why."""

import pytest
from grading import grade
from wrong_solutions import WRONG

from rlnotes.labs import TASKS

LOOPS = ["q-learning", "sarsa", "debug"]


def verdict(name, right, wrong):
    """The verdict on the course's solution after one edit."""
    assert right in TASKS[name].solution
    result = grade(name, TASKS[name].solution.replace(right, wrong))
    assert not result.passed and not result.recognised
    return result


@pytest.mark.parametrize(
    ("name", "right", "wrong", "argument"),
    [
        ("action-value", "in outcomes:", "in (outcomes.pop() for _ in outcomes[:]):", "outcomes"),
        ("value-iteration", "    return V", "    P[0][0].clear()\n    return V", "P"),
        ("value-iteration", "    return V", "    P[0][0] = np.array(P[0][0])\n    return V", "P"),
        ("importance-return", "    return", "    episode.reverse()\n    return", "episode"),
        ("reinforce-gradient", "episode[t]", "episode.pop()", "episode"),
    ],
)
def test_changing_a_list_fails(name, right, wrong, argument):
    assert f"changes the list `{argument}`" in verdict(name, right, wrong).mistake


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("n-step-return", "gamma**k * r", "type(r)(gamma**k * r)"),
        (
            "action-value",
            "total += probability * (r + gamma * next_value)",
            "target = np.array(r); target += gamma * next_value; total += probability * target",
        ),
        ("importance-return", "gamma**t * r", "np.full_like(r, gamma**t * r)"),
        ("reinforce-gradient", "G = r + gamma * G", "G = np.full_like(r, r + gamma * G)"),
    ],
)
def test_integer_rewards_must_not_make_an_integer_array(name, right, wrong):
    assert "rewards are integers" in verdict(name, right, wrong).mistake


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_must_play_no_episode_when_asked_for_none(name):
    assert "`episodes` is 0" in verdict(name, "range(episodes)", "range(max(episodes, 1))").mistake


@pytest.mark.parametrize("limit", [100, 500, 1000])
@pytest.mark.parametrize("name", ["q-learning", "sarsa"])
def test_a_limit_on_the_steps_is_named(name, limit):
    result = grade(name, WRONG[name][0].replace("while True", f"for step in range({limit})"))
    assert "a step limit of its own" in result.mistake
    assert result.details.endswith(f"episode: [1100]\nActual   steps in each episode: [{limit}]")


@pytest.mark.parametrize("limit", [2000, 10_000])
def test_a_limit_on_the_sweeps_is_named(limit):
    result = verdict("value-iteration", "while True", f"for _ in range({limit})")
    assert "a limit on the sweeps" in result.mistake


def test_endless_recursion_is_excused_only_in_a_long_case():
    again = "    if not episodes: sarsa(env, Q, choose, 0, alpha, gamma)\n    for _ in"
    assert "RecursionError" in verdict("sarsa", "    for _ in", again).mistake
